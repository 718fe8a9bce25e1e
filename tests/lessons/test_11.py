import re
from itertools import product
from math import comb

import numpy as np
import pytest
from scipy import stats

import course_lib as cl
from course_lib.recall_guarantee import positives_needed, safe_rank
from course_questions import BANK
from course_questions.lesson11.cap_false_alarms import cap_false_alarms
from courseware import explorers
from courseware.explorers.marks import Area
from tests.lessons.clinic import mostly
from tests.running import named, run


@pytest.fixture
def lesson():
    return run("notebooks", "11")


def k_for(n, recall):
    return safe_rank(n, recall=recall, confidence=0.95)


def test_the_numbers_in_the_prose(lesson):
    lowest, tuned = (
        cl.confusion_at(lesson["labels"], lesson["scores"], lesson[name])
        for name in ("promised", "tuned")
    )
    assert k_for(38, 0.9) == 1
    k = k_for(lowest.fp + lowest.tn, 0.9)
    lesson.backs(
        f"{100 * 0.9:.0f} %",
        f"{100 * 0.95:.0f} %",
        f"at most {1 - 0.95:.2f}",
        rf"38 \times {1 - 0.9:.1f} \times 0.9^{{{38 - 1}}} = {stats.binom.cdf(1, 38, 0.1):.3f}",
        f"{lowest.fp} of the {lowest.fp + lowest.tn} healthy",
        f"flags {lowest.fp} of {lowest.fp + lowest.tn} healthy",
        f"0.8 from the start, we could use k = {k_for(38, 0.8)}, with {tuned.fp} false alarms",
        f"A threshold of {stats.uniform.isf(0.9):.1f} then misses a tenth",
        f"below the ideal threshold with probability {1 - 0.9:.1f}",
        rf"${1 - 0.9:.1f} \times 0.9 \times 0.9$",
        rf"${comb(3, 1)} \times {1 - 0.9:.1f} \times 0.9^2$",
        f"at most {1 - 0.9:.1f}",
        f"$n$ is {positives_needed(recall=0.9, confidence=0.95)} or more",
        f"0.99, we need {positives_needed(recall=0.99, confidence=0.95)} ill",
        f"With 100 of them, we could promise 0.9 at k = {k_for(100, 0.9)}",
        f"our {lowest.fp + lowest.tn} healthy patients, 95 % confidence gives k = {k}, which "
        f"allows {k - 1} false alarms. A threshold equal to their {k}nd highest",
        f"1 − 3/{38 + 1} = {1 - 3 / (38 + 1):.2f}",
        f"About {5 * round(20 * np.mean(lesson['found'] / 38 < 0.9))} %",
        f"About {100 / 2:.0f} %",
    )


def test_the_lowest_score_is_that_of_the_patient_who_takes_thyroxine(lesson):
    records = cl.datasets.hypothyroid().split().validation
    (row,) = np.flatnonzero((lesson["scores"] == lesson["promised"]) & (lesson["labels"] == 1))
    assert records["on_thyroxine"][row] == 1 and records["tt4"][row] > 200


def test_the_small_example_shows_every_sample_and_agrees_with_the_formula(lesson):
    samples = sorted(map(sum, product((0, 1), repeat=3)))
    for k, ax in enumerate(lesson.axes("kth lowest score"), 1):
        patients, chosen = ax.lines[:-1:2], ax.lines[1::2]
        assert [np.sum(line.get_xdata() < 0) for line in patients] == samples
        too_high = [row for row, line in enumerate(chosen) if line.get_xdata()[0] > 0]
        assert [t.get_position()[1] for t in ax.texts if t.get_text() == "falls short"] == too_high
        assert len(too_high) == 8 * lesson["chance_of_falling_short"](3, k, 0.5)
        assert f"{len(too_high)} of 8" in ax.get_title(loc="left")


def test_the_example_about_false_alarms_has_the_sheets_answer(lesson):
    healthy = np.arange(np.sum(lesson["labels"] == 0))
    threshold = cap_false_alarms(np.zeros(len(healthy)), healthy, 0.1, 0.95)
    assert f"allows {np.sum(healthy >= threshold)} false alarms" in lesson.prose


def test_the_formula_and_the_simulations_agree_with_scipy(lesson):
    for n, k in ((38, 1), (38, 3), (38, 4), (100, 5), (1000, 101)):
        truth, simulated = stats.beta(n + 1 - k, k), lesson["true_recalls"](n, k)
        assert lesson["chance_of_falling_short"](n, k, 0.9) == pytest.approx(truth.cdf(0.9))
        assert np.mean(simulated < 0.9) == pytest.approx(truth.cdf(0.9), abs=0.025)
        assert simulated.mean() == pytest.approx(1 - k / (n + 1), abs=0.002)
    assert lesson["promised"] == lesson["ill"][0]
    assert lesson["chance_of_falling_short"](38, 3, 0.9) == pytest.approx(1 / 4, abs=0.01)


def test_audits_fail_more_often_than_promises(lesson):
    failed = lesson["found"] / 38 < 0.9
    assert np.mean(failed) == pytest.approx(stats.betabinom(38, 96, 5).cdf(34), abs=0.02)
    assert np.mean(failed) > 0.1 and np.mean(lesson["true_recall"][failed] >= 0.9) > 0.8
    assert 34 / 38 < 0.9 < 35 / 38


