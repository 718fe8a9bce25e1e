"""A choice question in a lesson: the reader commits to a guess, and only then sees why."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from .choices import ChoiceQuestion, Option
from .verdict import PROMPT, RIGHT, WRONG, folded, panel, paragraph


@dataclass(frozen=True, repr=False)
class Prediction:
    """Buttons where there is a kernel, and folded replies where there is none."""

    question: ChoiceQuestion

    def __repr__(self) -> str:
        options = (f"  - {option.answer}" for option in self.question.options)
        return "\n".join([f"Predict: {self.question.prompt}", *options])

    def _repr_mimebundle_(self, **_: Any) -> dict[str, Any]:
        replies = "".join(folded(o.answer, self._reply(o)) for o in self.question.options)
        still = self._prompt(paragraph("Decide, then open your answer.") + replies)
        return {**self.widget()._repr_mimebundle_(), "text/plain": repr(self), "text/html": still}

    def widget(self) -> Any:
        import ipywidgets as widgets  # Slow to import, and sheets never need it.

        choice = widgets.RadioButtons(
            options=[(option.answer, option) for option in self.question.options],
            value=None,
            layout={"width": "auto", "margin": "4px 18px"},
        )
        commit = widgets.Button(description="Commit", layout={"margin": "4px 18px"})
        reply = widgets.HTML()

        def reveal(_: object) -> None:
            text = self._reply(choice.value) if choice.value else "Pick an answer first."
            reply.value = f'<div role="status">{text}</div>'

        commit.on_click(reveal)
        return widgets.VBox([widgets.HTML(self._prompt()), choice, commit, reply])

    def _prompt(self, rest: str = "") -> str:
        return panel("Predict", paragraph(self.question.prompt) + rest, PROMPT)

    def _reply(self, option: Option) -> str:
        if option.right:
            return panel("Yes", paragraph(option.explanation), RIGHT)
        right = next(other for other in self.question.options if other.right)
        answer = folded("Show the answer", paragraph(right.explanation, right.answer))
        return panel("Not quite", paragraph(option.explanation) + answer, WRONG)
