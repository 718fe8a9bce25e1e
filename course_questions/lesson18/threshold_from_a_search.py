from __future__ import annotations

import numpy as np
from numpy.random import RandomState

from courseware.authoring import Data, Number, Record, number_question
from courseware.practice.problem import Problem
from courseware.practice.writing import answer, gives, table

from ..scenarios import Scenario
from ..shared.synonyms import SYNONYMS
from .output import fenced, label_words


def _draw(rng: RandomState) -> Data:
    steps = np.abs(np.arange(5) - rng.randint(1, 4))  # From the cheapest threshold.
    return {
        "thresholds": ((rng.randint(54, 66) + 8 * np.arange(5)) / 100).tolist(),
        "costs": (rng.randint(60, 140) + 12 * steps + rng.randint(0, 10, 5)).tolist(),
    }


def _session(thresholds: list[float], costs: list[int]) -> str:
    return fenced(
        f'>>> print(search.cv_results_["thresholds"])\n{np.array(thresholds)}\n'
        f'>>> print(search.cv_results_["scores"])\n{-np.array(costs, dtype=float)}'
    )


@number_question(
    title="Use a colleague's search",
    section="Tuning the threshold",
    minutes=6,
    points=2,
    example={"thresholds": [0.55, 0.65, 0.75, 0.85, 0.95], "costs": [131, 112, 96, 104, 127]},
    draw=_draw,
    values={"session": _session},
    returns=Record(SYNONYMS, threshold=Number(), cost=Number()),
    hints=[
        "The scorer returns the cost with a minus sign. Which threshold has the lowest cost?",
        'Write the best rule as a sentence: "approve a loan if the probability of ... is at least '
        '...". For which probabilities of "bad" does that rule refuse a loan?',
    ],
    takeaway="A threshold has a meaning only together with the class that it applies to.",
    discussion='The best rule approves a loan when the probability of "good" is at least 0.75. The '
    'two probabilities add up to 1, so it refuses when the probability of "bad" is above 0.25.',
    shows_working=False,
)
def threshold_from_a_search(thresholds: list[float], costs: list[int]) -> Data:
    """A colleague ran `TunedThresholdClassifierCV` on loans with the labels "bad" and "good". The
    scorer was `make_scorer(cost, greater_is_better=False)`. The cost function has the word "bad"
    written inside it, so its costs are right. But nothing has a `pos_label`, so the search was
    never told which class is positive.

    Here are the thresholds that it tried. `"scores"` holds the scorer's result for each threshold.

    {session}

    You want a `FixedThresholdClassifier` with `pos_label="bad"` that makes the same decisions as
    the search's best rule. Which threshold do you give it, and what cost did the search measure for
    that rule? Assume that no probability is exactly equal to a threshold.
    """
    best = np.argmin(costs)
    return {"threshold": round(1 - thresholds[best], 2), "cost": costs[best]}


@threshold_from_a_search.mistake(
    "You copied the search's best threshold. No positive class was named, so it applies to the "
    "other class, which comes last in alphabetical order. The two probabilities add up to 1, so "
    "subtract that threshold from 1."
)
def copies_the_threshold(right: Data) -> Data:
    return {"threshold": round(1 - right["threshold"], 2)}


@threshold_from_a_search.mistake(
    "You chose the lowest result. Each result is a cost with a minus sign, so the lowest result "
    "belongs to the highest cost. Choose the result that is nearest to 0."
)
def lowest_score(thresholds: list[float], costs: list[int]) -> Data:
    return {"threshold": round(1 - thresholds[np.argmax(costs)], 2), "cost": max(costs)}


@threshold_from_a_search.mistake(
    "Your cost is negative. The scorer adds the minus sign only so that the search can maximise. "
    "Give the cost without that sign."
)
def keeps_the_minus_sign(right: Data) -> Data:
    return {"cost": -right["cost"]}


@threshold_from_a_search.drill("The result of a threshold search")
def drill(rng: RandomState, s: Scenario) -> Problem:
    numbers = _draw(rng)
    thresholds, costs = numbers.values()
    threshold, cost = threshold_from_a_search(**numbers).values()
    best = thresholds[costs.index(cost)]
    return Problem(
        numbers=numbers,
        mistakes=["copies_the_threshold", "lowest_score", "keeps_the_minus_sign"],
        statement=[
            f"{label_words(s)} TunedThresholdClassifierCV ran with no pos_label, and with a scorer "
            "that returns the cost with a minus sign.",
            table(["Threshold", *thresholds], ["Score", *(-each for each in costs)]),
            "Which threshold on the probability of “alert” gives the best of these rules, and what "
            "does that rule cost?",
        ],
        boxes=["Threshold", "Cost"],
        steps=[
            f"The highest score is at {best}. That threshold applies to “ok”, which comes last in "
            "alphabetical order.",
            f"The two probabilities add up to 1, so the threshold for “alert” is 1 − {best} "
            f"{gives(threshold)}.",
            f"Without its minus sign, the score is the cost: {answer(cost)}.",
        ],
    )
