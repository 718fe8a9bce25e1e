from __future__ import annotations

from collections.abc import Iterator
from itertools import permutations

import numpy as np
from numpy.random import RandomState

from course_lib.metrics import ratio
from courseware.authoring import Case, Number, Record, function_question

from ..shared.random_cases import random_flags, random_size
from ..shared.synonyms import SYNONYMS

_ENDS = [2.5, 97.5]


def _cases(rng: RandomState) -> Iterator[Case]:
    yield {"labels": [1, 0], "predictions": [1, 1], "resamples": [[0, 0], [0, 1]]}
    yield {"labels": [1, 0], "predictions": [1, 0], "resamples": [[0, 1], [1, 1]]}
    yield {"labels": [0, 1], "predictions": [1, 0], "resamples": [[0, 1], [1, 1]]}
    yield {"labels": [1, 0, 1], "predictions": [1, 1, 0], "resamples": [[0, 0, 1], [1, 2, 0]]}
    for rows, draws in ((4, 5), (6, 12), (12, 25), (40, 30)):
        labels, predictions = rng.binomial(1, 0.4, (2, rows))
        labels[:3], predictions[:3] = (1, 0, 1), (1, 1, 0)
        resamples = [np.arange(rows), *rng.randint(rows, size=(draws - 1, rows))]
        yield {"labels": labels, "predictions": predictions, "resamples": resamples}
    # Few flags, so that resamples with no precision come first, last and in between.
    for order in permutations([[0, 2, 2], [2, 2, 2], [1, 1, 0]]):
        yield {"labels": [1, 0, 1], "predictions": [1, 1, 0], "resamples": order}


def _draw(rng: RandomState) -> Case:
    rows = rng.randint(2, 7)
    # The original rows include a flag, so at least one resample has a precision.
    resamples = [np.arange(rows), *rng.randint(rows, size=(random_size(rng), rows))]
    return {
        "labels": random_flags(rng, rows),
        "predictions": random_flags(rng, rows, 1),
        "resamples": rng.permutation(resamples),
    }


def _precision(labels: np.ndarray, predictions: np.ndarray) -> float:
    return ratio(np.sum(labels * predictions), np.sum(predictions))


def _precisions(labels: np.ndarray, predictions: np.ndarray, resamples: np.ndarray) -> np.ndarray:
    """Return each resample's precision, with NaN where it is undefined."""
    return np.array([_precision(labels[rows], predictions[rows]) for rows in resamples])


@function_question(
    title="Bootstrap the precision",
    section="The bootstrap",
    minutes=9,
    points=2,
    cases=_cases,
    draw=_draw,
    values={"precisions": _precisions},
    returns=Record(SYNONYMS, low=Number(), high=Number()),
    hints=[
        "Loop with `for rows in resamples`. What are labels[rows] and predictions[rows]?",
        "Calculate each resample's precision, and add it to a list only if someone was flagged.",
        "Return np.percentile of that list, at 2.5 and 97.5.",
    ],
    takeaway="If many resamples have to be left out, there are too few flags for a bootstrap. "
    "Wilson's interval still works, and will be wide.",
)
def precision_interval(
    labels: np.ndarray, predictions: np.ndarray, resamples: np.ndarray
) -> np.ndarray:
    """Write `precision_interval`, which returns the two ends of a bootstrap interval for precision,
    as `low, high`.

    - `labels` and `predictions` are NumPy arrays of the same length.
    - The resamples are already drawn. `resamples` is a two-dimensional NumPy array. Each of its
      rows is one resample: `[0, 0, 2]` means the first patient twice, and the third patient once.
    - Leave out any resample whose precision is undefined. At least one will remain.
    - Use `np.percentile` for the ends, at its default settings. Sorting and picking by position
      gives slightly different numbers.
    """
    precisions = []
    for rows in resamples:
        flagged = predictions[rows] == 1
        if flagged.any():
            precisions.append(np.mean(labels[rows][flagged]))
    return np.percentile(precisions, [2.5, 97.5])


@precision_interval.mistake(
    "Your ends are NaN: a resample in which nobody is flagged has no precision, and one NaN makes "
    "every percentile NaN. Skip each resample that has no flags. To test for NaN, use `np.isnan`, "
    "because `x != np.nan` is always True."
)
def keeps_undefined(precisions: np.ndarray) -> np.ndarray:
    return np.percentile(precisions, _ENDS)


