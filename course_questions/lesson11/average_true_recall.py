from __future__ import annotations

from numpy.random import RandomState

from courseware.authoring import number_question, pick
from courseware.practice.problem import Problem
from courseware.practice.writing import gives

from ..scenarios import Scenario
from .promises import kth_lowest


@number_question(section="A promise on average", digits=3)
def average_true_recall(ill: int, k: int) -> float:
    """What is the average true recall of a threshold at the kth lowest of the positives' scores?"""
    return 1 - k / (ill + 1)


@average_true_recall.mistake(
    "That is the measured recall on the {items} {who} were used to choose the threshold. It is "
    "higher than the average true recall."
)
def measured_recall(ill: int, k: int) -> float:
    return 1 - (k - 1) / ill


@average_true_recall.mistake(
    "You count only the existing scores. A new score is sorted together with them, so how many "
    "positions can it have?"
)
def too_few_places(ill: int, k: int) -> float:
    return 1 - k / ill


@average_true_recall.mistake(
    "You count the scores below the threshold. But a new score is also missed if it lies between "
    "the highest of those scores and the threshold."
)
def misses_not_places(ill: int, k: int) -> float:
    return average_true_recall(ill, k - 1)


@average_true_recall.mistake("That is the share that is missed. Recall is the share that is found.")
def share_missed(ill: int, k: int) -> float:
    return k / (ill + 1)


@average_true_recall.drill("True recall, on average")
def drill(rng: RandomState, s: Scenario) -> Problem:
    ill, k = pick(rng, 9, 14, 19, 24, 29, 39), rng.randint(2, 7)
    return Problem(
        numbers={"ill": ill, "k": k},
        mistakes=[mistake.name for mistake in average_true_recall.mistakes],
        statement=[
            f"The threshold is put at the {kth_lowest(k)} score of {ill} {s.positives} that the "
            "model was not trained on. No scores are tied.",
            "What true recall does that give, on average?",
        ],
        boxes=["True recall"],
        steps=[
            f"Add a new {s.positive} {s.item} to the {ill}, and sort them by score. The new score "
            f"is equally likely to be in each of the {ill + 1} positions.",
            f"The new {s.item} is missed if its score is in one of the lowest {k} positions.",
            f"So the average is 1 − {k} / {ill + 1} {gives(average_true_recall(ill, k))}.",
        ],
    )
