"""Edits to comparisons, logic and arithmetic."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from itertools import combinations
from typing import Any

from .source import Change, Proposal, Source, called

_SIGNS: dict[type, str] = {
    **{ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.Pow: "**", ast.FloorDiv: "//"},
    **{ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">=", ast.Eq: "==", ast.NotEq: "!="},
    **{ast.Is: "is", ast.IsNot: "is not", ast.In: "in", ast.NotIn: "not in"},
    **{ast.BitAnd: "&", ast.BitOr: "|", ast.BitXor: "^", ast.And: "and", ast.Or: "or"},
    ast.MatMult: "@",
}
_REPLACEMENTS = {
    "boundary": {"<": "<=", "<=": "<", ">": ">=", ">=": ">"},
    "is_for_equals": {"is": "==", "is not": "!="},
    "and_for_or": {"&": "|", "|": "&", "and": "or", "or": "and"},
    "and_on_arrays": {"and": "&", "or": "|"},
    "caret_for_power": {"^": "**"},
    "floor_division": {"//": "/"},
}
_FAMILIES = {"wrong_comparison": "== != < <= > >=", "wrong_operator": "+ - * / **"}


def operator_edits(node: Any, source: Source) -> Iterator[Proposal]:
    operands, signs = _operation(node)
    texts = [source[operand] for operand in operands]
    if not signs:
        return
    for n, sign in enumerate(signs):
        others = [(cause, meant[sign]) for cause, meant in _REPLACEMENTS.items() if sign in meant]
        for cause, family in _FAMILIES.items():
            # Only squares are tried, because an arbitrary power could take too long.
            if sign in (members := family.split()):
                others += [(cause, s) for s in members if s != "**" or texts[-1] == "(2)"]
        for cause, other in others:
            changed = [*signs[:n], other, *signs[n + 1 :]]
            if other != sign:
                yield cause, _joined(texts, [other] * len(signs) if sign.isalpha() else changed)
    if not isinstance(node, ast.Compare):
        for n in range(len(texts)):
            yield "extra_term", _joined(texts[:n] + texts[n + 1 :], signs[1:])
    yield from _misused_operators(node, source, texts, signs)
    if isinstance(node, ast.BinOp):
        yield from _regroupings(node, source)


def open_signs(node: ast.expr, source: Source) -> str:
    """Return the operators with which to add a term to a node.

    A sum or a product is given a new term only as a whole, so that feedback marks all of it.
    """
    operator = getattr(source.parents[node], "op", None)
    if isinstance(operator, ast.Add | ast.Sub):
        return "*/"
    return "+-" if isinstance(operator, ast.Mult | ast.Div) else "+-*/"


def _misused_operators(
    node: Any, source: Source, texts: list[str], signs: list[str]
) -> Iterator[Proposal]:
    """Yield edits for operators that do not do what the learner probably expected."""
    first, last = texts[0], texts[-1]
    match signs, node:
        case ["-" | "/" | "@"], _:
            if (first, signs) != ("(1)", ["-"]):  # x - 1 would only mask a sign error elsewhere.
                yield "wrong_way_round", _joined(texts[::-1], signs)
            if signs == ["/"]:
                yield "unguarded_division", f"_np.divide({first}, {last})"
        case ["+"], ast.BinOp(ast.List()) | ast.BinOp(right=ast.List()):
            yield "adds_to_array", f"[*{first}, *{last}]"
        case [sign], ast.Compare() if "nan" in last.lower():
            negation = "~" if sign in ("!=", "is not") else ""
            yield "compares_with_nan", f"{negation}_np.isnan({first})"
        case _, ast.Compare():
            split = [_split_at_masks(operand, source) for operand in _operation(node)[0]]
            if split != texts:
                yield "comparison_brackets", f"({_joined(split, signs)})"
        case _, ast.BoolOp(values=[*rest, ast.Compare(_, [operator], [other])]):
            test = f"{_SIGNS.get(type(operator))} {source[other]}"
            tests = [source[v] if isinstance(v, ast.Compare) else source[v] + test for v in rest]
            yield "one_comparison", _joined([*tests, last], signs)
        case _, ast.BoolOp(values=[ast.Compare(left, [ast.Eq()]), *_]):
            tests = [f"{source[left]} == {text}" for text in texts[1:]]
            yield "one_comparison", _joined([first, *tests], signs)


def _regroupings(node: ast.BinOp, source: Source) -> Iterator[Proposal]:
    """Yield edits that add brackets, remove them, or move a call's brackets outwards."""
    terms = _terms(node, source)
    if node not in _unbracketed(source.parents[node], source):
        for first, last in combinations(terms, 2) if len(terms) > 2 else ():
            yield "brackets", _bracketed(first, last, source)
        for n in range(2, len(terms) - 1):
            halves = terms[:n], terms[n:]
            yield "brackets", [c for h in halves for c in _bracketed(h[0], h[-1], source)]
    sign = _SIGNS.get(type(node.op), "@")
    bare = [source.bare(side) for side in (node.left, node.right)]
    if any(isinstance(term, ast.BinOp) for term in terms):
        yield "brackets", f" {sign} ".join(bare)
    for side in (node.left, node.right):
        if isinstance(side, ast.Call) and called(side) in ("sum", "mean", "sqrt"):
            inner = side.args[0] if side.args else getattr(side.func, "value", side)
            whole = [source[inner if s is side else s] for s in (node.left, node.right)]
            yield "brackets", f"_np.{called(side)}({_joined(whole, [sign])})"


def _bracketed(first: ast.expr, last: ast.expr, source: Source) -> list[Change]:
    start, end = source.span(first)[0], source.span(last)[1]
    return [(start, start, "("), (end, end, ")")]


def _operation(node: Any) -> tuple[list[Any], list[str]]:
    """Return a node's operands and operator symbols, or two empty lists if it has none."""
    match node:
        case ast.Compare(left, operators, others):
            return [left, *others], [_SIGNS[type(operator)] for operator in operators]
        case ast.BinOp(left, operator, right) if type(operator) in _SIGNS:
            return [left, right], [_SIGNS[type(operator)]]
        case ast.BoolOp(operator, values):
            return values, [_SIGNS[type(operator)]] * (len(values) - 1)
    return [], []


def _joined(texts: list[str], signs: list[str]) -> str:
    return texts[0] + "".join(f" {s} {text}" for s, text in zip(signs, texts[1:], strict=False))


def _unbracketed(node: ast.AST, source: Source) -> list[ast.expr]:
    """Return the operands that are themselves operations, with no brackets of their own."""
    sides = (node.left, node.right) if isinstance(node, ast.BinOp) else ()
    return [
        side
        for end, side in enumerate(sides)
        if isinstance(side, ast.BinOp) and source.span(side)[end] == source.span(node)[end]
    ]


def _terms(node: ast.BinOp, source: Source) -> list[Any]:
    """Return the operands of a chain of operations that has no brackets, from left to right."""
    open_sides = _unbracketed(node, source)
    sides: tuple[Any, Any] = node.left, node.right
    return [t for s in sides for t in (_terms(s, source) if s in open_sides else [s])]


def _split_at_masks(node: ast.expr, source: Source) -> str:
    """Return an operand's text with the brackets that give & and | the lowest precedence.

    The middle operand of `a == 1 & b == 0` becomes `(1)) & ((b)`.
    """
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.BitAnd | ast.BitOr):
        left, right = (_split_at_masks(side, source) for side in (node.left, node.right))
        return f"{left}) {_SIGNS[type(node.op)]} ({right}"
    return source[node]
