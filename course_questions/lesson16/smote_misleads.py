from __future__ import annotations

import numpy as np
from numpy.random import RandomState

from courseware.authoring import AnswerFormatError, Array, Data, Record, example_question


def _draw(rng: RandomState) -> Data:
    pairs = rng.randint(2, 6)
    return {"ill_count": 2 * pairs, "healthy_count": pairs, "lowest": 5 * rng.randint(2, 13)}


def _values(patients: Data, name: str) -> np.ndarray:
    values = np.array(patients[name], dtype=float)
    if len(values) < 2 or not np.all(np.abs(values) <= 1e6):
        raise AnswerFormatError(f"Give at least two {name} values, none of them above a million.")
    return values


def _invented(patients: Data) -> np.ndarray:
    """Return the points halfway from each ill patient to the nearest other ill patients."""
    ill = _values(patients, "ill")
    gaps = np.abs(ill[:, None] - ill) + np.diag(np.full(len(ill), np.inf))
    start, end = np.nonzero(np.isclose(gaps, gaps.min(axis=1, keepdims=True)))
    return np.unique((ill[start] + ill[end]) / 2)


def _nearer_to_healthy(patients: Data) -> np.ndarray:
    to_ill, to_healthy = (
        np.abs(_invented(patients)[:, None] - _values(patients, name)).min(axis=1)
        for name in ("ill", "healthy")
    )
    return (to_healthy < to_ill) & ~np.isclose(to_healthy, to_ill)


@example_question(
    title="Refute a claim about SMOTE",
    section="Four ways to rebalance",
    minutes=7,
    points=2,
    example={"ill_count": 4, "healthy_count": 2, "lowest": 10},
    draw=_draw,
    returns=Record(ill=Array(), healthy=Array()),
    describe=lambda patients: {
        **patients,
        "invented": _invented(patients).tolist(),
        "nearest real patient is healthy": _nearer_to_healthy(patients).tolist(),
    },
    hints=[
        "Draw a number line, and mark two ill patients. Where does SMOTE put the new patient? "
        "Does SMOTE look at the healthy patients at all?",
        "You have only one healthy patient for every two ill patients. Arrange the ill patients so "
        "that two of them always produce the same new patient.",
    ],
    takeaway="SMOTE assumes that everything between two similar positives is positive too. It "
    "never checks that against the negatives.",
    discussion="The ill patients form pairs that are far apart, and a healthy patient lies in the "
    'middle of each pair. SMOTE then adds "ill" patients with exactly the healthy values.',
)
def smote_misleads(ill_count: int, lowest: int) -> Data:
    """> "SMOTE invents patients between ill patients, so they always look like ill patients."

    Each patient here has one feature, a lab value. For each ill patient, a simple SMOTE invents a
    patient halfway to the nearest other ill patient. If two are equally near, it uses both.

    Give a list `ill` of {ill_count} values, of which the lowest is {lowest}, and a list `healthy`
    of {healthy_count} values. Choose them so that *every* invented patient is nearer to a healthy
    patient than to any real ill patient.
    """
    starts = [lowest + 30 * pair for pair in range(ill_count // 2)]
    return {"ill": starts + [x + 10 for x in starts], "healthy": [x + 5 for x in starts]}


@smote_misleads.flaw(
    "None of your invented patients is nearer to a healthy patient than to an ill one. Move each "
    "healthy value to one of the invented values, halfway between two ill patients.",
    example={"ill": [10, 20, 40, 50], "healthy": [90, 100]},
)
def none_misleads(patients: Data) -> bool:
    return not _nearer_to_healthy(patients).any()


@smote_misleads.flaw(
    "Only some of your invented patients are nearer to a healthy patient than to an ill one. Two "
    "ill patients who are nearest to each other invent the same value. Arrange the ill values in "
    "close pairs that are far apart, with a healthy value in the middle of each pair.",
    example={"ill": [10, 20, 30, 40], "healthy": [15, 35]},
)
def only_some_mislead(patients: Data) -> bool:
    return not _nearer_to_healthy(patients).all()


@smote_misleads.flaw(
    "That does refute the claim, but you were asked for {ill_count} ill values, of which the "
    "lowest is {lowest}, and {healthy_count} healthy values. Check the length of each list, and "
    "`min(ill)`.",
    example={"ill": [10, 20], "healthy": [14, 16]},
)
def other_patients(patients: Data, ill_count: int, healthy_count: int, lowest: int) -> bool:
    ill, healthy = patients["ill"], patients["healthy"]
    return (len(ill), len(healthy), min(ill)) != (ill_count, healthy_count, lowest)
