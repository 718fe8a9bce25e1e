from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from numpy.random import RandomState

import course_lib as cl
from courseware.authoring import number_question, pick
from courseware.practice.problem import Problem
from courseware.practice.writing import equals, gives, table

from ..scenarios import Scenario
from ..shared.drills import draw_scored, label_key


def _in_words(ranking: Sequence[int]) -> str:
    return ", ".join("ill" if label else "healthy" for label in ranking)


@number_question(
    title="Average precision, on paper",
    section="Average precision",
    minutes=4,
    example={"ranking": [1, 0, 1, 0, 0, 1]},
    draw=lambda rng: {"ranking": rng.permutation([1] * 3 + [0] * 7)},
    values={
        "in_words": _in_words,
        "patients": lambda ranking: len(ranking),
        "is_ill": lambda ranking: np.array(ranking) == 1,
        "precisions": lambda is_ill: np.cumsum(is_ill) / np.arange(1, len(is_ill) + 1),
    },
    on_paper=True,
    hints=[
        "Go down the list, and stop at each ill patient.",
        "At each ill patient, what share of the patients so far is ill? Take the mean of those "
        "three precisions.",
    ],
    worked="average_precision_by_hand = (1 / 1 + 2 / 3 + 3 / 6) / 3",
)
def average_precision_by_hand(precisions: np.ndarray, is_ill: np.ndarray) -> float:
    """From the highest score down, with no ties, {sheet:six}{assigned:{patients}} patients are:
    {in_words}. What is the average precision? Give the arithmetic{sheet: as Python}, or a number.
    """
    return precisions[is_ill].mean()


@average_precision_by_hand.mistake(
    "Your result is the area under straight lines between the points of the precision-recall "
    "curve. Average precision does not use straight lines. Write down the precision at each "
    "{positive} {item}, and take the mean."
)
def trapezoids(precisions: np.ndarray, is_ill: np.ndarray) -> float:
    return (precisions + np.append(1, precisions[:-1]))[is_ill].mean() / 2


@average_precision_by_hand.mistake(
    "You averaged the precision after every {item}. Use only the places at which {a_positive} "
    "{item} is found."
)
def every_threshold(precisions: np.ndarray) -> float:
    return precisions.mean()


@average_precision_by_hand.mistake(
    "You divided the sum of the precisions by the number of all {items}. But the sum has only one "
    "precision for each {positive} {item}. Divide by the number of {positive} {items}."
)
def divides_by_everyone(precisions: np.ndarray, is_ill: np.ndarray) -> float:
    return precisions[is_ill].sum() / len(is_ill)


@average_precision_by_hand.mistake(
    "You gave the sum of the precisions, but average precision is their mean. Divide your sum by "
    "the number of {positive} {items}."
)
def sum_not_mean(precisions: np.ndarray, is_ill: np.ndarray) -> float:
    return precisions[is_ill].sum()


@average_precision_by_hand.mistake(
    "You averaged the recall at each ill patient. For precision, divide by all the patients "
    "flagged so far, including the healthy ones."
)
def averages_recall(is_ill: np.ndarray) -> float:
    return np.mean(np.cumsum(is_ill)[is_ill] / is_ill.sum())


@average_precision_by_hand.mistake(
    "Your result is the precision with everyone flagged, which ignores the order of the patients. "
    "You also get it by putting 1 at the top of every fraction. At each ill patient, divide the "
    "number of ill patients so far by the number of all patients so far, and then take the mean."
)
def one_precision(precisions: np.ndarray) -> float:
    return precisions[-1]


@average_precision_by_hand.mistake(
    "That is the ROC AUC of this ranking. The question asks for the average precision. Start with "
    "the precision at each {positive} {item}."
)
def roc_auc(is_ill: np.ndarray) -> float:
    return cl.sweep(is_ill, -np.arange(len(is_ill))).roc_auc


@average_precision_by_hand.drill("Average precision")
def drill(rng: RandomState, s: Scenario) -> Problem:
    labels, _ = draw_scored(rng, pick(rng, 6, 7, 8), pick(rng, 2, 3, 3, 4))
    stops = list(enumerate(np.flatnonzero(labels) + 1, 1))
    return Problem(
        numbers={"ranking": labels},
        mistakes=[
            "trapezoids",
            "every_threshold",
            "divides_by_everyone",
            "sum_not_mean",
            "roc_auc",
        ],
        statement=[
            f"The model ranks {len(labels)} {s.items}, from the highest score down. {label_key(s)}",
            table(["Place", *range(1, len(labels) + 1)], ["Label", *labels]),
            "What is the average precision?",
        ],
        boxes=["Average precision"],
        steps=[
            f"Go down the list. At each {s.positive} {s.item}, note the precision so far.",
            *(
                f"At place {place}, you have found {found}: {found}/{place} "
                f"{equals(found / place)}."
                for found, place in stops
            ),
            f"Their mean is ({' + '.join(f'{found}/{place}' for found, place in stops)}) / "
            f"{len(stops)} {gives(sum(found / place for found, place in stops) / len(stops))}.",
        ],
    )
