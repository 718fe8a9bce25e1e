"""Choosing a threshold that reaches a target recall on new rows, with a stated confidence."""

from __future__ import annotations

import math

import numpy as np
from numpy.typing import ArrayLike

from . import _validation
from ._errors import InputError
from ._validation import Floats

# A tolerance, because chances that are exactly equal, such as 0.9² and 1 − 0.19, differ as floats.
_TOLERANCE = 1e-10


@_validation.ignoring_underflow
def guaranteed_threshold(
    labels: ArrayLike,
    scores: ArrayLike,
    *,
    recall: float,
    confidence: float = 0.95,
    positive: object = None,
) -> float:
    """Return a threshold whose true recall is at least `recall`, with the given confidence.

    The model must not have been trained on these rows, and their positives must be a random sample
    of future positives. Tied scores only make the threshold more cautious.

    Parameters
    ----------
    labels : array-like
        The true class of each row: 0/1, booleans, or any two values if `positive` is given.
    scores : array-like
        The model's score for each row. A higher score means more likely positive.
    recall : float
        The target recall, above 0 and below 1.
    confidence : float, default 0.95
        The chance, over samples of positives, that the target is met. At least 0.5, and below 1.
    positive : optional
        The label of the positive class, such as "spam". Needed unless labels are 0/1 or booleans.

    Returns
    -------
    float
        The kth lowest of the positives' scores, for the largest k that gives this confidence.

    Raises
    ------
    ValueError
        If there are too few positives. The message says how many are needed.

    Examples
    --------
    >>> guaranteed_threshold([1] * 100, range(1, 101), recall=0.9)
    5.0
    """
    actual, values = _validation.labels_and_scores(labels, scores, positive)
    recall = _validation.as_proportion(recall, "recall")
    confidence = _validation.as_proportion(confidence, "confidence")
    if confidence < 0.5:
        raise InputError(
            f"confidence is the probability of reaching the recall, but is only {confidence}. If "
            f"that is the risk of not reaching it, give confidence={1 - confidence:.10g}."
        )
    of_positives = values[actual]
    rank = safe_rank(len(of_positives), recall=recall, confidence=confidence)
    if rank == 0:
        needed = positives_needed(recall=recall, confidence=confidence)
        raise InputError(
            f"Too few positives: a recall of {recall} with confidence {confidence} needs at least "
            f"{needed:,}, and labels has {len(of_positives):,}. Label more rows, or ask for "
            "a lower recall."
        )
    return float(np.partition(of_positives, rank - 1)[rank - 1])


def safe_rank(positives: int, *, recall: float, confidence: float) -> int:
    """Return the largest k for which the kth lowest positive score guarantees the recall.

    Parameters
    ----------
    positives : int
        The number of positives in the sample.
    recall, confidence : float
        The target recall, and the required chance of meeting it.

    Returns
    -------
    int
        The rank k, counting from 1, or 0 if even the lowest score is not safe.

    Examples
    --------
    >>> safe_rank(100, recall=0.9, confidence=0.95)
    5
    """
    chances = _binomial_chances(positives, recall)
    failure, success = np.cumsum(chances[:-1]), np.cumsum(chances[:0:-1])[::-1]
    # Compare odds, because a chance near 1 has too little precision to compare directly.
    return int(np.sum(failure * confidence <= success * (1 - confidence) * (1 + _TOLERANCE)))


def chances_of_falling_short(positives: int, recall: float) -> Floats:
    """Return, for each k, the chance that the kth lowest positive score misses the target recall.

    Parameters
    ----------
    positives : int
        The number of positives in the sample.
    recall : float
        The target recall.

    Returns
    -------
    ndarray
        One chance for each k from 1 to `positives`.

    Examples
    --------
    >>> chances_of_falling_short(2, 0.9).round(2).tolist()
    [0.81, 0.99]
    """
    return np.cumsum(_binomial_chances(positives, recall)[:-1])


def positives_needed(*, recall: float, confidence: float) -> int:
    """Return the fewest positives with which a recall can be guaranteed.

    The lowest of n positive scores misses the target with chance recallⁿ, which must be at most 1 −
    confidence.

    Parameters
    ----------
    recall, confidence : float
        The target recall, and the required chance of meeting it.

    Returns
    -------
    int
        The smallest such n.

    Examples
    --------
    >>> positives_needed(recall=0.9, confidence=0.95)
    29
    """
    return max(1, math.ceil(math.log1p(-confidence) / math.log(recall) - _TOLERANCE))


def _binomial_chances(n: int, recall: float) -> Floats:
    """Return, for j from 0 to n, the chance that exactly j positives are below the ideal threshold.

    That is C(n, j) (1 − recall)ʲ recallⁿ⁻ʲ, whose factors can overflow or underflow. So each term
    is computed from its neighbour, starting at the mode, and only negligible terms are lost.
    """
    mode = min(n, int((n + 1) * (1 - recall)))
    down, up = np.arange(mode, 0, -1), np.arange(mode, n)
    fewer = _cumulative_product(down * recall / ((n - down + 1) * (1 - recall)))
    more = _cumulative_product((n - up) * (1 - recall) / ((up + 1) * recall))
    terms = np.concatenate([fewer[::-1], [1], more])
    return terms / terms.sum()


def _cumulative_product(ratios: Floats) -> Floats:
    """Return the cumulative product, with tiny values set to 0 since subnormal floats are slow."""
    logs = np.cumsum(np.log(ratios))
    return np.exp(logs, where=logs > -600, out=np.zeros_like(logs))
