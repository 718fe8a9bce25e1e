"""How far a measure could be from the truth, given only the rows at hand.

All but `proportion_interval` are percentile bootstraps: draw new test sets from the rows, with
replacement, and keep the middle of the results.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from statistics import NormalDist
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from . import inputs
from .counts import show_rate
from .inputs import Counts, Flags, Floats
from .thresholds import sweep

# Resamples are drawn in batches of about this many numbers, which bounds the memory.
_BATCH = 2**18


class Interval(NamedTuple):
    """An estimate, and the range of true values that the rows leave plausible.

    >>> f"{Interval(0.9, 0.769, 0.96):.2f}"
    '0.90 (0.77 to 0.96)'
    """

    estimate: float
    low: float
    high: float

    def __format__(self, style: str) -> str:
        estimate, low, high = (show_rate(number, style or ".4g") for number in self)
        return estimate if math.isnan(self.estimate) else f"{estimate} ({low} to {high})"


_UNDEFINED = Interval(math.nan, math.nan, math.nan)


def proportion_interval(count: int, *, out_of: int, level: float = 0.95) -> Interval:
    """Wilson's interval for a share such as recall. It stays wide at 0 and at 1.

    >>> f"{proportion_interval(36, out_of=40):.2f}"
    '0.90 (0.77 to 0.96)'
    """
    count, n = inputs.as_count(count, "count"), inputs.as_count(out_of, "out_of", least=int(count))
    z = NormalDist().inv_cdf((1 + inputs.as_share(level, "level")) / 2)
    if n == 0:
        return _UNDEFINED
    centre = (count + z**2 / 2) / (n + z**2)
    reach = z * math.sqrt(count * (n - count) / n + z**2 / 4) / (n + z**2)
    return Interval(
        count / n, centre - reach if count else 0.0, centre + reach if count < n else 1.0
    )


def auc_interval(
    labels: ArrayLike,
    scores: ArrayLike,
    *,
    level: float = 0.95,
    resamples: int = 1000,
    seed: int = 0,
    positive: object = None,
) -> Interval:
    """ROC AUC with an interval. Each class is resampled apart, so none ever lacks positives.

    >>> auc_interval([1, 0, 1, 0], [0.9, 0.7, 0.4, 0.1])
    Interval(estimate=0.75, low=0.0, high=1.0)
    """
    curve = sweep(labels, scores, positive=positive)
    estimate = curve.roc_auc
    if math.isnan(estimate):
        return _UNDEFINED
    # AUC cannot tell apart neighbours of one class, so each run of them is drawn as one group.
    positives, negatives = np.diff(curve.tp), np.diff(curve.fp)
    kind = np.sign(positives) - np.sign(negatives)
    starts = np.flatnonzero(np.append(True, (kind[1:] != kind[:-1]) | (kind[1:] == 0)))
    positives, negatives = np.add.reduceat(positives, starts), np.add.reduceat(negatives, starts)
    rng = np.random.RandomState(seed)
    draws = [
        _auc_of_groups(_redraw(positives, size, rng), _redraw(negatives, size, rng))
        for size in _batches(resamples, len(starts))
    ]
    return _middle(estimate, np.concatenate(draws), level)


def auc_difference(
    labels: ArrayLike,
    first: ArrayLike,
    second: ArrayLike,
    *,
    level: float = 0.95,
    resamples: int = 1000,
    seed: int = 0,
    positive: object = None,
) -> Interval:
    """The first scores' AUC less the second's. Both models face the same resampled rows.

    >>> auc_difference([1, 0, 1, 0], [4, 3, 2, 1], [40, 30, 20, 10])
    Interval(estimate=0.0, low=0.0, high=0.0)
    """
    values, a, b = inputs.columns(labels=labels, first=first, second=second)
    actual = inputs.as_flags(values, "labels", positive)
    a, b = inputs.as_scores(a, "first"), inputs.as_scores(b, "second")
    estimate = sweep(actual, a).roc_auc - sweep(actual, b).roc_auc
    if math.isnan(estimate):
        return _UNDEFINED
    ranks = [np.unique(-scores, return_inverse=True)[1] for scores in (a, b)]
    classes = np.flatnonzero(actual), np.flatnonzero(~actual)
    rng = np.random.RandomState(seed)
    draws = []
    for _ in range(inputs.as_count(resamples, "resamples", least=1)):
        drawn = [rng.choice(rows, len(rows)) for rows in classes]
        auc_a, auc_b = (
            _auc_of_groups(*(np.bincount(rank[rows], minlength=len(rank)) for rows in drawn))
            for rank in ranks
        )
        draws.append(auc_a - auc_b)
    return _middle(estimate, np.array(draws), level)


def cost_interval(
    labels: ArrayLike,
    predictions: ArrayLike,
    *,
    fn_cost: float,
    fp_cost: float,
    level: float = 0.95,
    resamples: int = 1000,
    seed: int = 0,
    positive: object = None,
) -> Interval:
    """The total cost of fixed predictions on this many rows, with an interval.

    Rows are resampled whatever their class, since the number of positives moves the cost too.
    A resample with no positives is kept: it has no misses, and pays for its false alarms.

    >>> cost_interval([1, 0, 0, 0], [1, 1, 0, 0], fn_cost=100, fp_cost=3)
    Interval(estimate=3.0, low=0.0, high=9.0)
    """
    actual, flagged = inputs.labels_and_predictions(labels, predictions, positive)
    return _total(_row_costs(actual, flagged, fn_cost, fp_cost), level, resamples, seed)


def cost_difference(
    labels: ArrayLike,
    first: ArrayLike,
    second: ArrayLike,
    *,
    fn_cost: float,
    fp_cost: float,
    level: float = 0.95,
    resamples: int = 1000,
    seed: int = 0,
    positive: object = None,
) -> Interval:
    """The first predictions' total cost less the second's, paired row by row.

    >>> cost_difference([1, 0], [0, 0], [1, 0], fn_cost=100, fp_cost=3)
    Interval(estimate=100.0, low=0.0, high=200.0)
    """
    inputs.columns(labels=labels, first=first, second=second)
    a, b = (
        _row_costs(*inputs.labels_and_predictions(labels, predictions, positive), fn_cost, fp_cost)
        for predictions in (first, second)
    )
    return _total(a - b, level, resamples, seed)


def _row_costs(actual: Flags, flagged: Flags, fn_cost: float, fp_cost: float) -> Floats:
    fn_cost, fp_cost = inputs.as_costs(fn_cost, fp_cost)
    return np.where(actual == flagged, 0.0, np.where(actual, fn_cost, fp_cost))


def _total(row_costs: Floats, level: float, resamples: int, seed: int) -> Interval:
    prices, rows = np.unique(row_costs, return_counts=True)
    rng = np.random.RandomState(seed)
    draws = [_redraw(rows, size, rng) @ prices for size in _batches(resamples, len(rows))]
    return _middle(float(rows @ prices), np.concatenate(draws), level)


def _redraw(counts: Counts, size: int, rng: np.random.RandomState) -> Counts:
    """How many rows of each group turn up in each of `size` resamples."""
    present = np.flatnonzero(counts)
    drawn = np.zeros((size, len(counts)), dtype=np.int64)
    drawn[:, present] = rng.multinomial(counts.sum(), counts[present] / counts.sum(), size)
    return drawn


def _auc_of_groups(positives: Counts, negatives: Counts) -> Floats:
    """AUC from each class's counts in groups of falling score, along the last axis."""
    positives_above = np.cumsum(positives, axis=-1) - positives / 2
    wins = np.sum(negatives * positives_above, axis=-1)
    return wins / (positives.sum(axis=-1) * negatives.sum(axis=-1))


def _batches(resamples: int, groups: int) -> Iterator[int]:
    resamples, size = inputs.as_count(resamples, "resamples", least=1), max(1, _BATCH // groups)
    return (min(size, resamples - done) for done in range(0, resamples, size))


def _middle(estimate: float, draws: Floats, level: float) -> Interval:
    tail = (1 - inputs.as_share(level, "level")) / 2
    low, high = np.quantile(draws, [tail, 1 - tail])
    return Interval(float(estimate), float(low), float(high))
