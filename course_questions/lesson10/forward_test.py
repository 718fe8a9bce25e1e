from __future__ import annotations

from collections.abc import Callable

import numpy as np

import course_lib as cl
from courseware.authoring import Data, Number, Record, StandIn, number_question

from ..shared.data import CLINIC_COSTS
from ..shared.synonyms import SYNONYMS
from .column_audit import column_audit
from .data import is_late, vendor_columns
from .held_out_saving import held_out_saving  # In the notebook, the learner's own.
from .holdout import (
    COSTS_SWAPPED,
    FORMULA_THRESHOLD,
    REPORTED_ON_VALIDATION,
    SWAPPED_PARTS,
    TUNED_ON_TEST,
    baseline_costs,
    cost_keywords,
    holdout_result,
    holdout_table,
)

# Takes the rows that choose the threshold and those that report on it, and returns an answer.
ResultOn = Callable[[np.ndarray, np.ndarray], Data]


def _result_on(labels: np.ndarray, scores: np.ndarray, costs: Data) -> ResultOn:
    return lambda choose_on, report_on: holdout_result(
        holdout_table(labels, scores, choose_on, report_on, **costs), **costs
    )


def _with_their_column(
    answers: Data, labels: np.ndarray, month: np.ndarray, columns: Data, costs: Data
) -> Data:
    return forward_test(labels, month, columns, answers["column_audit"], **costs)


@number_question(
    title="Test on the future",
    section="Where did the scores come from?",
    minutes=8,
    points=2,
    values={
        "columns": vendor_columns,
        "column_audit": column_audit,
        "scores": lambda columns, column_audit: columns[column_audit["usable"]],
        "late": is_late,
        "costs": cost_keywords,
        "table": lambda labels, scores, late, costs: holdout_table(
            labels, scores, ~late, late, **costs
        ),
        "result_on": _result_on,
    },
    returns=Record(SYNONYMS, missed=Number(), false_alarms=Number(), saving=Number()),
    follows=_with_their_column,
    rounding="exact",
    hints=[
        "is_test is True for months 7 to 12. Use the column that you found to be usable.",
        "Choose with cl.cheapest_threshold on the early rows, and count with cl.confusion_at on "
        "the late ones. Your held_out_saving gives the third number.",
    ],
    takeaway="This test is like real use, where a rule is chosen on the past and applied later.",
    needs=["column_audit", "held_out_saving"],
    stand_in=StandIn(
        "# Months 1 to 6 choose the threshold. `table` is what it does in months 7 to 12.\n"
        'scores, late = columns[column_audit["usable"]], month >= 7\n'
        'costs = {"fn_cost": fn_cost, "fp_cost": fp_cost}\n'
        "threshold = cl.cheapest_threshold(labels[~late], scores[~late], **costs)\n"
        "table = cl.confusion_at(labels[late], scores[late], threshold)\n"
        "saving = held_out_saving(labels, scores, late, fn_cost, fp_cost)\n"
        'forward_test = {"missed": table.fn, "false_alarms": table.fp, "saving": saving}',
        reveals_answer=True,
    ),
)
def forward_test(
    labels: np.ndarray,
    month: np.ndarray,
    columns: Data,
    column_audit: Data,
    fn_cost: float,
    fp_cost: float,
) -> Data:
    """Of the vendor's four `columns`, take the usable one: it does not run backwards, hold yes/no
    predictions or leak the label. Choose its threshold on months 1 to 6, with
    `cl.cheapest_threshold` and no rounding, and test it on months 7 to 12. Give the test months'
    missed failures and false alarms, and the saving: what the cheaper of flagging nobody and
    flagging everyone costs in those months, minus what your rule costs. `held_out_saving` computes
    that saving.
    """
    scores, late = columns[column_audit["usable"]], month >= 7
    threshold = cl.cheapest_threshold(
        labels[~late], scores[~late], fn_cost=fn_cost, fp_cost=fp_cost
    )
    table = cl.confusion_at(labels[late], scores[late], threshold)
    return {
        "missed": table.fn,
        "false_alarms": table.fp,
        "saving": held_out_saving(labels, scores, late, fn_cost, fp_cost),
    }


@forward_test.mistake(TUNED_ON_TEST)
def tuned_on_test(result_on: ResultOn, late: np.ndarray) -> Data:
    return result_on(late, late)


@forward_test.mistake(REPORTED_ON_VALIDATION)
def reported_on_validation(result_on: ResultOn, late: np.ndarray) -> Data:
    return result_on(~late, ~late)


