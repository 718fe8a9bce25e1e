"""A question's hints, from the smallest to an outline of the answer."""

from __future__ import annotations

from dataclasses import dataclass

from .display import Output
from .verdict import PROMPT, folded, panel, paragraph

_NO_HINTS = "Try it unaided. If it is a prediction, a guess will do."


@dataclass(frozen=True, repr=False)
class Hints(Output):
    """The hints of one question, of which the first `given` are open.

    The others are in nested folds, so the learner can still reach them after a kernel restart. The
    answer, if it may be shown, is in the last fold.
    """

    question: str
    hints: tuple[str, ...]
    given: int  # One more than the number of hints asks for the answer.
    answer: str = ""

    def _text(self) -> str:
        lines = [self._heading, *self._open_hints]
        if self.given < len(self.hints):
            lines.append("Run this again for the next.")
        elif self.answer and self.given > len(self.hints):
            lines.append(f"The answer is {self.answer}")
        elif self.answer:
            lines.append("Run this again for the answer.")
        return "\n".join(lines)

    def _repr_html_(self) -> str:
        later = folded("Show the answer", paragraph(self.answer)) if self.answer else ""
        for n in range(len(self.hints), self.given, -1):
            later = folded(f"Show hint {n}", paragraph(f"{n}. {self.hints[n - 1]}") + later)
        return panel(self._heading, "".join(map(paragraph, self._open_hints)) + later, PROMPT)

    @property
    def _open_hints(self) -> list[str]:
        return [f"{n}. {hint}" for n, hint in enumerate(self.hints[: self.given], 1)] or [_NO_HINTS]

    @property
    def _heading(self) -> str:
        if not self.hints:
            return f"No hints for {self.question}"
        return f"Hint {len(self._open_hints)} of {len(self.hints)}: {self.question}"
