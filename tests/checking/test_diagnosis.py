"""Mistakes that no question lists are explained, on evidence, and at no cost to the learner."""

import collections
import contextlib
import re
import textwrap
import time

import numpy as np
import pytest
from sklearn.metrics import roc_curve

import course_lib as cl
from course_questions import BANK
from courseware.checker.diagnosis import investigation
from courseware.checker.diagnosis.trial import Trial
from courseware.checker.time_limit import TimeLimitExceeded, within
from tests.running import run_cell
from tools.diagnosis import answers


def check(name, cell, names=None):
    names = {} if names is None else names
    names |= {"__name__": "__main__", "np": np, "cl": cl}
    return run_cell(f'{textwrap.dedent(cell)}\ncl.check("{name}", {name})', names)


def accuracy(*body):
    return "def accuracy(labels, predictions):\n    " + "\n    ".join(body)


OVERCOUNTED = "return np.sum(labels == predictions) / (len(labels) + 3)"
COUNTING = "right = 0", "for y, p in zip(labels, predictions):"
TOTAL_COST = """
def total_cost(labels, scores, threshold, fn_cost, fp_cost):
    flagged = scores >= threshold
    misses = np.sum((labels == 1) & ~flagged)
    alarms = np.sum((labels == 0) & flagged)
    return fn_cost * misses + fp_cost * alarms
"""


@pytest.mark.parametrize(
    ("body", "cause", "place"),
    [
        (
            ["return np.sum(labels == predictions) / np.sum(labels)"],
            "sum_for_count",
            "«np.sum(labels)»",
        ),
        (
            ["return len(np.where(labels == predictions)) / len(labels)"],
            "where_is_a_tuple",
            "where",
        ),
        (["return (labels == predictions).sum / len(labels)"], "never_called", ".sum"),
        (
            [*COUNTING, "    right += y == p", "    return right / len(labels)"],
            "returns_in_loop",
            "return",
        ),
        (
            [*COUNTING, "    right = y == p", "return right / len(labels)"],
            "overwrites_total",
            "right = y",
        ),
        (
            ["n = len(labels)", "return sum(labels[i] == predictions[i] for i in range(1, n)) / n"],
            "off_by_one",
            "«1»",
        ),
        (
            ["return np.mean([labels[i] == predictions[i] for i in len(labels)])"],
            "loops_over_a_number",
            "«len(labels)»",
        ),
        (
            ["for y, p in labels, predictions: pass", "return np.mean(labels == predictions)"],
            "not_side_by_side",
            "«labels, predictions»",
        ),
    ],
)
def test_a_slip_is_pointed_to_in_the_learners_own_line(body, cause, place):
    verdict = check("accuracy", accuracy(*body))
    assert (verdict.status, verdict.mistake) == ("failed", cause)
    line = dict(verdict.rows)["look at"]
    assert place in line and re.sub("[«»]", "", line) in map(str.strip, body)


def test_a_habit_is_marked_in_every_place_and_highlighted_as_text():
    cell = TOTAL_COST.replace("(labels == 1)", "labels == 1").replace(
        "(labels == 0)", "labels <= 0"
    )
    verdict = check("total_cost", cell)
    assert dict(verdict.rows)["look at"].splitlines() == [
        "misses = np.sum(«labels == 1 & ~flagged»)",
        "alarms = np.sum(«labels <= 0 & flagged»)",
    ]
    assert ">labels &lt;= 0 &amp; flagged</mark>" in verdict._repr_html_()


@pytest.mark.parametrize("reuse", ["max = 0.9", "from numpy import max"])
def test_a_name_of_pythons_own_that_was_reused_is_told_so(reuse):
    verdict = check("baseline_accuracy", f"{reuse}\ndef baseline_accuracy(p): return max(p, 1 - p)")
    assert verdict.mistake == "name_reused" and "«max»" in verdict.message


