"""The door: every array and number is checked here once, so that the rest can trust it."""

from __future__ import annotations

import math
from numbers import Integral, Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Flags = NDArray[np.bool_]
Floats = NDArray[np.floating[Any]]
Counts = NDArray[np.int64]

# Above this, neighbouring whole numbers become the same float.
_LARGEST_EXACT_INTEGER = 2**53
# Above this, a total over many rows could overflow to infinity.
_LARGEST_COST = 1e300


def labels_and_scores(
    labels: ArrayLike, scores: ArrayLike, positive: object = None
) -> tuple[Flags, Floats]:
    actual, values = columns(labels=labels, scores=scores)
    return as_flags(actual, "labels", positive), as_scores(values)


def labels_and_predictions(
    labels: ArrayLike, predictions: ArrayLike, positive: object = None
) -> tuple[Flags, Flags]:
    actual, predicted = columns(labels=labels, predictions=predictions)
    is_positive = as_flags(actual, "labels", positive)
    # `scores >= threshold` means "flagged" whatever the labels call the positive class.
    says_flagged = predicted.dtype == bool and actual.dtype != bool
    if says_flagged and positive == 0:
        raise ValueError(
            "With positive=0, a prediction of True could mean flagged, or class 1. "
            "Give the predictions as 0 and 1, or pass labels == 0 and leave out positive=."
        )
    if positive is None or says_flagged:
        return is_positive, as_flags(predicted, "predictions")
    flagged = as_flags(predicted, "predictions", positive)
    negative = [*actual[~is_positive][:1], *predicted[~flagged][:1]]
    if len(negative) == 2 and negative[0] != negative[1]:
        raise ValueError(
            f"The labels call the negative class {_show(negative[0])}, but predictions has "
            f"{_first(predicted, ~flagged)}. Use the same two values in both."
        )
    return is_positive, flagged


def columns(**named: ArrayLike) -> list[NDArray[Any]]:
    """Flat arrays whose rows line up."""
    arrays = {name: _flat(values, name) for name, values in named.items()}
    if len({len(array) for array in arrays.values()}) > 1:
        lengths = " and ".join(f"{name} has {len(array)}" for name, array in arrays.items())
        raise ValueError(
            f"The lengths differ: {lengths} rows. Each row needs one of each; "
            "check that they come from the same split."
        )
    indexes: list[Any] = [getattr(values, "index", None) for values in named.values()]
    indexes = [index for index in indexes if hasattr(index, "equals")]
    if any(not index.equals(indexes[0]) for index in indexes):
        raise ValueError(
            f"{' and '.join(named)} have different pandas indexes, so their rows may not line up. "
            "Match them by index with .reindex(...), or by position with .to_numpy()."
        )
    return list(arrays.values())


def as_flags(values: NDArray[Any], name: str, positive: object = None) -> Flags:
    """True for each row of the positive class."""
    refuse_missing(values, name)
    if positive is not None:
        return _named_class(values, name, positive)
    if values.dtype == bool:
        return values
    ones = values == 1
    if values.dtype.kind in "iuf" and np.count_nonzero(values) == np.count_nonzero(ones):
        return ones
    strangers = ~ones & (values != 0)
    if not strangers.any():
        return ones
    if len(set(values.tolist())) <= 2:
        way_out = "Say which value is the positive class with positive=..."
    else:
        way_out = "There are over two values, so recode them as 1 (positive) and 0 (negative)."
    if values.dtype.kind == "f" and np.any(values != np.round(values)):
        way_out = "These look like scores. " + (
            "Labels come first, then scores."
            if name == "labels"
            else "Turn them into predictions with scores >= threshold."
        )
    raise ValueError(
        f"{name} must be 0/1 or True/False, but has {_first(values, strangers)}. {way_out}"
    )


def as_scores(values: NDArray[Any], name: str = "scores") -> Floats:
    """Finite floats. Floats keep their width, so comparisons agree with NumPy's own."""
    if values.dtype.kind not in "biuf":
        refuse_missing(values, name)
        strangers = np.array([not isinstance(v, Real | np.bool_) for v in values.tolist()])
        if strangers.any() or values.dtype.kind != "O":
            raise ValueError(
                f"{name} must be numbers, but has {_first(values, strangers)}. "
                "Convert them first, for instance with np.array(values, dtype=float)."
            )
    if values.dtype.kind in "iuO":
        huge = (values > _LARGEST_EXACT_INTEGER) | (values < -_LARGEST_EXACT_INTEGER)
        huge[huge] = [isinstance(value, Integral) for value in values[huge]]
        if huge.any():
            raise ValueError(
                f"{name} has {_first(values, huge)}, too large to tell from its neighbours as a "
                "float. Subtract the smallest value from all of them, or use their ranks."
            )
    floats = values if values.dtype.kind == "f" else values.astype(float)
    finite = np.isfinite(floats)
    if not finite.all():
        raise ValueError(
            f"{name} must be finite numbers, but has {_first(floats, ~finite)}. "
            "Give that row a real value, or leave it out of every array."
        )
    return floats


