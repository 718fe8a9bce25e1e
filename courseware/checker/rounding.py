"""The sentences that tell a learner how far an answer may be rounded."""

from __future__ import annotations

from typing import Literal

from .values import ValueQuestion

# "exact" is for counts and for thresholds, and "whole" for a number of people that is estimated.
Rounding = Literal["digits", "whole", "exact"]

_FIXED_RULES = {
    "whole": "Answer in whole numbers, and do not round to tens or hundreds.",
    "exact": "The answer must be exact, so do not round it.",
}
_IN_WORDS = ("one", "two", "three", "four", "five", "six")


def rounding_rule(
    rounding: Rounding = "digits", digits: int = ValueQuestion.digits, *, on_paper: bool = False
) -> str:
    """Return the rule that `is_rounding_of` applies with these `digits`, or a stricter one.

    >>> rounding_rule(digits=3)  # doctest: +ELLIPSIS
    'If you round, do it only at the end, and keep at least three significant digits, ...'
    """
    if rounding != "digits":
        return _FIXED_RULES[rounding]
    kept = f"at least {_IN_WORDS[digits - 1]} significant digits, as in 0.0{'123456'[:digits]}"
    start = f"If you round, do it only at the end, and keep {kept}."
    if on_paper:
        start = f"If you round, keep {kept}, and more in each step."
    return f"{start} Do not round to tens or hundreds, or to exactly 1."
