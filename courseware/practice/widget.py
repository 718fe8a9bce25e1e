"""The practice widget for a notebook, which works with ipywidgets 7.7 or 8.

All typing goes into text boxes, where Jupyter's one-letter shortcuts do not apply. The same boxes
are reused for every problem, so that the focus is never lost.
"""

from __future__ import annotations

import asyncio
from functools import partial
from pathlib import Path
from typing import Any

import ipywidgets

from courseware.checker import Words

from . import page
from .session import PracticeSession

_MAX_BOXES = 4
_HOW_TO_CHOOSE = " To choose a lesson, give its number, as in cl.practice(3)."
_WAIT_FOR_TEXT = 0.15  # Seconds. A browser sends Enter first, and any new text just after it.


class PracticeWidget:
    """The controls for a practice session. Display its `view`."""

    def __init__(self, session: PracticeSession) -> None:
        self._session = session
        self._pending_enter: asyncio.TimerHandle | None = None
        self._statement, self._feedback, self._summary = (ipywidgets.HTML() for _ in range(3))
        # With continuous updates, the text could arrive after Enter on a slow connection.
        self._pool = [ipywidgets.Text(continuous_update=False) for _ in range(_MAX_BOXES)]
        for box in self._pool:
            box.on_msg(self._on_message)
            box.observe(self._on_text, "value")
        self._choices = ipywidgets.HBox()
        self._main, self._steps = (
            _button("", self._enter),
            _button("Show the steps", self._show_steps),
        )
        style = "".join(path.read_text("utf-8") for path in Path(__file__).parent.glob("*.css"))
        self.view = ipywidgets.VBox(
            [
                ipywidgets.HTML(f"<style>{style}</style>", layout={"display": "none"}),
                *(self._statement, *self._pool, self._choices, self._feedback),
                *(ipywidgets.HBox([self._main, self._steps]), self._summary),
            ]
        ).add_class("ba-practice")
        self._show_problem()
        self._show_feedback()
        # Setting `_view_count` makes the box report when it is drawn, so it can then be focused.
        self._pool[-1]._view_count = 0
        self._pool[-1].observe(self._on_first_view, "_view_count")

    @property
    def _boxes(self) -> list[Any]:
        """The text boxes that the current problem uses.

        They are the last in the pool, because Enter is usually pressed in the last box, and
        ipywidgets 7 cannot move the focus.
        """
        return self._pool[-len(self._session.problem.boxes) :]

    def _on_first_view(self, _: Any) -> None:
        self._pool[-1].unobserve(self._on_first_view, "_view_count")
        self._focus()

    def _on_message(self, _: Any, content: dict[str, Any], __: Any) -> None:
        if content.get("event") == "submit" and not self._pending_enter:
            self._pending_enter = asyncio.get_running_loop().call_later(_WAIT_FOR_TEXT, self._enter)

    def _on_text(self, _: Any) -> None:
        if self._pending_enter:
            self._enter()

    def _enter(self) -> None:
        if self._pending_enter:
            self._pending_enter.cancel()
            self._pending_enter = None
        was_finished = self._session.finished
        self._session.enter([box.value for box in self._boxes])
        if was_finished:
            self._show_problem()
        self._focus()
        self._show_feedback()

    def _show_steps(self) -> None:
        self._session.show_steps()
        self._show_feedback()
        self._focus()

    def _choose(self, word: str) -> None:
        """Put a clicked choice into the first empty box, and check it if it is the whole answer."""
        box = self._first_empty() or self._boxes[-1]
        if isinstance(self._session.problem.question.answer_type, Words):
            box.value = " ".join(sorted({*box.value.split()} ^ {word}))
        else:
            box.value = word
            if len(self._boxes) == 1:
                self._enter()
        self._focus()

    def _first_empty(self) -> Any:
        return next((box for box in self._boxes if not box.value.strip()), None)

    def _focus(self) -> None:
        box = self._first_empty() or self._boxes[0]
        if hasattr(box, "focus"):
            box.blur()  # A browser scrolls to a box only as it gains the focus.
            box.focus()

    def _show_problem(self) -> None:
        problem = self._session.problem
        self._statement.value = page.statement(self._session)
        labels = [""] * (_MAX_BOXES - len(problem.boxes)) + [*problem.boxes]
        for box, label in zip(self._pool, labels, strict=True):
            box.value, box.description = "", label
            _set_visible(box, bool(label))
        old_buttons = self._choices.children
        self._choices.children = [_button(w, partial(self._choose, w)) for w in problem.choices]
        for button in old_buttons:
            button.close()

    def _show_feedback(self) -> None:
        finished = self._session.finished
        self._feedback.value = page.feedback(self._session)
        self._summary.value = page.summary(self._session, _HOW_TO_CHOOSE)
        self._main.description = "Next question" if finished else "Check"
        _set_visible(self._steps, not finished)
        _set_visible(self._choices, not finished)


def _button(text: str, action: Any) -> Any:
    button = ipywidgets.Button(description=text)
    button.tabbable = False  # On a button, Jupyter would take Enter and letters for itself.
    button.on_click(lambda _: action())
    return button


def _set_visible(widget: Any, shown: bool) -> None:
    widget.layout.display = None if shown else "none"
