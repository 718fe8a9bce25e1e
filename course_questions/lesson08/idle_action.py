from __future__ import annotations

import math

from numpy.random import RandomState

import course_lib as cl
from course_lib.decisions import envelope
from courseware.authoring import AnswerFormatError, Data, Number, Record, example_question

from .bank import BANK_COSTS, BANK_WORDING, bank_actions, draw_bank_costs


def _draw(rng: RandomState) -> Data:
    """Fix the new action's cost for a fraud, or one answer would suit many students' tables."""
    costs = draw_bank_costs(rng)
    challenge = costs["if_positive"][1]
    return {**costs, "if_fraud": rng.randint(challenge // 3, 2 * challenge // 3 + 1)}


def _least_margin(new: Data, actions: cl.Actions) -> tuple[float, float]:
    """Return the probability at which the new action does best, and its extra cost there.

    The minimum is at a corner of the envelope, since the extra cost is linear between corners.
    """
    if not all(math.isfinite(cost) for cost in new.values()):
        raise AnswerFormatError("Both costs must be finite numbers.")
    corners, lowest = envelope(actions)
    margins = corners * new["if_fraud"] + (1 - corners) * new["if_honest"] - lowest
    return float(corners[margins.argmin()]), float(margins.min())


def _no_costlier(new: Data, actions: cl.Actions) -> list[str]:
    """Return the actions that are at least as cheap as the new one in both columns."""
    return [
        action
        for action, if_fraud in actions.if_positive.items()
        if if_fraud <= new["if_fraud"] and actions.if_negative[action] <= new["if_honest"]
    ]


def _describe(new: Data, actions: cl.Actions) -> Data:
    facts: Data = {"you gave": new}
    if has_a_band(new, actions):
        p, margin = _least_margin(new, actions)
        facts |= {"at probability": round(p, 4), "cheaper than the others by": round(-margin, 4)}
    if rivals := _no_costlier(new, actions):
        facts["at least as cheap in both columns"] = rivals[0]
    return facts


@example_question(
    title="Refute this",
    section="A fourth action",
    minutes=6,
    points=2,
    example={**BANK_COSTS, "if_fraud": 15, "if_honest": 10},
    draw=_draw,
    values={
        **BANK_WORDING,
        "actions": bank_actions,
        # For drawn costs: just cheaper than blocking. The sheet's example gives its own.
        "if_honest": lambda if_negative: if_negative[2] - 1,
    },
    returns=Record(if_fraud=Number(), if_honest=Number()),
    describe=_describe,
    hints=[
        "{sheet:Choose costs that lie between those of two neighbouring actions, such as challenge "
        "and block.}{assigned:For a fraud, your action's cost lies between those of two other "
        "actions. Keep it between them for an honest payment too.}",
        "Find the expected cost of those two actions at the threshold between them. Your action "
        "must cost more there, so stay near the higher of their two costs{sheet: in both columns}.",
    ],
    takeaway="No single action is always cheaper than yours. But at each probability, one of them "
    "is at least as cheap.",
    discussion="For a fraud, this action is cheaper than approve and challenge. For an honest "
    "payment, it is cheaper than block. So the colleague would keep it. But at probability 0.375, "
    "challenge and block both have an expected cost of 8.125, and this action has 11.875. Its line "
    "passes above that corner of the lower envelope, and above the other corners too.",
)
def idle_action(if_fraud: int, if_honest: int) -> Data:
    """{assigned:{the_bank}}{sheet:Here are a bank's costs for a card payment.}

    {cost_table}

    A colleague says:

    > "I drop an action if some other action is at least as cheap in both columns. Every action that
    is left will be the best one at some probability."

    Invent a fourth action that proves them wrong, and give both of its costs.
    {assigned:It must cost exactly {if_fraud} for a fraud.}

    - Compared with each of the three actions, yours must be cheaper in at least one column. Then
      your colleague keeps it.
    - At every probability, one of the three must have an expected cost as low as yours, or lower.
    """
    return {"if_fraud": if_fraud, "if_honest": if_honest}


@idle_action.flaw(
    "One of the three actions is at least as cheap as yours in both columns, so your colleague "
    "would drop yours too. Find that action in the table, and make yours slightly cheaper than it "
    "for an honest payment.",
    example=lambda if_positive, if_negative: idle_action(if_positive[1] + 10, if_negative[1] + 4),
)
def beaten_outright(new: Data, actions: cl.Actions) -> bool:
    return bool(_no_costlier(new, actions))


@idle_action.flaw(
    "Your action is the cheapest of the four at some probabilities, so the bank would use it. "
    "Calculate all four expected costs at the probability shown, and raise your costs until yours "
    "is no longer the lowest there.",
    example=lambda if_positive, if_negative: idle_action(if_positive[1] // 2, if_negative[1] + 3),
)
def has_a_band(new: Data, actions: cl.Actions) -> bool:
    _, margin = _least_margin(new, actions)
    return margin < -1e-9


@idle_action.flaw(
    "Your action has a different cost for a fraud from the one that the question fixes. Set "
    "`if_fraud` to {if_fraud}, and adjust only `if_honest`.",
    example=lambda if_fraud, if_honest: idle_action(if_fraud + 1, if_honest),
    assigned_only=True,
)
def other_fraud_cost(new: Data, if_fraud: int) -> bool:
    return new["if_fraud"] != if_fraud
