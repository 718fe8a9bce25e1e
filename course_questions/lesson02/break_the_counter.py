from __future__ import annotations

from numpy.random import RandomState

from courseware.authoring import Data, Number, Record, Word, code, example_question

from .boxes import BOX_NAMES

_BOX = Word(*BOX_NAMES, synonyms={name: box for box, name in BOX_NAMES.items()})
_COUNTER_CELL = code("""
    def suspect_counter(labels, predictions):
        tp = fn = fp = tn = 0
        for label, prediction in zip(labels, predictions):
            if prediction == 1 and label == 1:
                tp += 1
            elif prediction == 1:
                fp += 1
            elif prediction != 0 and label == 1:
                fn += 1
            else:
                tn += 1
        return {"tp": tp, "fn": fn, "fp": fp, "tn": tn}
""")


def _draw(rng: RandomState) -> Data:
    """Return the codes of the two classes, and a bug: the box `lost` is `counted_as` another."""
    # With 1 and 0 for everyone, there would be only twelve answers.
    ill, healthy = rng.choice(range(2, 10), 2, replace=False)
    lost, counted_as = rng.choice([*BOX_NAMES], 2, replace=False)
    return {"ill": ill, "healthy": healthy, "lost": lost, "counted_as": counted_as}


def _patient_in(box: str, ill: int, healthy: int) -> tuple[int, int]:
    """Return the label and prediction that belong in this box."""
    return (ill if box in ("tp", "fn") else healthy), (ill if box in ("tp", "fp") else healthy)


def _own_counter(ill: int, healthy: int, lost: str, counted_as: str, unaffected: list[str]) -> str:
    """Return a counter whose third branch never runs, since an earlier one takes its patients."""
    first, second = unaffected
    (label, prediction), (label_1, prediction_1), (label_2, prediction_2) = (
        _patient_in(box, ill, healthy) for box in (lost, first, second)
    )
    other = {ill: healthy, healthy: ill}
    # The correct branch has a != too, in the other place, so that the bug does not stand out.
    if label in (label_1, label_2):
        correct = f"label != {other[label_2]} and prediction == {prediction_2}"
        unreachable = f"label == {label} and prediction != {prediction}"
    else:
        correct = f"label == {label_2} and prediction != {other[prediction_2]}"
        unreachable = f"label != {label} and prediction == {prediction}"
    return f"""\
```python
def suspect_counter(labels, predictions):
    tp = fn = fp = tn = 0
    for label, prediction in zip(labels, predictions):
        if label == {label_1} and prediction == {prediction_1}:
            {first} += 1
        elif {correct}:
            {second} += 1
        elif {unreachable}:
            {lost} += 1
        else:
            {counted_as} += 1
    return {{"tp": tp, "fn": fn, "fp": fp, "tn": tn}}
```"""


@example_question(
    title="Find the bug",
    section="The same, in code",
    minutes=7,
    points=2,
    example={"ill": 1, "healthy": 0, "lost": "fn", "counted_as": "tn"},
    draw=_draw,
    values={
        "counter_cell": _COUNTER_CELL,
        "own_counter": _own_counter,
        "unaffected": lambda lost, counted_as: [
            box for box in BOX_NAMES if box not in (lost, counted_as)
        ],
    },
    returns=Record(label=Number(), prediction=Number(), counted_as=_BOX),
    hints=[
        "There are only four kinds of patient. {sheet:Try each kind, as in suspect_counter([1], "
        "[1]).}{assigned:Follow each kind through the conditions.}",
        "Can {sheet:the line that adds to fn}{assigned:each of the four lines that add 1} ever "
        "run? If not, which line counts those patients?",
    ],
    takeaway="The third condition is wrong, but the final else counts every patient that is left. "
    "So a correct total does not prove that each count is correct.",
    discussion="The third condition should have `prediction == 0`. As it is written, no patient "
    "can reach that branch and meet its condition. So every miss reaches the final `else`, and is "
    "counted as a true negative.",
)
def break_the_counter(ill: int, healthy: int, lost: str, counted_as: str) -> Data:
    """{assigned:A clinic's records write ill as {ill} and healthy as {healthy}, in both labels and
    predictions. Ill is positive.} The four counts from this function always add up to the number of
    patients, so its author trusts it. But the function has a bug{sheet: that can make a model look
    better than it is}.

    {sheet:{counter_cell}}{assigned:{own_counter}}

    One patient is enough to show the bug. Give that patient's label and prediction, each {ill} or
    {healthy}. Then give the outcome that this code wrongly counts for the patient (`"tp"`, `"fn"`,
    `"fp"` or `"tn"`).
    """
    label, prediction = _patient_in(lost, ill, healthy)
    return {"label": label, "prediction": prediction, "counted_as": counted_as}


@break_the_counter.flaw(
    "Your label or prediction is not one of the two classes. You do not need an unusual value to "
    "show the bug. Use only {ill} (ill) and {healthy} (healthy).",
    example=lambda right, ill, healthy: right | {"label": max(ill, healthy) + 1},
)
def not_binary(row: Data, ill: int, healthy: int) -> bool:
    return not {row["label"], row["prediction"]} <= {ill, healthy}


@break_the_counter.flaw(
    "The function counts that patient correctly. There are only four kinds of patient. Follow each "
    "kind through the conditions, from the top.",
    example=lambda ill, healthy, unaffected: (
        *_patient_in(unaffected[1], ill, healthy),
        unaffected[1],
    ),
)
def counted_rightly(row: Data, right: Data) -> bool:
    return (row["label"], row["prediction"]) != (right["label"], right["prediction"])


@break_the_counter.flaw(
    "You found the right patient, but {lost} is where they should be counted. The question asks "
    "where this code does count them. Follow the patient through the conditions, from the top, "
    "and give the count that goes up.",
    example=lambda right, lost: right | {"counted_as": lost},
)
def box_it_belongs_in(row: Data, lost: str) -> bool:
    return row["counted_as"] == lost


@break_the_counter.flaw(
    "You found the right patient, but {sheet:the count that you named needs a prediction of "
    "1}{assigned:they do not meet the condition for the count that you named}. Test each "
    "condition on their label and prediction, from the top. If none is true, the `else` branch "
    "counts them.",
    example=lambda right, unaffected: right | {"counted_as": unaffected[0]},
)
def wrong_branch(row: Data, counted_as: str) -> bool:
    return row["counted_as"] != counted_as
