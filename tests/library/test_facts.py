"""Reference values, and the counterexamples to common claims that the lessons rely on."""

import math

import numpy as np
import pytest
from pytest import approx
from scipy import stats

import course_lib as cl

pytestmark = pytest.mark.filterwarnings("error")

COSTS = {"fn_cost": 100, "fp_cost": 3}


def calibrated_rows():
    """Probabilities 0.005 to 0.995, each with exactly its share of 200 rows positive."""
    positives = np.arange(1, 200, 2)
    return (np.arange(200) < positives[:, None]).ravel(), np.repeat(positives / 200, 200)


def test_twenty_scores():
    labels = [int(digit) for digit in "11011100101010001010"]
    scores = [0.9, 0.8, 0.7, 0.6, 0.55, 0.54, 0.53, 0.52, 0.51, 0.505]
    scores += [0.4, 0.39, 0.38, 0.37, 0.36, 0.35, 0.34, 0.33, 0.3, 0.1]
    curve = cl.sweep(labels, scores)
    assert curve.roc_auc == approx(0.68)
    assert (curve.accuracy.max(), curve.thresholds[curve.accuracy.argmax()]) == (0.7, 0.54)
    assert (curve.f1.max(), curve.thresholds[curve.f1.argmax()]) == (16 / 23, 0.38)
    assert cl.cheapest_threshold(labels, scores, **COSTS) == 0.3
    assert curve.at(0.3).cost(**COSTS) == 27


def test_precision_is_not_linear_between_two_points():
    tables = [cl.Confusion(tp=5 + i, fn=15 - i, fp=5 + 5 * i, tn=1995 - 5 * i) for i in range(6)]
    assert [round(t.precision, 3) for t in tables] == [0.5, 0.375, 0.318, 0.286, 0.265, 0.25]


@pytest.mark.parametrize(("fn", "fp", "expected"), [(100, 3, 3 / 103), (5, 1, 1 / 6), (7, 7, 0.5)])
def test_threshold_from_costs_is_cheapest_for_calibrated_scores(fn, fp, expected):
    assert cl.threshold_from_costs(fn_cost=fn, fp_cost=fp) == expected
    curve = cl.sweep(*calibrated_rows())
    least = curve.cost(fn_cost=fn, fp_cost=fp).min()
    assert curve.at(expected).cost(fn_cost=fn, fp_cost=fp) == least


def test_screening_problem():
    assert cl.Confusion(tp=9, fn=1, fp=89, tn=901).precision == 9 / 98


def test_three_actions():
    actions = cl.Actions(
        if_positive={"a": 0, "b": 10, "c": 2}, if_negative={"a": 9, "b": -3, "c": 2}
    )
    assert np.concatenate(list(actions.expected_costs(0.3).values())) == approx([6.3, 0.9, 2])
    assert actions.bands == [("b", 0, 5 / 13), ("c", 5 / 13, 7 / 9), ("a", 7 / 9, 1)]


def test_undefined_precision_is_nan_which_argmax_picks_and_the_knee_does_not():
    curve = cl.sweep([1, 0], [0.9, 0.1])
    assert math.isnan(curve.precision[np.argmax(curve.precision)])
    assert curve.knee == 0.9


def test_f1_is_defined_whenever_there_is_a_positive_or_a_flag():
    assert cl.Confusion(tp=0, fn=1, fp=0, tn=5).f1 == cl.Confusion(tp=0, fn=0, fp=1, tn=5).f1 == 0
    assert math.isnan(cl.Confusion(tp=0, fn=0, fp=0, tn=5).f1)


def test_raising_the_threshold_need_not_raise_precision():
    assert cl.sweep([0, 1, 1, 0], [4, 3, 2, 1]).precision[1:].tolist() == [0, 1 / 2, 2 / 3, 1 / 2]


def test_precision_and_recall_are_both_perfect_where_the_classes_do_not_overlap():
    table = cl.confusion_at([1, 1, 0], [0.8, 0.7, 0.2])
    assert table.precision == table.recall == 1


