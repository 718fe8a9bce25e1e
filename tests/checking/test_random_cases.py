"""A function must agree with the solution on a few hundred inputs before it passes."""

import json
import math
import textwrap
from fractions import Fraction

import numpy as np
import pytest

import course_lib as cl
from course_questions import BANK
from courseware.checker import FunctionQuestion
from courseware.checker.functions import RANDOM_CASES
from courseware.checker.recorded import as_question, for_students
from courseware.homework.assigning.recording import Recorder
from tests.running import run, run_cell

FUNCTIONS = {n: q for n, q in BANK.questions.items() if isinstance(q, FunctionQuestion)}

DISTINCT_SCORES = """
def cap_false_alarms(labels, scores, limit, confidence):
    healthy = scores[labels == 0]
    n = len(healthy)
    chances = [chance_of_falling_short(n, k, 1 - limit) for k in range(1, n + 1)]
    k = sum(chance <= 1 - confidence for chance in chances)
    distinct = np.unique(healthy)[::-1]
    return distinct[min(k, len(distinct)) - 1] + 1 if k else np.inf
"""
# Each is right on all of its question's listed cases.
WRONG_ON_RARE_INPUTS = {
    "cap_false_alarms": DISTINCT_SCORES,
    "count_flagged": """
        def count_flagged(scores, thresholds):
            return [np.sum(scores >= t) if np.isfinite(t) else 0 for t in thresholds]
    """,
    "count_boxes": """
        def count_boxes(labels, predictions, positive):
            y = np.array([str(positive) in str(label) for label in labels])
            p = np.array([str(positive) in str(label) for label in predictions])
            return sum(y & p), sum(y & ~p), sum(~y & p), sum(~y & ~p)
    """,
    "best_action": """
        def best_action(chances, costs):
            best, least = 0, 9999
            for action, cost in enumerate(costs @ chances):
                if cost < least:
                    best, least = action, cost
            return best
    """,
    "weighted_boxes": """
        def weighted_boxes(labels, predictions, chances):
            weights = 1 / np.maximum(chances, 0.01)
            boxes = ((labels == y) & (predictions == p) for y in (1, 0) for p in (1, 0))
            return [weights[rows].sum() for rows in boxes]
    """,
}


def defined(name, source):
    names = dict(run("solutions", BANK.sheet_of[name].number).names)
    run_cell(f"{textwrap.dedent(source)}\nNone", names)
    return names[name]


@pytest.mark.parametrize("name", WRONG_ON_RARE_INPUTS)
def test_a_function_that_passes_the_listed_cases_fails_on_a_small_random_one(name):
    question, answer = FUNCTIONS[name], defined(name, WRONG_ON_RARE_INPUTS[name])
    inputs = question.inputs(0)
    listed = inputs[:-RANDOM_CASES]
    assert question.judge(question.observe(answer, listed), listed, {}).passed
    verdict = question.judge(question.observe(answer, inputs), inputs, {})
    assert verdict.status == "failed" and " in all]" not in verdict.message
    checked = cl.check(name, answer)  # It may choose another example, to display the cause.
    assert checked.status == "failed" and " in all]" not in checked.message


def test_tied_healthy_patients_each_count_towards_the_cap():
    case = np.zeros(100, int), np.repeat(np.arange(10), 10), 0.1, 0.95
    assert FUNCTIONS["cap_false_alarms"].solution(*case) == 10
    assert defined("cap_false_alarms", DISTINCT_SCORES)(*case) == 6


def test_a_search_among_the_percentiles_of_the_scores_fails():
    def cheapest_threshold(labels, scores, **costs):
        candidates = [*np.percentile(scores, range(101)), np.inf]
        curve = cl.sweep(labels, scores)
        return min(candidates, key=lambda threshold: curve.at(threshold).cost(**costs))

    assert cl.check("cheapest_threshold", cheapest_threshold).status == "failed"


