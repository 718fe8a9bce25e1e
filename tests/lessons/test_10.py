import re
import shutil

import numpy as np
import pytest
from click.testing import CliRunner

import course_lib as cl
from course_questions.lesson10 import SHEET
from courseware.cli.main import main
from tests.lessons.clinic import COSTS, mostly
from tests.running import ROOT, read, run, run_cell
from tools import report_trials, sample_scores

CAPSTONE_MEMO, COLUMN_AUDIT = map(SHEET.question, ["capstone_memo", "column_audit"])
PACKAGED, BESIDE_THE_LESSONS = sample_scores.PATHS


@pytest.fixture
def lesson():
    return run("notebooks", "10")


def column(name, path=PACKAGED):
    return cl.read_scores(path, label="diagnosis", score=name, positive="ill")


def test_the_sample_is_what_its_script_writes():
    assert {path.read_text("utf-8") for path in sample_scores.PATHS} == {sample_scores.sample()}


def test_the_numbers_in_the_prose(lesson):
    assert cl.sweep(*column("tt4")).roc_auc < 0.05
    earlier = run("notebooks", "06")
    lesson.backs(
        f"AUC is about {cl.sweep(*column('history_model')).roc_auc:.1f}",
        "doi:10.24432/C5D010",
        "CC BY 4.0",
        f"{100 * lesson['fraud'].mean():.1f} % of them fraud",
        f"Lesson 06 found {cl.round_threshold(earlier['threshold'], earlier['scores'])}",
        "0.5",  # The AUC of chance.
        "a 95 % confidence interval",
    )


def test_what_the_prose_says_of_these_rows(lesson):
    report = lesson["report"]
    assert report.verdict == "better" and "few positives" in report.warnings[0]
    low, high = map(float, re.findall(r"between (\S+) and (\S+)\.\s", repr(report))[0])
    assert low < report.threshold < run("notebooks", "06")["threshold"] < high
    curve = cl.sweep(*column("lab_model"))
    assert curve.at(report.threshold).cost(**COSTS) == curve.cost(**COSTS).min()
    for words in ("does not clearly beat", "Gather more", "run backwards", "do not show whether"):
        assert words in lesson.printed


def test_the_figure_shows_that_weights_restore_the_cheapest_threshold(lesson):
    (ax,) = lesson.axes("sample weights")
    truth, weighted, sample, nobody, without, with_weights = (x.get_xydata() for x in ax.lines)
    in_view = truth[:, 1] < ax.get_ylim()[1]
    assert weighted[in_view] == pytest.approx(truth[in_view], rel=0.1)
    for curve, (chosen,) in ((sample, without), (truth, with_weights)):
        assert curve[curve[:, 1].argmin(), 0] == pytest.approx(chosen[0], abs=0.15)
    assert without[0, 1] > 2 * nobody[0, 1] > 4 * with_weights[0, 1]


def test_on_20_sampled_files_the_unweighted_rule_does_harm_and_the_weighted_one_is_near_the_best():
    excess = report_trials.excess_costs(20)
    payments = report_trials.PAYMENTS
    assert min(excess["neither"]) > payments.cost_at(np.inf) / payments.cost_per_row - 1
    assert max(excess["`weights=`"] + excess["`prevalence=`"]) < 0.1


def test_the_verdicts_hold_on_most_splits(tmp_path):
    def reports(seed):
        path = tmp_path / f"{seed}.csv"
        path.write_text(sample_scores.sample(seed))
        labels, tt4 = column("tt4", path)
        columns = column("lab_model", path)[1], column("history_model", path)[1], tt4, -tt4
        return [cl.decision_report(labels, scores, **COSTS) for scores in columns]

    lab, history, raw, turned = zip(*map(reports, range(20)), strict=True)
    assert mostly(report.verdict == "better" for report in lab + turned)
    assert mostly(report.verdict != "better" for report in history)
    assert mostly("backwards" in report.warnings[0] for report in raw)
    costs = [np.mean([report.cost.estimate for report in each]) for each in (turned, lab)]
    assert costs[0] == pytest.approx(costs[1], rel=0.15)


