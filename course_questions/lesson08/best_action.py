from __future__ import annotations

from collections.abc import Callable, Iterator

import numpy as np
from numpy.random import RandomState

from courseware.authoring import Case, close, function_question, pick
from courseware.checker.answer_types import show
from courseware.practice.problem import Problem
from courseware.practice.writing import answer, equals, number, percent

from ..scenarios import Scenario
from ..shared.cases import LIBRARY
from ..shared.random_cases import random_shares
from .drills import draw_action_costs, show_action_costs

# Takes the chances and the costs, and returns the numbers of which the least is picked.
_Criterion = Callable[[np.ndarray, np.ndarray], np.ndarray]


def _cases(rng: RandomState) -> Iterator[Case]:
    for chances in ([0.9, 0.1], [0.995, 0.005], [0.7, 0.3], [0.0, 1.0]):
        yield {"chances": chances, "costs": [[0, 100], [1, 10], [3, 0]]}
    yield {"chances": [0.75, 0.25], "costs": [[0, 3], [1, 0]]}
    yield {"chances": [0.9, 0.1], "costs": [[0, 0], [-1, 5]]}
    yield {"chances": [0.5, 0.5], "costs": [[0.9, 0.7], [0.1, 0.3]]}
    yield {"chances": [0.5, 0.3, 0.2], "costs": [[4, 5, 6]]}
    for actions, states in [(3, 3), (2, 3), (4, 3), (3, 4), (6, 5)] * 6:
        twentieths = rng.multinomial(20, rng.dirichlet(np.ones(states)))
        yield {"chances": twentieths / 20, "costs": rng.randint(-9, 30, (actions, states))}


def _draw(rng: RandomState) -> Case:
    actions, states = rng.randint(1, 7, size=2)
    lowest, step = pick(rng, (0, 1), (-5, 1), (0, 0.001), (-1, 0.25), (10_000, 5))
    costs = lowest + step * rng.randint(pick(rng, 3, 40), size=(actions, states))
    return {"chances": random_shares(rng, states, pick(rng, 2, 4, 1000)), "costs": costs}


def _is_least(criterion: _Criterion) -> Callable[..., bool]:
    """Return a test that accepts any position that ties for the least, by this criterion."""

    def accepts(position: float, chances: np.ndarray, costs: np.ndarray) -> bool:
        numbers = criterion(chances, costs)
        return position in range(len(numbers)) and close(numbers[int(position)], numbers.min())

    return accepts


def _describe(position: float, chances: np.ndarray, costs: np.ndarray) -> str:
    if position not in range(len(costs)):
        return show(position)
    return f"action {position:g}, whose expected cost is {costs[int(position)] @ chances:g}"


@function_question(
    title="More than two classes",
    section="The cost matrix",
    minutes=5,
    points=2,
    cases=_cases,
    draw=_draw,
    accepts=_is_least(lambda chances, costs: costs @ chances),
    describe=_describe,
    forbidden=LIBRARY,
    hints=[
        "With two classes, an expected cost is a sum of two terms. How many are there now?",
        "One action's expected cost is np.sum(row * chances).",
        "Calculate that for each row of costs. np.argmin gives the position of the lowest.",
    ],
    takeaway="The same method works for any number of actions and any number of classes.",
)
def best_action(chances: np.ndarray, costs: np.ndarray) -> np.intp:
    """A patient may be healthy, mildly ill or severely ill, and other problems have even more
    classes. Write `best_action`, which returns the position of the action with the lowest expected
    cost, counting from 0.

    - `chances` is a NumPy array with one patient's probability of each class. It adds up to 1.
    - `costs` is a NumPy array with **a row for each action and a column for each class**.
    - There may be any number of each. If actions tie, return any of them. Write it yourself,
      without `cl` or scikit-learn.

    For example, with chances `[0.8, 0.15, 0.05]` and costs `[[0, 10, 100], [1, 2, 30], [4, 3, 0]]`,
    the answer is 1.
    """
    expected = np.sum(costs * chances, axis=1)
    return np.argmin(expected)


def _add_wrong_criterion(name: str, explanation: str, criterion: _Criterion) -> None:
    """Add the mistake of picking the least by this criterion."""

    @best_action.mistake(explanation, name=name, accepts=_is_least(criterion))
    def least(chances: np.ndarray, costs: np.ndarray) -> np.intp:
        return np.argmin(criterion(chances, costs))


