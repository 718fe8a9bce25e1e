"""Lesson 15: other metrics, and the costs that they assume."""

from __future__ import annotations

from courseware.authoring import IMPORTS, Sheet, markdown

from ..scenarios import CLINIC
from ..shared.wording import elective_closing
from .data import f1_is_costly, make_data

SHEET = Sheet(
    package=__name__,
    stem="15_other_metrics",
    title="Other metrics, and the costs that they assume",
    question_names=[
        "three_more_metrics",
        "equal_cost_slope",
        "same_f1",
        "cost_of_best_f1",
        "never_cheapest",
        "two_metrics_agree",
    ],
    builds_on=["03", "05", "06"],
    make_data=make_data,
    makes_the_point=f1_is_costly,
    words=CLINIC.words,
    setup=[
        markdown(
            "The cost ratio is the cost of a miss (false negative), divided by the cost of a false "
            "alarm (false positive)."
        ),
        IMPORTS,
    ],
    closing=elective_closing(15),
)
