from __future__ import annotations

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


def _auc(rows: Data) -> float:
    return cl.sweep(*labelled_scores(rows)).roc_auc


def _accuracy(rows: Data) -> float:
    return cl.confusion_at(*labelled_scores(rows)).accuracy


@example_question(
    title="Does a perfect AUC mean perfect accuracy?",
    section="A scoring model is a curve",
    minutes=4,
    example=TWO_PATIENTS,
    draw=draw_head_count,
    values={"invent_exactly": INVENT_EXACTLY},
    returns=LABELS_AND_SCORES,
    describe=lambda rows: {**rows, "AUC": _auc(rows), "accuracy at 0.5": _accuracy(rows)},
    hints=[
        "AUC depends only on the order of the scores. Accuracy at 0.5 depends on their size.",
        "Start with a perfect model, and make all of its scores smaller.",
    ],
    takeaway="An AUC of 1 means that some threshold is perfect on these patients. That threshold "
    "does not have to be 0.5.",
)
def perfect_auc(patients: int, ill: int) -> Data:
    """{assigned:A colleague says: }"Our AUC is exactly 1, so at threshold 0.5 we must be 100 %
    accurate."

    {sheet:Invent a few patients to show that this claim is false. Give a list of their labels (1 or
    0), and a list of their scores.}{assigned:{invent_exactly}}
    """
    healthy = patients - ill
    return {"labels": [1] * ill + [0] * healthy, "scores": [0.4] * ill + [0.3] * healthy}


@perfect_auc.flaw(
    "Your patients all have the same label, so there are no pairs to compare, and AUC is "
    "undefined. Include at least one ill patient (1) and one healthy patient (0).",
    example=([1, 1], [0.4, 0.3]),
)
def one_class(rows: Data) -> bool:
    return len(set(rows["labels"])) == 1


@perfect_auc.flaw(
    "Your AUC is below 1, because a healthy patient scores at least as high as an ill one. Give "
    "every ill patient a higher score than every healthy one.",
    example=([1, 0], [0.3, 0.4]),
)
def auc_below_one(rows: Data) -> bool:
    return _auc(rows) < 1


@perfect_auc.flaw(
    "Your example is 100 % accurate at 0.5, so it agrees with the claim. AUC depends only on the "
    "order of the scores. Keep that order, and move the scores so that a patient is on the wrong "
    "side of 0.5.",
    example=([1, 0], [0.9, 0.1]),
)
def accuracy_is_perfect(rows: Data) -> bool:
    return _accuracy(rows) == 1


perfect_auc.flaw(WRONG_HEAD_COUNT, example=([1, 0], [0.4, 0.3]), assigned_only=True)(
    wrong_head_count
)
