"""How the class did on each question, with nothing that could identify a student."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass

from course_lib.checking import Question, Verdict

# A verdict's own advice can quote the student, so the summary has its own words for these.
_SLIPS = {
    "course_data": "The answer fits the course's usual data set, not the handout's.",
    "axis_labels": "The points were right, and the axes were not labelled as asked.",
    "changed_input": "The results were right, but the function changed its arguments in place.",
    "crashed": "The answer crashed Python.",
    "exception": "The function raised an error.",
    "library": "The function called the library, where the question says to write it yourself.",
    "no_return": "The function returned nothing.",
    "percentage": "A percentage was given where a share from 0 to 1 is wanted.",
    "rounded": "The result was rounded too far.",
    "signature": "The function did not take the arguments that the sheet gave it.",
    "timeout": "The answer ran out of time.",
    "too_much": "The answer went over a limit on memory, processes or size.",
    "undefined": "The answer was never set: its cell failed, or was deleted.",
    "unreadable": "The checker could not read the answer.",
    "wrong_form": "The answer was not the kind of thing asked for.",
}
_UNKNOWN = ("other", "Wrong in a way that matches no known mistake.")


@dataclass(frozen=True)
class QuestionSummary:
    name: str
    right: int
    wrong: int
    blank: int
    mistakes: list[tuple[int, str, str]]  # Students, name and explanation; commonest first.

    @property
    def missed(self) -> int:
        return self.wrong + self.blank


def summarise(question: Question, verdicts: list[Verdict]) -> QuestionSummary:
    statuses = Counter(verdict.status for verdict in verdicts)
    known = {**_SLIPS, **question.explanations}
    mistakes = Counter(
        (v.mistake, known[v.mistake]) if v.mistake in known else _UNKNOWN
        for v in verdicts
        if v.status == "failed"
    )
    counted = [(count, *mistake) for mistake, count in mistakes.most_common()]
    return QuestionSummary(
        question.name, statuses["passed"], statuses["failed"], statuses["blank"], counted
    )