@precision_interval.mistake(
    "You counted a resample in which nobody is flagged as a precision of 0. It has no precision, "
    "and a 0 pulls the interval down. Skip a resample when `predictions[rows]` has no 1 in it."
)
def undefined_as_zero(precisions: np.ndarray) -> np.ndarray:
    return np.percentile(np.nan_to_num(precisions, nan=0), _ENDS)


@precision_interval.mistake(
    "You counted a resample in which nobody is flagged as a precision of 1. It has no precision, "
    "and a 1 pulls the interval up. Skip a resample when `predictions[rows]` has no 1 in it."
)
def undefined_as_one(precisions: np.ndarray) -> np.ndarray:
    return np.percentile(np.nan_to_num(precisions, nan=1), _ENDS)


@precision_interval.mistake(
    "Your function divided by 0. A resample in which nobody is flagged has no precision, because "
    "there are no flags to divide by. Count the flags first, and skip the resample if there are "
    "none."
)
def divides_by_zero(precisions: np.ndarray, right: np.ndarray) -> np.ndarray:
    if np.isnan(precisions).any():
        raise ZeroDivisionError
    return right


@precision_interval.mistake(
    "You left out the resamples whose precision is 0, as `if precision:` or `if precision > 0:` "
    "would. In those, patients were flagged and none was ill, which is a real result. Skip a "
    "resample only when its number of flags is 0."
)
def drops_true_zeros(precisions: np.ndarray) -> np.ndarray:
    return np.percentile(precisions[precisions > 0], _ENDS)


@precision_interval.mistake(
    "Both your ends are the precision of the original patients, so the interval has no width. Each "
    "resample needs its own precision. For each `rows` in `resamples`, calculate it from "
    "`labels[rows]` and `predictions[rows]`."
)
def never_resamples(labels: np.ndarray, predictions: np.ndarray) -> np.ndarray:
    return np.full(2, _precision(labels, predictions))


@precision_interval.mistake(
    "You resampled the labels but not the predictions, so each patient got someone else's "
    "prediction. Index both arrays with the same rows: `labels[rows]` and `predictions[rows]`."
)
def labels_alone(labels: np.ndarray, predictions: np.ndarray, resamples: np.ndarray) -> np.ndarray:
    return np.percentile([_precision(labels[rows], predictions) for rows in resamples], _ENDS)


@precision_interval.mistake(
    "You counted each patient at most once in a resample, as a set or a True/False mask does. A "
    "patient who was drawn twice must count twice. Index with the resample itself, as in "
    "`labels[rows]`, which keeps the repeats."
)
def drops_repeats(labels: np.ndarray, predictions: np.ndarray, resamples: np.ndarray) -> np.ndarray:
    return precision_interval(labels, predictions, map(np.unique, resamples))


@precision_interval.mistake(
    "Your interval is for recall, which divides by the number of ill patients. For precision, "
    "divide each resample's true positives by its number of flagged patients."
)
def recall(labels: np.ndarray, predictions: np.ndarray, resamples: np.ndarray) -> np.ndarray:
    # With no positives, this gives NaN where the solution would raise an error.
    return np.nanpercentile(_precisions(predictions, labels, resamples), _ENDS)


@precision_interval.mistake(
    "You removed 5 % from each end, which leaves a 90 % interval. For 95 %, the two ends together "
    "should remove 5 %, so take the percentiles at 2.5 and 97.5."
)
def middle_ninety(precisions: np.ndarray) -> np.ndarray:
    return np.nanpercentile(precisions, [5, 95])


@precision_interval.mistake(
    "Your ends are the percentiles at 0.025 and 0.975, which are both near the lowest precision. "
    "`np.percentile` takes numbers from 0 to 100, so pass 2.5 and 97.5."
)
def shares_for_percentiles(precisions: np.ndarray) -> np.ndarray:
    return np.nanpercentile(precisions, [0.025, 0.975])


@precision_interval.mistake(
    "Your ends are the lowest and the highest precision, so one unusual resample can decide each "
    "of them. Keep the middle 95 %, with `np.percentile` at 2.5 and 97.5."
)
def whole_range(precisions: np.ndarray) -> np.ndarray:
    return np.nanpercentile(precisions, [0, 100])