def test_threshold_one_flags_a_saturated_score_and_infinity_does_not():
    scores = [1 / (1 + math.exp(-37))]
    assert cl.confusion_at([1], scores, 1).tp == 1
    assert cl.confusion_at([1], scores, math.inf).tp == 0


def test_flagging_everyone_gives_the_prevalence_as_precision():
    table = cl.confusion_at([1] * 9 + [0], np.arange(10) / 10, 0)
    assert (table.precision, table.prevalence, round(table.f1, 2)) == (0.9, 0.9, 0.95)


def test_f1_can_prefer_more_errors():
    fewer, more = cl.Confusion(tp=2, fp=0, fn=8, tn=90), cl.Confusion(tp=9, fp=9, fn=1, tn=81)
    assert [table.cost(fn_cost=1, fp_cost=1) for table in (fewer, more)] == [8, 10]
    assert [round(table.f1, 2) for table in (fewer, more)] == [0.33, 0.64]


def test_the_best_f1_threshold_of_calibrated_scores_is_half_the_best_f1():
    curve = cl.sweep(*calibrated_rows())
    assert curve.at(curve.f1.max() / 2).f1 == curve.f1.max()


def test_the_higher_auc_can_cost_more():
    labels = [1, 1, 0, 0, 0, 0]
    curves = [cl.sweep(labels, scores) for scores in ([6, 2, 5, 4, 3, 1], [4, 3, 6, 5, 2, 1])]
    assert [(c.roc_auc, c.cost(**COSTS).min()) for c in curves] == [(0.625, 9), (0.5, 6)]


def test_a_good_test_for_a_rare_illness_has_low_precision_and_loses_to_no_test():
    common = cl.Confusion(tp=90, fn=10, fp=5, tn=95)
    rare = cl.Confusion(tp=90, fn=10, fp=4995, tn=94905)
    assert (rare.prevalence, rare.recall, rare.specificity) == (0.001, 0.9, 0.95)
    assert (round(common.precision, 2), round(rare.precision, 3)) == (0.95, 0.018)
    assert cl.adjust_for_prevalence(common.precision, old=0.5, new=0.001) == approx(rare.precision)
    nobody = cl.Confusion(tp=0, fn=100, fp=0, tn=99900)
    assert [round(table.cost(**COSTS) / 100_000, 2) for table in (nobody, rare)] == [0.1, 0.16]


def test_the_cost_on_the_rows_that_chose_the_threshold_is_optimistic():
    excess = []
    for seed in range(200):
        tune, test = (cl.datasets.synthetic(200, prevalence=0.05, seed=seed + i) for i in (0, 200))
        threshold = cl.cheapest_threshold(tune.labels, tune["x1"], **COSTS)
        tuned, fresh = (cl.confusion_at(d.labels, d["x1"], threshold) for d in (tune, test))
        excess.append(fresh.cost(**COSTS) - tuned.cost(**COSTS))
    assert np.mean(excess) > 4 * stats.sem(excess)


def test_a_grid_of_thresholds_can_miss_the_best():
    curve = cl.sweep([1, 0], [0.515, 0.505])
    grid, threshold = [], 0
    while threshold <= 1:
        grid.append(threshold)
        threshold += 0.02
    assert grid[-1] == approx(0.98)
    assert (min(curve.at(t).cost(**COSTS) for t in grid), curve.cost(**COSTS).min()) == (3, 0)


def test_the_table_loses_the_ranking():
    labels, first, second = [1, 0, 0], [0.9, 0.6, 0.1], [0.6, 0.9, 0.1]
    assert cl.confusion_at(labels, first) == cl.confusion_at(labels, second)
    assert (cl.sweep(labels, first).roc_auc, cl.sweep(labels, second).roc_auc) == (1, 0.5)


def test_twenty_rows_at_five_percent_often_have_no_recall():
    samples = np.random.RandomState(0).rand(2000, 20) < 0.05
    undefined = [math.isnan(cl.confusion(labels, labels).recall) for labels in samples]
    assert np.mean(undefined) == approx(0.36, abs=0.04)
