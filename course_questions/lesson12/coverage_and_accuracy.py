from __future__ import annotations

from numpy.random import RandomState

from courseware.authoring import Data, Number, Record, number_question, pick
from courseware.practice.problem import Problem
from courseware.practice.writing import gives

from ..scenarios import Scenario
from .wording import HAND_OVERS_RIGHT, HAND_OVERS_WRONG


@number_question(
    section="When the model should abstain", returns=Record(coverage=Number(), accuracy=Number())
)
def coverage_and_accuracy(rows: int, handed_over: int, wrong: int) -> Data:
    """What share of the cases does a model answer, and how accurate is it on those?"""
    answered = rows - handed_over
    return {"coverage": answered / rows, "accuracy": 1 - wrong / answered}


@coverage_and_accuracy.mistake(HAND_OVERS_RIGHT)
def hand_overs_right(rows: int, wrong: int) -> Data:
    return {"accuracy": 1 - wrong / rows}


@coverage_and_accuracy.mistake(HAND_OVERS_WRONG)
def hand_overs_wrong(rows: int, handed_over: int, wrong: int) -> Data:
    return {"accuracy": 1 - (wrong + handed_over) / rows}


@coverage_and_accuracy.mistake(
    "Your coverage is the share on which the model abstains. Coverage is the share that it "
    "answers, so subtract your share from 1."
)
def share_handed_over(rows: int, handed_over: int) -> Data:
    return {"coverage": handed_over / rows}


@coverage_and_accuracy.drill("Coverage and accuracy")
def drill(rng: RandomState, s: Scenario) -> Problem:
    rows = pick(rng, 200, 250, 400, 500)
    handed_over, wrong = 10 * rng.randint(3, rows // 20), rng.randint(6, 30)
    answered = rows - handed_over
    return Problem(
        numbers={"rows": rows, "handed_over": handed_over, "wrong": wrong},
        mistakes=["hand_overs_right", "hand_overs_wrong", "share_handed_over"],
        statement=[
            f"A second model sorts {s.items} into five classes, or abstains. Of {rows} {s.items}, "
            f"it abstains on {handed_over} and puts {wrong} in the wrong class.",
            "What are its coverage, and its accuracy on those that it answers?",
        ],
        boxes=["Coverage", "Accuracy"],
        steps=[
            f"It answers {rows} − {handed_over} = {answered}, so coverage is {answered} / {rows} "
            f"{gives(answered / rows)}.",
            f"Of those, {answered} − {wrong} = {answered - wrong} are right. Accuracy uses only "
            f"the answers that the model gave, so it is {answered - wrong} / {answered} "
            f"{gives(1 - wrong / answered)}.",
        ],
    )
