from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.random import RandomState

from course_lib import Confusion
from courseware.authoring import Data, StandIn, number_question, pick
from courseware.practice.problem import Problem
from courseware.practice.writing import equals, gives, number, percent

from ..scenarios import Scenario
from ..shared.drills import SWAPPED_COSTS
from .data import is_late, usable_scores
from .holdout import COSTS_SWAPPED, holdout_table


class Rates(NamedTuple):
    """All that this question reads from a confusion matrix."""

    recall: float
    false_positive_rate: float


def _from_their_counts(answers: Data, table: Confusion, fn_cost: float, fp_cost: float) -> float:
    counts = answers["forward_test"]
    recall = 1 - counts["missed"] / (table.tp + table.fn)
    false_positive_rate = counts["false_alarms"] / (table.fp + table.tn)
    return lowest_prevalence(Rates(recall, false_positive_rate), fn_cost, fp_cost)


@number_question(
    title="When would the rule stop saving?",
    section="The report",
    minutes=8,
    points=2,
    digits=3,
    values={
        "scores": usable_scores,
        "late": is_late,
        "table": lambda labels, scores, late, fn_cost, fp_cost: holdout_table(
            labels, scores, ~late, late, fn_cost, fp_cost
        ),
    },
    follows=_from_their_counts,
    hints=[
        "Compared with flagging nobody, each found failure saves fn_cost, and each false alarm "
        "adds fp_cost.",
        "At prevalence p, a share p * recall of all pumps are found failures. What share are "
        "false alarms?",
        "Set p * recall * fn_cost equal to (1 - p) * false_positive_rate * fp_cost, and solve.",
    ],
    takeaway="A rule can keep its recall and false-positive rate, and still stop saving money when "
    "the prevalence falls.",
    needs=["column_audit", "held_out_saving", "forward_test"],
    stand_in=StandIn(
        "# Below this share of failing pumps, the rule costs more than inspecting nothing.\n"
        "gain, loss = table.recall * fn_cost, table.false_positive_rate * fp_cost\n"
        "lowest_prevalence = loss / (loss + gain)",
        reveals_answer=True,
    ),
    discussion="Compared with inspecting nothing, the rule gains `recall * fn_cost` for each "
    "failing pump, and loses `false_positive_rate * fp_cost` for each sound one. At prevalence "
    "`p`, the two cost the same when `p * gain == (1 - p) * loss`.",
)
def lowest_prevalence(table: Confusion | Rates, fn_cost: float, fp_cost: float) -> float:
    """Your rule is that of `forward_test`: the vendor's usable column, at the threshold that is
    cheapest on months 1 to 6.

    The company is buying better pumps, so failures will become rarer. Suppose that the rule keeps
    its threshold, and the recall and false-positive rate that it had in the test months, 7 to 12.
    Below what prevalence would it cost more than inspecting nothing? Give a share from 0 to 1.

    Start by imagining 1,000 pumps with prevalence `p`. How much do the failures that the rule finds
    save, and how much do its false alarms cost?
    """
    gain, loss = table.recall * fn_cost, table.false_positive_rate * fp_cost
    return loss / (loss + gain)


@lowest_prevalence.mistake(
    "Your answer is the prevalence at which flagging everyone and flagging nobody cost the same. "
    "Your rule flags only some pumps. In your formula, multiply `fn_cost` by the rule's recall, "
    "and `fp_cost` by its false-positive rate."
)
def ignores_the_model(fn_cost: float, fp_cost: float) -> float:
    return fp_cost / (fp_cost + fn_cost)


@lowest_prevalence.mistake(
    "You balanced the rule's false alarms against its misses, but flagging nobody has those misses "
    "too. The rule saves money only on the failures that it finds. Multiply `fn_cost` by the "
    "recall, and not by 1 minus the recall."
)
def misses_not_finds(table: Confusion | Rates, fn_cost: float, fp_cost: float) -> float:
    return lowest_prevalence(Rates(1 - table.recall, table.false_positive_rate), fn_cost, fp_cost)


@lowest_prevalence.mistake(
    "You used the recall and false-positive rate of months 1 to 6. Those months chose the "
    "threshold, so their rates tend to be too optimistic. Take both rates from `cl.confusion_at` "
    "on months 7 to 12."
)
def reported_on_validation(
    labels: np.ndarray, scores: np.ndarray, late: np.ndarray, fn_cost: float, fp_cost: float
) -> float:
    table = holdout_table(labels, scores, ~late, ~late, fn_cost, fp_cost)
    return lowest_prevalence(table, fn_cost, fp_cost)


