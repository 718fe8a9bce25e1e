"""Experiments on what goes into the code behind a number: the sheet's data, and typed numbers."""

from __future__ import annotations

import ast
import contextlib
import re
from copy import deepcopy
from typing import Any

import numpy as np

from ..answer_types import listed
from .causes import SOMETHING_ELSE, Cause, listed_as_code
from .edits import Source
from .evidence import marked_lines
from .other_data import ValueTrial
from .tracing import ANSWER, equal
from .trial import CRASHES

_CALCULATION = ast.BinOp | ast.Call | ast.Compare | ast.Subscript | ast.Attribute | ast.AugAssign


def is_typed_in(source: Source) -> bool:
    """Return whether the code only assigns numbers, and calculates nothing."""
    return not source.unset_names() and not any(isinstance(n, _CALCULATION) for n in source.parents)


def replaced_or_rounded_inputs(trial: ValueTrial, source: Source) -> list[Cause]:
    """Return a cause if the code is right, given the sheet's own data or unrounded numbers."""
    program, given = trial.program, trial.matcher.cases[0]
    notebook = program.variables()
    changed = [n for n in program.data if n in given and not equal(notebook[n], given[n])]
    with contextlib.suppress(*CRASHES):
        restored = {name: deepcopy(given[name]) for name in changed}
        if changed and trial.matcher.fits(
            0, trial.output(program.run(program.text, restored)[ANSWER], given)
        ):
            return [Cause("data_replaced", facts={"target": listed_as_code(changed)})]
    if nodes := trial.rounded_numbers(source):
        numbers = listed([*dict.fromkeys(map(source.shown, nodes))])
        return [Cause("rounded_step", marked_lines(nodes, source), {"code": numbers})]
    return []


def unused_data(trial: ValueTrial, source: Source, notebook: dict[str, Any]) -> list[Cause]:
    """Return a cause if the solution needs an array of the sheet's that the code never reads."""
    given, words = trial.matcher.cases[0], set(re.findall(r"\w+", trial.program.text))
    unused = []
    for key in (key for key in trial.steps(given) if isinstance(given.get(key), np.ndarray)):
        names = [name for name in notebook if name[0] != "_" and equal(notebook[name], given[key])]
        if names and words.isdisjoint([key, *names]):
            unused.append(names[0])
    # A typed number, or a variable whose code is not known, could have come from that array.
    unknown = source.unset_names() - trial.sheet_variables().keys()
    if not unused or unknown or trial.has_typed_results(source):
        return []
    return [Cause("unused_data", facts={"target": listed_as_code(unused)})]


def percentage(trial: ValueTrial) -> list[Cause]:
    """Return a cause if the code multiplies by 100, and gives a number too large to be a share."""
    given, expected = trial.outputs[0], trial.matcher.expected(0)
    is_scaled = re.search(r"\b100 ?\*[^*]|\* ?100\b", trial.program.text)
    is_share = isinstance(expected, float) and 0 < expected < 1
    if is_scaled and is_share and max(1, 20 * expected) < given <= 100:
        return [Cause("percentage"), SOMETHING_ELSE]
    return []
