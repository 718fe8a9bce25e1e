from __future__ import annotations

from numpy.random import RandomState

from courseware.authoring import number_question, pick
from courseware.practice.problem import Problem
from courseware.practice.writing import equals, gives, number

from ..scenarios import Scenario


@number_question(section="When the audit finds nobody")
def recall_after_no_case(found: int, rest: int, audited: int) -> float:
    """By the rule of three, how low could recall be after an audit that finds no positive?"""
    return found / (found + 3 / audited * rest)


@recall_after_no_case.mistake(
    "You gave the estimate, and not the lowest plausible value: an audit can find nothing by "
    "luck. The share of positives among those not flagged could still be 3 divided by the size of "
    "the audit. Start by multiplying that share by the number not flagged, to get the possible "
    "misses."
)
def none_seen_none_there() -> float:
    return 1.0


@recall_after_no_case.mistake(
    "You subtracted the rule of three's share from 1. But that is a share of those not flagged, "
    "and recall is a share of the positives. Multiply the share by the number not flagged, and "
    "use the result as fn in tp / (tp + fn)."
)
def share_of_the_ill(audited: int) -> float:
    return 1 - 3 / audited


@recall_after_no_case.mistake(
    "You used a share of 1 divided by the size of the audit. An audit can easily find nothing "
    "even when the share is larger than that. Use 3 divided by the size of the audit."
)
def no_three(found: int, rest: int, audited: int) -> float:
    return found / (found + 1 / audited * rest)


@recall_after_no_case.mistake(
    "You gave how many misses there could be, but the question asks for the recall. Divide the "
    "cases found by the cases found plus those misses."
)
def gives_misses(rest: int, audited: int) -> float:
    return 3 / audited * rest


@recall_after_no_case.drill("An audit that finds nothing")
def drill(rng: RandomState, s: Scenario) -> Problem:
    found, audited = 10 * rng.randint(5, 30), pick(rng, 100, 150, 200, 300, 500, 600)
    rest = audited * pick(rng, 10, 20, 30, 40, 50)
    misses = 3 * rest // audited
    return Problem(
        numbers={"found": found, "rest": rest, "audited": audited},
        mistakes=[mistake.name for mistake in recall_after_no_case.mistakes],
        statement=[
            f"Every flagged {s.item} is checked, and {found} prove to be {s.positive}. Of the "
            f"{rest:,} that were not flagged, {audited} are checked at random, and none is "
            f"{s.positive}.",
            "By the rule of three, how low could the recall be?",
        ],
        boxes=["Lowest recall"],
        steps=[
            f"With none in {audited}, the share can still be 3 / {audited} {equals(3 / audited)}.",
            f"Among all that were not flagged, that is {number(3 / audited)} × {rest:,} = "
            f"{misses} misses.",
            f"So recall could be as low as {found} / ({found} + {misses}) "
            f"{gives(found / (found + misses))}.",
        ],
    )
