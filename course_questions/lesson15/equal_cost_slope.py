from __future__ import annotations

from numpy.random import RandomState

from courseware.authoring import Data, number_question, pick
from courseware.practice.problem import Problem
from courseware.practice.writing import equals, gives, number

from ..scenarios import Scenario


def _draw(rng: RandomState) -> Data:
    ill, healthy, fn_cost, fp_cost = rng.randint([30, 700, 40, 2], [70, 1500, 120, 6])
    return {"ill": ill, "healthy": healthy, "fn_cost": fn_cost, "fp_cost": fp_cost}


@number_question(
    title="The slope of the line",
    section="The line of equal cost",
    minutes=3,
    example={"ill": 50, "healthy": 950, "fn_cost": 40, "fp_cost": 5},
    draw=_draw,
    hints=[
        "Find the cost ratio first. It is the number of false alarms that cost as much as a miss.",
        "Go up by one ill patient, and across by that many false alarms. What share of its axis "
        "is each step?",
    ],
    takeaway="Misses are the costly mistake here, but the line is steeper than the diagonal, "
    "because the disease is rare.",
)
def equal_cost_slope(ill: int, healthy: int, fn_cost: int, fp_cost: int) -> float:
    """A clinic has {ill} ill patients and {healthy} healthy patients. A miss costs {fn_cost}, and a
    false alarm costs {fp_cost}.

    What is the slope of a line of equal cost in ROC space, where x is the FPR and y is the TPR?
    """
    cost_ratio = fn_cost / fp_cost
    return healthy / (cost_ratio * ill)


@equal_cost_slope.mistake(
    "Your slope is upside down: it is the step across divided by the step up. Divide the change "
    "in TPR by the change in FPR instead."
)
def across_over_up(right: float) -> float:
    return 1 / right


@equal_cost_slope.mistake(
    "Your slope is for axes that show counts, but ROC space shows rates. Divide the step up by "
    "the number of positives, and the step across by the number of negatives."
)
def slope_in_counts(fn_cost: int, fp_cost: int) -> float:
    return fp_cost / fn_cost


@equal_cost_slope.mistake(
    "You gave the cost ratio, but the slope also depends on the size of each class. Go up by one "
    "ill patient, and across by that many false alarms. Divide each step by the size of its "
    "class, and then divide the step up by the step across."
)
def gives_the_cost_ratio(fn_cost: int, fp_cost: int) -> float:
    return fn_cost / fp_cost


@equal_cost_slope.mistake(
    "You exchanged the two costs. A more costly miss should make the line flatter. Check that you "
    "multiply the positives by the cost of a miss, and the negatives by the cost of a false alarm."
)
def costs_swapped(ill: int, healthy: int, fn_cost: int, fp_cost: int) -> float:
    return equal_cost_slope(ill, healthy, fp_cost, fn_cost)


@equal_cost_slope.drill("The slope of a line of equal cost")
def drill(rng: RandomState, s: Scenario) -> Problem:
    ill, healthy = pick(rng, 20, 40, 50, 100), pick(rng, 200, 400, 600, 900)
    fn_cost, fp_cost = s.draw_costs(rng)
    return Problem(
        numbers={"ill": ill, "healthy": healthy, "fn_cost": fn_cost, "fp_cost": fp_cost},
        mistakes=["across_over_up", "slope_in_counts", "costs_swapped"],
        statement=[
            f"There are {ill} {s.positives} and {healthy} {s.negatives}. "
            f"{s.prices(fn_cost, fp_cost)}",
            "What is the slope of a line of equal cost in ROC space?",
        ],
        boxes=["Slope"],
        steps=[
            f"The cost ratio is {fn_cost} / {fp_cost} {equals(fn_cost / fp_cost)}.",
            f"The slope is {healthy} / ({number(fn_cost / fp_cost)} × {ill}) "
            f"{gives(equal_cost_slope(ill, healthy, fn_cost, fp_cost))}.",
        ],
    )
