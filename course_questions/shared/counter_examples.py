"""For a question that asks for a few patients, with labels and scores, who refute a claim.

In homework, each student's example must have its own numbers of patients and of ill ones.
"""

from __future__ import annotations

from typing import Any

from numpy.random import RandomState

from course_lib import _validation
from courseware.authoring import AnswerFormatError, Array, Data, Record, markdown, pick

from .synonyms import SYNONYMS

LABELS_AND_SCORES = Record(SYNONYMS, labels=Array(), scores=Array())
TWO_PATIENTS = {"patients": 2, "ill": 1}
INVENT_EXACTLY = markdown(
    "Invent exactly {patients} patients, of whom exactly {ill} are ill, to show that this claim is "
    "false. Give a list of their labels (1 for ill, 0 for healthy), and a list of their scores. A "
    "patient is flagged when `score >= threshold`."
)
WRONG_HEAD_COUNT = (
    "Your example does show that the claim is false, but the question asks for {patients} "
    "patients, of whom {ill} are ill. Keep the same idea, and add or remove patients until "
    "`labels` has {patients} entries, with {ill} of them equal to 1."
)


def draw_head_count(rng: RandomState) -> Data:
    sizes = [(patients, ill) for patients in range(6, 13) for ill in range(2, patients - 1)]
    patients, ill = pick(rng, *sizes)
    return {"patients": patients, "ill": ill}


def wrong_head_count(rows: Data, patients: int, ill: int) -> bool:
    return sorted(rows["labels"], reverse=True) != [1] * ill + [0] * (patients - ill)


def labelled_scores(rows: Data) -> tuple[Any, Any]:
    """Return the labels and scores of a learner's example, or raise an AnswerFormatError."""
    if not set(rows["labels"]) <= {0, 1}:
        raise AnswerFormatError("Each label must be 1 (ill) or 0 (healthy).")
    try:
        return _validation.labels_and_scores(rows["labels"], rows["scores"])
    except ValueError as error:
        raise AnswerFormatError(str(error)) from None
