"""Which answer counts, and whether the machine has reason to doubt its own verdict on it."""

from __future__ import annotations

import builtins
import contextlib
import json
from dataclasses import dataclass, replace
from typing import Any, Literal

from course_lib.checking import Verdict
from course_lib.checking.forms import show
from course_lib.checking.verdict import HEADINGS

from ..notebook import Notebook, SavedVerdict
from .runner import Answer, Run
from .verdicts import Judge, is_missed, likely_causes

_OUT_OF_ORDER = (
    "The cells were run in another order, or have been changed or deleted since, or the answer "
    "is random."
)


@dataclass(frozen=True)
class Doubt:
    """Its words serve the instructor and the learner alike."""

    kind: Literal["limit", "surroundings", "variable", "saved output", "earlier run"]
    reason: str
    cell: int = 0  # The one to blame, if that is known.

    @property
    def is_bad_luck(self) -> bool:
        return self.kind in ("limit", "surroundings")


@dataclass(frozen=True)
class Finding:
    answer: Answer
    verdict: Verdict
    doubt: Doubt | None = None


def find(judge: Judge, notebook: Notebook, run: Run, *, variable_counts: bool) -> Finding:
    """Judge the last check or, with none, the variable. With `variable_counts`, either will do."""
    name = judge.question.name
    answer = run.checks.get(name) or run.variable(name)
    verdict, doubt = judge.verdict(answer), None
    if is_missed(verdict) and answer.cell and (variable_counts or not answer.stop):
        variable = run.variable(name)
        if not is_missed(other := judge.verdict(variable)):
            if variable_counts or judge.question.by_hand:
                return Finding(variable, other)
            doubt = Doubt(
                "variable",
                f"The last check, in code cell {answer.cell}, does not pass, but the variable "
                f"{name} would at the end of the notebook. Only what was checked counts.",
            )
        elif verdict.status == "blank" and other.status == "failed":
            answer, verdict = variable, other  # It was attempted, so say what is wrong with it.
    if is_missed(verdict):
        doubt = (
            _limit(answer, verdict, notebook, run) or _lack(answer, verdict, notebook, run) or doubt
        )
        verdict = replace(verdict, notes=likely_causes(name, answer, notebook, run))
    for saved in notebook.saved_verdicts(name):
        doubt = doubt or _disagreement(saved, judge, answer, verdict)
    return Finding(answer, verdict, doubt)


def _limit(answer: Answer, verdict: Verdict, notebook: Notebook, run: Run) -> Doubt | None:
    if answer.stop:
        return Doubt("limit", f"The answer {answer.stop}.")
    # There is no telling what a stopped cell would have done, except to an answer left blank.
    own = [cell.number for cell in notebook.cells_of(verdict.question) if cell.number in run.stops]
    for number in own or ([] if verdict.status == "blank" else sorted(run.stops)):
        return Doubt("limit", f"Code cell {number} {run.stops[number]}.", number)
    return None


def _lack(answer: Answer, verdict: Verdict, notebook: Notebook, run: Run) -> Doubt | None:
    lacks = [answer.lack] if answer.lack else []
    if verdict.status == "blank" or answer.observed is None:
        own = (cell.number for cell in notebook.cells_of(verdict.question))
        lacks += [(number, run.skipped[number]) for number in own if number in run.skipped]
    saved_errors = {cell.number: cell.saved_error for cell in notebook.code}
    for number, error in lacks:
        if saved_errors.get(number) != error.partition(":")[0]:  # Else it failed at home too.
            summary = error.partition("\n")[0]
            reason = f"It needs a line of code cell {number} that cannot run here: {summary}"
            return Doubt("surroundings", reason, number)
    if verdict.mistake != "unreadable" and answer.observed:
        for call in answer.observed.get("calls", ()):
            raised = getattr(builtins, call.get("error", ""), None)
            if isinstance(raised, type) and issubclass(raised, ImportError | OSError | MemoryError):
                summary = call.get("detail", "").partition("\n")[0]
                return Doubt("surroundings", f"The function cannot run here: {summary}")
    return None


def _disagreement(
    saved: SavedVerdict, judge: Judge, answer: Answer, verdict: Verdict
) -> Doubt | None:
    if verdict.status in ("passed", "recorded"):
        return None
    unanswered = verdict.status == "blank" or verdict.mistake in ("undefined", "wrong_form")
    if (saved.status == "passed" and is_missed(verdict)) or (
        saved.status in ("received", "recorded") and unanswered
    ):
        cause = _OUT_OF_ORDER
        if _passes_the_cases_of_check(judge, answer):
            cause = "It passes the cases of cl.check, and fails one that marking adds."
        said = HEADINGS[saved.status][0]
        return Doubt(
            "saved output", f"The saved notebook says {said}, and a fresh run does not. {cause}"
        )
    with contextlib.suppress(Exception):  # Most outputs hold no answer, and any can be damaged.
        then, now = json.loads(saved.given), answer.observed
        # Before handing in, any change is told, since telling only of a right one would be a hint.
        if _shown(then) != _shown(now) and not is_missed(judge.verdict(Answer(observed=then))):
            reason = (
                f"The saved notebook checked {_shown(then)}, and a fresh run gives {_shown(now)}"
            )
            return Doubt("saved output", f"{reason}. {_OUT_OF_ORDER}")
    return None


def _passes_the_cases_of_check(judge: Judge, answer: Answer) -> bool:
    with contextlib.suppress(Exception):  # Only a function has calls.
        seen = judge.question.inputs(0)
        trials = zip(judge.inputs, answer.observed["calls"], strict=True)
        cases, calls = zip(*(trial for trial in trials if trial[0] in seen), strict=True)
        return replace(judge, inputs=list(cases)).verdict(Answer(observed={"calls": calls})).passed
    return False


def _shown(observed: Any) -> str:
    return " ".join(show(observed["value"]).split())
