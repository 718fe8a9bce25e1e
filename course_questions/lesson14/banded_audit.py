from __future__ import annotations

import numpy as np

import course_lib as cl
from courseware.authoring import Data, Number, Record, data_cell, number_question

from ..shared.synonyms import SYNONYMS
from .data import FAR_WEIGHT, NEAR_WEIGHT, THRESHOLD, UNKNOWN, Retested, count_retested
from .wording import TIMES_CHANCE, UNKNOWN_AS_HEALTHY, UNKNOWN_AS_HEALTHY_UNWEIGHTED

_LOG_CELL = data_cell("""
    log = $my_data
    labels, scores = log["labels"], log["scores"]
    print(f"{len(labels)} patients, of whom {np.sum(labels == -1)} were never retested")
""")


@number_question(
    title="Your own audit",
    section="Whom to audit",
    minutes=7,
    points=2,
    values={
        "log": _LOG_CELL,
        "retested": count_retested,
        "as_if_all_retested": lambda labels, scores: count_retested(
            np.where(labels == UNKNOWN, 0, labels), scores
        ),
    },
    returns=Record(SYNONYMS, recall=Number(), saving=Number()),
    hints=[
        "Which patients have a label? What was each one's probability of being retested?",
        "Make an array of those probabilities from the scores, with one np.where inside another. "
        "Then keep only the patients where labels != -1.",
        "Call cl.confusion_at on those patients at each threshold, with weights=1 / chances. Read "
        ".recall from the first result. The saving is the first result's .cost minus the "
        "second's.",
    ],
    takeaway="The saving depends only on the middle band. Recall also needs the lowest band.",
    discussion="The weights stay the same at both thresholds. They record how the labels were "
    "collected, and trying another threshold does not change that.",
)
def banded_audit(labels: np.ndarray, scores: np.ndarray) -> Data:
    """Your clinic flags at a threshold of 0.2, and audits the other patients in two bands of
    scores. Its patients are simulated, and in homework each student has different ones.

    | Score | Retested |
    |---|---|
    | 0.2 or more | everyone |
    | 0.05 or more, but below 0.2 | 1 in 4, at random |
    | below 0.05 | 1 in 10, at random |

    {log}

    Estimate two things, for all of these patients. You may use anything in `cl`.

    - `recall`: the recall at the threshold of 0.2.
    - `saving`: how much less the mistakes would have cost in total at a threshold of 0.05. A miss
      costs 100 and a false alarm 3. Ignore the cost of the audit itself.
    """
    known = labels != -1
    weights = np.where(scores >= 0.2, 1, np.where(scores >= 0.05, 4, 10))[known]
    now = cl.confusion_at(labels[known], scores[known], 0.2, weights=weights)
    lowered = cl.confusion_at(labels[known], scores[known], 0.05, weights=weights)
    return {
        "recall": now.recall,
        "saving": now.cost(fn_cost=100, fp_cost=3) - lowered.cost(fn_cost=100, fp_cost=3),
    }


def _with_weights(retested: Retested, near: float, far: float) -> Data:
    misses = near * retested.near_ill + far * retested.far_ill
    return {"recall": retested.found / (retested.found + misses), "saving": near * retested.saving}


@banded_audit.mistake(
    "You counted each audited patient once, like a flagged patient. But only some of the patients "
    "sent home were audited, so each one represents several. Pass `weights=` to "
    "`cl.confusion_at`, with 1 divided by each patient's probability of being retested."
)
def unweighted(retested: Retested) -> Data:
    return _with_weights(retested, near=1, far=1)


@banded_audit.mistake(TIMES_CHANCE)
def times_chance(retested: Retested) -> Data:
    return _with_weights(retested, near=1 / NEAR_WEIGHT, far=1 / FAR_WEIGHT)


@banded_audit.mistake(UNKNOWN_AS_HEALTHY)
def unknown_as_healthy(as_if_all_retested: Retested) -> Data:
    return _with_weights(as_if_all_retested, near=NEAR_WEIGHT, far=FAR_WEIGHT)


@banded_audit.mistake(UNKNOWN_AS_HEALTHY_UNWEIGHTED)
def unknown_as_healthy_unweighted(as_if_all_retested: Retested) -> Data:
    return unweighted(as_if_all_retested)


@banded_audit.mistake(
    "Your recall counts only the misses near the threshold. Illness is rarer in the lowest band, "
    "but that band has many more patients. Include the retested patients who score below 0.05, "
    "with that band's weight."
)
def near_band_only(retested: Retested) -> Data:
    return _with_weights(retested, near=NEAR_WEIGHT, far=0)


@banded_audit.mistake(
    "You gave the lowest band the middle band's weight. A smaller share of the lowest band was "
    "audited, so each of its audited patients represents more patients. Take the weight for "
    "scores below 0.05 from the table's last row."
)
def near_weight_for_all(retested: Retested) -> Data:
    return _with_weights(retested, near=NEAR_WEIGHT, far=NEAR_WEIGHT)


@banded_audit.mistake(
    "You used one weight for both bands. But patients near the threshold were more likely to be "
    "audited, and are also more likely to be ill. Give each band its own weight: 1 divided by the "
    "share retested in the table."
)
def one_weight_for_all(retested: Retested, labels: np.ndarray, scores: np.ndarray) -> Data:
    weight = 1 / np.mean(labels[scores < THRESHOLD] != UNKNOWN)
    return _with_weights(retested, near=weight, far=weight)


@banded_audit.mistake(
    "You swapped the weights of the two bands. The band with the smaller audited share needs the "
    "larger weight. Where 1 in k was retested, use a weight of k."
)
def bands_swapped(retested: Retested) -> Data:
    return _with_weights(retested, near=FAR_WEIGHT, far=NEAR_WEIGHT)


@banded_audit.mistake(
    "Your saving counts each audited patient once, but each one represents several patients. "
    "Calculate both costs with weights: 1 divided by each patient's probability of being "
    "retested."
)
def saving_unweighted(retested: Retested) -> Data:
    return {"saving": retested.saving}


@banded_audit.mistake(
    "At the lower threshold, you gave the newly flagged patients a weight of 1. Most of that band "
    "were never retested, and trying another threshold does not change that. Use the same array "
    "of weights at both thresholds."
)
def weights_follow_threshold(retested: Retested) -> Data:
    return {"saving": NEAR_WEIGHT * 100 * retested.near_ill - 3 * retested.near_healthy}


@banded_audit.mistake(
    "Your saving counts only the misses that are avoided. The lower threshold also raises more "
    "false alarms. Subtract their cost, using the weighted count of healthy patients in the "
    "middle band."
)
def false_alarms_free(retested: Retested) -> Data:
    return {"saving": NEAR_WEIGHT * 100 * retested.near_ill}
