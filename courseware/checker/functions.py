"""Questions whose answer is a function."""

from __future__ import annotations

import contextlib
import json
import math
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property, partial
from itertools import islice
from typing import Any

import numpy as np

from . import calling, python_errors
from .answer_types import AnswerType, close, listed, same, show
from .diagnosis.causes import KINDS, Cause
from .diagnosis.investigation import Investigation
from .diagnosis.matching import Failure, Matcher, Mistake, is_rounded
from .diagnosis.program import Origin
from .diagnosis.trial import FunctionTrial
from .plain import AnswerFormatError, Case, Observation, to_plain
from .question import Data, PartialCredit, Question
from .verdict import Rows, Verdict

RANDOM_CASES = 200
_DRAWS_PER_CASE = 5  # Small random cases often repeat, and repeats are dropped.
_MOST_DECIMALS = 8  # Rounding to more places than this is within floating-point tolerance.

_STOP_ADVICE = {
    "signature": "The checker calls your function as {name}({detail}), and it does not take those "
    "arguments. Keep the def line as the sheet gave it.",
    "timeout": "Your function was still running after {seconds:g} seconds, so it was stopped. "
    "Look for a loop whose condition never changes.",
    "library": "Your function hands the work to {detail}. That is the right habit at work, but "
    "this question asks you to write it yourself.",
}


