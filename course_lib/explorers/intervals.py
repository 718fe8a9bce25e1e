"""How the number of positives sets the width of an interval, for lesson 09."""

from __future__ import annotations

from typing import Any

import numpy as np
from matplotlib.ticker import NullLocator

from .. import plots
from ..evaluation.uncertainty import Interval, proportion_interval
from ..plots.intervals import repeated_intervals
from ..plots.style import INK
from .controls import slider
from .live import Explorer, Scene

_POSITIVES = (10, 20, 40, 80, 160, 320, 640, 1280, 2560)
_RECALLS = (0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.99)
_TEST_SETS = 20


def sample_size() -> Explorer:
    """Move the number of positives, and watch twenty test sets' intervals for recall narrow."""

    def backdrop(axes: list[Any]) -> None:
        axes[0].set(xlim=(0, 1.02), ylim=(-1, _TEST_SETS), yticks=[], xlabel="recall")
        axes[0].spines["left"].set_visible(False)
        axes[0].set_title(f"95 % intervals from {_TEST_SETS} test sets")
        axes[1].set(xscale="log", xlim=(8, 3200), ylim=(0, 0.56), ylabel="width")
        axes[1].set_xticks(_POSITIVES[::2], [f"{n:,}" for n in _POSITIVES[::2]])
        axes[1].xaxis.set_minor_locator(NullLocator())
        axes[1].set(xlabel="positives in a test set", title="Width of a typical interval")

    def overlay(axes: list[Any], positives: int, recall: float) -> None:
        repeated_intervals(axes[0], _test_sets(positives, recall), truth=recall)
        axes[1].plot(_POSITIVES, [_width(n, recall) for n in _POSITIVES], "-", color=INK)
        plots.point(axes[1], positives, _width(positives, recall))

    def sentence(positives: int, recall: float) -> str:
        held = sum(low <= recall <= high for _, low, high in _test_sets(positives, recall))
        found, typical = round(positives * recall), _typical(positives, recall)
        return (
            f"Of {positives:,} people who are positive, a typical test set finds {found:,}. Its "
            f"interval runs from {typical.low:.3f} to {typical.high:.3f}, a width of "
            f"{_width(positives, recall):.3f}. Of these {_TEST_SETS} intervals, {held} hold the "
            "true recall."
        )

    scene = Scene(
        alt="Twenty test sets' intervals for recall, scattered around the true recall, beside a "
        "curve of interval width that falls ever more slowly as the number of positives grows.",
        panels=(1.4, 1),
        size=(8.8, 3.6),
        legends=(0,),
        backdrop=backdrop,
        overlay=overlay,
        sentence=sentence,
    )
    return Explorer(
        scene,
        positives=slider("Positives", _POSITIVES, 40),
        recall=slider("True recall", _RECALLS, 0.9),
    )


def _test_sets(positives: int, recall: float) -> list[Interval]:
    found = np.random.RandomState(positives).binomial(positives, recall, _TEST_SETS)
    return [proportion_interval(count, out_of=positives) for count in found]


def _typical(positives: int, recall: float) -> Interval:
    return proportion_interval(round(positives * recall), out_of=positives)


def _width(positives: int, recall: float) -> float:
    _, low, high = _typical(positives, recall)
    return high - low
