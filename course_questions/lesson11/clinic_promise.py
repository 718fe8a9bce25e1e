from __future__ import annotations

import numpy as np

import course_lib as cl
from courseware.authoring import Data, Number, Record, data_cell, number_question

from ..shared.data import split_rows
from ..shared.synonyms import SYNONYMS
from .data import PROMISE, sorted_ill_scores
from .promises import ALL_ROWS, chance_of_falling_short, largest_safe_k

_CLINIC_CELL = data_cell("""
    clinic = $my_data
    training_labels, training_scores = clinic["training_labels"], clinic["training_scores"]
    validation_labels, validation_scores = clinic["validation_labels"], clinic["validation_scores"]
    test_labels, test_scores = clinic["test_labels"], clinic["test_scores"]
    print(f"training:   {len(training_labels)} patients, {training_labels.sum()} ill")
    print(f"validation: {len(validation_labels)} patients, {validation_labels.sum()} ill")
    print(f"test:       {len(test_labels)} patients, {test_labels.sum()} ill")
""")


def _at_kth(k: int, sorted_scores: np.ndarray, healthy_test_scores: np.ndarray) -> Data:
    """Return the answer whose threshold is the kth of the sorted scores."""
    threshold = sorted_scores[k - 1]
    false_alarms = np.sum(healthy_test_scores >= threshold)
    return {"k": k, "threshold": threshold, "false_alarms": false_alarms}


def _from_their_choice(
    answers: Data, right: Data, ill: np.ndarray, healthy_test_scores: np.ndarray
) -> Data:
    theirs = answers["clinic_promise"]
    return right | {
        "threshold": ill[int(theirs["k"]) - 1],
        "false_alarms": np.sum(healthy_test_scores >= theirs["threshold"]),
    }


@number_question(
    title="Your own promise",
    section="What the promise costs",
    minutes=6,
    points=3,
    values={
        "clinic": _CLINIC_CELL,
        "ill": sorted_ill_scores,
        "healthy_test_scores": lambda test_labels, test_scores: test_scores[test_labels == 0],
        "k_for_all_rows": lambda validation_labels: largest_safe_k(
            len(validation_labels), **PROMISE
        ),
    },
    returns=Record(SYNONYMS, k=Number(), threshold=Number(), false_alarms=Number()),
    follows=_from_their_choice,
    rounding="exact",
    hints=[
        "Which set should you use to choose a threshold? Which of its patients count in n?",
        "Sort the scores of the ill validation patients. Find the largest k whose "
        "chance_of_falling_short is at most 1 - confidence.",
        "The kth lowest score is at position k - 1. Call cl.confusion_at on the test set, and "
        "read .fp.",
    ],
    takeaway="The promise causes these false alarms, so always report the two together.",
)
def clinic_promise(
    validation_labels: np.ndarray,
    validation_scores: np.ndarray,
    test_labels: np.ndarray,
    test_scores: np.ndarray,
) -> Data:
    """A model has been trained for your clinic, and has scored three sets of patients. They are
    simulated, and in homework each student has different ones.

    {clinic}

    The clinic wants to promise a recall of 0.9 with confidence 0.95. It keeps its test set for
    measuring the finished rule. Give the largest `k` that supports the promise, the `threshold` at
    that k, and its `false_alarms` on the test set. Calculate the threshold yourself first, and
    then confirm it with `cl.guaranteed_threshold`.
    """
    ill = np.sort(validation_scores[validation_labels == 1])
    k = max(k for k in range(1, 30) if chance_of_falling_short(len(ill), k, 0.9) <= 0.05)
    return {
        "k": k,
        "threshold": ill[k - 1],
        "false_alarms": cl.confusion_at(test_labels, test_scores, ill[k - 1]).fp,
    }


@clinic_promise.mistake(
    "You chose the threshold on the training set. The model gives those ill patients higher scores "
    "than it will give to new ones, so the promise is not valid. Choose it with "
    "`validation_labels` and `validation_scores`."
)
def training_scores(**data: np.ndarray) -> Data:
    return clinic_promise(*split_rows(data, "training"), *split_rows(data, "test"))


@clinic_promise.mistake(
    "You chose the threshold on the test set, which the clinic keeps for measuring the finished "
    "rule. Choose it with `validation_labels` and `validation_scores`, and use the test set only "
    "to count the false alarms."
)
def chosen_on_test(test_labels: np.ndarray, test_scores: np.ndarray) -> Data:
    return clinic_promise(test_labels, test_scores, test_labels, test_scores)


