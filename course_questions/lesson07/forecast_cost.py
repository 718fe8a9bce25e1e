from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy.random import RandomState

from courseware.authoring import Case, function_question, pick
from courseware.practice.problem import Problem
from courseware.practice.writing import equals, gives, listed, number, show_sum

from ..scenarios import Scenario
from ..shared.cases import LIBRARY
from ..shared.drills import AT_THE_THRESHOLD
from ..shared.random_cases import random_costs, random_probabilities, random_size, random_threshold

_Chance = Callable[[np.ndarray], np.ndarray]


def _cases(rng: RandomState) -> Iterator[Case]:
    lists: list[Any] = [[0.2], [0.75], [0.1, 0.6], [0.0, 1.0], [0.25, 0.25, 0.9]]
    lists += [rng.beta(1, 2, rows).round(3) for rows in (4, 7, 60)]
    for probabilities in lists:
        for threshold in (0.4, rng.choice(probabilities), 0, math.inf):
            fn_cost, fp_cost = pick(rng, (100, 3), (1, 20), (2.5, 0.5))
            costs = {"fn_cost": fn_cost, "fp_cost": fp_cost}
            yield {"probabilities": probabilities, "threshold": threshold, **costs}


def _draw(rng: RandomState) -> Case:
    probabilities = random_probabilities(rng, random_size(rng))
    threshold = max(0.0, random_threshold(rng, probabilities))
    return {"probabilities": probabilities, "threshold": threshold, **random_costs(rng)}


@function_question(
    title="The cost before the labels are known",
    section="A threshold from the costs",
    minutes=7,
    points=2,
    cases=_cases,
    draw=_draw,
    values={
        # Each patient's expected cost, under each action.
        "if_flagged": lambda probabilities, fp_cost: fp_cost * (1 - probabilities),
        "if_left": lambda probabilities, fn_cost: fn_cost * probabilities,
    },
    decimals=2,
    keywords=("fn_cost", "fp_cost"),
    forbidden=LIBRARY,
    hints=[
        "Take one patient at probability p. What can go wrong if they are flagged? And if not?",
        "A patient who is not flagged is a miss with probability p. A patient who is flagged is a "
        "false alarm with probability 1 - p.",
        "The expected number of misses is the sum of p over the patients who are not flagged. "
        "Find the expected number of false alarms in a similar way. Then multiply each by its "
        "cost.",
    ],
    takeaway="If the real cost is often far from this forecast, check the calibration.",
)
def forecast_cost(
    probabilities: np.ndarray, threshold: float, fn_cost: float, fp_cost: float
) -> float:
    """Today's patients have calibrated `probabilities`, a NumPy array. Nobody will know who is ill
    for weeks, but the clinic wants a budget now. Write `forecast_cost`, which returns the expected
    total cost of the mistakes at the given threshold. Write it yourself, without `cl` or
    scikit-learn.
    """
    flagged = probabilities >= threshold
    misses = np.sum(probabilities[~flagged])
    false_alarms = np.sum(1 - probabilities[flagged])
    return fn_cost * misses + fp_cost * false_alarms


@forecast_cost.mistake(
    "Your result is what you get when the two costs are swapped. Use the cost of a false alarm "
    "for each flagged {item}, and the cost of a miss for each one {who} is not flagged."
)
def swapped_costs(fn_cost: float, fp_cost: float, **case: Any) -> float:
    return forecast_cost(**case, fn_cost=fp_cost, fp_cost=fn_cost)


@forecast_cost.mistake(
    "Your result leaves a probability that equals the threshold unflagged, but an equal "
    "probability is flagged too. Compare with `>=`, and not with `>`."
)
def strict_comparison(threshold: float, **case: Any) -> float:
    return forecast_cost(**case, threshold=np.nextafter(threshold, np.inf))


def _add_weighting_mistake(
    name: str, explanation: str, *, false_alarm: _Chance, miss: _Chance
) -> None:
    """Add the mistake of weighting the costs by these functions of a patient's probability."""

    @forecast_cost.mistake(explanation, name=name)
    def cost(probabilities: np.ndarray, threshold: float, fn_cost: float, fp_cost: float) -> float:
        if_flagged, if_left = fp_cost * false_alarm(probabilities), fn_cost * miss(probabilities)
        return np.where(probabilities >= threshold, if_flagged, if_left).sum()


