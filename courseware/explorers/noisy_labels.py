"""Lesson 13's explorer: what sets the width of the interval for a judge's corrected rate."""

from __future__ import annotations

from functools import cache

import numpy as np

from course_lib import _validation
from course_lib._errors import InputError
from course_lib.intervals import Interval
from course_lib.metrics import Confusion
from course_lib.noisy_labels import corrected_from_share, flag_rate_intervals
from course_lib.plots.style import INK, MUTED, SERIES_COLOURS

from .axes import Axis, chart, share_axis, vertical_lines
from .controls import slider
from .explorer import Explorer
from .intervals import width_curve
from .marks import Area, Line, Panel, View, reference_line

_LABELLED = (25, 50, 100, 200, 400, 800, 1600)
_JUDGED = (100, 1000, 10_000, 100_000)
_SPECIFICITIES = (0.1, 0.2, 0.3, 0.7, 0.9, 0.99)
_RATES = np.linspace(0, 1, 11)


def judge(*, rate: float, sensitivity: float, specificity: float) -> Explorer:
    """Explore how sample sizes and a judge's specificity affect the corrected rate's interval.

    Parameters
    ----------
    rate : float
        The true share of answers that is good, from 0 to 1.
    sensitivity : float
        The share of good answers that the judge passes.
    specificity : float
        The share of bad answers that the judge fails, at the start. With `sensitivity`, it must add
        up to more than 1.

    Returns
    -------
    Explorer
        An interactive figure. End a cell with it, or pass it to `display`.
    """
    rate, sensitivity = _from_0_to_1(rate, "rate"), _from_0_to_1(sensitivity, "sensitivity")
    specificity = _from_0_to_1(specificity, "specificity")
    if not _is_better_than_chance(sensitivity, specificity):
        raise InputError(
            f"A judge with sensitivity {sensitivity:.3g} and specificity {specificity:.3g} is no "
            "better than chance. They must add up to more than 1."
        )

    @cache
    def typical(labelled: int, judged: int, specificity: float) -> tuple[float, int, Confusion]:
        """Return the arguments of `corrected_from_share` for a study with no sampling error."""
        tp, tn = labelled * sensitivity, labelled * specificity
        table = Confusion(tp=tp, fn=labelled - tp, fp=labelled - tn, tn=tn)
        return rate * sensitivity + (1 - rate) * (1 - specificity), judged, table

    def view(labelled: int, judged: int, specificity: float) -> View:
        study = typical(labelled, judged, specificity)
        intervals = {n: corrected_from_share(*typical(n, judged, specificity)) for n in _LABELLED}
        _, low, high = intervals[labelled]
        width = round(high, 2) - round(low, 2)  # To agree with the two printed ends.
        return View(
            (
                _correction_panel(*flag_rate_intervals(*study), low, high),
                _width_panel(intervals, labelled),
            ),
            f"The judge passes {study[0]:.2f} of {judged:,} answers. With {labelled:,} good and "
            f"{labelled:,} bad answers labelled, a typical interval for the share that is good "
            f"is from {low:.2f} to {high:.2f}, a width of {width:.2f}.",
        )

    stops = (stop for stop in _SPECIFICITIES if _is_better_than_chance(sensitivity, stop))
    return Explorer(
        view,
        alt="The share that a judge passes is a rising line against the share that is good, with "
        "a band for sampling error. The confidence interval is where the observed share is inside "
        "the band. Beside it, the interval's width falls as more answers are labelled.",
        labelled=slider("Labels per class", _LABELLED, 100),
        judged=slider("Answers judged", _JUDGED, 1000),
        specificity=slider("Specificity", stops, specificity, "{:.3g}".format),
    )


def _from_0_to_1(value: float, name: str) -> float:
    if not 0 <= (share := _validation.as_number(value, name)) <= 1:
        raise InputError(f"{name} must be from 0 to 1, but is {share!r}. Write 5 % as 0.05.")
    return share


def _is_better_than_chance(sensitivity: float, specificity: float) -> bool:
    return sensitivity + specificity > 1 + 1e-9


def _correction_panel(
    observed: Interval, fpr: Interval, tpr: Interval, low: float, high: float
) -> Panel:
    """Return the panel of share passed against true rate, with its band of sampling error."""
    x_axis, y_axis = share_axis("share that is good", 0, 1), share_axis("share passed", 0, 1)
    line = (1 - _RATES) * fpr.estimate + _RATES * tpr.estimate

    def margin(observed_margin: float, fpr_margin: float, tpr_margin: float) -> np.ndarray:
        return np.sqrt(
            observed_margin**2 + ((1 - _RATES) * fpr_margin) ** 2 + (_RATES * tpr_margin) ** 2
        )

    (q, q_low, q_high), (f, f_low, f_high), (s, s_low, s_high) = observed, fpr, tpr
    above = line + margin(q - q_low, f_high - f, s_high - s)
    below = line - margin(q_high - q, f - f_low, s - s_low)
    colour = SERIES_COLOURS[1]
    marks = (
        Area(x_axis([*_RATES, *_RATES[::-1]]), y_axis.clipped([*above, *below[::-1]]), MUTED, 0.22),
        Line(x_axis([0, 1]), y_axis([f, s]), INK, name="the judge"),
        reference_line(*vertical_lines(y_axis(q))[::-1], name="observed"),
        Line(x_axis([low, low, np.nan, high, high]), y_axis([0, q, np.nan, 0, q]), colour, 1, "--"),
        Line(x_axis([low, high]), y_axis([q, q]), colour, 4, name="interval"),
    )
    return chart(x_axis, y_axis, marks, width=450, title="From the share passed to the true share")


def _width_panel(intervals: dict[int, Interval], labelled: int) -> Panel:
    ticks = {float(n): f"{n:,}" for n in _LABELLED[::2]}
    x_axis, y_axis = (
        Axis("labelled answers per class", 20, 2000, ticks, np.log),
        share_axis("width", 0),
    )
    widths = {n: high - low for n, (_, low, high) in intervals.items()}
    return width_curve(x_axis, y_axis, widths, labelled, "labelled")
