from __future__ import annotations

import numpy as np
from numpy.random import RandomState

from courseware.authoring import Data, number_question, pick
from courseware.practice.problem import Problem
from courseware.practice.writing import equals, gives, number

from ..scenarios import Scenario


def _draw(rng: RandomState) -> Data:
    ill = 20 * rng.randint(3, 40)
    return {
        "patients": ill * rng.randint(6, 20),
        "ill": ill,
        "found": ill * rng.randint(12, 18) // 20,
    }


@number_question(
    title="The standard error of a recall",
    section="How many positives are enough?",
    minutes=3,
    example={"patients": 2000, "ill": 100, "found": 80},
    draw=_draw,
    hints=[
        "First calculate the recall. On which patients is it measured?",
        "In the lesson's formula for the standard error, n is the number of positives.",
    ],
    takeaway="The 95 % interval reaches about two standard errors to each side of the recall.",
)
def recall_standard_error(ill: int, found: int) -> float:
    """A test set has {patients:,} patients, of whom {ill} are ill. A model finds {found} of the ill
    patients. What is the standard error of its recall?
    """
    recall = found / ill
    return np.sqrt(recall * (1 - recall) / ill)


@recall_standard_error.mistake(
    "You used the number of all the {items} as n. Recall is measured only on those {who} are "
    "{positive}, so use their number as n."
)
def all_rows_as_n(right: float, ill: int, patients: int) -> float:
    return right * np.sqrt(ill / patients)


@recall_standard_error.mistake(
    "You used the number of patients found as n. Recall is measured on all the ill patients, found "
    "or missed, so use their number as n."
)
def found_as_n(right: float, ill: int, found: int) -> float:
    return right * np.sqrt(ill / found)


@recall_standard_error.mistake(
    "Your answer is the square of the standard error, which is called the variance. Take its "
    "square root."
)
def no_square_root(right: float) -> float:
    return right**2


@recall_standard_error.mistake(
    "Your answer is the margin of a 95 % interval, which is about two standard errors. The "
    "question asks for one standard error, so leave out the factor of 2."
)
def margin(right: float) -> float:
    return 2 * right


@recall_standard_error.drill("The standard error")
def drill(rng: RandomState, s: Scenario) -> Problem:
    positives, recall = pick(rng, 50, 100, 200, 400, 900), pick(rng, 0.5, 0.6, 0.7, 0.8)
    rows, found = positives * pick(rng, 5, 10, 20), round(recall * positives)
    return Problem(
        numbers={"patients": rows, "ill": positives, "found": found},
        mistakes=["all_rows_as_n", "no_square_root", "margin"],
        statement=[
            f"A test set has {rows:,} {s.items}, and {positives} of them are {s.positive}. The "
            f"model finds {found} of those.",
            "The standard error of a share r that is measured on n rows is √(r × (1 − r) / n). "
            "What is the standard error of the recall?",
        ],
        boxes=["Standard error"],
        steps=[
            f"The recall is {found} / {positives} {equals(recall)}. It is measured on the "
            f"{s.positives} alone, so n is {positives}.",
            f"The standard error is √({recall} × {number(1 - recall)} / {positives}) "
            f"{gives(recall_standard_error(positives, found))}.",
        ],
    )
