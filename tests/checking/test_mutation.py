"""No wrong answer passes: the edits that diagnosis makes are made to every worked solution.

Run with -s for the counts.
"""

import contextlib
import functools
import random
import warnings
from dataclasses import replace
from unittest import mock

import pytest
from numpy.random import RandomState

from course_questions import BANK
from courseware.checker import FunctionQuestion, ValueQuestion
from courseware.checker.answer_types import same
from courseware.checker.diagnosis.budget import Budget, WorkLimitExceeded
from courseware.checker.diagnosis.edits import HELPERS, Source, edits_of
from courseware.checker.diagnosis.program import Program
from courseware.checker.diagnosis.tracing import ANSWER
from courseware.checker.plain import to_plain
from tests.running import run_afresh

pytestmark = pytest.mark.slow

FURTHER_CASES = 1000
BUDGET, MOST_WORK = Budget(0), 2_000_000
EDITS_TO_A_VALUE = 40  # Some of these solutions take a tenth of a second to run.


def each(kind):
    pairs = [(s, q) for s in BANK.sheets.values() for q in s.questions if isinstance(q, kind)]
    return pytest.mark.parametrize(("sheet", "question"), pairs, ids=[q.name for _, q in pairs])


@functools.cache
def origins(number):
    with mock.patch.object(BANK, "verdict", wraps=BANK.verdict) as verdict:
        run_afresh("solutions", number)
    return {name: origin for (name, _, origin), _ in verdict.call_args_list}


def mutants(sheet, question, most=None):
    """The text and the answer of each edited solution that runs."""
    origin = origins(sheet.number)[question.name]
    # A search that holds the notebook's cost function cannot be copied. Its cell fits it again.
    variables = {n: v for n, v in origin.variables.items() if not hasattr(v, "best_score_")}
    program = Program.from_origin(replace(origin, variables=variables), BUDGET, (), {})
    source = Source(program.text, program.data, program.tools)
    edits = [edit for edit in edits_of(source) if edit.changes[0][0] >= program.answer_start]
    for edit in random.Random(0).sample(edits, min(most or len(edits), len(edits))):
        text = source.edited(edit)
        BUDGET.allow(MOST_WORK)
        with contextlib.suppress(Exception, WorkLimitExceeded):
            yield text, program.run(text, HELPERS)[ANSWER]


@pytest.fixture(autouse=True)
def no_warnings():
    with warnings.catch_warnings(action="ignore"):
        yield


def wrongly_passed(sheet, question, cases):
    """Each edit that is right on these cases, with an input on which it is wrong."""

    def first_failure(function, matcher):
        for n, case in enumerate(matcher.cases):
            BUDGET.allow(MOST_WORK)
            with contextlib.suppress(WorkLimitExceeded):
                if matcher.fits(n, question._output(function, case)):
                    continue
            return case
        return None

    rng = RandomState(1)
    own = question._matcher(cases)
    wide = question._matcher([to_plain(question.draw(rng)) for _ in range(FURTHER_CASES)])
    assert first_failure(origins(sheet.number)[question.name].answer, wide) is None
    tried = dict(mutants(sheet, question))
    passed = [text for text in tried if not first_failure(tried[text], own)]
    print(f"{question.name}: {len(tried)} edits, {len(passed)} pass")
    return [f"{text}{case}" for text in passed if (case := first_failure(tried[text], wide))]


@each(FunctionQuestion)
def test_the_cases_catch_every_edit_that_changes_what_a_function_does(sheet, question):
    assert "\n\n".join(wrongly_passed(sheet, question, question.inputs(0))) == ""
    assert wrongly_passed(sheet, question, question.inputs(0)[:1]), "One case should be too few."


@each(ValueQuestion)
def test_an_edit_passes_only_if_it_leaves_a_value_much_as_it_was(sheet, question):
    def read(answer):
        return question.answer_type.read(to_plain(answer))

    right, passed = read(origins(sheet.number)[question.name].answer), 0
    tried = dict(mutants(sheet, question, EDITS_TO_A_VALUE))
    for text, answer in tried.items():
        if question.judge(question.observe(answer, []), [], sheet.default_data).passed:
            passed += 1
            assert same(read(answer), right, lambda a, b: a == pytest.approx(b, rel=0.05)), text
    print(f"{question.name}: {len(tried)} edits, {passed} pass")
    assert passed < len(tried)
