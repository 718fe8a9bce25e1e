import numpy as np
import pytest

from tests.running import run


@pytest.fixture
def lesson():
    return run("notebooks", "03")


def test_the_numbers_in_the_prose(lesson):
    rare, common = lesson["screen"](0.001), lesson["screen"](0.5)
    lesson.backs(
        f"flags {100 * rare.recall:.0f} % of the ill and clears {100 * rare.specificity:.0f} %",
        "90 %\n",
        "50 %\n",
        f"\n{100 * rare.precision:.0f} %\n",
        "1 person in 1,000",
        f"there are {round(1 / rare.prevalence) - 1} healthy ones",
        f"about {rare.fp / 1000:.0f} of those",
        f"In each 1,000 people, the test flags about {rare.tp / 1000:.0f} who is ill and 50",
        f"{common.precision:.2f} at 50 %",
    )


def test_what_the_prose_says_of_the_rules(lesson):
    table, cautious, bold = lesson["table"], lesson["cautious"], lesson["bold"]
    assert table.recall > 0.9 and table.precision < 0.5
    assert cautious.f1 > 2 * bold.f1 and cautious.recall < 0.5 and bold.recall > 0.98
    assert (lesson["everyone"].precision + lesson["everyone"].recall) / 2 > 0.5


def test_each_measure_is_drawn_as_its_row_or_column(lesson):
    table = lesson["table"]
    measures = ("recall", "precision", "false_positive_rate", "specificity")
    for ax, measure in zip(lesson.axes("Each measure"), measures, strict=True):
        shaded = [getattr(table, box.get_label()) for box in ax.patches if box.get_fill()]
        (outlined,) = (box.get_label() for box in ax.patches if box.get_linewidth() > 1)
        assert getattr(table, outlined) / sum(shaded) == getattr(table, measure)


def test_only_precision_moves_with_prevalence(lesson):
    recall, precision, specificity = (line.get_ydata() for line in lesson.axes("sinks")[0].lines)
    assert np.all(np.diff(precision) > 0)
    assert np.ptp(recall) < 0.001 and np.ptp(specificity) < 0.001
