"""The lessons' figures, drawn with matplotlib.

`figure` makes the Axes. Every other function draws on the Axes that it is given, and returns it.
"""

from .actions import action_counts, expected_costs
from .calibration import reliability_diagram
from .confusion import bars, boxes, cost_bars, people
from .figures import figure
from .intervals import intervals_by_name
from .roc_and_pr import (
    equal_cost_line,
    hull,
    point,
    precision_recall_curve,
    precision_recall_space,
    roc_curve,
    roc_space,
    roc_walk,
)
from .style import box_legend, legend
from .thresholds import cost_curve, measures_by_threshold, outcomes_by_score

__all__ = [
    "action_counts",
    "bars",
    "box_legend",
    "boxes",
    "cost_bars",
    "cost_curve",
    "equal_cost_line",
    "expected_costs",
    "figure",
    "hull",
    "intervals_by_name",
    "legend",
    "measures_by_threshold",
    "outcomes_by_score",
    "people",
    "point",
    "precision_recall_curve",
    "precision_recall_space",
    "reliability_diagram",
    "roc_curve",
    "roc_space",
    "roc_walk",
]
