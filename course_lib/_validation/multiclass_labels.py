"""Validation of labels and predictions with any number of classes, which become class indices."""

from __future__ import annotations

from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .._errors import InputError
from .arrays import Counts, as_array, as_column, columns, describe_first, show
from .builtin_values import as_builtin
from .groups import as_groups

MAX_CLASSES = 1_000  # The confusion matrix has the square of this many entries.


def labels_and_classes(
    labels: ArrayLike, predictions: ArrayLike
) -> tuple[list[Any], Counts, Counts]:
    """Return the labels' classes in order, and the class index of each label and prediction."""
    _refuse_table(labels, "labels")
    _refuse_table(predictions, "predictions")
    _, given = columns(labels=labels, predictions=predictions)
    classes, actual = _as_classes(labels, "labels")
    if len(classes) > MAX_CLASSES:
        raise InputError(
            f"labels has {len(classes):,} classes, over the limit of {MAX_CLASSES:,}. Check that "
            "it holds classes and not scores or IDs, or merge the rarest into one."
        )
    answers, answer_of_row = _as_classes(predictions, "predictions")
    index_of = {name: n for n, name in enumerate(classes)}
    predicted = np.array([index_of.get(answer, -1) for answer in answers])[answer_of_row]
    if (invalid := predicted < 0).any():
        unknown = answers[answer_of_row[np.argmax(invalid)]]
        raise InputError(
            f"predictions has {describe_first(given, invalid)}, but no label is of that class. "
            + _advice_on_unknown_class(unknown, classes)
        )
    return classes, actual, predicted


def class_index(name: object, classes: list[Any]) -> int:
    """Return the index of the class `name` in `classes`."""
    name = as_builtin(name)
    if not isinstance(name, str | Real) or name not in classes:
        some = ", ".join(map(show, classes[:10])) + (", ..." if len(classes) > 10 else "")
        raise InputError(f"There is no class {show(name)}. Give one of .classes: {some}.")
    return classes.index(name)


def _refuse_table(values: ArrayLike, name: str) -> None:
    if (array := as_array(values, name)).ndim == 2 and array.shape[1] > 1:
        raise InputError(
            f"{name} has shape {array.shape}, but must be one class for each row. If it has a "
            "column for each class, as probabilities do, .argmax(axis=1) finds each row's "
            "highest column. Give the classes that those columns stand for."
        )


def _as_classes(values: ArrayLike, name: str) -> tuple[list[Any], Counts]:
    classes, class_of_row = as_groups(values, name)
    is_invalid = np.array([not isinstance(each, str | Real) for each in classes])[class_of_row]
    if is_invalid.any():
        raise InputError(
            f"{name} must be numbers or text, but has "
            f"{describe_first(as_column(values, name), is_invalid)}. "
            "Give each row one class, by its number or its name."
        )
    return classes, class_of_row


def _advice_on_unknown_class(unknown: Any, classes: list[Any]) -> str:
    """Return the likely cause and fix for a predicted class that no label has."""
    if isinstance(unknown, str) != isinstance(classes[0], str):
        return (
            f"One is text and the other is not: the labels have {show(classes[0])}. Write both "
            "in the same way."
        )
    if isinstance(unknown, str):
        for name in classes:
            if str(name).strip().casefold() == unknown.strip().casefold():
                return f"The labels have {show(name)}. Spell each class in one way."
    elif unknown % 1 > 0:
        return "These look like probabilities. Give the class that was predicted for each row."
    elif any(name % 1 > 0 for name in classes):
        return "The labels look like probabilities. Give each row's actual class first."
    return (
        "If it is a real class, it has no recall here: add rows that belong to it. If it stands "
        "for no answer, leave those rows out of both arrays, and report their share."
    )
