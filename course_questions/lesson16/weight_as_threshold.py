from __future__ import annotations

from numpy.random import RandomState

from courseware.authoring import Data, Number, Record, number_question
from courseware.practice.problem import Problem
from courseware.practice.writing import gives

from ..scenarios import Scenario
from ..shared.synonyms import SYNONYMS


def _draw(rng: RandomState) -> Data:
    ill = 10 * rng.randint(3, 13)
    return {"ill": ill, "healthy": ill * rng.randint(3, 25)}


@number_question(
    title="The threshold that a weight chooses",
    section="What happens to the probabilities",
    minutes=4,
    example={"ill": 60, "healthy": 540},
    draw=_draw,
    returns=Record(SYNONYMS, weight=Number(), threshold=Number()),
    hints=[
        "The ill patients' weights must add up to the number of healthy patients.",
        "A score of 0.5 means odds of 1 to 1 after weighting. What were the odds before weighting? "
        "Convert those odds to a probability.",
    ],
    takeaway="With balanced classes, a threshold of 0.5 flags everyone whose true probability is "
    "at least the prevalence, whatever the mistakes cost.",
)
def weight_as_threshold(ill: int, healthy: int) -> Data:
    """A training set has {ill} ill patients and {healthy:,} healthy patients. Each healthy patient
    has a weight of 1. What `weight` must each ill patient have, to balance the classes?

    The weighted model's scores would be calibrated if half of all patients were ill. It flags
    scores of 0.5 or more. A model without weights gives the true probabilities. Which `threshold`
    on that model would flag the same patients?
    {assigned:Give fractions or decimals.}
    """
    weight = healthy / ill
    return {"weight": weight, "threshold": 1 / (1 + weight)}


@weight_as_threshold.mistake(
    "You gave odds (positives divided by negatives), but a threshold is a probability (positives "
    "divided by the total). Convert your number with odds / (1 + odds)."
)
def odds_for_probability(ill: int, healthy: int) -> Data:
    return {"threshold": ill / healthy}


@weight_as_threshold.mistake(
    "You divided the probability 0.5 by the weight, but the weight changes the odds. A score of "
    "0.5 is odds of 1, so divide 1 by the weight, and convert back with odds / (1 + odds)."
)
def scales_probability(ill: int, healthy: int) -> Data:
    return {"threshold": 0.5 * ill / healthy}


@weight_as_threshold.mistake(
    "Your threshold is above 0.5. The weights raise the scores, so a score of 0.5 stands for a "
    "lower true probability. Divide that score's odds of 1 by the weight, and convert back with "
    "odds / (1 + odds)."
)
def wrong_direction(ill: int, healthy: int) -> Data:
    return {"threshold": healthy / (ill + healthy)}


@weight_as_threshold.mistake(
    "Your weight is below 1, which makes the {positive} {items} count even less. The two classes "
    "need the same total weight, so divide the number of {negative} {items} by the number of "
    "{positive} {items}."
)
def weight_upside_down(ill: int, healthy: int) -> Data:
    return {"weight": ill / healthy}


@weight_as_threshold.drill("A class weight as a threshold")
def drill(rng: RandomState, s: Scenario) -> Problem:
    numbers = _draw(rng)
    positives, negatives = numbers.values()
    weight = negatives // positives
    return Problem(
        numbers=numbers,
        mistakes=[mistake.name for mistake in weight_as_threshold.mistakes],
        statement=[
            f"Its training set had {positives} {s.positives} and {negatives:,} {s.negatives}. Each "
            f"{s.negative} {s.item} had a weight of 1, and the two classes had the same total "
            "weight. Its scores would be calibrated if the two classes were equally common.",
            f"What was the weight of each {s.positive} {s.item}? Which threshold on the true "
            "probabilities is the same as 0.5 on its scores?",
        ],
        boxes=["Weight", "Threshold"],
        steps=[
            f"The weight is {negatives:,} / {positives} {gives(weight)}.",
            f"A score of 0.5 is odds of 1 to 1. Without the weights, that is 1 to {weight}.",
            f"As a probability, that is 1 / (1 + {weight}) {gives(1 / (1 + weight))}.",
        ],
    )
