import nbformat
import numpy as np
import pytest
from scipy.stats import hypergeom

import course_lib as cl
from course_lib.plots.style import OUTCOME_STYLES
from course_questions import BANK
from courseware import explorers
from courseware.explorers.marks import FULL, Area
from tests.lessons.clinic import COSTS, mostly
from tests.running import ROOT, named, run


@pytest.fixture
def lesson():
    return run("notebooks", "14")


def per_thousand(lesson, year):
    labels, weights = lesson["years"][year]
    weights = 1000 * weights / weights.sum()
    return cl.confusion_at(labels, lesson["scores"], lesson["threshold"], weights=weights)


def from_audit(lesson, cases, size):
    """The lesson's interval for recall."""
    share, found = cl.proportion_interval(cases, out_of=size), lesson["found"]
    return [found / (found + end * len(lesson["home"])) for end in (share.high, share.low)]


def from_weighted_counts(lesson, cases, size):
    misses, found = round(cases * len(lesson["home"]) / size), lesson["found"]
    _, low, high = cl.proportion_interval(found, out_of=found + misses)
    return low, high


def test_the_numbers_in_the_prose(lesson):
    truth, home, share = lesson["truth"], len(lesson["home"]), lesson["share"]
    found, cases, misses = lesson["found"], lesson["ill_in_audit"], round(lesson["weighted"].fn)
    lowest = found / (found + 3 / 100 * home)
    low, high = from_audit(lesson, cases, 1000)
    assert lowest < 2 / 3 and low < truth.recall < high
    assert cases < hypergeom.median(home, truth.fn, 1000)
    assert hypergeom.pmf(0, home, truth.fn, 100) > 0.5
    assert all((1 - 3 / m) ** m == pytest.approx(1 / 20, abs=0.003) for m in (100, 1000, 3000))
    lesson.backs(
        f"1,000 of the {home:,} who went home, or about 1 in {home / 1000:.0f}",
        f"about {home / 1000:.0f} misses",
        rf"{cases} \times \frac{{{home}}}{{1000}} \approx {misses}",
        rf"\frac{{{found}}}{{{found} + {misses}}} = {found / (found + misses):.2f}",
        f"treat {misses} estimated misses as {misses} observed",
        f"estimates {misses} misses, with a 95 % confidence interval of "
        f"{share.low * home:.0f} to {share.high * home:.0f}",
        f"between {100 * low:.0f} % and {100 * high:.0f} %",
        f"About {lowest:.1f}",
        f"About {truth.recall:.1f}",
        f"About {1 - 3 / 100}",
        f"probability {1 - 3 / 100}",
        f"$0.97^{{100}} = {0.97**100:.2f}$",
        f"${1 - 3 / 1000}^{{1000}} = {(1 - 3 / 1000) ** 1000:.2f}$",
        f"with {100 * (1 - 0.97**100):.0f} % confidence",
        f"About {1 / 2}",
    )


def test_the_threshold_is_that_of_lesson_06(lesson):
    labels, scores = (
        lesson["validation"].labels,
        lesson["model"].scores(lesson["validation"].features),
    )
    cheapest = cl.cheapest_threshold(labels, scores, **COSTS)
    assert lesson["threshold"] == cl.round_threshold(cheapest, scores)


def test_weights_give_the_reference_values_for_partly_verified_scans():
    labels, flags = np.repeat([[1, 0, 1, 0], [1, 1, 0, 0]], [231, 32, 27, 54], axis=1)
    chance = np.where(flags, 263 / (263 + 166), 81 / (81 + 140))
    weighted = cl.confusion(labels, flags, weights=1 / chance)
    assert cl.confusion(labels, flags).recall == pytest.approx(0.895, abs=5e-4)
    assert weighted.recall == pytest.approx(0.836, abs=5e-4)
    assert cl.sweep(labels, flags, weights=1 / chance).at(1).recall == pytest.approx(
        weighted.recall
    )


def test_the_dashboard_has_the_true_precision_and_a_recall_of_one(lesson):
    table = lesson.table("dashboard recall")
    ours, random = map(float, table["true recall"])
    assert table["dashboard recall"] == ["1.00", "1.00"] and ours < 0.95
    assert random == pytest.approx(0.1, abs=0.02)
    assert lesson["dashboard"].precision == lesson["true"].precision


def test_pooling_is_wrong_and_weighting_is_right_on_average(lesson):
    weighted, pooled = (line.get_xydata().T for line in lesson.axes("Weighted")[0].lines[:2])
    truth = lesson["truth"].recall
    assert weighted[1].sum() == 2000 and pooled[0].min() > truth + 0.05
    assert np.average(weighted[0], weights=weighted[1]) == pytest.approx(truth, abs=0.005)


def failures(lesson, interval, size):
    """The exact chances that an audit's interval lies wholly below the truth, and wholly above."""
    truth = lesson["truth"]
    cases = np.arange(min(size, truth.fn) + 1)
    chances = hypergeom.pmf(cases, truth.fn + truth.tn, truth.fn, size)
    low, high = np.transpose([interval(lesson, count, size) for count in cases])
    return chances @ (high < truth.recall), chances @ (low > truth.recall)


def test_wilsons_interval_works_on_the_audit_and_not_on_weighted_counts(lesson):
    assert sum(failures(lesson, from_audit, 1000)) < 0.05
    assert sum(failures(lesson, from_weighted_counts, 1000)) > 0.5


def test_the_interval_is_seldom_too_hopeful_at_any_size(lesson):
    for size in np.geomspace(10, 4000, 40).astype(int):
        gloomy, hopeful = failures(lesson, from_audit, size)
        assert hopeful < 0.025 and gloomy + hopeful < (0.11 if size >= 100 else 0.17)


