"""The formulas and the wording that several of this lesson's questions use."""

from __future__ import annotations

from functools import cache
from math import comb

from course_lib.recall_guarantee import safe_rank

ALL_ROWS = (
    "You used the number of all patients as n. Recall is calculated only on the ill patients, so "
    "use the number of ill patients as n."
)
CONFIDENCE_FOR_RISK = (
    "You allowed the probability of falling short to be as large as the confidence. But the "
    "confidence is the probability of keeping the promise. Compare the probability of falling "
    "short with 1 minus the confidence."
)
# For random cases. No chance of falling short is exactly 1 minus one of these.
CONFIDENCES = (0.555, 0.835, 0.975, 0.993)


@cache
def chance_of_falling_short(n: int, k: int, recall: float) -> float:
    """Return the chance that the kth lowest of n positives' scores gives a recall below `recall`.

    The sheet's setup cell defines the same function for learners. The solutions call this one.
    """
    return sum(comb(n, j) * (1 - recall) ** j * recall ** (n - j) for j in range(k))


@cache
def largest_safe_k(n: int, recall: float, confidence: float) -> int:
    """Return the largest k that keeps the promise, or 0 if there is none."""
    return safe_rank(n, recall=recall, confidence=confidence)


def kth_lowest(k: int) -> str:
    """Return "lowest", "2nd lowest" and so on, for a k of at most 20."""
    return {1: "lowest", 2: "2nd lowest", 3: "3rd lowest"}.get(k, f"{k}th lowest")
