"""Small sets of rows that several drills draw, show and work through."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.random import RandomState

from course_lib.thresholds import sweep
from courseware.authoring import Data, pick
from courseware.practice.writing import answer, number, table

from ..scenarios import Scenario

BOXES = ("True positives", "False negatives", "False positives", "True negatives")
SWAPPED_COSTS = (
    "Your answer is what you get when the two costs are swapped. Check which cost is for a miss, "
    "and which is for a false alarm."
)
AT_THE_THRESHOLD = (
    "You did not flag a score that equals the threshold. An equal score is flagged too, so count "
    "again with that score among the flagged ones."
)


def draw_counts(rng: RandomState) -> tuple[int, int, int, int]:
    """tp, fn, fp and tn, which add up to a round number."""
    tp, fn, fp = rng.randint(4, 25), rng.randint(2, 13), rng.randint(2, 31)
    return tp, fn, fp, pick(rng, 200, 250, 500, 1000) - tp - fn - fp


def predicted_rows(tp: int, fn: int, fp: int, tn: int) -> Data:
    counts = [tp, fn, fp, tn]
    return {
        "labels": np.repeat([1, 1, 0, 0], counts),
        "predictions": np.repeat([1, 0, 1, 0], counts),
    }


def four_boxes(tp: int, fn: int, fp: int, tn: int) -> str:
    return f"So tp = {answer(tp)}, fn = {answer(fn)}, fp = {answer(fp)} and tn = {answer(tn)}."


def draw_scored(rng: RandomState, rows: int, positives: int) -> tuple[Any, Any]:
    """Labels and distinct scores, from the highest down. The positives tend to come early."""
    scores = np.sort(rng.choice(np.arange(1, 20), rows, replace=False))[::-1] / 20
    is_positive = np.arange(rows) < positives
    labels = is_positive[np.argsort(rng.standard_normal(rows) - is_positive)]
    return labels.astype(int), scores


def label_key(s: Scenario) -> str:
    return f"A label of 1 means {s.positive}, and 0 means {s.negative}."


def scored_table(labels: Any, scores: Any) -> str:
    return table(["Score", *scores], ["Label", *labels])


def cheapest_by_hand(labels: Any, scores: Any, fn_cost: int, fp_cost: int) -> tuple[str, Any]:
    """A table of each threshold's cost, and the thresholds whose cost is least."""
    curve = sweep(labels, scores)
    costs = curve.fn * fn_cost + curve.fp * fp_cost
    rows = zip(map(number, curve.thresholds), curve.fn, curve.fp, costs, strict=True)
    head = ["Threshold", "Misses", "False alarms", "Cost"]
    return table(head, *rows), curve.thresholds[costs == costs.min()]
