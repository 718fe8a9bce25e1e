from __future__ import annotations

import numpy as np

from courseware.authoring import Data, Number, Record, number_question

from ..shared.synonyms import SYNONYMS
from .data import FRAUD, HANDED_OVER, LOG_CELLS
from .wording import HAND_OVERS_RIGHT, HAND_OVERS_WRONG


@number_question(
    title="Your own help desk",
    section="When the model should abstain",
    minutes=4,
    points=2,
    values={
        "log": LOG_CELLS,
        "answered": lambda answers: answers != HANDED_OVER,
        "is_correct": lambda labels, answers: answers == labels,
        "is_fraud": lambda labels: labels == FRAUD,
    },
    returns=Record(SYNONYMS, coverage=Number(), accuracy=Number(), fraud_coverage=Number()),
    hints=[
        "Start with answered = answers != -1. Each number is a share. Which messages is it a share "
        "of?",
        "answers[answered] and labels[answered] keep only the messages that the model answered.",
        "answered[labels == 2] says, for each message about fraud, whether it was answered.",
    ],
    takeaway="The accuracy is high, but the model abstains on most of the messages about fraud.",
)
def hand_over_log(labels: np.ndarray, answers: np.ndarray) -> Data:
    """{log}

    Give the model's coverage, the accuracy that should be reported with it, and its coverage of the
    messages that are really about fraud. Each is a share from 0 to 1.
    """
    answered = answers != -1
    return {
        "coverage": answered.mean(),
        "accuracy": np.mean(answers[answered] == labels[answered]),
        "fraud_coverage": answered[labels == 2].mean(),
    }


@hand_over_log.mistake(HAND_OVERS_RIGHT)
def hand_overs_right(is_correct: np.ndarray, answered: np.ndarray) -> Data:
    return {"accuracy": np.mean(is_correct | ~answered)}


@hand_over_log.mistake(HAND_OVERS_WRONG)
def hand_overs_wrong(is_correct: np.ndarray) -> Data:
    return {"accuracy": is_correct.mean()}


@hand_over_log.mistake(
    "You gave the shares on which the model abstained. Coverage is the share that it answered, so "
    "count the messages where `answers != -1`."
)
def share_handed_over(right: Data) -> Data:
    return {part: 1 - right[part] for part in ("coverage", "fraud_coverage")}


@hand_over_log.mistake(
    "Your fraud_coverage counts only the fraud messages that were answered correctly. Coverage "
    "includes wrong answers too. Among the messages about fraud, count every answer that is not "
    "-1."
)
def fraud_recall(is_correct: np.ndarray, is_fraud: np.ndarray) -> Data:
    return {"fraud_coverage": is_correct[is_fraud].mean()}


@hand_over_log.mistake(
    "Your fraud_coverage counts the messages that were sent to the fraud desk, whatever they were "
    "about. It should count the real fraud messages that got any answer. Keep the rows where "
    "`labels == 2`, and find the share whose answer is not -1."
)
def answered_as_fraud(answers: np.ndarray, is_fraud: np.ndarray) -> Data:
    return {"fraud_coverage": np.sum(answers == FRAUD) / is_fraud.sum()}


@hand_over_log.mistake(
    "Your fraud_coverage is the share of the answered messages that are about fraud. The question "
    "asks for the share of the fraud messages that were answered. Divide by the number of rows "
    "where `labels == 2`."
)
def fraud_among_answered(is_fraud: np.ndarray, answered: np.ndarray) -> Data:
    return {"fraud_coverage": is_fraud[answered].mean()}


@hand_over_log.mistake(
    "Your fraud_coverage is a share of all the messages. Divide by the number that are actually "
    "about fraud."
)
def fraud_among_all(is_fraud: np.ndarray, answered: np.ndarray) -> Data:
    return {"fraud_coverage": np.mean(is_fraud & answered)}
