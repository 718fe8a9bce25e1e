from __future__ import annotations

from numpy.random import RandomState

from courseware.authoring import Data, number_question, pick
from courseware.practice.problem import Problem
from courseware.practice.writing import equals, gives

from ..scenarios import Scenario


def _rule(tp: int, fn: int, cost_ratio: int, more_found: int) -> Data:
    """Return a rule at which F1 has this cost ratio, so that the answer is a whole number."""
    return {"tp": tp, "fn": fn, "fp": (cost_ratio - 1) * tp - fn, "more_found": more_found}


@number_question(
    title="A trade that F1 accepts",
    section="The cost ratio of F1",
    minutes=4,
    example=_rule(20, 15, 4, 6),
    draw=lambda rng: _rule(*rng.randint([18, 13, 4, 3], [40, 30, 12, 13])),
    values={"f1": lambda tp, fn, fp: 2 * tp / (2 * tp + fn + fp)},
    rounding="exact",
    hints=[
        "Calculate the F1 of the first rule. Which cost ratio does that value imply?",
        "The cost ratio is the number of extra false alarms for one more patient found.",
    ],
    takeaway="F1 rejects any more false alarms than that, however serious the disease is.",
)
def same_f1(tp: int, fn: int, fp: int, more_found: int) -> float:
    """A rule finds {tp} ill patients, misses {fn}, and raises {fp} false alarms. On the same
    patients, a bolder rule finds {more_found} more of the ill, and has exactly the same F1.

    How many *more* false alarms does the bolder rule raise?
    """
    f1 = 2 * tp / (2 * tp + fn + fp)
    return more_found * (2 / f1 - 1)


@same_f1.mistake(
    "You traded one false alarm for each miss. That keeps the accuracy the same, but it raises "
    "F1. Calculate the first F1, and use its cost ratio, 2 / F1 − 1, as the false alarms for each "
    "extra {item} found."
)
def one_for_one(more_found: int) -> float:
    return more_found


@same_f1.mistake(
    "You gave the extra false alarms for just one more {item} found. Multiply that by how many "
    "more are found."
)
def for_one_case(f1: float) -> float:
    return 2 / f1 - 1


@same_f1.mistake(
    "You gave the new total of false alarms, but the question asks only for the increase. "
    "Subtract the false alarms that there were at first."
)
def total_false_alarms(right: float, fp: int) -> float:
    return right + fp


@same_f1.mistake(
    "You raised the true positives, but kept the misses as they were. Each extra {item} found is "
    "also one miss fewer. Lower the misses by that number too, and solve for the false alarms "
    "again."
)
def misses_unchanged(right: float, more_found: int) -> float:
    return right - more_found


@same_f1.mistake(
    "You used 2 / F1 as the cost ratio, which forgets that each extra patient found is also one "
    "miss fewer. Subtract 1 from that ratio before you multiply."
)
def one_not_subtracted(more_found: int, f1: float) -> float:
    return more_found * 2 / f1


@same_f1.drill("The cost ratio of F1")
def drill(rng: RandomState, s: Scenario) -> Problem:
    tp, fn, ratio = pick(rng, 10, 15, 20), rng.randint(6, 16), pick(rng, 3, 4, 7, 9)
    more, f1 = rng.randint(2, 6), 2 / (ratio + 1)
    rule = _rule(tp, fn, ratio, more)
    return Problem(
        numbers=rule,
        mistakes=["one_for_one", "for_one_case", "total_false_alarms", "misses_unchanged"],
        statement=[
            f"It finds {tp} {s.positives}, misses {fn}, and raises {rule['fp']} false alarms. A "
            f"lower threshold finds {more} more, and has exactly the same F1.",
            "How many more false alarms does the lower threshold raise?",
        ],
        boxes=["Extra false alarms"],
        steps=[
            f"F1 is 2 × {tp} / (2 × {tp} + {fn} + {rule['fp']}) {equals(f1)}.",
            f"Its cost ratio is 2 / {f1} − 1 {equals(ratio)}.",
            f"For {more} more found, the extra false alarms are {more} × {ratio} "
            f"{gives(more * ratio)}.",
        ],
    )