_add_wrong_criterion(
    "costliest",
    "You chose the action with the highest expected cost, but a lower cost is better. Use "
    "`np.argmin` to find the position of the lowest.",
    lambda chances, costs: -costs @ chances,
)
_add_wrong_criterion(
    "likeliest_state",
    "Your action is the one that would be best if the most likely class were certain. An unlikely "
    "class can be costly enough to change the best action. Multiply each row of `costs` by all of "
    "`chances`, and compare the rows' totals.",
    lambda chances, costs: costs[:, np.argmax(chances)],
)
_add_wrong_criterion(
    "returns_state",
    "Your result is the position of the most likely class. The question asks for an action, which "
    "is a row of `costs`. Calculate each row's expected cost, and return the position of the "
    "lowest.",
    lambda chances, costs: -chances,
)
_add_wrong_criterion(
    "ignores_chances",
    "Your action is the one that would be best if all classes were equally likely. A cost matters "
    "less when its class is unlikely. Multiply each row of `costs` by `chances` before you add it "
    "up.",
    lambda chances, costs: costs.sum(axis=1),
)
_add_wrong_criterion(
    "worst_case",
    "Your action is the one that is cheapest in its worst case, but that case may be unlikely. "
    "Compare expected costs instead: multiply each row of `costs` by `chances`, and add it up.",
    lambda chances, costs: costs.max(axis=1),
)
_add_wrong_criterion(
    "sums_columns",
    "Your result is what you get by adding down the columns, which gives a number for each class. "
    "An action is a row, so add along each row, with `axis=1`.",
    lambda chances, costs: (costs * chances).sum(axis=0),
)
_add_wrong_criterion(
    "transposed",
    "Your result is what you get by reading the rows as classes, as `chances @ costs` does. But "
    "each row is an action. Print `costs[0]`, and check that you multiply each of its entries by "
    "the probability of its class.",
    lambda chances, costs: chances @ costs,
)
_add_wrong_criterion(
    "never_sums",
    "Your result is the position of the lowest single entry of `costs * chances`. An action's "
    "expected cost is the sum of its whole row. Add up each row with `np.sum(..., axis=1)` before "
    "you look for the lowest.",
    lambda chances, costs: (costs * chances).ravel(),
)
_add_wrong_criterion(
    "two_states_only",
    "Your action is the best one if only the first two classes count, but there may be more. Use "
    "every entry of `chances`, whatever its length.",
    lambda chances, costs: costs[:, :2] @ chances[:2],
)


@best_action.mistake(
    "You returned the lowest expected cost, but the question asks which action has it. Use "
    "`np.argmin` to get its position."
)
def returns_cost(chances: np.ndarray, costs: np.ndarray) -> float:
    return np.min(costs @ chances)


@best_action.mistake(
    "Your position is one too high, as if the actions were counted from 1. The first row is action "
    "0, so return the position from `np.argmin` unchanged."
)
def counts_from_one(right: int) -> int:
    return right + 1


@best_action.drill("The best action")
def drill(rng: RandomState, s: Scenario) -> Problem | None:
    if_positive, if_negative = draw_action_costs(rng, s)
    p = pick(rng, 0.01, 0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.4)
    p = p if s.miss_is_worse else round(1 - p, 2)
    costs = np.column_stack([if_positive, if_negative])
    expected = costs @ [p, 1 - p]
    if np.diff(np.sort(expected))[0] < 0.1:
        return None
    return Problem(
        numbers={"chances": [p, 1 - p], "costs": costs},
        reworded={
            "likeliest_state": "You chose the action that would be best if the more likely class "
            "were certain. The other class can be costly enough to change the best action. For "
            "each action, multiply both costs by their probabilities, and add them.",
            "worst_case": "You chose the action that is cheapest in its worst case, but that case "
            "may be unlikely. For each action, multiply both costs by their probabilities, and add "
            "them.",
        },
        optional=["likeliest_state", "worst_case"],
        statement=[
            *show_action_costs(s, if_positive, if_negative),
            f"For one {s.item}, the chance of being {s.positive} is {percent(p)}. Which action is "
            "cheapest on average?",
        ],
        boxes=["Action"],
        choices=s.actions,
        choice_for=lambda position: s.actions[position],
        describe=lambda given: (
            f"Its expected cost is {number(expected[s.actions.index(given)])}. Another action has "
            "a lower one."
        ),
        steps=[
            f"Multiply each cost by its probability: {p} for {s.positive}, and {number(1 - p)} for "
            f"{s.negative}.",
            *(
                f"{action.capitalize()}: {p} × {row[0]} + {number(1 - p)} × {row[1]} "
                f"{equals(cost)}."
                for action, row, cost in zip(s.actions, costs, expected, strict=True)
            ),
            f"The lowest of those is {number(expected.min())}, so choose "
            f"{answer(s.actions[expected.argmin()])}.",
        ],
    )
