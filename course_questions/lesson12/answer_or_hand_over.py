from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.random import RandomState

from courseware.authoring import Array, Case, function_question, pick

from ..shared.random_cases import random_shares
from .data import HANDED_OVER


def _cases(rng: RandomState) -> Iterator[Case]:
    """Probabilities are in sixteenths, so that a tie is exact however the sum is done."""
    lopsided, even = [[0, 2], [12, 0]], [[0, 8], [8, 0]]
    awkward = [
        ([[0.75, 0.25]], lopsided, 5),
        ([[0.75, 0.25]], lopsided, 2),
        ([[0.75, 0.25]], lopsided, 1),
        ([[0.75, 0.25]], even, 2),
        ([[0.5, 0.5]], even, 5),
        ([[1.0, 0.0], [0.0, 1.0]], lopsided, 0.5),
        ([[0.5, 0.25, 0.25]], [[0, 4, 4], [4, 0, 4], [20, 20, 0]], 4),
    ]
    for probabilities, costs, price in awkward:
        yield {"probabilities": probabilities, "costs": costs, "hand_over_cost": price}
    for rows, classes in ((2, 3), (3, 3), (4, 2), (4, 3), (5, 4), (12, 3), (40, 5), (60, 3)):
        shares = rng.dirichlet(np.full(classes, 0.5), rows)
        yield {
            "probabilities": np.array([rng.multinomial(16, row) for row in shares]) / 16,
            "costs": rng.choice([1, 2.5, 4, 10, 30], (classes, classes)) * (1 - np.eye(classes)),
            "hand_over_cost": rng.choice([0.75, 1.5, 2, 3]),
        }


def _draw(rng: RandomState) -> Case:
    classes, step = rng.randint(2, 6), pick(rng, 1, 1, 0.25, 1024)
    costs = rng.randint(pick(rng, 3, 12), size=(classes, classes))
    np.fill_diagonal(costs, 0)
    return {
        "probabilities": random_shares(rng, classes, pick(rng, 2, 4, 64), rng.randint(1, 6)),
        "costs": step * costs,
        "hand_over_cost": step * rng.randint(12) / 4,
    }


@function_question(
    title="Unequal costs, and a person to ask",
    section="When mistakes have different costs",
    minutes=7,
    points=3,
    cases=_cases,
    draw=_draw,
    values={
        "expected_costs": lambda probabilities, costs: probabilities @ costs,
        "cheapest": lambda expected_costs: expected_costs.argmin(axis=1),
        "likeliest": lambda probabilities: probabilities.argmax(axis=1),
        # The lesson's rule for abstaining, which holds when every error costs the same.
        "is_unsure": lambda probabilities, costs, hand_over_cost: (
            probabilities.max(axis=1) < 1 - hand_over_cost / costs.max()
        ),
    },
    keywords=("hand_over_cost",),
    returns=Array(),
    hints=[
        "For one message, what is the expected cost of each class that you could answer? What is "
        "the cost of abstaining?",
        "probabilities @ costs has a row for each message and a column for each answer. Its "
        ".min(axis=1) is each message's lowest cost, and .argmin(axis=1) the class that has it.",
        "np.where(condition, -1, classes) gives -1 where the condition holds, and the class "
        "elsewhere.",
    ],
    takeaway="Abstaining is one more column of the cost matrix, with the same cost in each row.",
)
def answer_or_hand_over(
    probabilities: np.ndarray, costs: np.ndarray, hand_over_cost: float
) -> np.ndarray:
    """At a help desk, some wrong answers cost more than others. The model can also abstain, and
    send a message to a person. Write `answer_or_hand_over`, which returns the choice with the
    lowest expected cost for each message, as a list or an array: a class, or -1 to abstain.

    - `probabilities` has a row for each message and a column for each class, counting from 0. They
      are calibrated.
    - `costs[i, j]` is the cost of answering `j` when the class is actually `i`.
    - Abstaining costs `hand_over_cost`, and the person is always right.
    - Abstain only if that is strictly cheaper. If several classes are equally cheap, take the
      first, as `argmin` does.
    """
    expected = probabilities @ costs
    choices = expected.argmin(axis=1)
    choices[hand_over_cost < expected.min(axis=1)] = -1
    return choices


@answer_or_hand_over.mistake(
    "Your choices are what you get with the rows and columns of `costs` swapped. Its rows are the "
    "actual classes, so the costs of one answer are in a column. For answer `j`, multiply the "
    "probabilities by `costs[:, j]` and add them up."
)
def transposed_costs(costs: np.ndarray, **case: Any) -> np.ndarray:
    return answer_or_hand_over(**case, costs=costs.T)


@answer_or_hand_over.mistake(
    "Where you did not abstain, you answered with the most likely class. When errors have "
    "different costs, another class can be cheaper. Take the `argmin` of each message's expected "
    "costs."
)
def likeliest_class(right: np.ndarray, likeliest: np.ndarray) -> np.ndarray:
    return np.where(right == HANDED_OVER, HANDED_OVER, likeliest)


@answer_or_hand_over.mistake(
    "Your choices are what you get by comparing abstaining only with the most likely class. "
    "Another class can be cheaper than both. Calculate the expected cost of every answer, and "
    "compare the lowest with `hand_over_cost`."
)
def prices_only_the_likeliest(
    expected_costs: np.ndarray, likeliest: np.ndarray, hand_over_cost: float
) -> np.ndarray:
    cost_of_likeliest = expected_costs[np.arange(len(likeliest)), likeliest]
    return np.where(hand_over_cost < cost_of_likeliest, HANDED_OVER, likeliest)


@answer_or_hand_over.mistake(
    "Your function abstained where the top probability was below a threshold. That rule works "
    "only if every error costs the same. Compare each message's lowest expected cost with "
    "`hand_over_cost` instead."
)
def threshold_on_top(is_unsure: np.ndarray, cheapest: np.ndarray) -> np.ndarray:
    return np.where(is_unsure, HANDED_OVER, cheapest)


@answer_or_hand_over.mistake(
    "You answered with the most likely class, and abstained where its probability was below a "
    "threshold. That works only if every error costs the same. Start from `probabilities @ "
    "costs`, which gives each answer's expected cost."
)
def rule_for_equal_costs(is_unsure: np.ndarray, likeliest: np.ndarray) -> np.ndarray:
    return np.where(is_unsure, HANDED_OVER, likeliest)


@answer_or_hand_over.mistake(
    "You wrote abstaining as one more class, numbered after the last real class. The question "
    "uses -1 for abstaining, so replace that number with -1."
)
def one_more_class(right: np.ndarray, costs: np.ndarray) -> np.ndarray:
    return np.where(right == HANDED_OVER, len(costs), right)


@answer_or_hand_over.mistake(
    "Your function never abstained, even where a person was cheaper than every answer. Give -1 "
    "where `hand_over_cost` is below the message's lowest expected cost."
)
def never_hands_over(cheapest: np.ndarray) -> np.ndarray:
    return cheapest


@answer_or_hand_over.mistake(
    "Your function abstained where that cost the same as the cheapest class. It should abstain "
    "only if that is strictly cheaper. Find the cheapest class first, and then abstain only if "
    "`hand_over_cost` is less than its cost, with `<` and not `<=`."
)
def hands_over_on_a_tie(
    expected_costs: np.ndarray, cheapest: np.ndarray, hand_over_cost: float
) -> np.ndarray:
    return np.where(hand_over_cost <= expected_costs.min(axis=1), HANDED_OVER, cheapest)
