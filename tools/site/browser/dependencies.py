"""Finding the earlier cells that a cell needs, from the names that each one reads and sets."""

from __future__ import annotations

import ast
import re
import symtable
from collections.abc import Iterator, Sequence

_ANY_NAME = "*"  # What `from numpy import *` sets.


def cells_needed(sources: Sequence[str]) -> list[int]:
    """Return the indices of the cells that must run before the last one, in order.

    >>> cells_needed(["rate = 2", "other = 3", "def cost(n): return n * rate", "cost(5)"])
    [0, 2]
    """
    *earlier, own = map(_names, sources)
    wanted, needed = {_ANY_NAME, *own[0]}, set[int]()
    # A function may use a name that a later cell sets, so one pass is not enough.
    while found := {n for n, (_, changes) in enumerate(earlier) if changes & wanted} - needed:
        needed |= found
        wanted.update(*(earlier[n][0] for n in found))
    return sorted(needed)


def without_checks(tree: ast.Module) -> ast.Module:
    """Return a cell without its `cl.check(...)` and `cl.hint(...)` statements."""
    return ast.Module([node for node in tree.body if not _is_check(node)], [])


def _is_check(statement: ast.stmt) -> bool:
    match statement:
        case ast.Expr(ast.Call(ast.Attribute(ast.Name("cl"), "check" | "hint"))):
            return True
    return False


def _names(source: str) -> tuple[set[str], set[str]]:
    """Return the global names that a cell reads, and those that it may set or change."""
    try:
        tree, table = ast.parse(source), symtable.symtable(source, "<cell>", "exec")
    except (SyntaxError, ValueError, RecursionError):
        # If another cell needs this one, the learner should see its error.
        return set(), set(re.findall(r"^(?:def )?(\w+) *[(=]", source, re.MULTILINE))
    symbols = [symbol for symbol in _symbols(table) if symbol.is_global()]
    reads = {symbol.get_name() for symbol in symbols if symbol.is_referenced()}
    sets = {symbol.get_name() for symbol in symbols if symbol.is_assigned() or symbol.is_imported()}
    changes = {*_changed_in_place(without_checks(tree))} & {_ANY_NAME, *reads}
    updated = {name for node in ast.walk(tree) for name in _updated(node)}
    return reads | (updated & sets), sets | changes


def _symbols(table: symtable.SymbolTable) -> Iterator[symtable.Symbol]:
    yield from table.get_symbols()
    for child in table.get_children():
        yield from _symbols(child)


def _updated(node: ast.AST) -> list[str]:
    """Return the `total` of `total += 1`, which symtable does not count as read."""
    match node:
        case ast.AugAssign(ast.Name(name)):
            return [name]
    return []


def _changed_in_place(node: ast.AST) -> Iterator[str]:
    """Yield names such as the `a` of `a[0] = 1`, `a.append(1)` and `np.random.shuffle(a)`."""
    match node:
        case ast.FunctionDef() | ast.Expr(ast.Call(ast.Name("print" | "display"))):
            return
        case ast.alias("*"):
            yield _ANY_NAME
        case ast.Subscript(ctx=ast.Store()) | ast.Attribute(ctx=ast.Store()) | ast.Expr(ast.Call()):
            yield from (part.id for part in ast.walk(node) if isinstance(part, ast.Name))
    for child in ast.iter_child_nodes(node):
        yield from _changed_in_place(child)
