from __future__ import annotations

import numpy as np

import course_lib as cl
from courseware.authoring import Data, Number, Record, Word, data_cell, number_question

from ..shared.data import split_rows
from ..shared.synonyms import SYNONYMS
from .data import scored_patients

_METRICS = ("accuracy", "precision", "recall")
_WHICH_IS_HIGH = (
    "Calculate the three metrics for a model that flags nobody, and choose the one that is still "
    "high."
)


@number_question(
    title="The metric that looks too good",
    section="A trained model",
    minutes=9,
    points=2,
    values={"seed_cell": data_cell('my_seed = $my_data["seed"]'), "my_seed": lambda seed: seed},
    returns=Record(
        SYNONYMS, accuracy=Number(), precision=Number(), recall=Number(), flattering=Word(*_METRICS)
    ),
    hints=[
        "Follow the lesson's steps: make the data, split it, fit the model on the training set, "
        "and score the validation set.",
        ".split() gives train, validation and test. Each has .features and .labels. "
        "model.scores(validation.features) gives the scores.",
        "cl.confusion_at(validation.labels, scores) has all three metrics as attributes. Which "
        "metric would be nearly as high for always-healthy?",
    ],
    takeaway="The always-healthy model has an accuracy of 0.95 here, so a high accuracy says "
    "little about your model.",
)
def flattering_measure(my_seed: int) -> Data:
    """`cl.datasets.synthetic(rows, prevalence=..., seed=...)` makes a data set of invented
    patients, which you can use just like the real one. The same seed always gives the same
    patients, and in homework each student has a different seed.

    {seed_cell}

    1. Make 4,000 patients with a prevalence of 5 %, using `my_seed`. Divide them into three sets by
       calling `.split()` with no arguments.
    2. Fit a logistic regression on the training set, with `cl.fit_logistic(features, labels)`.
    3. Calculate the model's accuracy, precision and recall on the validation set, at threshold 0.5.
    4. Name the *flattering* metric, which makes the model look good only because so few patients
       are ill: `"accuracy"`, `"precision"` or `"recall"`.

    {sheet:Keep the validation labels and scores as `labels` and `scores`, since the next two
    questions use them.}
    """
    train, validation, test = cl.datasets.synthetic(4000, prevalence=0.05, seed=my_seed).split()
    model = cl.fit_logistic(train.features, train.labels)
    labels, scores = validation.labels, model.scores(validation.features)
    table = cl.confusion_at(labels, scores, 0.5)
    return {
        "accuracy": table.accuracy,
        "precision": table.precision,
        "recall": table.recall,
        "flattering": "accuracy",
    }


def _measured(data: Data, split: str) -> Data:
    table = cl.confusion_at(*split_rows(data, split))
    return {name: getattr(table, name) for name in _METRICS}


@flattering_measure.mistake(
    "Your precision and recall are swapped. That happens if the labels and predictions are passed "
    "in the wrong order. Check that the labels come first in `cl.confusion`, and that each "
    "number is under its own name."
)
def precision_recall_swapped(right: Data) -> Data:
    return {"precision": right["recall"], "recall": right["precision"]}


@flattering_measure.mistake(
    "Your metrics come from the training set. The model learned from those patients, so they can "
    "make it look too good. Score `validation.features`, and compare with `validation.labels`."
)
def measured_on_training_rows(**data: np.ndarray) -> Data:
    return _measured(data, "train")


@flattering_measure.mistake(
    "Your metrics come from the test set, but the question asks for the validation set. "
    "`.split()` gives the training, validation and test sets, in that order. Use the second one."
)
def measured_on_test_rows(**data: np.ndarray) -> Data:
    return _measured(data, "test")


@flattering_measure.mistake(
    "Those are the metrics for seed 0, which is the default. Pass seed=my_seed to synthetic."
)
def default_seed() -> Data:
    return _measured(scored_patients(0), "validation")


@flattering_measure.mistake(
    "You named precision, but a rare disease makes precision lower, and not higher. "
    + _WHICH_IS_HIGH
)
def picks_precision() -> Data:
    return {"flattering": "precision"}


@flattering_measure.mistake(
    "You named recall, but it is the lowest of the three metrics here, so it does not make the "
    f"model look good. {_WHICH_IS_HIGH}"
)
def picks_recall() -> Data:
    return {"flattering": "recall"}


@flattering_measure.mistake(
    "Those are the metrics for the lesson's thyroid patients. This question is about patients of "
    "your own. Make them with cl.datasets.synthetic, and repeat the steps."
)
def thyroid_patients() -> Data:
    table = cl.Confusion(tp=22, fn=16, fp=5, tn=748)  # The lesson's validation set, at 0.5.
    return {name: getattr(table, name) for name in _METRICS}
