"""What the rows themselves give reason to doubt, most serious first."""

from __future__ import annotations

import math
from collections.abc import Iterator

import numpy as np

from ..evaluation.calibration import reliability
from ..evaluation.counts import Confusion
from ..evaluation.inputs import Flags, Floats
from ..evaluation.thresholds import Sweep, sweep
from ..evaluation.uncertainty import proportion_interval
from .words import amount, percent

_FEW = 100
_SUSPICIOUS_AUC = 0.999
TOO_GOOD = "The scores look too good."


def cautions(actual: Flags, scores: Floats, tested: Confusion) -> tuple[str, ...]:
    """Each opens with a short sentence that names the trouble."""
    curve = sweep(actual, scores)
    return (*_ranking(curve), *_sizes(curve, tested), *_scale(curve, actual, scores))


def _ranking(curve: Sweep) -> Iterator[str]:
    if len(curve.thresholds) == 2:
        yield "Every row has the same score. Check that this is the right column."
        return
    positives, negatives, auc = int(curve.tp[-1]), int(curve.fp[-1]), curve.roc_auc
    # Two standard deviations of the AUC that these scores would get if they were shuffled.
    rows, ties = positives + negatives, np.diff(curve.tp + curve.fp).astype(float)
    spread = rows + 1 - np.sum(ties**3 - ties) / (rows * (rows - 1))
    luck = 2 * math.sqrt(spread / (12 * positives * negatives))
    found = f"Over all rows, ROC AUC is {auc:.3f}"
    if auc < 0.5 - luck:
        yield (
            f"The scores seem to run backwards. {found}, so positives tend to score lower. Check "
            "which class is positive. If a low score is meant to signal it, negate the scores."
        )
    elif auc <= 0.5 + luck:
        yield f"The scores rank no better than guessing. {found}, which is within luck of 0.5."
    if max(auc, 1 - auc) >= _SUSPICIOUS_AUC:
        yield (
            f"{TOO_GOOD} {found}. Check that the model was not trained on these "
            "rows, and that none of its inputs gives the answer away."
        )


def _sizes(curve: Sweep, tested: Confusion) -> Iterator[str]:
    for name, measure, flagged, rows in (
        ("positives", "recall (the share of them found)", tested.tp, tested.tp + tested.fn),
        (
            "negatives",
            "the false-positive rate (the share of them flagged)",
            tested.fp,
            tested.fp + tested.tn,
        ),
    ):
        if rows < _FEW:
            _, low, high = proportion_interval(flagged, out_of=rows)
            yield (
                f"There are few {name}. The test rows hold {rows}, so {measure} is plausibly "
                f"{percent(low)} to {percent(high)}. Other rows might choose quite another "
                "threshold."
            )
    if curve.tp[-1] == curve.fp[-1]:
        yield (
            "Exactly half of the rows are positive. If they were picked to be so, the threshold "
            "and the costs will not hold in real use. Use rows with the real share of positives."
        )


def _scale(curve: Sweep, actual: Flags, scores: Floats) -> Iterator[str]:
    lowest, highest = float(curve.thresholds[-1]), float(curve.thresholds[1])
    if len(curve.thresholds) == 3:
        yield (
            "The scores take only two values. They look like yes/no predictions, which leave "
            "almost no threshold to choose. If the model has finer scores, use those."
        )
    elif lowest < 0 or highest > 1:
        yield (
            f"The scores are not probabilities. They run from {amount(lowest)} to "
            f"{amount(highest)}. This report needs only their order, but do not read one as a "
            "chance."
        )
    elif lowest < highest:
        yield from _broken_promise(actual, scores)


def _broken_promise(actual: Flags, scores: Floats) -> Iterator[str]:
    bins = reliability(actual, scores, spacing="quantile")
    for i in np.argsort(-np.abs(bins.gap)):
        rows, positives, promised = bins.rows[i], bins.positives[i], bins.mean_probability[i]
        # Ten bins get ten chances to look wrong, and a million rows can prove a trivial gap.
        seen, low, high = proportion_interval(positives, out_of=rows, level=0.9995)
        matters = abs(seen - promised) > min(0.05, max(seen, promised) / 2)
        if matters and abs(seen - promised) * rows >= 5 and not low <= promised <= high:
            yield (
                f"The scores are not reliable probabilities. In one bin of {rows:,} rows they "
                f"promise {percent(promised)} positives, and {percent(seen)} are. This report "
                "needs only their order, but do not read one as a chance."
            )
            return
