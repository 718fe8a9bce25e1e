"""What several of this lesson's drills show."""

from __future__ import annotations

from courseware.practice.writing import table

from ..scenarios import Scenario

SHARE_FLAGGED = (
    "You gave the share that the model flags, which includes its false alarms and leaves out its "
    "misses. Use the labelled sample to correct for both kinds of mistake."
)


def confusion_table(s: Scenario, tp: int, fn: int, fp: int, tn: int) -> str:
    return table(["Label", "Flagged", "Not flagged"], [s.positive, tp, fn], [s.negative, fp, tn])
