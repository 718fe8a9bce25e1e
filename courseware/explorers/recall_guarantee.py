"""Lesson 11's explorer: the risk of missing a target recall, against the false alarms."""

from __future__ import annotations

import math

import numpy as np
from numpy.typing import ArrayLike

from course_lib import _validation
from course_lib._errors import InputError
from course_lib._validation import Counts, Flags, Floats
from course_lib.plots.style import INK, MUTED, OUTCOME_STYLES, SERIES_COLOURS
from course_lib.recall_guarantee import chances_of_falling_short, safe_rank
from course_lib.thresholds import sweep

from .axes import Axis, chart, vertical_lines
from .controls import slider
from .explorer import Explorer
from .marks import FULL, Area, Dots, Labels, Line, Panel, View, selected_point
from .sentences import describe_counts, show_threshold

_TARGETS = (0.75, 0.8, 0.85, 0.9, 0.95)
_CONFIDENCE = 0.95
_EDGES = np.arange(101) / 100  # Each target is an edge, so no bar is cut in two.
_SHORTFALL_COLOUR = SERIES_COLOURS[1]


def promise(labels: ArrayLike, scores: ArrayLike, *, positive: object = None) -> Explorer:
    """Explore a threshold at the kth lowest positive score, and its risk to a target recall.

    A lower k misses the target less often, and raises more false alarms.

    Parameters
    ----------
    labels : array-like
        The true class of each row: 0/1, booleans, or any two values if `positive` is given.
    scores : array-like
        The model's score for each row. A higher score means more likely positive.
    positive : optional
        The label of the positive class, such as "spam". Needed unless labels are 0/1 or booleans.

    Returns
    -------
    Explorer
        An interactive figure. End a cell with it, or pass it to `display`.
    """
    actual, values = _validation.labels_and_scores(labels, scores, positive)
    ascending, curve = np.sort(values[actual]), sweep(actual, values)
    if not (n := len(ascending)):
        raise InputError("labels has no positive, so there is no recall to guarantee. Add some.")
    safe = {recall: safe_rank(n, recall=recall, confidence=_CONFIDENCE) for recall in _TARGETS}
    even = np.linspace(1, n // 4 + 1, 12).round().astype(int).tolist()
    control = slider("k", {*even, *safe.values()} - {0}, n // 10 + 1)
    ranks = np.array([*control.stops])
    alarms = np.array([curve.at(threshold).fp for threshold in ascending[ranks - 1]])
    inner = [chances_of_falling_short(n, edge)[ranks - 1] for edge in _EDGES[1:-1]]
    below = np.column_stack([np.zeros(len(ranks)), *inner, np.ones(len(ranks))])
    lowest = min(0.7, math.floor(10 * _EDGES[below[-1] < 0.001][-1]) / 10)
    axes = (
        Axis.linear("true recall", lowest, 1),
        Axis.linear("probability", 0, 1.15 * np.diff(below).max()),
    )
    has_ties = len(np.unique(ascending)) < n
    ties = " Some scores are tied, which can only raise the true recall." if has_ties else ""

    def view(k: int, recall: float) -> View:
        stop, threshold = int(np.searchsorted(ranks, k)), float(ascending[k - 1])
        return View(
            (
                _true_recall_panel(*axes, np.diff(below[stop]), recall),
                _false_alarms_panel(ranks, alarms, ranks <= safe[recall], stop),
            ),
            f"With k = {k:,}, the true recall averages {1 - k / (n + 1):.3f}. It is below "
            f"{recall} with probability {_show_chance(below[stop, round(100 * recall)])}.{ties} "
            f"In this data, the threshold is {show_threshold(threshold, curve)}. "
            f"{describe_counts(curve.at(threshold))}",
        )

    return Explorer(
        view,
        alt="The distribution of the true recall for a threshold at the kth lowest positive score, "
        "with a line at the target recall. Beside it are the false alarms at each k. With a lower "
        "k, recall is below the target less often, and there are more false alarms.",
        k=control,
        recall=slider("Promised recall", _TARGETS, 0.9),
    )


def _show_chance(chance: float) -> str:
    """Return a chance as text, never rounded to 0 or 1."""
    return "under 0.001" if chance < 0.001 else "over 0.999" if chance > 0.999 else f"{chance:.3f}"


def _true_recall_panel(x_axis: Axis, y_axis: Axis, chances: Floats, recall: float) -> Panel:
    shown = x_axis.low <= _EDGES
    edges, heights = _EDGES[shown].repeat(2), y_axis([0, *chances[shown[:-1]].repeat(2), 0])
    marks = (
        Area(x_axis(np.minimum(edges, recall)), heights, _SHORTFALL_COLOUR),
        Area(x_axis(np.maximum(edges, recall)), heights, OUTCOME_STYLES["tn"].colour),
        Line(*vertical_lines(x_axis(recall)), INK, 1.6, ":", name="promised recall"),
        Labels(x_axis(recall), [FULL], ["falls short"], "end", right=-6, down=9),
    )
    return chart(x_axis, y_axis, marks, width=440, title="True recall, over all possible samples")


def _false_alarms_panel(ranks: Counts, alarms: Counts, is_safe: Flags, stop: int) -> Panel:
    x_axis = Axis.linear("k", 0, max(5, 1.05 * ranks[-1]))
    y_axis = Axis.linear("false alarms", 0, max(5, 1.08 * alarms[0]))
    x, y = x_axis(ranks[stop]), y_axis(alarms[stop])
    safe_label = f"{100 * _CONFIDENCE:g} % confidence"
    safe, unsafe = ((x_axis(ranks[part]), y_axis(alarms[part])) for part in (is_safe, ~is_safe))
    marks = (
        Line(x_axis(ranks), y_axis(alarms), MUTED, 1),
        selected_point(x, y)._replace(size=14),
        Dots(*safe, "o", MUTED, 7, name=safe_label),
        Dots(*unsafe, "X", _SHORTFALL_COLOUR, 9, name="less confidence"),
    )
    return chart(x_axis, y_axis, marks, width=390, title="In this data", drags="k", handle=x + y)
