"""Edits to calls: the function, its arguments, and what is done with its result."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from itertools import combinations
from typing import Any

from .source import Proposal, Source, called

# For each cause, the functions that were used, and those that may have been meant.
_REPLACEMENTS = [
    ("len_counts_all", "len size", "_np.sum"),
    ("len_counts_rows", "len", "_np.size"),
    ("set_drops_repeats", "set", "list"),
    ("sum_for_count", "sum", "_np.size"),
    ("cuts_off_fraction", "int round floor ceil", "_math.ceil _math.floor"),
    *(("lowest_for_highest", f"{f}min", f"{f}max") for f in ("", "arg", "nanarg", "idx")),
    *(("lowest_for_highest", f"{f}max", f"{f}min") for f in ("", "arg", "nanarg", "idx")),
    *(("nan_spreads", f, f"_np.nan{f}") for f in ("argmin", "argmax", "min", "max", "mean", "sum")),
    *(("nan_spreads", f, f"_np.nan{f}") for f in ("percentile", "quantile")),
    ("any_for_all", "any", "_np.all"),
    ("any_for_all", "all", "_np.any"),
    ("and_for_or", "logical_or", "_np.logical_and"),
    ("and_for_or", "logical_and", "_np.logical_or"),
    *(("boundary", *pair) for pair in (("ge", "gt"), ("gt", "ge"), ("le", "lt"), ("lt", "le"))),
    ("wrong_function", "sum mean median max min", "_np.sum _np.mean"),
    ("wrong_function", "min max argmin argmax", "_np.min _np.max _np.argmin _np.argmax"),
    ("wrong_function", "sort sorted argsort unique set", "_np.sort _np.argsort _np.unique"),
    ("wrong_function", "percentile quantile", "_np.percentile _np.quantile"),
    ("wrong_variable", "len", "_zeros"),
    ("wrong_function", "isclose", "_np.equal"),
    ("only_side_by_side", "zip", "_pairs"),
]
_ROUNDING = ("int", "round", "around", "floor", "ceil", "rint", "astype")
_ORDERING = ("sort", "sorted", "argsort", "unique", "linspace", "arange", "range")
_REDUCING = ("sum", "mean", "min", "max", "argmin", "argmax", "any", "all", "count_nonzero")
_MODULES = ("np", "numpy", "math")


def call_edits(node: Any, source: Source) -> Iterator[Proposal]:
    if isinstance(node, ast.Call):
        yield from _other_functions(node, source)
        yield from _other_arguments(node, source)
        yield from _other_results(node, source)
    elif isinstance(node, ast.Attribute) and getattr(source.parents[node], "func", 0) is not node:
        if node.attr in _REDUCING:
            yield "never_called", f"{source[node]}()"
        elif node.attr == "size":
            yield "len_counts_all", f"_np.sum({source[node.value]})"


def _inputs(node: ast.Call) -> list[ast.expr]:
    """Return a call's positional inputs, counting x in both np.sum(x) and x.sum()."""
    is_method = (
        isinstance(node.func, ast.Attribute) and ast.unparse(node.func.value) not in _MODULES
    )
    return [node.func.value, *node.args] if is_method else node.args  # type: ignore[attr-defined]


def _other_functions(node: ast.Call, source: Source) -> Iterator[Proposal]:
    name, inputs = called(node), _inputs(node)
    arguments = ", ".join(source.bare(value) for value in (*inputs, *node.keywords))
    start = source.span(node.func)[1] - len(name)
    for cause, used, meant in _REPLACEMENTS:
        for other in meant.split() if name in used.split() else ():
            if not other.startswith("_"):
                yield cause, [(start, start + len(name), other)]
            elif other != f"_np.{name}":
                yield cause, f"{other}({arguments})"
    for kept in inputs[: 2 if name in ("min", "max", "minimum", "maximum") else 1]:
        if name not in _REDUCING or len(inputs) > 1:
            yield "cuts_off_fraction" if name in _ROUNDING else "needless_step", source[kept]


def _other_arguments(node: ast.Call, source: Source) -> Iterator[Proposal]:
    values = [*node.args, *(keyword.value for keyword in node.keywords)]
    for one, other in combinations(values, 2) if called(node) != "zip" else ():
        swap = [source.put(one, source.bare(other)), source.put(other, source.bare(one))]
        yield "wrong_way_round", swap

    def without(dropped: Any, *added: str) -> str:
        kept = (
            source.bare(value) for value in (*node.args, *node.keywords) if value not in dropped
        )
        return f"{source.bare(node.func)}({', '.join([*kept, *added])})"

    axes = [keyword for keyword in node.keywords if keyword.arg == "axis"]
    for axis in (0, 1, None) if called(node) in _REDUCING else ():
        yield "wrong_axis", without(axes, f"axis={axis}")
    if source.bare(node.func) == "sum" and len(node.args) == 1:
        yield "wrong_axis", f"_np.sum({source[node.args[0]]}, axis=1)"
    for keyword in node.keywords:
        cause = {"reverse": "lowest_for_highest", "dtype": "integer_array"}.get(keyword.arg or "")
        yield cause or "wrong_setting", without([keyword])
    if len(node.args) > 1 and all(isinstance(value, ast.Name) for value in node.args[:2]):
        for rows in (f"{sign}{name}" for name in source.variables(node) for sign in ("", "~")):
            yield "wrong_rows", [source.put(v, f"{source[v]}[{rows}]") for v in node.args[:2]]
    if len(node.args) > 1 and not node.keywords:
        yield from (("missing_argument", without([], name)) for name in source.variables(node))
    if called(node) == "searchsorted":
        yield "boundary", without(node.keywords, "" if node.keywords else "side='right'")


def _other_results(node: ast.Call, source: Source) -> Iterator[Proposal]:
    name, text = called(node), source[node]
    if name in _ORDERING:
        yield "lowest_for_highest", f"{text}[::-1]"
    if name in ("where", "nonzero") and len(node.args) == 1:
        yield "where_is_a_tuple", f"{text}[0]"
    if name.endswith("_like") or name in ("full", "array", "copy"):
        yield "integer_array", f"{text}.astype(float)"
    if name.endswith(("argmin", "argmax")) or name == "index":
        yield from (("position_for_value", f"{data}[{text}]") for data in source.variables(node))
    if name == "abs" and node.args:
        yield "needless_step", f"-{source[node.args[0]]}"
    if name == "mean":
        yield "nan_spreads", f"_np.nan_to_num({text})"
    if name == "linspace" or (name == "arange" and len(node.args) == 3):
        entries = (n for n in ast.walk(source.function(node)) if isinstance(n, ast.Subscript))
        for data in dict.fromkeys([*source.variables(node)[:8], *map(source.bare, entries)]):
            yield "fixed_grid", f"_candidates({data}, {text})"
