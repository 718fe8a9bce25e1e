"""The explorer of lesson 08: one action's two costs, and the bands that follow."""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import Any

from numpy.typing import ArrayLike

from ..evaluation import inputs
from ..evaluation.decisions import Actions
from ..evaluation.thresholds import sweep
from ..plots.actions import (
    count_bars,
    count_frame,
    envelope_frame,
    envelope_lines,
    people_by_action,
)
from .controls import slider
from .live import Explorer, Scene

_ROUND = (1, 1.5, 2, 2.5, 3, 5, 7)


def bands(
    labels: ArrayLike,
    probabilities: ArrayLike,
    actions: Actions,
    *,
    vary: str,
    positive: object = None,
) -> Explorer:
    """Move the two costs of the action named by `vary`, and watch its band grow or vanish."""
    if vary not in actions.if_positive:
        raise ValueError(f"vary must be one of {list(actions.if_positive)}, but is {vary!r}.")
    curve = sweep(labels, inputs.as_probabilities(probabilities), positive=positive)

    def repriced(if_positive: float, if_negative: float) -> Actions:
        return Actions(
            if_positive={**actions.if_positive, vary: if_positive},
            if_negative={**actions.if_negative, vary: if_negative},
        )

    def backdrop(axes: list[Any]) -> None:
        envelope_frame(axes[0], actions)
        count_frame(axes[1], actions)

    def overlay(axes: list[Any], **prices: float) -> None:
        table = repriced(**prices)
        envelope_lines(axes[0], table)
        count_bars(axes[1], people_by_action(curve, table))

    def sentence(**prices: float) -> str:
        table = repriced(**prices)
        people = people_by_action(curve, table)
        parts = [
            f"From {low:.3g}, {action}: {sum(people[action]):,} people, "
            f"{people[action][0]:,} positive."
            for action, low, _ in table.bands
        ]
        used = {band.action for band in table.bands}
        parts += [f"Never best: {action}." for action in people if action not in used]
        total = sum(
            positives * table.if_positive[action] + negatives * table.if_negative[action]
            for action, (positives, negatives) in people.items()
        )
        return f"{' '.join(parts)} The total cost is {total:,.10g}."

    scene = Scene(
        alt="Each action's expected cost as a straight line against probability, with the lowest "
        "stretches highlighted, beside bars for the negatives and positives who get each action.",
        panels=(1.6, 1),
        size=(8.8, 3.7),
        legends=(0,),
        backdrop=backdrop,
        overlay=overlay,
        sentence=sentence,
    )
    return Explorer(
        scene,
        if_positive=_price_slider(actions.if_positive, vary, "positive"),
        if_negative=_price_slider(actions.if_negative, vary, "negative"),
    )


def _price_slider(costs: Mapping[str, float], action: str, side: str) -> Any:
    """Round stops across the range of the table's own costs, whatever their unit."""
    largest = max(abs(cost) for cost in costs.values()) or 1
    top = math.floor(math.log10(largest))
    sizes = [float(f"{n}e{power}") for power in range(top - 2, top + 1) for n in _ROUND]
    sizes = [size for size in sizes if largest / 20 <= size <= largest]
    gains = [-size for size in sizes if -size >= min(costs.values())]
    return slider(f"{action}, if {side}", [0, *sizes, *gains, *costs.values()], costs[action])