_add_weighting_mistake(
    "alarm_weighted_by_p",
    "You multiplied the cost of a false alarm by p, the probability of being {positive}. A flag "
    "is a false alarm only if the {item} is {negative}. Multiply that cost by 1 − p.",
    false_alarm=lambda p: p,
    miss=lambda p: p,
)
_add_weighting_mistake(
    "chances_swapped",
    "Your result has p and 1 − p swapped, where p is the probability that the {item} is "
    "{positive}. Only then can there be a miss. Multiply the cost of a miss by p, and the cost of "
    "a false alarm by 1 − p.",
    false_alarm=lambda p: p,
    miss=lambda p: 1 - p,
)
_add_weighting_mistake(
    "charges_every_flag",
    "You counted the whole `fp_cost` for each flag, but that cost arises only if the patient is "
    "healthy. Multiply it by the probability of that, `1 - p`.",
    false_alarm=np.ones_like,
    miss=lambda p: p,
)
_add_weighting_mistake(
    "charges_everyone_in_full",
    "You counted the whole cost for every {item}, as if every prediction were wrong. If p is the "
    "probability of being {positive}, multiply the cost of a miss by p, and the cost of a false "
    "alarm by 1 − p.",
    false_alarm=np.ones_like,
    miss=np.ones_like,
)


@forecast_cost.mistake(
    "Your result is what you get by flagging the patients below the threshold. Check that the "
    "patients with `probabilities >= threshold` risk a false alarm, and that the others risk a "
    "miss."
)
def comparison_reversed(
    probabilities: np.ndarray, threshold: float, if_flagged: np.ndarray, if_left: np.ndarray
) -> float:
    return np.where(probabilities < threshold, if_flagged, if_left).sum()


_add_weighting_mistake(
    "invents_labels",
    "Your result is what you get by rounding each probability to a label. But a patient with "
    "probability 0.2 may be ill, and counts as 0.2 of a miss if not flagged. Add up `p` for the "
    "patients who are not flagged, and `1 - p` for those who are.",
    false_alarm=lambda p: p < 0.5,
    miss=lambda p: p >= 0.5,
)


@forecast_cost.mistake(
    "You counted both mistakes for every patient. But a flagged patient can only be a false "
    "alarm, and any other patient can only be a miss. Split the patients with `probabilities >= "
    "threshold`, and count one kind of mistake in each group."
)
def charges_both(if_flagged: np.ndarray, if_left: np.ndarray) -> float:
    return np.sum(if_left + if_flagged)


@forecast_cost.mistake(
    "You gave each patient the cheaper action, which ignores `threshold`. The question asks for "
    "the cost at that threshold, even when it is a poor one. Decide who is flagged with "
    "`probabilities >= threshold`."
)
def ignores_threshold(if_flagged: np.ndarray, if_left: np.ndarray) -> float:
    return np.sum(np.minimum(if_left, if_flagged))


@forecast_cost.drill("Expected cost")
def drill(rng: RandomState, s: Scenario) -> Problem:
    chances = np.sort(rng.choice(np.arange(1, 10), 3, replace=False)) / 10
    threshold, (fn_cost, fp_cost) = pick(rng, *chances[1:]), s.draw_costs(rng)
    costs = [fp_cost * (1 - p) if p >= threshold else fn_cost * p for p in chances]
    rule = {"threshold": threshold, "fn_cost": fn_cost, "fp_cost": fp_cost}
    return Problem(
        numbers={"probabilities": chances, **rule},
        mistakes=[
            "swapped_costs",
            "alarm_weighted_by_p",
            "chances_swapped",
            "charges_everyone_in_full",
        ],
        reworded={
            "strict_comparison": AT_THE_THRESHOLD,
            "charges_every_flag": "You counted a whole false alarm for each flag, but that cost "
            f"arises only if the {s.item} is {s.negative}. Multiply it by 1 − p, where p is the "
            f"probability of being {s.positive}.",
        },
        statement=[
            s.prices(fn_cost, fp_cost),
            f"Three new {s.items} get the calibrated probabilities {listed(chances)}. The "
            f"threshold is {threshold}. What is their total expected cost?",
        ],
        boxes=["Expected cost"],
        steps=[
            *(
                f"The {s.item} at {p} is flagged, and is a false alarm with probability "
                f"{number(1 - p)}: {number(1 - p)} × {fp_cost} {equals(cost)}."
                if p >= threshold
                else f"The {s.item} at {p} is not flagged, and is a miss with probability {p}: "
                f"{p} × {fn_cost} {equals(cost)}."
                for p, cost in zip(chances, costs, strict=True)
            ),
            f"The total is {show_sum(costs)} {gives(sum(costs))}.",
        ],
    )
