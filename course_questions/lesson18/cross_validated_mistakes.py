from __future__ import annotations

import numpy as np

from courseware.authoring import Data, number_question

from .data import (
    ERROR_COUNTS,
    FOLDS,
    INVOICES,
    NEEDS_PACKAGES,
    PACKAGES,
    error_counts,
    new_scores,
    unseen_scores,
)


@number_question(
    title="Cross-validate a threshold",
    section="Calibrating the scores",
    minutes=8,
    points=2,
    packages=PACKAGES,
    values={"needs_packages": NEEDS_PACKAGES, "invoices": INVOICES, "scores": unseen_scores},
    returns=ERROR_COUNTS,
    rounding="exact",
    hints=[
        "By default, cross_val_predict returns predictions at a threshold of 0.5. Which of its "
        "arguments makes it return probabilities?",
        'The columns of probabilities are in alphabetical order. Compare the column for "late" '
        "with the threshold, and then count with cl.confusion.",
        "Check that you pass cv=KFold(5). A plain cv=5 makes different folds.",
    ],
    takeaway="With probabilities from cross-validation, you can try any threshold without "
    "touching the test set.",
    worked="""
        import pandas as pd
        from sklearn.linear_model import LogisticRegression
        from sklearn.model_selection import KFold, cross_val_predict
        from sklearn.pipeline import make_pipeline
        from sklearn.preprocessing import StandardScaler

        X = pd.DataFrame(past)
        y = X.pop("outcome")
        pipeline = make_pipeline(StandardScaler(), LogisticRegression())
        probabilities = cross_val_predict(pipeline, X, y, cv=KFold(5), method="predict_proba")
        table = cl.confusion(y == "late", probabilities[:, 0] >= 0.3)
        cross_validated_mistakes = {"missed": table.fn, "false_alarms": table.fp}
    """,
)
def cross_validated_mistakes(past_labels: np.ndarray, scores: np.ndarray) -> Data:
    """{invoices}

    {needs_packages}

    The firm plans to flag an invoice when its probability of being late is at least 0.3. Count the
    misses and false alarms of that rule on `past`, by cross-validation.

    Use a pipeline of `StandardScaler()` and `LogisticRegression()`, with no calibration. Pass
    `cv=KFold(5)`, which makes five folds of consecutive rows. `KFold` is in
    `sklearn.model_selection`.
    """
    return error_counts(past_labels, scores >= 0.3)


@cross_validated_mistakes.mistake(
    'You compared the probability of "paid" with the threshold. The columns of probabilities are '
    'in alphabetical order, so "late" comes first. Use column 0.'
)
def other_column(past_labels: np.ndarray, scores: np.ndarray) -> Data:
    return error_counts(past_labels, 1 - scores >= 0.3)


@cross_validated_mistakes.mistake(
    'Your counts are for a threshold of 0.5, which `predict` uses. Pass `method="predict_proba"` '
    'to `cross_val_predict`, and compare the column for "late" with 0.3.'
)
def default_threshold(past_labels: np.ndarray, scores: np.ndarray) -> Data:
    return error_counts(past_labels, scores >= 0.5)


@cross_validated_mistakes.mistake(
    "You scored the invoices with a model that was fitted on all of them. Each invoice needs a "
    "score from a model that has not seen it. Try cross_val_predict."
)
def fitted_on_the_same_rows(past: np.ndarray, past_labels: np.ndarray) -> Data:
    return error_counts(past_labels, new_scores(past, past_labels, past) >= 0.3)


@cross_validated_mistakes.mistake(
    'Your two counts have changed places. The positive class is "late", and it comes first in '
    "scikit-learn's confusion matrix. Take the misses from the invoices that were late and not "
    "flagged."
)
def other_class_positive(right: Data) -> Data:
    return {"missed": right["false_alarms"], "false_alarms": right["missed"]}


def _in_last_fold(labels: np.ndarray, flagged: np.ndarray) -> Data:
    return error_counts(np.split(labels, FOLDS)[-1], np.split(flagged, FOLDS)[-1])


@cross_validated_mistakes.mistake(
    "Those are the mistakes of the last fold only. Each invoice is tested in just one fold, so "
    "every fold counts. Check whether your loop adds to the counts or overwrites them.",
    accepts=lambda given, expected, past_labels, scores: (
        given in (expected, _in_last_fold(past_labels, scores >= 0.5))
    ),
)
def last_fold_only(past_labels: np.ndarray, scores: np.ndarray) -> Data:
    return _in_last_fold(past_labels, scores >= 0.3)
