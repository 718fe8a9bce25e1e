# mypy rejects `key=recalls.get`, and a comment on that line would appear in the solution cell.
# mypy: disable-error-code="arg-type"
from __future__ import annotations

import math

import numpy as np

import course_lib as cl
from courseware.authoring import Data, Number, Record, data_cell, number_question

from ..shared.synonyms import SYNONYMS
from .data import LIMIT, best_within, model_curves, recall_within
from .wording import MODEL

_Curves = dict[str, cl.Sweep]
_TRIAL = data_cell("""
    trial = $my_data
    labels, scores_a, scores_b = trial["labels"], trial["A"], trial["B"]
    print(f"{len(labels)} patients, {labels.sum()} ill")
""")


def _for_their_model(answers: Data, right: Data, curves: _Curves) -> Data:
    return right | {"recall": recall_within(curves[answers["choose_a_model"]["choose"]], LIMIT)}


@number_question(
    title="Choose between two models",
    section="Comparing models",
    minutes=9,
    points=2,
    values={
        "trial": _TRIAL,
        "scores_a": lambda **data: data["A"],
        "scores_b": lambda **data: data["B"],
        "curves": model_curves,
    },
    returns=Record(SYNONYMS, higher_auc=MODEL, choose=MODEL, recall=Number()),
    follows=_for_their_model,
    hints=[
        "Make a sweep for each model. Drawing both ROC curves will help you to compare them.",
        "curve.recall[curve.false_positive_rate <= 0.02] holds the recalls that are possible "
        "within the limit.",
    ],
    takeaway="The curves cross. One model has the higher AUC only because it is better at "
    "false-positive rates above your limit.",
)
def choose_a_model(labels: np.ndarray, scores_a: np.ndarray, scores_b: np.ndarray) -> Data:
    """Two models, A and B, have scored the same patients. The patients are simulated, and in
    homework each student has different ones.

    {trial}

    Your laboratory can accept a false-positive rate of at most 2 %. Within that limit, you want to
    find as many cases as possible. Say which model has the higher AUC (`"A"` or `"B"`), and which
    model you would choose. Then give the highest recall that your chosen model reaches within the
    limit, on these patients.
    """
    curves = {"A": cl.sweep(labels, scores_a), "B": cl.sweep(labels, scores_b)}
    recalls = {name: c.recall[c.false_positive_rate <= 0.02].max() for name, c in curves.items()}
    return {
        "higher_auc": max(curves, key=lambda name: curves[name].roc_auc),
        "choose": max(recalls, key=recalls.get),
        "recall": max(recalls.values()),
    }


@choose_a_model.mistake(
    "You chose the model with the higher AUC. Most of that area comes from false-positive rates "
    "above the limit. Compare the two recalls within the limit."
)
def chooses_by_auc(right: Data, curves: _Curves) -> Data:
    model = right["higher_auc"]
    return {"choose": model, "recall": recall_within(curves[model], LIMIT)}


@choose_a_model.mistake(
    "Your answer fits a false-positive rate of up to 20 %, but the limit is 2 %. Compare "
    "`false_positive_rate` with 0.02, and not with 0.2."
)
def wrong_limit(curves: _Curves) -> Data:
    model, recall = best_within(curves, 0.2)
    return {"choose": model, "recall": recall}


@choose_a_model.mistake(
    "Your recall is what you get with 0.02 as a threshold on the scores, but 0.02 is a limit on "
    "the false-positive rate. In the sweep, select the points whose `false_positive_rate` is at "
    "most 0.02, and take their highest `recall`.",
    accepts=lambda given, curves: any(
        math.isclose(given["recall"], curve.at(LIMIT).recall, abs_tol=0.005)
        for curve in curves.values()
    ),
)
def limit_as_threshold(right: Data, curves: _Curves) -> Data:
    return {"recall": curves[right["choose"]].at(LIMIT).recall}


@choose_a_model.mistake(
    "You gave the recall at threshold 0.5, which ignores the limit. In the sweep, select the "
    "points whose `false_positive_rate` is at most 0.02, and take their highest `recall`."
)
def recall_at_half(right: Data, curves: _Curves) -> Data:
    return {"recall": curves[right["choose"]].at(0.5).recall}


@choose_a_model.mistake(
    "For `higher_auc`, you named the model with the lower AUC. The model with the higher AUC is "
    "not always the better choice, so your two letters may differ. Print the `roc_auc` of each "
    "model's sweep, and compare them."
)
def auc_reversed(right: Data) -> Data:
    return {"higher_auc": right["choose"]}
