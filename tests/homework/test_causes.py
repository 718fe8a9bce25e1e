"""Causes are sought in marking as in the notebook. They change the feedback, and never a mark."""

import pytest

from tests.homework.classroom import Classroom, course, edited

UNLISTED = """
def total_cost(labels, scores, threshold, fn_cost, fp_cost):
    flagged = scores >= threshold
    misses = len(np.where((labels == 1) & ~flagged))
    return fn_cost * misses + fp_cost * np.sum((labels == 0) & flagged)
"""
REPORT = """
rows = cl.my_data("06")
costs = dict(fn_cost=100, fp_cost=3)
chosen = cl.cheapest_threshold(rows["validation_labels"], rows["validation_scores"], **costs)
table = cl.confusion_at(rows["test_labels"], rows["test_scores"], chosen)
threshold, test_labels = chosen, rows["test_labels"]
honest_report = {"threshold": chosen, "cost": 100 * table.fn + 3 * table.fp + 7}
"""
# Checked as usual, it is merely wrong. A copy of it crashes Python.
ENDS_THE_SEARCH = """
def total_cost(labels, scores, threshold, fn_cost, fp_cost):
    if total_cost.__code__.co_filename == "<copy>":
        np.ctypeslib.ctypes.string_at(0)
    return np.cos(threshold * fn_cost)
"""


@pytest.mark.parametrize("sandbox", [True, False])
def test_the_feedback_points_to_the_students_own_line(tmp_path, sandbox):
    room = Classroom(tmp_path, ["a"])
    work = room.solved("a", first="extra = 110 - 20 / 10 - 4", break_even="break_even = extra")
    room.hand_in("a.ipynb", edited(work, total_cost=UNLISTED, honest_report=REPORT))
    room.mark(sandbox=sandbox)
    page = room.page("feedback/a.html")
    assert "«np.where((labels == 1) & ~flagged)»" in page and "returns a tuple" in page
    assert "does not belong in it" in page
    assert "extra = «110 - 20 / 10 - 4»" in page
    assert room.marks("a") == (0, 1.5, 1, 0)  # The middle two only inherit the first's slip.


def test_a_search_that_ends_the_students_process_costs_no_mark(tmp_path):
    room = Classroom(tmp_path, ["a", "b"])
    for student, code in {"a": ENDS_THE_SEARCH, "b": "total_cost = lambda *a, **k: 0.5"}.items():
        late = f'{code}\ncl.check("total_cost", total_cost)'
        room.hand_in(f"{student}.ipynb", room.solved(student, last=late))
    room.mark()
    assert room.marks("a") == room.marks("b") == (0, 3, 2, 1)
    assert room.row("a") == room.row("b")


def test_course_check_names_a_cause_unless_the_verdict_is_withheld(tmp_path):
    room = Classroom(tmp_path, ["a"])
    work = room.solved("a", total_cost=UNLISTED, honest_report=REPORT)
    path = room.students_copy(work)
    said = course("check", path).output
    assert "np.where((labels == 1) & ~flagged)" in said and "does not belong" not in said


def test_the_function_that_is_wrong_is_blamed_and_not_the_answer_that_calls_it(tmp_path):
    room = Classroom(tmp_path, ["a"])
    swapped = UNLISTED.replace("len(np.where(", "(np.sum(").replace("fn_cost * m", "fp_cost * m")
    swapped = swapped.replace("+ fp_cost", "+ fn_cost")
    room.hand_in("a.ipynb", edited(room.solved("a"), total_cost=swapped))
    room.mark()
    feedback, summary = room.page("feedback/a.html"), room.page("summary.html")
    assert feedback.count("costs are swapped") == summary.count("costs are swapped") == 1
    assert feedback.count("The mistake is in") == summary.count("inherits its mistake") == 2
