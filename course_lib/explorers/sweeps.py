"""Explorers of a whole sweep, for lessons 04 to 06."""

from __future__ import annotations

import math
from typing import Any

from numpy.typing import ArrayLike

from .. import plots
from ..evaluation.counts import show_rate
from ..evaluation.thresholds import Sweep, first_lowest, sweep
from ..plots.counts import box_contents, box_frame, measure_bars, measure_frame
from ..plots.outline import outline
from ..plots.scores import Histograms, cost_frame, cost_lines
from ..plots.spaces import chance_precision, precision_at
from ..plots.style import INK
from .controls import cost_slider, slider, threshold_slider
from .live import Explorer, Scene
from .sentences import in_people

_MEASURES = ("accuracy", "precision", "recall", "f1")
_PREVALENCES = (0.001, 0.002, 0.005, 0.01, 0.02, 0.1, 0.2, 0.3, 0.5)


def threshold(
    labels: ArrayLike, scores: ArrayLike, *, start: float | None = None, positive: object = None
) -> Explorer:
    """Move the threshold through the scores, and watch the boxes and the measures follow."""
    curve = sweep(labels, scores, positive=positive)
    histograms = Histograms(curve)

    def backdrop(axes: list[Any]) -> None:
        histograms.frame(axes[0])
        box_frame(axes[1])
        measure_frame(axes[2], *_MEASURES)

    def overlay(axes: list[Any], threshold: float) -> None:
        table = curve.at(threshold)
        histograms.cut(axes[0], threshold)
        box_contents(axes[1], table)
        measure_bars(axes[2], table, *_MEASURES)

    scene = Scene(
        alt="Histograms of the positives' and negatives' scores, cut by the threshold; the four "
        "boxes that result; and bars for accuracy, precision, recall and F1.",
        panels=(2.1, 1.25, 1),
        backdrop=backdrop,
        overlay=overlay,
        sentence=lambda threshold: f"Threshold {threshold:.10g}. {in_people(curve.at(threshold))}",
    )
    return Explorer(scene, threshold=threshold_slider(curve, start))


def spaces(
    labels: ArrayLike, scores: ArrayLike, *, start: float | None = None, positive: object = None
) -> Explorer:
    """One threshold's point in ROC space and in precision-recall space, at any prevalence."""
    curve = _with_both_classes(labels, scores, positive)
    drawn = outline(curve)

    def backdrop(axes: list[Any]) -> None:
        plots.roc_curve(plots.roc_space(axes[0]), drawn).set_title("ROC space")
        plots.precision_recall_space(axes[1]).set_title("Precision-recall space")

    def overlay(axes: list[Any], threshold: float, prevalence: float) -> None:
        table = curve.at(threshold)
        plots.point(axes[0], table.false_positive_rate, table.recall)
        chance_precision(axes[1], prevalence)
        plots.precision_recall_curve(
            axes[1], drawn, prevalence=prevalence, color=INK, linestyle="-"
        )
        plots.point(axes[1], table.recall, precision_at(table, prevalence))

    def sentence(threshold: float, prevalence: float) -> str:
        table, positives = curve.at(threshold), 10_000 * prevalence
        false_alarms = (10_000 - positives) * table.false_positive_rate
        return (
            f"Among 10,000 people of whom {positives:,.0f} are positive, threshold "
            f"{threshold:.10g} finds about {positives * table.recall:,.0f} and wrongly flags about "
            f"{false_alarms:,.0f}. Recall is {table.recall:.3f}, false-positive rate "
            f"{table.false_positive_rate:.3f}, and precision "
            f"{show_rate(precision_at(table, prevalence))}."
        )

    scene = Scene(
        alt="A ROC curve beside a precision-recall curve, with the same threshold marked on both "
        "and chance dotted. Prevalence moves only the precision-recall curve.",
        panels=(1, 1),
        size=(7.6, 3.6),
        backdrop=backdrop,
        overlay=overlay,
        sentence=sentence,
    )
    return Explorer(
        scene,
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
) -> Explorer:
    """Move the two costs, and watch the cheapest threshold move along the curve and the hull."""
    curve = outline(_with_both_classes(labels, scores, positive))

    def backdrop(axes: list[Any]) -> None:
        cost_frame(axes[0], curve)
        axes[0].yaxis.set_animated(True)  # Its scale follows the costs.
        axes[0].yaxis.set_label_coords(-0.11, 0.5)
        plots.hull(plots.roc_space(axes[1]), curve)

    def overlay(axes: list[Any], **prices: float) -> None:
        cost_lines(axes[0], curve, **prices)
        plots.equal_cost_line(axes[1], curve, **prices)

    def sentence(**prices: float) -> str:
        best = float(curve.thresholds[first_lowest(curve.cost(**prices))])
        choice = "to flag nobody" if best == math.inf else f"threshold {best:.3g}"
        table = curve.at(best)
        return f"Cheapest is {choice}, which costs {table.cost(**prices):,.10g}. {in_people(table)}"

    scene = Scene(
        alt="Total cost against threshold, with its lowest point marked, beside the ROC hull with "
        "the line of equal cost touching it at that same threshold.",
        panels=(1.35, 1),
        size=(8.8, 3.7),
        legends=(0, 1),
        backdrop=backdrop,
        overlay=overlay,
        sentence=sentence,
    )
    return Explorer(
        scene,
        fn_cost=cost_slider("Cost of a miss", fn_cost),
        fp_cost=cost_slider("Cost of a false alarm", fp_cost),
    )


def _with_both_classes(labels: ArrayLike, scores: ArrayLike, positive: object) -> Sweep:
    curve = sweep(labels, scores, positive=positive)
    if math.isnan(curve.roc_auc):
        raise ValueError("labels has only one class. A ROC curve needs positives and negatives.")
    return curve
