from __future__ import annotations

import numpy as np
from numpy.random import RandomState

from courseware.authoring import Data, number_question
from courseware.practice.problem import Problem
from courseware.practice.writing import gives, table

from ..scenarios import Scenario
from .data import ERROR_COUNTS
from .output import fenced, label_words


def _draw(rng: RandomState) -> Data:
    # Supports are whole hundreds, so that a recall with two decimals is exact.
    return {
        "bad": 100 * rng.randint(1, 4),
        "good": 100 * rng.randint(5, 10),
        "bad_recall": rng.randint(55, 90) / 100,
        "good_recall": rng.randint(60, 95) / 100,
    }


def _rows(bad: int, good: int, bad_recall: float, good_recall: float) -> np.ndarray:
    """Return the precision, recall and F1 of "bad", and then those of "good"."""
    support = np.array([bad, good])
    correct = np.round(support * [bad_recall, good_recall])
    predicted = correct + (support - correct)[::-1]
    return np.transpose(
        [correct / predicted, correct / support, 2 * correct / (support + predicted)]
    )


def _report(rows: np.ndarray, bad: int, good: int) -> str:
    def line(name: str, values: np.ndarray, support: int) -> str:
        return f"{name:>12} {''.join(f'{value:10.2f}' for value in values):>30}{support:10}\n"

    weighted, total = np.average(rows, axis=0, weights=[bad, good]), bad + good
    accuracy = np.array([np.round(rows[:, 1] * [bad, good]).sum() / total])
    return fenced(
        "              precision    recall  f1-score   support\n\n"
        f"{line('bad', rows[0], bad)}{line('good', rows[1], good)}\n"
        f"{line('accuracy', accuracy, total)}{line('macro avg', rows.mean(axis=0), total)}"
        f"{line('weighted avg', weighted, total)}"
    )


@number_question(
    title="Read a classification report",
    section="Reading a classification report",
    minutes=4,
    example={"bad": 200, "good": 600, "bad_recall": 0.65, "good_recall": 0.85},
    draw=_draw,
    values={"rows": _rows, "report": _report},
    returns=ERROR_COUNTS,
    rounding="exact",
    hints=[
        "Support is the number of loans that really belong to a class. Which metric is a share of "
        "that number?",
        "A miss is a bad loan that was not predicted as bad. A false alarm is a good loan that was "
        "not predicted as good.",
    ],
    takeaway="The two recalls and the two supports give the whole confusion matrix.",
)
def counts_from_a_report(bad: int, good: int, bad_recall: float, good_recall: float) -> Data:
    """A bank refuses each loan that its model predicts as "bad". `classification_report` prints
    this for the model.

    {report}

    How many bad loans did the model miss, and how many false alarms did it raise?
    """
    missed = round(bad * (1 - bad_recall))
    false_alarms = round(good * (1 - good_recall))
    return {"missed": missed, "false_alarms": false_alarms}


@counts_from_a_report.mistake(
    "You counted the correct predictions in each class, but the question asks for the mistakes. "
    "Subtract each of your counts from that class's support."
)
def counts_the_correct(bad: int, good: int, right: Data) -> Data:
    return {"missed": bad - right["missed"], "false_alarms": good - right["false_alarms"]}


@counts_from_a_report.mistake(
    "Your two counts have changed places. A miss is an actual positive that the model got wrong. "
    "Take the misses from the positive class's row, which is the first, and the false alarms from "
    "the second row."
)
def other_class_positive(right: Data) -> Data:
    return {"missed": right["false_alarms"], "false_alarms": right["missed"]}


@counts_from_a_report.mistake(
    "For the false alarms, you multiplied the support by 1 − precision. But support counts the "
    "cases that really are in a class, and only recall is a share of those. False alarms are "
    "really negative, so multiply the second row's support by 1 minus its recall."
)
def precision_of_the_support(rows: np.ndarray, bad: int) -> Data:
    return {"false_alarms": round(bad * (1 - round(rows[0, 0], 2)))}


@counts_from_a_report.mistake(
    "You used the precision column for both classes. But support counts the loans that really are "
    "in a class, and only recall is a share of those. In each row, multiply the support by 1 − "
    "recall."
)
def precision_for_recall(rows: np.ndarray, bad: int, good: int) -> Data:
    return counts_from_a_report(bad, good, *rows[:, 0].round(2))


@counts_from_a_report.drill("Mistakes from a classification report")
def drill(rng: RandomState, s: Scenario) -> Problem:
    numbers = _draw(rng)
    bad, good, bad_recall, good_recall = numbers.values()
    first, second = ([f"{value:.2f}" for value in row] for row in _rows(**numbers))
    missed, false_alarms = counts_from_a_report(**numbers).values()
    return Problem(
        numbers=numbers,
        mistakes=["counts_the_correct", "other_class_positive", "precision_of_the_support"],
        statement=[
            f"{label_words(s)} Its classification report begins with these rows.",
            table(
                ["", "precision", "recall", "f1-score", "support"],
                ["alert", *first, bad],
                ["ok", *second, good],
            ),
            "How many misses and false alarms are there?",
        ],
        boxes=["Misses", "False alarms"],
        steps=[
            f"The misses are in the row “alert”: {bad} × (1 − {bad_recall}) {gives(missed)}.",
            f"The false alarms are in the row “ok”: {good} × (1 − {good_recall}) "
            f"{gives(false_alarms)}.",
        ],
    )
