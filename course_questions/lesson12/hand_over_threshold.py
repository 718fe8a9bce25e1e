from __future__ import annotations

from numpy.random import RandomState

from courseware.authoring import number_question, pick
from courseware.practice.problem import Problem
from courseware.practice.writing import equals, gives, number

from ..scenarios import Scenario


@number_question(section="When the model should abstain")
def hand_over_threshold(error_cost: float, hand_over_cost: float) -> float:
    """Below what top probability is it cheaper to abstain than to answer?"""
    return 1 - hand_over_cost / error_cost


@hand_over_threshold.mistake(
    "You gave the probability of an error at which answering and abstaining cost the same. The "
    "top probability is the probability of being right, so subtract your number from 1."
)
def chance_of_error(error_cost: float, hand_over_cost: float) -> float:
    return hand_over_cost / error_cost


@hand_over_threshold.mistake(
    "You divided by the sum of the costs, as for a miss and a false alarm. But abstaining has a "
    "cost every time, even when the model would have been right. Find the top probability p at "
    "which (1 − p) × the cost of an error equals the cost of abstaining."
)
def sum_of_costs(error_cost: float, hand_over_cost: float) -> float:
    return error_cost / (error_cost + hand_over_cost)


@hand_over_threshold.drill("When to abstain")
def drill(rng: RandomState, s: Scenario) -> Problem | None:
    error, hand_over = pick(rng, 8, 10, 16, 20, 25, 40, 50), rng.randint(2, 13)
    if 2 * hand_over >= error:
        return None
    return Problem(
        numbers={"error_cost": error, "hand_over_cost": hand_over},
        mistakes=["chance_of_error", "sum_of_costs"],
        statement=[
            f"A second model sorts {s.items} into five classes, with calibrated probabilities. Any "
            f"error costs {error}. Asking an expert costs {hand_over}, and the expert is always "
            "right.",
            "Below what top probability should the model abstain, and ask the expert?",
        ],
        boxes=["Threshold"],
        steps=[
            f"With a top probability of p, answering costs (1 − p) × {error} on average.",
            f"Abstaining is cheaper when that is above {hand_over}, so when 1 − p is above "
            f"{hand_over} / {error} {equals(hand_over / error)}.",
            f"The threshold is 1 − {number(hand_over / error)} {gives(1 - hand_over / error)}.",
        ],
    )
