"""Edits that bring in the question's own numbers, or a step of its solution.

`_step(name)` gives the value that the solution's variable has on the case that is being run.
"""

from __future__ import annotations

import ast
from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations, permutations
from typing import Any

import numpy as np

from .operators import open_signs
from .source import Edit, Proposal, Source, is_number

_MAX_PAIRED = 4


def step_edits(node: Any, source: Source) -> Iterator[Proposal]:
    parent = source.parents[node]
    if not isinstance(node, ast.expr) or type(getattr(node, "ctx", ast.Load())) is not ast.Load:
        return
    is_in_a_value = source.function(node) is source.tree
    if is_number(node):
        for name in _single_numbers(source):
            yield "wrong_input" if name in source.given else "wrong_step", f"_step({name!r})"
    elif isinstance(parent, ast.Assign | ast.BinOp) and not _fills_an_entry(parent):
        yield from (("wrong_step", f"_step({name!r})") for name in source.steps)
    if is_in_a_value and isinstance(parent, ast.Assign | ast.BinOp | ast.Dict):
        for name in (name for name in _single_numbers(source) if name in source.given):
            for sign in open_signs(node, source):
                yield "missing_term", f"{source[node]} {sign} _step({name!r})"


def paired_number_edits(source: Source) -> Iterator[Edit]:
    """Yield edits that replace two typed numbers at once, wherever each appears.

    The two are swapped, or neither is from the question, as with the costs of another example.
    """
    inputs = {name: source.steps[name] for name in _single_numbers(source) if name in source.given}
    places: dict[Any, list[ast.expr]] = defaultdict(list)
    for node in source.parents:
        if is_number(node) and source.is_editable(node):
            places[node.value].append(node)
    is_a_function = isinstance(source.tree.body[-2:][0], ast.FunctionDef)
    foreign = [x for x in places if x != 1 and x and (is_a_function or x not in inputs.values())]
    replacements = [
        dict(zip(numbers, names, strict=True))
        for numbers in combinations(foreign[:_MAX_PAIRED], 2)
        for names in permutations([*inputs][:_MAX_PAIRED], 2)
    ]
    for one, other in combinations((name for name in inputs if inputs[name] in places), 2):
        replacements.append({inputs[one]: other, inputs[other]: one})
    for names in replacements:
        nodes = [(node, name) for number, name in names.items() for node in places[number]]
        changes = tuple(source.put(node, f"_step({name!r})") for node, name in nodes)
        yield Edit("wrong_inputs", changes, tuple(node for node, _ in nodes))


def _fills_an_entry(node: ast.AST) -> bool:
    """Return whether a statement sets one entry of a list or dict, which no whole step could be."""
    return isinstance(node, ast.Assign) and isinstance(node.targets[0], ast.Subscript)


def _single_numbers(source: Source) -> list[str]:
    return [name for name, value in source.steps.items() if np.isscalar(value)]
