"""Validation of two-class labels and predictions, which become True for the positive class."""

from __future__ import annotations

from enum import Enum
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .._errors import InputError
from .arrays import Flags, Floats, columns, describe_first, refuse_missing, show
from .builtin_values import as_builtin
from .numeric_columns import as_probabilities, as_scores


def labels_and_scores(
    labels: ArrayLike, scores: ArrayLike, positive: object = None, name: str = "scores"
) -> tuple[Flags, Floats]:
    """Return the labels as booleans and the scores as finite floats."""
    actual, values = columns(labels=labels, **{name: scores})
    return as_flags(actual, "labels", positive), as_scores(values, name)


def labels_and_probabilities(
    labels: ArrayLike, probabilities: ArrayLike, positive: object = None
) -> tuple[Flags, Floats]:
    """Return the labels as booleans and the probabilities as floats from 0 to 1."""
    actual, values = labels_and_scores(labels, probabilities, positive, "probabilities")
    return actual, as_probabilities(values)


def labels_and_predictions(
    labels: ArrayLike, predictions: ArrayLike, positive: object = None, name: str = "predictions"
) -> tuple[Flags, Flags]:
    """Return the labels and the predictions as booleans, checking that they use the same values."""
    actual, predicted = columns(labels=labels, **{name: predictions})
    is_positive = as_flags(actual, "labels", positive)
    # `scores >= threshold` means "flagged" whatever the labels call the positive class.
    says_flagged = predicted.dtype == bool
    if says_flagged and as_builtin(positive) == 0:
        raise InputError(
            f"With positive={show(positive)}, a prediction of True could mean flagged, or class "
            f"1. Pass labels == {show(positive)}, leave out positive=, and let True mean flagged."
        )
    if positive is None or says_flagged:
        return is_positive, as_flags(predicted, name)
    flagged = as_flags(predicted, name, positive)
    negative = [*actual[~is_positive][:1], *predicted[~flagged][:1]]
    if len(negative) == 2 and negative[0] != negative[1]:
        raise InputError(
            f"The labels call the negative class {show(negative[0])}, but {name} has "
            f"{describe_first(predicted, ~flagged)}. Use the same two values in both."
        )
    return is_positive, flagged


def as_flags(values: NDArray[Any], name: str, positive: object = None) -> Flags:
    """Return True for each row of the positive class."""
    refuse_missing(values, name)
    if positive is not None:
        return _match_positive(values, name, positive)
    if values.dtype == bool:
        return values
    ones = values == 1
    if values.dtype.kind in "iuf" and np.count_nonzero(values) == np.count_nonzero(ones):
        return ones
    invalid = ~ones & (values != 0)
    if not invalid.any():
        return ones
    if len(set(values.tolist())) <= 2:
        advice = "Say which value is the positive class with positive=..."
    else:
        advice = (
            "There are over two values. Leave out rows with no label, and recode the rest as 1 "
            "(positive) and 0 (negative). To keep several classes, use cl.multiclass."
        )
    if values.dtype.kind == "f" and np.any(values != np.round(values)):
        advice = "These look like scores. " + (
            "Labels come first, then scores."
            if name == "labels"
            else "Turn them into predictions with scores >= threshold."
        )
    raise InputError(
        f"{name} must be 0/1 or True/False, but has {describe_first(values, invalid)}. {advice}"
    )


def _match_positive(values: NDArray[Any], name: str, given: object) -> Flags:
    """Return True where a value equals the `given` positive label. Only two values are allowed."""
    positive = as_builtin(given)
    if np.ndim(positive) != 0:
        raise InputError(f"positive= takes one label, but got {positive!r}.")
    matches: Flags = values == positive
    negative = values[np.argmin(matches)]
    if not matches.any() and isinstance(negative, str) != isinstance(positive, str):
        raise InputError(
            f"positive={show(positive)} cannot match {name} such as {show(negative)}: one is "
            "text and the other is not. Write both in the same way."
        )
    invalid = ~matches & (values != negative)
    if invalid.any():
        cause = "a third value" if matches.any() else "no row of that class, and two others"
        raise InputError(
            f"With positive={show(positive)}, {name} has {cause}: {show(negative)}, and "
            f"{describe_first(values, invalid)}. Check the spelling, and keep to the same two "
            "values throughout."
        )
    if not matches.any() and name == "labels":
        _refuse_misspelt_class(as_builtin(negative), given)
    return matches


def _refuse_misspelt_class(only: object, positive: object) -> None:
    """Raise ValueError if the only label present looks like another spelling of `positive`."""
    if isinstance(positive, Enum) and only not in map(as_builtin, type(positive)):
        raise InputError(
            f"labels has only {show(only)}, which is no value of {type(positive).__name__}. "
            "np.array and np.where garble an Enum's members, so give them each member's .value."
        )
    if str(only).strip().casefold() == str(as_builtin(positive)).strip().casefold():
        raise InputError(
            f"labels has only {show(only)}, but positive={show(positive)}. Spell both in one way."
        )