@dataclass(frozen=True, kw_only=True)
class FunctionQuestion(Question):
    """A question whose answer is compared with the solution on listed cases, then random ones.

    A function that fails a listed case is diagnosed on the listed cases alone, which are few, and
    chosen to tell mistakes apart. The random cases catch the mistakes that nobody foresaw.
    """

    kind = "function"
    # Code written below the placeholder never runs.
    _blank_advice = "Delete the line `return ...`, and write your answer."

    solution: Callable[..., Any]
    cases: Callable[[np.random.RandomState], Iterable[Case]]
    draw: Callable[[np.random.RandomState], Case] | None = None  # One random case.
    returns: AnswerType
    mistakes: tuple[Mistake, ...]
    decimals: int = 3  # The fewest decimal places that a rounded result must keep.
    keywords: tuple[str, ...] = ()  # Arguments passed by name; the rest go in the case's order.
    # What the answer may not call: `module.function` patterns, each with its name for feedback.
    forbidden: Mapping[str, str] = field(default_factory=dict)
    # Each of these three is called with (output, **case).
    accepts: Callable[..., bool] | None = None  # Tests an output, if several can be right.
    describe: Callable[..., str] | None = None  # Formats an output for feedback.
    shortfall: Callable[..., str] | None = None  # Says which requirement a wrong output breaks.

    def inputs(self, seed: int) -> list[Case]:
        return list(self._drawn_inputs(seed) if seed else self._default_inputs)

    def observe(self, answer: Any, inputs: list[Case]) -> Observation:
        if answer is ...:
            return {"blank": True}
        if not callable(answer):
            return {"problem": f"Give the function itself, without (): {self.name}."}
        calls = calling.call_on_each(answer, inputs, self.keywords, self.forbidden)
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
            advice = _STOP_ADVICE[last["stop"]].format(
                name=self.name, detail=last.get("detail"), seconds=calling.SECONDS_PER_CALL
            )
            rows = _rows(inputs[len(observed["calls"]) - 1]) if last["stop"] == "timeout" else ()
            return self._verdict("failed", advice, rows=rows, mistake=last["stop"])

        matcher, outputs, failed = self._compare(observed["calls"], inputs)
        calls = observed["calls"][: len(outputs)]
        if failed:
            order = [*failed, *range(len(calls))]
            names = matcher.explain(outputs.__getitem__, order, allow_two=True)
            # If no cause is known, prefer a case that raised: an error is more informative.
            shown = failed[0] if names else min(failed, key=lambda n: "error" not in calls[n])
            mistake, advice = (
                (None, "") if names else self._describe_failure(matcher, calls, shown, failed)
            )
            rows = self._feedback_rows(inputs[shown], calls[shown])
            verdict = self._verdict("failed", advice, rows=rows, mistake=mistake)
            return self.explained(verdict, [*map(Cause, names)])
        for case, call in zip(inputs, calls, strict=True):
            if "changed" in call:
                advice = (
                    f"Your results are right, but your function changes the caller's "
                    f"{call['changed']} in place, which would spoil it for the next calculation. "
                    "Work on a copy."
                )
                return self._verdict("failed", advice, rows=_rows(case), mistake="changed_input")
        advice = f"Right on all {len(inputs)} inputs. {self.takeaway}".strip()
        if _have_fewer_decimals(outputs, [matcher.expected(n) for n in range(len(outputs))]):
            advice += (
                "\nYour function rounds its result. That is accepted here, but it is safer to "
                "return every digit, and to round only when you print."
            )
        return self._verdict("passed", advice)

    def investigate(
        self, origin: Origin, observed: Observation, inputs: list[Case], data: Data, matched: bool
    ) -> list[Cause]:
        matcher, outputs, _ = self._compare(observed["calls"], inputs)
        calls = observed["calls"][: len(outputs)]
        error = next((call["detail"] for call in calls if "error" in call), "")
        # If the error itself identifies a cause, only a pitfall can be more specific.
        advice = python_errors.advice_on(error)
        is_the_cause = advice.cause and not advice.is_symptom
        edits = [name for name, kind in KINDS.items() if kind == "pitfall" or not is_the_cause]
        if error:  # Replacing the step that raises it would say less than the error does.
            edits = [name for name in edits if name != "wrong_step"]
        trial = partial(FunctionTrial, self.name, self._output, lambda: self.inputs(1))
        investigation = Investigation(origin, matcher, outputs, trial, edits)
        causes = investigation.causes(only_inherited=matched)
        if error and not matched and all(cause.name == "steps" for cause in causes):
            return [Cause(advice.cause), *causes] if advice.cause else causes
        return causes

    def example_of(self, causes: list[Cause], observed: Observation, inputs: list[Case]) -> Rows:
        n = causes[0].case if causes else None
        return () if n is None else self._feedback_rows(inputs[n], observed["calls"][n])

    def credited_parts(
        self, observed: Observation, inputs: list[Case], data: Data, answers: Data
    ) -> PartialCredit:
        names, calls = getattr(self.returns, "parts", ()), observed.get("calls", ())
        if not names or len(calls) < len(inputs):
            return PartialCredit()
        matcher = self._matcher(inputs)
        wrong = {
            p
            for n, call in enumerate(calls)
            for p in matcher.wrong_parts(n, self._parsed_result(call))
        }
        return PartialCredit(
            len(names), tuple(name for name in names if wrong and name not in wrong)
        )

    def _rounds(self, seed: int) -> Iterator[list[Case]]:
        yield self._listed_cases(np.random.RandomState(seed))
        if self.draw:
            yield self.inputs(seed)

    @cached_property
    def _default_inputs(self) -> list[Case]:
        return self._drawn_inputs(0)

    def _drawn_inputs(self, seed: int) -> list[Case]:
        rng = np.random.RandomState(seed)
        listed_cases = self._listed_cases(rng)
        if not self.draw:
            return listed_cases
        draws = (to_plain(self.draw(rng)) for _ in range(RANDOM_CASES * _DRAWS_PER_CASE))
        random_cases = islice(new_cases(draws, known=listed_cases), RANDOM_CASES)
        return [*listed_cases, *smallest_first(random_cases)]

    def _listed_cases(self, rng: np.random.RandomState) -> list[Case]:
        return smallest_first(map(to_plain, self.cases(rng)))

    @cached_property
    def _listed_count(self) -> int:
        return sum(1 for _ in self.cases(np.random.RandomState(0)))

    def _compare(
        self, calls: list[Observation], inputs: list[Case]
    ) -> tuple[Matcher, list[Any], list[int]]:
        """Return a matcher for the deciding cases, the outputs on them, and the failing indexes.

        The listed cases come first. If one of them fails, they alone decide. Otherwise all cases
        do.
        """
        matcher, outputs = self._matcher(inputs), []
        failed: list[int] = []
        for n in range(len(inputs)):
            if failed and n == self._listed_count:
                matcher.cases = inputs[:n]
                break
            outputs.append(self._parsed_result(calls[n]))
            if not matcher.fits(n, outputs[n]):
                failed.append(n)
        return matcher, outputs, failed

    def _describe_failure(
        self, matcher: Matcher, calls: list[Observation], shown: int, failed: list[int]
    ) -> tuple[str | None, str]:
        """Return a mistake's name or None, and advice that describes how the outputs are wrong."""
        call = calls[shown]
        if all("value" in c and c["value"] is None for c in calls):
            printing = "prints, but " if call["printed"] else ""
            return "no_return", f"Your function {printing}returns nothing. Use return."
        if "error" in call:
            advice = python_errors.advice_on(call["detail"]).text
        elif call.get("value", "") is None:
            advice = (
                "Your function gives None on this input. Look for a path that reaches no return, "
                "or a variable that starts as None and is never set. For undefined, use np.nan."
            )
        elif problem := self._parse_error(call):
            if all(self._parse_error(other) == problem for other in calls):
                return "wrong_form", problem
            advice = problem
        else:
            parts = {
                p for n in failed for p in matcher.wrong_parts(n, self._parsed_result(calls[n]))
            }
            right = [part for part in getattr(self.returns, "parts", ()) if part not in parts]
            advice = f"It always gets {listed(right)} right. " if right else ""
            if self.shortfall:
                case = calling.as_arguments(matcher.cases[shown])
                advice += f"{self.shortfall(self._parsed_result(call), **case)} "
            advice += "Work this example by hand, and find the first step where your code differs."
        return None, advice + self._hint_advice

    def _feedback_rows(self, case: Case, call: Observation) -> Rows:
        """Return the verdict's rows for one case: its inputs, result and expected result."""
        expected = self._matcher([case]).expected(0)
        describe = partial(self.describe, **calling.as_arguments(case)) if self.describe else show
        rows = list(_rows(case))
        if call["printed"]:
            rows.append(("you printed", call["printed"]))
        if "error" in call:
            rows.append(("it raised", call["detail"]))
        elif not self._parse_error(call):
            rows.append(("you gave", describe(self._parsed_result(call))))
        elif "value" in call:
            rows.append(("you gave", show(call["value"])))
        rows.append(("expected", describe(expected)))
        if rows[-1][1] == rows[-2][1]:  # The difference is in what was cut from a long list.
            rows += _first_difference(self._parsed_result(call), expected)
        return tuple(rows)

    def _parse_error(self, call: Observation) -> str:
        """Return why a call's result cannot be parsed, or "" if it can or if the call raised."""
        try:
            self.returns.read(call["value"])
        except KeyError:
            return call.get("problem", "")
        except AnswerFormatError as error:
            return str(error)
        return ""

    def _parsed_result(self, call: Observation) -> Any:
        """Return a call's parsed result, or a Failure."""
        if "value" in call:
            with contextlib.suppress(AnswerFormatError):
                return self.returns.read(call["value"])
        return Failure(call.get("error", ""))

    def _output(self, function: Callable[..., Any], case: Case) -> Any:
        """Return the function's parsed output on a case, or a Failure.

        This skips the guards of `calling.call_on_each`, because an investigation has its own.
        """
        positional, named = calling.split_arguments(calling.as_arguments(case), self.keywords)
        try:
            return self.returns.read(to_plain(function(*positional, **named)))
        except AnswerFormatError:
            return Failure()
        except Exception as error:
            return Failure(type(error).__name__)

    def _matcher(self, cases: list[Case]) -> Matcher:
        def apply(function: Callable[..., Any], case: Case, *output: Any) -> Any:
            return function(*output, **calling.as_arguments(case))

        def agree(given: float, expected: float) -> bool:
            places = range(self.decimals, _MOST_DECIMALS + 1)
            return close(given, expected) or any(is_rounded(n, given, expected) for n in places)

        solution = Mistake("", self.solution, "", self.accepts)
        return Matcher(solution, self.mistakes, self.returns, cases, apply, agree)