def test_a_misspelt_argument_that_reads_the_notebooks_variable_is_told_so():
    cell = accuracy("return np.mean(labels == predictions)").replace("(labels,", "(lables,")
    verdict = check("accuracy", cell, {"labels": np.ones(500, int)})
    assert verdict.mistake == "outside_variable" and "loop" not in verdict.message
    assert "«labels» == predictions" in verdict.message


def test_two_causes_are_both_named():
    verdict = check("total_cost", TOTAL_COST.replace(">=", ">").replace("+ fp", "- fp"))
    assert "equals the threshold" in verdict.advice and "(2)" in verdict.advice
    assert "«fn_cost * misses - fp_cost * alarms»" in verdict.message
    both = check("accuracy", accuracy("return 100 * np.mean(labels != predictions)"))
    assert both.mistake == "error_rate" and "percentage" in both.advice


def test_an_argument_that_makes_no_difference_is_named():
    cell = "def lottery_precision(labels, scores, k): return np.cos(labels @ scores)"
    verdict = check("lottery_precision", cell)
    assert verdict.mistake == "ignores_argument" and "when `k` changes" in verdict.advice


def test_a_number_is_traced_through_the_cell_that_made_it():
    cell = """
        data = cl.my_data("01")
        labels, predictions = data["labels"], data["predictions"]
        right = np.sum(labels == predictions)
        score_the_vendor = {
            "vendor": right / len(labels),
            "baseline": np.mean(labels == 0),
            "found": len(labels * predictions == 1),
        }
    """
    verdict = check("score_the_vendor", cell)
    assert verdict.mistake == "len_counts_all" and "len(labels * predictions" in verdict.message


@pytest.mark.parametrize(
    ("tn", "cause"), [(1059, "all_ill_called_back"), (1166, "every_negative_is_true")]
)
def test_a_listed_mistake_is_not_named_if_the_part_where_it_starts_is_right(tn, cause):
    verdict = cl.check("rebuild_table", {"tp": 25, "fn": 7, "fp": 100, "tn": tn})
    assert verdict.mistake == cause and "as a true positive" not in verdict.advice


def test_one_part_given_as_a_percentage_is_named():
    right = BANK.questions["score_the_vendor"].right_answer(cl.my_data("01"))
    verdict = cl.check("score_the_vendor", {**right, "vendor": round(100 * right["vendor"], 1)})
    assert (verdict.mistake, dict(verdict.rows)["look at"]) == ("percentage", "vendor")


def test_an_array_of_the_same_shape_that_was_meant_instead_is_found():
    names = {"labels": (data := cl.my_data("05"))["labels"], "a": data["A"], "b": data["B"]}
    names["other"] = np.roll(data["labels"], 1)
    cell = """
        curve = cl.sweep(other, {best})
        recall = curve.recall[curve.false_positive_rate <= 0.02].max()
        choose_a_model = {{"higher_auc": "{higher_auc}", "choose": "{choose}", "recall": recall}}
    """
    right = BANK.questions["choose_a_model"].right_answer(data)
    verdict = check("choose_a_model", cell.format(best=right["choose"].lower(), **right), names)
    assert "cl.sweep(«other», " in verdict.message


def test_with_no_cause_it_says_which_part_is_wrong_and_shows_the_steps():
    cell = """
        def three_measures(labels, predictions):
            t = cl.confusion(labels, predictions)
            recall = np.linalg.lstsq([[t.tp + t.fn]], [t.tp])[0][0]
            return np.divide(t.tp, t.tp + t.fp), recall, np.divide(t.fp, t.fp + t.tn)
    """
    verdict = check("three_measures", cell)
    assert verdict.mistake is None and dict(verdict.rows)["labels"] == "[0]"
    assert "always gets precision and false_positive_rate right" in verdict.advice
    assert "on this example, `recall` is 0." in verdict.advice


def test_a_mistake_that_fits_most_cases_is_not_given_as_the_whole_story():
    result = "return np.mean(labels != predictions) if len(labels) < 100 else np.cos(7)"
    cell = accuracy("import os  # So that it cannot be copied and edited.", result)
    verdict = check("accuracy", cell)
    assert verdict.mistake == "error_rate" and "may be another mistake" in verdict.advice