@lowest_prevalence.mistake(
    "Your answer assumes that the rule finds every failure. It saves `fn_cost` only on those that "
    "it finds, so multiply `fn_cost` by its recall in the test months."
)
def recall_left_out(table: Confusion | Rates, fn_cost: float, fp_cost: float) -> float:
    return lowest_prevalence(Rates(1, table.false_positive_rate), fn_cost, fp_cost)


@lowest_prevalence.mistake(
    "Your answer is the prevalence above which flagging everyone is cheaper than the rule, but the "
    "question compares with flagging nobody. Find the `p` at which the saving on found failures, "
    "`p * recall * fn_cost`, equals the cost of the false alarms."
)
def against_everyone(table: Confusion | Rates, fn_cost: float, fp_cost: float) -> float:
    unflagged = Rates(1 - table.recall, 1 - table.false_positive_rate)
    return lowest_prevalence(unflagged, fn_cost, fp_cost)


@lowest_prevalence.mistake(
    "Your answer applies the false-positive rate to all the pumps, but only sound pumps can raise "
    "a false alarm. Multiply the cost of the false alarms by `1 - p`, the share of sound pumps, "
    "and solve for `p` again."
)
def alarms_on_every_pump(table: Confusion | Rates, fn_cost: float, fp_cost: float) -> float:
    return table.false_positive_rate * fp_cost / (table.recall * fn_cost)


@lowest_prevalence.mistake(COSTS_SWAPPED)
def swapped_costs(table: Confusion | Rates, fn_cost: float, fp_cost: float) -> float:
    return lowest_prevalence(table, fn_cost=fp_cost, fp_cost=fn_cost)


@lowest_prevalence.drill("When a model stops saving", section="4. When would the rule stop saving?")
def drill(rng: RandomState, s: Scenario) -> Problem | None:
    recall, rate = pick(rng, 0.6, 0.7, 0.75, 0.8, 0.9), pick(rng, 0.05, 0.1, 0.2, 0.25)
    fn_cost, fp_cost = s.draw_costs(rng)
    if rate * fp_cost >= recall * fn_cost:  # It would pay only where most rows are positive.
        return None
    gain, loss = number(recall * fn_cost), number(rate * fp_cost)
    numbers = {"table": Rates(recall, rate), "fn_cost": fn_cost, "fp_cost": fp_cost}
    return Problem(
        numbers=numbers,
        digits=2,
        reworded={
            "swapped_costs": SWAPPED_COSTS,
            "ignores_the_model": "Your answer is where flagging all and flagging none cost the "
            "same, but the model flags only some. In your formula, multiply the cost of a miss by "
            "the recall, and the cost of a false alarm by the false-positive rate.",
            "misses_not_finds": "You balanced the false alarms against the misses, but flagging "
            "none has those misses too. The model saves only on the positives that it finds. "
            "Multiply the cost of a miss by the recall, and not by 1 minus the recall.",
            "alarms_on_every_pump": "Your answer applies the false-positive rate to all the rows, "
            "but only negatives can raise a false alarm. Multiply the cost of the false alarms by "
            "1 − p, where p is the prevalence, and solve for p again.",
        },
        statement=[
            f"At its threshold, its recall is {percent(recall)} and its false-positive rate is "
            f"{percent(rate)}. {s.prices(fn_cost, fp_cost)}",
            f"Suppose that {s.positives} become rarer, and the two rates stay as they are. Below "
            "what prevalence is it cheaper to flag none?",
        ],
        boxes=["Prevalence"],
        steps=[
            f"Against flagging none, the model gains on the {s.positives} that it finds. For each "
            f"{s.positive} {s.item}, that averages {recall} × {fn_cost} "
            f"{equals(recall * fn_cost)}.",
            f"It loses on its false alarms. For each {s.negative} {s.item}, that averages {rate} × "
            f"{fp_cost} {equals(rate * fp_cost)}.",
            f"At a prevalence of p, they balance when {gain} × p = {loss} × (1 − p).",
            f"So p = {loss} / ({loss} + {gain}) {gives(lowest_prevalence(**numbers))}.",
        ],
    )
