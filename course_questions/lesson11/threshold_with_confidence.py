from __future__ import annotations

import numpy as np
from numpy.random import RandomState

from course_lib.recall_guarantee import chances_of_falling_short
from courseware.authoring import number_question, pick
from courseware.practice.problem import Problem
from courseware.practice.writing import answer, equals, listed, number, percent, table

from ..scenarios import Scenario
from .promises import kth_lowest, largest_safe_k

_SCORES_SHOWN = 7


@number_question(section="The probability of falling short")
def threshold_with_confidence(lowest: np.ndarray, k: int) -> float:
    """Which of the lowest scores is the highest threshold that keeps a promise of recall?"""
    return lowest[k - 1]


@threshold_with_confidence.mistake(
    "You chose a score whose probability of falling short is already above 1 − confidence, so it "
    "breaks the promise too often. Read the probabilities from left to right, and take the last "
    "score whose probability is at most 1 − confidence."
)
def one_too_high(lowest: np.ndarray, k: int) -> float:
    return lowest[k]


@threshold_with_confidence.mistake(
    "Your threshold keeps the promise, but so does a higher score, which can raise fewer false "
    "alarms. Read the probabilities from left to right, and take the last score whose probability "
    "is at most 1 − confidence."
)
def needlessly_low(lowest: np.ndarray, k: int) -> float:
    return lowest[k - 2]


@threshold_with_confidence.drill("A threshold with confidence")
def drill(rng: RandomState, s: Scenario) -> Problem | None:
    ill, recall = 5 * rng.randint(5, 21), pick(rng, 0.8, 0.85, 0.9)
    confidence = pick(rng, 0.8, 0.9, 0.95)
    k = largest_safe_k(ill, recall, confidence)
    chances = chances_of_falling_short(ill, recall)[:_SCORES_SHOWN].round(3)
    if not 2 <= k < _SCORES_SHOWN or chances[0] == 0 or np.isclose(chances, 1 - confidence).any():
        return None
    lowest = np.sort(rng.choice(np.arange(2, 60), _SCORES_SHOWN, replace=False)) / 100

    def describe(given: float) -> str:
        if given not in lowest:
            return "That is not one of the scores in the table."
        if given > lowest[k - 1]:
            return "That falls short too often."
        return "That keeps the promise, but so does a higher score."

    return Problem(
        numbers={"lowest": lowest, "k": k},
        mistakes=["one_too_high", "needlessly_low"],
        statement=[
            f"Here are the lowest scores of {ill} {s.positives} that the model was not trained on. "
            "Under each score is the probability that a threshold at that position has a true "
            f"recall below {recall}.",
            table(["Score", *lowest], ["Probability", *chances]),
            f"Which is the highest threshold that promises a recall of {recall} with "
            f"{percent(confidence)} confidence?",
        ],
        boxes=["Threshold"],
        describe=describe,
        steps=[
            f"The probability of falling short must be at most 1 − {confidence} "
            f"{equals(1 - confidence)}.",
            f"That allows {listed(chances[:k])}, but not {number(chances[k])}.",
            f"The highest of those is the {kth_lowest(k)} score, {answer(lowest[k - 1])}.",
        ],
    )
