"""The report's inputs: validated, sorted into a canonical order, and split for testing."""

from __future__ import annotations

from dataclasses import dataclass
from numbers import Real
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from course_lib import _validation
from course_lib._errors import InputError
from course_lib._validation import Counts, Flags, Floats

from .policy_costs import CostedRows, weights_for_prevalence
from .reading.times import order_in_time

MIN_ROWS_PER_CLASS = 5  # Needed to choose a threshold, and again to test it.
MAX_GROUPS = 1000


class Categories(NamedTuple):
    """A column of groups or times: the distinct values in order, and each row's index into them."""

    names: list[Any]
    codes: Counts


@dataclass(frozen=True, kw_only=True, eq=False)
class ReportInputs:
    """The validated arguments of `decision_report`, without any rows of weight 0."""

    rows: CostedRows
    scores: Floats
    is_test: Flags | None  # None under cross-validation, which tests every row.
    costs: tuple[Any, Any]  # (fn_cost, fp_cost). A cost that varies by row is None.
    prevalence_from: Literal["rows", "weights", "given"]
    capacity_share: float | None  # The share of the cases that can be flagged.
    rival: Floats | None
    groups: Categories | None
    time: Categories | None


def prepare_inputs(
    labels: ArrayLike,
    scores: ArrayLike,
    costs: dict[str, Any],
    optional: dict[str, Any],
    *,
    prevalence: float | None,
    capacity: float | None,
    positive: object,
) -> ReportInputs:
    """Return the validated inputs.

    `optional` holds whichever of weights, test_rows, time, groups and rival were given.
    """
    _refuse_conflicting_options(optional, prevalence)
    _validation.columns(
        labels=labels, scores=scores, **_validation.cost_columns(**costs), **optional
    )
    actual, values = _validation.labels_and_scores(labels, scores, positive)
    weights = _validation.as_weights(optional.get("weights"))
    weights = np.ones(len(actual)) if weights is None else weights
    fn_cost, fp_cost = _validation.costs_by_row(**costs)
    costs_per_case = np.where(actual, fn_cost, fp_cost)
    rival = (
        _validation.one_or_more_scores(optional["rival"], "rival") if "rival" in optional else None
    )
    groups = _groups(optional["groups"]) if "groups" in optional else None
    time = _times(optional["time"]) if "time" in optional else None

    group_codes = groups.codes if groups else None
    order = _canonical_order(actual, values, weights, costs_per_case, rival, group_codes)
    order = order[weights[order] > 0]
    actual, weights, costs_per_case = actual[order], weights[order], costs_per_case[order]
    groups, time = (column and _select_rows(column, order) for column in (groups, time))

    is_test = later_half(time.codes) if time else None
    if "test_rows" in optional:
        is_test = _validation.columns(test_rows=optional["test_rows"])[0][order]
    _refuse_too_few(actual, is_test, "time" if time else "test_rows")
    if prevalence is not None:
        for part in [slice(None)] if is_test is None else [is_test, ~is_test]:
            weights[part] = weights_for_prevalence(actual[part], prevalence)
    error_costs = _validation.as_error_costs(costs_per_case, weights)
    if not (error_costs[actual].any() and error_costs[~actual].any()):
        raise InputError(
            "fn_cost and fp_cost must both be above 0. If one mistake is free, then flagging "
            "nobody or everyone is free too, and no model is needed."
        )
    return ReportInputs(
        rows=CostedRows(
            actual=actual,
            weights=weights,
            error_costs=error_costs,
            prevalence_is_known=bool(prevalence),
        ),
        scores=values[order],
        is_test=is_test,
        costs=(None if np.ndim(fn_cost) else fn_cost, None if np.ndim(fp_cost) else fp_cost),
        prevalence_from="given" if prevalence else "weights" if "weights" in optional else "rows",
        capacity_share=None if capacity is None else _capacity_share(capacity, weights.sum()),
        rival=None if rival is None else rival[order],
        groups=groups,
        time=time,
    )


