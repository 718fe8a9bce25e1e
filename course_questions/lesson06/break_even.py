from __future__ import annotations

from numpy.random import RandomState

from courseware.authoring import Data, number_question, pick
from courseware.practice.problem import Problem
from courseware.practice.writing import gives, table

from ..scenarios import Scenario


def _policies(misses: int, alarms: int, extra_found: int, worth: int) -> Data:
    """Return two policies that break even when a miss is worth this many false alarms."""
    return {
        "misses_a": misses + extra_found,
        "alarms_a": alarms,
        "misses_b": misses,
        "alarms_b": alarms + extra_found * worth,
    }


@number_question(
    title="The cost ratio at which two rules are equal",
    section="When the costs change",
    minutes=4,
    example={"misses_a": 10, "alarms_a": 20, "misses_b": 4, "alarms_b": 110},
    draw=lambda rng: _policies(*rng.randint([2, 10, 5, 6], [6, 60, 10, 60])),
    hints=[
        "Compared with A, how many more cases does B find? How many more false alarms does B "
        "raise?",
        "Let a false alarm cost 1, and let a miss cost x. Write the total cost of each rule, and "
        "find the x that makes them equal.",
    ],
    takeaway="The director does not need to give exact costs. It is enough to say whether the cost "
    "ratio is above or below {right:g}.",
    discussion="B finds 6 more cases and raises 90 more false alarms, which is 15 for each extra "
    "case. If the director would accept more than 15 unnecessary tests to find one more case, B is "
    "the cheaper rule on these patients.",
)
def break_even(misses_a: int, alarms_a: int, misses_b: int, alarms_b: int) -> float:
    """A clinic must choose between two rules, which were tried on the same patients.

    | Rule | Missed cases | False alarms |
    |---|---|---|
    | A | {misses_a} | {alarms_a} |
    | B | {misses_b} | {alarms_b} |

    The director cannot say exactly what a miss costs, but you can still help. The cost ratio is the
    cost of a miss divided by the cost of a false alarm. At which cost ratio do A and B have the
    same total cost? Give one number.
    """
    return (alarms_b - alarms_a) / (misses_a - misses_b)


@break_even.mistake(
    "Your ratio is inverted: it is the number of extra cases found for each extra false alarm. "
    "The cost ratio is the number of false alarms that cost as much as one miss. Divide B's extra "
    "false alarms by its extra cases found."
)
def upside_down(right: float) -> float:
    return 1 / right


@break_even.mistake(
    "You divided B's false alarms by its misses. The choice is between A and B, so only the "
    "differences between them matter. Find how many more false alarms B raises than A, and divide "
    "by how many fewer cases it misses."
)
def totals_not_differences(misses_b: int, alarms_b: int) -> float:
    return alarms_b / misses_b


@break_even.mistake(
    "You used all of B's false alarms, but A raises false alarms too. Subtract A's false alarms "
    "from B's before you divide."
)
def all_false_alarms(misses_a: int, misses_b: int, alarms_b: int) -> float:
    return alarms_b / (misses_a - misses_b)


@break_even.mistake(
    "You gave the number of extra false alarms that B raises, but the cost ratio is the number "
    "for one miss avoided. Divide by the difference between A's misses and B's."
)
def for_all_cases(alarms_a: int, alarms_b: int) -> float:
    return alarms_b - alarms_a


@break_even.mistake(
    "You gave the cost ratio in the lesson, but this director has given no costs. Use the table: "
    "compare B's extra false alarms with the number of misses that it avoids."
)
def clinic_ratio() -> float:
    return 100 / 3


@break_even.drill("The cost ratio at which two rules are equal")
def drill(rng: RandomState, s: Scenario) -> Problem | None:
    if not s.miss_is_worse:
        return None
    found, price = rng.randint(2, 9), pick(rng, 4, 5, 6, 8, 10, 12, 15, 20, 25)
    misses, alarms, extra = rng.randint(2, 8), 5 * rng.randint(2, 9), found * price
    return Problem(
        numbers=_policies(misses, alarms, found, price),
        mistakes=["totals_not_differences", "all_false_alarms", "for_all_cases"],
        reworded={
            "upside_down": "Your ratio is inverted: it is the number of misses avoided for each "
            "extra false alarm. The cost ratio is the number of false alarms that cost as much as "
            "one miss. Divide B's extra false alarms by the misses that it avoids."
        },
        statement=[
            f"The costs are not known. Two thresholds are tried on the same {s.items}.",
            table(
                ["Threshold", "Misses", "False alarms"],
                ["A", misses + found, alarms],
                ["B", misses, alarms + extra],
            ),
            "The cost ratio is the cost of a miss divided by the cost of a false alarm. At which "
            "cost ratio do A and B have the same total cost?",
        ],
        boxes=["Cost ratio"],
        steps=[
            f"Moving from A to B finds {misses + found} − {misses} = {found} more {s.positives}.",
            f"It also raises {alarms + extra} − {alarms} = {extra} more false alarms.",
            f"For each extra case found, that is {extra} / {found} {gives(price)} false alarms. If "
            "the cost ratio is higher than that, B is cheaper.",
        ],
    )
