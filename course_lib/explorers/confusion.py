"""Explorers of a single table, for lessons 01 to 03."""

from __future__ import annotations

from typing import Any

import ipywidgets as widgets
import numpy as np
from numpy.typing import ArrayLike

from ..evaluation.counts import Confusion, confusion, show_rate
from ..evaluation.thresholds import sweep
from ..plots import box_legend, people
from ..plots.counts import ASKS_ABOUT, NAMES, box_contents, box_frame, measure_bars, measure_frame
from .controls import slider
from .live import Explorer, Scene
from .sentences import in_people

_QUESTIONS = {
    "precision": "Of the {asked:,} people we flag, {counted:,} are positive",
    "recall": "Of the {asked:,} people who are positive, we flag {counted:,}",
    "false_positive_rate": "Of the {asked:,} people who are negative, we flag {counted:,}",
    "specificity": "Of the {asked:,} people who are negative, we clear {counted:,}",
}


def prevalence() -> Explorer:
    """The always-healthy model among 1,000 people, as the disease grows common."""

    def backdrop(axes: list[Any]) -> None:
        box_legend(axes[0], "fn", "tn")
        measure_frame(axes[1], "prevalence", "accuracy")

    def overlay(axes: list[Any], ill: int) -> None:
        table = Confusion(tp=0, fn=ill, fp=0, tn=1000 - ill)
        people(axes[0], table, scattered=True)
        measure_bars(axes[1], table, "prevalence", "accuracy")

    scene = Scene(
        alt="1,000 people, with a cross for each who is ill and missed, beside bars for "
        "prevalence and accuracy. As one bar grows, the other shrinks.",
        panels=(3.4, 1),
        backdrop=backdrop,
        overlay=overlay,
        sentence=lambda ill: (
            f"With {ill:,} ill in 1,000, the always-healthy model is right about {1000 - ill:,} "
            f"people, so its accuracy is {(1000 - ill) / 10:g} %. It finds 0 and misses {ill:,}."
        ),
    )
    stops = (2, 5, 10, 20, 50, *range(100, 1000, 100))
    return Explorer(scene, ill=slider("Ill people in 1,000", stops, 1))


def boxes(labels: ArrayLike, predictions: ArrayLike, *, positive: object = None) -> Explorer:
    """Move people between the four boxes, starting from these predictions."""
    start = confusion(labels, predictions, positive=positive)
    positives, negatives = start.tp + start.fn, start.fp + start.tn

    def table(tp: int, fp: int) -> Confusion:
        return Confusion(tp=tp, fn=positives - tp, fp=fp, tn=negatives - fp)

    def backdrop(axes: list[Any]) -> None:
        box_frame(axes[0], crowd=True)
        measure_frame(axes[1], "accuracy")

    def overlay(axes: list[Any], tp: int, fp: int) -> None:
        box_contents(axes[0], table(tp, fp), crowd=True)
        measure_bars(axes[1], table(tp, fp), "accuracy")

    def stops(most: int) -> list[int]:
        return np.linspace(0, most, min(most, 100) + 1).round().astype(int).tolist()

    scene = Scene(
        alt="The four boxes with a mark for each person in them, beside a bar for accuracy. "
        "People move along a row, never from one row to the other.",
        panels=(3, 1),
        size=(8.8, 3.4),
        backdrop=backdrop,
        overlay=overlay,
        sentence=lambda tp, fp: (
            f"{in_people(table(tp, fp))} Mistakes in all: {positives - tp + fp:,}."
        ),
    )
    return Explorer(
        scene,
        tp=slider("Positives flagged", stops(positives), start.tp, "{:,}".format),
        fp=slider("Negatives flagged", stops(negatives), start.fp, "{:,}".format),
    )


def cautious_to_bold(labels: ArrayLike, scores: ArrayLike, *, positive: object = None) -> Explorer:
    """Flag more and more people, highest score first, and see the boxes behind each measure."""
    curve = sweep(labels, scores, positive=positive)
    flagged = curve.tp + curve.fp
    steps = np.searchsorted(flagged, [0, *np.geomspace(1, flagged[-1], 40).round()])
    tables = {int(flagged[step]): curve.at(curve.thresholds[step]) for step in steps}

    def backdrop(axes: list[Any]) -> None:
        box_frame(axes[0])
        measure_frame(axes[1], *_QUESTIONS)

    def overlay(axes: list[Any], count: int, measure: str) -> None:
        box_contents(axes[0], tables[count], measure=measure)
        measure_bars(axes[1], tables[count], *_QUESTIONS, lit=measure)

    def sentence(count: int, measure: str) -> str:
        table = tables[count]
        asked, counted = (sum(getattr(table, b) for b in part) for part in ASKS_ABOUT[measure])
        question = _QUESTIONS[measure].format(asked=asked, counted=counted)
        return (
            f"{question}, so {NAMES.get(measure, measure)} is {show_rate(getattr(table, measure))}."
        )

    scene = Scene(
        alt="The four boxes, with the row or column behind the chosen measure shaded and outlined, "
        "beside bars for precision, recall, false-positive rate and specificity.",
        panels=(1.2, 1),
        size=(7.6, 3.2),
        backdrop=backdrop,
        overlay=overlay,
        sentence=sentence,
    )
    start = min(tables, key=lambda count: abs(count - curve.tp[-1] / 3))
    return Explorer(
        scene,
        count=slider("Cautious to bold", tables, start, "flag {:,}".format),
        measure=widgets.ToggleButtons(options=[(NAMES.get(m, m), m) for m in _QUESTIONS]),
    )
