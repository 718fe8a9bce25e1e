from __future__ import annotations

from dataclasses import asdict

import numpy as np
from numpy.random import RandomState

from course_lib.multiclass_metrics import Multiclass
from courseware.authoring import Data, number_question, pick
from courseware.practice.problem import Problem
from courseware.practice.writing import gives, show_sum

from ..scenarios import Scenario
from ..shared.synonyms import COUNTS
from ..shared.wording import markdown_table
from .data import DESKS
from .drills import RISK_LEVELS, show_risk_counts


def _draw(rng: RandomState) -> Data:
    counts = rng.randint(1, 10, (3, 3)) + np.diag(rng.randint([40, 20, 5], [90, 50, 15]))
    return {"counts": counts, "desk": pick(rng, *DESKS)}


def _table(counts: np.ndarray) -> str:
    rows = ((f"**Actually {desk}**", *row) for desk, row in zip(DESKS, counts, strict=True))
    return markdown_table(("", *(f"Predicted {desk}" for desk in DESKS)), rows)


def _other_classes(counts: np.ndarray, desk: str) -> list[Data]:
    return [class_against_the_rest(counts, other) for other in DESKS if other != desk]


@number_question(
    title="From three classes to four counts",
    section="Each class against the rest",
    minutes=3,
    example={"counts": [[62, 7, 2], [4, 35, 1], [3, 9, 12]], "desk": "repairs"},
    draw=_draw,
    values={"table": _table, "other_classes": _other_classes},
    returns=COUNTS,
    rounding="exact",
    hints=[
        "Shade the row and the column of that class. They divide the confusion matrix into four "
        "parts.",
        "They cross at tp. The rest of the row is fn, and the rest of the column is fp. What is "
        "left unshaded?",
    ],
    takeaway="When the model confuses two other classes, that is a true negative for this class.",
    worked='class_against_the_rest = {"tp": 35, "fn": 4 + 1, "fp": 7 + 9, "tn": 62 + 2 + 3 + 12}',
)
def class_against_the_rest(counts: np.ndarray, desk: str) -> Data:
    """A model sends each message to one of three desks.

    {table}

    Take **{desk}** as the positive class, and the other two together as the negative class. Give
    the four counts: tp, fn, fp and tn.
    """
    return asdict(Multiclass(classes=[*DESKS], counts=np.array(counts)).one_vs_rest(desk))


@class_against_the_rest.mistake(
    "Your fn and fp are swapped, as if the rows were the predictions. Each row is an actual "
    "class, so the rest of a class's row holds its misses. Take fn from the positive class's row, "
    "and fp from its column."
)
def transposed(right: Data) -> Data:
    return {"fn": right["fp"], "fp": right["fn"]}


@class_against_the_rest.mistake(
    "Your tn counts only the correct predictions of the other classes. Confusing those two "
    "classes is also a true negative, because both are negative. Add up all four cells outside "
    "the positive class's row and column."
)
def only_the_diagonal(counts: np.ndarray, right: Data) -> Data:
    return {"tn": np.trace(counts) - right["tp"]}


@class_against_the_rest.mistake(
    "Your tn is everything except tp, so it counts the misses and false alarms again. Add up only "
    "the cells outside the positive class's row and column."
)
def everything_else(counts: np.ndarray, right: Data) -> Data:
    return {"tn": np.sum(counts) - right["tp"]}


@class_against_the_rest.mistake(
    "Your fn and fp are the totals of a whole row and a whole column. The cell where they cross "
    "holds correct predictions, so it belongs to neither. Subtract that cell from each total."
)
def whole_row_and_column(right: Data) -> Data:
    return {"fn": right["tp"] + right["fn"], "fp": right["tp"] + right["fp"]}


@class_against_the_rest.mistake(
    "Your counts are those of another desk. Use the row and the column of **{desk}**, which is "
    "the positive class here.",
    accepts=lambda given, other_classes: given in other_classes,
)
def another_class(other_classes: list[Data]) -> Data:
    return other_classes[0]


@class_against_the_rest.drill("One class against the rest", name="one_against_the_rest")
def drill(rng: RandomState, s: Scenario) -> Problem:
    counts = rng.randint(1, 9, (3, 3)) + np.diag(rng.randint([30, 12, 4], [70, 30, 12]))
    k = rng.randint(3)
    missed, alarms = np.delete(counts[k], k), np.delete(counts[:, k], k)
    rest = np.delete(np.delete(counts, k, axis=0), k, axis=1).ravel()
    return Problem(
        numbers={"counts": counts, "desk": DESKS[k]},
        mistakes=["transposed", "only_the_diagonal", "everything_else", "whole_row_and_column"],
        statement=[
            *show_risk_counts(s, counts),
            f"Take {RISK_LEVELS[k]} risk as positive, and the other two together as negative. What "
            "are the four counts?",
        ],
        boxes=["tp", "fn", "fp", "tn"],
        steps=[
            f"The row and the column for {RISK_LEVELS[k]} cross at tp {gives(counts[k, k])}.",
            f"The rest of that row holds the misses: fn = {show_sum(missed)} "
            f"{gives(missed.sum())}.",
            f"The rest of that column holds the false alarms: fp = {show_sum(alarms)} "
            f"{gives(alarms.sum())}.",
            f"All the other cells are true negatives: tn = {show_sum(rest)} {gives(rest.sum())}.",
        ],
    )
