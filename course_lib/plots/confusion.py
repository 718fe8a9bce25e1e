"""Plots of confusion matrices, and bar charts of their metrics and costs."""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba
from matplotlib.patches import Rectangle
from matplotlib.ticker import NullLocator

from .. import _validation
from .._errors import InputError
from ..metrics import Confusion, show_count, show_rate
from .style import FAINT, INK, MUTED, OUTCOME_STYLES, YELLOW, disable_mathtext, legend, marker_style

# For each metric, the outcomes in its denominator and the outcomes in its numerator.
METRIC_OUTCOMES = {
    "accuracy": (("tp", "fn", "fp", "tn"), ("tp", "tn")),
    "precision": (("tp", "fp"), ("tp",)),
    "recall": (("tp", "fn"), ("tp",)),
    "false_positive_rate": (("fp", "tn"), ("fp",)),
    "specificity": (("fp", "tn"), ("tn",)),
}
METRIC_NAMES = {"false_positive_rate": "false-positive rate", "f1": "F1"}
OUTCOME_POSITIONS = {"tp": (0, 0), "fn": (1, 0), "fp": (0, 1), "tn": (1, 1)}
_MAX_PEOPLE = 5000
_MAX_MARKERS_PER_OUTCOME = 200


def people(ax: Axes, table: Confusion, *, scattered: bool = False) -> Axes:
    """Draw one marker for each person, styled by outcome: TP, FN, FP or TN.

    Parameters
    ----------
    ax : matplotlib.axes.Axes
        The Axes to draw on.
    table : Confusion
        A confusion matrix of 1 to 5,000 people, with whole counts.
    scattered : bool, default False
        Whether to shuffle the people, and not group them by outcome.

    Returns
    -------
    matplotlib.axes.Axes
        The same `ax`.
    """
    counts = {outcome: getattr(table, outcome) for outcome in OUTCOME_STYLES}
    total = sum(counts.values())
    if not 0 < total <= _MAX_PEOPLE:
        raise InputError(f"people() draws 1 to {_MAX_PEOPLE:,} people, not {total:,}. Use boxes().")
    if any(count % 1 for count in counts.values()):
        raise InputError("people() draws whole people, but these counts are weighted. Use boxes().")
    columns = 10 * math.ceil(math.sqrt(total * 2.5) / 10)
    order = np.random.RandomState(0).permutation(total) if scattered else np.arange(total)
    for outcome, taken in zip(counts, np.split(order, np.cumsum([*counts.values()])), strict=False):
        if len(taken):
            style = marker_style(outcome, min(18, 370 / columns))
            ax.plot(taken % columns, taken // columns, **style)
    ax.set(xlim=(-1, columns), ylim=(math.ceil(total / columns), -1), aspect="equal")
    ax.set_axis_off()
    return ax


def boxes(ax: Axes, table: Confusion, *, measure: str | None = None, crowd: bool = False) -> Axes:
    """Draw a confusion matrix as a 2 by 2 grid.

    Parameters
    ----------
    ax : matplotlib.axes.Axes
        The Axes to draw on.
    table : Confusion
        The confusion matrix.
    measure : str, optional
        A metric whose denominator is shaded and whose numerator is outlined: "accuracy",
        "precision", "recall", "false_positive_rate" or "specificity".
    crowd : bool, default False
        Whether to fill each cell with markers for its people.

    Returns
    -------
    matplotlib.axes.Axes
        The same `ax`.
    """
    if measure is not None and measure not in METRIC_OUTCOMES:
        raise InputError(f"measure must be one of {list(METRIC_OUTCOMES)}, not {measure!r}.")
    _draw_headings(ax)
    if measure:
        ax.set_xlabel(
            f"{METRIC_NAMES.get(measure, measure)} {show_rate(getattr(table, measure), '.2f')}",
            weight="bold",
        )
    denominator, numerator = METRIC_OUTCOMES[measure] if measure else ((), ())
    for outcome, (x, y) in OUTCOME_POSITIONS.items():
        count = getattr(table, outcome)
        ink = MUTED if measure and outcome not in denominator else INK
        _draw_rectangle(ax, outcome, fill=False, edgecolor=FAINT)
        if outcome in denominator:
            shade, width = to_rgba(YELLOW, 0.25), 3 if outcome in numerator else 1
            _draw_rectangle(ax, outcome, facecolor=shade, edgecolor=INK, linewidth=width)
        if crowd:
            ax.text(x + 0.07, y + 0.19, f"{OUTCOME_STYLES[outcome].name}s")
            ax.text(x + 0.93, y + 0.19, show_count(count), ha="right", weight="bold", color=ink)
            _draw_people(ax, outcome, count, capacity=max(table.tp + table.fn, table.fp + table.tn))
        else:
            ax.plot(x + 0.34, y + 0.28, **marker_style(outcome, 10))
            ax.text(x + 0.52, y + 0.28, outcome, va="center")
            size = 11 if count < 10_000 else 8
            ax.text(x + 0.5, y + 0.72, show_count(count), ha="center", size=size, color=ink)
    return ax


def marker_grid(capacity: int) -> tuple[int, int, Any, Any]:
    """Return the layout of the markers inside one cell of a confusion matrix.

    Parameters
    ----------
    capacity : int
        The most people that the cell may have to show.

    Returns
    -------
    per_marker : int
        How many people one marker stands for.
    columns : int
        The number of markers in a row.
    x, y : ndarray
        Each marker's position from the top left, as a share of the cell.
    """
    per_marker = max(1, math.ceil(capacity / _MAX_MARKERS_PER_OUTCOME))
    columns = max(10, math.ceil(math.sqrt(3.2 * capacity / per_marker)))
    row, column = np.divmod(np.arange(math.ceil(capacity / per_marker)), columns)
    step = 0.86 / columns
    return per_marker, columns, 0.07 + step * (column + 0.5), 0.35 + 2.3 * step * row


def _draw_headings(ax: Axes) -> None:
    ax.set(xlim=(-0.02, 2.02), ylim=(2.02, -0.02))
    ax.set_xticks([0.5, 1.5], ["predicted\npositive", "predicted\nnegative"])
    ax.set_yticks(
        [0.5, 1.5], ["actually\npositive", "actually\nnegative"], rotation=90, va="center"
    )
    for label in ax.get_yticklabels():
        label.set_multialignment("center")
    ax.tick_params(length=0, labeltop=True, labelbottom=False)
    ax.spines[:].set_visible(False)


def _draw_rectangle(ax: Axes, outcome: str, **style: Any) -> None:
    x, y = OUTCOME_POSITIONS[outcome]
    ax.add_artist(Rectangle((x + 0.02, y + 0.02), 0.96, 0.96, label=outcome, **style))


def _draw_people(ax: Axes, outcome: str, count: int, capacity: int) -> None:
    (x, y), (per_marker, columns, across, down) = OUTCOME_POSITIONS[outcome], marker_grid(capacity)
    taken = math.ceil(count / per_marker)
    ax.plot(x + across[:taken], y + down[:taken], **marker_style(outcome, 150 / columns))
    if per_marker > 1 and outcome == "fn":
        ax.text(1.93, 0.92, f"1 marker = {per_marker:,} people", ha="right", color=MUTED, size=8)


def bars(ax: Axes, values: Mapping[str, float], *, label: str, style: str = ",.0f") -> Axes:
    """Draw a horizontal bar for each named number, from the top down.

    Parameters
    ----------
    ax : matplotlib.axes.Axes
        The Axes to draw on.
    values : dict of str to float
        Maps each bar's name to its length. NaN is shown as "undefined".
    label : str
        The label of the horizontal axis.
    style : str, default ",.0f"
        The format of the number beside each bar.

    Returns
    -------
    matplotlib.axes.Axes
        The same `ax`.
    """
    values = {
        _validation.as_builtin(name): _validation.as_builtin(value)
        for name, value in values.items()
    }
    drawn = ax.barh(list(values), np.nan_to_num([*values.values()]), 0.6, color=MUTED)
    numbers = ax.bar_label(drawn, [show_rate(value, style) for value in values.values()], padding=4)
    ax.margins(x=0.12)
    ax.set_ylim(len(values) - 0.5, -0.5)
    disable_mathtext(*numbers, ax.set_xlabel(label), *ax.yaxis.get_major_ticks())
    ax.xaxis.set_major_locator(NullLocator())
    ax.spines["bottom"].set_visible(False)
    ax.tick_params(axis="y", length=0)
    return ax


def cost_bars(ax: Axes, tables: Mapping[str, Confusion], *, fn_cost: float, fp_cost: float) -> Axes:
    """Draw each policy's total cost as a bar, split into misses and false alarms.

    Parameters
    ----------
    ax : matplotlib.axes.Axes
        The Axes to draw on.
    tables : dict of str to Confusion
        Maps each policy's name to its confusion matrix.
    fn_cost, fp_cost : float
        The cost of one false negative (a miss) and of one false positive (a false alarm).

    Returns
    -------
    matplotlib.axes.Axes
        The same `ax`.
    """
    fn_cost, fp_cost = _validation.as_costs(fn_cost, fp_cost)
    costs = {
        _validation.as_builtin(name): table.cost(fn_cost=fn_cost, fp_cost=fp_cost)
        for name, table in tables.items()
    }
    bars(ax, costs, label="")
    misses = np.array([fn_cost * table.fn for table in tables.values()])
    rest = np.array([*costs.values()]) - misses
    edge: dict[str, Any] = {"height": 0.62, "edgecolor": "white", "linewidth": 0}
    for outcome, lengths, left, hatch, label in (
        ("fn", misses, 0, "xx", f"misses, at {fn_cost:g} each"),
        ("fp", rest, misses, None, f"false alarms, at {fp_cost:g} each"),
    ):
        colour = OUTCOME_STYLES[outcome].colour
        ax.barh(list(costs), lengths, left=left, color=colour, hatch=hatch, label=label, **edge)
    return legend(ax)
