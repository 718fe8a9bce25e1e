from __future__ import annotations

from collections.abc import Sequence
from itertools import compress
from typing import Any

import numpy as np
from numpy.random import RandomState

from courseware.authoring import Data, WordSet, number_question
from courseware.practice.problem import Problem
from courseware.practice.writing import answer, listed, table

from ..scenarios import Scenario
from ..shared.wording import draw_letters, markdown_table


def _draw(rng: RandomState) -> Data:
    """As on the sheet, one rule is dominated outright, one on a tie, and one only seems to be."""
    found = rng.randint([18, 29, 25, 35, 9], [25, 34, 29, 40, 15])
    alarms = rng.randint([8, 30, 50, 150, 5, 230], [11, 50, 80, 220, 8, 300])
    order = rng.permutation(6)
    return {
        "rules": sorted(letter.upper() for letter in draw_letters(rng, "ABCDEF").values()),
        "found": np.append(found, found[3])[order],
        "false_alarms": alarms[order],
    }


def _rule_table(rules: Sequence[str], found: Sequence[int], false_alarms: Sequence[int]) -> str:
    rows = zip(rules, found, false_alarms, strict=True)
    return markdown_table(
        ("Rule", "Cases found", "False alarms", "Precision"),
        ((rule, tp, fp, f"{tp / (tp + fp):.2f}") for rule, tp, fp in rows),
    )


def _leads(*merits: Sequence[float] | np.ndarray) -> np.ndarray:
    """Return an array whose [i, j, k] is how far rule i is ahead of rule j on merit k."""
    by_rule = np.column_stack(merits)
    return by_rule[:, np.newaxis] - by_rule


def _wins_on_both(leads: np.ndarray) -> Any:
    """Return a matrix that says whether each row's rule is ahead of each column's on both."""
    return (leads > 0).all(axis=2)


def _dominates(leads: np.ndarray) -> Any:
    """Return a matrix that says whether each row's rule dominates each column's."""
    return (leads >= 0).all(axis=2) & (leads > 0).any(axis=2)


@number_question(
    title="Find the dominated rules",
    section="Winning without knowing the costs",
    minutes=5,
    example={
        "rules": [*"ABCDEF"],
        "found": [20, 30, 28, 38, 12, 38],
        "false_alarms": [8, 40, 56, 200, 6, 260],
    },
    draw=_draw,
    values={
        "rule_table": _rule_table,
        "leads": lambda found, false_alarms: _leads(found, np.negative(false_alarms)),
    },
    returns=lambda rules: WordSet(*rules),
    hints=[
        "All six rules were tried on the same patients, so you can compare counts without "
        "calculating rates.",
        "For each rule, look for another rule that finds at least as many cases, with no more "
        "false alarms.",
    ],
    takeaway="B dominates C, and D dominates F. To choose among the other rules, you need the "
    "costs.",
    shows_working=False,
)
def drop_dominated(rules: Sequence[str], leads: np.ndarray) -> list[str]:
    """Six rules were tried on the same patients, of whom 40 are ill and 800 healthy.

    {rule_table}

    Which rules are dominated by another rule in the table? Give a list of {sheet:letters, such as
    `["A", "B"]`}{assigned:their letters{notebook:, each in quotes}}.
    """
    return [*compress(rules, _dominates(leads).any(axis=0))]


@drop_dominated.mistake(
    "You listed a rule that another rule beats on precision and recall. But the rule that you "
    "listed raises fewer false alarms, so it is cheaper if false alarms are very costly. Compare "
    "the false alarms, and not the precision."
)
def uses_precision(
    rules: Sequence[str], found: Sequence[int], false_alarms: Sequence[int]
) -> list[str]:
    precisions = np.divide(found, np.add(found, false_alarms))
    return drop_dominated(rules, _leads(found, precisions))


@drop_dominated.mistake(
    "Your list is not complete. A rule is also dominated if it is equal on one count and worse on "
    "the other. Look for two rules that tie on cases found or on false alarms."
)
def overlooks_a_tie(rules: Sequence[str], leads: np.ndarray) -> list[str]:
    return [*compress(rules, _wins_on_both(leads).any(axis=0))]


@drop_dominated.mistake(
    "You listed the rules that beat others, but a dominated rule is one that is beaten. List a "
    "rule if another finds at least as many cases, with no more false alarms."
)
def lists_the_winners(rules: Sequence[str], leads: np.ndarray) -> list[str]:
    return drop_dominated(rules, -leads)


@drop_dominated.mistake(
    "You listed the rules that are worth keeping, but a dominated rule is one that is beaten. "
    "List a rule if another finds at least as many cases, with no more false alarms."
)
def lists_the_survivors(rules: Sequence[str], right: list[str]) -> list[str]:
    return [rule for rule in rules if rule not in right]


@drop_dominated.drill("Dominated rules")
def drill(rng: RandomState, s: Scenario) -> Problem | None:
    found = 5 * rng.randint(2, 10, 6)
    alarms = 10 * (found**2 // 150 + rng.randint(1, 6, 6))
    rules = dict(zip("ABCDEF", zip(found, alarms, strict=True), strict=True))
    leads, letters = _leads(found, -alarms), [*rules]
    beaten_by = {
        letters[loser]: letters[winner] for loser, winner in np.argwhere(_dominates(leads).T)
    }
    if len(set(rules.values())) < 6 or len(beaten_by) > 3 or not _wins_on_both(leads).any():
        return None
    return Problem(
        numbers={"rules": letters, "found": found, "false_alarms": alarms},
        mistakes=["lists_the_winners", "lists_the_survivors"],
        optional=["overlooks_a_tie", "uses_precision"],
        statement=[
            f"Six rules are tried on the same {s.items}. Of these, 50 are {s.positive}.",
            table(["Rule", *rules], ["Found", *found], ["False alarms", *alarms]),
            "Which rules are dominated by another, so that you can reject them without knowing the "
            "costs?",
        ],
        boxes=["Their letters"],
        choices=letters,
        describe=lambda given: (
            f"Look again at {listed(needed)}. Does another rule find at least as many cases, with "
            "no more false alarms?"
            if (needed := [rule for rule in given if rule not in beaten_by])
            else "The rules that you list are dominated, but your list is not complete."
        ),
        steps=[
            "A rule is dominated if another rule is at least as good on both counts, and better on "
            "one.",
            *(
                f"{loser} finds {rules[loser][0]} with {rules[loser][1]} false alarms, but "
                f"{winner} finds {rules[winner][0]} with {rules[winner][1]}."
                for loser, winner in beaten_by.items()
            ),
            f"So reject {answer(listed(beaten_by))}. Among the other rules, more cases found "
            "always means more false alarms, so you need the costs to choose.",
        ],
    )
