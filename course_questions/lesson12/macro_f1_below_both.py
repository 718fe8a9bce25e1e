from __future__ import annotations

import course_lib as cl
from courseware.authoring import AnswerFormatError, Array, Data, Record, example_question

from ..shared.synonyms import SYNONYMS
from .per_class import per_class


def _macro_metrics(answer: Data) -> dict[str, float]:
    if not set(answer["predictions"]) <= set(answer["labels"]):
        raise AnswerFormatError("Each prediction must be a class that some row has as its label.")
    try:
        table = cl.multiclass(answer["labels"], answer["predictions"])
    except ValueError as error:
        raise AnswerFormatError(str(error)) from None
    names = ("precision", "recall", "F1")
    return {f"macro {name}": float(per_class(name.lower(), table).mean()) for name in names}


def _gap(answer: Data) -> float:
    """Return how far macro-F1 lies below the lower of macro precision and macro recall."""
    precision, recall, f1 = _macro_metrics(answer).values()
    return round(min(precision, recall) - f1, 9)


@example_question(
    title="Refute this",
    section="Three averages",
    minutes=5,
    points=2,
    example={"rows": 6},
    draw=lambda rng: {"rows": rng.randint(7, 37)},
    values={"least_gap": 0.2},
    returns=Record(SYNONYMS, labels=Array(), predictions=Array()),
    describe=_macro_metrics,
    hints=[
        "F1 stays near the lower of precision and recall. Can every class have one high and one "
        "low, while neither mean is low?",
        "Two classes are enough. Make one rare, and predict it nearly every time.",
    ],
    takeaway="Each class has a low precision or a low recall, but neither mean is low. So the F1 "
    "of those two means is too high, and cannot replace macro-F1.",
    discussion="Class 0 has precision 1/5 and recall 1. Class 1 has precision 1 and recall 1/5. "
    "Both means are 0.6, yet each class's F1 is 1/3. The colleague's first sentence is true of "
    "each class. But precision is the low metric in one class, and recall is the low metric in the "
    "other.",
)
def macro_f1_below_both(rows: int) -> Data:
    """A colleague says: "F1 lies between precision and recall. So macro-F1 lies between macro
    precision and macro recall."

    Macro precision is the mean of the classes' precisions, and macro recall the mean of their
    recalls. Invent labels and predictions for {sheet:a few}{assigned:exactly {rows}} messages, so
    that macro-F1 is at least {least_gap} below both. Give them as two lists, with whole numbers for
    the classes. Predict each class at least once.
    """
    return {"labels": [0] + [1] * (rows - 1), "predictions": [0] * (rows - 1) + [1]}


@macro_f1_below_both.flaw(
    "One of your classes is never predicted, so its precision is undefined, and so is the mean. "
    "Predict each class at least once.",
    example=([0, 1, 1], [1, 1, 1]),
)
def undefined_precision(answer: Data) -> bool:
    return set(answer["labels"]) != set(answer["predictions"])


@macro_f1_below_both.flaw(
    "Your macro-F1 is not below both macro precision and macro recall. A class's F1 is far below "
    "the mean of its precision and recall only when those two are far apart. Try giving one class "
    "high precision and low recall, and another class the reverse.",
    example=([0, 0, 1, 1], [0, 1, 0, 1]),
)
def not_below(answer: Data) -> bool:
    return _gap(answer) <= 0


@macro_f1_below_both.flaw(
    "Your example refutes the claim, but by less than {least_gap}. The gap grows when each "
    "class's precision and recall are further apart. Try making one class rarer in the labels, "
    "and predicting it more often.",
    example=macro_f1_below_both(3),
)
def gap_too_small(answer: Data, least_gap: float) -> bool:
    return _gap(answer) < least_gap


@macro_f1_below_both.flaw(
    "That does refute the claim, but you were asked for {rows} messages. Add or remove messages "
    "until both lists have that length.",
    example=lambda rows: macro_f1_below_both(rows + 1),
    assigned_only=True,
)
def wrong_size(answer: Data, rows: int) -> bool:
    return len(answer["labels"]) != rows
