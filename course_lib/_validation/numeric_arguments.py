"""Validation of arguments that are a single number: a threshold, cost, count or proportion."""

from __future__ import annotations

import math
from numbers import Integral, Real
from typing import Any

from .._errors import InputError
from .arrays import show
from .builtin_values import as_builtin

# Above this, neighbouring whole numbers become the same float.
MAX_EXACT_INTEGER = 2**53
# Above this, a total over many rows could overflow to infinity.
MAX_TOTAL = 1e300


def as_number(value: object, name: str) -> Any:
    """Return any type of real number as an int or a float."""
    number = as_builtin(value)
    if not isinstance(number, Real):
        raise InputError(
            f"{name} must be one number, but is {show(value)}, of type {type(value).__name__}."
        )
    return number


def as_threshold(threshold: float) -> float:
    """Return a number that is not NaN. Infinity is allowed."""
    threshold = as_number(threshold, "threshold")
    if math.isnan(threshold):
        raise InputError(f"threshold must be one number, such as 0.5, but is {show(threshold)}.")
    return threshold


def as_cost(cost: float, name: str) -> float:
    """Return a finite number that is 0 or more."""
    cost = as_number(cost, name)
    if not 0 <= cost < math.inf:
        raise InputError(f"{name} must be a finite number, 0 or more, but is {show(cost)}.")
    if int(cost) > MAX_TOTAL:
        raise InputError(f"{name} is over {MAX_TOTAL}. Give it in larger units.")
    # An int cost gives an int total. A large one becomes a float, or cost × count could overflow.
    return int(cost) if isinstance(cost, Integral) and cost < 2**31 else float(cost)


def as_costs(fn_cost: float, fp_cost: float) -> tuple[float, float]:
    return as_cost(fn_cost, "fn_cost"), as_cost(fp_cost, "fp_cost")


def as_count(count: float, name: str, minimum: int = 0, maximum: float = math.inf) -> int:
    """Return a whole number from `minimum` to `maximum`."""
    count = as_number(count, name)
    if not minimum <= count < math.inf or count != int(count):
        raise InputError(f"{name} must be a whole number, {minimum} or more, but is {show(count)}.")
    if count > maximum:
        raise InputError(
            f"{name} is {show(count)}, over the limit of {maximum:,}. Give a smaller one."
        )
    return int(count)


def as_outcome_count(count: float, name: str) -> float:
    """Return one count of a confusion matrix: an int, or a float if it is fractional or huge."""
    if type(count) is int and count >= 0:
        return count
    count = as_number(count, name)
    if not 0 <= count < math.inf:
        raise InputError(f"{name} must be a finite number, 0 or more, but is {show(count)}.")
    is_whole = count == int(count) and int(count) <= MAX_EXACT_INTEGER
    return int(count) if is_whole or isinstance(count, Integral) else float(count)


def as_proportion(share: float, name: str) -> float:
    """Return a float that is above 0 and below 1."""
    share = as_number(share, name)
    if not 0 < share < 1:
        advice = f" Write {share:g} % as {share / 100:g}." if 1 < share < 100 else ""
        raise InputError(f"{name} must be above 0 and below 1, but is {show(share)}.{advice}")
    return float(share)
