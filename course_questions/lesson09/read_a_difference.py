"""A drill in place of `upgrade_saving`, which needs a computer to resample."""

from __future__ import annotations

from numpy.random import RandomState

from courseware.authoring import Word, number_question, pick
from courseware.practice.problem import Problem
from courseware.practice.writing import answer, number, table

from ..scenarios import Scenario

_VERDICTS = ("new", "old", "cannot tell")


def _model_ahead(difference: float) -> str:
    return "new" if difference > 0 else "old"


@number_question(
    section="Comparing two rules",
    returns=Word(*_VERDICTS, synonyms={"can't tell": "cannot tell", "neither": "cannot tell"}),
)
def read_a_difference(low: float, high: float) -> str:
    """Which model is better, given an interval for the new one's AUC minus the old one's?"""
    return "cannot tell" if low <= 0 <= high else _model_ahead(low)


@read_a_difference.mistake(
    "You answered “cannot tell”, but one model can be clearly better even when the two models' own "
    "intervals overlap. Look at the row “New minus old”, and check whether its whole interval is "
    "on one side of 0."
)
def judges_by_overlap() -> str:
    return "cannot tell"


@read_a_difference.mistake(
    "You chose the model with the higher AUC on these rows, but its lead could be luck. Check "
    "whether the interval for “New minus old” contains 0: if it does, either model could be "
    "better."
)
def judges_by_estimate(low: float, high: float) -> str:
    return _model_ahead(low + high)


@read_a_difference.mistake(
    "You chose the model with the lower AUC on these rows. The difference is new minus old, so a "
    "value above 0 favours the new model. Check whether its interval is above 0, below 0, or "
    "contains 0."
)
def wrong_way_round(low: float, high: float) -> str:
    return _model_ahead(-low - high)


def _row(name: str, estimate: int, margin: int) -> list[str]:
    """Return a table row for an estimate and its interval. Both numbers are in hundredths."""
    hundredths = estimate, estimate - margin, estimate + margin
    middle, low, high = (f"{n / 100:.2f}".replace("-", "−") for n in hundredths)
    return [name, middle, f"{low} to {high}"]


@read_a_difference.drill("Reading a difference")
def drill(rng: RandomState, s: Scenario) -> Problem | None:
    old, gap = rng.randint(72, 88), pick(rng, -4, -3, -2, 2, 3, 4)
    own_margin, paired_margin = rng.randint(5, 8), rng.randint(1, 6)
    if paired_margin in (abs(gap), own_margin):
        return None
    low, high = (gap - paired_margin) / 100, (gap + paired_margin) / 100
    if low < 0 < high:
        meaning = "It contains 0, so the difference could be luck."
    else:
        meaning = f"The whole interval is {'above' if gap > 0 else 'below'} 0."
    return Problem(
        numbers={"low": low, "high": high},
        mistakes=["wrong_way_round"],
        optional=["judges_by_overlap", "judges_by_estimate"],
        statement=[
            f"A new model and the old model are tested on the same {s.items}, and compared by a "
            "paired bootstrap.",
            table(
                ["", "AUC", "95 % interval"],
                _row("Old", old, own_margin),
                _row("New", old + gap, own_margin),
                _row("New minus old", gap, paired_margin),
            ),
            "Which model ranks better, on this evidence? Answer new, old or cannot tell.",
        ],
        boxes=["Better model"],
        choices=_VERDICTS,
        steps=[
            "The first two intervals overlap, but that does not answer the question. Both "
            f"models were tested on the same {s.items}, so their results rise and fall together.",
            f"The interval for the difference is {number(low)} to {number(high)}. {meaning}",
            f"So the answer is {answer(read_a_difference(low, high))}.",
        ],
    )
