"""What running and marking need from a notebook file."""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import cached_property

import nbformat

from course_lib.checking import QuestionBank

from . import limits

METADATA_KEY = "beyond_accuracy"


@dataclass(frozen=True)
class Notebook:
    cells: tuple[str, ...]  # The code cells.
    prose: tuple[str, ...]  # The other cells.
    label: dict[str, str]  # A handout's `assignment`, `sheet` and `student_id`; else empty.
    shown_correct: frozenset[str]  # What the saved outputs claim. Never used for a mark.

    @classmethod
    def parse(cls, content: bytes) -> Notebook:
        limits.require_small(content)
        try:
            # Not nbformat.reads, which objects to harmless things such as a repeated cell ID.
            stored = nbformat.convert(nbformat.reader.reads(content.decode("utf-8-sig")), 4)
            code = [cell for cell in stored.cells if cell.cell_type == "code"]
            cells = tuple("".join(cell.source) for cell in code)
            prose = tuple("".join(c.source) for c in stored.cells if c.cell_type != "code")
            label = stored.metadata.get(METADATA_KEY, {})
            label = {key: str(value)[:200] for key, value in label.items()}
            shown = "\n".join(
                str(output.get("data", {}).get("text/plain"))
                for cell in code
                for output in cell.get("outputs", [])
            )
        except Exception:  # A damaged file can make nbformat raise nearly anything.
            raise ValueError("it is damaged, or is not a Jupyter notebook") from None
        if len(cells) > limits.CELLS:
            raise ValueError(f"it has more than {limits.CELLS} code cells")
        if sum(map(len, cells)) > limits.CODE:
            raise ValueError(f"it has more than {limits.CODE // limits.MEGABYTE} MB of code")
        correct = frozenset(re.findall(r"^Correct: (\w+)", shown, re.MULTILINE))
        return cls(cells, prose, label, correct)

    def sheet(self, bank: QuestionBank) -> str | None:
        """The number of the sheet that this is a copy of, whatever the file is called."""
        if "sheet" in self.label:
            return self.label["sheet"]
        code = "\n".join(self.cells)
        checked = set(re.findall(r"""\bcheck\(\s{0,80}["'](\w+)""", code))
        if not checked and "cl.ask(" in code:
            return None  # A lesson.
        for names in (checked, _names_set_in(code)):
            votes = {
                number: sum(question.name in names for question in sheet.questions)
                for number, sheet in bank.sheets.items()
            }
            if any(votes.values()):
                return max(votes, key=votes.__getitem__)
        return None

    def prose_added_to(self, blank: Notebook) -> list[str]:
        """The lines that a student wrote outside the code cells."""
        given = {line.strip() for cell in blank.prose for line in cell.splitlines()}
        lines = (line.strip() for cell in self.prose for line in cell.splitlines())
        return [line for line in lines if line and as_in_a_handout(line).strip() not in given]

    def cells_that_set(self, name: str) -> list[int]:
        return [number for number, names in enumerate(self._names, 1) if name in names]

    @cached_property
    def _names(self) -> list[set[str]]:
        return [_names_set_in(source) for source in self.cells]


def as_in_a_handout(prose: str) -> str:
    """A handout has no lessons to link to, and no `course` command."""
    prose = re.sub(r"To see all your progress, [^.\n]{0,200}\. ?", "", prose)
    return re.sub(r"\[([^\[\]]{0,200})\]\((?!https?:|#)[^()]{0,200}\)", r"\1", prose)


def _names_set_in(source: str) -> set[str]:
    """The names that unindented lines define. It reads text, since a cell may not even parse."""
    lines = r"^(?:def (\w+)|(\w[\w, ]{0,200})=(?!=)|(?:from \S+ )?import (.+))"
    targets = ("".join(groups) for groups in re.findall(lines, source, re.MULTILINE))
    return {name for target in targets for name in re.findall(r"\w+", target)}
