from __future__ import annotations

import textwrap

from numpy.random import RandomState

from courseware.authoring import Data, number_question
from courseware.practice.problem import Problem
from courseware.practice.writing import table

from ..scenarios import Scenario
from ..shared.drills import BOXES, draw_counts, four_boxes
from ..shared.synonyms import COUNTS
from .boxes import FP_FN_SWAPPED


def _printed(matrix: list[list[int]]) -> str:
    return "[[{:3}, {:3}],\n [{:3}, {:3}]]".format(*matrix[0], *matrix[1])


@number_question(
    title="A confusion matrix in another layout",
    section="In scikit-learn",
    minutes=4,
    example={"matrix": [[412, 31], [6, 51]]},
    draw=lambda rng: {"matrix": rng.randint([[300, 20], [3, 30]], [[900, 70], [20, 90]])},
    values={
        "indented_matrix": lambda matrix: textwrap.indent(_printed(matrix), "    "),
        "fenced_matrix": lambda matrix: f"```\n{_printed(matrix)}\n```",
    },
    returns=COUNTS,
    rounding="exact",
    hints=[
        "Copy the matrix onto paper. Before you name any count, write in words what each row and "
        "each column means.",
        "The first row holds the healthy patients. The first column holds the patients who were "
        "predicted to be healthy.",
    ],
    takeaway="This is scikit-learn's layout. The negative class comes first, so tn is at the top "
    "left.",
    shows_working=False,
)
def other_layout(matrix: list[list[int]]) -> Data:
    """A colleague sends you a confusion matrix, with this note: "Row i, column j is the number of
    patients whose label is i and whose prediction is j. Counting starts at 0, and 1 means ill."

    {sheet:{indented_matrix}}{assigned:{fenced_matrix}}

    Give the four counts{assigned:: `tp`, `fn`, `fp` and `tn`}.
    """
    (tn, fp), (fn, tp) = matrix
    return {"tp": tp, "fn": fn, "fp": fp, "tn": tn}


@other_layout.mistake(
    "You read the matrix in this course's layout, with tp at the top left. Here class 0 comes "
    "first, so the top left counts the {negative} {items} {who} were not flagged. Label each row "
    "and column with its class, and then read the counts again."
)
def assumes_our_layout(right: Data) -> Data:
    return transposed(right) | tp_tn_swapped(right)


@other_layout.mistake(
    FP_FN_SWAPPED
    + " Here the rows are the labels, so look for the false positives in row 0, which holds "
    "{the_negatives}."
)
def transposed(right: Data) -> Data:
    return {"fn": right["fp"], "fp": right["fn"]}


@other_layout.mistake(
    "Your tp and tn are swapped. Row 0 holds {the_negatives}, so it cannot hold a true positive. "
    "Read tp from row 1, column 1."
)
def tp_tn_swapped(right: Data) -> Data:
    return {"tp": right["tn"], "tn": right["tp"]}


@other_layout.drill("Another tool’s layout")
def drill(rng: RandomState, s: Scenario) -> Problem:
    tp, fn, fp, tn = draw_counts(rng)
    return Problem(
        numbers={"matrix": [[tn, fp], [fn, tp]]},
        mistakes=["assumes_our_layout", "transposed", "tp_tn_swapped"],
        statement=[
            "scikit-learn gives this confusion matrix for the model. The rows are the labels, and "
            f"the columns are the predictions. Class 1 is {s.positive}, and class 0 is "
            f"{s.negative}.",
            table(["", 0, 1], [0, tn, fp], [1, fn, tp]),
            "Give the four counts.",
        ],
        boxes=BOXES,
        steps=[
            f"Row 0 holds the {s.negatives}. Column 0 holds those that were not flagged, so {tn} "
            f"were correctly cleared, and {fp} were false alarms.",
            f"Row 1 holds the {s.positives}: {fn} were missed, and {tp} were found.",
            four_boxes(tp, fn, fp, tn),
        ],
    )
