"""Feedback is the same on every machine, says only what was tested, and leaves a second try."""

import itertools
import re
import string
import time

import numpy as np
import pytest

import course_lib as cl
from course_questions import BANK
from courseware.checker.diagnosis import causes, investigation

from .test_diagnosis import OVERCOUNTED, TOTAL_COST, accuracy, check

SWAPPED_COST = TOTAL_COST.replace("fn_cost * misses + fp_cost", "fp_cost * misses + fn_cost")
CHEAPEST = """
def cheapest_threshold(labels, scores, fn_cost, fp_cost):
    lowest, best = np.inf, None
    for threshold in [*np.unique(scores), np.inf]:
        cost = total_cost(labels, scores, threshold, fn_cost, fp_cost)
        if cost < lowest:
            lowest, best = cost, threshold
    return best
"""
REPORT = """
clinic = cl.my_data("06")
threshold = cheapest_threshold(clinic["validation_labels"], clinic["validation_scores"], 100, 3)
cost = total_cost(clinic["test_labels"], clinic["test_scores"], threshold, 100, 3)
honest_report = {"threshold": threshold, "cost": cost}
"""


def after_cells(*cells):
    names = {}
    for cell in cells:
        check(re.search(r"def (\w+)", cell)[1], cell, names)
    return names


def test_the_clock_does_not_change_a_verdict(monkeypatch):
    cell = TOTAL_COST.replace(">=", ">").replace("+ fp", "- fp")
    usual = check("total_cost", cell)
    ticks = itertools.count(step=0.5)
    monkeypatch.setattr(time, "monotonic", lambda: next(ticks))
    monkeypatch.setattr(time, "perf_counter", lambda: next(ticks))
    assert "«" in usual.message and check("total_cost", cell).message == usual.message


def test_the_search_says_so_when_it_runs_out_of_time(monkeypatch):
    monkeypatch.setattr(investigation, "SECONDS", 0.05)
    verdict = check("accuracy", "import time\n" + accuracy("time.sleep(0.01)", OVERCOUNTED))
    assert verdict.mistake is None and "ran out of time" in verdict.advice


def test_a_message_has_the_learners_own_name_and_values():
    cell = CHEAPEST.replace("lowest, best = np.inf, None", "lowest = 0\n    best = np.inf")
    verdict = check("cheapest_threshold", cell, after_cells(TOTAL_COST))
    assert "`lowest` is set to 0" in verdict.advice
    verdict = check(
        "accuracy", accuracy("n = len(labels)", OVERCOUNTED.replace("len(labels)", "n"))
    )
    assert "Here `n` is 1, so `n + 3` gives 4. It needs to give 1. Why is `3`" in verdict.advice
    assert "<code>n + 3</code>" in verdict._repr_html_()


def test_every_explanation_has_a_summary_without_facts_and_quotes_only_known_ones():
    known = {
        *["code", "value", "inputs", "needed", "target", "new", "loop", "step", "term", "evidence"]
    }
    for name, (summary, *details) in causes._LINES.items():
        fields = {field for line in details for _, field, *_ in string.Formatter().parse(line)}
        assert "{" not in summary and fields - {None} <= known, name


def test_rounded_inputs_to_the_right_formula_are_not_called_wrong_arithmetic():
    facts = cl.my_data("03")
    found = facts["sensitivity"] * facts["prevalence"]
    alarms = (1 - facts["specificity"]) * (1 - facts["prevalence"])
    cell = f"chance_of_disease = {found:.1g} / ({found:.1g} + {alarms:.1g})"
    assert check("chance_of_disease", cell).mistake == "rounded_step"


@pytest.mark.parametrize("formula", ["(110 - 20) / (10 + 4)", "(110 - 20) / (20 - 4)"])
def test_an_edit_to_typed_arithmetic_is_offered_if_it_holds_on_other_numbers(formula):
    assert "«" in check("break_even", f"break_even = {formula}").message


@pytest.mark.parametrize("formula", ["7 - 8", "(10 + 20) * 2", "5 + 3"])
def test_an_edit_that_fits_by_luck_is_not_offered(formula):
    assert "«" not in check("break_even", f"break_even = {formula}").message  # The answer is 15.


def test_a_number_that_is_only_typed_is_asked_for_its_calculation():
    verdict = check("break_even", "break_even = 3")
    assert verdict.mistake is None and "calculation in the cell as Python" in verdict.advice