@forward_test.mistake(SWAPPED_PARTS)
def swapped_parts(result_on: ResultOn, late: np.ndarray) -> Data:
    return result_on(late, ~late)


@forward_test.mistake(FORMULA_THRESHOLD)
def formula_threshold(
    labels: np.ndarray, scores: np.ndarray, late: np.ndarray, costs: Data
) -> Data:
    table = cl.confusion_at(labels[late], scores[late], cl.threshold_from_costs(**costs))
    return holdout_result(table, **costs)


@forward_test.mistake(
    "You used the column that has leaked the label. In real use, the repair log is written too "
    "late to help. Take the usable column, which has many different values and an AUC that is good "
    "but not almost perfect."
)
def leaked_column(
    labels: np.ndarray, columns: Data, column_audit: Data, late: np.ndarray, costs: Data
) -> Data:
    return _result_on(labels, columns[column_audit["leaked"]], costs)(~late, late)


@forward_test.mistake(
    "Your `saving` is what the rule costs, and not what it saves. Work out what flagging nobody "
    "and flagging everyone cost in months 7 to 12, and subtract the rule's cost from the lower of "
    "the two."
)
def cost_for_saving(table: cl.Confusion, costs: Data) -> Data:
    return {"saving": table.cost(**costs)}


@forward_test.mistake(
    "Your `saving` compares the rule with the costlier of flagging nobody and flagging everyone. "
    "Without a model, the company would choose the cheaper one. Subtract the rule's cost from the "
    "`min` of those two costs."
)
def costlier_baseline(table: cl.Confusion, costs: Data) -> Data:
    return {"saving": max(baseline_costs(table, **costs)) - table.cost(**costs)}


@forward_test.mistake(COSTS_SWAPPED)
def swapped_costs(labels: np.ndarray, scores: np.ndarray, late: np.ndarray, costs: Data) -> Data:
    swapped = {"fn_cost": costs["fp_cost"], "fp_cost": costs["fn_cost"]}
    return holdout_result(holdout_table(labels, scores, ~late, late, **swapped), **costs)


@forward_test.mistake(
    "You used the clinic's costs, 100 and 3, but the pumps have their own. Pass the variables "
    "`fn_cost` and `fp_cost` from your data."
)
def fixed_costs(labels: np.ndarray, scores: np.ndarray, late: np.ndarray) -> Data:
    return _result_on(labels, scores, CLINIC_COSTS)(~late, late)


@forward_test.mistake(
    "You counted the misses and false alarms of the whole year, but only months 7 to 12 are the "
    "test. Give `cl.confusion_at` only the labels and scores where `month >= 7`."
)
def counts_all_year(result_on: ResultOn, late: np.ndarray, right: Data) -> Data:
    return result_on(~late, np.ones_like(late)) | {"saving": right["saving"]}


def _add_wrong_start(name: str, first_month: int, explanation: str) -> None:
    """Add the mistake of starting the test months too early or too late."""

    def accepts(
        given: Data, expected: Data, result_on: ResultOn, month: np.ndarray, late: np.ndarray
    ) -> bool:
        # The threshold may come from all the other months, or from months 1 to 6.
        return given == expected or given == result_on(~late, month >= first_month)

    @forward_test.mistake(explanation, name=name, accepts=accepts)
    def wrong_start(result_on: ResultOn, month: np.ndarray) -> Data:
        return result_on(month < first_month, month >= first_month)


_add_wrong_start(
    "tests_month_six",
    6,
    "Your test rows include month 6, which should only help to choose the threshold. Select the "
    "test rows with `month >= 7`.",
)
_add_wrong_start(
    "skips_month_seven",
    8,
    "Your test rows leave out month 7, as `month > 7` does. The test is months 7 to 12, so select "
    "its rows with `month >= 7`.",
)


def _is_early_saving(
    given: Data, labels: np.ndarray, scores: np.ndarray, late: np.ndarray, costs: Data
) -> bool:
    results = (_result_on(labels, scores, used)(late, ~late) for used in (costs, CLINIC_COSTS))
    return any(given["saving"] == result["saving"] for result in results)


@forward_test.mistake(
    "Your saving is measured on months 1 to 6, which should only choose the threshold. Check that "
    "the `is_test` that you pass to `held_out_saving` is True for months 7 to 12.",
    accepts=_is_early_saving,
)
def early_months_as_test(result_on: ResultOn, late: np.ndarray) -> Data:
    return {"saving": result_on(late, ~late)["saving"]}
