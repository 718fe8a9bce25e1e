"""The explorer of lesson 07: the same ranking, with other numbers on it."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from numpy.typing import ArrayLike

from ..evaluation import inputs
from ..evaluation.calibration import brier_score, reliability, threshold_from_costs
from ..evaluation.counts import show_rate
from ..evaluation.thresholds import sweep
from ..plots.calibration import reliability_frame, reliability_marks
from ..plots.outline import outline
from ..plots.scores import PROBABILITY_AXIS
from ..plots.style import CHOSEN, INK, MUTED
from .controls import slider
from .live import Explorer, Scene
from .sentences import in_people

_POWERS = (0.25, 0.3, 0.4, 0.5, 0.6, 0.8, 1, 1.25, 1.5, 2, 2.5, 3, 4)
_EDGES = (0, 0.001, 0.01, 0.1, 0.3, 1)


def distortion(
    labels: ArrayLike,
    probabilities: ArrayLike,
    *,
    fn_cost: float,
    fp_cost: float,
    positive: object = None,
) -> Explorer:
    """Raise every probability to a power, and see what that does to the threshold from costs."""
    actual, values = inputs.labels_and_scores(labels, probabilities, positive)
    values = inputs.as_probabilities(values)
    prices = {"fn_cost": fn_cost, "fp_cost": fp_cost}
    threshold = threshold_from_costs(**prices)
    curve = sweep(actual, values)
    drawn, auc = outline(curve), show_rate(curve.roc_auc)
    total = drawn.cost(**prices)

    # Whatever needs every row is worked out now, for each stop of the slider.
    bins, briers, promised, tables = {}, {}, {}, {}
    for power in _POWERS:
        bent = values**power
        bins[power] = reliability(actual, bent, bins=_EDGES)
        briers[power], promised[power] = brier_score(actual, bent), bent.sum()
        tables[power] = replace(curve, thresholds=curve.thresholds**power).at(threshold)

    def backdrop(axes: list[Any]) -> None:
        reliability_frame(axes[0])
        PROBABILITY_AXIS.apply_to(axes[1], "threshold")
        axes[1].set(ylabel="total cost", ylim=(0, 1.05 * total.max() or 1))
        axes[1].axvline(PROBABILITY_AXIS.clip(threshold), color=MUTED, linestyle=":", linewidth=1)

    def overlay(axes: list[Any], power: float) -> None:
        reliability_marks(axes[0], bins[power], "a bin of people")
        x = PROBABILITY_AXIS.clip(drawn.thresholds**power)
        axes[1].plot(x, total, "-", drawstyle="steps-post", color=INK, label="total cost")
        cost = tables[power].cost(**prices)
        axes[1].plot(
            PROBABILITY_AXIS.clip(threshold), cost, label="threshold from the costs", **CHOSEN
        )

    def sentence(power: float) -> str:
        table = tables[power]
        return (
            f"The probabilities promise {promised[power]:,.0f} positives. AUC is {auc} and the "
            f"Brier score {briers[power]:.3f}. Threshold {threshold:.3g} costs "
            f"{table.cost(**prices):,.10g}. {in_people(table)}"
        )

    scene = Scene(
        alt="A reliability diagram beside the curve of total cost against threshold. As the "
        "probabilities are bent, the bins leave the diagonal, and the valley of the cost curve "
        "slides away from the threshold that the costs give.",
        panels=(1, 1.25),
        size=(8.8, 3.9),
        legends=(0, 1),
        backdrop=backdrop,
        overlay=overlay,
        sentence=sentence,
    )
    return Explorer(scene, power=slider("Raise to the power", _POWERS, 1))