def test_a_function_that_fails_a_listed_case_gets_the_same_verdict_from_all_the_cases():
    def accuracy(labels, predictions):
        return np.cos(labels @ predictions)

    question = FUNCTIONS["accuracy"]
    inputs = question.inputs(0)
    verdict = question.judge(question.observe(accuracy, inputs), inputs, {})
    listed = inputs[:-RANDOM_CASES]
    assert verdict == question.judge(question.observe(accuracy, listed), listed, {})


def test_too_few_results_never_pass():
    question = FUNCTIONS["baseline_accuracy"]
    inputs = question.inputs(0)
    with pytest.raises(IndexError):  # Marking reports this as an answer that it cannot read.
        question.judge(question.observe(question.solution, inputs[:-1]), inputs, {})


@pytest.mark.parametrize("name", FUNCTIONS)
def test_every_function_has_its_full_number_of_distinct_random_cases(name):
    question = FUNCTIONS[name]
    random_cases = question.inputs(0)[len(list(question.cases(np.random.RandomState(0)))) :]
    assert len(set(map(json.dumps, random_cases))) == RANDOM_CASES


@pytest.mark.slow
@pytest.mark.parametrize("name", FUNCTIONS)
def test_the_worked_solution_passes_whatever_cases_marking_draws(name):
    answer = run("solutions", BANK.sheet_of[name].number)[name]
    assert all(FUNCTIONS[name].check(answer, {}, seed).passed for seed in range(1, 11))


@pytest.mark.slow
def test_no_promise_is_so_near_its_confidence_that_rounding_could_decide_it():
    cases = [
        case
        for name in ("cap_false_alarms", "recall_to_promise")
        for case in FUNCTIONS[name].inputs(0)[-RANDOM_CASES:]
    ]
    risks = {1 - Fraction(str(case["confidence"])) for case in cases}
    for n in range(1, max(len(case["labels"]) for case in cases) + 1):
        for share in (Fraction(percent, 100) for percent in range(1, 100)):
            terms = [math.comb(n, j) * (1 - share) ** j * share ** (n - j) for j in range(n)]
            assert all(abs(chance - risk) > 1e-9 for chance in np.cumsum(terms) for risk in risks)


def instructors_question(rows=8):
    @cl.function_question(draw=lambda rng: {"scores": rng.randint(300, size=rng.randint(2, rows))})
    def runner_up(scores):
        """Return the second highest score."""
        return np.sort(scores)[-2]

    return runner_up


def test_an_instructors_question_catches_a_mistake_that_few_of_its_draws_show():
    @cl.function_question(draw=lambda rng: {"a": rng.randint(40), "b": rng.randint(40)})
    def wins(a, b):
        """Return 1 if a is the greater, 0 if b is, and a half for a tie."""
        return (a > b) + (a == b) / 2

    questions = [as_question(for_students(Recorder(wins).record(seed))) for seed in range(20)]
    assert all(question.check(wins, {}).passed for question in questions)
    # Thirty cases would have no tie in nearly half of the homeworks.
    assert sum(question.check(lambda a, b: a > b, {}).passed for question in questions) <= 1


def test_an_instructors_large_inputs_add_little_to_a_handout():
    record = for_students(Recorder(instructors_question(rows=2000)).record(0))
    further = record["cases"][30:]
    assert further and len(json.dumps(further)) < 100_000


def test_an_instructors_question_keeps_the_cases_that_are_out():
    question = instructors_question()
    record = Recorder(question).record(0)
    assert len(record["cases"]) > RANDOM_CASES
    assert Recorder(question).record(0, record["cases"]) == record
    fewer = [*record["cases"][:30], *record["cases"][-30:]]
    again = Recorder(question).record(0, fewer)
    assert (again["cases"], again["seen"]) == (fewer, 30)


def test_no_further_case_is_one_on_which_the_instructors_solution_is_undefined():
    @cl.function_question(draw=lambda rng: {"part": rng.randint(999), "whole": rng.randint(20)})
    def share(part, whole):
        """Return the share."""
        return part / whole if whole else math.nan

    record = Recorder(share).record(0)
    further = record["cases"][30 : record["seen"]]
    assert len(further) > 150 and all(case["whole"] for case in further)