def test_what_the_prose_says_of_the_shifts(lesson):
    launch, outbreak, referrals, guideline = (per_thousand(lesson, f) for f in lesson["years"])
    assert outbreak.fn > 2 * launch.fn
    assert referrals.fn <= launch.fn and guideline.fn > outbreak.fn

    left, right = lesson.axes("similar scores")
    curves = {line.get_label(): line.get_ydata() for line in left.lines}
    assert np.array_equal(curves["guideline"], curves["this year"])
    assert np.abs(curves["outbreak"] - curves["referrals"]).max() < 10
    assert np.median(curves["outbreak"] - curves["this year"]) > 40
    misses = [table.fn for table in (launch, outbreak, referrals, guideline)]
    assert right.containers[0].datavalues == pytest.approx(misses)


def test_the_shifts_tell_the_same_story_on_most_splits():
    patients = cl.datasets.hypothyroid()

    def holds(seed):
        train, validation, test = patients.select("age", "sex", "tt4").split(seed)
        model = cl.fit_logistic(train.features, train.labels)
        t = cl.cheapest_threshold(validation.labels, model.scores(validation.features), **COSTS)
        s = np.repeat(model.scores(test.features), 25)
        y, same = np.random.RandomState(seed).rand(len(s)) < s, np.ones(len(s))
        wider = y | np.repeat(patients.split(seed).test["tsh"] > 10, 25)
        launch, outbreak, referrals, guideline = (
            cl.confusion_at(labels, s, t, weights=weights / weights.sum())
            for labels, weights in ((y, same), (y, 1 + 2 * y), (y, 1 + 2 * s), (wider, same))
        )
        alike = abs(outbreak.tp + outbreak.fp - referrals.tp - referrals.fp) < 0.02
        return alike and guideline.fn > outbreak.fn > 2 * max(launch.fn, referrals.fn)

    assert mostly(map(holds, range(20)))


def estimates(view):
    dots = (named(view.panels[0], name).x for name in ("contains it", "excludes it"))
    return 1.02 * np.concatenate([*dots]) / FULL


def test_a_large_audit_closes_in_on_the_truth_only_if_it_is_random(lesson):
    (explorer,), truth = lesson.explorers, lesson["truth"]
    random, near = (explorer.at(size=3200, pool=pool) for pool in (1, 0.25))
    assert estimates(random).mean() == pytest.approx(truth.recall, abs=0.01)
    assert estimates(near).max() < truth.recall and "and 0 gave" in near.sentence
    bars = [m for m in near.panels[1].marks if isinstance(m, Area)][1:]
    assert all(bar.colour == OUTCOME_STYLES["fn"].colour for bar in bars)
    ranked = lesson["ill"][lesson["home"]][np.argsort(-lesson["scores"][lesson["home"]])]
    counts = np.array([part.sum() for part in np.array_split(ranked, len(bars))])
    heights = np.array([max(bar.y) for bar in bars])
    assert heights / heights.sum() * truth.fn == pytest.approx(counts, abs=2)


def test_the_explorer_draws_the_lessons_interval(lesson):
    low, high = from_audit(lesson, 0, 50)
    assert f"width of {high - low:.2f}." in lesson.explorers[0].at(size=50).sentence


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize(
    ("labels", "scores"),
    [([1, 0], [9, -3]), ([1, 1], [9, -3]), ([1, 1, 0, 0, 1, 0], [1, 0, 0, 0, 0, 0])],
)
def test_a_few_rows_can_be_audited(labels, scores):
    bundle, _ = explorers.audit(labels, scores, threshold=0.5)._repr_mimebundle_()
    assert "nan" not in bundle["text/plain"]


@pytest.mark.parametrize(
    ("labels", "threshold", "words"),
    [
        ([1, 0], 0, "none is left to audit"),
        ([1, 0], np.inf, "No positive row is flagged"),
        ([0, 1], 0.5, "No positive row is flagged"),
        ([1, np.nan], 0.5, "missing"),
        ([1, 0], "high", "threshold must be one number"),
    ],
)
def test_the_explorer_refuses_what_cannot_be_audited(labels, threshold, words):
    with pytest.raises(ValueError, match=words):
        explorers.audit(labels, [0.9, 0.1], threshold=threshold)


@pytest.mark.parametrize("seed", range(3))
def test_each_band_of_a_learners_clinic_is_audited_at_just_the_stated_rate(seed):
    log = BANK.sheet("14").draw_data(seed)
    band = np.digitize(log["scores"], [0.05, 0.2])
    assert (np.bincount(band) / np.bincount(band, log["labels"] != -1)).tolist() == [10, 4, 1]


def test_an_audits_size_may_be_rounded_up():
    size = np.ceil(3 * 14000 / (180 * (1 - 0.9) / 0.9))
    assert size == 2101 and "Correct" in str(cl.check("clean_audit_size", size))
    assert "Correct" not in str(cl.check("clean_audit_size", size + 1))
    assert cl.check("clean_audit_size", 2334).mistake == "misses_from_found"


def test_the_audit_is_the_same_when_its_cell_is_run_again(lesson):
    notebook = nbformat.read(ROOT / "notebooks" / "14_after_launch.ipynb", as_version=4)
    (cell,) = (cell.source for cell in notebook.cells if "audited = " in cell.source)
    names = {name: lesson[name] for name in ("np", "flagged")}
    exec(cell, names)
    assert np.array_equal(names["audited"], lesson["audited"])


def test_each_shift_that_is_named_rightly_earns_its_part():
    question, given = BANK.questions["name_the_shift"], dict.fromkeys("abcd", "covariate")
    assert question.check(given, {}).mistake == "concept_as_covariate"
    assert question.credited_parts(question.observe(given, []), [], {}, {}).right == ("a", "d")