def later_half(time: Counts) -> Flags:
    """Return True for about the later half of the rows, keeping rows with equal times together."""
    cumulative = np.bincount(time).cumsum()
    return time > np.argmin(np.abs(cumulative - len(time) / 2) + len(time) * (cumulative == 0))


def rows_by_group(codes: Counts) -> list[Counts]:
    """Return each group's row indices, up to the last group that has any rows."""
    return np.split(np.argsort(codes, kind="stable"), np.bincount(codes).cumsum()[:-1])


def _refuse_conflicting_options(optional: dict[str, Any], prevalence: float | None) -> None:
    if prevalence is not None and "weights" in optional:
        raise InputError(
            "Give weights= or prevalence=, but not both. The weights already fix the prevalence."
        )
    if "test_rows" in optional and "time" in optional:
        raise InputError("Give test_rows= or time=, but not both. Each says which rows to test on.")
    if (
        "test_rows" in optional
        and _validation.columns(test_rows=optional["test_rows"])[0].dtype != bool
    ):
        raise InputError(
            "test_rows must be True or False for each row, not row numbers or 0 and 1. "
            "Use a comparison, such as month >= 7."
        )


def _canonical_order(*columns: Any) -> Counts:
    """Return indices that sort the rows by every column, so that input order has no effect."""
    varying = [key for key in columns[1:] if key is not None and key.min() < key.max()]
    return np.lexsort([*varying[::-1], columns[0]])


def _groups(groups: ArrayLike) -> Categories:
    names, codes = _validation.as_groups(groups)
    if len(names) > MAX_GROUPS:
        raise InputError(
            f"groups has {len(names):,} values, over the limit of {MAX_GROUPS:,}. Name a column "
            "with a few kinds of case, such as a region, and not an ID or an amount."
        )
    return Categories(names, codes)


def _times(time: ArrayLike) -> Categories:
    names, codes = _validation.as_groups(time, "time")
    if not isinstance(names[0], str) or _validation.is_ordered(time):
        return Categories(names, codes)
    rank = order_in_time(names)
    return Categories([names[i] for i in np.unique(rank, return_index=True)[1]], rank[codes])


def _select_rows(column: Categories, rows: Counts) -> Categories:
    """Return the column for only these rows, dropping categories that no longer occur."""
    used_codes, codes = np.unique(column.codes[rows], return_inverse=True)
    return Categories([column.names[code] for code in used_codes], codes)


def _capacity_share(capacity: float, cases: float) -> float:
    """Return the capacity as a share of the cases. It may be given as a share or a count."""
    if isinstance(capacity, Real) and 0 < capacity < 1:
        return float(capacity)
    try:
        return min(1.0, _validation.as_count(capacity, "capacity", minimum=1) / float(cases))
    except (ValueError, OverflowError):
        raise InputError(
            f"capacity is {capacity!r:.60}. Give the number of these cases that can be flagged, "
            "such as 500, or their share, such as 0.02."
        ) from None


def _refuse_too_few(actual: Flags, is_test: Flags | None, split_argument: str) -> None:
    for name, members in (("positive", actual), ("negative", ~actual)):
        total = np.count_nonzero(members)
        if total < 2 * MIN_ROWS_PER_CLASS:
            raise InputError(
                f"Too few {name} rows for a report: {total} of {len(actual):,}. It needs "
                f"{MIN_ROWS_PER_CLASS} to choose a threshold and {MIN_ROWS_PER_CLASS} more to test "
                "it, and far more to be sure. Check the labels, or gather more rows."
            )
        to_test = total // 2 if is_test is None else np.count_nonzero(members & is_test)
        if min(to_test, total - to_test) < MIN_ROWS_PER_CLASS:
            raise InputError(
                f"{split_argument} leaves {total - to_test:,} {name} rows to choose a threshold "
                f"and {to_test:,} to test it. Each part needs {MIN_ROWS_PER_CLASS} or more."
            )
