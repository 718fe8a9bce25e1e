"""Questions whose answer is a function."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from . import calling, forms, python_errors
from .forms import Form, show
from .plain import FormError, to_plain
from .question import PERCENTAGE, Case, Data, Mistake, Observation, Question
from .verdict import Rows, Verdict

_STOPS = {
    "signature": "The checker calls your function as {name}({detail}), and it does not take those "
    "arguments. Keep the def line as the sheet gave it.",
    "timeout": "Your function was still running after {seconds:g} seconds, so it was stopped. "
    "Look for a loop whose condition never changes.",
    "library": "Your function hands the work to a library. That is the right habit at work, but "
    "this question asks you to write it yourself. Its text says what you may use.",
}


@dataclass(frozen=True, kw_only=True)
class FunctionQuestion(Question):
    """The learner's function is run on many cases, smallest first, beside the solution."""

    # Code written below the placeholder never runs.
    _how_to_begin = "Delete the line `return ...`, and write your answer."

    solution: Callable[..., Any]
    cases: Callable[[np.random.RandomState], Iterable[Case]]
    returns: Form
    mistakes: tuple[Mistake, ...]
    keywords: tuple[str, ...] = ()  # Arguments passed by name; the rest go in the case's order.
    forbidden: tuple[str, ...] = ()  # Patterns of `module.function` that the answer may not call.
    accepts: Callable[..., bool] | None = None  # (output, **case), where several are right.
    describe: Callable[..., str] | None = None  # (output, **case), to say what an output means.

    def inputs(self, seed: int) -> list[Case]:
        return smallest_first(map(to_plain, self.cases(np.random.RandomState(seed))))

    def observe(self, answer: Any, inputs: list[Case]) -> Observation:
        if answer is ...:
            return {"blank": True}
        if not callable(answer):
            return {"problem": f"Give the function itself, without (): {self.name}."}
        calls = []
        for case in inputs:
            calls.append(calling.call(answer, case, self.keywords, self.forbidden))
            if "stop" in calls[-1]:
                break
        if all(call.get("unfinished") for call in calls):
            return {"blank": True}
        return {"calls": calls}

    @property
    def explanations(self) -> dict[str, str]:
        return {mistake.name: mistake.explanation for mistake in self.mistakes}

    def right_answer(self, data: Data) -> Any:
        return self.solution

    def wrong_answers(self, data: Data) -> dict[str, Any]:
        return {mistake.name: mistake.wrong for mistake in self.mistakes}

    def _judge(self, observed: Observation, inputs: list[Case], data: Data) -> Verdict:
        last = observed["calls"][-1]
        if "stop" in last:
            advice = _STOPS[last["stop"]].format(
                name=self.name, detail=last.get("detail"), seconds=calling.SECONDS_PER_CALL
            )
            rows = _rows(inputs[len(observed["calls"]) - 1]) if last["stop"] == "timeout" else ()
            return self._verdict("failed", advice, rows=rows, mistake=last["stop"])

        trials = list(zip(inputs, observed["calls"], strict=True))
        failures = [t for t in trials if not self._behaves_like(self.solution, self.accepts, *t)]
        if failures:
            cause = self._diagnose(trials, failures)
            # With no cause to name, an error says more than a wrong number does.
            shown = failures[0] if cause else min(failures, key=lambda t: "error" not in t[1])
            mistake, advice = cause or self._symptom(shown[1], len(trials), len(failures))
            return self._verdict("failed", advice, rows=self._evidence(*shown), mistake=mistake)
        for case, call in trials:
            if "changed" in call:
                advice = (
                    f"Your results are right, but your function changes the caller's "
                    f"{call['changed']} in place, which would spoil it for the next calculation. "
                    "Work on a copy."
                )
                return self._verdict("failed", advice, rows=_rows(case), mistake="changed_input")
        return self._verdict("passed", f"Right on all {len(inputs)} cases. {self.takeaway}".strip())

    def _behaves_like(
        self,
        model: Callable[..., Any],
        accepts: Callable[..., bool] | None,
        case: Case,
        call: Observation,
        agree: Callable[[float, float], bool] = forms.close,
    ) -> bool:
        try:
            expected = self._output(model, case)
        except (
            ArithmeticError,
            LookupError,
            TypeError,
            ValueError,
        ) as error:  # Some mistakes crash.
            return call.get("error") == type(error).__name__
        try:
            given = self._read(call)
        except FormError:
            return False
        if accepts:
            return bool(accepts(given, **calling.as_arguments(case)))
        return forms.same(given, expected, agree)

    def _diagnose(
        self, trials: list[tuple[Case, Observation]], failures: list[tuple[Case, Observation]]
    ) -> tuple[str, str] | None:
        """Name a cause only if it explains the output on every case."""
        for known in self.mistakes:
            if all(self._behaves_like(known.wrong, known.accepts, *trial) for trial in trials):
                return known.name, known.explanation
        slips: dict[str, tuple[Callable[[float, float], bool], str]] = {
            "percentage": (forms.is_percentage_of, PERCENTAGE),
            "rounded": (
                partial(forms.is_rounding_of, digits=1),
                "Your results are rounded. Return every digit, and round only when you print.",
            ),
        }
        for slip, (agree, advice) in slips.items():
            if all(self._behaves_like(self.solution, None, *t, agree) for t in failures):
                return slip, advice
        return None

    def _symptom(self, call: Observation, tried: int, failed: int) -> tuple[str | None, str]:
        if "error" in call:
            return "exception", python_errors.explain(call["detail"])
        if "value" in call and call["value"] is None:
            if call["printed"]:
                return "no_return", "Your function prints, but returns nothing. Use return."
            return "no_return", (
                "Your function gives None on this input. Look for a path that reaches no return, "
                "or a variable that starts as None and is never set. For undefined, use np.nan."
            )
        try:
            self._read(call)
        except FormError as error:
            return "wrong_form", str(error)
        return None, (
            f"Your function is right on {tried - failed} of {tried} cases, and this is the "
            "smallest that goes wrong. It fits no single mistake that the checker knows, so work "
            "this case by hand and compare each step with your code."
        )

    def _evidence(self, case: Case, call: Observation) -> Rows:
        describe = partial(self.describe, **calling.as_arguments(case)) if self.describe else show
        rows = list(_rows(case))
        if call["printed"]:
            rows.append(("you printed", call["printed"]))
        try:
            rows.append(("you gave", describe(self._read(call))))
        except FormError:
            if "error" in call:
                rows.append(("it raised", call["detail"]))
            elif "value" in call:
                rows.append(("you gave", show(call["value"])))
        return (*rows, ("expected", describe(self._output(self.solution, case))))

    def _read(self, call: Observation) -> Any:
        if "value" not in call:
            raise FormError(call.get("problem"))
        return self.returns.read(call["value"])

    def _output(self, model: Callable[..., Any], case: Case) -> Any:
        with np.errstate(all="ignore"):
            return self.returns.read(to_plain(model(**calling.as_arguments(case))))


def smallest_first(cases: Iterable[Case]) -> list[Case]:
    """So that feedback shows a small case."""
    return sorted(cases, key=lambda case: sum(map(np.size, case.values())))


def _rows(case: Case) -> Rows:
    return tuple((name, show(value)) for name, value in case.items())
