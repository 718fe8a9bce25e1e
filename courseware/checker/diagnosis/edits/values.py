"""Edits to names, numbers and indexes."""

from __future__ import annotations

import ast
import builtins
from collections.abc import Iterator
from difflib import get_close_matches
from itertools import combinations
from typing import Any

import numpy as np

from .operators import open_signs
from .source import Change, Proposal, Source, called

_MAX_SIBLINGS = 16


def value_edits(node: Any, source: Source) -> Iterator[Proposal]:
    parent = source.parents[node]
    if isinstance(node, ast.Tuple | ast.List) and isinstance(parent, ast.Assign | ast.Return):
        for a, b in combinations((item for item in node.elts if isinstance(item, ast.Name)), 2):
            swap = [source.put(a, source.bare(b)), source.put(b, source.bare(a))]
            yield "listed_out_of_order", swap
    if not isinstance(node, ast.expr) or type(getattr(node, "ctx", ast.Load())) is not ast.Load:
        return
    if isinstance(node, ast.Name):
        yield from _shadowed_names(node, source)
    if isinstance(node, ast.Slice | ast.Starred) or getattr(parent, "func", None) is node:
        return
    text = source[node]
    match node:
        case ast.Name(name):
            yield from _other_names(node, name, source)
        case ast.Constant(bool(truth)):
            yield "wrong_setting" if isinstance(parent, ast.keyword) else "opposite", f"{not truth}"
        case ast.Constant(str(word)) if not isinstance(parent, ast.Expr):
            if word in source.variables(node):
                yield "name_in_quotes", word
            for other in {n.value: 0 for n in ast.walk(source.tree) if isinstance(n, ast.Constant)}:
                if isinstance(other, str):
                    yield "wrong_variable", repr(other)
            yield from _other_numbers(node, source)
        case ast.Constant(int() | float() | None) | ast.Attribute(attr="nan" | "inf"):
            yield from _other_numbers(node, source)
        case ast.Attribute(value) if source.bare(value) not in source.known:
            for n in range(_MAX_SIBLINGS):
                yield "wrong_variable", f"_sibling({source[value]}, {n})"
        case ast.UnaryOp(operator, operand):
            yield from _other_negations(operator, operand, source)
        case ast.Subscript(value, index):
            yield from _other_indexes(value, index, source)
        case ast.List([ast.Constant(float()), _, _, _, *_]):
            grid = (f"_candidates({name}, {text})" for name in source.variables(node))
            yield from (("fixed_grid", new) for new in grid)
        case ast.SetComp():
            yield "set_drops_repeats", f"[{source.bare(node)[1:-1]}]"
        case ast.IfExp(test, yes, no):
            yield "wrong_way_round", f"{source[no]} if {source[test]} else {source[yes]}"
            yield from (("needless_branch", source[side]) for side in (yes, no))
    if isinstance(parent, ast.Return):
        yield from (("never_combined", f"_np.{how}({text})") for how in ("sum", "mean"))
        yield "rows_for_columns", f"[*zip(*{text})]"
    if _is_position(node, parent):
        steps = ("+ 1",) if text == "(0)" else ("+ 1", "- 1")  # -1 is the far end, not a neighbour.
        indexed = getattr(source.parents[parent], "value", None)
        cause = "loc_includes_end" if getattr(indexed, "attr", "") == "loc" else "off_by_one"
        yield from ((cause, f"{text} {step}") for step in steps)
    if isinstance(node, ast.Compare) and not isinstance(parent, ast.BinOp | ast.BoolOp):
        cause = "missing_term" if isinstance(parent, ast.If | ast.IfExp) else "wrong_rows"
        for name in source.variables(node):
            yield from ((cause, f"{text} & ({name} == {flag})") for flag in (1, 0))
    if isinstance(node, ast.Name | ast.Attribute | ast.Subscript | ast.Call | ast.BinOp):
        yield from _other_quantities(node, source)


def _shadowed_names(node: ast.Name, source: Source) -> Iterator[Proposal]:
    """Yield an edit that restores `np` or a built-in function whose name has been reused."""
    is_variable = node.id in (*source.variables(node), *source.outside)
    if node.id == "np" and is_variable:
        yield "name_reused", "_np"
    is_called = getattr(source.parents[node], "func", None) is node
    if is_called and hasattr(builtins, node.id) and (is_variable or node.id in source.known):
        yield "name_reused", f"_builtins.{node.id}"


def _other_names(node: ast.Name, name: str, source: Source) -> Iterator[Proposal]:
    own = source.variables(node)
    if name in own:
        cause = "wrong_variable"
    elif name in source.outside:
        cause = "outside_variable"
    elif name not in source.known and not hasattr(builtins, name):
        cause = "unknown_name"
    else:
        return
    yield from ((cause, other) for other in own if other != name)
    yield from ((cause, f"len({other})") for other in source.arguments(node) if name not in own)
    answer = [n for n in source.tree.body if isinstance(n, ast.FunctionDef)][-1:]
    if name not in own and answer and name in source.variables(answer[0].body[0]):
        # A helper function reads a name that only its caller has.
        yield cause, [source.before(answer[0].body[0], f"globals()[{name!r}] = {name}")]
    uses = [n for n in ast.walk(source.function(node)) if isinstance(n, ast.Name)]
    uses = sorted((n for n in uses if type(n.ctx) is ast.Load), key=source.span)
    if name in own and node is next(n for n in uses if n.id == name):
        for other in get_close_matches(name, own[own.index(name) + 1 :], cutoff=0.4):
            swap = {name: other, other: name}
            yield "names_swapped", [source.put(n, swap[n.id]) for n in uses if n.id in swap]