def one_or_more_scores(values: Any, name: str = "scores") -> Floats:
    """One number or a column of them, always returned as a column."""
    single = np.isscalar(values) or getattr(values, "ndim", None) == 0
    return as_scores(_flat([values] if single else values, name), name)


def as_probabilities(values: ArrayLike) -> Floats:
    floats = one_or_more_scores(values, "probabilities").astype(float)
    outside = (floats < 0) | (floats > 1)
    if outside.any():
        raise ValueError(
            f"probabilities must lie between 0 and 1, but has {_first(floats, outside)}. "
            "Divide percentages by 100; turn other scores into probabilities with recalibrate."
        )
    return floats


def as_threshold(threshold: float) -> float:
    if not isinstance(threshold, Real) or math.isnan(threshold):
        raise ValueError(f"threshold must be one number, such as 0.5, but is {_show(threshold)}.")
    return threshold


def as_cost(cost: float, name: str) -> float:
    if not isinstance(cost, Real) or not 0 <= cost < math.inf:
        raise ValueError(f"{name} must be a finite number, 0 or more, but is {_show(cost)}.")
    if int(cost) > _LARGEST_COST:
        raise ValueError(f"{name} is over {_LARGEST_COST}. Give it in larger units.")
    # Whole costs give whole totals, while they are too small to overflow a count.
    return int(cost) if isinstance(cost, Integral) and cost < 2**31 else float(cost)


def as_costs(fn_cost: float, fp_cost: float) -> tuple[float, float]:
    return as_cost(fn_cost, "fn_cost"), as_cost(fp_cost, "fp_cost")


def as_count(count: float, name: str, least: int = 0) -> int:
    if not isinstance(count, Real) or not least <= count < math.inf or count != int(count):
        raise ValueError(f"{name} must be a whole number, {least} or more, but is {_show(count)}.")
    return int(count)


def as_share(share: float, name: str) -> float:
    if not isinstance(share, Real) or not 0 < share < 1:
        raise ValueError(
            f"{name} must be above 0 and below 1, but is {_show(share)}. Write 5 % as 0.05."
        )
    return float(share)


def as_array(values: Any, name: str) -> NDArray[Any]:
    """Like np.asarray, but a missing value stays missing, so that it is noticed."""
    try:
        array = np.asarray(values)
    except ValueError:
        raise ValueError(f"{name} has rows of different lengths. Make them all alike.") from None
    if array.dtype.kind == "U" and not isinstance(values, np.ndarray):
        return np.asarray(values, dtype=object)  # NumPy turns ["spam", nan] into ["spam", "nan"].
    if hasattr(values, "filled") and np.ma.is_masked(values):
        return np.where(values.mask, np.array(None), array)
    return array


def _flat(values: ArrayLike, name: str) -> NDArray[Any]:
    array = as_array(values, name)
    if array.ndim == 2 and array.shape[1] == 1:
        array = array[:, 0]
    if array.ndim == 0:
        raise ValueError(f"{name} must be a list or an array, not {type(values).__name__}.")
    if array.size == 0:
        raise ValueError(f"{name} is empty. Give at least one row.")
    if array.ndim > 1:
        raise ValueError(
            f"{name} has shape {array.shape}, but must be one column. If it came from "
            "predict_proba, pick the positive class's column with [:, 1]."
        )
    return array


def _named_class(values: NDArray[Any], name: str, positive: Any) -> Flags:
    if np.ndim(positive) != 0:
        raise ValueError(f"positive= takes one label, but got {positive!r}.")
    matches: Flags = values == positive
    negative = values[np.argmin(matches)]
    if not matches.any() and isinstance(negative, str) != isinstance(positive, str):
        raise ValueError(
            f"positive={_show(positive)} cannot match {name} such as {_show(negative)}: one is "
            "text and the other is not. Write both in the same way."
        )
    strangers = ~matches & (values != negative)
    if strangers.any():
        cause = "a third value" if matches.any() else "no row of that class, and two others"
        raise ValueError(
            f"With positive={_show(positive)}, {name} has {cause}: {_show(negative)}, and "
            f"{_first(values, strangers)}. Check the spelling, and keep to two label values."
        )
    return matches


def refuse_missing(values: NDArray[Any], name: str) -> None:
    if values.dtype.kind in "fmM":
        missing = np.isnan(values)
    elif values.dtype.kind == "O":
        # NaN is unequal to itself; pandas NA answers NA, which cannot be used as a bool.
        missing = np.array([v is None or str(v == v) != "True" for v in values])
    else:
        return
    if missing.any():
        raise ValueError(
            f"{name} has a missing value: {_first(values, missing)}. "
            "Fill it in, or leave that row out of every array."
        )


def _first(values: NDArray[Any], bad: Flags) -> str:
    row = int(np.argmax(bad))
    return f"{_show(values[row])} in row {row} (counting from 0)"


def _show(value: object) -> str:
    return repr(value.item() if isinstance(value, np.generic) else value)[:60]