def test_a_pandas_slice_is_said_to_include_its_end():
    cell = """
        import pandas as pd
        def accuracy(labels, predictions):
            right = pd.Series([*(labels == predictions), True])
            return right.loc[: len(labels)].mean()
    """
    assert check("accuracy", cell).mistake == "loc_includes_end"


def test_a_helper_that_reads_the_notebooks_variable_is_told_so():
    cell = "fn_cost = 100\ndef price(misses): return fn_cost * misses\n"
    verdict = check("total_cost", cell + TOTAL_COST.replace("fn_cost * misses", "price(misses)"))
    assert verdict.mistake == "outside_variable" and "«fn_cost» * misses" in verdict.message


def test_a_clue_about_the_inputs_is_given_only_if_changing_them_changes_the_result():
    cell = """
        def auc_by_pairs(labels, scores):
            ranks = np.searchsorted(np.unique(scores), scores) + 1
            ill, healthy = np.sum(labels), np.sum(1 - labels)
            return np.divide(ranks @ labels - ill * (ill + 1) / 2, ill * healthy)
    """
    assert check("auc_by_pairs", cell).mistake == "fails_on_ties"
    always_wrong = cell.replace("np.divide", "np.hypot")
    assert check("auc_by_pairs", always_wrong).mistake != "fails_on_ties"


@pytest.mark.parametrize(
    ("name", "cell"), [("cheapest_threshold", CHEAPEST), ("honest_report", REPORT)]
)
def test_an_answer_that_calls_a_wrong_function_is_said_to_inherit_its_mistake(name, cell):
    verdict = check(name, cell, after_cells(SWAPPED_COST, CHEAPEST))
    assert verdict.mistake == "inherited" and "is in `total_cost`." in verdict.advice
    assert "look at" not in dict(verdict.rows) and "another mistake" not in verdict.advice


def test_a_right_function_is_not_blamed_for_the_answer_that_calls_it():
    verdict = check(
        "honest_report", REPORT.replace("100, 3", "3, 100"), after_cells(TOTAL_COST, CHEAPEST)
    )
    assert verdict.mistake == "wrong_way_round"


def test_the_example_displays_the_cause_that_is_named():
    wrong = TOTAL_COST.replace("misses = np.sum(", "misses = np.cos(7) + np.sum(")
    rows = dict(check("total_cost", wrong).rows)
    assert rows["you gave"] != rows["expected"]

    def count_flagged(scores, thresholds):
        counts = np.sum(scores >= thresholds[:, None], axis=1)
        return counts + (np.arange(len(counts)) == 12)

    question = BANK.questions["count_flagged"]
    case = {"scores": [0.5], "thresholds": [0.1] * 13}
    call = question.observe(count_flagged, [case])["calls"][0]
    assert dict(question._feedback_rows(case, call))["first difference"] == "[12] is 2, not 1"


def test_the_answer_is_kept_back_until_after_the_last_hint(monkeypatch):
    monkeypatch.setattr(BANK, "_hints_given", type(BANK._hints_given)())
    verdict = cl.check("break_even", 3)
    assert "15" not in verdict.message and ">15<" not in verdict._repr_html_()
    hints = [cl.hint("break_even") for _ in range(3)]
    assert ["15" in hint.message for hint in hints] == [False, False, True]
    assert re.search(r"Show hint 2.*Show the answer.*>15<", hints[0]._repr_html_(), re.S)


@pytest.mark.parametrize(
    ("name", "decimals", "passes"),
    [
        ("accuracy", 3, True),
        ("accuracy", 2, False),
        ("precision_interval", 4, True),
        ("roc_points", 3, True),
        ("forecast_cost", 2, True),
        ("forecast_cost", 1, False),
    ],
)
def test_a_right_function_may_round_its_result(name, decimals, passes):
    solution = BANK.questions[name].solution
    verdict = cl.check(name, lambda *given, **named: np.round(solution(*given, **named), decimals))
    assert verdict.passed == passes == ("rounds its result" in verdict.advice)
    assert "rounds its result" not in cl.check(name, solution).advice


def test_no_listed_mistake_hides_a_general_cause_of_the_same_name():
    general = {name for name, kind in causes.KINDS.items() if kind != "output"}
    diagnosed = (q for q in BANK.questions.values() if q.kind in ("function", "number"))
    assert {name for question in diagnosed for name in question.explanations} & general == set()
