"""Find the text of the code behind an answer: a function, or the statements that made a value."""

from __future__ import annotations

import ast
import contextlib
import linecache
import re
import textwrap
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from numbers import Number
from types import ModuleType
from typing import Any

import numpy as np

ANSWER = "_answer"


class UncopiableError(Exception):
    """The code behind an answer cannot be found, or cannot safely be copied."""


def function_source(function: Callable[..., Any], name: str, variables: dict[str, Any]) -> str:
    """Return source code that defines the function as `name`. Add its closure to `variables`."""
    code = function.__code__
    with contextlib.suppress(ValueError):  # A closure variable that has no value yet.
        cells = (cell.cell_contents for cell in function.__closure__ or ())
        variables.update(zip(code.co_freevars, cells, strict=True))
    source = "".join(linecache.getlines(code.co_filename))
    kind = ast.Lambda if code.co_name == "<lambda>" else ast.FunctionDef
    found = [n for n in _nodes(source) if isinstance(n, kind) and n.lineno == code.co_firstlineno]
    if len(found) != 1:
        raise UncopiableError
    text = textwrap.dedent(ast.get_source_segment(source, found[0], padded=True) or "")
    if kind is ast.Lambda:
        return f"{name} = ({text})\n"
    return text + ("\n" if name == code.co_name else f"\n{name} = {code.co_name}\n")


def steps_in_cell(file: str, line: int) -> str:
    """Return the statements of a cell that compute the answer which is checked on this line."""
    source = "".join(linecache.getlines(file))
    calls = (n for n in _nodes(source) if isinstance(n, ast.Call) and len(n.args) == 2)
    checks = [n for n in calls if n.lineno == line and ast.unparse(n.func).endswith("check")]
    if len(checks) != 1:
        raise UncopiableError
    text = f"{ANSWER} = ({ast.get_source_segment(source, checks[0].args[1])})\n"
    return _statements_behind(set(_names(_nodes(text))), source, above=line) + text


def steps_before(
    text: str, cells: Sequence[str], variables: dict[str, Any], given: dict[str, Any]
) -> str:
    """Return the statements in earlier cells that last set the variables which the text reads.

    Functions, modules and the sheet's data, `given`, are not followed.
    """
    steps, followed = "", {*given}
    wanted: dict[int, list[str]] = {}  # The names to take from each cell, by its index.
    while waiting := sorted(free_names(steps + text) - _assigned_names(steps + text) - followed):
        followed.add(name := waiting[0])
        value = variables.get(name, print)
        is_given = any(equal(value, v) for v in (given, *given.values()) if not np.isscalar(v))
        is_followed = not (is_given or callable(value) or isinstance(value, ModuleType))
        if is_followed and (n := _last_to_set(name, cells)) is not None:
            wanted.setdefault(n, []).append(name)
            steps = "".join(_statements_behind(wanted[n], cells[n]) for n in sorted(wanted))
    return steps


def equal(one: Any, other: Any) -> bool:
    """Return whether two numbers, arrays, or dicts of them hold the same values."""
    if isinstance(one, dict) and isinstance(other, dict):
        return one.keys() == other.keys() and all(equal(one[key], other[key]) for key in one)
    is_data = isinstance(one, Number | str | list | np.ndarray) and not isinstance(other, dict)
    return is_data and np.array_equal(one, other)


def _last_to_set(name: str, cells: Sequence[str]) -> int | None:
    """Return the index of the latest cell that sets a variable, if that is known."""
    for n in (n for n in reversed(range(len(cells))) if name in re.findall(r"\w+", cells[n])):
        with contextlib.suppress(SyntaxError):
            if _statements_behind([name], cells[n]):
                return n
        if "get_ipython" in cells[n]:
            break  # An IPython magic may have changed the variable.
    return None


def free_names(text: str) -> set[str]:
    """Return the names that the text may look up among the notebook's variables."""
    waiting, names = [compile(text, "<copy>", "exec")], set[str]()
    while waiting:
        names.update((code := waiting.pop()).co_names)
        waiting += [constant for constant in code.co_consts if isinstance(constant, type(code))]
    tree = ast.parse(text)
    defined = {node.name for node in tree.body if isinstance(node, ast.FunctionDef)}
    return (names & set(_names(ast.walk(tree)))) - defined - {ANSWER}


def _statements_behind(names: Collection[str], source: str, above: float = float("inf")) -> str:
    """Return the statements before line `above` that these variables depend on."""
    text, needed = "", set(names)
    for statement in reversed(ast.parse(source).body):
        if (statement.end_lineno or 0) < above and needed.intersection(_changed_by(statement)):
            text = f"{ast.get_source_segment(source, statement)}\n{text}"
            needed.update(_names(ast.walk(statement)))
    return text


def _assigned_names(text: str) -> set[str]:
    return {n.id for n in _nodes(text) if isinstance(n, ast.Name) and type(n.ctx) is ast.Store}


def _changed_by(statement: ast.stmt) -> Iterator[str]:
    """Yield the names of the variables that a statement may set or change."""
    for node in ast.walk(statement):
        match node:
            case ast.Name(name, ast.Store()) | ast.FunctionDef(name):
                yield name
            case ast.Subscript(whole, ctx=ast.Store()):
                yield from list(_names(ast.walk(whole)))[:1]
            case ast.Expr(ast.Call(ast.Attribute(ast.Name("np")), [ast.Name(name), *_])):
                yield name  # The learner may have expected it to change its argument.
            case ast.Expr(ast.Call(ast.Attribute(ast.Name(name)))) if name not in ("np", "cl"):
                yield name


def _nodes(source: str) -> Iterable[Any]:
    return ast.walk(ast.parse(source))


def _names(nodes: Iterable[ast.AST]) -> Iterator[str]:
    return (node.id for node in nodes if isinstance(node, ast.Name))
