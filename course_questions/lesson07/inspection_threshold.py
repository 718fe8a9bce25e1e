from __future__ import annotations

from numpy.random import RandomState

from courseware.authoring import number_question
from courseware.practice.problem import Problem
from courseware.practice.writing import gives

from ..scenarios import Scenario
from ..shared.data import CLINIC_COSTS
from .wording import RATIO_OF_COSTS


@number_question(
    title="When to send the engineer",
    section="A threshold from the costs",
    minutes=3,
    example={"fn_cost": 40, "fp_cost": 10},
    draw=lambda rng: {"fn_cost": 5 * rng.randint(7, 20), "fp_cost": rng.randint(6, 31)},
    hints=[
        "Write the expected cost of leaving a pump, and of inspecting it, at probability p.",
        "Leaving it costs {fn_cost} * p. Inspecting it wastes {fp_cost} * (1 - p). Where are they "
        "equal?",
    ],
    takeaway="At this probability, one pump in five is failing. Five such pumps cost 40 if you "
    "inspect none of them, and 40 if you inspect them all.",
)
def inspection_threshold(fn_cost: float, fp_cost: float) -> float:
    """A model gives calibrated probabilities that a water pump is failing. A failing pump that is
    left alone costs {fn_cost}. A needless inspection costs {fp_cost}. From what probability should
    an engineer be sent?
    {sheet:Work it out by hand.}{assigned:Give a fraction or a decimal.}
    """
    return fp_cost / (fp_cost + fn_cost)


@inspection_threshold.mistake(RATIO_OF_COSTS)
def ratio_of_costs(fn_cost: float, fp_cost: float) -> float:
    return fp_cost / fn_cost


@inspection_threshold.mistake(
    "Your threshold is what you get when the two costs are swapped. The more a miss costs, the "
    "lower the threshold should be. Put the cost of a false alarm at the top of your fraction."
)
def swapped_costs(right: float) -> float:
    return 1 - right


@inspection_threshold.mistake(
    "You divided the cost of a miss by the cost of a false alarm, but a threshold is a "
    "probability, from 0 to 1. Leaving a pump costs {fn_cost} × p on average, and inspecting it "
    "wastes {fp_cost} × (1 − p). Find the p that makes these equal."
)
def ratio_upside_down(fn_cost: float, fp_cost: float) -> float:
    return fn_cost / fp_cost


@inspection_threshold.mistake(
    "You gave 0.5, which is the best threshold only when the two costs are equal. Leaving a pump "
    "costs {fn_cost} × p on average, and inspecting it wastes {fp_cost} × (1 − p). Find the p "
    "that makes these equal."
)
def half() -> float:
    return 0.5


@inspection_threshold.mistake(
    "You gave the threshold of the lesson's clinic, but the pumps have other costs. Use the "
    "lesson's formula again, with {fn_cost} for a miss and {fp_cost} for a false alarm."
)
def clinic_costs() -> float:
    return inspection_threshold(**CLINIC_COSTS)


@inspection_threshold.drill("A threshold from the costs")
def drill(rng: RandomState, s: Scenario) -> Problem:
    fn_cost, fp_cost = s.draw_costs(rng)
    return Problem(
        numbers={"fn_cost": fn_cost, "fp_cost": fp_cost},
        mistakes=["ratio_of_costs", "swapped_costs"],
        reworded={
            "ratio_upside_down": "You divided the cost of a miss by the cost of a false alarm, "
            "but the threshold is the probability p at which both actions have the same expected "
            "cost. Solve p × the cost of a miss = (1 − p) × the cost of a false alarm."
        },
        statement=[
            f"Its scores are calibrated probabilities. {s.prices(fn_cost, fp_cost)}",
            "What should the threshold be?",
        ],
        boxes=["Threshold"],
        steps=[
            f"Take one {s.item}, and let p be the probability that this {s.item} is {s.positive}.",
            f"With no flag, the risk is a miss. The expected cost is {fn_cost} × p.",
            f"With a flag, the risk is a false alarm. The expected cost is {fp_cost} × (1 − p).",
            f"The two are equal at p = {fp_cost} / ({fp_cost} + {fn_cost}) "
            f"{gives(fp_cost / (fp_cost + fn_cost))}. Above that, the flag is cheaper.",
        ],
    )
