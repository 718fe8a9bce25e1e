from __future__ import annotations

from collections.abc import Sequence
from itertools import combinations

import numpy as np
from numpy.random import RandomState

from courseware.authoring import Data, WordSet, number_question

from ..shared.wording import draw_letters, markdown_table


def _draw(rng: RandomState) -> Data:
    """As on the sheet, two rules are below the hull, and its neighbours show only one of them."""
    extra_found = rng.randint([8, 4, 4, 9, 3], [13, 7, 7, 13, 6])
    alarms_for_each = rng.randint([1, 7, 10, 2, 20], [3, 9, 12, 4, 40])
    return {
        "rules": [letter.upper() for letter in draw_letters(rng, "ABCDEF").values()],
        "found": np.cumsum([0, *extra_found]),
        "false_alarms": np.cumsum([0, *(extra_found * alarms_for_each)]),
    }


@number_question(
    title="Never the cheapest",
    section="The cheapest point on a ROC curve",
    minutes=7,
    points=2,
    example={
        "rules": [*"ABCDEF"],
        "found": [0, 10, 15, 20, 30, 34],
        "false_alarms": [0, 10, 50, 100, 120, 220],
    },
    draw=_draw,
    values={
        "rule_table": lambda rules, found, false_alarms: markdown_table(
            ("Rule", "Ill patients found", "False alarms"),
            zip(rules, found, false_alarms, strict=True),
        )
    },
    returns=lambda rules: WordSet(*rules),
    hints=[
        "Draw the six points on paper, with false alarms across and patients found upwards.",
        "Join the outermost points with straight lines. One line may pass above several points.",
    ],
    takeaway="A rule can be below the hull even if no single rule dominates it.",
    shows_working=False,
    discussion="From B to E, we find 20 more patients for 110 more false alarms, which is 5.5 for "
    "each patient. From B to C it takes 8 for each patient, and from B to D it takes 9. If the "
    "cost ratio is high enough to prefer C or D to B, then E is cheaper still.",
)
def never_cheapest(
    rules: Sequence[str], found: Sequence[int], false_alarms: Sequence[int]
) -> list[str]:
    """A clinic must choose one of six rules, which were tried on the same patients. No rule
    dominates another.

    {rule_table}

    Which rules are never the cheapest of the six, at any cost ratio? Give a list of
    {sheet:letters, such as `["A", "B"]`}{assigned:their letters{notebook:, each in quotes}}.
    """
    below = {
        middle
        for left, middle, right in combinations(range(len(rules)), 3)
        if _is_below(found, false_alarms, left, middle, right)
    }
    return [rules[row] for row in sorted(below)]


def _is_below(y: Sequence[int], x: Sequence[int], left: int, middle: int, right: int) -> bool:
    """Return whether the middle point is below the straight line that joins the other two."""
    return bool(y[middle] < np.interp(x[middle], [x[left], x[right]], [y[left], y[right]]))


@never_cheapest.mistake(
    "The rule that you gave is never the cheapest, but it is not the only one. Remove it from "
    "your drawing, and check whether each rule that was beside it lies below the line between its "
    "new neighbours."
)
def neighbours_only(
    rules: Sequence[str], found: Sequence[int], false_alarms: Sequence[int]
) -> list[str]:
    rows = range(1, len(rules) - 1)
    return [rules[row] for row in rows if _is_below(found, false_alarms, row - 1, row, row + 1)]


@never_cheapest.mistake(
    "That rule is never the cheapest, but it is not the only one. Check each other point too: is "
    "it below a line that joins two others?"
)
def stops_at_the_first(right: list[str]) -> list[str]:
    return right[:1]


@never_cheapest.mistake(
    "You listed the corners of the hull, and each of those is the cheapest at some cost ratio. "
    "List the rules that lie below the hull instead."
)
def lists_the_corners(rules: Sequence[str], right: list[str]) -> list[str]:
    return [rule for rule in rules if rule not in right]


@never_cheapest.mistake(
    "You included the rule that flags nobody. It has no false alarms, so it is the cheapest when "
    "a false alarm costs far more than a miss. Remove it from your list."
)
def drops_flagging_nobody(rules: Sequence[str], right: list[str]) -> list[str]:
    return [rules[0], *right]
