"""A limit on the search that counts work and not seconds, so that it ends alike on every machine.

Each block of the copied code is given a fixed price, which it spends whenever it runs. A unit is
meant to be about a microsecond on a laptop. The prices need only be roughly right.
"""

from __future__ import annotations

import ast
import re
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from .edits.source import METER, Change, Source, called

_CALL_PRICES = {
    r"fit|cross_val\w+": 40_000,
    r"(cost|auc)_(interval|difference)|corrected_rate|fit_logistic|decision_report": 8_000,
    r"predict\w*|classification_report|confusion_matrix|\w+_(score|curve)": 2_000,
    r"crosstab|pivot_table": 8_000,
    r"groupby|value_counts|sort_values|DataFrame": 300,
    r"synthetic|hypothyroid|split": 1_000,
    r"sweep|my_data|\w+_threshold|confusion_by_group|multiclass|default_rng": 200,
    r"confusion\w*|unique|(nan)?(percentile|quantile|median)|isin|choice|integers|randint": 30,
    r"sum|mean|max|min|sorted|sort|argsort|array|where|arg(min|max)|dot|any|all": 5,
}
_PLAIN_CALL, _PANDAS_STEP, _LOOP_GUARD, _NODES_PER_UNIT = 0.3, 130, 3, 20
_MAX_ITEMS, _MAX_BITS, _MAX_DEPTH = 200_000, 1000, 4


class WorkLimitExceeded(BaseException):
    """Raised in code that passes its limit. A learner's `except Exception` cannot catch it."""


class Budget:
    """The work that a search has left. It also stops any one run that takes too much."""

    def __init__(self, units: int) -> None:
        self.left, self._floor = units, 0

    def allow(self, units: int) -> None:
        """Let the code that runs next spend this much, whatever is left."""
        self._floor = self.left - units

    def spend(self, units: int, variables: dict[str, Any] | None = None) -> bool:
        """Called by the copied code. A loop passes its variables, which an edit can make huge."""
        self.left -= units
        if self.left < self._floor or (variables and any(map(_is_huge, variables.values()))):
            raise WorkLimitExceeded
        return True


def metered(text: str, *, uses_pandas: bool) -> str:
    """Return the code with a call to `Budget.spend` in every block that can run more than once."""
    source = Source(text)

    def price(*nodes: ast.AST) -> int:
        return _price(nodes, uses_pandas)

    def at_start(block: Any, more: str = "") -> Change:
        units = price(*block.body) + (_LOOP_GUARD if more else 0)
        first, call = block.body[0], f"{METER}({units}{more})"
        start = source.span(first)[0]
        is_compound = hasattr(first, "body") or isinstance(first, ast.Match)
        return source.before(first, call) if is_compound else (start, start, f"{call}; ")

    changes = []
    for node in reversed([*ast.walk(source.tree)]):  # Inner blocks first, as they end first.
        if isinstance(node, ast.For | ast.While):
            changes.append(at_start(node, ", locals()"))
            changes.append(source.after(node, f"{METER}(0, locals())"))
        elif isinstance(node, ast.FunctionDef):
            changes.append(at_start(node))
        elif isinstance(node, ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp):
            end = source.span(node)[1] - 1
            changes.append((end, end, f" if {METER}({price(node)})"))
    changes += (source.after(step, f"{METER}({price(step)})") for step in source.tree.body)
    return source.changed(sorted(changes, key=lambda change: -_indentation(change[2])))


def _indentation(text: str) -> int:
    return len(text) - len(text.lstrip()) if text.endswith("\n") else -1


def _price(nodes: Iterable[ast.AST], uses_pandas: bool) -> int:
    total = 0.0
    for node in _run_once(nodes):
        total += 1 / _NODES_PER_UNIT
        if name := called(node):
            prices = (p for pattern, p in _CALL_PRICES.items() if re.fullmatch(pattern, name))
            total += next(prices, _PLAIN_CALL)
        if uses_pandas and isinstance(node, ast.Call | ast.Subscript | ast.Compare):
            total += _PANDAS_STEP
    return max(1, round(total))


def _run_once(nodes: Iterable[ast.AST]) -> Iterator[ast.AST]:
    """Yield the nodes and all that they hold, except the bodies of loops and functions."""
    for node in nodes:
        yield node
        skipped = node.body if isinstance(node, ast.For | ast.While | ast.FunctionDef) else []
        yield from _run_once(c for c in ast.iter_child_nodes(node) if c not in skipped)


def _is_huge(value: Any) -> bool:
    if type(value) is list:
        return len(value) > _MAX_ITEMS or _is_deep(value, 0) or _is_deep(value, -1)
    if type(value) is int:
        return value.bit_length() > _MAX_BITS
    return type(value) is np.ndarray and value.size > _MAX_ITEMS


def _is_deep(value: Any, end: int) -> bool:
    """Return whether lists are nested too deeply at index `end`, as when a list holds itself.

    NumPy would run out of memory in converting such a list.
    """
    for _ in range(_MAX_DEPTH):
        if type(value) is not list or not value:
            return False
        value = value[end]
    return True
