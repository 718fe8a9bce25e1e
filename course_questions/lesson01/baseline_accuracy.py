from __future__ import annotations

from collections.abc import Iterator

from numpy.random import RandomState

from courseware.authoring import Case, function_question, pick
from courseware.practice.problem import Problem
from courseware.practice.writing import answer, equals

from ..scenarios import Scenario


def _cases(rng: RandomState) -> Iterator[Case]:
    for prevalence in (0.1, 0.9, 0.001, 0.5, 0.51, 0.0, 1.0, 0.00037, *rng.rand(6).round(3)):
        yield {"prevalence": prevalence}


def _draw(rng: RandomState) -> Case:
    distance = round(rng.uniform(0, 0.5) ** pick(rng, 1, 4), 6)
    return {"prevalence": pick(rng, distance, 0.5 - distance, 0.5 + distance, 1 - distance)}


@function_question(
    title="The baseline accuracy",
    section="Where that accuracy comes from",
    minutes=4,
    cases=_cases,
    draw=_draw,
    hints=[
        "Two models give everyone the same answer. What does each model predict?",
        "Calculate the accuracy of both models at a prevalence of 0.9, and again at 0.1.",
        "One model is right about the healthy people, and the other about the ill people. Return "
        "the larger share.",
    ],
    takeaway="At any prevalence, a model that ignores its input can reach an accuracy of at least "
    "0.5.",
)
def baseline_accuracy(prevalence: float) -> float:
    """Not every disease is rare. Write a function that takes any prevalence from 0 to 1, and
    returns the best accuracy that a model can reach by giving everyone the same answer.
    """
    return max(prevalence, 1 - prevalence)


@baseline_accuracy.mistake(
    "That is the accuracy of the always-healthy model. When most people are ill, the opposite "
    "prediction is more accurate. Calculate the accuracy of calling everyone ill too, and return "
    "the larger of the two."
)
def always_healthy_only(prevalence: float) -> float:
    return 1 - prevalence


@baseline_accuracy.mistake(
    "That is the accuracy of calling {everyone} {positive}. When most are {negative}, the "
    "opposite prediction is more accurate. Calculate both accuracies, and give the larger one."
)
def always_ill_only(prevalence: float) -> float:
    return prevalence


@baseline_accuracy.mistake(
    "You returned the accuracy of the worse of the two models, but the question asks for the "
    "better one. Use `max` to choose between the two accuracies."
)
def worse_of_two(prevalence: float) -> float:
    return min(prevalence, 1 - prevalence)


@baseline_accuracy.mistake(
    "You returned the best prediction to give everyone, but the question asks for its accuracy. "
    "Return the share of people for whom that prediction is right.",
    accepts=lambda given, prevalence: given in (prevalence > 0.5, prevalence >= 0.5),
)
def gives_the_answer(prevalence: float) -> bool:
    return prevalence > 0.5


@baseline_accuracy.mistake(
    "That is the accuracy of flagging people at random, with a probability equal to the "
    "prevalence. The question asks about a model that gives everyone the same answer. Compare the "
    "accuracy of calling everyone ill with that of calling everyone healthy."
)
def random_guesses(prevalence: float) -> float:
    return prevalence**2 + (1 - prevalence) ** 2


@baseline_accuracy.mistake(
    "You treated the prevalence as a percentage, but it is a share from 0 to 1. To get the share "
    "who are healthy, subtract it from 1."
)
def prevalence_as_percentage(prevalence: float) -> float:
    return 100 - prevalence


@baseline_accuracy.drill("The baseline")
def drill(rng: RandomState, s: Scenario) -> Problem:
    total = pick(rng, 50, 200, 250, 500)
    rare = rng.randint(2, total // 5)
    positives = pick(rng, rare, rare, total - rare)
    negatives = total - positives
    suspect = "" if positives == rare else ", which were all selected as suspicious"
    return Problem(
        numbers={"prevalence": positives / total},
        optional=["always_healthy_only", "always_ill_only"],
        reworded={
            "always_healthy_only": s.say(
                "That is the accuracy of calling {everyone} {negative}. When most are {positive}, "
                "the opposite prediction is more accurate. Calculate both accuracies, and give "
                "the larger one."
            )
        },
        digits=3,
        statement=[
            f"The model will be tried on {total} {s.items}{suspect}. Of these, {positives} are "
            f"{s.positive}.",
            f"A second model ignores its input, and gives every {s.item} the same answer. What is "
            "the best accuracy that the second model can reach?",
        ],
        boxes=["Accuracy"],
        steps=[
            f"Calling them all {s.negative} is right {negatives} times: {negatives} / {total} "
            f"{equals(negatives / total)}.",
            f"Calling them all {s.positive} is right {positives} times: {positives} / {total} "
            f"{equals(positives / total)}.",
            f"The higher accuracy is {answer(1 - rare / total)}. That is the baseline for the "
            "model’s accuracy. A model can be below the baseline and still be useful.",
        ],
    )
