"""Estimating the true share of positives when an imperfect judge labelled the rows."""

from __future__ import annotations

import math
from numbers import Real

import numpy as np
from numpy.typing import ArrayLike

from . import _validation
from ._errors import InputError
from .intervals import Interval, difference_interval, wilson
from .metrics import Confusion, confusion

# The level of the test that rejects an impossible share. It is high so that sampling error alone
# seldom causes a rejection, even when the true rate is 0 or 1.
_REJECTION_LEVEL = 0.999


def corrected_rate(
    judged: ArrayLike,
    *,
    labels: ArrayLike,
    predictions: ArrayLike,
    level: float = 0.95,
    positive: object = None,
) -> Interval:
    """Return the true share of positives among rows labelled by an imperfect judge.

    This is the Rogan-Gladen correction: (share flagged − FPR) / (TPR − FPR). It assumes that the
    judge has the same sensitivity and specificity on the judged rows as on the labelled ones.

    Parameters
    ----------
    judged : array-like
        The judge's yes/no verdict on each row whose true class is unknown.
    labels : array-like
        The true classes of other rows. These rows may be selected by label, but not by verdict.
    predictions : array-like
        The judge's verdicts on those labelled rows.
    level : float, default 0.95
        The confidence level of the interval, above 0 and below 1.
    positive : optional
        The label of the positive class, such as "pass". Needed unless labels are 0/1 or booleans.
        All three columns must then use the same two values.

    Returns
    -------
    Interval
        `(estimate, low, high)`, each from 0 to 1.

    Raises
    ------
    ValueError
        If the judge is no better than chance, or flags a share that no true rate could explain.

    Examples
    --------
    >>> labels = [1] * 100 + [0] * 100
    >>> predictions = [1] * 95 + [0] * 5 + [1] * 45 + [0] * 55
    >>> f"{corrected_rate([1] * 800 + [0] * 200, labels=labels, predictions=predictions):.2f}"
    '0.70 (0.60 to 0.82)'
    """
    if isinstance(_validation.as_builtin(judged), Real):
        raise InputError(
            "judged takes a verdict for each row, not one number, since the interval depends on "
            "how many rows there are. For 80 passes in 100, give [1] * 80 + [0] * 20."
        )
    table = confusion(labels, predictions, positive=positive)
    _refuse_if_useless(table)
    # Validate the verdicts against a negative label, so that they must spell that class alike.
    (known,), (verdicts,) = _validation.columns(labels=labels), _validation.columns(judged=judged)
    negatives = known[~_validation.as_flags(known, "labels", positive)][:1].repeat(len(verdicts))
    _, flagged = _validation.labels_and_predictions(negatives, verdicts, positive, "judged")
    return corrected_from_share(
        float(np.mean(flagged)), len(flagged), table, _validation.as_proportion(level, "level")
    )


def corrected_from_share(
    flagged: float, rows: int, table: Confusion, level: float = 0.95
) -> Interval:
    """Return the result of `corrected_rate`, given a share and a confusion matrix.

    Parameters
    ----------
    flagged : float
        The share of the judged rows that the judge flagged. An impossible share is a ValueError.
    rows : int
        The number of judged rows.
    table : Confusion
        The judge's results on labelled rows, which must be better than chance.
    level : float, default 0.95
        The confidence level of the interval, above 0 and below 1.

    Returns
    -------
    Interval
        For the true share of positives.
    """
    _refuse_if_impossible(flagged, rows, table)
    return rogan_gladen(flagged, rows, table, level)


def rogan_gladen(flagged: float, rows: int, table: Confusion, level: float = 0.95) -> Interval:
    """Return the Rogan-Gladen estimate and its interval, without rejecting an impossible share.

    Parameters
    ----------
    flagged : float
        The share of the judged rows that the judge flagged.
    rows : int
        The number of judged rows.
    table : Confusion
        The judge's results on labelled rows, which must be better than chance.
    level : float, default 0.95
        The confidence level of the interval, above 0 and below 1.

    Returns
    -------
    Interval
        For the true share of positives, from 0 to 1.
    """
    observed, fpr, tpr = flag_rate_intervals(flagged, rows, table, level)
    estimate = (observed.estimate - fpr.estimate) / (tpr.estimate - fpr.estimate)
    low = _lower_limit(observed, fpr, tpr)
    # The upper limit for the positives is 1 minus the lower limit for the negatives.
    high = 1 - _lower_limit(_complement(observed), _complement(tpr), _complement(fpr))
    # Rounding could otherwise leave the estimate just outside its interval.
    return Interval(estimate, min(low, estimate), max(high, estimate))


