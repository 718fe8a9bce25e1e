"""Explorers on scores unlike the lessons', at every stop of every slider."""

import numpy as np
import pytest

import course_lib as cl
from course_lib import explorers
from course_lib.plots.outline import outline
from course_lib.plots.scores import Histograms
from tests.running import move_to

LABELS = np.array([1, 0, 1, 0, 0, 1, 0, 0])
SCORES = {
    "logits": np.array([9, -3, 2.5, 4, -40, 0, 0, -1]),
    "narrow": 0.3 + 1e-5 * np.arange(8),
    "constant": np.zeros(8),
    "yes or no": np.arange(8) < 3,
}
BUILDERS = {
    "cautious_to_bold": explorers.cautious_to_bold,
    "threshold": explorers.threshold,
    "spaces": explorers.spaces,
    "costs": lambda *rows: explorers.costs(*rows, fn_cost=7, fp_cost=0),
}


@pytest.mark.filterwarnings("error::RuntimeWarning", "error::UserWarning")
@pytest.mark.parametrize("scores", SCORES.values(), ids=SCORES)
@pytest.mark.parametrize("build", BUILDERS.values(), ids=BUILDERS)
def test_any_scores_can_be_explored_to_both_ends(build, scores):
    explorer = build(LABELS, scores)
    for control in explorer.controls.values():
        for index in (0, len(control.options) - 1):
            control.index = index
            assert "nan" not in explorer.sentence
            assert move_to(explorer).sentence == explorer.sentence


def test_a_moved_picture_is_the_picture_of_starting_there():
    scores = np.linspace(0.01, 0.9, 8)
    moved = explorers.threshold(LABELS, scores)
    first = move_to(moved)
    assert move_to(moved, threshold=0.1).jpeg != first.jpeg
    assert move_to(moved) == move_to(explorers.threshold(LABELS, scores, start=0.1))


def test_drawing_ahead_leaves_the_still_picture_alone():
    explorer = explorers.prevalence()
    still = explorer._repr_mimebundle_()[0]["image/png"]
    explorer.frame([5])
    assert explorer._repr_mimebundle_()[0]["image/png"] == still


def test_one_class_cannot_be_put_in_roc_space():
    with pytest.raises(ValueError, match="only one class"):
        explorers.spaces([0, 0], [0.1, 0.2])


@pytest.mark.parametrize("scores", SCORES.values(), ids=SCORES)
def test_the_histograms_hold_every_row(scores):
    histograms = Histograms(cl.sweep(LABELS, scores))
    assert (histograms.positives.sum(), histograms.negatives.sum()) == (3, 5)


def test_a_long_sweep_is_drawn_with_few_points_and_the_same_least_cost():
    data = cl.datasets.synthetic(200_000, prevalence=0.05)
    curve = cl.sweep(data.labels, data["x1"])
    drawn = outline(curve)
    assert len(drawn.thresholds) < 1000 and outline(drawn) is drawn
    for fn_cost in (0.1, 1, 33, 1000):
        costs = {"fn_cost": fn_cost, "fp_cost": 1}
        assert drawn.cost(**costs).min() == curve.cost(**costs).min()
