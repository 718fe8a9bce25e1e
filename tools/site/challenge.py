"""The explorer that opens the front page, as the directive `challenge`. A Sphinx extension.

It must give away no lesson's prediction. So its patients and costs are not the lessons' own, its
axis is not a probability, it starts too low rather than too high, and it uses no technical term.
"""

from __future__ import annotations

from statistics import NormalDist
from typing import Any

from docutils import nodes
from docutils.parsers.rst import Directive

from course_lib.metrics import Confusion
from course_lib.plots.style import FAINT, MUTED, OUTCOME_STYLES
from course_lib.thresholds import Sweep, sweep
from courseware.explorers.controls import slider
from courseware.explorers.dot_plot import DotPlot
from courseware.explorers.explorer import Explorer
from courseware.explorers.marks import FULL, Area, Dots, Labels, Line, Panel, View, rectangle

FN_COST, FP_COST = 400, 100
_START = 17
_ZOOM = 1.25  # The dots have the whole width of the page, which in a lesson they share.


def patients() -> Sweep:
    """Return invented test results from 1 to 50, which are higher on average for the ill."""
    ill, healthy = _bell(60, mean=33, spread=7), _bell(150, mean=21, spread=7.2)
    return sweep([True] * len(ill) + [False] * len(healthy), ill + healthy)


def _bell(count: int, *, mean: float, spread: float) -> list[int]:
    """Return evenly spaced quantiles of a normal distribution, which stack with no gaps."""
    return [round(NormalDist(mean, spread).inv_cdf((n + 0.5) / count)) for n in range(count)]


def challenge() -> Explorer:
    """Return the patients as dots, under the cost of the mistakes at a threshold."""
    curve = patients()
    control = slider("Threshold", range(1, 52), _START)
    dots = DotPlot(curve, [*control.stops])
    dots.frame = (
        Line([0, FULL], [dots.middle] * 2, MUTED, 1),
        Labels([0], [dots.middle], ["ill"], "start", right=6, down=-30, colour=MUTED),
        Labels([FULL], [dots.middle], ["healthy"], "end", right=-6, down=30, colour=MUTED),
        Labels([0], [0], ["← lower test result"], "start", down=12, colour=MUTED),
        Labels([FULL], [0], ["higher test result →"], "end", down=12, colour=MUTED),
    )
    costs = curve.cost(fn_cost=FN_COST, fp_cost=FP_COST)
    lowest, highest = costs.min(), costs.max()

    def view(threshold: int) -> View:
        table, people = curve.at(threshold), _enlarged(dots.cut(threshold))
        bar = _cost_bar(table, lowest=lowest, highest=highest, width=people.width)
        return View((bar, people), _sentence(table, lowest))

    return Explorer(
        view,
        alt="Patients as dots, placed by their test result, with the ill above the healthy. Those "
        "to the right of the threshold are flagged. A bar shows the cost of the mistakes.",
        threshold=control,
    )


def _enlarged(panel: Panel) -> Panel:
    """Return a dot plot with larger dots, and without its legend or the margins for its axes."""
    left, top, right, bottom = panel.margins
    marks = tuple(
        mark._replace(name="", size=mark.size * _ZOOM) if isinstance(mark, Dots) else mark
        for mark in panel.marks
    )
    width, height = panel.width - left - right, panel.height - top - bottom
    return panel._replace(
        marks=marks,
        width=round(_ZOOM * width),
        height=round(_ZOOM * height) + 22,
        margins=[0, 0, 0, 22],
    )


def _cost_bar(table: Confusion, *, lowest: float, highest: float, width: int) -> Panel:
    """Return the total cost and the goal, over a bar with a part for each kind of mistake."""
    total = table.cost(fn_cost=FN_COST, fp_cost=FP_COST)
    misses, both = FN_COST * table.fn / highest, total / highest
    goal = "✓ Goal reached" if total == lowest else f"Goal: ${lowest:,.0f}"
    marks = (
        Labels([0], [FULL], [f"Cost: ${total:,.0f}"], "start", down=-20, bold=True),
        Labels([FULL], [FULL], [goal], "end", down=-16),
        Area(*rectangle(0, 0, 1, 1), FAINT),
        Area(*rectangle(0, 0, misses, 1), OUTCOME_STYLES["fn"].colour),
        Area(*rectangle(misses, 0, both, 1), OUTCOME_STYLES["fp"].colour),
    )
    return Panel(marks, width, 52, [0, 38, 0, 8])


def _sentence(table: Confusion, lowest: float) -> str:
    total = table.cost(fn_cost=FN_COST, fp_cost=FP_COST)
    misses = f"{table.fn} {'miss' if table.fn == 1 else 'misses'}"
    alarms = f"{table.fp} false {'alarm' if table.fp == 1 else 'alarms'}"
    if total == lowest:
        verdict = "You did it: no threshold costs less."
    elif total < 1.15 * lowest:
        verdict = "You are close."
    else:
        verdict = "You can do better."
    return f"{misses} and {alarms} cost ${total:,.0f}. {verdict}"


class ChallengeDirective(Directive):  # type: ignore[misc]  # docutils has no annotations.
    def run(self) -> list[nodes.Node]:
        bundle, _ = challenge()._repr_mimebundle_()
        return [nodes.raw("", f'<div class="challenge">{bundle["text/html"]}</div>', format="html")]


def setup(app: Any) -> None:
    app.add_directive("challenge", ChallengeDirective)
