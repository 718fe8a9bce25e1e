"""Edits to loops, branches and assignments, and to what a function is given."""

from __future__ import annotations

import ast
import re
import textwrap
from collections.abc import Iterator
from typing import Any

from .source import Change, Proposal, Source, called

_LOOP = ast.For | ast.While
_BLOCK = _LOOP | ast.If


def statement_edits(node: Any, source: Source) -> Iterator[Proposal]:
    if isinstance(node, ast.stmt):
        yield from _moves(node, source)
        yield from _rewrites(node, source)
    elif getattr(source.parents[node], "iter", None) == node:
        yield "values_as_positions", f"range(len({source[node]}))"
        if isinstance(node, ast.Tuple):
            yield "not_side_by_side", f"zip(*{source[node]})"
        else:
            yield "loops_over_a_number", f"range({source[node]})"


def _moves(node: ast.stmt, source: Source) -> Iterator[Proposal]:
    """Yield edits that move a statement into or out of a block, or swap `if` and `elif`."""
    parent: Any = source.parents[node]
    block = next(b for _, b in ast.iter_fields(parent) if isinstance(b, list) and node in b)
    above = block[block.index(node) - 1] if node is not block[0] else None
    removal = source.put(node, "pass")

    def indented_like(other: ast.stmt) -> str:
        text = textwrap.dedent(source.indent(node) + source.bare(node))
        return textwrap.indent(text, source.indent(other)).lstrip()

    if node is block[-1] and isinstance(parent, _LOOP if isinstance(node, ast.Return) else _BLOCK):
        for outer in (parent, source.parents[parent]):
            if isinstance(outer, _BLOCK):
                cause = "returns_in_loop" if isinstance(node, ast.Return) else "inside_the_block"
                yield cause, [removal, source.after(outer, indented_like(outer))]
    if isinstance(above, _BLOCK) and not isinstance(node, ast.Return):
        cause = "outside_the_if" if isinstance(above, ast.If) else "outside_the_loop"
        yield cause, [source.after(above.body[-1], indented_like(above.body[-1])), removal]
    if isinstance(parent, _LOOP) and isinstance(node, ast.Assign):
        yield "reset_in_loop", [source.before(parent, indented_like(parent)), removal]
    if isinstance(node, ast.If):
        start = source.span(node)[0]
        if source.bare(node).startswith("elif"):
            yield "skipped_branch", [(start, start + 2, "")]
        elif isinstance(above, ast.If):
            yield "separate_ifs", [(start, start, "el")]


def _rewrites(node: ast.stmt, source: Source) -> Iterator[Proposal]:
    match node:
        case ast.Break():
            yield "stops_early", [source.put(node, "continue")]
        case ast.Expr(ast.Call(args=[ast.Name(name), *_]) as call) if called(call) != "print":
            yield "result_unused", [source.put(node, f"{name} = {source[call]}")]
        case ast.Expr(ast.BinOp(ast.Name(name)) | ast.Compare(ast.Name(name)) as value):
            for new in (value, *getattr(value, "comparators", ())):
                yield "result_unused", [source.put(node, f"{name} = {source[new]}")]
        case ast.If(test, body):
            for compare in (n for n in ast.walk(test) if isinstance(n, ast.Compare)):
                sides = [source.bare(side) for side in (compare.left, compare.comparators[0])]
                for best, new in (sides, sides[::-1]):
                    if best.isidentifier():
                        yield "best_not_kept", [source.after(body[-1], f"{best} = {new}")]
            if isinstance(body[-1], ast.Return | ast.Continue):
                yield "needless_branch", [source.put(test, "False")]
        case ast.Assign([target], value) | ast.AugAssign(target, _, value):
            yield from _in_a_loop(node, target, value, source)
        case ast.FunctionDef(body=[first, *_]):
            names = ", ".join(source.arguments(first))
            for key in (f"{sign}{name}" for name in source.arguments(first) for sign in ("-", "")):
                yield (
                    "rows_out_of_step",
                    [source.before(first, f"{names}, = _in_order({key}, {names})")],
                )
            for name in source.arguments(first):
                yield "rows_out_of_step", [source.before(first, f"{name} = _np.sort({name})")]
            yield "list_not_array", [source.before(first, f"{names}, = _as_lists({names})")]


def _in_a_loop(
    node: ast.stmt, target: ast.expr, value: ast.expr, source: Source
) -> Iterator[Proposal]:
    """Yield edits to an assignment that is inside a loop."""
    name = source.bare(target)
    for loop in (n for n in source.ancestors(node) if isinstance(n, _LOOP)):
        if isinstance(node, ast.Assign):
            # Try += only if the name appears before the loop, where a total would be initialised.
            if name.partition("[")[0] in re.findall(r"\w+", source.text[: source.span(loop)[0]]):
                yield "overwrites_total", [source.put(node, f"{name} += {source[value]}")]
        elif re.search(r"[-+*]=", source.bare(node)):
            for sign in ("+=", "-=", "="):
                yield "wrong_operator", [source.put(node, f"{name} {sign} {source[value]}")]
        kept = f"_kept_{re.sub(r'[^a-zA-Z0-9]', '_', name)}"
        restart: list[Change] = [
            source.before(loop, f"{kept} = _copy({name})"),
            source.before(loop.body[0], f"{name} = _copy({kept})"),
        ]
        yield "carried_over", restart
