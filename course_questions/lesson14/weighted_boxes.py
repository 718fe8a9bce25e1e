from __future__ import annotations

from collections.abc import Iterator
from itertools import product

import numpy as np
from numpy.random import RandomState

from courseware.authoring import Case, function_question

from ..shared.cases import LIBRARY
from ..shared.random_cases import random_predictions, random_probabilities
from ..shared.synonyms import COUNTS
from .data import UNKNOWN
from .wording import TIMES_CHANCE, UNKNOWN_AS_HEALTHY, UNKNOWN_AS_HEALTHY_UNWEIGHTED

Counts = tuple[float, ...]


def _cases(rng: RandomState) -> Iterator[Case]:
    for label, prediction in product((1, 0), repeat=2):
        yield {"labels": [label], "predictions": [prediction], "chances": [0.25]}
        yield {"labels": [label, UNKNOWN], "predictions": [prediction] * 2, "chances": [0.5, 0.5]}
    yield {"labels": [1, 1, UNKNOWN], "predictions": [1, 0, 0], "chances": [1.0, 0.1, 0.1]}
    for rows in (3, 4, 5, 6, 7, 8, 10, 12, 40, 200):
        yield {
            "labels": rng.permutation([1, UNKNOWN, *rng.choice([1, 0, UNKNOWN], rows - 2)]),
            "predictions": rng.binomial(1, 0.4, rows),
            "chances": rng.choice([0.02, 0.1, 0.3, 0.5, 0.8], rows),
        }


def _draw(rng: RandomState) -> Case:
    rows = random_predictions(rng)
    chances = np.maximum(random_probabilities(rng, len(rows["labels"])), 0.001)
    is_retested = (chances == 1) | (rng.uniform(size=len(chances)) < 0.7)
    return {**rows, "labels": np.where(is_retested, rows["labels"], UNKNOWN), "chances": chances}


@function_question(
    title="A weighted confusion matrix",
    section="Audit the patients who went home",
    minutes=6,
    points=2,
    cases=_cases,
    draw=_draw,
    returns=COUNTS,
    forbidden=LIBRARY,
    hints=[
        "In an ordinary confusion matrix, each patient adds 1 to one of the four counts. What "
        "should a retested patient add here?",
        "A patient's weight is 1 / chance. A label of -1 is neither 1 nor 0, so that patient adds "
        "nothing to any count.",
        "With weights = 1 / chances, tp is weights[(labels == 1) & (predictions == 1)].sum().",
    ],
    takeaway="You can calculate any metric from these four numbers, just as from ordinary counts.",
)
def weighted_boxes(labels: np.ndarray, predictions: np.ndarray, chances: np.ndarray) -> Counts:
    """A clinic's log has a row for every patient, retested or not. `predictions` is 1 for flagged
    and 0 for sent home. `chances` is each patient's probability of being retested, which is above
    0. This clinic is busy, so even a flagged patient's probability can be below 1.

    Write `weighted_boxes`, which uses inverse probability weighting to estimate the confusion
    matrix for all the patients. Return `tp, fn, fp, tn` in that order. They need not be whole
    numbers. Write it yourself, with NumPy or a loop and without `cl` or scikit-learn.
    """
    weights = 1 / chances
    tp = weights[(labels == 1) & (predictions == 1)].sum()
    fn = weights[(labels == 1) & (predictions == 0)].sum()
    fp = weights[(labels == 0) & (predictions == 1)].sum()
    tn = weights[(labels == 0) & (predictions == 0)].sum()
    return tp, fn, fp, tn


@weighted_boxes.mistake(
    "You counted each retested patient once, but each one also represents patients who were not "
    "retested. If 1 patient in 4 is retested, each represents 4. Add up `1 / chances` for the "
    "patients in each count."
)
def unweighted(labels: np.ndarray, predictions: np.ndarray) -> Counts:
    return weighted_boxes(labels, predictions, np.ones(len(labels)))


@weighted_boxes.mistake(TIMES_CHANCE)
def times_chance(chances: np.ndarray, **case: np.ndarray) -> Counts:
    return weighted_boxes(**case, chances=1 / chances)


@weighted_boxes.mistake(UNKNOWN_AS_HEALTHY)
def unknown_as_healthy(labels: np.ndarray, **case: np.ndarray) -> Counts:
    return weighted_boxes(np.where(labels == UNKNOWN, 0, labels), **case)


@weighted_boxes.mistake(UNKNOWN_AS_HEALTHY_UNWEIGHTED)
def unknown_as_healthy_unweighted(labels: np.ndarray, predictions: np.ndarray) -> Counts:
    return unweighted(np.where(labels == UNKNOWN, 0, labels), predictions)


@weighted_boxes.mistake(
    "You counted a label of -1 as ill, but it means that the patient was never retested. Both `if "
    "label:` and `labels != 0` are true for -1. Test `labels == 1` instead."
)
def unknown_as_ill(labels: np.ndarray, **case: np.ndarray) -> Counts:
    return weighted_boxes(np.where(labels == UNKNOWN, 1, labels), **case)


@weighted_boxes.mistake(
    "You gave every flagged patient a weight of 1. That is right only if all of them are "
    "retested, and at this clinic they may not be. Calculate every weight from `chances`."
)
def flagged_unweighted(labels: np.ndarray, predictions: np.ndarray, chances: np.ndarray) -> Counts:
    return weighted_boxes(labels, predictions, np.where(predictions == 1, 1, chances))


@weighted_boxes.mistake(
    "You used one weight for everyone, from the mean of `chances`. But the patients have "
    "different probabilities, so they need different weights. Calculate each weight from that "
    "patient's own probability."
)
def one_weight_for_all(chances: np.ndarray, **case: np.ndarray) -> Counts:
    return weighted_boxes(**case, chances=np.full(len(chances), np.mean(chances)))


@weighted_boxes.mistake(
    "Your counts are what you get if each weight is too small by 1. A retested patient represents "
    "others who were not retested, and also counts as one patient. Use `1 / chances` as the "
    "weights."
)
def leaves_out_self(right: Counts, labels: np.ndarray, predictions: np.ndarray) -> Counts:
    return tuple(np.subtract(right, unweighted(labels, predictions)))


@weighted_boxes.mistake(
    "You divided each count by the mean probability of its patients. But 1 divided by a mean is "
    "not the mean of the weights, so patients with a small probability count too little. Give "
    "each patient a weight before you add."
)
def divides_by_mean_chance(
    labels: np.ndarray, predictions: np.ndarray, chances: np.ndarray
) -> Counts:
    groups = (chances[(labels == a) & (predictions == b)] for a, b in product((1, 0), repeat=2))
    return tuple(len(group) / group.mean() if len(group) else 0 for group in groups)
