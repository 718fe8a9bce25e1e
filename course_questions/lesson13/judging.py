"""The formula and the wording that several of this lesson's questions use."""

from __future__ import annotations

import numpy as np

from courseware.checker.answer_types import is_rounding_of


def unclipped_correction(passed: float, sensitivity: float, specificity: float) -> float:
    """Return the Rogan-Gladen estimate, which the wrong rates can take below 0 or above 1."""
    return (passed + specificity - 1) / (sensitivity + specificity - 1)


def is_clipped_or_not(given: float, expected: float) -> bool:
    """Return whether `given` is a mistake's result, either rounded or clipped to [0, 1]."""
    return given == np.clip(expected, 0, 1) or is_rounding_of(given, expected)
