from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from numpy.random import RandomState

from courseware.authoring import Data, Number, Record, number_question
from courseware.practice.problem import Problem
from courseware.practice.writing import gives

from ..scenarios import Scenario
from .bank import BANK_COSTS, BANK_WORDING, draw_bank_costs
from .drills import draw_action_costs, show_action_costs


@number_question(
    title="Three ways to treat a payment",
    section="One line for each action",
    minutes=6,
    points=2,
    example=BANK_COSTS,
    draw=draw_bank_costs,
    values={
        **BANK_WORDING,
        "gain": lambda if_negative: -if_negative[0],
        # Against the action before it: the extra cost if honest, and the cost avoided if a fraud.
        "challenge_wastes": lambda if_negative: if_negative[1] - if_negative[0],
        "challenge_saves": lambda if_positive: if_positive[0] - if_positive[1],
        "block_wastes": lambda if_negative: if_negative[2] - if_negative[1],
        "block_saves": lambda if_positive: if_positive[1] - if_positive[2],
    },
    returns=Record(challenge_from=Number(), block_from=Number()),
    hints=[
        "An action's expected cost is p times its cost for a fraud, plus 1 - p times its cost if "
        "honest.",
        "At a threshold, two neighbouring actions have the same expected cost. For the first "
        "threshold, solve {if_positive[0]} * p - {gain} * (1 - p) = {if_positive[1]} * p + "
        "{if_negative[1]} * (1 - p).",
    ],
    takeaway="Each threshold comes from lesson 07's formula, applied to the differences between "
    "two neighbouring rows.",
    discussion="Challenging instead of approving costs {challenge_wastes} more for an honest "
    "payment, and saves {challenge_saves} for a fraud. Blocking instead of challenging costs "
    "{block_wastes} more, and saves {block_saves}.",
)
def payment_bands(
    challenge_wastes: int, challenge_saves: int, block_wastes: int, block_saves: int
) -> Data:
    """{sheet:A model gives the probability that a card payment is a fraud. The bank can approve the
    payment, challenge it with a code sent to the owner's phone, or block it.}{assigned:{the_bank}}

    {cost_table}

    From what probability should the bank challenge, and from what probability should it block?
    {sheet:Work them out by hand. }Give each as a fraction or a decimal.
    """
    return {
        "challenge_from": challenge_wastes / (challenge_wastes + challenge_saves),
        "block_from": block_wastes / (block_wastes + block_saves),
    }


@payment_bands.mistake(
    "You divided one difference in cost by the other, which gives a cost ratio and not a "
    "probability. Keep the same numerator, and divide by the sum of the two differences."
)
def ratio_of_costs(if_positive: Sequence[int], if_negative: Sequence[int]) -> np.ndarray:
    return np.diff(if_negative) / -np.diff(if_positive)


@payment_bands.mistake(
    "Each of your thresholds is 1 minus the right one, so it is a probability of the other class. "
    "In each expected cost, multiply the first column of costs by p, and the second by 1 - p."
)
def columns_swapped(right: Data) -> Data:
    return {edge: 1 - probability for edge, probability in right.items()}


@payment_bands.mistake(
    "Your first threshold mishandles the negative cost of approving. That cost is a gain, which "
    "the bank loses when it challenges an honest payment. Keep its minus sign when you subtract it "
    "from the cost of challenging."
)
def gain_as_zero(if_negative: Sequence[int], challenge_saves: int) -> Data:
    return {"challenge_from": if_negative[1] / (if_negative[1] + challenge_saves)}


@payment_bands.mistake(
    "Your second threshold compares the third action with the first. At that probability, the "
    "middle action is cheaper than both. Compare the third action with the middle one."
)
def wrong_neighbour(if_positive: Sequence[int], if_negative: Sequence[int]) -> Data:
    wasted, saved = if_negative[2] - if_negative[0], if_positive[0] - if_positive[2]
    return {"block_from": wasted / (wasted + saved)}


@payment_bands.mistake(
    "You put the costs themselves into the threshold formula. But the middle action has a cost in "
    "both columns, so what matters is how much each cost changes. In each column, find the "
    "difference between one action and the next, and use those in the formula."
)
def costs_not_differences(if_positive: Sequence[int], if_negative: Sequence[int]) -> Data:
    return payment_bands(if_negative[1], if_positive[0], if_negative[2], if_positive[1])


@payment_bands.drill("The thresholds between three actions")
def drill(rng: RandomState, s: Scenario) -> Problem:
    if_positive, if_negative = draw_action_costs(rng, s)
    steps = []
    for n in range(2):
        wasted, saved = if_negative[n + 1] - if_negative[n], if_positive[n] - if_positive[n + 1]
        steps += [
            f"Moving from “{s.actions[n]}” to “{s.actions[n + 1]}” adds a cost of "
            f"{if_negative[n + 1]} − {if_negative[n]} = {wasted} for {s.one(0)}. It saves "
            f"{if_positive[n]} − {if_positive[n + 1]} = {saved} for {s.one(1)}.",
            "Use these differences as the costs of a false alarm and a miss. The threshold is "
            f"{wasted} / ({wasted} + {saved}) {gives(wasted / (wasted + saved))}.",
        ]
    # Feedback names the scenario's actions. The solution's names are their synonyms.
    first, second = (f"the threshold for “{action}”" for action in s.actions[1:])
    synonyms = {first: ["challenge_from"], second: ["block_from"]}
    return Problem(
        numbers={"if_positive": if_positive, "if_negative": if_negative},
        returns=Record(synonyms, **{first: Number(), second: Number()}),
        mistakes=["ratio_of_costs", "columns_swapped", "wrong_neighbour", "costs_not_differences"],
        statement=[
            *show_action_costs(s, if_positive, if_negative),
            f"At what probability does “{s.actions[1]}” become the best action? "
            f"And “{s.actions[2]}”?",
        ],
        boxes=[f"{action.capitalize()} from" for action in s.actions[1:]],
        steps=steps,
    )
