"""Decisions beyond one threshold: choosing among several actions, or under a capacity limit."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise
from numbers import Real
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _validation
from ._errors import InputError
from ._float_comparison import bin_indices
from ._validation import Flags, Floats
from .thresholds import Sweep


class Band(NamedTuple):
    """The range of probabilities in which one action has the lowest expected cost.

    Parameters
    ----------
    action : str
        The action's name.
    low, high : float
        The ends of the range. A probability on a boundary belongs to the band above it.
    """

    action: str
    low: float
    high: float


@dataclass(frozen=True, kw_only=True)
class Actions:
    """A table of what each action costs, which finds the best action for a probability.

    Parameters
    ----------
    if_positive : dict of str to float
        Each action's cost when the row is positive. Write a gain as a negative cost.
    if_negative : dict of str to float
        The same actions' costs when the row is negative.

    Examples
    --------
    >>> actions = Actions(if_positive={"wait": 3, "act": 0}, if_negative={"wait": 0, "act": 1})
    >>> actions.best([0.1, 0.25, 0.9]).tolist()
    ['wait', 'act', 'act']
    """

    if_positive: Mapping[str, float]
    if_negative: Mapping[str, float]

    def __post_init__(self) -> None:
        for side in ("if_positive", "if_negative"):
            costs = getattr(self, side)
            if not isinstance(costs, Mapping) or not costs:
                raise InputError(f"{side} must be a dict of costs, such as {{'refer': 3}}.")
            costs = {
                _validation.as_builtin(name): _validation.as_builtin(costs[name]) for name in costs
            }
            for action, cost in costs.items():
                if not isinstance(action, str):
                    raise InputError(f"Name each action with text, as in '{action}', in {side}.")
                if not isinstance(cost, Real) or isinstance(cost, bool) or not math.isfinite(cost):
                    raise InputError(f"{side}[{action!r}] must be a finite number, not {cost!r}.")
            object.__setattr__(self, side, costs)
        if unpaired := self.if_positive.keys() ^ self.if_negative.keys():
            raise InputError(
                f"{min(unpaired)!r} has only one cost. "
                "Name each action in both if_positive and if_negative."
            )

    @_validation.ignoring_underflow
    def expected_costs(self, probabilities: ArrayLike) -> dict[str, Floats]:
        """Return each action's expected cost at each probability.

        Parameters
        ----------
        probabilities : array-like
            For each row, the predicted probability that it is positive, from 0 to 1.

        Returns
        -------
        dict of str to ndarray
            For each action, p × its cost if positive + (1 − p) × its cost if negative.

        Examples
        --------
        >>> Actions(if_positive={"wait": 8}, if_negative={"wait": 0}).expected_costs([0.25])
        {'wait': array([2.])}
        """
        p = _validation.as_probabilities(probabilities).astype(float)
        return {
            action: p * float(self.if_positive[action]) + (1 - p) * float(self.if_negative[action])
            for action in self.if_positive
        }

    @property
    def bands(self) -> list[Band]:
        """The `(action, low, high)` ranges from probability 0 to 1, for each action that wins."""
        lines = [_CostLine.of(action, self) for action in self.if_positive]
        bands, low = [], Fraction(0)
        while low < 1:
            # The lowest line at `low` stays best until a line with a smaller slope crosses it.
            best = min(lines, key=lambda line: (line.cost_at(low), line.slope))
            high = min([Fraction(1), *(best.crossing(x) for x in lines if x.slope < best.slope)])
            bands.append(Band(best.action, float(low), float(high)))
            low = high
        return bands

    def best(self, probabilities: ArrayLike) -> NDArray[np.str_]:
        """Return the action with the lowest expected cost for each row.

        Parameters
        ----------
        probabilities : array-like
            For each row, the predicted probability that it is positive, from 0 to 1.

        Returns
        -------
        ndarray of str
            One action for each row. On a boundary between bands, the band above wins.
        """
        actions, lows, _ = zip(*self.bands, strict=True)
        band = bin_indices(_validation.as_probabilities(probabilities), np.array(lows[1:]))
        return np.array(actions)[band]

    def cost(self, labels: ArrayLike, chosen: ArrayLike, *, positive: object = None) -> float:
        """Return the total cost of the chosen actions, given the true labels.

        Parameters
        ----------
        labels : array-like
            The true class of each row: 0/1, booleans, or any two values if `positive` is given.
        chosen : array-like of str
            The action taken for each row, such as the result of `best`.
        positive : optional
            The label of the positive class, such as "spam". Needed unless labels are 0/1 or
            booleans.

        Returns
        -------
        float
            The sum of the rows' costs.

        Examples
        --------
        >>> actions = Actions(if_positive={"wait": 3, "act": 0}, if_negative={"wait": 0, "act": 1})
        >>> actions.cost([1, 0], ["wait", "act"])
        4.0
        """
        values, taken = _validation.columns(labels=labels, chosen=chosen)
        actual = _validation.as_flags(values, "labels", positive)
        total = 0.0
        for row, (action, is_positive) in enumerate(zip(taken.tolist(), actual, strict=True)):
            if action not in self.if_positive:
                raise InputError(
                    f"chosen has {action!r} in row {row} (counting from 0). "
                    f"Choose from {list(self.if_positive)}."
                )
            total += float(self.if_positive[action] if is_positive else self.if_negative[action])
        return total


class _CostLine(NamedTuple):
    """An action's expected cost, as a straight line against the probability.

    It uses exact fractions, so that rounding cannot separate lines that meet at one point.
    """

    action: str
    intercept: Fraction
    slope: Fraction

    @classmethod
    def of(cls, action: str, actions: Actions) -> _CostLine:
        intercept = Fraction(str(actions.if_negative[action]))
        return cls(action, intercept, Fraction(str(actions.if_positive[action])) - intercept)

    def cost_at(self, probability: Fraction) -> Fraction:
        return self.intercept + self.slope * probability

    def crossing(self, other: _CostLine) -> Fraction:
        return (other.intercept - self.intercept) / (self.slope - other.slope)


def envelope(actions: Actions) -> tuple[Floats, Floats]:
    """Return the vertices of the lower envelope of the actions' expected costs.

    Parameters
    ----------
    actions : Actions
        The cost of each action for a positive and for a negative.

    Returns
    -------
    probabilities : ndarray
        0, each probability at which the best action changes, and 1.
    costs : ndarray
        The lowest expected cost at each of those probabilities.
    """
    corners = np.array([*(band.low for band in actions.bands), 1])
    return corners, np.min([*actions.expected_costs(corners).values()], axis=0)


def counts_by_action(curve: Sweep, actions: Actions) -> dict[str, tuple[int, int]]:
    """Return how many positives and negatives `actions.best` assigns to each action.

    Parameters
    ----------
    curve : Sweep
        The result of `cl.sweep` on labels and probabilities.
    actions : Actions
        The cost of each action for a positive and for a negative.

    Returns
    -------
    dict of str to tuple
        Maps each action to `(positives, negatives)`.
    """
    names, lows, _ = zip(*actions.bands, strict=True)
    counts = dict.fromkeys(actions.if_positive, (0, 0))
    tables = pairwise(map(curve.at, [*lows, math.inf]))
    for action, (from_low, from_high) in zip(names, tables, strict=True):
        counts[action] = (from_low.tp - from_high.tp, from_low.fp - from_high.fp)
    return counts


def top_k(scores: ArrayLike, k: int) -> Flags:
    """Return flags for the k rows with the highest scores.

    Unlike a threshold, this splits a tie so as not to exceed k. The earlier row is flagged.

    Parameters
    ----------
    scores : array-like
        The model's score for each row. A higher score means more likely positive.
    k : int
        How many rows to flag. If there are fewer rows, all are flagged.

    Returns
    -------
    ndarray of bool
        True for each flagged row.

    Examples
    --------
    >>> top_k([0.2, 0.9, 0.2, 0.1], 2).tolist()
    [True, True, False, False]
    """
    values = _validation.as_scores(_validation.columns(scores=scores)[0])
    k = _validation.as_count(k, "k")
    flagged = np.zeros(len(values), dtype=bool)
    flagged[np.argsort(-values, kind="stable")[:k]] = True
    return flagged