def _other_numbers(node: ast.expr, source: Source) -> Iterator[Proposal]:
    value, arguments = getattr(node, "value", None), source.arguments(node)
    for name in arguments:
        is_array = np.ndim(source.steps.get(name, 0)) > 0
        yield "wrong_variable" if is_array else "fixed_number", name
    if isinstance(value, int) and value > 2:
        yield from (("fixed_number", f"len({name})") for name in arguments)
        yield from (("one_too_many", f"{value} {sign} 1") for sign in "+-")
    if isinstance(value, float):
        yield "opposite", f"1 - {value}"
        scales = () if value in (0, 1) else (0.1, 10, 0.01, 100)
        yield from (("misplaced_point", f"{value * by:.12g}") for by in scales)
    if not _is_position(node, source.parents[node]):
        is_limit = isinstance(value, int | float) and type(source.parents[node]) is not ast.Compare
        yield "stands_for_infinity" if is_limit else "wrong_number", "_np.inf"
        yield "stands_for_minus_infinity" if is_limit else "wrong_number", "-_np.inf"
        # In the code behind a value, most of these would fit by an accident of algebra.
        others = ("0", "1", "2", "0.5", "_np.nan") if arguments else ("1",) if value == 2 else ()
        yield from (("wrong_number", text) for text in others)


def _other_negations(
    operator: ast.unaryop, operand: ast.expr, source: Source
) -> Iterator[Proposal]:
    yield "opposite", source[operand]
    if isinstance(operator, ast.Not):
        yield "and_on_arrays", f"_np.logical_not({source[operand]})"
    if isinstance(operator, ast.Invert):
        yield "numbers_as_mask", _masked(operand, source)
        if isinstance(operand, ast.BinOp):
            yield "brackets", f"~{source.bare(operand)}"
            yield "brackets", f"~{source[operand.left]} & ~{source[operand.right]}"


def _other_indexes(value: ast.expr, index: ast.expr, source: Source) -> Iterator[Proposal]:
    if not isinstance(index, ast.Constant | ast.Slice | ast.Tuple):
        yield "numbers_as_mask", _masked(index, source)
    has_step = isinstance(index, ast.Slice) and index.step
    yield "lowest_for_highest" if has_step else "needless_step", source[value]
    if isinstance(index, ast.Tuple) and len(index.elts) == 2:
        row, column = map(source.bare, index.elts)
        yield "wrong_way_round", f"{source[value]}[{column}, {row}]"
    else:
        yield "lowest_for_highest", f"{source[value]}[::-1][{source.bare(index)}]"


def _masked(node: ast.expr, source: Source) -> list[Change]:
    """Return changes that wrap a node in `_mask()`. They only insert text, so they can nest."""
    start, end = source.span(node)
    return [(start, start, "_mask("), (end, end, ")")]


def _other_quantities(node: ast.expr, source: Source) -> Iterator[Proposal]:
    """Yield edits that replace, negate or scale a quantity, or add a term to it."""
    parent, text = source.parents[node], source[node]
    is_module = isinstance(node, ast.Name) and node.id not in source.variables(node)
    if is_module or isinstance(parent, ast.Expr):
        return
    if not isinstance(node, ast.Name):
        yield from (("wrong_variable", name) for name in source.variables(node))
    opposites = f"~_mask{text}", f"1 - {text}", f"-{text}"
    is_argument = isinstance(node, ast.Name) and isinstance(parent, ast.Call)
    yield from (("opposite", new) for new in opposites[: 1 if is_argument else 3])
    if isinstance(node, ast.BinOp):
        yield "missing_root", f"{text} ** 0.5"
    if isinstance(parent, ast.BinOp) and isinstance(parent.op, ast.MatMult | ast.Mult):
        yield "wrong_axis", f"{text}.T"
    if isinstance(parent, ast.BinOp | ast.AugAssign):
        yield from (("wrong_weight", f"{text} {by}") for by in ("* 2", "/ 2", "** 2"))
    if isinstance(parent, ast.BinOp | ast.Assign | ast.Return | ast.AugAssign | ast.Dict):
        yield from (("missing_one", f"{text} {sign} 1") for sign in "+-")
        yield "missing_reciprocal", f"1 / {text}"
        for name in source.variables(node):
            yield from (
                ("missing_term", f"{text} {sign} {name}") for sign in open_signs(node, source)
            )


def _is_position(node: ast.expr, parent: ast.AST) -> bool:
    """Return whether a node is an index, a slice's bound, or an argument of range or the like."""
    is_index = isinstance(parent, ast.Slice) or getattr(parent, "slice", None) is node
    is_index = is_index and not isinstance(node, ast.Compare | ast.Tuple)
    return is_index or called(parent) in ("range", "arange", "enumerate")
