from __future__ import annotations

from numpy.random import RandomState

from courseware.authoring import Data, number_question, pick
from courseware.practice.problem import Problem
from courseware.practice.writing import gives

from ..scenarios import Scenario
from .promises import ALL_ROWS, chance_of_falling_short


def _draw(rng: RandomState) -> Data:
    return {
        "patients": 100 * rng.randint(3, 10),
        "ill": rng.randint(8, 28),
        "recall": rng.choice([0.85, 0.88, 0.9, 0.92, 0.95]),
    }


@number_question(
    title="A threshold with no misses",
    section="The probability of falling short",
    minutes=3,
    example={"patients": 400, "ill": 20, "recall": 0.95},
    draw=_draw,
    hints=[
        "Imagine the ideal threshold, whose true recall is exactly the recall in the question. If "
        "even the lowest score is too high, how many ill patients are below the ideal threshold?",
        "Each ill patient scores above the ideal threshold with a probability equal to that "
        "recall. The patients are independent, so multiply their probabilities.",
    ],
    takeaway="A threshold can have no misses in a small sample, and still miss many future "
    "patients.",
)
def lowest_score_risk(ill: int, recall: float) -> float:
    """A model scores {patients} patients that it was not trained on, and {ill} of them are ill. No
    scores are tied. A colleague puts the threshold at the lowest score of any ill patient, and
    reports that it misses nobody. What is the probability that this method gives a true recall
    below {recall}? Give a number from 0 to 1.
    """
    return recall**ill


# This answer is so near 0 that only a ratio tells it from 0 itself.
@lowest_score_risk.mistake(ALL_ROWS, accepts=lambda given, expected: 0.5 < given / expected < 2)
def all_rows(patients: int, recall: float) -> float:
    return lowest_score_risk(patients, recall)


@lowest_score_risk.mistake(
    "You answered 0, but the threshold misses none of these {positive} {items} only because it was "
    "chosen to flag them all. It is too high if they all happened to score above the ideal "
    "threshold, whose true recall is the one in the question. Each does so with a probability "
    "equal to that recall, so multiply those probabilities."
)
def measured_is_true() -> float:
    return 0


@lowest_score_risk.mistake(
    "Your answer is the probability that the true recall is high enough. The question asks for the "
    "probability that it is too low, so subtract your answer from 1."
)
def chance_of_keeping(right: float) -> float:
    return 1 - right


@lowest_score_risk.mistake(
    "Your answer is the share of {the_positives} that this threshold misses on average, and not "
    "the probability that its recall is too low. That happens if every {positive} {item} in the "
    "sample scores above the ideal threshold, whose true recall is the one in the question. Each "
    "does so with a probability equal to that recall, so multiply those probabilities."
)
def average_miss_rate(ill: int) -> float:
    return 1 / (ill + 1)


@lowest_score_risk.mistake(
    "Your answer is the share of the ill patients that you are allowed to miss, and not the "
    "probability of missing more. That probability depends on n, the number of ill patients in the "
    "sample. Use `chance_of_falling_short`, with k = 1 for the lowest score."
)
def one_patient(recall: float) -> float:
    return 1 - recall


@lowest_score_risk.mistake(
    "Your answer is the probability for a threshold at the second lowest score. The lowest score "
    "is too high only if no {positive} {item} is below the ideal threshold. Leave out the term for "
    "exactly one being below it."
)
def second_lowest(ill: int, recall: float) -> float:
    return chance_of_falling_short(ill, 2, recall)


@lowest_score_risk.drill("The risk at the lowest score")
def drill(rng: RandomState, s: Scenario) -> Problem:
    rows, ill, recall = pick(rng, 100, 150, 200), rng.randint(4, 13), pick(rng, 0.8, 0.9, 0.95)
    return Problem(
        numbers={"patients": rows, "ill": ill, "recall": recall},
        mistakes=["measured_is_true", "chance_of_keeping", "average_miss_rate", "second_lowest"],
        statement=[
            f"Of {rows} {s.items} that the model was not trained on, {ill} are {s.positive}. The "
            f"threshold is put at the lowest score of those {ill}. No scores are tied.",
            f"What is the probability that this gives a true recall below {recall}?",
        ],
        boxes=["Probability"],
        steps=[
            f"Imagine the ideal threshold, whose true recall is {recall}. Each {s.positive} "
            f"{s.item} scores above it with probability {recall}.",
            f"Our threshold is too high only if all {ill} do. The {s.negatives} do not matter.",
            f"That has probability {recall}<sup>{ill}</sup> {gives(recall**ill)}.",
        ],
    )
