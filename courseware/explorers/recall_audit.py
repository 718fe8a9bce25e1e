"""Lesson 14's explorer: estimating recall by retesting a sample of the unflagged rows."""

from __future__ import annotations

import math

import numpy as np
from numpy.typing import ArrayLike

from course_lib import _validation
from course_lib._errors import InputError
from course_lib._float_comparison import at_or_above
from course_lib._validation import Flags
from course_lib.intervals import Interval, wilson
from course_lib.plots.style import OUTCOME_STYLES, YELLOW

from .axes import Axis, chart
from .controls import Buttons, slider
from .explorer import Explorer
from .intervals import recall_intervals
from .marks import Area, Labels, Mark, Panel, View, rectangle

_SIZES = (50, 100, 200, 400, 800, 1600, 3200)
_AUDITS = 20
_POOLS = {1.0: "all who were not flagged", 0.25: "the quarter nearest the threshold"}
_BINS = 8


def audit(
    labels: ArrayLike, scores: ArrayLike, *, threshold: float, positive: object = None
) -> Explorer:
    """Explore how the size and the source of an audit sample affect its interval for recall.

    It simulates twenty audits, each of which retests some of the rows that were not flagged.

    Parameters
    ----------
    labels : array-like
        The true class of every row, flagged or not, so that audits can be compared with the truth.
    scores : array-like
        The model's score for each row. A higher score means more likely positive.
    threshold : float
        The lowest score that is flagged.
    positive : optional
        The label of the positive class, such as "spam". Needed unless labels are 0/1 or booleans.

    Returns
    -------
    Explorer
        An interactive figure. End a cell with it, or pass it to `display`.
    """
    actual, values = _validation.labels_and_scores(labels, scores, positive)
    flagged = at_or_above(values, _validation.as_threshold(threshold))
    if flagged.all():
        raise InputError("Every row is flagged, so none is left to audit. Raise the threshold.")
    if not (found := int(np.sum(actual & flagged))):
        raise InputError(
            "No positive row is flagged, so there is no recall to audit. Lower the threshold, "
            "or check the labels."
        )
    # Shuffled first, so that the order of the rows cannot decide among tied scores.
    rest = np.random.RandomState(0).permutation(np.flatnonzero(~flagged))
    missed = actual[rest[np.argsort(values[rest], kind="stable")[::-1]]]
    truth = found / (found + missed.sum())

    def view(size: int, pool: float) -> View:
        eligible, rng = missed[: math.ceil(pool * len(missed))], np.random.RandomState(size)
        cases = rng.hypergeometric(eligible.sum(), np.sum(~eligible), size, _AUDITS)
        intervals = [_recall(found, len(missed), wilson(count, size)) for count in cases]
        covered = sum(low <= truth <= high for _, low, high in intervals)
        return View(
            (recall_intervals(intervals, truth, "audits"), _misses_panel(missed, pool)),
            f"Each audit retests {size:,} of the {len(missed):,} people who were not flagged. Of "
            f"these {_AUDITS} audits, {np.sum(cases == 0)} found no case, and {covered} gave an "
            f"interval that contains the true recall of {truth:.2f}. A typical interval has a "
            f"width of {np.median([high - low for _, low, high in intervals]):.2f}.",
        )

    most = math.ceil(min(_POOLS) * len(missed))
    sizes = [min(size, most) for size in _SIZES]
    return Explorer(
        view,
        alt="Confidence intervals for recall from twenty audits, with a line at the true recall. "
        "Beside them, bars count the missed cases by their distance from the threshold. Shading "
        "marks the people whom the audits sample.",
        size=slider("People audited", sizes, sizes[1]),
        pool=Buttons("Sampled from", _POOLS, 1.0),
    )


def _recall(found: int, unflagged: int, share_missed: Interval) -> Interval:
    """Return the interval for recall, given one for the unflagged rows' share of positives."""
    estimate, high, low = (found / (found + unflagged * share) for share in share_missed)
    return Interval(estimate, low, high)


def _misses_panel(missed: Flags, pool: float) -> Panel:
    """Return a histogram of the misses by rank. `missed` is ordered by descending score."""
    counts = np.bincount(np.flatnonzero(missed) * _BINS // len(missed), minlength=_BINS)
    x_axis = Axis("people not flagged, sorted by score", 0, 1, {0: "highest", 1: "lowest"})
    y_axis = Axis.linear("missed cases", 0, 1.2 * max(5, counts.max()))
    bars = (
        rectangle((n + 0.1) / _BINS, 0, (n + 0.9) / _BINS, count / y_axis.high)
        for n, count in enumerate(counts)
    )
    marks: tuple[Mark, ...] = (
        Area(*rectangle(0, 0, pool, 1), YELLOW, 0.25),
        Labels(x_axis(pool / 2), [950], ["sampled"]),
        *(Area(*bar, OUTCOME_STYLES["fn"].colour) for bar in bars),
    )
    return chart(x_axis, y_axis, marks, width=360, title="Where the missed cases are")
