"""Experiments that run a function unchanged, to find what its output depends on."""

from __future__ import annotations

import pickle
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from typing import Any

import numpy as np

from ..answer_types import same
from ..plain import Case
from .causes import Cause
from .matching import Failure, Matcher
from .tracing import ANSWER
from .trial import Trial

Call = Callable[[Case], Any]  # From a case to the function's output.
_MAX_CASES = 24
_MIN_EVIDENCE = 4  # How many changed inputs must affect only one of the solution and the answer.


def check_repeatability(trial: Trial) -> list[Cause] | None:
    """Return None if the copied code repeats the learner's outputs, or else any cause found.

    Edits prove nothing unless the outputs repeat.
    """
    variables = trial.program.run(trial.program.text, {})
    data = {name: variables[name] for name in trial.program.data}
    before = {name: pickle.dumps(value) for name, value in data.items()}
    first, second = (
        [repr(trial.output(variables[ANSWER], trial.matcher.cases[n])) for n in trial.samples]
        for _ in range(2)
    )
    if first == second == [repr(trial.outputs[n]) for n in trial.samples]:
        return None
    if changed := [name for name, value in data.items() if pickle.dumps(value) != before[name]]:
        return [Cause("remembers", facts={"target": f"`{changed[0]}`"})]
    return [Cause("not_repeatable")] if first != second else []


def ignored_arguments(trial: Trial) -> list[Cause]:
    """Return a cause if some arguments affect the solution's output but not the function's."""
    call, matcher = _unedited(trial), trial.matcher
    cases, names = _working_cases(call, matcher), matcher.cases[0]
    ignored = [name for name in names if _ignores(name, call, cases, matcher)]
    # Confirm it: cases that differ only in the ignored arguments must give the same output.
    used = [name for name in names if name not in ignored]
    seen = {(repr([case[name] for name in used]), repr(call(case))) for case in cases}
    if not ignored or len(seen) != len(dict(seen)):
        return []
    if len({output for _, output in seen}) == 1:
        return [Cause("constant_result")]
    return [Cause("ignores_argument", facts={"target": " or ".join(f"`{n}`" for n in ignored)})]


def troublesome_inputs(trial: Trial) -> list[Cause]:
    """Return a cause if changing one property of the inputs is shown to change the result."""
    call, matcher = _unedited(trial), trial.matcher
    failing = [matcher.cases[n] for n in trial.failing[:_MAX_CASES]]
    untied = matcher.on([*map(_without_ties, failing)])
    if all(untied.fits(n, call(case)) for n, case in enumerate(untied.cases)):
        return [Cause("fails_on_ties", case=trial.failing[0])]
    pairs = [(case, _reversed(case)) for case in _working_cases(call, matcher)]
    changes = list(_output_changes(lambda case: _sorted_lists(call(case)), matcher, pairs))
    matters = (
        not any(right for right, _ in changes) and sum(own for _, own in changes) >= _MIN_EVIDENCE
    )
    shown = min(trial.failing, key=lambda n: isinstance(trial.outputs[n], Failure))
    return [Cause("depends_on_order", case=shown)] if matters else []


def _unedited(trial: Trial) -> Call:
    return partial(trial.output, trial.run(trial.program.text))


def _without_ties(case: Case) -> Case:
    """Return the case with each repeat in a list of fractions raised a little."""

    def untied(values: list[float]) -> list[float]:
        return [value + 1e-6 * values[:n].count(value) for n, value in enumerate(values)]

    lists = (name for name in case if isinstance(case[name], list) and case[name])
    return case | {name: untied(case[name]) for name in lists if type(case[name][0]) is float}


def _working_cases(call: Call, matcher: Matcher) -> list[Case]:
    """Return a sample of the cases on which the function runs, or [] if it fails on most.

    The largest case is left out, because it could be slow.
    """
    sample = matcher.cases[:-1][:: len(matcher.cases) // _MAX_CASES + 1]
    working = [case for case in sample if not isinstance(call(case), Failure)]
    return working if 2 * len(working) >= len(sample) else []


def _ignores(name: str, call: Call, cases: list[Case], matcher: Matcher) -> bool:
    pairs = []
    for n, case in enumerate(cases):
        others = (other[name] for other in cases[n:] + cases[:n] if other[name] != case[name])
        fitting = (value for value in others if np.shape(value) == np.shape(case[name]))
        values = [*islice(fitting, 2), _reversed(case)[name]]
        pairs += [(case, {**case, name: value}) for value in values if value != case[name]]
    changes = list(_output_changes(call, matcher, pairs))
    return (
        not any(own for _, own in changes) and sum(right for right, _ in changes) >= _MIN_EVIDENCE
    )


def _output_changes(call: Call, matcher: Matcher, pairs: list[Any]) -> Iterator[tuple[bool, bool]]:
    """Yield, for each pair of cases, whether the solution's and the function's outputs change."""
    for pair in pairs:
        both = matcher.on(pair)
        if not isinstance(both.expected(1), Failure):
            yield not both.fits(1, both.expected(0)), not _agree(call(pair[0]), call(pair[1]))


def _agree(one: Any, other: Any) -> bool:
    return one == other if Failure in (type(one), type(other)) else same(one, other)


def _sorted_lists(output: Any) -> Any:
    if isinstance(output, dict):
        return {part: _sorted_lists(value) for part, value in output.items()}
    return sorted(output) if isinstance(output, list) else output


def _reversed(case: Case) -> Case:
    return {name: v[::-1] if isinstance(v, list) else v for name, v in case.items()}
