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
    "Your answer is the recall measured on the {items} {who} were used to choose the threshold, "
    "which is too optimistic. Imagine one new score sorted in among theirs. Count the positions "
    "that it can take, and find the share of them that are above the threshold."
)
def measured_recall(ill: int, k: int) -> float:
    return 1 - (k - 1) / ill


@average_true_recall.mistake(
    "You divided by the number of existing scores. A new score can fall below them all, between "
    "any two, or above them all, so it has one more position than there are scores. Divide by that "
    "number of positions."
)
def too_few_places(ill: int, k: int) -> float:
    return 1 - k / ill


@average_true_recall.mistake(
    "You counted one missed position for each score below the threshold. But a new score is also "
    "missed if it lies between the highest of those scores and the threshold. Add that position to "
    "your count."
)
def misses_not_places(ill: int, k: int) -> float:
    return average_true_recall(ill, k - 1)


@average_true_recall.mistake(
    "Your answer is the share of positives that is missed on average. Recall is the share that is "
    "found, so subtract your answer from 1."
)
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
