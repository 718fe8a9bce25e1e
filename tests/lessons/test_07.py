import re
from itertools import product

import numpy as np
import pytest
from sklearn.calibration import CalibratedClassifierCV
from sklearn.ensemble import RandomForestClassifier
from sklearn.frozen import FrozenEstimator
from sklearn.metrics import brier_score_loss, log_loss

import course_lib as cl
from course_lib import plots
from courseware import explorers
from tests.lessons.clinic import COSTS, mostly
from tests.running import named, run

FORMULA = 3 / 103
PATIENTS = cl.datasets.hypothyroid().select("age", "sex", "tt4")


@pytest.fixture
def lesson():
    return run("notebooks", "07")


def cost(labels, scores, threshold=FORMULA):
    return cl.confusion_at(labels, scores, threshold).cost(**COSTS)


def marks(ax):
    return {line.get_label(): line.get_xydata() for line in ax.lines}


def test_the_numbers_in_the_prose(lesson):
    labels, scores = lesson["labels"], lesson["scores"]
    lowest, near = scores[labels == 1].min(), labels[(scores >= 0.05) & (scores <= 0.15)]
    table = cl.confusion_at(labels, scores, FORMULA)
    searched = cl.cheapest_threshold(labels, scores, **COSTS)
    benefit = (table.tp - table.fp * FORMULA / (1 - FORMULA)) / len(labels)
    assert lesson["threshold"] == FORMULA
    lesson.backs(
        f"10 misses (false negatives) cost {10 * 100:,}",
        f"{100 - 10} false alarms (false positives) cost {90 * 3}",
        f"calling back costs {90 * 3 / 100} per patient",
        f"3/{100 + 3}",
        f"the {cost(lesson['test'].labels, lesson['test_scores'], searched)} of lesson 06",
        "95 % confidence interval",
        f"one in {round(1e-6 / lowest, -1):.0f} million",
        f"0.01 becomes {0.01**0.5} and 0.25 becomes {0.25**0.5}",
        f"is {-np.log(0.9):.1f} if $p$ is 0.9, but {-np.log(0.001):.1f} if $p$ is 0.001",
        f"add up to {scores.sum():.0f}, and {labels.sum()} patients",
        f"every {10 - 2} healthy patients, so its odds are 2/8, or {0.2 / (1 - 0.2)}",
        f"our {len(labels)} validation patients",
        f"have {table.tp} true positives",
        f"{table.fp} false alarms cost {3 * table.fp}. That cancels the saving from "
        f"about {0.03 * table.fp:.0f}",
        "become {:.1f}, {:.1f} and {:.1f}".format(*lesson["log_odds"]([0.001, 0.01, 0.1])),
        f"(2 + 8) = {cl.threshold_from_costs(fn_cost=8, fp_cost=2)}",
        rf"{{{table.tp} - {table.fp} \times \frac{{3}}{{100}}}}{{{len(labels)}}} \approx "
        f"{benefit:.3f}",
        f"finding {1000 * benefit:.0f} ill patients in every 1,000",
        f"{len(near)} validation patients who score from 0.05 to 0.15, {near.sum()} are ill",
    )


def test_what_the_prose_says_of_this_split(lesson):
    labels, scores, distorted = (lesson[name] for name in ("labels", "scores", "distorted"))
    for rows, share in zip(lesson["bins"].rows, lesson["bins"].share_positive, strict=True):
        assert re.search(rf" {rows} +[\d.]+ +{share:.4f}\n", lesson.printed)
    assert np.sum((labels == 0) & (scores < FORMULA) & (distorted >= FORMULA)) > 200
    assert round(cost(labels, distorted) / cost(labels, scores)) == 3
    lowest = np.argmin(np.where(labels == 1, scores, np.inf))
    assert cl.datasets.hypothyroid().split().validation["on_thyroxine"][lowest] == 1
    assert scores[lowest] < lesson["edges"][1]


def test_four_of_the_five_intervals_cross_the_diagonal(lesson):
    (ax,) = lesson.axes("Four of the five bins")
    x, y = marks(ax)["our model"].T
    rows = lesson["bins"].rows
    assert (x @ rows, y @ rows) == pytest.approx((lesson["scores"].sum(), lesson["labels"].sum()))
    low, high = np.transpose([whisker.get_segments()[0][:, 1] for whisker in ax.collections])
    assert (low[0], high[0]) == cl.proportion_interval(1, out_of=rows[0])[1:]
    assert ((low <= x) & (x <= high)).tolist() == [False, True, True, True, True]


def test_both_metrics_are_scikit_learns_and_are_lowest_at_the_truth(lesson):
    ps, *printed = np.array([*lesson.table("log loss").values()], dtype=float)
    for metric, values in zip((brier_score_loss, log_loss), printed, strict=True):
        assert values == pytest.approx([metric(lesson["hundred"], [p] * 100) for p in ps], abs=6e-4)
        assert ps[values.argmin()] == 0.1


def test_distorting_and_recalibrating_do_the_same_on_most_splits(lesson):
    def outcomes(seed):
        train, validation, test = PATIENTS.split(seed)
        model, y = cl.fit_logistic(train.features, train.labels), test.labels
        known, scores = model.scores(validation.features), model.scores(test.features)
        isotonic = cl.recalibrate(validation.labels, known**0.5)(scores**0.5)
        platt = cl.fit_logistic(lesson["log_odds"](known**0.5), validation.labels)
        repairs = isotonic, platt.scores(lesson["log_odds"](scores**0.5))
        damage = cost(y, scores**0.5) - cost(y, scores)
        return (
            abs(scores.sum() / y.sum() - 1) < 0.25,
            damage > cost(y, scores),
            all(cost(y, p) - cost(y, scores) < 0.2 * damage for p in repairs),
        )

    assert [mostly(claim) for claim in zip(*map(outcomes, range(20)), strict=True)] == [True] * 3


