from __future__ import annotations

import numpy as np
from numpy.random import RandomState

from courseware.authoring import Data, Number, Record, number_question, pick
from courseware.practice.problem import Problem
from courseware.practice.writing import answer, table

from ..scenarios import Scenario
from .output import fenced, label_words


def _draw(rng: RandomState, loans: int = 12) -> Data:
    # Odd hundredths never equal the threshold, in either column.
    a, b = rng.uniform(0.4, 1.2, 2)
    scores = (2 * np.minimum(50 * rng.beta(a, b, loans), 49).astype(int) + 1) / 100
    return {"scores": scores.tolist(), "threshold": pick(rng, 0.1, 0.2, 0.3, 0.4)}


def _session(scores: list[float]) -> str:
    columns = np.column_stack([scores, np.subtract(1, scores)])
    return fenced(
        f">>> print(model.classes_)\n['bad' 'good']\n>>> print(model.predict_proba(X))\n{columns}"
    )


@number_question(
    title="Which loans are refused?",
    section="Setting the threshold",
    minutes=5,
    example={"scores": [0.05, 0.31, 0.87, 0.13, 0.55, 0.23, 0.71, 0.41], "threshold": 0.2},
    draw=_draw,
    values={"session": _session},
    returns=Record(with_pos_label=Number(), without_pos_label=Number()),
    rounding="exact",
    hints=[
        "The columns are in the order of the classes. Which column does each model compare with "
        "the threshold?",
        "A model predicts its positive class when that class's probability reaches the threshold. "
        "Otherwise it predicts the other class.",
    ],
    takeaway="The same threshold gives two very different rules, and neither gives a warning.",
    worked="""
        bad = np.array([0.05, 0.31, 0.87, 0.13, 0.55, 0.23, 0.71, 0.41])
        good = 1 - bad
        refused_loans = {"with_pos_label": np.sum(bad >= 0.2), "without_pos_label": np.sum(good < 0.2)}
    """,  # noqa: E501
)
def refused_loans(scores: list[float], threshold: float) -> Data:
    """A fitted model gives these probabilities for some loans.

    {session}

    How many of these loans does `FixedThresholdClassifier(model, threshold={threshold})` predict as
    "bad"? Give the number with `pos_label="bad"`, and the number without any `pos_label`.
    """
    bad = np.array(scores)
    return {
        "with_pos_label": np.sum(bad >= threshold),
        "without_pos_label": np.sum(1 - bad < threshold),
    }


@refused_loans.mistake(
    "Your two numbers are the same. When no positive class is named, the threshold applies to the "
    "class that comes last in alphabetical order. For the second number, count the cases in which "
    "that class's probability is below the threshold."
)
def pos_label_changes_nothing(right: Data) -> Data:
    return {"without_pos_label": right["with_pos_label"]}


@refused_loans.mistake(
    "For the second number, you counted the cases in which the other class reaches the threshold. "
    "In those cases, the model predicts that other class. Count the remaining cases instead."
)
def counts_the_other_class(scores: list[float], right: Data) -> Data:
    return {"without_pos_label": len(scores) - right["without_pos_label"]}


@refused_loans.mistake(
    "For the second number, you used a threshold of 0.5. The model still uses the threshold that "
    "it was given, but for the class that comes last in alphabetical order. Count the cases in "
    "which that class's probability is below the threshold."
)
def falls_back_to_half(scores: list[float]) -> Data:
    return {"without_pos_label": sum(score >= 0.5 for score in scores)}


@refused_loans.drill("A threshold with and without pos_label")
def drill(rng: RandomState, s: Scenario) -> Problem:
    numbers = _draw(rng, loans=6)
    scores, threshold = numbers.values()
    named, unnamed = map(int, refused_loans(**numbers).values())
    return Problem(
        numbers=numbers,
        mistakes=["pos_label_changes_nothing", "counts_the_other_class", "falls_back_to_half"],
        statement=[
            f"{label_words(s)} It gives these probabilities for six {s.items}.",
            table(["alert", *scores], ["ok", *(round(1 - score, 2) for score in scores)]),
            f"A FixedThresholdClassifier has the threshold {threshold}. How many times does it "
            "predict “alert” when its pos_label is “alert”, and when it has no pos_label?",
        ],
        boxes=["With pos_label", "Without pos_label"],
        steps=[
            f"With pos_label, count the probabilities of “alert” that reach {threshold}: "
            f"{answer(named)}.",
            "Without it, the threshold applies to “ok”, which comes last in alphabetical order. "
            f"Count the probabilities of “ok” that are below {threshold}: {answer(unnamed)}.",
        ],
    )
