from __future__ import annotations

import numpy as np

import course_lib as cl
from courseware.authoring import Data, Number, Record, data_cell, number_question
from courseware.checker.answer_types import is_rounding_of

from ..lesson07.data import COST_THRESHOLD
from ..lesson07.wording import RATIO_OF_COSTS
from ..shared.synonyms import SYNONYMS

_DIGITS = 3
_CLINIC_CELL = data_cell("""
    clinic = $my_data
    scores = clinic["scores"]
    prevalence, training_prevalence = clinic["prevalence"], clinic["training_prevalence"]
    print(f"{len(scores)} patients; prevalence {prevalence}, against {training_prevalence} in training")
""")  # noqa: E501


def _answer_at(threshold: float, scores: np.ndarray) -> Data:
    return {"threshold": threshold, "flagged": np.sum(scores >= threshold)}


def _is_right(given: Data, right: Data, scores: np.ndarray) -> bool:
    """Accept the count at the exact threshold, or at the rounded one that was given."""
    counts = (right["flagged"], np.sum(scores >= given["threshold"]))
    is_near = is_rounding_of(given["threshold"], right["threshold"], _DIGITS)
    return is_near and given["flagged"] in counts


def _at_their_threshold(answers: Data, right: Data, scores: np.ndarray) -> Data:
    return right | {"flagged": np.sum(scores >= answers["device_threshold"]["threshold"])}


@number_question(
    title="A device that you cannot change",
    section="A new prevalence",
    minutes=8,
    points=2,
    values={"clinic": _CLINIC_CELL},
    returns=Record(SYNONYMS, threshold=Number(), flagged=Number()),
    digits=_DIGITS,
    accepts=_is_right,
    follows=_at_their_threshold,
    hints=[
        "First find the threshold that you would use on true probabilities.",
        "That threshold is a true probability at your clinic. What score would the device show "
        "for such a patient?",
        "Convert the threshold itself with cl.adjust_for_prevalence, from your prevalence to the "
        "training prevalence. Then count the scores at or above the result.",
    ],
    takeaway="Correcting the scores and moving the threshold flag exactly the same patients.",
    discussion="Here we apply the correction in reverse. We know the probability that matters at "
    "our "
    "clinic, and ask what the device would show for such a patient.",
)
def device_threshold(scores: np.ndarray, prevalence: float, training_prevalence: float) -> Data:
    """Your clinic has bought a device that shows a score for each patient. In its training set,
    illness had been made common. Its scores would be calibrated if illness were really that common.
    Assume that the ill patients in that set look like your ill patients, and that the same is true
    of the healthy patients. The patients below are simulated, and in homework each student has
    different ones.

    {clinic}

    Here a miss costs **12** and a false alarm 3. The nurse sees only the device's own score, and
    cannot correct it. Give the threshold on that score at which calling back and sending home have
    the same expected cost. Also give the number of these patients that it flags. You may use
    anything in `cl`.
    """
    probability = cl.threshold_from_costs(fn_cost=12, fp_cost=3)
    (threshold,) = cl.adjust_for_prevalence([probability], old=prevalence, new=training_prevalence)
    return {"threshold": threshold, "flagged": np.sum(scores >= threshold)}


def _answer_for(probability: float, data: Data) -> Data:
    """Return the answer of a learner who starts from this threshold on true probabilities."""
    old, new = data["prevalence"], data["training_prevalence"]
    return _answer_at(cl.adjust_for_prevalence([probability], old=old, new=new)[0], data["scores"])


@device_threshold.mistake(
    "You read the device's scores as probabilities. Illness was far more common in its training "
    "set, so the scores are too high for your clinic. Convert your threshold with "
    "`cl.adjust_for_prevalence`, from `prevalence` to `training_prevalence`."
)
def scores_as_probabilities(scores: np.ndarray) -> Data:
    return _answer_at(COST_THRESHOLD, scores)


@device_threshold.mistake(
    "Your threshold is for corrected probabilities, but the nurse sees only the device's own "
    "score. Convert the threshold with `cl.adjust_for_prevalence`, from `prevalence` to "
    "`training_prevalence`."
)
def threshold_on_probabilities() -> Data:
    return {"threshold": COST_THRESHOLD}


@device_threshold.mistake(
    "Your threshold is what you get with the two prevalences swapped. The device's scores are too "
    "high, so the threshold on them must be higher than the one from the costs. Convert from "
    "`old=prevalence` to `new=training_prevalence`."
)
def wrong_direction(scores: np.ndarray, prevalence: float, training_prevalence: float) -> Data:
    return device_threshold(scores, training_prevalence, prevalence)


@device_threshold.mistake(RATIO_OF_COSTS)
def ratio_of_costs(**data: np.ndarray) -> Data:
    return _answer_for(3 / 12, data)


@device_threshold.mistake(
    "You used the lesson's cost of 100 for a miss, but here a miss costs 12. Calculate the "
    "threshold again with `fn_cost=12`."
)
def clinic_costs(**data: np.ndarray) -> Data:
    return _answer_for(3 / 103, data)


@device_threshold.mistake(
    "Your threshold assumes that half of the training set was ill, which is not so for this "
    "device. Use `training_prevalence` in place of 0.5."
)
def assumes_balance(scores: np.ndarray, prevalence: float) -> Data:
    return device_threshold(scores, prevalence, 0.5)


@device_threshold.mistake(
    "You multiplied a probability by the ratio of the prevalences, but the correction multiplies "
    "odds. Convert all three numbers to odds with p / (1 − p), and convert the result back with "
    "odds / (1 + odds)."
)
def scales_probability(scores: np.ndarray, prevalence: float, training_prevalence: float) -> Data:
    return _answer_at(COST_THRESHOLD * training_prevalence / prevalence, scores)


@device_threshold.mistake(
    "You multiplied the odds by the ratio of the two prevalences, but the correction uses the "
    "ratio of their odds. Convert each prevalence with p / (1 − p) before you divide."
)
def ratio_of_prevalences(scores: np.ndarray, prevalence: float, training_prevalence: float) -> Data:
    ill = COST_THRESHOLD * (training_prevalence / prevalence)
    return _answer_at(ill / (ill + 1 - COST_THRESHOLD), scores)


@device_threshold.mistake(
    "Your threshold is just the lowest score among the patients who need a flag today. A new "
    "patient may score lower, and still need a flag. Convert the threshold from the costs with "
    "`cl.adjust_for_prevalence`, from `prevalence` to `training_prevalence`."
)
def lowest_flagged_score(scores: np.ndarray, right: Data) -> Data:
    return _answer_at(np.sort(scores)[-right["flagged"]], scores)
