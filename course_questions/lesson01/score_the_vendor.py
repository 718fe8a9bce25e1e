from __future__ import annotations

import numpy as np
from numpy.random import RandomState

from courseware.authoring import Data, Number, Record, data_cell, number_question
from courseware.practice.problem import Problem
from courseware.practice.writing import answer, gives

from ..scenarios import Scenario
from ..shared.drills import draw_counts, predicted_rows
from ..shared.synonyms import SYNONYMS
from .accuracy import accuracy

_TRIAL = data_cell("""
    trial = $my_data
    labels, predictions = trial["labels"], trial["predictions"]
    print(f"{len(labels)} patients")
""")


@number_question(
    title="Test a vendor's model",
    section="Real patients",
    minutes=7,
    points=2,
    values={"trial": _TRIAL},
    returns=Record(SYNONYMS, vendor=Number(), baseline=Number(), found=Number()),
    digits=3,
    hints=[
        "Your accuracy function works for both models. What does always-healthy predict?",
        "np.zeros(len(labels)) gives the predictions of always-healthy. predictions[labels == 1] "
        "selects the vendor's predictions for the ill patients.",
    ],
    takeaway="The advertisement is true, but calling everyone healthy is even more accurate.",
    needs=["accuracy"],
)
def score_the_vendor(labels: np.ndarray, predictions: np.ndarray) -> Data:
    """A vendor (a company that sells models) advertises a model that is "over 93 % accurate", and
    lets you try it on your own patients. The patients are simulated, and in homework each student
    has different ones.

    {trial}

    Give the accuracy of the vendor's model, the accuracy of always-healthy on the same patients,
    and the number of ill patients that the vendor's model found. You can write code in place of
    each `...`.
    """
    return {
        "vendor": accuracy(labels, predictions),
        "baseline": np.sum(labels == 0) / len(labels),
        "found": np.sum(predictions[labels == 1]),
    }


@score_the_vendor.mistake(
    "Your baseline is the share of patients who are ill, but always-healthy is wrong about those "
    "patients. Calculate the share of `labels` that are 0."
)
def prevalence_as_baseline(labels: np.ndarray) -> Data:
    return {"baseline": labels.mean()}


@score_the_vendor.mistake(
    "Your baseline is the share of {items} that the vendor's model does not flag. But the "
    "baseline ignores that model, and depends only on the labels. Calculate the share {who} "
    "really are {negative}."
)
def baseline_from_predictions(predictions: np.ndarray) -> Data:
    return {"baseline": 1 - predictions.mean()}


@score_the_vendor.mistake(
    "Your baseline, 0.999, is the one for the lesson's town. These patients have a different "
    "prevalence. Calculate the share of your own `labels` that are 0."
)
def lesson_baseline() -> Data:
    return {"baseline": 0.999}


@score_the_vendor.mistake(
    "You gave 0.93, which is only what the vendor claims. Measure the accuracy on your own "
    "patients, by passing `labels` and `predictions` to your `accuracy` function."
)
def as_advertised() -> Data:
    return {"vendor": 0.93}


@score_the_vendor.mistake(
    "You gave the share of {the_positives} {who} were found, but the question asks how many. "
    "Count the {items} {who} are both {positive} and flagged."
)
def found_as_share(labels: np.ndarray, predictions: np.ndarray) -> Data:
    return {"found": predictions[labels == 1].mean()}


@score_the_vendor.mistake(
    "You counted {everyone} {who} was flagged. A case is found only if the {item} is {positive} "
    "too. Leave the false alarms out of your count."
)
def flagged_as_found(predictions: np.ndarray) -> Data:
    return {"found": predictions.sum()}


@score_the_vendor.mistake(
    "You counted every right answer, including those for healthy patients. A case found is an ill "
    "patient who was flagged. Count the patients whose label and prediction are both 1."
)
def right_answers_as_found(labels: np.ndarray, predictions: np.ndarray) -> Data:
    return {"found": np.sum(labels == predictions)}


@score_the_vendor.mistake(
    "You counted {everyone} {who} is {positive}. A case is found only if the model flagged it "
    "too. Leave the misses out of your count."
)
def ill_as_found(labels: np.ndarray) -> Data:
    return {"found": labels.sum()}


@score_the_vendor.drill("A model against the baseline", section="A test that works")
def drill(rng: RandomState, s: Scenario) -> Problem | None:
    tp, fn, fp, tn = draw_counts(rng)
    if fp == tp:  # The model would be just as accurate as the baseline.
        return None
    total = tp + fn + fp + tn
    return Problem(
        numbers=predicted_rows(tp, fn, fp, tn),
        mistakes=[
            "baseline_from_predictions",
            "found_as_share",
            "flagged_as_found",
            "ill_as_found",
        ],
        reworded={
            "prevalence_as_baseline": s.say(
                "Your second number is the share {who} are {positive}, but the baseline is wrong "
                "about those. Calculate the share {who} are {negative}."
            )
        },
        statement=[
            f"A vendor supplied the model. Of {total:,} {s.items}, {tp + fn} are {s.positive}. The "
            f"model flags {tp + fp} {s.items}, and {fp} of those flags are false alarms.",
            "What is the model’s accuracy? What is the accuracy of the baseline that calls every "
            f"{s.item} {s.negative}? And how many {s.positives} does the model find?",
        ],
        boxes=["The vendor’s accuracy", "The baseline’s accuracy", "Number found"],
        steps=[
            f"The model finds {tp + fp} − {fp} = {tp}, so it misses {tp + fn} − {tp} = {fn}.",
            f"It makes {fn} + {fp} = {fn + fp} mistakes, so its accuracy is {tp + tn} / {total:,} "
            f"{gives((tp + tn) / total)}.",
            f"The baseline is wrong only about the {tp + fn} {s.positives}, so its accuracy is "
            f"{fp + tn} / {total:,} {gives((fp + tn) / total)}.",
            f"The baseline is {'more' if fp > tp else 'less'} accurate. The baseline finds no "
            f"cases, and the model finds {answer(tp)}.",
        ],
    )
