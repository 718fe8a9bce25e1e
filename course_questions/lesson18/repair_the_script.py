from __future__ import annotations

import numpy as np

from courseware.authoring import Data, number_question

from .data import ERROR_COUNTS, INVOICES, NEEDS_PACKAGES, PACKAGES, error_counts, new_scores

_SCRIPT = """\
```python
X, X_new = pd.DataFrame(past), pd.DataFrame(new)
y, y_new = X.pop("outcome"), X_new.pop("outcome")  # pop removes a column, and returns it.
model = FixedThresholdClassifier(LogisticRegression(), threshold=0.2)
model.fit(StandardScaler().fit_transform(X), y)
predictions = model.predict(StandardScaler().fit_transform(X_new))
```"""


def _rescaled_scores(past: np.ndarray, past_labels: np.ndarray, new: np.ndarray) -> np.ndarray:
    """Return the scores of new invoices that were standardised by a scaler of their own."""
    standard = (new - new.mean(axis=0)) / new.std(axis=0)
    return new_scores(past, past_labels, standard * past.std(axis=0) + past.mean(axis=0))


@number_question(
    title="Repair a script",
    section="Setting the threshold",
    minutes=10,
    points=2,
    packages=PACKAGES,
    values={
        "needs_packages": NEEDS_PACKAGES,
        "invoices": INVOICES,
        "script": _SCRIPT,
        "scores": new_scores,
        "rescaled": _rescaled_scores,
    },
    returns=ERROR_COUNTS,
    rounding="exact",
    hints=[
        "Count the invoices that the script flags. Is that number plausible for such a low "
        "threshold?",
        "Suppose that the firm predicts one invoice at a time. What would the last line do to that "
        "invoice's features?",
    ],
    takeaway="A pipeline with a named positive class prevents both bugs.",
    discussion='Without `pos_label`, the threshold applied to "paid". The script also fitted a '
    "second scaler on the new invoices. Their amounts and days to pay are higher than in the "
    "past, and the second scaler removed that difference before the model could use it.",
    worked="""
        import pandas as pd
        from sklearn.linear_model import LogisticRegression
        from sklearn.model_selection import FixedThresholdClassifier
        from sklearn.pipeline import make_pipeline
        from sklearn.preprocessing import StandardScaler

        X, X_new = pd.DataFrame(past), pd.DataFrame(new)
        y, y_new = X.pop("outcome"), X_new.pop("outcome")
        pipeline = make_pipeline(StandardScaler(), LogisticRegression())
        model = FixedThresholdClassifier(pipeline, threshold=0.2, pos_label="late").fit(X, y)
        table = cl.confusion(y_new == "late", model.predict(X_new) == "late")
        repair_the_script = {"missed": table.fn, "false_alarms": table.fp}
    """,
)
def repair_the_script(new_labels: np.ndarray, scores: np.ndarray) -> Data:
    """{invoices}

    {needs_packages}

    This script should fit a logistic regression on the rescaled `past` invoices. It should then
    flag each `new` invoice whose probability of being late is at least 0.2. With the right imports
    it runs without an error, but it has two bugs. A scaler's `fit_transform` learns the scale of
    each column, and then rescales the columns.

    {script}

    Repair the script, without adding calibration. How many misses and false alarms does the
    repaired model have on `new`?
    """
    return error_counts(new_labels, scores >= 0.2)


@repair_the_script.mistake(
    "Your counts are those of the script as it was given, with both bugs. Unless you name a "
    'positive class, the threshold applies to "paid", which comes last in alphabetical order. '
    "Start by setting `pos_label` in `FixedThresholdClassifier`."
)
def both_bugs(new_labels: np.ndarray, rescaled: np.ndarray) -> Data:
    return error_counts(new_labels, 1 - rescaled < 0.2)


@repair_the_script.mistake(
    'Your threshold still applies to the probability of "paid", which scikit-learn takes as the '
    'positive class by default. Pass `pos_label="late"` to `FixedThresholdClassifier`.'
)
def no_pos_label(new_labels: np.ndarray, scores: np.ndarray) -> Data:
    return error_counts(new_labels, 1 - scores < 0.2)


@repair_the_script.mistake(
    "Your new invoices were still rescaled with their own scale, but the model learned with the "
    "scale of the past invoices. Fit one scaler on `X`, and call only its `transform` on `X_new`."
)
def second_scaler(new_labels: np.ndarray, rescaled: np.ndarray) -> Data:
    return error_counts(new_labels, rescaled >= 0.2)


@repair_the_script.mistake(
    "Those are the mistakes at a threshold of 0.5. Check that you call predict on the model that "
    "has the firm's threshold."
)
def default_threshold(new_labels: np.ndarray, scores: np.ndarray) -> Data:
    return error_counts(new_labels, scores >= 0.5)
