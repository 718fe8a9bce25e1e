"""The explorers of lessons 04 to 06: moving a threshold, ROC and PR space, and costs."""

from __future__ import annotations

import math
from functools import cache

from numpy.typing import ArrayLike

from course_lib._errors import InputError
from course_lib._float_comparison import first_argmin
from course_lib.metrics import precision_at_prevalence, show_exactly, show_rate
from course_lib.plots.downsampling import downsample
from course_lib.plots.roc_and_pr import equal_cost_ends, precision_steps
from course_lib.plots.style import INK, MUTED, OUTCOME_STYLES, SERIES_COLOURS
from course_lib.plots.thresholds import ScoreAxis, cost_ceiling
from course_lib.thresholds import Sweep, sweep

from .axes import Axis, chart, share_axis
from .controls import cost_slider, slider, threshold_slider
from .dot_plot import DotPlot, dot_plot_slider
from .explorer import Explorer
from .marks import FULL, Dots, Line, Panel, Sum, View, reference_line, selected_point
from .panels import metric_bars
from .sentences import describe_counts, show_threshold

_METRICS = ("accuracy", "precision", "recall", "f1")
_PREVALENCES = (0.001, 0.002, 0.005, 0.01, 0.02, 0.1, 0.2, 0.3, 0.5)
_SQUARE = 338  # The width at which a chart is as wide as it is tall.


def threshold(
    labels: ArrayLike, scores: ArrayLike, *, start: float | None = None, positive: object = None
) -> Explorer:
    """Explore how the confusion matrix and its metrics change as the threshold moves.

    Each row is a dot. If there are too many rows, each dot stands for several, in both classes.

    Parameters
    ----------
    labels : array-like
        The true class of each row: 0/1, booleans, or any two values if `positive` is given.
    scores : array-like
        The model's score for each row. A higher score means more likely positive.
    start : float, optional
        The starting threshold. By default 0.5, or a middle value if 0.5 does not suit the scores.
    positive : optional
        The label of the positive class, such as "spam". Needed unless labels are 0/1 or booleans.

    Returns
    -------
    Explorer
        An interactive figure. End a cell with it, or pass it to `display`.
    """
    curve = sweep(labels, scores, positive=positive)
    control = dot_plot_slider(curve, start)
    dots = DotPlot(curve, [*control.stops])

    def view(threshold: float) -> View:
        table = curve.at(threshold)
        return View(
            (dots.cut(threshold), metric_bars(table, *_METRICS)),
            f"Threshold {show_exactly(threshold)}. {describe_counts(table)}",
        )

    return Explorer(
        view,
        alt="People as dots along an axis of scores, with the positives above the negatives. The "
        "dots to the right of the threshold's line are flagged. Beside them are bars for accuracy, "
        "precision, recall and F1.",
        threshold=control,
    )


def spaces(
    labels: ArrayLike, scores: ArrayLike, *, start: float | None = None, positive: object = None
) -> Explorer:
    """Explore one threshold on the ROC and precision-recall curves, at any prevalence.

    Parameters
    ----------
    labels : array-like
        The true class of each row: 0/1, booleans, or any two values if `positive` is given.
    scores : array-like
        The model's score for each row. A higher score means more likely positive.
    start : float, optional
        The starting threshold. By default 0.5, or a middle value if 0.5 does not suit the scores.
    positive : optional
        The label of the positive class, such as "spam". Needed unless labels are 0/1 or booleans.

    Returns
    -------
    Explorer
        An interactive figure. End a cell with it, or pass it to `display`.
    """
    curve = _two_class_sweep(labels, scores, positive)
    drawn, unit = downsample(curve), share_axis("")
    roc = (
        reference_line(unit([0, 1]), unit([0, 1])),
        Line(unit(drawn.false_positive_rate), unit(drawn.recall)),
    )

    @cache
    def precision_recall(prevalence: float) -> tuple[Line, ...]:
        steps = precision_steps(drawn, prevalence)
        return (
            reference_line(unit([0, 1]), unit([prevalence] * 2)),
            Line(unit(drawn.recall[::-1]), unit(steps[::-1]), steps=True),
        )

    def space(title: str, lines: tuple[Line, ...], point: dict[str, float]) -> Panel:
        (x_label, x), (y_label, y) = point.items()
        return chart(
            share_axis(x_label),
            share_axis(y_label),
            (*lines, selected_point(unit(x), unit(y))),
            title=title,
            width=_SQUARE,
            keeps_shape=True,
            drags="threshold",
            handle=unit([x, y]),
        )

    def view(threshold: float, prevalence: float) -> View:
        table, positives = curve.at(threshold), 10_000 * prevalence
        recall, rate = table.recall, table.false_positive_rate
        precision = precision_at_prevalence(table, prevalence)
        return View(
            (
                space("ROC space", roc, {"false-positive rate": rate, "recall": recall}),
                space(
                    "Precision-recall space",
                    precision_recall(prevalence),
                    {"recall": recall, "precision": precision},
                ),
            ),
            f"Among 10,000 people of whom {positives:,.0f} are positive, threshold "
            f"{show_exactly(threshold)} finds about {positives * recall:,.0f} and wrongly flags "
            f"about {(10_000 - positives) * rate:,.0f}. Recall is {recall:.3f}, the false-"
            f"positive rate is {rate:.3f}, and precision is {show_rate(precision)}.",
        )

    return Explorer(
        view,
        alt="A ROC curve beside a precision-recall curve, with the same threshold marked on both. "
        "Dotted lines show random guessing. Prevalence changes only the precision-recall curve.",
        threshold=threshold_slider(curve, start),
        prevalence=slider(
            "Prevalence", _PREVALENCES, curve.at(0).prevalence, lambda p: f"{100 * p:.3g} %"
        ),
    )


