from __future__ import annotations

from collections.abc import Sequence

import numpy as np

import course_lib as cl
from course_lib.intervals import Interval
from courseware.authoring import Data, Number, Record, close, code, number_question

from ..shared.data import CLINIC_COSTS
from ..shared.synonyms import SYNONYMS
from .data import CLINIC_CELLS
from .saving_intervals import (
    RESAMPLES,
    cost_intervals,
    methods_that_could_give,
    paired_interval,
    reference_interval,
    unpaired_interval,
)

SavingAndEnds = Sequence[float]

_COLLEAGUES_CELL = code("""
    old = cl.cost_interval(labels, old_flags, fn_cost=100, fp_cost=3)
    new = cl.cost_interval(labels, new_flags, fn_cost=100, fp_cost=3)
    print(f"the new model saves from {old.low - new.high:.0f} to {old.high - new.low:.0f}")
""")


def _library_interval(data: Data, level: float = 0.95) -> Interval:
    """Return the library's interval, which is a little wider than the percentile bootstrap's."""
    rows = data["labels"], data["old_flags"], data["new_flags"]
    return cl.cost_difference(*rows, **CLINIC_COSTS, level=level, resamples=RESAMPLES)


def _is_near(given: Data, expected: SavingAndEnds) -> bool:
    """Return whether the savings agree, and the ends are as near as two runs of 1,000 resamples."""
    saving, low, high = expected
    tolerance = 0.1 * abs(high - low)
    ends_agree = abs(given["low"] - low) <= tolerance and abs(given["high"] - high) <= tolerance
    return close(given["saving"], saving) and ends_agree


def _is_sound(given: Data, right: SavingAndEnds, **data: np.ndarray) -> bool:
    (saving, low, high), ends = right, (given["low"], given["high"])
    if not close(given["saving"], saving):
        return False
    if methods_that_could_give(*ends, data, 0.95):
        # On a few data sets, the library's 90 % interval is also a plain bootstrap's 95 % one.
        # With the library's default seed, this one can be known by its exact ends.
        return not all(map(close, ends, _library_interval(data, 0.9)[1:]))
    # Another method, or fewer resamples, will do if it is near and fits no other usual level.
    ninety = reference_interval(data, 0.9)
    wide, narrow = high - low, ninety.high - ninety.low
    return (
        given["high"] - given["low"] > narrow + (wide - narrow) / 3
        and (_is_near(given, right) or _is_near(given, _library_interval(data)))
        and "library" not in methods_that_could_give(*ends, data, 0.9)
        and not methods_that_could_give(*ends, data, 0.99)
    )


@number_question(
    title="A colleague's comparison",
    section="Comparing two rules",
    minutes=6,
    points=2,
    values={"clinic": CLINIC_CELLS, "colleagues_cell": _COLLEAGUES_CELL},
    returns=Record(
        {**SYNONYMS, "saving": ("estimate", "difference")},
        saving=Number(),
        low=Number(),
        high=Number(),
    ),
    accepts=_is_sound,
    hints=[
        "Does your colleague measure both models on the same resample?",
        "The lesson has a function for the difference in cost. It gives the first cost minus the "
        "second.",
        "Call cl.cost_difference. Its result has .estimate, .low and .high.",
    ],
    takeaway="A patient who gets the same prediction from both models adds nothing to the "
    "difference, so the paired interval is narrower. It is less reliable if the models disagree on "
    "only a few ill patients.",
    # Many intervals pass. The cell shows the easiest to get. The body gives the one with the least
    # sampling noise, since partial credit tries each of a learner's ends beside the body's other.
    worked="paired = cl.cost_difference(labels, old_flags, new_flags, fn_cost=100, fp_cost=3, "
    "resamples=5000)\n"
    'upgrade_saving = {"saving": paired.estimate, "low": paired.low, "high": paired.high}',
)
def upgrade_saving(**data: np.ndarray) -> SavingAndEnds:
    """{clinic}

    A miss costs 100 and a false alarm 3. A colleague has calculated what the new model saves over
    all four sites, and concludes that the saving may be zero.

    {colleagues_cell}

    The method is wrong. Give the saving on these patients (old cost minus new cost), and a correct
    95 % bootstrap interval for it. Use 5,000 resamples, so that the ends are stable: with a
    function from `cl`, pass `resamples=5000`. If you write the bootstrap yourself, draw from all
    the patients together, as in the lesson.
    """
    return tuple(reference_interval(data))


