"""Lesson 12's explorer: a model that abstains when it is unsure, so that a person decides."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from course_lib import _validation
from course_lib._errors import InputError
from course_lib._validation.multiclass_labels import labels_and_classes
from course_lib.metrics import Confusion, ratio, show_exactly, show_rate
from course_lib.thresholds import sweep

from .axes import Axis, chart, share_axis, vertical_lines
from .controls import cost_slider, slider
from .explorer import Explorer
from .marks import Line, Panel, View, reference_line, selected_point

_STOPS = (*(n / 20 for n in range(21)), 0.97, 0.99)
_CURVE_THRESHOLDS = [n / 100 for n in range(101)]


class _AnswerCounts(NamedTuple):
    """How many rows the model answered correctly, answered wrongly, and abstained on."""

    correct: int
    wrong: int
    abstained: int

    @classmethod
    def of(cls, table: Confusion) -> _AnswerCounts:
        """Convert a confusion matrix where positive means correct and flagged means answered."""
        return cls(table.tp, table.fp, table.fn + table.tn)

    @property
    def coverage(self) -> float:
        return ratio(self.correct + self.wrong, sum(self))

    @property
    def accuracy(self) -> float:
        return ratio(self.correct, self.correct + self.wrong)


def handing_over(
    labels: ArrayLike,
    predictions: ArrayLike,
    top: ArrayLike,
    *,
    error_cost: float,
    hand_over_cost: float,
) -> Explorer:
    """Explore coverage, accuracy and cost when a model abstains on its least certain rows.

    Parameters
    ----------
    labels, predictions : array-like
        The true and the predicted class of each row. There may be any number of classes.
    top : array-like
        The probability that the model gives to each row's predicted class.
    error_cost : float
        The starting cost of a wrong answer.
    hand_over_cost : float
        The cost of abstaining on one row, which a person must then decide.

    Returns
    -------
    Explorer
        An interactive figure. End a cell with it, or pass it to `display`.
    """
    _, actual, predicted = labels_and_classes(labels, predictions)
    if (array := _validation.as_array(top, "top")).ndim == 2 and array.shape[1] > 1:
        raise InputError("top must be one probability for each row. Take it with .max(axis=1).")
    _validation.columns(labels=labels, predictions=predictions, top=top)
    curve = sweep(*_validation.labels_and_probabilities(actual == predicted, top))
    error_cost = _validation.as_cost(error_cost, "error_cost")
    hand_over_cost = _validation.as_cost(hand_over_cost, "hand_over_cost")
    drawn = [_AnswerCounts.of(curve.at(threshold)) for threshold in _CURVE_THRESHOLDS]

    def from_costs(error_cost: float) -> float:
        return round(1 - hand_over_cost / error_cost, 4) if error_cost > hand_over_cost else 0

    def view(threshold: float, error_cost: float) -> View:
        current = _AnswerCounts.of(curve.at(threshold))
        cost, *costs = (
            error_cost * o.wrong + hand_over_cost * o.abstained for o in (current, *drawn)
        )
        return View(
            (
                _accuracy_panel(drawn, current),
                _cost_panel(costs, threshold, cost, from_costs(error_cost)),
            ),
            f"Threshold {show_exactly(threshold)}. The model abstains on {current.abstained:,} of "
            f"{sum(current):,}, so coverage is {current.coverage:.3f}. "
            f"It gets {current.wrong:,} of the rest wrong, "
            f"so accuracy is {show_rate(current.accuracy)}. The total cost is {cost:,.10g}. The "
            f"formula's threshold is {show_exactly(from_costs(error_cost))}.",
        )

    return Explorer(
        view,
        alt="Accuracy on the answered rows against coverage, beside total cost against the "
        "threshold for answering. A diamond on each marks the current threshold, and a dotted "
        "line marks the threshold that the formula gives.",
        threshold=slider("Threshold", (*_STOPS, from_costs(error_cost)), 0, show_exactly),
        error_cost=cost_slider("Cost of an error", error_cost),
    )


def _accuracy_panel(drawn: list[_AnswerCounts], current: _AnswerCounts) -> Panel:
    accuracies = [counts.accuracy for counts in drawn]
    span = max(1 - np.nanmin([*accuracies, current.accuracy]), 0.01)
    x_axis = share_axis("coverage")
    y_axis = Axis.linear("accuracy on the answered rows", max(0, 1 - 1.2 * span), 1 + 0.08 * span)
    marks = (
        Line(x_axis([counts.coverage for counts in drawn]), y_axis(accuracies)),
        selected_point(x_axis(current.coverage), y_axis(current.accuracy)),
    )
    return chart(x_axis, y_axis, marks, width=380)


def _cost_panel(costs: list[float], threshold: float, cost: float, from_costs: float) -> Panel:
    x_axis = share_axis("threshold for answering")
    y_axis = Axis.linear("total cost", 0, 1.05 * max(*costs, cost) or 1)
    x, y = x_axis(threshold), y_axis(cost)
    marks = (
        Line(x_axis(_CURVE_THRESHOLDS), y_axis(costs), name="total cost"),
        reference_line(*vertical_lines(x_axis(from_costs)), name="the formula's threshold"),
        selected_point(x, y),
    )
    return chart(x_axis, y_axis, marks, width=450, drags="threshold", handle=x + y)
