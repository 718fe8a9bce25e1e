"""Lesson 08's explorer: how one action's costs change which action is best."""

from __future__ import annotations

import math
from collections.abc import Mapping

import numpy as np
from numpy.typing import ArrayLike

from course_lib import _validation
from course_lib._errors import InputError
from course_lib.decisions import Actions, counts_by_action, envelope
from course_lib.plots.actions import band_label_positions, envelope_limits
from course_lib.plots.style import MUTED, YELLOW, series_style
from course_lib.thresholds import Sweep, sweep

from .axes import CHARACTER_WIDTH, Axis, chart, vertical_lines
from .controls import Control, slider
from .explorer import Explorer
from .marks import FULL, Area, Labels, Line, Mark, Panel, View, reference_line, to_coordinates
from .sentences import show_threshold

_ROUND_NUMBERS = (1, 1.5, 2, 2.5, 3, 5, 7)


def bands(
    labels: ArrayLike,
    probabilities: ArrayLike,
    actions: Actions,
    *,
    vary: str,
    positive: object = None,
) -> Explorer:
    """Explore how one action's two costs change the range of probabilities in which it is best.

    Parameters
    ----------
    labels : array-like
        The true class of each row: 0/1, booleans, or any two values if `positive` is given.
    probabilities : array-like
        For each row, the predicted probability that it is positive, from 0 to 1.
    actions : Actions
        The cost of each action for a positive and for a negative.
    vary : str
        The action whose costs the sliders change.
    positive : optional
        The label of the positive class, such as "spam". Needed unless labels are 0/1 or booleans.

    Returns
    -------
    Explorer
        An interactive figure. End a cell with it, or pass it to `display`.
    """
    if vary not in actions.if_positive:
        raise InputError(f"vary must be one of {list(actions.if_positive)}, but is {vary!r}.")
    curve = sweep(*_validation.labels_and_probabilities(labels, probabilities, positive))
    right, bottom, top = envelope_limits(actions)
    x_axis = Axis.linear("probability of being positive", 0, right)
    y_axis = Axis.linear("expected cost", bottom, top)

    def view(if_positive: float, if_negative: float) -> View:
        table = Actions(
            if_positive={**actions.if_positive, vary: if_positive},
            if_negative={**actions.if_negative, vary: if_negative},
        )
        class_counts, lows = counts_by_action(curve, table), {b.action: b.low for b in table.bands}
        parts = [
            f"From {_show_edge(low, curve)}, {action}: {sum(class_counts[action]):,} people, "
            f"{class_counts[action][0]:,} positive."
            for action, low in lows.items()
        ]
        parts += [f"Never best: {action}." for action in class_counts if action not in lows]
        total = sum(
            positives * table.if_positive[action] + negatives * table.if_negative[action]
            for action, (positives, negatives) in class_counts.items()
        )
        return View(
            (
                chart(x_axis, y_axis, _cost_lines(table, x_axis, y_axis), width=520),
                _counts_panel(class_counts),
            ),
            f"{' '.join(parts)} The total cost is {total:,.10g}.",
        )

    return Explorer(
        view,
        alt="Each action's expected cost as a straight line against probability, with the lowest "
        "cost highlighted. Beside it, bars count the negatives and positives who get each action.",
        if_positive=_action_cost_slider(actions.if_positive, vary, "positive"),
        if_negative=_action_cost_slider(actions.if_negative, vary, "negative"),
    )


def _show_edge(edge: float, curve: Sweep) -> str:
    """Return a band's edge, rounded to the nearest three digits unless that changes the counts."""
    nearest = float(f"{edge:.3g}")
    return show_threshold(nearest if curve.at(nearest) == curve.at(edge) else edge, curve)


def _cost_lines(actions: Actions, x_axis: Axis, y_axis: Axis) -> tuple[Mark, ...]:
    corners, costs = envelope(actions)
    shown = np.minimum(corners, x_axis.high)
    lowest = x_axis(shown), y_axis(np.interp(shown, corners, costs))
    ends = actions.expected_costs([0, x_axis.high])
    lines = []
    for series, name in enumerate(ends):
        colour, dash = series_style(series)
        lines.append(Line([0, FULL], y_axis(ends[name]), colour, 2, dash, name=name))
    boundaries = x_axis(corners[(corners > 0) & (corners < x_axis.high)])
    positions = band_label_positions(actions, x_axis.high)
    label_x, names = to_coordinates([*positions.values()]), [*map(_shorten, positions)]
    return (
        Line(*lowest, YELLOW, 10, opacity=0.42, name="cheapest"),
        *lines,
        reference_line(*vertical_lines(boundaries)),
        Labels(label_x, [FULL] * len(names), names, down=-13, bold=True),
    )


def _counts_panel(class_counts: Mapping[str, tuple[int, int]]) -> Panel:
    """Return bars for each action, on one scale: negatives to the left, positives to the right."""
    rows = np.arange(len(class_counts))
    larger_class = max(map(sum, zip(*class_counts.values(), strict=True)))
    extent = 1.4 + 0.12 * len(f"{larger_class:,}")
    x_axis, row_axis = Axis("", -extent, extent, {}), Axis("", len(rows) - 0.5, -0.5, {})
    marks: list[Mark] = [
        Labels([0] * len(rows), row_axis(rows), [*map(_shorten, class_counts)], "end", right=-4),
        Labels(to_coordinates([0.25, 0.75]), [FULL] * 2, ["negatives", "positives"], down=-13),
        Line(*vertical_lines(x_axis(0)), MUTED, 1),
    ]
    positives, negatives = zip(*class_counts.values(), strict=True)
    for counts, side, opacity in ((positives, 1, 1), (negatives, -1, 0.4)):
        lengths = side * np.divide(counts, larger_class)
        x, y = np.outer(lengths, [0, 1, 1, 0]), np.add.outer(rows, [-0.25, -0.25, 0.25, 0.25])
        texts, ends = [f"{count:,}" for count in counts], x_axis(lengths)
        marks.append(Area(x_axis(x), row_axis(y), MUTED, opacity))
        marks.append(Labels(ends, row_axis(rows), texts, "start" if side > 0 else "end", 4 * side))
    names = 8 + CHARACTER_WIDTH * max(len(_shorten(name)) for name in class_counts)
    return Panel(tuple(marks), 250 + names, min(320, 40 + 70 * len(rows)), [names, 24, 4, 16])


def _shorten(name: str) -> str:
    """Return a name cut to 14 characters. The legend and the sentence show it in full."""
    return name if len(name) <= 14 else f"{name[:13]}…"


def _action_cost_slider(costs: Mapping[str, float], action: str, side: str) -> Control:
    """Return a slider with round values that span the table's own costs."""
    largest = max(abs(cost) for cost in costs.values()) or 1
    top = math.floor(math.log10(largest))
    sizes = [float(f"{n}e{power}") for power in range(top - 2, top + 1) for n in _ROUND_NUMBERS]
    sizes = [size for size in sizes if largest / 20 <= size <= largest]
    gains = [-size for size in sizes if -size >= min(costs.values())]
    return slider(f"{action}, if {side}", [0, *sizes, *gains, *costs.values()], costs[action])
