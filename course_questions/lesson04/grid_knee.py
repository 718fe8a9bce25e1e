from __future__ import annotations

from typing import Any

import numpy as np
from numpy.random import RandomState

import course_lib as cl
from courseware.authoring import close, number_question, pick
from courseware.practice.problem import Problem
from courseware.practice.writing import answer, table

from ..scenarios import Scenario
from .data import CURVE_VALUES, on_grid


def _distances(recalls: np.ndarray, precisions: np.ndarray) -> np.ndarray:
    return np.hypot(1 - recalls, 1 - precisions)


def _is_a_knee(threshold: float, grid: np.ndarray, curve: cl.Sweep, distances: np.ndarray) -> bool:
    if not any(np.isclose(grid, threshold)):
        return False
    (distance,) = _distances(*on_grid(curve, "recall", "precision", grid=[threshold]))
    return close(distance, np.nanmin(distances))


@number_question(
    title="Find the knee",
    section="The precision-recall curve, and its knee",
    minutes=5,
    values={**CURVE_VALUES, "distances": _distances},
    accepts=_is_a_knee,
    rounding="exact",
    hints=[
        "How far is each of your 51 points from the corner (1, 1)?",
        "With arrays, np.sqrt((1 - recalls) ** 2 + (1 - precisions) ** 2) gives every distance.",
        "Some distances are NaN. np.nanargmin gives the position of the smallest distance. Take "
        "the threshold at that position in the grid.",
    ],
    takeaway="The knee is a compromise that ignores the costs of mistakes. Lesson 06 uses those "
    "costs.",
    needs=["precision_recall_plot"],
)
def grid_knee(grid: np.ndarray, recalls: np.ndarray, precisions: np.ndarray) -> float:
    """`labels` and `scores` hold your model's validation set. Each of the 51 thresholds 0, 0.02, …,
    1 gives a point of the precision-recall curve. Which of these thresholds is the knee? Its point
    has the shortest straight-line distance to the corner where precision and recall are both 1.
    Ignore any threshold whose precision is undefined. If several points are equally near, give any
    of them.

    {assigned:{validation_rows}}
    """
    distances = np.sqrt((1 - recalls) ** 2 + (1 - precisions) ** 2)
    return grid[np.nanargmin(distances)]


@grid_knee.mistake(
    "Your threshold flags nobody, so its precision and its distance are NaN. `np.argmin` chooses "
    "a NaN before any number. Use `np.nanargmin`, which skips each NaN."
)
def argmin_picks_nan(grid: np.ndarray, distances: np.ndarray) -> float:
    return grid[np.argmin(distances)]


@grid_knee.mistake(
    "You gave the knee's position in the grid, but the question asks for its threshold. Use that "
    "position as an index into your array of thresholds."
)
def returns_index(distances: np.ndarray) -> Any:
    return np.nanargmin(distances)


@grid_knee.mistake("That is the knee's distance from the corner. Give the threshold of that point.")
def returns_distance(distances: np.ndarray) -> float:
    return np.nanmin(distances)


@grid_knee.mistake(
    "That threshold has the best F1, which is a different compromise. The knee is the point "
    "nearest to (1, 1). Calculate each point's distance to that corner."
)
def best_f1(grid: np.ndarray, curve: cl.Sweep) -> float:
    return grid[np.argmax(on_grid(curve, "f1")[0])]


@grid_knee.mistake(
    "Your threshold has the highest sum of precision and recall, but the knee has the shortest "
    "straight-line distance to (1, 1). Square 1 − precision and 1 − recall before you add them, "
    "and look for the smallest result."
)
def adds_the_gaps(grid: np.ndarray, recalls: np.ndarray, precisions: np.ndarray) -> float:
    return grid[np.nanargmax(recalls + precisions)]


@grid_knee.mistake(
    "That is the knee of the exact sweep. The question asks for one of the 51 thresholds. "
    "Calculate the distances for those thresholds only."
)
def exact_sweep(curve: cl.Sweep) -> float:
    return curve.knee


@grid_knee.mistake(
    "Your threshold gives the point that is farthest from the corner (1, 1), but the knee is the "
    "nearest. Choose the threshold with the smallest distance."
)
def farthest(grid: np.ndarray, distances: np.ndarray) -> float:
    return grid[np.nanargmax(distances)]


@grid_knee.mistake(
    "That point is the nearest to (0, 0), where precision and recall are both worst. Measure how "
    "far each precision and each recall is from 1."
)
def nearest_to_origin(grid: np.ndarray, recalls: np.ndarray, precisions: np.ndarray) -> float:
    return grid[np.nanargmin(np.hypot(recalls, precisions))]


@grid_knee.drill("The knee")
def drill(rng: RandomState, s: Scenario) -> Problem | None:
    thresholds = np.arange(5) / 5
    found = np.array([10, *np.sort(rng.choice(np.arange(2, 10), 4, replace=False))[::-1]])
    alarms = np.array([40, *np.sort(rng.choice(pick(rng, 5, 12, 30), 4, replace=False))[::-1]])
    recalls, precisions = found / 10, (found / (found + alarms)).round(2)
    distances = _distances(recalls, precisions)
    if min(np.diff(np.sort(distances))[[0, -1]]) < 0.03:
        return None
    if distances.argmin() <= 1 and rng.randint(5):  # Or 0.2 would be a good guess every time.
        return None
    # Each score lies just under the next threshold, so the sheet's finer grid adds no points.
    counts = [*-np.diff(found, append=0), *-np.diff(alarms, append=0)]
    return Problem(
        numbers={
            "validation_labels": np.repeat([1] * 5 + [0] * 5, counts),
            "validation_scores": np.repeat([*thresholds, *thresholds], counts) + 0.19,
        },
        mistakes=["returns_distance", "farthest"],
        statement=[
            "A sweep gives these five points of the model’s precision-recall curve.",
            table(["Threshold", *thresholds], ["Recall", *recalls], ["Precision", *precisions]),
            "Which of the five thresholds is the knee?",
        ],
        boxes=["Threshold"],
        describe=lambda given: (
            "Another point is nearer to the corner where both metrics are 1."
            if given in thresholds
            else "That is not one of the five thresholds in the table."
        ),
        steps=[
            "The knee is the point nearest to recall 1, precision 1. Subtract each metric from 1. "
            "The distance is the square root of the sum of the squares of those two differences."
            + table(
                ["Threshold", "1 − recall", "1 − precision", "Distance"],
                *zip(thresholds, 1 - recalls, 1 - precisions, distances.round(2), strict=True),
            ),
            f"The smallest distance is {distances.min():.2f}, at the threshold "
            f"{answer(thresholds[distances.argmin()])}.",
        ],
    )
