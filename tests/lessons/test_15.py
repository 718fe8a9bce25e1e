from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from scipy.optimize import brentq
from sklearn import metrics

import course_lib as cl
from course_lib.metrics import ratio
from tests.lessons.clinic import COSTS, mostly, twenty_splits
from tests.running import run


@pytest.fixture
def lesson():
    return run("notebooks", "15")


def balanced_accuracy(t):
    return (t.recall + t.specificity) / 2


def f_beta(t, beta):
    return (1 + beta**2) * t.tp / ((1 + beta**2) * t.tp + beta**2 * t.fn + t.fp)


def matthews(t):
    margins = 1.0 * (t.tp + t.fn) * (t.fp + t.tn) * (t.tp + t.fp) * (t.fn + t.tn)
    return ratio(t.tp * t.tn - t.fp * t.fn, np.sqrt(margins))


def implied_ratio(metric, table):
    """How many more false alarms cancel the gain from one more case found."""

    def gain(alarms):
        found = replace(table, tp=table.tp + 1, fn=table.fn - 1)
        return metric(replace(found, fp=table.fp + alarms, tn=table.tn - alarms)) - metric(table)

    return brentq(gain, 0, table.tn)


def of_ten_ill(found, alarms):
    return cl.Confusion(tp=found, fn=10 - found, fp=alarms, tn=100 - alarms)


def test_the_numbers_in_the_prose(lesson):
    curve, tiny = lesson["curve"], lesson["tiny"]
    ill, healthy = curve.tp[-1], curve.fp[-1]
    by_f1, by_balanced = (curve.fn[np.argmax(m)] for m in (curve.f1, lesson["balanced"]))
    (x0, y0), (x1, y1) = lesson.axes("flatter line")[0].lines[-2].get_xydata()
    assert (y1 - y0) / (x1 - x0) == pytest.approx(tiny.fp[-1] / (2 * tiny.tp[-1]))
    balanced = implied_ratio(balanced_accuracy, curve.at(0.5))
    at_half, at_fifth = (implied_ratio(lambda t: t.f1, of_ten_ill(*r)) for r in ((5, 5), (3, 17)))
    f2_rule = of_ten_ill(6, 4)
    rules = [
        cl.confusion(lesson["patients"].labels, lesson["patients"]["tt4"] < c) for c in (20, 55)
    ]
    (mistakes,) = {rule.fn + rule.fp for rule in rules}
    assert rules[0].fn > rules[0].fp and rules[1].fn < rules[1].fp and rules[0].f1 < rules[1].f1
    lesson.backs(
        f"misses {by_f1} ill patients, and the other misses {by_balanced}",
        f"missed {by_f1} patients, and the other missed {by_balanced}",
        f"has {tiny.tp[-1]} ill patients and {tiny.fp[-1]} healthy",
        *(f"| {n} | {4 - n} | {2 * n - 2} | {2 * (4 - n) + 2 * n - 2} |" for n in (1, 2, 3)),
        f"has {ill} ill patients and {healthy} healthy",
        f"{{{healthy}}}{{{ill}}} \\approx {balanced:.0f}",
        f"counts it as about {balanced:.0f}",
        f"about {round(healthy, -1)} false alarms",
        f"gets only {balanced_accuracy(curve.at(np.inf))}",
        f"make {mistakes} mistakes each",
        *(
            f"| {t.tp} | {t.fn} | {t.fp} | {2 * t.tp} / {2 * t.tp + t.fn + t.fp} = {t.f1} |"
            for t in (of_ten_ill(4, 2), of_ten_ill(5, 5), of_ten_ill(6, 8))
        ),
        f"we can add {at_half:.6g} false",
        f"cost ratio is {at_half:.6g}. At an F1 of {of_ten_ill(3, 17).f1}, it is {at_fifth:.6g}.",
        f"2 / {curve.f1.max():.2f} − 1 = {lesson['ratios']['F1']:.1f}",
        f"about {healthy / ill:.0f} healthy patients for each",
        f"flatter line, {at_fifth:.6g} apart",
        f"F-beta is {f_beta(f2_rule, 2)} has a cost ratio of 5 / 0.6 − 1 = "
        f"{implied_ratio(lambda t: f_beta(t, 2), f2_rule):.1f}.",
        f"the step right, which is {(y1 - y0) / (x1 - x0):.2f} here",
        f"real cost ratio is about {COSTS['fn_cost'] / COSTS['fp_cost']:.0f}",
        f"a miss as {lesson['ratios']['F1']:.1f} false alarms",
    )


