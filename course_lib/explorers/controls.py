"""Sliders that stop at round values, so that each press of an arrow key means something."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable
from typing import Any

import ipywidgets as widgets

from ..evaluation import inputs
from ..evaluation.thresholds import Sweep
from ..plots.scores import ScoreAxis

_SMALL = (0.0002, 0.0005, 0.001, 0.002, 0.003, 0.005, 0.007, 0.01, 0.015, 0.02, 0.03, 0.04, 0.05)
_PROBABILITIES = (0, *_SMALL, 0.07, *(n / 20 for n in range(2, 20)), 0.97, 0.99, 0.995)
_COSTS = (1, 2, 3, 6, 10, 20, 30, 50, 100, 200, 300, 500, 1000)


def slider(
    description: str,
    stops: Iterable[float],
    start: float,
    show: Callable[[Any], str] = "{:,g}".format,
) -> Any:
    return widgets.SelectionSlider(
        description=description,
        options=[(show(stop), stop) for stop in sorted({*stops, start})],
        value=start,
        style={"description_width": "160px"},
        layout={"width": "640px", "max_width": "98%"},
    )


def threshold_slider(curve: Sweep, start: float | None) -> Any:
    """From flagging everyone to flagging nobody. It starts at 0.5 if that is among the scores."""
    axis = ScoreAxis.of(curve)
    if axis.stretched:
        stops = list(_PROBABILITIES)
    else:
        places = 1 - math.floor(math.log10((axis.high - axis.low) / 4))
        stops = [round(float(edge), places) for edge in axis.edges(40)]
    if start is None:
        start = 0.5 if axis.low < 0.5 < axis.high else stops[len(stops) // 2]
    return slider("Threshold", [*stops, math.inf], inputs.as_threshold(start), "{:.10g}".format)


def cost_slider(description: str, start: float) -> Any:
    return slider(description, _COSTS, inputs.as_cost(start, description))
