"""A practice session, as the page shows it. Each function returns the whole view as JSON."""

from __future__ import annotations

import json
from pathlib import Path

from course_questions import BANK
from course_questions.scenarios import SCENARIOS
from courseware.checker import Words
from courseware.practice import page
from courseware.practice.drill import drills_of
from courseware.practice.record import PracticeRecord
from courseware.practice.session import PracticeSession

from . import plotting

plotting.install()  # Finding the drills loads every question, and one of them draws.
_DRILLS = drills_of(BANK)
_session: PracticeSession


def start(lesson: str) -> str:
    """Begin with one lesson's number or, given "", with all that the learner has met."""
    global _session
    _session = PracticeSession(_DRILLS, SCENARIOS, PracticeRecord(Path()), lesson or None)
    return _view()


def enter(texts: str) -> str:
    """Handle the Enter key, given the boxes' texts as JSON."""
    _session.enter(json.loads(texts))
    return _view()


def show_steps(_: str) -> str:
    _session.show_steps()
    return _view()


def _view() -> str:
    problem = _session.problem
    return json.dumps(
        {
            "statement": page.statement(_session),
            "boxes": problem.boxes,
            "choices": [*problem.choices],
            "chooseSeveral": isinstance(problem.question.answer_type, Words),
            "feedback": page.feedback(_session),
            "summary": page.summary(_session),
            "finished": _session.finished,
        }
    )
