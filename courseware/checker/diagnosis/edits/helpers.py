"""Functions and modules that edited code may use, under names that no learner uses."""

from __future__ import annotations

import builtins
import copy
import math
from functools import cache
from itertools import product
from typing import Any

import numpy as np


def _mask(value: Any) -> Any:
    """Return an array of 0s and 1s as booleans, and any other value unchanged."""
    is_flags = isinstance(value, np.ndarray | np.integer) and np.isin(value, (0, 1)).all()
    return value.astype(bool) if is_flags else value


def _candidates(values: Any, grid: Any) -> Any:
    """Return the distinct values and infinity, sorted in the same direction as the grid."""
    rising = np.array([*np.unique(values), np.inf])
    return rising if grid[0] < grid[-1] else rising[::-1]


def _in_order(key: Any, *arguments: Any) -> list[Any]:
    """Return the arguments, with each that has the shape of `key` sorted by it."""
    if key.dtype.kind != "f":  # Sorting by a label can line up two arrays by chance.
        return list(arguments)
    order = np.argsort(key, kind="stable")
    return [value[order] if np.shape(value) == np.shape(key) else value for value in arguments]


def _as_lists(*arguments: Any) -> list[Any]:
    return [value.tolist() if isinstance(value, np.ndarray) else value for value in arguments]


def _zeros(values: Any) -> int:
    return len(values) - int(np.count_nonzero(values))


def _sibling(value: Any, n: int) -> Any:
    """Return the object's nth public field or property."""
    return getattr(value, _attributes(value.__class__)[n])


@cache
def _attributes(kind: Any) -> list[str]:
    names = [*getattr(kind, "__dataclass_fields__", ()), *getattr(kind, "_fields", ())]
    names += [name for name in dir(kind) if isinstance(getattr(kind, name), property)]
    return [name for name in names if not name.startswith("_")]


HELPERS: dict[str, Any] = {
    "_np": np,
    "_math": math,
    "_builtins": builtins,
    "_copy": copy.copy,
    "_pairs": product,
    **{f.__name__: f for f in (_mask, _candidates, _in_order, _as_lists, _zeros, _sibling)},
}
