from __future__ import annotations

import math

from numpy.random import RandomState

from course_lib.recall_guarantee import positives_needed
from courseware.authoring import Data, Number, Record, number_question, pick
from courseware.practice.problem import Problem
from courseware.practice.writing import answer, equals, gives, number, percent

from ..scenarios import Scenario
from .promises import CONFIDENCE_FOR_RISK


def _draw(rng: RandomState) -> Data:
    return {
        "recall": rng.choice([0.92, 0.93, 0.94, 0.96, 0.97, 0.98]),
        "confidence": rng.choice([0.8, 0.85, 0.9, 0.99]),
        "prevalence": rng.choice([0.01, 0.02, 0.04, 0.05, 0.1]),
    }


def _from_their_ill(answers: Data, right: Data, prevalence: float) -> Data:
    return right | {"patients": answers["study_for_a_promise"]["ill"] / prevalence}


@number_question(
    title="How large a study?",
    section="How many ill patients do we need?",
    minutes=4,
    points=2,
    example={"recall": 0.98, "confidence": 0.9, "prevalence": 0.04},
    draw=_draw,
    returns=Record(ill=Number(), patients=Number()),
    follows=_from_their_ill,
    rounding="whole",
    hints=[
        "The safest threshold is the lowest ill patient's score. With n ill patients, what is its "
        "probability of falling short?",
        "Find the smallest n for which recall ** n is at most 1 - confidence. Try one n after "
        "another, or use logarithms. Then divide by the prevalence.",
    ],
    takeaway="That is the minimum. With so few, the threshold must be the lowest ill patient's "
    "score.",
)
def study_for_a_promise(recall: float, confidence: float, prevalence: float) -> Data:
    """A screening programme must promise a recall of {recall}, with confidence {confidence}. What
    is the smallest number of held-out `ill` patients that can support this promise? The prevalence
    is {prevalence}. How many `patients` do you need in total to get that many ill patients, on
    average?
    """
    needed = min(n for n in range(1, 1000) if recall**n <= 1 - confidence)
    return {"ill": needed, "patients": round(needed / prevalence)}


def _study(ill: int, prevalence: float) -> Data:
    return {"ill": ill, "patients": ill / prevalence}


@study_for_a_promise.mistake(
    "Your number of {positive} {items} is one too few: with that many, the probability of falling "
    "short is still slightly too high. Round up to the next whole number, and not down or to the "
    "nearest."
)
def rounded_down(right: Data, prevalence: float) -> Data:
    return _study(right["ill"] - 1, prevalence)


@study_for_a_promise.mistake(CONFIDENCE_FOR_RISK)
def confidence_for_risk(recall: float, confidence: float, prevalence: float) -> Data:
    return _study(positives_needed(recall=recall, confidence=1 - confidence), prevalence)


@study_for_a_promise.mistake(
    "Your answer is what you get with the recall and the confidence swapped. It is the recall that "
    "is multiplied by itself, once for each {positive} {item}. Find the smallest n for which the "
    "recall to the power n is at most 1 minus the confidence."
)
def swapped_shares(recall: float, confidence: float, prevalence: float) -> Data:
    return _study(positives_needed(recall=confidence, confidence=recall), prevalence)


@study_for_a_promise.mistake(
    "Your answer is for a confidence of 0.95, but this question gives a different one. Compare "
    "`recall ** n` with 1 minus this question's confidence."
)
def usual_confidence(recall: float, prevalence: float) -> Data:
    return _study(positives_needed(recall=recall, confidence=0.95), prevalence)


@study_for_a_promise.mistake(
    "With your number of {positive} {items}, a threshold at the lowest score reaches the recall on "
    "average, but still falls short too often. Find the smallest n for which the recall to the "
    "power n is at most 1 minus the confidence."
)
def on_average(recall: float, prevalence: float) -> Data:
    return _study(math.ceil(round(recall / (1 - recall), 9)), prevalence)


@study_for_a_promise.mistake(
    "Your total number of {items} is smaller than the number of {positive} ones, although it must "
    "include them. The prevalence is the share of the total that is {positive}, so divide the "
    "number of {positive} {items} by it.",
    accepts=lambda given, right: given["ill"] == right["ill"] > given["patients"],
)
def times_prevalence(right: Data, prevalence: float) -> Data:
    return {"patients": right["ill"] * prevalence}


@study_for_a_promise.drill("Enough positives to promise")
def drill(rng: RandomState, s: Scenario) -> Problem:
    recall, confidence = pick(rng, 0.7, 0.75, 0.8, 0.85, 0.9), pick(rng, 0.8, 0.9, 0.95, 0.99)
    prevalence, risk = pick(rng, 0.02, 0.04, 0.05, 0.1), number(1 - confidence)
    needed = positives_needed(recall=recall, confidence=confidence)
    return Problem(
        numbers={"recall": recall, "confidence": confidence, "prevalence": prevalence},
        mistakes=["rounded_down", "confidence_for_risk", "on_average", "times_prevalence"],
        optional=["swapped_shares"],
        statement=[
            f"You must promise a recall of {recall} with {percent(confidence)} confidence. "
            f"Of all {s.items}, {percent(prevalence)} are {s.positive}.",
            f"What is the smallest number of held-out {s.positives} that can support the promise? "
            f"How many {s.items} do you need in total to get that many, on average?",
        ],
        boxes=[s.positives.capitalize(), f"All {s.items}"],
        steps=[
            f"The safest threshold is the lowest of their n scores. It falls short with "
            f"probability {recall}<sup>n</sup>, which must be at most {risk}.",
            f"The two are equal at n = log {risk} / log {recall} "
            f"{equals(math.log(1 - confidence) / math.log(recall))}. Round up, to "
            f"{answer(needed)}.",
            f"In total you need {needed} / {prevalence} {gives(needed / prevalence)} {s.items}.",
        ],
    )
