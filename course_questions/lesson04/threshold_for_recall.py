from __future__ import annotations

import math
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.random import RandomState

import course_lib as cl
from course_lib.metrics import show_exactly
from courseware.authoring import Case, function_question, pick
from courseware.practice.problem import Problem
from courseware.practice.writing import answer, equals, listed, number, percent

from ..scenarios import Scenario
from ..shared.cases import is_on_a_grid, score_cases
from ..shared.drills import draw_scored, label_key, scored_table
from ..shared.random_cases import random_scored_rows
from ..shared.wording import GRID_ONLY
from .data import GRID


def _cases(rng: RandomState) -> Iterator[Case]:
    for case in score_cases(rng):
        for target in (0.5, 0.7, 1.0) if any(case["labels"]) else ():
            yield {**case, "target": target}


def _draw(rng: RandomState) -> Case:
    # A recall can equal only the first four targets, which are exact in binary.
    target = pick(rng, 0.25, 0.5, 0.75, 1.0, 0.001, 0.334, 0.501, 0.667, 0.999)
    return {**random_scored_rows(rng, 1), "target": target}


def _flags_the_same(threshold: float, expected: float, scores: np.ndarray) -> bool:
    return np.array_equal(scores >= threshold, scores >= expected)


def _describe(threshold: float, labels: np.ndarray, scores: np.ndarray) -> str:
    flagged = scores >= threshold
    recall = flagged[labels == 1].mean()
    return f"{show_exactly(threshold)}, which flags {flagged.sum()}, recall {recall:.3g}"


def _shortfall(threshold: float, labels: np.ndarray, scores: np.ndarray, target: float) -> str:
    if np.mean(scores[labels == 1] >= threshold) < target:
        return "Here the recall at your threshold is below the target."
    return (
        "Here your threshold meets the target, but so does a higher threshold that flags fewer "
        "patients."
    )


@function_question(
    title="Reach a target recall",
    section="Every threshold at once",
    minutes=8,
    points=2,
    cases=_cases,
    draw=_draw,
    values={
        "curve": lambda labels, scores: cl.sweep(labels, scores),
        "position": lambda curve, target: int(np.argmax(curve.recall >= target)),
    },
    accepts=_flags_the_same,
    describe=_describe,
    shortfall=_shortfall,
    hints=[
        "Print curve.thresholds and curve.recall for a small sweep. Does each array rise or fall?",
        "curve.recall >= target is True for each threshold that meets the target.",
        "Use that array to select from curve.thresholds, and return the highest selected "
        "threshold.",
    ],
)
def threshold_for_recall(labels: np.ndarray, scores: np.ndarray, target: float) -> float:
    """The clinic aims for a recall of at least `target`, and wants to flag as few people as it can.
    Write `threshold_for_recall`, which returns the highest threshold that meets the target for the
    given patients. Any threshold that flags the same patients is accepted.

    `target` is above 0 and at most 1, and at least one patient is ill. You may use anything in
    `cl`.

    The result is not a guarantee. On new patients, a threshold that was chosen in this way often
    gives a recall below the target.
    """
    curve = cl.sweep(labels, scores)
    return curve.thresholds[curve.recall >= target].max()


@threshold_for_recall.mistake(
    "Your threshold flags everyone, which meets any target, but the clinic wants to flag as few "
    "people as it can. Of the thresholds that meet the target, return the highest.",
    accepts=_flags_the_same,
)
def wrong_end(scores: np.ndarray) -> float:
    return scores.min()


@threshold_for_recall.mistake(
    "Your threshold is one step too high, so its recall is below the target. In a sweep, "
    "`thresholds` and `recall` line up, and both start with the entry for infinity. Check that "
    "you use the same position in both arrays.",
    accepts=_flags_the_same,
)
def one_too_high(curve: cl.Sweep, position: int) -> float:
    return curve.thresholds[position - 1]


@threshold_for_recall.mistake(
    "Your threshold is one step too low: the next score up also meets the target. That can come "
    "from flagging with `>` instead of `>=`, or from pairing a threshold with its neighbour's "
    "recall. Print each threshold beside its recall, and compare them with `cl.sweep`.",
    accepts=_flags_the_same,
)
def one_too_low(curve: cl.Sweep, position: int) -> float:
    return curve.thresholds[min(position + 1, len(curve.thresholds) - 1)]


