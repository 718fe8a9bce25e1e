from __future__ import annotations

import numpy as np

import course_lib as cl
from courseware.authoring import Data, Number, Record, data_cell, number_question

_PATIENTS = data_cell("""
    patients = $my_data
    labels, scores = patients["labels"], patients["scores"]
    print(f"{len(labels)} patients, {labels.sum()} ill")
""")


@number_question(
    title="What does the best F1 cost?",
    section="Four metrics choose a threshold",
    minutes=6,
    points=2,
    values={
        "patients": _PATIENTS,
        "curve": lambda labels, scores: cl.sweep(labels, scores),
        "costs": lambda curve: curve.cost(fn_cost=100, fp_cost=3),
    },
    returns=Record(cost_ratio=Number(), extra_cost=Number()),
    hints=[
        "cl.sweep gives the F1 at every threshold. Its .cost(fn_cost=100, fp_cost=3) gives the "
        "total cost at the same thresholds.",
        "np.argmax gives the position of the highest F1. Read the cost at that position, and "
        "compare it with the lowest cost.",
    ],
    takeaway="F1 assumes a much lower cost ratio than the clinic's, so it misses too many cases.",
)
def cost_of_best_f1(labels: np.ndarray, scores: np.ndarray) -> Data:
    """Here is a model's validation set. The patients are simulated, and in homework each student
    has different ones.

    {patients}

    A colleague chooses the threshold with the highest F1. Which cost ratio does that choice imply?

    In fact, a miss costs 100 and a false alarm costs 3. On these patients, how much more does your
    colleague's threshold cost than the cheapest threshold?
    """
    curve = cl.sweep(labels, scores)
    costs, best = curve.cost(fn_cost=100, fp_cost=3), np.argmax(curve.f1)
    return {"cost_ratio": 2 / curve.f1[best] - 1, "extra_cost": costs[best] - costs.min()}


@cost_of_best_f1.mistake(
    "You gave the clinic's cost ratio, but F1 does not use the clinic's costs. Find the highest "
    "F1 with `cl.sweep`, and put it into 2 / F1 − 1."
)
def ratio_of_the_clinic() -> Data:
    return {"cost_ratio": 100 / 3}


@cost_of_best_f1.mistake(
    "You gave healthy patients divided by ill patients, which is the cost ratio of balanced "
    "accuracy. The cost ratio of F1 depends on the value of F1. Put the highest F1 into 2 / F1 − "
    "1."
)
def ratio_of_the_classes(labels: np.ndarray) -> Data:
    return {"cost_ratio": np.sum(labels == 0) / np.sum(labels)}


@cost_of_best_f1.mistake(
    "You used the F1 at threshold 0.5. Your colleague chose the threshold with the highest F1. "
    "Take the maximum of the `.f1` array from `cl.sweep`."
)
def f1_at_half(curve: cl.Sweep) -> Data:
    return {"cost_ratio": 2 / curve.at(0.5).f1 - 1}


@cost_of_best_f1.mistake(
    "You gave the whole cost of your colleague's threshold, but the question asks how much more "
    "it costs. Subtract the lowest cost of any threshold."
)
def whole_cost(right: Data, costs: np.ndarray) -> Data:
    return {"extra_cost": right["extra_cost"] + costs.min()}


@cost_of_best_f1.mistake(
    "Your extra cost is negative, but no threshold costs less than the cheapest one. Subtract the "
    "lowest cost from the cost of your colleague's threshold."
)
def subtracts_backwards(right: Data) -> Data:
    return {"extra_cost": -right["extra_cost"]}