def test_the_formulas_agree_with_the_functions_that_the_recap_names(lesson):
    for row in (20, 100, 400):
        rows = lesson["labels"], lesson["scores"] >= lesson["curve"].thresholds[row]
        t = cl.confusion(*rows)
        for ours, theirs in (
            (lesson["balanced"][row], metrics.balanced_accuracy_score(*rows)),
            (t.recall - t.false_positive_rate, 2 * lesson["balanced"][row] - 1),
            (
                2 * lesson["balanced"][row] - 1,
                metrics.balanced_accuracy_score(*rows, adjusted=True),
            ),
            (lesson["f2"][row], metrics.fbeta_score(*rows, beta=2)),
            (f_beta(t, 0.5), metrics.fbeta_score(*rows, beta=0.5)),
            (lesson["mcc"][row], metrics.matthews_corrcoef(*rows)),
        ):
            assert ours == pytest.approx(theirs)


def test_the_figures_show_what_they_say(lesson):
    (grid,) = lesson.axes("same total cost")
    written = {text.get_position(): int(text.get_text()) for text in grid.texts}
    ends = [[written[tuple(end)] for end in line.get_xydata()] for line in grid.lines]
    assert ends == [[2, 2], [4, 4], [6, 6]]

    touched = [ax.lines[-1].get_xydata().tolist() for ax in lesson.axes("flatter line")]
    assert touched == [[[1 / 6, 3 / 4]], [[5 / 6, 1]]]

    for line in lesson.axes("At a lower F1")[0].lines[::2]:
        (f1,) = {of_ten_ill(found, alarms).f1 for alarms, found in line.get_xydata()}
        assert line.get_label() == f"F1 = {f1}"


def test_about_ten_thresholds_are_ever_cheapest_and_all_are_corners(lesson):
    def ever_cheapest(c):
        ratios = np.geomspace(0.001, 10_000, 500)
        return {c.thresholds[c.cost(fn_cost=r, fp_cost=1).argmin()] for r in ratios}

    cheapest = ever_cheapest(lesson["curve"])
    assert cheapest == {*lesson["curve"].hull.thresholds[1:-1]}
    assert f"That leaves {len(cheapest)}." in lesson.prose
    assert all(5 <= len(ever_cheapest(curve)) <= 15 for curve, _ in twenty_splits())


def test_choosing_by_metric_and_by_its_cost_ratio_print_the_same_counts(lesson):
    by_metric, by_cost = lesson.table("highest value"), lesson.table("cost ratio")
    for column in ("", "misses", "false alarms"):
        assert by_metric[column][1:] == by_cost[column] and len({*by_cost[column]}) == 3


@pytest.mark.parametrize("threshold", [0.9, 0.5, 0.1, 0.01])
def test_each_formula_gives_the_trade_that_leaves_its_metric_unchanged(lesson, threshold):
    rule = lesson["curve"].at(threshold)
    assert implied_ratio(lambda t: t.accuracy, rule) == pytest.approx(1)
    assert implied_ratio(balanced_accuracy, rule) == pytest.approx(1 / rule.prevalence - 1)
    for beta in (0.5, 1, 2):
        implied = implied_ratio(lambda t, beta=beta: f_beta(t, beta), rule)
        assert implied == pytest.approx((1 + beta**2) / f_beta(rule, beta) - 1)


def some_models():
    """Sweeps of weak and strong models, for a rare disease and a common one."""
    random = np.random.RandomState(0)
    for ill, separation in product((30, 100, 500), (0.5, 1, 2, 3)):
        labels = np.arange(1000) < ill
        yield cl.sweep(labels, random.standard_normal(1000) + separation * labels)


def is_cheapest(curve, values, cost_ratio):
    """Whether the threshold with the highest value is the cheapest at this cost ratio."""
    costs = curve.cost(fn_cost=cost_ratio, fp_cost=1)
    return costs[np.nanargmax(values)] == pytest.approx(costs.min())


def test_each_metric_chooses_the_cheapest_threshold_at_its_cost_ratio():
    for c in (*some_models(), *(curve for curve, _ in twenty_splits())):
        assert is_cheapest(c, c.accuracy, 1)
        assert is_cheapest(c, balanced_accuracy(c), c.fp[-1] / c.tp[-1])
        for beta in (0.5, 1, 2, 5):
            assert is_cheapest(c, f_beta(c, beta), (1 + beta**2) / f_beta(c, beta).max() - 1)


def test_the_cost_ratio_of_mcc_changes_with_the_model_and_the_prevalence():
    def ratios(c):
        return {r for r in np.geomspace(0.1, 100, 200) if is_cheapest(c, matthews(c), r)}

    found = np.reshape([*map(ratios, some_models())], (3, 4))
    assert all(found.flat)
    rare, weak = found[0], found[:, 0]
    assert not set.intersection(*rare) and not set.intersection(*weak)


def test_f1_misses_more_than_balanced_accuracy_on_most_splits():
    curves = (curve for curve, _ in twenty_splits())
    assert mostly(c.fn[c.f1.argmax()] > c.fn[balanced_accuracy(c).argmax()] for c in curves)