@upgrade_saving.mistake(
    "Your interval matches the colleague's. It compares one model's best resamples with the other "
    "model's worst, so it is too wide. Use `cl.cost_difference`, which measures both models on the "
    "same resampled patients.",
    accepts=_is_near,
)
def crosswise_ends(**data: np.ndarray) -> SavingAndEnds:
    old, new = cost_intervals(data)
    return old.estimate - new.estimate, old.low - new.high, old.high - new.low


@upgrade_saving.mistake(
    "Your interval is as wide as if each model had been tested on different patients, but both saw "
    "the same ones. Draw one set of rows for each resample, and calculate both models' costs on "
    "it.",
    accepts=_is_near,
)
def unpaired(**data: np.ndarray) -> SavingAndEnds:
    return tuple(unpaired_interval(data))


def _is_near_matching_ends(given: Data, expected: SavingAndEnds, right: SavingAndEnds) -> bool:
    """These ends are close together, but vary between runs as much as those of a wide interval."""
    (saving, *ends), tolerance = expected, 0.1 * (right[2] - right[1])
    ends_agree = np.allclose([given["low"], given["high"]], ends, rtol=0, atol=tolerance)
    return close(given["saving"], saving) and ends_agree and given["low"] != given["high"]


@upgrade_saving.mistake(
    "Your ends are what you get by subtracting the two models' low ends, and their high ends. That "
    "is not an interval for the difference: for two models of equal cost, it would have almost no "
    "width. Use `cl.cost_difference`, which calculates the difference on each resample.",
    accepts=_is_near_matching_ends,
)
def matching_ends(**data: np.ndarray) -> SavingAndEnds:
    old, new = cost_intervals(data)
    return old.estimate - new.estimate, old.low - new.low, old.high - new.high


@upgrade_saving.mistake(
    "Your saving has the wrong sign: it is the new model's cost minus the old model's. Subtract "
    "the other way round, which in `cl.cost_difference` means passing `old_flags` before "
    "`new_flags`.",
    accepts=_is_near,
)
def new_less_old(**data: np.ndarray) -> SavingAndEnds:
    return tuple(paired_interval(data, "new_flags", "old_flags"))


@upgrade_saving.mistake(
    "Your result is what you get with the two costs swapped. A miss is a false negative, and costs "
    "100, so use `fn_cost=100` and `fp_cost=3`.",
    accepts=_is_near,
)
def swapped_costs(**data: np.ndarray) -> SavingAndEnds:
    return tuple(paired_interval(data, fn_cost=3, fp_cost=100))


@upgrade_saving.mistake(
    "Your interval is as narrow as a 90 % one, and the question asks for 95 %. Take the "
    "percentiles at 2.5 and 97.5, not at 5 and 95. If you already did, check that you used 5,000 "
    "resamples.",
    accepts=_is_near,
)
def middle_ninety(**data: np.ndarray) -> SavingAndEnds:
    return tuple(reference_interval(data, 0.9))


def _is_lowest_tail(given: Data, right: SavingAndEnds) -> bool:
    saving, low, high = right
    tail_ends = low + (high - low) / 20
    return close(given["saving"], saving) and given["low"] <= given["high"] < tail_ends


@upgrade_saving.mistake(
    "Both your ends are far below the saving, as happens with percentiles of 0.025 and 0.975. "
    "`np.percentile` takes numbers from 0 to 100, so pass 2.5 and 97.5.",
    accepts=_is_lowest_tail,
)
def shares_for_percentiles(right: SavingAndEnds, **data: np.ndarray) -> SavingAndEnds:
    saving, low, _ = right
    return saving, paired_interval(data, level=0.999).low, low


@upgrade_saving.mistake(
    "Your interval has no width, as happens when every resample has the same patients. Draw the "
    "rows with replacement, and calculate both costs on the rows that were drawn."
)
def no_width(right: SavingAndEnds) -> SavingAndEnds:
    saving, *_ = right
    return saving, saving, saving


def _is_too_wide(given: Data, right: SavingAndEnds) -> bool:
    saving, low, high = right
    return close(given["saving"], saving) and given["low"] < low and given["high"] > high


@upgrade_saving.mistake(
    "Your interval is too wide, as when its ends are the lowest and the highest of all the "
    "results. Calculate the saving on each resample, and keep the middle 95 % with `np.percentile` "
    "at 2.5 and 97.5.",
    accepts=_is_too_wide,
)
def whole_range(**data: np.ndarray) -> SavingAndEnds:
    return tuple(paired_interval(data, level=0.999))
