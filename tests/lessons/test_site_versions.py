"""What the site makes of a lesson: its opening picture, its tables and its folded code."""

import numpy as np
import pytest

import course_lib as cl
from tests.running import run
from tools.site.listings import routine_lines
from tools.site.openings import OPENINGS
from tools.site.tables import as_table, columns_of


def classes(labels):
    return [np.sum(labels == 1), np.sum(labels == 0)]


def outcomes(tables, *names):
    return [getattr(table, name) for table in tables for name in names]


def cheapest_for(lesson, *metrics):
    for metric in metrics:
        costs = {"fn_cost": lesson["ratios"][metric], "fp_cost": 1}
        yield lesson["curve"].at(cl.cheapest_threshold(lesson["labels"], lesson["scores"], **costs))


def per(total, share):
    return [round(total * share), total - round(total * share)]


# The counts in each opening picture, from the lesson's own variables.
COUNTS = {
    "01": lambda _: per(1000, 1 / 1000),
    "02": lambda lesson: [rule.fn + rule.fp for rule in lesson["rules"].values()],
    "03": lambda lesson: outcomes([lesson["table"]], "tp", "fn", "tp", "fp"),
    "04": lambda lesson: outcomes(map(lesson["curve"].at, (0.9, 0.1)), "tp", "fn"),
    "05": lambda lesson: outcomes(map(lesson["curve"].at, (0.5, 0.1)), "tp", "fp"),
    "06": lambda lesson: classes(lesson["validation"].labels),
    "07": lambda lesson: classes(lesson["hundred"]),
    "08": lambda lesson: [*map(int, reversed(lesson.table("patients")["patients"]))],
    "09": lambda lesson: outcomes([lesson["table"]], "tp", "fn"),
    "10": lambda lesson: classes(lesson["read"]("lab_model")[0]),
    "11": lambda _: per(100, 0.9),
    "12": lambda lesson: classes(lesson["validation"].labels >= 5),
    "13": lambda lesson: per(100, lesson["week_verdicts"].mean()),
    "14": lambda lesson: per(1000, lesson["flagged"].mean()),
    "15": lambda lesson: outcomes(cheapest_for(lesson, "F1", "balanced accuracy"), "tp", "fn"),
    "16": lambda lesson: classes(lesson["train"].labels),
    "17": lambda lesson: classes(lesson["young"]),
    "18": lambda lesson: classes(lesson["credit"].labels),
}


@pytest.mark.parametrize("number", OPENINGS)
def test_the_opening_picture_has_the_lessons_own_numbers(number):
    drawn = [count for crowd in OPENINGS[number].values() for count, *_ in crowd]
    assert drawn == COUNTS[number](run("notebooks", number))


def test_headings_and_names_may_have_spaces_and_cells_may_be_empty():
    lines = [
        "           mean score  cost",
        "our model       0.047   506",
        "",
        "all ill                  12",
    ]
    assert columns_of("\n".join(lines)) == [
        ["", "mean score", "cost"],
        ["our model", "0.047", "506"],
        ["all ill", "", "12"],
    ]


def test_a_tables_text_stays_text():
    assert "<b>" not in as_table("rule  cost\n <b>     3\n")


def test_text_that_is_not_in_columns_is_refused():
    with pytest.raises(ValueError, match="must print right-aligned columns"):
        columns_of("The model is better.\nIt costs 506.\n")


@pytest.mark.parametrize(
    ("source", "folded"),
    [
        ("import numpy\n\ncl.hide_answers()\nx = 1", dict.fromkeys([1, 2, 3], "imports")),
        ('for t in tables:\n    print(f"{t.recall:.2f}")', {2: "print(…)"}),
        ('print(f"{tp / (tp + fn):.2f}")', {}),
        ("%time import numpy", {}),
    ],
)
def test_imports_and_formatting_are_folded_but_not_a_calculation(source, folded):
    assert routine_lines(source) == folded
