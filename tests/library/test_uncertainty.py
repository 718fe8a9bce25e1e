"""Intervals against SciPy. Two bootstraps draw different rows, so they agree only within noise."""

import math

import numpy as np
import pytest
from pytest import approx
from scipy import stats

import course_lib as cl

pytestmark = pytest.mark.filterwarnings("error")

COSTS = {"fn_cost": 10, "fp_cost": 3}
DATA = cl.datasets.synthetic(200, prevalence=0.3)
LABELS, FIRST, SECOND = DATA.labels, DATA["x1"], DATA["x1"] + DATA["x2"] / 2
CLASSES = np.flatnonzero(LABELS), np.flatnonzero(LABELS == 0)
BOOTSTRAPS = {
    "auc_interval": lambda **options: cl.auc_interval(LABELS, FIRST, **options),
    "auc_difference": lambda **options: cl.auc_difference(LABELS, FIRST, SECOND, **options),
    "cost_interval": lambda **options: cl.cost_interval(LABELS, FIRST > 1, **COSTS, **options),
    "cost_difference": lambda **options: cl.cost_difference(
        LABELS, FIRST > 1, SECOND > 1, **COSTS, **options
    ),
}


def auc(scores, positives, negatives):
    ranks = stats.rankdata(scores[np.concatenate([positives, negatives], axis=-1)], axis=-1)
    p, n = positives.shape[-1], negatives.shape[-1]
    return (ranks[..., :p].sum(axis=-1) - p * (p + 1) / 2) / (p * n)


def row_costs(flagged):
    return 10.0 * (LABELS & ~flagged) + 3 * ((1 - LABELS) & flagged)


def assert_matches_scipy(found, samples, statistic, level):
    low, high = stats.bootstrap(
        samples, statistic, n_resamples=4000, method="percentile", confidence_level=level, rng=1
    ).confidence_interval
    assert found.estimate == approx(statistic(*samples, axis=-1))
    assert (found.low, found.high) == approx((low, high), abs=(high - low) / 20)


@pytest.mark.parametrize("level", [0.5, 0.95, 0.999])
@pytest.mark.parametrize("n", [1, 2, 40, 10**6])
def test_proportion_interval_is_wilsons(n, level):
    for count in {0, 1, n // 3, n - 1, n}:
        low, high = stats.binomtest(count, n).proportion_ci(level, method="wilson")
        assert cl.proportion_interval(count, out_of=n, level=level) == approx(
            (count / n, low, high)
        )


@pytest.mark.parametrize(("decimals", "level"), [(0, 0.95), (1, 0.8), (9, 0.95)])
def test_auc_interval(decimals, level):
    scores = FIRST.round(decimals)
    found = cl.auc_interval(LABELS, scores, level=level, resamples=4000)
    assert_matches_scipy(found, CLASSES, lambda p, n, axis: auc(scores, p, n), level)


@pytest.mark.parametrize("decimals", [0, 9])
def test_auc_difference(decimals):
    first, second = FIRST.round(decimals), SECOND.round(decimals)
    found = cl.auc_difference(LABELS, first, second, resamples=4000)
    assert_matches_scipy(
        found, CLASSES, lambda p, n, axis: auc(first, p, n) - auc(second, p, n), 0.95
    )


def test_cost_interval():
    found = BOOTSTRAPS["cost_interval"](resamples=4000, level=0.8)
    assert_matches_scipy(found, [row_costs(FIRST > 1)], np.sum, 0.8)


def test_cost_difference():
    found = BOOTSTRAPS["cost_difference"](resamples=4000)
    assert_matches_scipy(found, [row_costs(FIRST > 1) - row_costs(SECOND > 1)], np.sum, 0.95)


@pytest.mark.parametrize("bootstrap", BOOTSTRAPS.values(), ids=BOOTSTRAPS)
def test_the_seed_decides_the_interval(bootstrap):
    first, again, other = (bootstrap(resamples=50, seed=seed) for seed in (3, 3, 4))
    assert first == again != other


@pytest.mark.parametrize("bootstrap", BOOTSTRAPS.values(), ids=BOOTSTRAPS)
@pytest.mark.parametrize(("name", "value"), [("level", 95), ("resamples", 0)])
def test_a_bad_option_is_named(bootstrap, name, value):
    with pytest.raises(ValueError, match=f"{name} must be"):
        bootstrap(**{name: value})


def test_a_question_about_nobody_is_undefined():
    for interval in (
        cl.proportion_interval(0, out_of=0),
        cl.auc_interval([0, 0], [1, 2]),
        cl.auc_difference([1, 1], [1, 2], [2, 1]),
    ):
        assert all(map(math.isnan, interval))
        assert f"{interval:.2f}" == "undefined"


def test_a_lone_positive_is_in_every_resample_for_auc_but_not_for_cost():
    labels = [1] + [0] * 19
    assert cl.auc_interval(labels, labels) == (1, 1, 1)
    assert cl.cost_interval(labels, [0] * 20, **COSTS)[:2] == (10, 0)