def _is_plain_quantile(given: Data, ill: np.ndarray) -> bool:
    """Return whether the threshold is the lowest decile, by any interpolation and with any k."""
    return bool(ill[len(ill) // 10 - 1] <= given["threshold"] <= ill[len(ill) // 10 + 1])


@clinic_promise.mistake(
    "About a tenth of the ill validation patients are below your threshold, as with `np.quantile`. "
    "Such a threshold has a true recall below 0.9 about half the time. Find the largest k whose "
    "`chance_of_falling_short` is at most 0.05.",
    accepts=_is_plain_quantile,
)
def plain_quantile(ill: np.ndarray, healthy_test_scores: np.ndarray) -> Data:
    return _at_kth(len(ill) // 10 + 1, ill, healthy_test_scores)


@clinic_promise.mistake(ALL_ROWS)
def all_rows(k_for_all_rows: int, ill: np.ndarray, healthy_test_scores: np.ndarray) -> Data:
    return _at_kth(k_for_all_rows, ill, healthy_test_scores)


@clinic_promise.mistake(
    "You sorted and counted the scores of all patients, but recall is calculated only on the ill "
    "ones. Select the validation scores where `validation_labels == 1`, and use those for both n "
    "and the threshold."
)
def all_scores(
    k_for_all_rows: int, validation_scores: np.ndarray, healthy_test_scores: np.ndarray
) -> Data:
    return _at_kth(k_for_all_rows, np.sort(validation_scores), healthy_test_scores)


@clinic_promise.mistake(
    "Your threshold is the kth lowest score of all patients, but recall depends only on the ill "
    "ones. Select the validation scores where `validation_labels == 1` before you sort."
)
def healthy_sorted_too(
    right: Data, validation_scores: np.ndarray, healthy_test_scores: np.ndarray
) -> Data:
    return _at_kth(right["k"], np.sort(validation_scores), healthy_test_scores)


@clinic_promise.mistake(
    "You put the threshold at the lowest ill patient's score. That keeps the promise, but so does "
    "a larger k, with fewer false alarms. Try k = 2, 3 and so on, and keep the last whose "
    "`chance_of_falling_short` is at most 0.05."
)
def always_the_lowest(ill: np.ndarray, healthy_test_scores: np.ndarray) -> Data:
    return _at_kth(1, ill, healthy_test_scores)


@clinic_promise.mistake(
    "Your threshold is one score too high for your k. Python counts from 0, so take the sorted ill "
    "score at position `k - 1`."
)
def index_is_k(right: Data, ill: np.ndarray, healthy_test_scores: np.ndarray) -> Data:
    return _at_kth(right["k"] + 1, ill, healthy_test_scores) | {"k": right["k"]}


@clinic_promise.mistake(
    "Your k is one too large: its probability of falling short is already above 0.05. Print "
    "`chance_of_falling_short` for each k, and keep the last k that passes, not the first that "
    "fails."
)
def k_too_large(right: Data, ill: np.ndarray, healthy_test_scores: np.ndarray) -> Data:
    return _at_kth(right["k"] + 1, ill, healthy_test_scores)


@clinic_promise.mistake(
    "Your k is one too small. The next k also keeps the promise, with fewer false alarms. If you "
    "wrote the sum yourself, check that it stops before j = k."
)
def k_too_small(right: Data, ill: np.ndarray, healthy_test_scores: np.ndarray) -> Data:
    return _at_kth(right["k"] - 1, ill, healthy_test_scores)


@clinic_promise.mistake(
    "Your `k` is the threshold's position counting from 0, which is the number of ill scores below "
    "it. The lowest score has k = 1, so add 1 to that position."
)
def k_is_index(right: Data) -> Data:
    return {"k": right["k"] - 1}


@clinic_promise.mistake(
    "You counted the false alarms on the validation set, but the question asks about the test set. "
    "Call `cl.confusion_at` with `test_labels` and `test_scores`, and read its `.fp`."
)
def priced_on_validation(
    right: Data, validation_labels: np.ndarray, validation_scores: np.ndarray
) -> Data:
    return {"false_alarms": np.sum(validation_scores[validation_labels == 0] >= right["threshold"])}


@clinic_promise.mistake(
    "Your `false_alarms` counts every flagged test patient, but only the healthy ones are false "
    "alarms. Count the flagged patients where `test_labels == 0`."
)
def every_flag(right: Data, test_scores: np.ndarray) -> Data:
    return {"false_alarms": np.sum(test_scores >= right["threshold"])}
