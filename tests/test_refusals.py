"""What a learner sees when their input is refused."""

import ast
import pickle

import nbformat
import pytest
from nbclient import NotebookClient

import course_lib as cl
from tests.running import ROOT

UNEQUAL = "cl.confusion([1, 0], [1])"
REFUSED = [
    UNEQUAL,
    'cl.datasets.hypothyroid()["height"]',
    'cl.check("brake_even", 3)',
    'cl.hint("brake_even")',
    "cl.my_data(99)",
    "cl.practice(99)",
    "cl.explorers.judge(rate=5, sensitivity=0.9, specificity=0.9)",
    "cl.decision_report([1, 0], [0.2], fn_cost=1, fp_cost=1)",
    'cl.read_scores("absent.csv", label="y", score="p")',
    "pd.Series([2]).apply(lambda n: cl.proportion_interval(n, out_of=-1))",
    "cl.sweep(\n    [1, 0],\n    [0.5],\n)",
]
CELLS = {
    "imports": "import pandas as pd\nimport course_lib as cl",
    **{source: f"x = 1\n{source}\ny = 2" for source in REFUSED},
    "define": f"def count(n):\n    return count(n - 1) if n else 0 + inner()\n"
    f"def inner():\n    return {UNEQUAL}",
    "helper": "count(40)",
    "whole": "import traceback; traceback.print_last()",
    "module": "import helpers\nhelpers.count()",
    "bug": "cl.Confusion.recall.fget(None)",
    "question": "from course_questions.lesson06.honest_report import honest_report\n"
    "honest_report([2], [], [], [])",
}


@pytest.fixture(scope="module")
def outputs(tmp_path_factory):
    """The last output of each cell, from a real kernel."""
    folder = tmp_path_factory.mktemp("sheet")
    (folder / "helpers.py").write_text(f"import course_lib as cl\ndef count():\n    {UNEQUAL}\n")
    cells = [f"import sys; sys.path.insert(1, {str(ROOT)!r})", *CELLS.values()]
    notebook = nbformat.v4.new_notebook(cells=[*map(nbformat.v4.new_code_cell, cells)])
    place = {"metadata": {"path": folder}}
    NotebookClient(notebook, allow_errors=True, coalesce_streams=True, resources=place).execute()
    ran = zip(CELLS, notebook.cells[1:], strict=True)
    return {name: cell.outputs[-1] for name, cell in ran if cell.outputs}


@pytest.mark.parametrize("source", REFUSED)
def test_a_refusal_shows_only_the_learners_line_and_the_message(outputs, source):
    error, line = outputs[source], source.replace("\n", "\n    ")
    assert error.ename == "InputError" and error.evalue
    assert error.traceback == [
        f"In line 2 of your cell:\n    {line}",
        f"InputError: {error.evalue}",
    ]


def test_it_follows_the_call_through_the_learners_functions_and_files(outputs):
    assert outputs["helper"].traceback[:-1] == [
        "In line 1 of your cell:\n    count(40)",
        "In count(), at line 2 of your cell:\n    return count(n - 1) if n else 0 + inner()",
        f"In inner(), at line 4 of your cell:\n    return {UNEQUAL}",
    ]
    assert outputs["module"].traceback[1] == f"In count(), at helpers.py, line 3:\n    {UNEQUAL}"


def test_the_whole_traceback_is_shown_on_request_and_for_a_bug(outputs):
    assert "arrays.py" in outputs["whole"].text
    assert "metrics.py" in "".join(outputs["bug"].traceback)
    assert outputs["question"].ename == "InputError"
    assert "_validation" in "".join(outputs["question"].traceback)


def test_a_refusal_is_a_value_error_that_can_cross_between_processes():
    with pytest.raises(ValueError) as caught:
        cl.confusion([1, 0], [1])
    copy = pickle.loads(pickle.dumps(caught.value))
    assert copy._render_traceback_() == [f"InputError: {caught.value}"]


def test_feedback_on_a_function_gives_the_message_and_the_learners_line():
    def answer(labels, scores, target):
        return cl.threshold_from_costs(fn_cost=-1, fp_cost=1)

    raised = dict(cl.check("threshold_for_recall", answer).rows)["it raised"]
    assert raised.startswith("InputError: ") and raised.endswith("(fn_cost=-1, fp_cost=1)")


def test_no_message_for_a_user_is_raised_as_a_plain_value_error():
    for folder in ("course_lib", "courseware/bank", "courseware/explorers", "courseware/report"):
        for path in ROOT.glob(f"{folder}/**/*.py"):
            for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
                match node:
                    case ast.Call(ast.Name("ValueError"), [ast.Constant() | ast.JoinedStr()]):
                        pytest.fail(f"{path}, line {node.lineno}: raise InputError instead.")