def costs(
    labels: ArrayLike,
    scores: ArrayLike,
    *,
    fn_cost: float,
    fp_cost: float,
    positive: object = None,
    show_roc: bool = True,
) -> Explorer:
    """Explore how the two costs move the cheapest threshold, on the cost curve and the ROC hull.

    Parameters
    ----------
    labels : array-like
        The true class of each row: 0/1, booleans, or any two values if `positive` is given.
    scores : array-like
        The model's score for each row. A higher score means more likely positive.
    fn_cost, fp_cost : float
        The starting costs of a false negative (a miss) and of a false positive (a false alarm).
    positive : optional
        The label of the positive class, such as "spam". Needed unless labels are 0/1 or booleans.
    show_roc : bool, default True
        Whether to show ROC space and the line of equal cost beside the cost curve.

    Returns
    -------
    Explorer
        An interactive figure. End a cell with it, or pass it to `display`.
    """
    whole = _two_class_sweep(labels, scores, positive)
    curve = downsample(whole)
    x_axis = Axis.of_scores("threshold", ScoreAxis.of(curve))
    x, misses, false_alarms = x_axis.clipped(curve.thresholds), curve.fn.tolist(), curve.fp.tolist()

    # There is room above and to the left, for a line to touch the corner.
    rate, recall = share_axis("false-positive rate", low=-0.16), share_axis("recall", high=1.16)
    corners = rate(curve.hull.false_positive_rate), recall(curve.hull.recall)
    roc = rate(curve.false_positive_rate), recall(curve.recall)
    fn_colour, fp_colour = OUTCOME_STYLES["fn"].colour, OUTCOME_STYLES["fp"].colour
    hull = (
        reference_line(rate([0, 1]), recall([0, 1]), name="chance"),
        Line(*roc, MUTED, 3.3, opacity=0.55, name="curve"),
        Line(*corners, width=1.3, name="hull"),
        Dots(*corners, "o", INK, 5),
    )

    def view(**error_costs: float) -> View:
        total = curve.cost(**error_costs)
        best = float(curve.thresholds[first_argmin(total)])
        table, y_axis = curve.at(best), Axis.linear("cost", 0, cost_ceiling(total))
        miss, alarm = (float(f"{FULL * cost / y_axis.high:.5g}") for cost in error_costs.values())
        cost_marks = (
            Line(x, Sum([miss], [misses]), fn_colour, 1.7, "--", steps=True, name="misses"),
            Line(x, Sum([alarm], [false_alarms]), fp_colour, 2.2, ":", True, name="false alarms"),
            Line(x, Sum([miss, alarm], [misses, false_alarms]), steps=True, name="total"),
            selected_point(x_axis.clipped(best), y_axis(table.cost(**error_costs)), "cheapest"),
        )
        ends = equal_cost_ends(table, **error_costs)
        tangent = (
            Line(rate(ends[0]), recall(ends[1]), SERIES_COLOURS[1], dash="--", name="equal cost"),
            selected_point(rate(table.false_positive_rate), recall(table.recall)),
        )
        choice = (
            "to flag nobody" if best == math.inf else f"threshold {show_threshold(best, whole)}"
        )
        by_threshold = chart(x_axis, y_axis, cost_marks, width=480)
        in_roc_space = chart(rate, recall, hull + tangent, width=_SQUARE, keeps_shape=True)
        return View(
            (by_threshold, in_roc_space) if show_roc else (by_threshold,),
            f"The cheapest choice is {choice}, which costs {table.cost(**error_costs):,.10g}. "
            f"{describe_counts(table)}",
        )

    alt = "Total cost against threshold, with its lowest point marked."
    if show_roc:
        alt += " Beside it, the line of equal cost touches the ROC hull at that same threshold."
    return Explorer(
        view,
        alt=alt,
        fn_cost=cost_slider("Cost of a miss", fn_cost),
        fp_cost=cost_slider("Cost of a false alarm", fp_cost),
    )


def _two_class_sweep(labels: ArrayLike, scores: ArrayLike, positive: object) -> Sweep:
    curve = sweep(labels, scores, positive=positive)
    if math.isnan(curve.roc_auc):
        raise InputError("labels has only one class. A ROC curve needs positives and negatives.")
    return curve
