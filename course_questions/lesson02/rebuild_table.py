from __future__ import annotations

from numpy.random import RandomState

from courseware.authoring import Data, data_cell, number_question
from courseware.practice.problem import Problem

from ..scenarios import Scenario
from ..shared.drills import BOXES, draw_counts, four_boxes
from ..shared.synonyms import COUNTS
from .boxes import FP_FN_SWAPPED

_REPORT_CELL = data_cell("""
    report = $my_data
    print(f"Last year we screened {report['patients']} patients.")
    print(f"We called back {report['called_back']} of them, and sent the rest home.")
    print(f"A later follow-up of everyone showed that {report['ill']} had been ill.")
    print(f"Of those, {report['missed']} had been sent home.")
""")


def _from_their_boxes(answers: Data, patients: int, called_back: int, right: Data) -> Data:
    """Return the counts with fp worked out from the learner's tp, and tn from their other three."""
    tp, fn, fp = (answers["rebuild_table"][box] for box in ("tp", "fn", "fp"))
    return right | {"fp": called_back - tp, "tn": patients - tp - fn - fp}


@number_question(
    title="A confusion matrix from a report",
    section="Ten patients, by hand",
    minutes=7,
    points=2,
    values={"report_cell": _REPORT_CELL, "report": lambda **data: data},
    returns=COUNTS,
    follows=_from_their_boxes,
    prints_its_data=True,
    rounding="exact",
    hints=[
        "Draw an empty confusion matrix. The report gives one count, the total of one row, and the "
        "total of one column.",
        "The number of ill patients is tp + fn. The number called back is tp + fp. All the other "
        "patients are true negatives.",
    ],
    takeaway="You can rebuild a confusion matrix from its total, one row's total, one column's "
    "total and any one count.",
)
def rebuild_table(report: Data) -> Data:
    """{notebook:Reports rarely include the confusion matrix. Run the cell to read your clinic's
    report. In homework, each student has different numbers.

    {report_cell}}

    {paper:A clinic's report says:

    > Last year we screened {patients:,} patients. We called back {called_back} of them, and sent
    the rest home. A later follow-up of everyone showed that {ill} had been ill. Of those,
    {missed} had been sent home.}

    Rebuild the confusion matrix{paper:: give `tp`, `fn`, `fp` and `tn`}. Ill is positive, and a
    patient who was called back was flagged.
    """
    found = report["ill"] - report["missed"]
    return {
        "tp": found,
        "fn": report["missed"],
        "fp": report["called_back"] - found,
        "tn": report["patients"] - report["called_back"] - report["missed"],
    }


def _with_the_rest_in_tn(right: Data, **wrong_counts: int) -> Data:
    """Return the wrong counts, and the tn that keeps the table's total right."""
    surplus = sum(count - right[box] for box, count in wrong_counts.items())
    return {**wrong_counts, "tn": right["tn"] - surplus}


@rebuild_table.mistake(FP_FN_SWAPPED)
def fp_fn_swapped(right: Data) -> Data:
    return {"fn": right["fp"], "fp": right["fn"]}


@rebuild_table.mistake(
    "You counted everyone who was called back as a false positive, but some of them were ill. "
    "Subtract the true positives from the number called back."
)
def every_call_is_false(right: Data, called_back: int) -> Data:
    return _with_the_rest_in_tn(right, fp=called_back)


@rebuild_table.mistake(
    "You counted every {positive} {item} as a true positive, but some were {not_flagged}. "
    "Subtract the misses from the number {who} were {positive}."
)
def every_positive_is_true(right: Data, called_back: int, ill: int) -> Data:
    return _with_the_rest_in_tn(right, tp=ill, fp=called_back - ill)


@rebuild_table.mistake(
    "Your fp is the number {flagged} minus all the {positive} {items}. But the missed {items} "
    "were not {flagged}. Subtract only the true positives."
)
def all_ill_called_back(right: Data, called_back: int, ill: int) -> Data:
    return _with_the_rest_in_tn(right, fp=called_back - ill)


@rebuild_table.mistake(
    "Your tn counts all the {negative} {items}, but some of them were {flagged}. Subtract those "
    "false positives."
)
def every_negative_is_true(patients: int, ill: int) -> Data:
    return {"tn": patients - ill}


@rebuild_table.mistake(
    "Your tn counts {everyone} {who} was {not_flagged}, but some of them were {positive}. "
    "Subtract those misses."
)
def everyone_sent_home_is_true(patients: int, called_back: int) -> Data:
    return {"tn": patients - called_back}


@rebuild_table.drill("A confusion matrix from its totals", section="The same, in code")
def drill(rng: RandomState, s: Scenario) -> Problem:
    tp, fn, fp, tn = draw_counts(rng)
    total = tp + fn + fp + tn
    return Problem(
        numbers={"patients": total, "called_back": tp + fp, "ill": tp + fn, "missed": fn},
        mistakes=[
            "fp_fn_swapped",
            "every_positive_is_true",
            "all_ill_called_back",
            "every_negative_is_true",
            "everyone_sent_home_is_true",
        ],
        reworded={
            "every_call_is_false": "You counted every flag as a false positive, but some flags "
            "were right. Subtract the true positives from the number flagged."
        },
        statement=[
            f"Last month the model checked {total:,} {s.items}, and flagged {tp + fp}. In all, "
            f"{tp + fn} were actually {s.positive}, and the model had missed {fn} of those.",
            "Give the four counts.",
        ],
        boxes=BOXES,
        steps=[
            f"The {fn} misses are the false negatives. The other {s.positives} were found: "
            f"{tp + fn} − {fn} = {tp}.",
            f"The rest of the flags were false alarms: {tp + fp} − {tp} = {fp}.",
            f"All the others were correctly cleared: {total:,} − {tp} − {fn} − {fp} = {tn}.",
            four_boxes(tp, fn, fp, tn),
        ],
    )
