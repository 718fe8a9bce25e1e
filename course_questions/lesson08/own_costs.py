from __future__ import annotations

from typing import Any

import numpy as np
from numpy.random import RandomState

import course_lib as cl
from courseware.authoring import number_question, pick
from courseware.practice.problem import Problem
from courseware.practice.writing import equals, gives, number, show_sum, table

from ..scenarios import Scenario


@number_question(
    section="A cost for each case",
    values={
        "thresholds": lambda fn_cost, fp_cost: cl.threshold_from_costs(
            fn_cost=fn_cost, fp_cost=fp_cost
        )
    },
)
def own_costs(
    chances: np.ndarray, thresholds: np.ndarray, fn_cost: np.ndarray, fp_cost: np.ndarray
) -> float:
    """What is the least expected cost of three cases, each of which has its own costs?"""
    return np.where(chances >= thresholds, fp_cost * (1 - chances), fn_cost * chances).sum()


@own_costs.mistake(
    "Your total is what you get with one threshold for all three. Their costs differ, so each "
    "needs its own threshold. For each row, divide the cost of a false alarm by the sum of the two "
    "costs."
)
def one_threshold(**cases: Any) -> float:
    mean_costs = {name: np.mean(cases[name]) for name in ("fn_cost", "fp_cost")}
    return own_costs(**cases, thresholds=cl.threshold_from_costs(**mean_costs))


@own_costs.mistake(
    "Your total is what you get if the two costs are swapped in each threshold. A costlier miss "
    "should lower the threshold. For each row, divide the cost of a false alarm by the sum of the "
    "two costs."
)
def swapped_costs(thresholds: np.ndarray, **cases: Any) -> float:
    return own_costs(**cases, thresholds=1 - thresholds)


@own_costs.mistake(
    "You added the full cost of a false alarm for each flag. That cost applies only if the {item} "
    "is {negative}, so multiply it by 1 minus the chance in the table."
)
def charges_every_flag(
    chances: np.ndarray, thresholds: np.ndarray, fn_cost: np.ndarray, fp_cost: np.ndarray
) -> float:
    return np.where(chances >= thresholds, fp_cost, fn_cost * chances).sum()


@own_costs.drill("A cost for each case")
def drill(rng: RandomState, s: Scenario) -> Problem:
    varying = rng.choice([10, 15, 20, 40, 60, 90], 3, replace=False)
    fixed = np.full(3, pick(rng, 5, 10))
    fn_cost, fp_cost = (varying, fixed) if s.miss_is_worse else (fixed, varying)
    tenths = rng.randint(1, 6, 3)
    chances = (tenths if s.miss_is_worse else 10 - tenths) / 10
    rows = [*zip("ABC", chances, fn_cost, fp_cost, strict=True)]
    steps, costs = [], []
    for name, p, miss, alarm in rows:
        threshold = cl.threshold_from_costs(fn_cost=miss, fp_cost=alarm)
        if p >= threshold:
            action, chance, cost = "flagged", 1 - p, alarm
        else:
            action, chance, cost = "not flagged", p, miss
        costs.append(chance * cost)
        steps.append(
            f"The threshold for {name} is {alarm} / ({alarm} + {miss}) {equals(threshold)}. At {p} "
            f"it is {action}, and is expected to cost {number(chance)} × {cost} "
            f"{equals(costs[-1])}."
        )
    return Problem(
        numbers={"chances": chances, "fn_cost": fn_cost, "fp_cost": fp_cost},
        mistakes=["one_threshold", "swapped_costs", "charges_every_flag"],
        statement=[
            f"Mistakes cost more for some {s.items} than for others. Here are three, each with its "
            f"chance of being {s.positive}.",
            table(
                [s.item.capitalize(), "Chance", "Cost of a miss", "Cost of a false alarm"], *rows
            ),
            "For each one, choose the action with the lower expected cost: flag it or not. What is "
            "the total expected cost?",
        ],
        boxes=["Expected cost"],
        steps=[*steps, f"The total is {show_sum(costs)} {gives(sum(costs))}."],
    )
