"""Pictures with the score, or the threshold, along the bottom."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Polygon
from matplotlib.ticker import EngFormatter, NullLocator

from ..evaluation.inputs import Floats
from ..evaluation.thresholds import Sweep, first_lowest
from .counts import NAMES
from .outline import outline
from .style import BOXES, CHOSEN, INK, MUTED, legend

_BINS = 32
_LOWEST, _HIGHEST = 0.0001, 0.999
_TICKS = {_LOWEST: "≤0.0001", 0.01: "0.01", 0.1: "0.1", 0.5: "0.5", 0.9: "0.9", _HIGHEST: "≥0.999"}


@dataclass(frozen=True)
class ScoreAxis:
    """Probabilities crowd near 0 when positives are rare, so their axis is stretched."""

    low: float
    high: float
    stretched: bool

    @classmethod
    def of(cls, curve: Sweep) -> ScoreAxis:
        low, high = float(curve.thresholds[-1]), float(curve.thresholds[1])
        if 0 <= low < 0.05 and 0.3 < high <= 1:
            return PROBABILITY_AXIS
        margin = (high - low) / 20 or abs(high) / 20 or 1
        return cls(low - margin, high + margin, stretched=False)

    def edges(self, bins: int) -> Floats:
        if not self.stretched:
            return np.linspace(self.low, self.high, bins + 1)
        odds = np.geomspace(self.low / (1 - self.low), self.high / (1 - self.high), bins + 1)
        return odds / (1 + odds)

    def clip(self, scores: Any) -> Any:
        return np.clip(scores, self.low, self.high)

    def apply_to(self, ax: Axes, label: str) -> None:
        if self.stretched:
            ax.set_xscale("logit")
            ax.set_xticks(list(_TICKS), list(_TICKS.values()))
            ax.xaxis.set_minor_locator(NullLocator())
            label += " (stretched near 0 and 1)"
        ax.set(xlim=(self.low, self.high), xlabel=label)


PROBABILITY_AXIS = ScoreAxis(_LOWEST, _HIGHEST, stretched=True)


class Histograms:
    """Positives above the line and negatives below, each to its own scale so that both show."""

    def __init__(self, curve: Sweep) -> None:
        self.axis = ScoreAxis.of(curve)
        self.edges = self.axis.edges(_BINS)
        tables = [curve.at(edge) for edge in (-np.inf, *self.edges[1:-1], np.inf)]
        self.positives = -np.diff([table.tp for table in tables])
        self.negatives = -np.diff([table.fp for table in tables])

    def frame(self, ax: Axes) -> None:
        self.axis.apply_to(ax, "score")
        ax.set_ylim(-1.3, 1.3)
        ax.set_yticks([1, 0, -1], [f"{self.positives.max():,}", "0", f"{self.negatives.max():,}"])
        ax.set_ylabel("negatives       positives")
        ax.axhline(0, color=MUTED, linewidth=0.8)
        corners = {"fn": (0.02, 0.95), "tp": (0.99, 0.95), "tn": (0.02, 0.04), "fp": (0.99, 0.04)}
        for box, (x, y) in corners.items():
            side = "left" if x < 0.5 else "right"
            ax.text(x, y, BOXES[box].meaning, ha=side, va="center", transform=ax.transAxes)

    def cut(self, ax: Axes, threshold: float) -> None:
        cut = self.axis.clip(threshold)
        up = self.positives / max(1, self.positives.max())
        down = -self.negatives / max(1, self.negatives.max())
        left, right = np.minimum(self.edges, cut), np.maximum(self.edges, cut)
        parts = {"fn": (left, up), "tp": (right, up), "tn": (left, down), "fp": (right, down)}
        for box, (edges, heights) in parts.items():
            corners = np.column_stack([np.repeat(edges, 2), [0, *np.repeat(heights, 2), 0]])
            # Not ax.fill, which would measure every edge to rescale axes that are fixed.
            ax.add_artist(Polygon(corners, facecolor=BOXES[box].colour, linewidth=0))
        ax.plot([cut, cut], [-1.05, 1.05], "-", color=INK, linewidth=1.5, clip_on=False)


def measures_by_threshold(ax: Axes, curve: Sweep, *names: str) -> Axes:
    """One line for each named measure, as the threshold rises."""
    curve, axis = outline(curve), ScoreAxis.of(curve)
    for name in names:
        x = axis.clip(curve.thresholds)
        ax.plot(x, getattr(curve, name), drawstyle="steps-post", label=NAMES.get(name, name))
    axis.apply_to(ax, "threshold")
    ax.set(ylim=(-0.02, 1.03), ylabel="share")
    return legend(ax)


def cost_curve(ax: Axes, curve: Sweep, *, fn_cost: float, fp_cost: float) -> Axes:
    """The total cost at each threshold, its two parts, and its lowest point."""
    cost_frame(ax, curve)
    cost_lines(ax, curve, fn_cost=fn_cost, fp_cost=fp_cost)
    return legend(ax)


def cost_frame(ax: Axes, curve: Sweep) -> None:
    ScoreAxis.of(curve).apply_to(ax, "threshold")
    ax.set_ylabel("cost")
    ax.yaxis.set_major_formatter(EngFormatter(sep=""))
    ax.locator_params(axis="y", nbins=4)


def cost_lines(ax: Axes, curve: Sweep, *, fn_cost: float, fp_cost: float) -> None:
    curve, axis = outline(curve), ScoreAxis.of(curve)
    x, total = axis.clip(curve.thresholds), curve.cost(fn_cost=fn_cost, fp_cost=fp_cost)
    part: dict[str, Any] = {"drawstyle": "steps-post", "linewidth": 1.3}
    ax.plot(x, fn_cost * curve.fn, "--", color=BOXES["fn"].colour, label="misses", **part)
    ax.plot(x, fp_cost * curve.fp, ":", color=BOXES["fp"].colour, label="false alarms", **part)
    ax.plot(x, total, "-", drawstyle="steps-post", color=INK, label="total")
    best = first_lowest(total)
    ax.plot(x[best], total[best], label="cheapest", **CHOSEN)
    # The dearer extreme can be a thousand times the least cost, and would flatten the valley.
    ax.set_ylim(0, 1.05 * float(min(total.max(), 2 * min(total[0], total[-1]))) or 1)
