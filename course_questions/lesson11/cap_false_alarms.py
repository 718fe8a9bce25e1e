from __future__ import annotations

import math
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.random import RandomState

from course_lib.metrics import show_exactly
from courseware.authoring import Case, function_question, pick

from ..shared.random_cases import random_flags, random_size
from .promises import CONFIDENCE_FOR_RISK, CONFIDENCES, chance_of_falling_short, largest_safe_k


def _cases(rng: RandomState) -> Iterator[Case]:
    small = [
        ([0, 1], [3, 8], 0.1, 0.95),
        ([0, 1], [3, 8], 0.7, 0.6),
        ([0, 0, 1], [5, 2, 9], 0.6, 0.8),
        ([0, 1, 0, 0], [4, 1, 4, 4], 0.6, 0.9),
        ([1, 0, 0, 0, 1], [7, 0, 9, 5, 2], 0.7, 0.7),
        ([0, 0, 0, 1], [-6, -2, -4, 1], 0.9, 0.7),
    ]
    for labels, scores, limit, confidence in small:
        yield {"labels": labels, "scores": scores, "limit": limit, "confidence": confidence}
    for healthy, limit, confidence in (
        (12, 0.4, 0.8),
        (28, 0.1, 0.95),
        (29, 0.1, 0.95),
        (60, 0.25, 0.99),
        (100, 0.1, 0.95),
    ):
        drawn = rng.permutation([0] * healthy + [1] * (healthy // 2))
        points = 3 * rng.permutation(len(drawn)) + 100 * drawn
        yield {"labels": drawn, "scores": points, "limit": limit, "confidence": confidence}


def _draw(rng: RandomState) -> Case:
    rows = random_size(rng, 3)
    return {
        "labels": random_flags(rng, rows, 0, 0),
        "scores": rng.randint(pick(rng, 2, 4, 10, 500), size=rows) - pick(rng, 0, 0, 10),
        "limit": rng.randint(20, 96) / 100,
        "confidence": pick(rng, *CONFIDENCES),
    }


def _is_the_same_rule(threshold: float, expected: float) -> bool:
    """Scores are whole numbers, so 6.5 and 7 flag the same patients."""
    return bool(np.ceil(threshold) == np.ceil(expected))


def _describe(threshold: float, healthy: np.ndarray) -> str:
    flagged = np.sum(healthy >= threshold)
    return f"{show_exactly(threshold)}, which flags {flagged} of {len(healthy)} healthy"


@function_question(
    title="A promise about false alarms",
    section="A promise about false alarms",
    minutes=9,
    points=3,
    cases=_cases,
    draw=_draw,
    keywords=("limit", "confidence"),
    values={
        "healthy": lambda labels, scores: np.sort(scores[labels == 0])[::-1],  # Highest first.
        "k": lambda healthy, limit, confidence: largest_safe_k(len(healthy), 1 - limit, confidence),
    },
    accepts=_is_the_same_rule,
    describe=_describe,
    hints=[
        "If at most `limit` of the healthy patients are flagged, at least 1 - limit of them are "
        "not flagged. That is like a promise about recall. Whose scores matter, and from which "
        "end do you count?",
        "Let n be the number of healthy patients. Find the largest k whose "
        "chance_of_falling_short is at most 1 - confidence, with 1 - limit as the recall. If "
        "there is no such k, return np.inf.",
        "The healthy patient with the kth highest score must not be flagged. A score that equals "
        "the threshold is flagged. What is the lowest whole number that works?",
    ],
    takeaway="Keeping one kind of error below a limit is called Neyman-Pearson classification.",
    discussion="Count from the highest healthy score, and use 1 − `limit` in place of the recall. "
    "There is one difference from a promise about recall. A score that equals the threshold is "
    "flagged, and here that would be a false alarm. So the threshold goes just above the kth "
    "highest score.",
)
def cap_false_alarms(
    labels: np.ndarray, scores: np.ndarray, limit: float, confidence: float
) -> float:
    """A second test is painful, so this clinic makes another kind of promise: its true
    false-positive rate will be at most `limit`. Write `cap_false_alarms`, which takes held-out
    patients and returns the lowest threshold that promises this with the given confidence.

    - This clinic's scores are whole numbers, so ties are common. Return a whole number.
    - At least one patient is healthy. If they are too few for the promise, return `np.inf`, which
      flags nobody.
    - You may use anything in `cl`.
    """
    healthy = np.sort(scores[labels == 0])
    threshold = np.inf
    for k in range(1, len(healthy) + 1):
        if chance_of_falling_short(len(healthy), k, 1 - limit) > 1 - confidence:
            break
        threshold = healthy[-k] + 1
    return threshold


def _above_kth(scores: np.ndarray, k: int) -> float:
    """Return one more than the kth score, or infinity if there is no such score."""
    return scores[k - 1] + 1 if 0 < k <= len(scores) else math.inf


@cap_false_alarms.mistake(
    "You found the right score. But a threshold at that score flags that patient, and everyone "
    "with a tied score. The promise requires that they are not flagged. What is the lowest "
    "threshold that does not flag them?",
    accepts=_is_the_same_rule,
)
def at_the_score(right: float) -> float:
    return right - 1


def _is_needlessly_high(threshold: float, right: float, healthy: np.ndarray) -> bool:
    """Return whether `threshold` is at or above `right`, and flags the same healthy patients."""
    return bool(threshold >= right and np.sum(healthy >= threshold) == np.sum(healthy >= right))


@cap_false_alarms.mistake(
    "You flag the right healthy patients, but so does a lower threshold, which may miss fewer ill "
    "patients. The threshold need not be anyone's score. Try the whole numbers between two scores "
    "too.",
    accepts=_is_needlessly_high,
)
def next_score_up(right: float, healthy: np.ndarray) -> float:
    return min(healthy[healthy >= right], default=right)


@cap_false_alarms.mistake(
    "You count from the lowest score, so you flag most of the healthy patients. Which healthy "
    "patients become false alarms first?",
    accepts=_is_the_same_rule,
)
def wrong_end(healthy: np.ndarray, k: int) -> float:
    return _above_kth(healthy[::-1], k)


@cap_false_alarms.mistake(
    "You use the scores of the ill patients. The false-positive rate is calculated on the healthy "
    "patients. Check which label you select.",
    accepts=_is_the_same_rule,
)
def uses_the_ill(labels: np.ndarray, **case: Any) -> float:
    return cap_false_alarms(1 - labels, **case)


@cap_false_alarms.mistake(
    "You use the number of all patients as n. This promise is only about the healthy patients. "
    "Count only those.",
    accepts=_is_the_same_rule,
)
def all_rows(labels: np.ndarray, healthy: np.ndarray, limit: float, confidence: float) -> float:
    return _above_kth(healthy, largest_safe_k(len(labels), 1 - limit, confidence))


@cap_false_alarms.mistake(
    "Your k is one too large, so the promise is broken too often. Check your index: counting from "
    "0 at the highest score, the kth highest is at position k - 1.",
    accepts=_is_the_same_rule,
)
def k_too_large(healthy: np.ndarray, k: int) -> float:
    return _above_kth(healthy, k + 1) if k else math.inf


@cap_false_alarms.mistake(
    "Your k is one too small. Your threshold keeps the promise, but a lower threshold keeps it "
    "too. Check that you use the last k that passes, and that k counts from 1.",
    accepts=_is_the_same_rule,
)
def k_too_small(healthy: np.ndarray, k: int) -> float:
    return _above_kth(healthy, k - 1)


@cap_false_alarms.mistake(
    "With so few healthy patients, even a threshold above all their scores breaks the promise too "
    "often. What does the question ask you to return in that case?",
    accepts=_is_the_same_rule,
)
def never_too_few(healthy: np.ndarray, k: int) -> float:
    return _above_kth(healthy, max(k, 1))


@cap_false_alarms.mistake(
    "You use the limit as the recall. But recall is a share of correct predictions, and the limit "
    "is a share of mistakes. What share of the healthy patients must not be flagged?",
    accepts=_is_the_same_rule,
)
def limit_for_recall(limit: float, **case: Any) -> float:
    return cap_false_alarms(**case, limit=1 - limit)


@cap_false_alarms.mistake(CONFIDENCE_FOR_RISK, accepts=_is_the_same_rule)
def confidence_for_risk(confidence: float, **case: Any) -> float:
    return cap_false_alarms(**case, confidence=1 - confidence)


def _is_near_the_quantile(threshold: float, healthy: np.ndarray, limit: float) -> bool:
    allowed = int(limit * len(healthy))
    lowest, highest = healthy[min(allowed + 1, len(healthy) - 1)], healthy[max(allowed - 1, 0)]
    return bool(lowest <= threshold <= highest + 1)


@cap_false_alarms.mistake(
    "Your threshold only just meets the limit on these patients, as np.quantile would. It ignores "
    "the confidence, so on new patients it often exceeds the limit. Use chance_of_falling_short to "
    "decide how many healthy patients you may flag.",
    accepts=_is_near_the_quantile,
)
def plain_quantile(healthy: np.ndarray, limit: float) -> float:
    return np.quantile(healthy, 1 - limit)


@cap_false_alarms.mistake(
    "With so few healthy patients, no k keeps the promise. Your k is then 0, and position k - 1 is "
    "the last position, so you use the lowest healthy score. What does the question ask you to "
    "return in that case?",
    accepts=_is_the_same_rule,
)
def index_wraps_round(healthy: np.ndarray, k: int) -> float:
    return healthy[k - 1] + 1
