from __future__ import annotations

from collections.abc import Iterator

import numpy as np
from numpy.random import RandomState

from courseware.authoring import Array, Case, close, function_question, pick
from courseware.practice.problem import Problem
from courseware.practice.writing import gives

from ..scenarios import Scenario
from ..shared.cases import LIBRARY
from ..shared.random_cases import random_probabilities, random_size


def _cases(rng: RandomState) -> Iterator[Case]:
    yield {"scores": [0.5], "kept": 0.25}
    yield {"scores": [0.2, 0.9], "kept": 1}
    yield {"scores": [0.0, 0.5, 1.0], "kept": 0.1}
    for rows in (2, 3, 5, 40):
        yield {"scores": rng.uniform(0.01, 0.99, rows).round(3), "kept": rng.randint(2, 90) / 100}


def _draw(rng: RandomState) -> Case:
    kept = pick(rng, 1, 0.5, 0.001, rng.randint(1, 100) / 100)
    return {"scores": random_probabilities(rng, random_size(rng)), "kept": kept}


@function_question(
    title="Correct the scores after undersampling",
    section="What happens to the probabilities",
    minutes=8,
    points=2,
    cases=_cases,
    draw=_draw,
    values={"odds": lambda scores, kept: scores / (1 - scores) * kept},
    returns=Array(),
    forbidden=LIBRARY,
    hints=[
        "A score of 0.5 means one ill patient for each healthy patient who was kept. If a quarter "
        "were kept, how many healthy patients were there really?",
        "For a score s, imagine s ill patients and 1 - s healthy patients. Add the healthy "
        "patients who were dropped.",
        "There are still s ill patients, and now (1 - s) / kept healthy patients. What share is "
        "ill?",
    ],
    takeaway="Dropping healthy patients and copying ill patients both multiply the odds by a "
    "known factor.",
)
def undo_undersampling(scores: np.ndarray, kept: float) -> np.ndarray:
    """To save time, a colleague trained on all the ill patients and only a random share of the
    healthy ones. That share is `kept`, above 0 and at most 1, so 0.25 means a quarter. This is
    undersampling. The model's `scores`, a NumPy array, would be calibrated if illness were as
    common as in its training set.

    Write `undo_undersampling`, which returns an array of probabilities for real patients. A score
    of exactly 0 or 1 should stay as it is. Take care: a score of 1 has infinite odds, so find a
    formula that does not divide by 1 - score. Write it yourself, without `cl` or scikit-learn.
    """
    ill, healthy = scores, (1 - scores) / kept
    return ill / (ill + healthy)


@undo_undersampling.mistake(
    "You returned the scores unchanged. They describe the training set, in which illness is more "
    "common than it really is. Treat each score as `scores` ill patients and `1 - scores` healthy "
    "ones, and divide the healthy ones by `kept` before you find the share that is ill."
)
def scores_as_probabilities(scores: np.ndarray) -> np.ndarray:
    return scores


def _agrees_below_one(given: list[float], expected: np.ndarray, scores: np.ndarray) -> bool:
    """Return whether the answer is the expected one, wherever the score is not exactly 1."""
    return len(given) == len(scores) and all(
        score == 1 or close(value, wanted)
        for value, wanted, score in zip(given, expected, scores, strict=True)
    )


@undo_undersampling.mistake(
    "Your correction raised the odds, but dropping healthy rows had raised them already. Putting "
    "those rows back must lower them. Divide the healthy share, `1 - scores`, by `kept`, and "
    "leave the ill share as it is.",
    accepts=_agrees_below_one,
)
def wrong_direction(scores: np.ndarray, kept: float) -> np.ndarray:
    return undo_undersampling(scores, 1 / kept)


@undo_undersampling.mistake(
    "You multiplied the probability by `kept`, but undersampling changes the odds by that factor. "
    "Divide only the healthy share, `1 - scores`, by `kept`, and then find the share of the new "
    "total that is ill."
)
def scales_probability(scores: np.ndarray, kept: float) -> np.ndarray:
    return scores * kept


@undo_undersampling.mistake(
    "You returned the corrected odds, ill / healthy, but the question asks for probabilities. Use "
    "ill / (ill + healthy), which also works for a score of 1."
)
def returns_odds(odds: np.ndarray) -> np.ndarray:
    return odds


@undo_undersampling.mistake(
    "You scaled the odds by the share that was dropped. Each healthy row that the model saw "
    "represents `1 / kept` real ones. Use `kept` in place of `1 - kept`."
)
def dropped_not_kept(scores: np.ndarray, kept: float) -> np.ndarray:
    return undo_undersampling(scores, 1 - kept)


@undo_undersampling.mistake(
    "Your function gave NaN for a score of exactly 1. Its odds are infinite, and `inf / inf` is "
    "NaN. Keep the ill share and the healthy share as two separate numbers, and finish with ill / "
    "(ill + healthy)."
)
def infinite_odds(odds: np.ndarray) -> np.ndarray:
    return odds / (1 + odds)


@undo_undersampling.drill("Correcting the odds")
def drill(rng: RandomState, s: Scenario) -> Problem:
    positives, one_in = rng.randint(2, 9), pick(rng, 3, 4, 5, 10, 20)
    score, negatives = positives / 10, 10 - positives
    return Problem(
        numbers={"scores": [score], "kept": 1 / one_in},
        reworded={
            "scales_probability": "You scaled the probability, but undersampling scales the odds. "
            "Convert the score to odds with p / (1 − p), scale those, and convert back with odds "
            "/ (1 + odds).",
            "returns_odds": "You gave the corrected odds, but the question asks for a "
            "probability. Convert with odds / (1 + odds).",
            "scores_as_probabilities": "You gave the unchanged score. It describes the training "
            "set, in which positives are more common than they really are. Convert it to odds "
            "with p / (1 − p), multiply by the share of negatives that was kept, and convert "
            "back.",
            "wrong_direction": "You raised the odds, but dropping negative rows had raised them "
            "already. Multiply the odds by the share of negatives that was kept, which lowers "
            "them.",
        },
        statement=[
            f"It was trained on all of the {s.positives}, but on only 1 in {one_in} of the "
            f"{s.negatives}, picked at random. "
            "Its scores would be calibrated if real cases had that mix of classes.",
            f"A new {s.item} scores {score}. What is the true chance that this {s.item} is "
            f"{s.positive}?",
        ],
        boxes=["Chance"],
        steps=[
            f"Among training rows that score {score}, the odds are {positives} {s.positive} to "
            f"{negatives} {s.negative}.",
            f"Each {s.negative} {s.item} that was kept stands for {one_in}. So the true odds are "
            f"{positives} to {negatives} × {one_in}, or {positives} to {negatives * one_in}.",
            f"As a probability, that is {positives} / ({positives} + {negatives * one_in}) "
            f"{gives(positives / (positives + negatives * one_in))}.",
        ],
    )
