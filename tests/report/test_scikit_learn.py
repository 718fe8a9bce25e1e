"""One test for each row of lesson 10's table: the call gives our answer, and the trap is real."""

import re

import numpy as np
import pytest
from pytest import approx
from sklearn import metrics
from sklearn.calibration import calibration_curve
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import TunedThresholdClassifierCV, train_test_split

import course_lib as cl
from tests.running import read

COSTS = {"fn_cost": 100, "fp_cost": 3}
TRAIN, VALIDATION, _ = cl.datasets.hypothyroid().select("age", "sex", "tt4").split()
FEATURES, LABELS = VALIDATION.features, VALIDATION.labels
MODEL = LogisticRegression(max_iter=1000).fit(TRAIN.features, TRAIN.labels)
SCORES = MODEL.predict_proba(FEATURES)[:, 1]
CURVE = cl.sweep(LABELS, SCORES)


def test_every_row_of_the_table_has_a_test():
    prose = "\n".join(cell.source for cell in read("notebooks", "10_your_own_model").cells)
    table = prose.partition("| Idea | scikit-learn | The trap |\n|---|---|---|\n")[2].split("\n\n")[
        0
    ]
    calls = [re.search(r"(\w+)\(", row.split("|")[2])[1] for row in table.splitlines()]
    tests = [name[5:] for name in globals() if name.startswith("test_")]
    assert [call.lower() for call in calls] == tests[1:]


def test_train_test_split():
    def positives(**options):
        return {train_test_split(LABELS, random_state=s, **options)[1].sum() for s in range(20)}

    assert np.ptp([*positives(stratify=LABELS)]) <= 1 < np.ptp([*positives()])


def test_predict_proba():
    assert cl.sweep(LABELS, MODEL.predict_proba(FEATURES)[:, 0]).roc_auc == approx(
        1 - CURVE.roc_auc
    )
    named = LogisticRegression(max_iter=1000).fit(FEATURES, np.where(LABELS, "ill", "well"))
    assert named.classes_.tolist() == ["ill", "well"]
    assert cl.sweep(LABELS, named.predict_proba(FEATURES)[:, 1]).roc_auc < 0.5


def test_predict():
    assert np.array_equal(MODEL.predict(FEATURES), SCORES > 0.5)
    undecided = LogisticRegression().fit([[0], [0]], [0, 1])
    assert (undecided.predict_proba([[0]])[0, 1], undecided.predict([[0]])[0]) == (0.5, 0)


def test_confusion_matrix():
    table = CURVE.at(0.1)
    theirs = metrics.confusion_matrix(LABELS, SCORES >= 0.1)
    assert theirs.tolist() == [[table.tn, table.fp], [table.fn, table.tp]]


def test_precision_score():
    assert metrics.precision_score(LABELS, SCORES >= 0.1) == approx(CURVE.at(0.1).precision)
    with pytest.warns(UserWarning, match="ill-defined"):
        assert metrics.precision_score(LABELS, SCORES > 1) == 0
    assert np.isnan(metrics.precision_score(LABELS, SCORES > 1, zero_division=np.nan))


def test_recall_score():
    table = CURVE.at(0.1)
    assert metrics.recall_score(LABELS, SCORES >= 0.1) == approx(table.recall)
    assert metrics.recall_score(SCORES >= 0.1, LABELS) == approx(table.precision)
    assert metrics.recall_score(LABELS, SCORES >= 0.1, average="weighted") == approx(table.accuracy)


def test_roc_curve():
    x, y, thresholds = metrics.roc_curve(LABELS, SCORES, drop_intermediate=False)
    assert np.array_equal(
        [x, y, thresholds], [CURVE.false_positive_rate, CURVE.recall, CURVE.thresholds]
    )
    assert len(metrics.roc_curve(LABELS, SCORES)[2]) < len(thresholds)


def test_roc_auc_score():
    assert metrics.roc_auc_score(LABELS, SCORES) == approx(CURVE.roc_auc)
    table = CURVE.at(0.5)
    of_predictions = metrics.roc_auc_score(LABELS, SCORES >= 0.5)
    assert of_predictions == approx((table.recall + table.specificity) / 2)


def test_precision_recall_curve():
    precision, recall, thresholds = metrics.precision_recall_curve(LABELS, SCORES)
    assert np.array_equal(thresholds, CURVE.thresholds[:0:-1])
    assert precision[:-1] == approx(CURVE.precision[:0:-1])
    assert (precision[-1], recall[-1], len(recall)) == (1, 0, len(thresholds) + 1)


def test_average_precision_score():
    assert metrics.average_precision_score(LABELS, SCORES) == approx(CURVE.average_precision)
    precision, recall, _ = metrics.precision_recall_curve(LABELS, np.zeros(len(LABELS)))
    assert metrics.auc(recall, precision) > 0.5 > 0.05 > LABELS.mean()


def test_tunedthresholdclassifiercv():
    def cost(labels, predictions):
        return cl.confusion(labels, predictions).cost(**COSTS)

    def tuned(**options):
        search = TunedThresholdClassifierCV(MODEL, cv="prefit", refit=False, **options)
        return cost(LABELS, search.fit(FEATURES, LABELS).predict(FEATURES))

    scoring = metrics.make_scorer(cost, greater_is_better=False)
    defaults = TunedThresholdClassifierCV(MODEL)
    assert (defaults.scoring, defaults.thresholds) == ("balanced_accuracy", 100)
    least = CURVE.cost(**COSTS).min()
    assert tuned(scoring=scoring, thresholds=np.unique(SCORES)) == least < tuned(scoring=scoring)
    assert tuned(scoring=metrics.make_scorer(cost)) >= CURVE.at(0.5).cost(**COSTS)


def test_calibration_curve():
    bins = cl.reliability(LABELS, SCORES, bins=5)
    seen, promised = calibration_curve(LABELS, SCORES, n_bins=5, strategy="uniform")
    assert seen == approx(bins.share_positive) and promised == approx(bins.mean_probability)
    assert bins.rows[0] > 0.9 * len(LABELS)
    assert np.all(calibration_curve(LABELS, SCORES, n_bins=5, strategy="quantile")[1][:4] < 0.2)


def test_logisticregression():
    balanced = LogisticRegression(class_weight="balanced", max_iter=1000)
    scores = balanced.fit(TRAIN.features, TRAIN.labels).predict_proba(FEATURES)[:, 1]
    assert SCORES.mean() == approx(LABELS.mean(), abs=0.01)
    assert scores.mean() > 2 * LABELS.mean()
