"""Which students a file's name points to.

Canvas   surnamefirstname_[LATE_]USER_FILE_original.ipynb
Moodle   Full Name_NUMBER_assignsubmission_file[_]/original.ipynb, or _ for the /
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Sequence

from ..assigning.roster import Roster, folded

_CANVAS = re.compile(r"(?!\d\d_)(\w+?)_(?:LATE_)?(\d+|anon_[^\W_]+)_\d+_(.+)", re.DOTALL)
_CANVAS_ANONYMOUS = re.compile(r"(?:LATE_)?anon_[^\W_]+_\d+_(.+)", re.DOTALL)
_MOODLE = re.compile(r"(.+?)_\d+_assignsubmission_[a-z]+_?(.*)", re.DOTALL)
_ENDING = re.compile(r"\.(ipynb(\.json|\.txt)?|zip|pdf|html|py|txt|docx)$")
_COPY = re.compile(r"( ?\(\d+\)|-\d{1,2}|[ -]+copy ?\d*)$")
# A shorter ID counts only as a whole name: the 6 of "homework 6" is nobody.
_SHORTEST_ID_AMONG_WORDS = 4


class NameReader:
    def __init__(self, roster: Roster, stems: Sequence[str]) -> None:
        self._roster, self._stems = roster, stems
        self._by_id = {folded(student): student for student in roster}
        self._by_name: dict[str, set[str]] = defaultdict(set)
        for student, name in roster.items():
            words = _words(name)
            for start in range(len(words)):  # Given names first, or the surname first.
                self._by_name["".join(words[start:] + words[:start])].add(student)

    def clues(self, path: str) -> list[set[str]]:
        """Each clue is a set of students, since two may share a name. The uploader's is first."""
        clues = []
        for part in path.split("/"):
            part = part[:300]
            if moodle := _MOODLE.fullmatch(part):
                clues.append(self._called(moodle[1]))
                part = moodle[2]
            elif anonymous := _CANVAS_ANONYMOUS.fullmatch(part):
                part = anonymous[1]
            elif (canvas := _CANVAS.fullmatch(part)) and not self._exactly(part):
                clues.append(self._canvas_user(canvas[1], canvas[2]))
                part = canvas[3]
            clues += [{student} for student in self._exactly(part) or self._among_words(part)]
        return [clue for clue in clues if clue]

    def _called(self, name: str) -> set[str]:
        return self._by_name.get("".join(_words(name)), set())

    def _canvas_user(self, name: str, number: str) -> set[str]:
        """Canvas's own number counts if the roster has it, and not for a person of another name."""
        namesakes = self._called(name)
        if number in namesakes or self._roster.get(number) == "":
            return {number}
        return namesakes

    def _exactly(self, name: str) -> list[str]:
        whole = _ENDING.sub("", folded(name))
        prefixes = ("", *(f"{stem}_" for stem in self._stems))
        for spelling in (folded(name), whole, _COPY.sub("", whole)):
            for prefix in prefixes:
                if student := self._by_id.get(spelling.removeprefix(prefix)):
                    return [student]
        return []

    def _among_words(self, name: str) -> list[str]:
        text = _ENDING.sub("", folded(name))
        for stem in self._stems:
            text = text.replace(stem, " ")
        found = [
            key
            for key in self._by_id
            if len(key) >= _SHORTEST_ID_AMONG_WORDS
            and key in text
            and re.search(rf"(?<![^\W_]){re.escape(key)}(?![^\W_])", text)
        ]
        # The file of "anna-b" is not also anna's.
        return [self._by_id[key] for key in found if sum(key in other for other in found) == 1]


def _words(name: str) -> list[str]:
    bare = (re.sub(r"[\W_]", "", word) for word in re.split(r"[\s,]+", folded(name)))
    return [word for word in bare if word]