@threshold_for_recall.mistake(
    "You skipped a threshold whose recall equals the target, but an equal recall meets the target "
    "too. Compare the recall with the target using `>=`.",
    accepts=lambda threshold, expected, scores, target: (
        target == 1 or _flags_the_same(threshold, expected, scores)
    ),
)
def strictly_above_target(labels: np.ndarray, scores: np.ndarray, target: float) -> float:
    return threshold_for_recall(labels, scores, min(1, target + 1e-9))


@threshold_for_recall.mistake(
    GRID_ONLY,
    # Whatever the grid, its thresholds are round numbers that meet the target.
    accepts=lambda threshold, right: is_on_a_grid(threshold) and threshold <= max(0, right),
)
def grid_only(right: float) -> Any:
    return max(GRID[right >= GRID], default=0)


@threshold_for_recall.mistake(
    "You returned the recall that is reached, but the question asks for the threshold. Return the "
    "entry of the sweep's `thresholds` at the same position."
)
def returns_recall(curve: cl.Sweep, position: int) -> float:
    return curve.recall[position]


@threshold_for_recall.mistake(
    "You returned a position in the sweep, but the question asks for a threshold. Use that "
    "position as an index into the sweep's `thresholds`."
)
def returns_index(position: int) -> int:
    return position


@threshold_for_recall.mistake(
    "Your result is a quantile of the ill patients' scores. `np.quantile` can give a value "
    "between two scores, and the recall there can be below the target. Try the scores themselves "
    "as thresholds, and check the recall of each."
)
def interpolated_quantile(labels: np.ndarray, scores: np.ndarray, target: float) -> float:
    return np.quantile(scores[labels == 1], 1 - target)


@threshold_for_recall.mistake(
    "Your threshold has the recall that is nearest to the target, but the nearest recall can be "
    "below it. Keep only the thresholds whose recall is at least the target, and return the "
    "highest of those.",
    accepts=_flags_the_same,
)
def nearest_recall(curve: cl.Sweep, target: float) -> float:
    return curve.thresholds[np.argmin(np.abs(curve.recall - target))]


@threshold_for_recall.drill("A threshold for a recall")
def drill(rng: RandomState, s: Scenario) -> Problem:
    positives, target = pick(rng, 4, 5), pick(rng, 0.4, 0.5, 0.6, 0.7, 0.75, 0.8, 1.0)
    labels, scores = draw_scored(rng, 8, positives)
    needed, found = math.ceil(target * positives), scores[labels == 1]
    return Problem(
        numbers={"labels": labels, "scores": scores, "target": target},
        reworded={
            "one_too_high": "That threshold is one step too high, so its recall is below the "
            "target. Try the next lower score, and calculate its recall.",
            "one_too_low": "That threshold meets the target, but so does a higher one. A score "
            "that equals the threshold is flagged. Try the next higher score, and calculate its "
            "recall.",
            "wrong_end": "That threshold flags them all, which meets any target. Recall falls as "
            "the threshold rises, so look for the highest threshold that still meets the target.",
        },
        statement=[
            f"Here are eight {s.items}. {label_key(s)}",
            scored_table(labels, scores),
            f"What is the highest threshold that gives a recall of at least {percent(target)} on "
            "these eight?",
        ],
        boxes=["Threshold"],
        describe=lambda given: (
            f"That threshold finds {np.sum(found >= given)} of the {positives} {s.positives}, "
            + (
                "but a higher threshold also meets the target."
                if given < found[needed - 1]
                else "which is too few."
            )
        ),
        steps=[
            f"There are {positives} {s.positives}, and {percent(target)} of {positives} is "
            f"{number(target * positives)}. So the model must find at least {needed}.",
            f"The highest {needed} of their scores: {listed(found[:needed])}.",
            "A score equal to the threshold is flagged, so the threshold can be as high as "
            f"{answer(found[needed - 1])}. Recall is then {needed} / {positives} "
            f"{equals(needed / positives)}. On new {s.items} the recall may be below the target.",
        ],
    )
