from __future__ import annotations

from collections.abc import Callable

import numpy as np

from course_lib import cheapest_threshold  # In the notebook, the learner's own.
from courseware.authoring import Data, Number, Record, StandIn, number_question

from ..shared.data import CLINIC_COSTS, split_rows
from ..shared.synonyms import SYNONYMS
from .data import CLINIC_CELLS, cost_on, tuned_threshold
from .total_cost import FN_FP_COSTS_SWAPPED, total_cost


def _report(threshold: float, data: Data, split: str) -> Data:
    cost = total_cost(*split_rows(data, split), threshold, **CLINIC_COSTS)
    return {"threshold": threshold, "cost": cost}


def _accepts_tuned(tune_on: str, report_on: str) -> Callable[..., bool]:
    """Return a test for any cheapest threshold on one split, with its own cost on the other."""

    def accepts(given: Data, expected: Data, **data: np.ndarray) -> bool:
        cost, least = (_report(r["threshold"], data, tune_on)["cost"] for r in (given, expected))
        return cost == least and _report(given["threshold"], data, report_on) == given

    return accepts


def _at_their_threshold(answers: Data, right: Data, **data: np.ndarray) -> Data:
    return right | {"cost": _report(answers["honest_report"]["threshold"], data, "test")["cost"]}


@number_question(
    title="Choose a threshold and report its cost",
    section="Choose on the validation set, report on the test set",
    minutes=6,
    points=2,
    values={"clinic": CLINIC_CELLS},
    returns=Record(SYNONYMS, threshold=Number(), cost=Number()),
    accepts=_accepts_tuned("validation", "test"),
    follows=_at_their_threshold,
    rounding="exact",
    hints=[
        "There are two steps, and each uses a different set of patients. Which set should you use "
        "to choose the threshold?",
        "Give the validation labels and scores to cheapest_threshold. Keep every digit.",
        "Give the test labels and scores, and that same threshold, to total_cost.",
    ],
    takeaway="The test set was not used to choose the threshold. So its cost is a fair estimate "
    "for the same number of similar new patients.",
    needs=["total_cost", "cheapest_threshold"],
    stand_in=StandIn(
        "# The validation patients choose the threshold, and the test patients give its cost.\n"
        "threshold = cheapest_threshold(validation_labels, validation_scores, 100, 3)\n"
        "cost = total_cost(test_labels, test_scores, threshold, 100, 3)\n"
        'honest_report = {"threshold": threshold, "cost": cost}',
        reveals_answer=True,
    ),
)
def honest_report(
    validation_labels: np.ndarray,
    validation_scores: np.ndarray,
    test_labels: np.ndarray,
    test_scores: np.ndarray,
) -> Data:
    """{clinic}

    A miss costs 100 and a false alarm 3. Use `cheapest_threshold` to choose a threshold, and give
    the total cost that you would honestly report for it. The library's `cl.cheapest_threshold` is
    accepted too. Even a small change to the threshold can change who is flagged.
    """
    threshold = cheapest_threshold(validation_labels, validation_scores, fn_cost=100, fp_cost=3)
    return {
        "threshold": threshold,
        "cost": total_cost(test_labels, test_scores, threshold, fn_cost=100, fp_cost=3),
    }


@honest_report.mistake(
    "You chose the threshold on the test set. That overfits the test set, so the cost that you "
    "report is too optimistic. Choose the threshold on the validation set.",
    accepts=_accepts_tuned("test", "test"),
)
def tuned_on_test(**data: np.ndarray) -> Data:
    return _report(tuned_threshold(data, "test"), data, "test")


@honest_report.mistake(
    "The threshold is right, but that cost comes from the validation set, which you used to choose "
    "the threshold. Such a cost is usually too optimistic. Report the cost on the test set.",
    accepts=_accepts_tuned("validation", "validation"),
)
def reported_on_validation(right: Data, **data: np.ndarray) -> Data:
    return _report(right["threshold"], data, "validation")


@honest_report.mistake(
    "The two sets are swapped. Choose the threshold on the validation set, and report its cost on "
    "the test set.",
    accepts=_accepts_tuned("test", "validation"),
)
def swapped_splits(**data: np.ndarray) -> Data:
    return _report(tuned_threshold(data, "test"), data, "validation")


@honest_report.mistake(FN_FP_COSTS_SWAPPED)
def swapped_costs(**data: np.ndarray) -> Data:
    threshold = cheapest_threshold(*split_rows(data, "validation"), fn_cost=3, fp_cost=100)
    return _report(threshold, data, "test")


@honest_report.mistake(
    "The threshold is right, but that cost is the lowest that any threshold has on the test set. "
    "It belongs to a threshold that the test set chose, so it is too optimistic. Calculate the "
    "test cost of your own threshold."
)
def lowest_test_cost(**data: np.ndarray) -> Data:
    return {"cost": cost_on(data, "test", tuned_threshold(data, "test"))}


def _pooled_cost(threshold: float, data: Data) -> float:
    return sum(_report(threshold, data, split)["cost"] for split in ("validation", "test"))


@honest_report.mistake(
    "You pooled the validation and test sets. Then no patients are left for an independent "
    "estimate of the cost. Keep the sets apart: use one to choose the threshold, and the other to "
    "measure its cost.",
    accepts=lambda given, **data: given["cost"] == _pooled_cost(given["threshold"], data),
)
def pooled_sets(**data: np.ndarray) -> Data:
    labels, scores = np.hstack([split_rows(data, "validation"), split_rows(data, "test")])
    threshold = cheapest_threshold(labels, scores, **CLINIC_COSTS)
    return {"threshold": threshold, "cost": _pooled_cost(threshold, data)}
