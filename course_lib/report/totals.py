"""Intervals for a bill that stay wide when a kind of mistake was never seen.

A bootstrap cannot draw a miss from rows that hold none, so it would often call a useless model
clearly better than flagging everyone. docs/intervals.md measures both methods.
"""

from __future__ import annotations

import math

from ..evaluation.uncertainty import Interval, proportion_interval


def priced_total(first: tuple[int, float], second: tuple[int, float], *, rows: int) -> Interval:
    """A 95 % interval for the total of two boxes, each given as (count, price).

    Each box has Wilson's interval. Their reaches to one side add as standard deviations do.

    >>> f"{priced_total((0, 100), (70, 3), rows=800):.0f}"
    '210 (168 to 596)'
    """
    total, down, up, correlation = 0.0, [], [], -1.0
    for count, price in (first, second):
        share, *ends = proportion_interval(count, out_of=rows)
        low, high = sorted(rows * price * (end - share) for end in ends)
        total += count * price
        down.append(-low)
        up.append(high)
        # A row in one box cannot be in the other, so the two counts pull against each other.
        correlation *= math.copysign(math.sqrt(count / max(1, rows - count)), price)
    return Interval(total, total - _combined(down, correlation), total + _combined(up, correlation))


def _combined(reaches: list[float], correlation: float) -> float:
    a, b = reaches
    return math.hypot(a + correlation * b, b * math.sqrt(max(0, 1 - correlation**2)))