def test_the_command_in_the_lesson_gives_the_lessons_report(lesson, tmp_path, monkeypatch):
    shutil.copy(BESIDE_THE_LESSONS, tmp_path)
    monkeypatch.chdir(tmp_path)
    (line,) = re.findall(r"^course (report .*)", lesson.prose, re.M)
    result = CliRunner().invoke(main, line.split())
    assert result.exit_code == 0 and (tmp_path / "report.html").is_file()
    assert result.output.splitlines()[:5] == repr(lesson["report"]).splitlines()[:5]


def test_the_readers_cell_saves_a_page_and_can_be_run_again(lesson, tmp_path, monkeypatch):
    assert not list((ROOT / "notebooks").glob("*.html"))
    shutil.copy(PACKAGED, tmp_path / "mine.csv")
    monkeypatch.chdir(tmp_path)
    (cell,) = (
        c.source for c in read("notebooks", "10_your_own_model").cells if "if my_" in c.source
    )
    for _ in range(2):
        run_cell(cell.replace('my_file = ""', 'my_file = "mine.csv"'), dict(lesson.names))
    assert "The model beats" in (tmp_path / "my_report.html").read_text(encoding="utf-8")


def test_the_report_agrees_with_the_capstone():
    sheet = run("solutions", "10")
    costs = {name: sheet[name] for name in ("fn_cost", "fp_cost")}

    def report(role):
        scores = sheet["columns"][sheet["column_audit"][role]]
        return cl.decision_report(sheet["labels"], scores, **costs, test_rows=sheet["late"])

    assert report("usable").table == sheet["table"]
    for role, words in {"backwards": "backwards", "yes_no": "two values", "leaked": "good"}.items():
        assert words in "".join(report(role).warnings)
    for memo in (sheet["capstone_memo"], *CAPSTONE_MEMO.model_answers):
        assert 150 <= len(memo.split()) <= 300


@pytest.mark.parametrize(
    ("memo", "boxes", "costs", "digits"),
    [(0, [58, 14, 200, 928], (900, 50), -3), (1, [45, 5, 330, 120], (200, 10), -2)],
)
def test_a_model_memos_interval_follows_from_its_counts(memo, boxes, costs, digits):
    labels, flags = np.repeat([[1, 1, 0, 0], [1, 0, 1, 0]], boxes, axis=1)
    costs = dict(zip(("fn_cost", "fp_cost"), costs, strict=True))
    everyone = np.ones_like(flags)
    saving, *ends = cl.cost_difference(labels, everyone, flags, **costs, resamples=50_000)
    numbers = re.findall(r"\d+(?:,\d{3})*", CAPSTONE_MEMO.model_answers[memo])
    for number in (*boxes[::2], saving, *np.round(ends, digits)):
        assert f"{abs(number):,.0f}" in numbers


@pytest.mark.parametrize("seed", range(5))
def test_auc_tells_the_columns_apart_as_the_hints_say(seed):
    data = SHEET.draw_data(seed)
    roles = COLUMN_AUDIT.right_answer(data)
    auc = {role: cl.sweep(data["labels"], data[name]).roc_auc for role, name in roles.items()}
    assert auc["backwards"] < 0.4 and 0.8 < auc["usable"] < 0.97 and auc["leaked"] > 0.999


@pytest.mark.parametrize("labels", ["10", ("yes", "no"), "yn"])
def test_the_cells_default_positive_is_explained_for_labels_that_need_none(labels, tmp_path):
    path = tmp_path / "mine.csv"
    path.write_text("diagnosis,score\n" + "".join(f"{label},0.5\n" for label in labels))
    with pytest.raises(ValueError, match="need no positive=, so leave it out"):
        column("score", path)


def test_the_rule_breaks_even_at_the_lowest_prevalence():
    sheet = run("solutions", "10")
    p, table = sheet["lowest_prevalence"], sheet["table"]
    misses, false_alarms = p * (1 - table.recall), (1 - p) * table.false_positive_rate
    with_rule = misses * sheet["fn_cost"] + false_alarms * sheet["fp_cost"]
    assert with_rule == pytest.approx(p * sheet["fn_cost"])
