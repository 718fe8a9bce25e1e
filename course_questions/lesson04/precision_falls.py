from __future__ import annotations

import numpy as np

import course_lib as cl
from courseware.authoring import Data, example_question

from ..shared.counter_examples import (
    INVENT_EXACTLY,
    LABELS_AND_SCORES,
    TWO_PATIENTS,
    WRONG_HEAD_COUNT,
    draw_head_count,
    labelled_scores,
    wrong_head_count,
)


def _precisions(rows: Data) -> np.ndarray:
    """Return the precision at each distinct score, from the lowest up."""
    return cl.sweep(*labelled_scores(rows)).precision[:0:-1]


@example_question(
    title="Can a higher threshold lower precision?",
    section="Every threshold at once",
    minutes=5,
    points=2,
    example=TWO_PATIENTS,
    draw=draw_head_count,
    values={"invent_exactly": INVENT_EXACTLY},
    returns=LABELS_AND_SCORES,
    describe=lambda rows: {**rows, "precision as the threshold rises": _precisions(rows).tolist()},
    hints=[
        "When the threshold rises, the flagged patient with the lowest score stops being flagged. "
        "When does that lower precision?",
        "Suppose that a healthy patient has the highest score.",
    ],
    takeaway="If a higher threshold removes a true positive and keeps the false alarms, precision "
    "falls.",
    worked='precision_falls = {"labels": [0, 1], "scores": [0.9, 0.8]}',
    discussion="Two patients are enough. At threshold 0.8 both are flagged, and precision is one "
    "half. At 0.9 only the healthy patient is flagged, and precision is 0.",
)
def precision_falls(patients: int, ill: int) -> Data:
    """Many introductions say: "Raising the threshold never lowers precision."

    {sheet:Invent a few patients to show that this claim is false. Give a list of their labels (1 or
    0), and a list of their scores. The checker will try every threshold. Use as few patients as you
    can.}

    {assigned:{invent_exactly}}
    """
    healthy = patients - ill
    return {"labels": [1] * ill + [0] * healthy, "scores": [0.8] * ill + [0.9] * healthy}


@precision_falls.flaw(
    "All your scores are equal, so a threshold flags everyone or nobody. With nobody flagged, "
    "precision is undefined, so there is only one precision to compare. Use at least two "
    "different scores.",
    example=([0, 1], [0.5, 0.5]),
)
def only_undefined(rows: Data) -> bool:
    return len(_precisions(rows)) == 1


@precision_falls.flaw(
    "On your patients, precision never falls as the threshold rises. It falls when an ill patient "
    "stops being flagged while a healthy one is still flagged. Give a healthy patient a higher "
    "score than an ill one.",
    example=([1, 0], [0.9, 0.8]),
)
def never_falls(rows: Data) -> bool:
    return not np.any(np.diff(_precisions(rows)) < 0)


precision_falls.flaw(WRONG_HEAD_COUNT, example=([0, 1], [0.9, 0.8]), assigned_only=True)(
    wrong_head_count
)
