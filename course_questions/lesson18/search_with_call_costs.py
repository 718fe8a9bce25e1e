from __future__ import annotations

import numpy as np

import course_lib as cl
from courseware.authoring import Data, Number, Record, number_question

from ..shared.synonyms import SYNONYMS
from .data import FOLDS, GRID, INVOICES, NEEDS_PACKAGES, PACKAGES, call_costs, unseen_scores


def _cheapest(costs: np.ndarray) -> Data:
    return {"threshold": GRID[costs.argmin()], "cost": costs.min()}


@number_question(
    title="Search with your own costs",
    section="Tuning the threshold",
    minutes=10,
    points=2,
    packages=PACKAGES,
    values={
        "needs_packages": NEEDS_PACKAGES,
        "invoices": INVOICES,
        "scores": unseen_scores,
        "costs": lambda past_labels, scores, call_cost, miss_cost: call_costs(
            past_labels, scores, call_cost, miss_cost
        ),
    },
    returns=Record(SYNONYMS, threshold=Number(), cost=Number()),
    hints=[
        "Which of the four outcomes lead to a call? Write a cost function of the labels, the "
        "predictions and pos_label.",
        "make_scorer needs to know that a lower result is better, and which class is positive.",
        "After fitting, look at the search's best_threshold_ and best_score_. Check that you pass "
        "cv=KFold(5), because a plain cv=5 makes different folds.",
    ],
    takeaway="A scorer can use any cost that you can compute from the labels and the predictions.",
    worked="""
        import pandas as pd
        from sklearn.linear_model import LogisticRegression
        from sklearn.metrics import make_scorer
        from sklearn.model_selection import KFold, TunedThresholdClassifierCV
        from sklearn.pipeline import make_pipeline
        from sklearn.preprocessing import StandardScaler


        def cost(labels, predictions, pos_label):
            table = cl.confusion(labels == pos_label, predictions == pos_label)
            return call_cost * (table.tp + table.fp) + miss_cost * table.fn


        X = pd.DataFrame(past)
        y = X.pop("outcome")
        search = TunedThresholdClassifierCV(
            make_pipeline(StandardScaler(), LogisticRegression()),
            scoring=make_scorer(cost, greater_is_better=False, pos_label="late"),
            thresholds=np.arange(1, 10) / 10,
            cv=KFold(5),
        ).fit(X, y)
        search_with_call_costs = {"threshold": search.best_threshold_, "cost": -search.best_score_}
    """,
)
def search_with_call_costs(costs: np.ndarray) -> Data:
    """{invoices}

    {needs_packages}

    Every flagged invoice leads to a call, which costs `call_cost` whether or not the invoice would
    have been late. A late invoice that is not flagged costs `miss_cost`.

    Run `TunedThresholdClassifierCV` on `past` with these costs. Use a pipeline of
    `StandardScaler()` and `LogisticRegression()` with no calibration, and the thresholds 0.1, 0.2,
    …, 0.9. Pass `cv=KFold(5)`, with `KFold` from `sklearn.model_selection`. Give the best threshold
    on the probability of "late", and its mean cost for one fold.
    """
    return _cheapest(costs)


@search_with_call_costs.mistake(
    'Your threshold applies to the probability of "paid", but the question asks about "late". '
    'Pass `pos_label="late"` to `make_scorer`.'
)
def no_pos_label(right: Data) -> Data:
    return {"threshold": round(1 - right["threshold"], 1)}


@search_with_call_costs.mistake(
    "You gave the threshold with the highest cost. A search maximises its scorer, unless you say "
    "that lower is better. Pass `greater_is_better=False` to `make_scorer`."
)
def maximises_the_cost(costs: np.ndarray) -> Data:
    return {"threshold": GRID[costs.argmax()], "cost": costs.max()}


@search_with_call_costs.mistake(
    "Your cost function counts a call only for a false alarm. A true positive leads to a call "
    "too. Multiply `call_cost` by tp + fp."
)
def true_positives_are_free(
    past_labels: np.ndarray, scores: np.ndarray, call_cost: int, miss_cost: int
) -> Data:
    tables = (cl.confusion_at(past_labels, scores, threshold) for threshold in GRID)
    totals = [table.cost(fn_cost=miss_cost, fp_cost=call_cost) for table in tables]
    return _cheapest(np.array(totals) / FOLDS)


@search_with_call_costs.mistake(
    "Your cost is negative. The scorer adds the minus sign only so that the search can maximise. "
    "Give `best_score_` without its minus sign."
)
def keeps_the_minus_sign(right: Data) -> Data:
    return {"cost": -right["cost"]}