def test_a_bare_exception_is_no_cause_and_gets_no_advice_that_does_not_fit():
    verdict = check("accuracy", accuracy("raise ValueError(labels @ predictions)"))
    assert verdict.mistake is None and dict(verdict.rows)["it raised"].startswith("ValueError")
    assert verdict.advice.startswith("Your function raised an error on this input. For a hint")


def test_the_learners_variables_printing_and_random_numbers_are_left_alone(capsys, monkeypatch):
    def after(work):
        monkeypatch.setattr(investigation, "WORK", work)
        names = {"seen": [], "weights": np.ones(3)}
        body = "seen.append(1)", "weights[0] += 1", "print('hello', np.random.rand())"
        cell = accuracy(*body, OVERCOUNTED)
        verdict = check("accuracy", f"np.random.seed(0)\n{cell}", names)
        state = len(names["seen"]), names["weights"][0], run_cell("np.random.rand()", names)
        return verdict.mistake, (state, sorted(names), capsys.readouterr())

    (cause, diagnosed), (no_cause, undiagnosed) = after(investigation.WORK), after(0)
    assert (cause, no_cause) == ("extra_term", None)
    assert diagnosed == undiagnosed


@pytest.mark.parametrize(
    "writing",
    [
        "open('calls', 'a').write('x')",
        "import os; os.write(log.fileno(), b'x')",
        "log.write('x')",
        "note()",
    ],
)
def test_code_that_reaches_outside_is_not_run_again(writing, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with (tmp_path / "calls").open("a") as log:
        names = {"log": log, "__name__": "__main__"}
        run_cell("def note(): log.write('x')", names)
        wrong = accuracy(writing, OVERCOUNTED)
        verdict = check("accuracy", wrong, names)
    assert verdict.mistake is None
    assert len((tmp_path / "calls").read_text()) == BANK.questions["accuracy"]._listed_count


def test_edits_that_make_a_loop_endless_do_not_stop_the_search():
    loop = "while n < len(labels):", "    hits.append(labels[n] == predictions[n])", "    n += 1"
    cell = accuracy("n, hits = 0, []", *loop, "return sum(hits) / (n + len(hits))")
    assert check("accuracy", cell).mistake == "extra_term"


def test_a_time_limit_that_ends_with_the_action_never_strikes_after_it():
    def spin(seconds):
        end = time.perf_counter() + seconds
        while time.perf_counter() < end:
            pass

    late = 0
    for seconds in np.linspace(0.001, 0.01, 60):
        with contextlib.suppress(TimeLimitExceeded):
            within(0.002, lambda seconds=seconds: spin(seconds))
        try:
            time.sleep(0.002)
            spin(0.001)
        except TimeLimitExceeded:
            late += 1
    assert late == 0


ON_A_GRID = """
def {name}(labels, scores, target=0, fn_cost=0, fp_cost=0):
    grid = np.append(np.linspace(scores.min(), scores.max(), {points}), np.inf)
    flags = scores >= grid[:, None]
    tp, fp = flags @ labels, flags @ (1 - labels)
    return {result}
"""
FROM_THE_GRID = {
    "cheapest_threshold": "grid[np.argmin(fp_cost * fp - fn_cost * tp)]",
    "threshold_for_recall": "grid[tp / labels.sum() >= target].max()",
    "roc_points": "fp / np.sum(1 - labels), tp / labels.sum()",
}


@pytest.mark.parametrize("name", FROM_THE_GRID)
@pytest.mark.parametrize("points", [101, 1001])
def test_a_grid_from_the_least_score_to_the_most_fails_and_is_named(name, points):
    verdict = check(name, ON_A_GRID.format(name=name, points=points, result=FROM_THE_GRID[name]))
    assert not verdict.passed and "fixed grid" in verdict.advice


@pytest.mark.parametrize("points", [11, 21, 101])
def test_a_grid_is_not_taken_for_a_choice_by_auc(points):
    cell = f"""
        trial, recalls = cl.my_data("05"), {{}}
        for model in "AB":
            grid = np.linspace(0, 1, {points})
            tables = [cl.confusion_at(trial["labels"], trial[model], t) for t in grid]
            recalls[model] = max(t.recall * (t.false_positive_rate <= 0.02) for t in tables)
        choose_a_model = {{
            "higher_auc": max("AB", key=lambda m: cl.sweep(trial["labels"], trial[m]).roc_auc),
            "choose": max(recalls, key=recalls.get),
            "recall": max(recalls.values()),
        }}
    """
    assert check("choose_a_model", cell).mistake == "fixed_grid"


def test_right_answers_pass_with_other_names_for_their_parts_or_an_unforbidden_library():
    measures = collections.namedtuple("Measures", "precision recall fpr")

    def three_measures(labels, predictions):
        t = cl.confusion(labels, predictions)
        return measures(*np.divide([t.tp, t.tp, t.fp], [t.tp + t.fp, t.tp + t.fn, t.fp + t.tn]))

    assert cl.check("three_measures", three_measures).passed
    assert cl.check("roc_points", lambda y, s: roc_curve(y, s, drop_intermediate=False)[:2]).passed


@pytest.mark.slow
@pytest.mark.banks
@pytest.mark.parametrize("lesson", sorted({answer.lesson for answer in answers("")}))
def test_over_the_banks_every_right_answer_passes_and_no_wrong_one(monkeypatch, lesson):
    monkeypatch.setattr(investigation.Investigation, "causes", lambda *_, **__: [])
    own = [answer for answer in answers("") if answer.lesson == lesson]
    assert {bool(answer.causes) for answer in own} == {True, False}
    assert [answer for answer in own if answer.verdict()[0].passed == bool(answer.causes)] == []


@pytest.mark.slow
def test_most_answers_in_a_sample_of_the_banks_are_explained(monkeypatch):
    def findings(search, *arguments):
        try:
            yield from real(search, *arguments)
        except Exception as error:  # A learner would only get less feedback.
            errors.append(error)

    real, errors = investigation.Investigation._findings, []
    monkeypatch.setattr(investigation.Investigation, "_findings", findings)
    wrong = [answer for answer in answers("tuning") if len(answer.causes) == 1][::12]
    named = [answer.verdict()[0].mistake is not None for answer in wrong]
    assert np.mean(named) >= 0.9 and errors == []


def test_slow_steps_above_an_edit_are_not_run_again_for_each(monkeypatch):
    cell = """
        rows = cl.my_data("01")
        y, p = rows["labels"], rows["predictions"]
        def share(flags, *, digits=9): return round(np.mean(flags), digits)
        score_the_vendor = share(y == p), share(y == 0), len(y * p)
    """
    calls, my_data = [], cl.my_data
    monkeypatch.setattr(cl, "my_data", lambda sheet: calls.append(sheet) or my_data(sheet))
    edits, rate = [], Trial.rate
    monkeypatch.setattr(Trial, "rate", lambda *a, **k: edits.append(0) or rate(*a, **k))
    assert "«len(y * p)»" in check("score_the_vendor", cell).message
    assert len(calls) < len(edits) / 2


def test_a_function_that_mostly_crashes_is_not_said_to_ignore_an_argument():
    cell = TOTAL_COST.replace("flagged = scores >= threshold", "_, _ = flagged = np.isnan(scores)")
    assert check("total_cost", cell).mistake != "ignores_argument"


def test_a_wide_interval_of_costs_is_not_called_a_percentage():
    assert "percentage" not in cl.check("upgrade_saving", (715, 3573.925, 6983.025)).message


def test_an_earlier_answer_that_is_still_blank_is_named():
    cell = "def right(y, p): return ...\n" + accuracy("return right(labels, predictions) / 2")
    assert check("accuracy", cell).mistake == "uses_a_blank"
