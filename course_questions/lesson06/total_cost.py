from __future__ import annotations

import math
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.random import RandomState

from courseware.authoring import Case, StandIn, function_question, pick
from courseware.practice.problem import Problem
from courseware.practice.writing import count, gives, listed

from ..scenarios import Scenario
from ..shared.cases import LIBRARY, score_cases
from ..shared.drills import AT_THE_THRESHOLD, SWAPPED_COSTS, draw_scored, label_key, scored_table
from ..shared.random_cases import random_costs, random_scored_rows, random_threshold
from ..shared.wording import STRICT_COMPARISON

FN_FP_COSTS_SWAPPED = (
    "Your result is what you get when the two costs are swapped. Check that `fn_cost` is the cost "
    "of a miss (ill, not flagged), and `fp_cost` is the cost of a false alarm (healthy, "
    "flagged)."
)
RATES_NOT_COUNTS = (
    "Your result is what you get by multiplying the costs by rates. The clinic pays for each miss "
    "and each false alarm, and a rate does not say how many there are. Multiply each cost by the "
    "number of those mistakes."
)


def _cases(rng: RandomState) -> Iterator[Case]:
    for case in score_cases(rng):
        for threshold in (rng.choice(case["scores"]), 0.45, math.inf):
            fn_cost, fp_cost = pick(rng, (100, 3), (1, 20), (2.5, 0.5))
            yield {**case, "threshold": threshold, "fn_cost": fn_cost, "fp_cost": fp_cost}


def _draw(rng: RandomState) -> Case:
    rows = random_scored_rows(rng)
    return {**rows, "threshold": random_threshold(rng, rows["scores"]), **random_costs(rng)}


@function_question(
    title="The total cost",
    section="A prediction is an action",
    minutes=6,
    cases=_cases,
    draw=_draw,
    decimals=2,
    keywords=("fn_cost", "fp_cost"),
    forbidden=LIBRARY,
    hints=[
        "Only two of the four outcomes have a cost. Which patients have those outcomes?",
        "Start with flagged = scores >= threshold. A miss has label 1 and is not flagged.",
        "Count the misses with np.sum((labels == 1) & ~flagged), count the false alarms in the "
        "same way, and multiply each count by its cost.",
    ],
    stand_in=StandIn(
        "def total_cost(labels, scores, threshold, fn_cost, fp_cost):\n"
        "    # What all the mistakes at this threshold cost, from the library.\n"
        "    table = cl.confusion_at(labels, scores, threshold)\n"
        "    return table.cost(fn_cost=fn_cost, fp_cost=fp_cost)"
    ),
)
def total_cost(
    labels: np.ndarray, scores: np.ndarray, threshold: float, fn_cost: float, fp_cost: float
) -> float:
    """Write `total_cost`, which returns the total cost of all the mistakes at one threshold. Write
    it yourself, with NumPy or a loop and without `cl` or scikit-learn.
    """
    flagged = scores >= threshold
    misses = np.sum((labels == 1) & ~flagged)
    false_alarms = np.sum((labels == 0) & flagged)
    return fn_cost * misses + fp_cost * false_alarms


@total_cost.mistake(FN_FP_COSTS_SWAPPED)
def swapped_costs(fn_cost: float, fp_cost: float, **case: Any) -> float:
    return total_cost(**case, fn_cost=fp_cost, fp_cost=fn_cost)


@total_cost.mistake(STRICT_COMPARISON)
def strict_comparison(threshold: float, **case: Any) -> float:
    return total_cost(**case, threshold=np.nextafter(threshold, np.inf))


@total_cost.mistake(RATES_NOT_COUNTS)
def rates_not_counts(labels: np.ndarray, fn_cost: float, fp_cost: float, **case: Any) -> float:
    positives, negatives = max(1, np.sum(labels == 1)), max(1, np.sum(labels == 0))
    return total_cost(labels, **case, fn_cost=fn_cost / positives, fp_cost=fp_cost / negatives)


@total_cost.mistake(
    "You gave the number of mistakes, but misses and false alarms have their own costs. Multiply "
    "the number of each by its cost, and add the two results."
)
def counts_errors(**case: Any) -> float:
    return total_cost(**case | {"fn_cost": 1, "fp_cost": 1})


@total_cost.mistake(
    "You added `fp_cost` for every flag, but flagging someone who is ill is not a mistake, and "
    "costs nothing. Count a false alarm only where the patient is flagged and the label is 0."
)
def charges_every_flag(fp_cost: float, **case: Any) -> float:
    return total_cost(**case, fp_cost=0) + fp_cost * sum(case["scores"] >= case["threshold"])


@total_cost.drill("Total cost")
def drill(rng: RandomState, s: Scenario) -> Problem | None:
    labels, scores = draw_scored(rng, 8, pick(rng, 3, 4))
    threshold, (fn_cost, fp_cost) = pick(rng, *scores[1:-1]), s.draw_costs(rng)
    missed = scores[(scores < threshold) & (labels == 1)]
    alarms = scores[(scores >= threshold) & (labels == 0)]
    if not len(missed) or not len(alarms):
        return None
    rule = {"threshold": threshold, "fn_cost": fn_cost, "fp_cost": fp_cost}
    return Problem(
        numbers={"labels": labels, "scores": scores, **rule},
        mistakes=["counts_errors"],
        reworded={
            "swapped_costs": SWAPPED_COSTS,
            "strict_comparison": AT_THE_THRESHOLD,
            "charges_every_flag": s.say(
                "You counted every flag as a false alarm. Flagging {someone} {who} is {positive} "
                "is not a mistake, and costs nothing. Count only the flagged {items} whose label "
                "is 0."
            ),
        },
        statement=[
            f"{s.prices(fn_cost, fp_cost)} {label_key(s)}",
            scored_table(labels, scores),
            f"What is the total cost of these eight {s.items}, at a threshold of {threshold}?",
        ],
        boxes=["Total cost"],
        steps=[
            f"The {s.positives} that score below {threshold} are missed: {listed(missed)}. That "
            f"is {count(len(missed), 'miss')}.",
            f"The {s.negatives} that score {threshold} or more are flagged: {listed(alarms)}. That "
            f"is {count(len(alarms), 'false alarm')}.",
            f"The right predictions cost nothing, so the cost is {len(missed)} × {fn_cost} + "
            f"{len(alarms)} × {fp_cost} {gives(len(missed) * fn_cost + len(alarms) * fp_cost)}.",
        ],
    )
