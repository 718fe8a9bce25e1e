"""Pictures of intervals."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from ..evaluation.uncertainty import Interval
from .style import INK, MUTED, SERIES_COLOURS


def intervals_by_name(
    ax: Axes, intervals: Mapping[str, Interval], *, label: str, reference: float | None = None
) -> Axes:
    """A dot and a bar for each named interval, from the top down, and a line at `reference`."""
    _bars(ax, np.arange(len(intervals)), [*intervals.values()], color=INK, marker="o")
    if reference is not None:
        ax.axvline(reference, color=MUTED, linestyle=":", linewidth=1.2)
    ax.set_yticks(range(len(intervals)), list(intervals))
    ax.set(xlabel=label, ylim=(len(intervals) - 0.4, -0.6))
    ax.tick_params(axis="y", length=0)
    return ax


def repeated_intervals(ax: Axes, intervals: Sequence[Interval], *, truth: float) -> Axes:
    """One interval for each test set. Those that leave out the truth have a cross for a dot."""
    table = np.array(intervals)
    holds, rows = (table[:, 1] <= truth) & (truth <= table[:, 2]), np.arange(len(table))
    ax.plot([truth, truth], [-1, len(table)], ":", color=INK, linewidth=1.2, label="truth")
    _bars(ax, rows[holds], table[holds], color=MUTED, marker=".", label="holds it")
    _bars(
        ax, rows[~holds], table[~holds], color=SERIES_COLOURS[1], marker="x", label="leaves it out"
    )
    return ax


def _bars(ax: Axes, rows: Any, intervals: Any, *, color: str, **dots: Any) -> None:
    estimate, low, high = np.reshape(intervals, (-1, 3)).T
    # One line with gaps draws far faster than a line for each interval.
    ends = np.column_stack([low, high, np.full(len(rows), np.nan)]).ravel()
    ax.plot(ends, np.repeat(rows, 3), "-", color=color)
    ax.plot(estimate, rows, linestyle="", color=color, markeredgewidth=1.6, **dots)