def flag_rate_intervals(
    flagged: float, rows: int, table: Confusion, level: float = 0.95
) -> tuple[Interval, Interval, Interval]:
    """Return Wilson's intervals for the three rates that the correction uses.

    Parameters
    ----------
    flagged : float
        The share of the judged rows that the judge flagged.
    rows : int
        The number of judged rows.
    table : Confusion
        The judge's results on labelled rows.
    level : float, default 0.95
        The confidence level of the interval, above 0 and below 1.

    Returns
    -------
    observed, fpr, tpr : Interval
        The share flagged, clipped to lie between the other two; the judge's false-positive rate;
        and its true-positive rate.
    """
    fpr = wilson(table.fp, table.fp + table.tn, level)
    tpr = wilson(table.tp, table.tp + table.fn, level)
    # The expected share lies between FPR and TPR. Clipping the share keeps the estimate within 0
    # to 1. Clipping the final interval instead could leave it with no width.
    possible = min(max(flagged, fpr.estimate), tpr.estimate)
    return wilson(possible * rows, rows, level)._replace(estimate=possible), fpr, tpr


def _lower_limit(observed: Interval, fpr: Interval, tpr: Interval) -> float:
    """Return the lowest true rate p that is consistent with the observed share.

    The observed share is `excess - p * slope` above the share expected at p. The three margins
    combine as a root sum of squares, so p solves this quadratic:

        (excess - p * slope)² = observed_margin² + ((1 - p) * fpr_margin)² + (p * tpr_margin)²
    """
    excess, slope = observed.estimate - fpr.estimate, tpr.estimate - fpr.estimate
    observed_margin = observed.estimate - observed.low
    fpr_margin, tpr_margin = fpr.high - fpr.estimate, tpr.high - tpr.estimate
    a = slope**2 - fpr_margin**2 - tpr_margin**2
    b = excess * slope - fpr_margin**2
    c = excess**2 - fpr_margin**2 - observed_margin**2
    return c / (b + math.sqrt(max(0, b**2 - a * c))) if c > 0 else 0.0


def _complement(share: Interval) -> Interval:
    return Interval(1 - share.estimate, 1 - share.high, 1 - share.low)


def _refuse_if_useless(table: Confusion) -> None:
    """Raise ValueError if the labelled rows lack a class, or the judge is no better than chance."""
    if table.prevalence in (0, 1):
        kind, rate = (
            ("negative", "specificity") if table.prevalence else ("positive", "sensitivity")
        )
        raise InputError(
            f"labels has no {kind} row, so the judge's {rate} cannot be measured. Label some rows "
            "of each class."
        )
    # This has the sign of sensitivity + specificity - 1, and is exact because it uses counts.
    determinant = table.tp * table.tn - table.fn * table.fp
    if determinant <= 0:
        swapped = "It does worse than chance, so check whether its verdicts are swapped. "
        advice = f"{swapped if determinant < 0 else ''}Improve the judge, or label more rows."
        raise InputError(
            f"On the labelled rows the judge is no better than chance: its sensitivity is "
            f"{table.recall:.3g} and its specificity {table.specificity:.3g}, and they must add "
            f"up to more than 1. {advice}"
        )


def _refuse_if_impossible(flagged: float, rows: int, table: Confusion) -> None:
    """Raise ValueError if the share flagged is significantly below the FPR or above the TPR."""
    observed = wilson(flagged * rows, rows, _REJECTION_LEVEL)
    _, fpr, tpr = flag_rate_intervals(flagged, rows, table, _REJECTION_LEVEL)
    if difference_interval(observed, tpr).low > 0 or difference_interval(fpr, observed).low > 0:
        raise InputError(
            f"The judge flagged a share of {flagged:.3g} of the judged rows. The labelled rows "
            f"suggest {fpr.estimate:.3g} if no row is positive and {tpr.estimate:.3g} if all "
            "are, and the gap is too large for chance. So its sensitivity or specificity is "
            "different on the judged rows. Label a sample of those rows, and use that instead."
        )
