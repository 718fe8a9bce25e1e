"""Choosing a threshold on some rows and testing it on others, with feedback on common mistakes."""

from __future__ import annotations

import numpy as np

import course_lib as cl
from courseware.authoring import Data

TUNED_ON_TEST = (
    "You chose the threshold on the test rows, so its cost on those rows is too optimistic. Choose "
    "it on the validation rows (those that are not test rows), and only then measure it on the "
    "test rows."
)
REPORTED_ON_VALIDATION = (
    "You measured the result on the rows that chose the threshold, which tends to be too "
    "optimistic. Keep that threshold, and count the misses and false alarms on the test rows."
)
FORMULA_THRESHOLD = (
    "You computed the threshold from the costs alone. That works only if the scores are true "
    "probabilities, and nobody has checked that. Call `cl.cheapest_threshold` on the rows that are "
    "not test rows."
)
SWAPPED_PARTS = (
    "You chose the threshold on the test rows and measured it on the other rows, which is the "
    "wrong way round. Check which rows are True in your mask: those rows measure the threshold, "
    "and `~` selects the rows that choose it."
)
COSTS_SWAPPED = (
    "Your result is what you get with the two costs swapped. Check each place where you use them: "
    "`fn_cost` is for a missed positive, and `fp_cost` is for a false alarm."
)


def cost_keywords(fn_cost: float, fp_cost: float) -> Data:
    return {"fn_cost": fn_cost, "fp_cost": fp_cost}


def holdout_table(
    labels: np.ndarray,
    scores: np.ndarray,
    choose_on: np.ndarray,
    report_on: np.ndarray,
    fn_cost: float,
    fp_cost: float,
) -> cl.Confusion:
    """Return the counts of the `report_on` rows, at the threshold cheapest on `choose_on`."""
    threshold = cl.cheapest_threshold(
        labels[choose_on], scores[choose_on], fn_cost=fn_cost, fp_cost=fp_cost
    )
    return cl.confusion_at(labels[report_on], scores[report_on], threshold)


def baseline_costs(table: cl.Confusion, fn_cost: float, fp_cost: float) -> tuple[float, float]:
    """Return what flagging nobody and flagging everyone would cost on the table's rows."""
    return fn_cost * (table.tp + table.fn), fp_cost * (table.fp + table.tn)


def holdout_result(table: cl.Confusion, **costs: float) -> Data:
    """Return the table's mistakes, and its saving against the cheaper baseline."""
    saving = min(baseline_costs(table, **costs)) - table.cost(**costs)
    return {"missed": table.fn, "false_alarms": table.fp, "saving": saving}