def smallest_first(cases: Iterable[Case]) -> list[Case]:
    """Return the cases sorted by size, so that feedback shows a small one."""
    return sorted(cases, key=lambda case: sum(map(np.size, case.values())))


def new_cases(cases: Iterable[Case], *, known: Iterable[Case] = ()) -> Iterator[Case]:
    """Yield the cases that are neither repeats nor among those already known."""
    seen = set(map(json.dumps, known))
    for case in cases:
        if (key := json.dumps(case)) not in seen:
            seen.add(key)
            yield case


def _have_fewer_decimals(outputs: list[Any], expected: list[Any]) -> bool:
    """Return whether the outputs never have as many decimal places as the expected ones do."""

    def numbers(value: Any) -> list[float]:
        if isinstance(value, dict | list):
            items = value.values() if isinstance(value, dict) else value
            return [number for item in items for number in numbers(item)]
        return [value] if isinstance(value, float) and math.isfinite(value) else []

    def places(values: list[Any]) -> int:
        x = np.array(numbers(values))
        fitting = (n for n in range(_MOST_DECIMALS) if np.allclose(x.round(n), x, 1e-12, 0))
        return next(fitting, _MOST_DECIMALS)

    return outputs != expected and places(outputs) < places(expected)


def _first_difference(given: Any, expected: Any, where: str = "") -> Rows:
    """Return a row that shows the first entry in which two parsed outputs differ."""
    if isinstance(expected, dict):
        rows = (_first_difference(given[part], expected[part], part) for part in expected)
        return next(filter(None, rows), ())
    pairs = enumerate(zip(given, expected, strict=False)) if isinstance(expected, list) else ()
    for n, (own, right) in pairs:
        if not same(own, right):
            return (("first difference", f"{where}[{n}] is {show(own)}, not {show(right)}"),)
    return ()


def _rows(case: Case) -> Rows:
    """Return a case's arguments as rows of a verdict."""
    return tuple((name, show(value)) for name, value in case.items())
