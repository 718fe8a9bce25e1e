from __future__ import annotations

from itertools import combinations
from typing import Any

import numpy as np
from numpy.random import RandomState

import course_lib as cl
from courseware.authoring import Data, Record, StandIn, Word, number_question
from courseware.practice.problem import Problem
from courseware.practice.writing import answer, table

from ..scenarios import Scenario
from .data import COLUMNS, make_data, vendor_columns

_HOW_TO_TELL = {
    "backwards": "Scores that run backwards have an AUC well below 0.5.",
    "yes_no": "Predictions take only two values, which `np.unique` will show.",
    "leaked": "A column that has leaked the label has an almost perfect AUC, but it will not "
    "work in real use.",
    "usable": "The usable column has many values and an AUC that is good but not perfect.",
}


@number_question(
    title="Audit the export",
    section="Two other columns",
    minutes=7,
    values={"columns": vendor_columns},
    returns=Record(**dict.fromkeys(_HOW_TO_TELL, Word(*COLUMNS))),
    hints=[
        "Two numbers for each column will tell all four apart.",
        "For each column, print cl.sweep(labels, column).roc_auc and len(np.unique(column)).",
    ],
    takeaway="Numbers can only raise the suspicion of a leak. To confirm one, ask when each of "
    "the model's inputs was recorded.",
    stand_in=StandIn(
        "# Of the vendor's columns, one holds yes/no predictions and one runs backwards.\n"
        "# One could read the repair log, and so has leaked the label. The other is usable.\n"
        "(yes_no,) = (name for name in columns if len(np.unique(columns[name])) == 2)\n"
        "auc = {name: cl.sweep(labels, columns[name]).roc_auc for name in columns}\n"
        "backwards, usable, leaked = sorted(auc.keys() - {yes_no}, key=auc.get)\n"
        "column_audit = dict(backwards=backwards, yes_no=yes_no, leaked=leaked, usable=usable)",
        reveals_answer=True,
    ),
)
def column_audit(labels: np.ndarray, columns: dict[str, np.ndarray]) -> Data:
    """The vendor sent four columns of scores, and no notes. One runs backwards: it gives low scores
    to the pumps that fail. One holds yes/no predictions. One comes from a model that could read the
    repair log, and so has leaked the label. One is usable as it is. Give each column's letter, such
    as `"a"`.
    """
    auc: Any = {name: cl.sweep(labels, scores).roc_auc for name, scores in columns.items()}
    (yes_no,) = (name for name, scores in columns.items() if len(np.unique(scores)) == 2)
    backwards, usable, leaked = sorted(auc.keys() - {yes_no}, key=auc.get)
    return {"backwards": backwards, "yes_no": yes_no, "leaked": leaked, "usable": usable}


# Each mistake swaps two of the columns.
_SWAPS = {f"{one}_for_{other}": (one, other) for one, other in combinations(_HOW_TO_TELL, 2)}


def _explain_swap(one: str, other: str, how_to_tell: dict[str, str]) -> str:
    return (
        f"You swapped two of the columns. {how_to_tell[one]} {how_to_tell[other]} Check each "
        "column's AUC and its number of distinct values."
    )


def _add_swap(name: str, one: str, other: str) -> None:
    @column_audit.mistake(_explain_swap(one, other, _HOW_TO_TELL), name=name)
    def swap(right: Data) -> Data:
        return {one: right[other], other: right[one]}


for _name, _pair in _SWAPS.items():
    _add_swap(_name, *_pair)


@column_audit.drill("What a column is", section="1. Audit the export")
def drill(rng: RandomState, s: Scenario) -> Problem:
    export = make_data(rng)
    labels, columns = export["labels"], vendor_columns(**export)
    aucs = {name: cl.sweep(labels, scores).roc_auc for name, scores in columns.items()}
    values = {name: len(np.unique(scores)) for name, scores in columns.items()}
    backwards, yes_no, leaked, usable = column_audit(labels, columns).values()
    without_code = _HOW_TO_TELL | {"yes_no": "Predictions take only two values."}
    return Problem(
        numbers=export,
        reworded={name: _explain_swap(*pair, without_code) for name, pair in _SWAPS.items()},
        statement=[
            f"A colleague sends the labels of {len(labels):,} {s.items}, and four "
            "columns with no description. Only one of them is usable as it is.",
            table(
                ["Column", "AUC", "Distinct values"],
                *((name, f"{aucs[name]:.2f}", values[name]) for name in columns),
            ),
            "Which column is which?",
        ],
        boxes=["Runs backwards", "Yes/no predictions", "Has leaked the label", "Usable"],
        choices=COLUMNS,
        steps=[
            f"An AUC of {aucs[backwards]:.2f} is well below chance, so {answer(backwards)} runs "
            "backwards.",
            f"Column {answer(yes_no)} has only two values, so it holds predictions.",
            f"An AUC of {aucs[leaked]:.2f} is suspiciously high. Column {answer(leaked)} has "
            "probably leaked the label.",
            f"That leaves {answer(usable)}, with many values and an AUC that is good but not "
            "perfect.",
        ],
    )