def test_the_platt_recipe_works_on_a_random_forest(lesson):
    train, validation, test = PATIENTS.split()
    forest = RandomForestClassifier(20, random_state=0).fit(train.features, train.labels)
    known, scores = (forest.predict_proba(part.features)[:, 1] for part in (validation, test))
    assert {0, 1} <= set(known) & set(scores)
    platt = cl.fit_logistic(lesson["log_odds"](known), validation.labels)
    p = platt.scores(lesson["log_odds"](scores))
    assert p.sum() == pytest.approx(test.labels.sum(), rel=0.15)
    assert log_loss(test.labels, p) < log_loss(test.labels, scores)


def test_scikit_learn_gives_almost_the_lessons_isotonic_result(lesson):
    y, theirs, ours = lesson["test"].labels, lesson["p"], lesson["results"]["isotonic"]
    assert round(cl.brier_score(y, theirs), 3) == round(cl.brier_score(y, ours), 3)
    assert cost(y, theirs) == pytest.approx(cost(y, ours), rel=0.02)


@pytest.mark.filterwarnings("error")
def test_the_trap_of_recalibrating_a_forest_on_its_training_set():
    def falls_in(seed):
        train, validation, test = PATIENTS.split(seed)
        forest = RandomForestClassifier(20, random_state=0).fit(train.features, train.labels)
        wrong, right = (
            CalibratedClassifierCV(FrozenEstimator(forest), method="isotonic")
            .fit(part.features, part.labels)
            .predict_proba(test.features)[:, 1]
            for part in (train, validation)
        )
        is_more_confident = np.mean(wrong * (1 - wrong)) < np.mean(right * (1 - right))
        return is_more_confident and log_loss(test.labels, wrong) > log_loss(test.labels, right)

    assert mostly(map(falls_in, range(20)))


def test_the_decision_curve_is_the_saving_in_cost_and_the_model_leads(lesson):
    labels, scores = lesson["labels"], lesson["scores"]
    lines = marks(lesson.axes("better than both baselines")[0])
    ts, ours = lines["our model"].T
    saved = [
        labels.sum() - cl.confusion_at(labels, scores, t).cost(fn_cost=1, fp_cost=t / (1 - t))
        for t in ts
    ]
    assert ours * len(labels) == pytest.approx(saved)
    assert np.all(ours > np.maximum(lines["flag everyone"][:, 1], lines["flag nobody"][:, 1]))
    for t, rival in product((0.02, 0.05, 0.2), (0 * scores, scores**0)):
        assert cl.cost_difference(labels, rival >= t, scores >= t, fn_cost=1 - t, fp_cost=t).low > 0


def test_the_explorer_agrees_with_distorting_every_score(lesson):
    labels, scores = lesson["labels"], lesson["scores"]
    explorer = explorers.distortion(labels, scores, **COSTS)
    total = cl.sweep(labels, scores).cost(**COSTS)
    for power in explorer.controls["power"].stops:
        (_, right), sentence = explorer.at(power=power)
        distorted, printed = scores**power, float(re.search(r"Threshold (\S+)", sentence)[1])
        assert f"add up to {distorted.sum():.0f}." in sentence
        assert f"AUC is {cl.sweep(labels, distorted).roc_auc:.3f}" in sentence
        assert f"costs {cost(labels, distorted):,}." in sentence
        assert cost(labels, distorted, printed) == cost(labels, distorted)
        heights = named(right, "total cost").y
        scale = max(heights) / total.max()
        assert heights == pytest.approx(scale * total, abs=1)
        marked = named(right, "threshold from the costs").y
        assert marked == [pytest.approx(scale * cost(labels, distorted), abs=1)]


def test_the_explorer_refuses_scores_that_are_not_probabilities():
    with pytest.raises(ValueError, match="between 0 and 1"):
        explorers.distortion([0, 1], [-2, 3], **COSTS)


def test_the_diagram_joins_across_empty_bins():
    with plots.figure("", alt="") as ax:
        plots.reliability_diagram(ax, {"two rows": cl.reliability([0, 1], [0.0, 1.0])})
    assert marks(ax)["two rows"].tolist() == [[0, 0], [1, 1]]


def test_bins_can_be_given_by_their_edges():
    table = cl.reliability([0, 1, 0, 1], [0, 0.1, 0.15, 1], bins=[0, 0.1, 0.2, 0.5, 1])
    assert (table.rows.tolist(), table.positives.tolist()) == ([1, 2, 0, 1], [0, 1, 0, 1])
    with plots.figure("", alt="") as ax:
        plots.reliability_diagram(ax, {"four rows": table}, whiskers=True)
    assert len(ax.collections) == 3


@pytest.mark.parametrize(
    ("options", "message"),
    [
        *(
            ({"bins": edges}, "must rise from 0 to 1")
            for edges in ([0], [0.1, 1], [0, 0.5], [0, 0.5, 0.5, 1], [0, 0.6, 0.3, 1], [0, 100])
        ),
        ({"bins": []}, "bins is empty"),
        ({"bins": [0, np.nan, 1]}, "bins must be finite"),
        ({"bins": [0, "half", 1]}, "bins must be numbers"),
        ({"bins": [0, 1], "spacing": "quantile"}, "give bins as a number"),
    ],
)
def test_bad_edges_are_refused(options, message):
    with pytest.raises(ValueError, match=message):
        cl.reliability([0, 1], [0.2, 0.8], **options)
