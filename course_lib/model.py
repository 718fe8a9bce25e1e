"""Logistic regression: the one model that the course trains."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import _validation
from ._errors import InputError
from ._validation import Floats

MAX_FEATURES = 10_000  # Each Newton step solves a square matrix of this size.
_MIN_DEVIATION = 1e-305


@dataclass(frozen=True, kw_only=True, eq=False)
class LogisticModel:
    """A fitted logistic regression. `cl.fit_logistic` makes one.

    Parameters
    ----------
    weights : ndarray
        One coefficient for each feature, in that feature's original units.
    bias : float
        The intercept.
    """

    weights: Floats
    bias: float
    _names: tuple[str, ...] = field(default=(), repr=False)  # Column names, from a data frame.

    @_validation.ignoring_underflow
    def scores(self, features: ArrayLike) -> Floats:
        """Return the model's score for each row.

        Parameters
        ----------
        features : array-like of shape (rows, features)
            The columns that the model was fitted on. They are matched by name if both tables are
            data frames, and otherwise by position.

        Returns
        -------
        ndarray
            Numbers from 0 to 1. A higher score means more likely positive.
        """
        table = _as_features(features)
        if table.shape[1] != len(self.weights):
            raise InputError(
                f"features has {table.shape[1]} columns, but the model was fitted on "
                f"{len(self.weights)}. Give the same columns in the same order."
            )
        if self._names and (names := _column_names(features)) and names != self._names:
            if {*names} != {*self._names} or len({*names}) < len(names):
                raise InputError(
                    f"features has the columns {list(names)}, but the model was fitted on "
                    f"{list(self._names)}. Rename them, or match them by position with .to_numpy()."
                )
            table = table.take([names.index(name) for name in self._names], axis=1)
        # Not `@`: BLAS may round identical rows differently, which would split their tie.
        return _sigmoid(np.sum(table * self.weights, axis=1) + self.bias)


@_validation.ignoring_underflow
def fit_logistic(
    features: ArrayLike, labels: ArrayLike, *, positive: object = None
) -> LogisticModel:
    """Return a logistic regression fitted by Newton's method.

    A light L2 penalty on the standardised coefficients keeps them finite when the classes are
    separable. The result matches scikit-learn's defaults on standardised features.

    Parameters
    ----------
    features : array-like of shape (rows, features)
        Finite numbers, with one row for each example. A 1-D array is a single feature.
    labels : array-like
        The true class of each row: 0/1, booleans, or any two values if `positive` is given.
    positive : optional
        The label of the positive class, such as "spam". Needed unless labels are 0/1 or booleans.

    Returns
    -------
    LogisticModel
        The model, with `.weights`, `.bias` and `.scores(features)`.

    Examples
    --------
    >>> model = fit_logistic([[1], [2], [3], [4]], [0, 0, 1, 1])
    >>> model.scores([[1], [4]]).round(2).tolist()
    [0.22, 0.78]
    """
    table = _as_features(features)
    _validation.as_count(table.shape[1], "The number of features", maximum=MAX_FEATURES)
    first_column = getattr(features, "iloc", table)
    _, values = _validation.columns(
        features=first_column[:, 0] if np.ndim(features) == 2 else features, labels=labels
    )
    actual = _validation.as_flags(values, "labels", positive)
    if actual.all() or not actual.any():
        raise InputError("labels has only one class. A model needs examples of both to learn.")

    standardised, mean, deviation = _standardise(table, _rounding_tolerance(features))
    design = np.column_stack([standardised, np.ones(len(table))])
    penalty = np.append(np.ones(table.shape[1]), 0)  # The bias is not penalised.

    def loss(coefficients: Floats) -> float:
        z = design @ coefficients
        return float(np.sum(np.logaddexp(0, z) - actual * z) + penalty @ coefficients**2 / 2)

    coefficients = np.zeros(design.shape[1])
    for _ in range(100):
        p = _sigmoid(design @ coefficients)
        gradient = design.T @ (p - actual) + penalty * coefficients
        step = np.linalg.solve(design.T * (p * (1 - p)) @ design + np.diag(penalty), gradient)
        # A full step can overshoot. The slack is for rounding, once the loss has levelled out.
        ceiling = loss(coefficients) * (1 + 1e-12)
        while loss(coefficients - step) > ceiling:
            step /= 2
        coefficients -= step
        if np.abs(step).max() < 1e-9:
            break
    weights = coefficients[:-1] / deviation
    bias = float(coefficients[-1] - weights @ mean)
    return LogisticModel(weights=weights, bias=bias, _names=_column_names(features))


def _standardise(table: Floats, rounding: Floats) -> tuple[Floats, Floats, Floats]:
    """Return the standardised columns, their means and their standard deviations.

    A column that varies by no more than `rounding` becomes all 0.
    """
    # Scale each column to a size near 1, so that its squares cannot overflow or underflow.
    unit = np.ldexp(1.0, np.frexp(np.abs(table).max(axis=0))[1] - 1)
    scaled = table / unit
    # 0.3 and 0.1 + 0.2 differ only by rounding, which must not be blown up into a feature.
    varies = np.ptp(scaled, axis=0) > rounding
    mean, deviation = scaled.mean(axis=0), np.where(varies, scaled.std(axis=0), 1)
    if np.any(too_small := varies & (deviation * unit < _MIN_DEVIATION)):
        raise InputError(
            f"feature {np.argmax(too_small)} varies by under {_MIN_DEVIATION}, so its weight "
            "could overflow. Give it in smaller units."
        )
    return varies * (scaled - mean) / deviation, mean * unit, deviation * unit


def _rounding_tolerance(features: ArrayLike) -> Floats:
    """Return, for each column, the relative error that a few float operations can cause."""
    types: Any = getattr(features, "dtypes", np.asarray(features).dtype)
    is_single = [dtype == np.float32 for dtype in np.atleast_1d(types)]
    return np.where(is_single, 2 * np.finfo(np.float32).eps, 256 * np.finfo(float).eps)


def _sigmoid(z: Floats) -> Floats:
    """Return 1 / (1 + exp(-z)), computed in a way that cannot overflow."""
    return np.exp(-np.logaddexp(0, -z))


def _column_names(features: ArrayLike) -> tuple[str, ...]:
    """Return a data frame's column names if all are strings, and otherwise ()."""
    names = tuple(getattr(features, "column_names", getattr(features, "columns", ())))
    return names if all(isinstance(name, str) for name in names) else ()


def _as_features(features: ArrayLike) -> Floats:
    table = _validation.as_array(features, "features")
    if table.ndim == 1:
        table = table[:, np.newaxis]
    if table.ndim != 2 or table.size == 0:
        raise InputError(
            f"features must be a table with one row for each example, but has shape {table.shape}."
        )
    checked = [_validation.as_scores(column, f"feature {i}") for i, column in enumerate(table.T)]
    return np.column_stack(checked).astype(float)
