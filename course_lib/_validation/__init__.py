"""Input validation. Public functions check their arguments here once, on entry.

An `as_...` function returns its argument in a standard type, or raises an InputError that says
what is wrong and how to fix it. Its `name` is the argument's name in that message.
"""

from .arrays import (
    Amounts,
    Counts,
    Flags,
    Floats,
    as_array,
    columns,
    drop_none,
    ignoring_underflow,
    refuse_missing,
)
from .binary_labels import (
    as_flags,
    labels_and_predictions,
    labels_and_probabilities,
    labels_and_scores,
)
from .builtin_values import as_builtin
from .groups import as_groups, is_ordered
from .numeric_arguments import (
    as_cost,
    as_costs,
    as_count,
    as_number,
    as_outcome_count,
    as_proportion,
    as_threshold,
)
from .numeric_columns import (
    as_error_costs,
    as_probabilities,
    as_scores,
    as_weights,
    cost_columns,
    costs_by_row,
    one_or_more_scores,
)

__all__ = [
    "Amounts",
    "Counts",
    "Flags",
    "Floats",
    "as_array",
    "as_builtin",
    "as_cost",
    "as_costs",
    "as_count",
    "as_error_costs",
    "as_flags",
    "as_groups",
    "as_number",
    "as_outcome_count",
    "as_probabilities",
    "as_proportion",
    "as_scores",
    "as_threshold",
    "as_weights",
    "columns",
    "cost_columns",
    "costs_by_row",
    "drop_none",
    "ignoring_underflow",
    "is_ordered",
    "labels_and_predictions",
    "labels_and_probabilities",
    "labels_and_scores",
    "one_or_more_scores",
    "refuse_missing",
]