def test_about_half_of_each_histogram_falls_short(lesson):
    for ax in lesson.axes("about half the time"):
        short, kept = (sum(bars.datavalues) for bars in ax.containers)
        assert short + kept > 9980 and 0.4 < short / 10_000 < 0.6


def test_milder_cases_break_the_promise_on_most_splits():
    def breaks(train, validation, test):
        model = cl.fit_logistic(train.features, train.labels)
        scores = model.scores(validation.features)
        threshold = cl.guaranteed_threshold(validation.labels, scores, recall=0.8)
        before, after = (
            cl.confusion_at(test.labels, model.scores(test.features + [0, 0, error]), threshold)
            for error in (0, 30)
        )
        return after.recall < 0.8 <= before.recall

    patients = cl.datasets.hypothyroid().select("age", "sex", "tt4")
    assert mostly(breaks(*patients.split(seed)) for seed in range(20))


def test_the_explorer_is_exact_at_every_stop(lesson):
    (explorer,) = lesson.explorers
    assert [*explorer.controls["k"].stops] == list(range(1, 11))
    assert "With k = 4," in explorer.at().sentence
    for k in explorer.controls["k"].stops:
        for recall in explorer.controls["recall"].stops:
            (left, right), sentence = explorer.at(k=k, recall=recall)
            said = re.search(r"probability \D*([\d.]+)\. .* is (\S+)\. .* flag (\d+)\.", sentence)
            chance = stats.beta.cdf(recall, 39 - k, k)
            assert float(said[1]) == pytest.approx(chance, abs=0.001)
            table = cl.confusion_at(lesson["validation"].labels, lesson["scores"], float(said[2]))
            assert (table.fn, table.fp) == (k - 1, int(said[3]))
            short, kept = (np.trapezoid(m.y, m.x) for m in left.marks if isinstance(m, Area))
            assert short / (short + kept) == pytest.approx(chance, abs=0.01)
            assert len(named(right, "95 % confidence").x) == k_for(38, recall)


@pytest.mark.filterwarnings("error::RuntimeWarning", "error::UserWarning")
@pytest.mark.parametrize(
    ("labels", "scores", "says"),
    [
        ([1], [0.5], "With k = 1, the true recall averages 0.500"),
        ([1, 0, 1, 1], np.float32([0.7, 0.7, 0.7, 0.9]), "Some scores are tied"),
        (np.arange(200_000) % 2, np.arange(200_000) - 50, "With k = 10,001"),
    ],
)
def test_the_explorer_takes_any_rows_with_a_positive(labels, scores, says):
    bundle, _ = explorers.promise(labels, scores)._repr_mimebundle_()
    assert says in bundle["text/plain"] and "nan" not in bundle["text/plain"]
    assert len(bundle["text/html"]) < 200_000


def test_the_explorer_refuses_rows_with_no_positive():
    with pytest.raises(ValueError, match="no positive"):
        explorers.promise([0, 0], [0.1, 0.2])


@pytest.mark.parametrize("truth", [stats.poisson(3), stats.randint(0, 95)], ids=["few", "many"])
def test_the_cap_holds_on_tied_scores(truth):
    samples = truth.rvs((2000, 60), random_state=np.random.RandomState(0))
    caps = np.array([cap_false_alarms(np.zeros(60), row, 0.1, 0.95) for row in samples])
    assert np.all(np.isfinite(caps)) and np.mean(truth.sf(caps - 1) > 0.1) < 0.05


def test_a_cap_may_be_built_on_the_library():
    def mirrored(labels, scores, limit, confidence):
        promise = {"recall": 1 - limit, "confidence": confidence}
        try:
            return 1 - cl.guaranteed_threshold(labels, -scores, positive=0, **promise)
        except ValueError:
            return np.inf

    assert cl.check("cap_false_alarms", mirrored).passed


def test_a_cap_that_tries_only_the_scores_is_told_that_it_is_too_high():
    def among_scores(labels, scores, limit, confidence):
        right = cap_false_alarms(labels, scores, limit, confidence)
        return min(scores[scores >= right], default=np.inf)

    assert "need not be anyone's score" in str(cl.check("cap_false_alarms", among_scores))


def test_multiplying_by_the_prevalence_is_named_when_rounded():
    assert "so divide the number of ill" in str(
        cl.check("study_for_a_promise", {"ill": 114, "patients": 5})
    )


def test_the_directors_audit_is_no_surprise():
    assert stats.binom.cdf(26, 30, 0.9) == pytest.approx(1 / 3, abs=0.03)


def test_later_parts_follow_from_a_students_own_slip():
    plan = {"recall": 0.93, "confidence": 0.8, "prevalence": 0.1}
    own = BANK.questions["study_for_a_promise"].variant(plan)
    assert own.follows({own.name: {"ill": 40}}, plan) == {"ill": 23, "patients": 400}

    data = BANK.sheet("11").default_data
    slip = BANK.questions["clinic_promise"].wrong_answers(data)["k_too_large"]
    followed = BANK.questions["clinic_promise"].follows({"clinic_promise": slip}, data)
    assert followed == slip | {"k": slip["k"] - 1}
