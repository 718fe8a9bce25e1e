from __future__ import annotations

from collections.abc import Iterator

from numpy.random import RandomState

from courseware.authoring import Case, function_question, pick
from courseware.practice.problem import Problem
from courseware.practice.writing import gives, number, percent

from ..scenarios import Scenario
from ..shared.random_cases import random_probabilities


def _cases(rng: RandomState) -> Iterator[Case]:
    plain = [(0.8, 0.1, 0.2, 0.1), (0.9, 0.05, 0.01, 0.02), (1, 0, 0.1, 0.1), (0.7, 0.2, 0.3, 0)]
    edges = [(0, 1, 0.5, 0.25), (0.6, 0.3, 1, 0.4)]
    drawn = rng.uniform(0.01, [1, 1, 1, 0.49], size=(10, 4)).round(2)
    for case in (*plain, *edges, *drawn):
        yield dict(zip(("recall", "false_positive_rate", "prevalence", "wrong"), case, strict=True))


def _draw(rng: RandomState) -> Case:
    recall, false_positive_rate, prevalence, wrong = random_probabilities(rng, 4)
    return {
        "recall": recall,
        "false_positive_rate": false_positive_rate,
        "prevalence": prevalence or 0.001,
        "wrong": round(0.49 * wrong, 3),
    }


@function_question(
    title="A real model, and wrong labels",
    section="Wrong labels and rare positives",
    minutes=6,
    points=2,
    cases=_cases,
    draw=_draw,
    values={  # The shares of all rows that are labelled positive, rightly and wrongly.
        "real": lambda prevalence, wrong: prevalence * (1 - wrong),
        "false": lambda prevalence, wrong: (1 - prevalence) * wrong,
    },
    hints=[
        "Measured recall is the share of the rows labelled positive that the model flags. Two "
        "kinds of row have that label. What share of all rows is each kind?",
        "They are positives whose label was kept, and negatives whose label was flipped. How "
        "often does the model flag each kind?",
        "Multiply each kind's share by the rate at which it is flagged. Add the two, and divide "
        "by the two shares together.",
    ],
    takeaway="The measured recall is a weighted average of the true recall and the FPR. When "
    "positives are rarer, it is nearer to the FPR.",
)
def recall_on_noisy_labels(
    recall: float, false_positive_rate: float, prevalence: float, wrong: float
) -> float:
    """A model is scored against a large test set whose labels are sometimes wrong. Write
    `recall_on_noisy_labels`, which returns the recall that we should expect to *measure*.

    - `recall` and `false_positive_rate` are the model's true rates, each from 0 to 1.
    - `prevalence` is the share of rows that is truly positive. It is above 0.
    - Each label is flipped with chance `wrong`, whatever its class and whatever the model says.
      That chance is below 0.5, and may be 0.
    """
    real = prevalence * (1 - wrong)
    false = (1 - prevalence) * wrong
    return (real * recall + false * false_positive_rate) / (real + false)


@recall_on_noisy_labels.mistake(
    "Your result is what a perfect model would get. This one misses some real positives, and "
    "flags some negatives. Among the rows labelled positive, multiply the real positives by the "
    "true recall, and the real negatives by the false-positive rate."
)
def perfect_model(prevalence: float, wrong: float) -> float:
    return recall_on_noisy_labels(1, 0, prevalence, wrong)


@recall_on_noisy_labels.mistake(
    "You counted every negative that is labelled positive as a miss. But the model flags some of "
    "those rows, and they then count as found. Multiply those rows by the false-positive rate, "
    "and add them to the rows found."
)
def false_labels_never_flagged(**case: float) -> float:
    return recall_on_noisy_labels(**case | {"false_positive_rate": 0})


@recall_on_noisy_labels.mistake(
    "You counted the wrongly labelled negatives that the model does not flag, but recall counts "
    "the rows that it flags. Multiply those negatives by `false_positive_rate`, and not by 1 "
    "minus that rate."
)
def specificity_for_false_alarms(false_positive_rate: float, **case: float) -> float:
    return recall_on_noisy_labels(**case, false_positive_rate=1 - false_positive_rate)


@recall_on_noisy_labels.mistake(
    "Your result is the share of all rows that is both flagged and labelled positive. Recall is a "
    "share of the rows labelled positive. Divide by their share: the positives whose label was "
    "kept, plus the negatives whose label was flipped."
)
def not_a_share_of_the_labelled(right: float, real: float, false: float) -> float:
    return right * (real + false)


@recall_on_noisy_labels.mistake(
    "You divided by the share of real positives, but whoever measures the recall sees only the "
    "labels. Divide by the share labelled positive: the positives whose label was kept, plus the "
    "negatives whose label was flipped."
)
def over_true_positives(right: float, real: float, false: float, prevalence: float) -> float:
    return right * (real + false) / prevalence


@recall_on_noisy_labels.mistake(
    "Your result flips only the labels of the negatives. Some real positives are also labelled "
    "negative, so the measured recall does not count them. Multiply `prevalence` by the chance "
    "that a label is kept."
)
def positives_never_flipped(
    recall: float, false_positive_rate: float, prevalence: float, false: float
) -> float:
    return (prevalence * recall + false * false_positive_rate) / (prevalence + false)


@recall_on_noisy_labels.mistake(
    "You took `wrong` as the share of all rows that is flipped to positive. Only a negative row "
    "can be flipped that way, so multiply `wrong` by the share of rows that is negative."
)
def false_labels_from_all_rows(
    recall: float, false_positive_rate: float, real: float, wrong: float
) -> float:
    return (real * recall + wrong * false_positive_rate) / (real + wrong)


@recall_on_noisy_labels.mistake(
    "Your result treats the two classes as the same size. The wrong positive labels come from the "
    "negatives, so it matters how many of those there are. Weight the positives by `prevalence`, "
    "and the negatives by `1 - prevalence`."
)
def prevalence_left_out(**case: float) -> float:
    return recall_on_noisy_labels(**case | {"prevalence": 0.5})


@recall_on_noisy_labels.mistake(
    "You lowered the recall by the share of labels that is wrong. But among the rows labelled "
    "positive, the share that is wrong can be far larger. Start by counting those rows: the "
    "positives whose label was kept, and the negatives whose label was flipped."
)
def scales_the_recall(recall: float, wrong: float) -> float:
    return recall * (1 - wrong)


@recall_on_noisy_labels.mistake(
    "You gave the true recall. The measured one is taken over the rows labelled positive, and "
    "some of those are really negative. Start by counting those rows: the positives whose label "
    "was kept, and the negatives whose label was flipped."
)
def true_recall(recall: float) -> float:
    return recall


@recall_on_noisy_labels.drill("Recall against wrong labels")
def drill(rng: RandomState, s: Scenario) -> Problem:
    recall, rate = pick(rng, 0.7, 0.8, 0.9), pick(rng, 0.05, 0.1, 0.2)
    prevalence, wrong = pick(rng, 0.02, 0.05, 0.1, 0.2), pick(rng, 0.02, 0.05, 0.1)
    positives = round(10_000 * prevalence)
    real, false = round(positives * (1 - wrong)), round((10_000 - positives) * wrong)
    found = real * recall + false * rate
    return Problem(
        numbers={
            "recall": recall,
            "false_positive_rate": rate,
            "prevalence": prevalence,
            "wrong": wrong,
        },
        mistakes=[
            "perfect_model",
            "false_labels_never_flagged",
            "scales_the_recall",
            "true_recall",
        ],
        statement=[
            f"Its true recall is {recall}, and its true false-positive rate {rate}. It is tested "
            f"on 10,000 {s.items}, of which {positives:,} are really {s.positive}. In each class, "
            f"{percent(wrong)} of the labels are wrong, at random.",
            "What recall should you expect to measure against these labels?",
        ],
        boxes=["Measured recall"],
        steps=[
            f"Of the {s.positives}, {positives:,} × {number(1 - wrong)} = {real:,} keep their "
            f"label. Of the {s.negatives}, {10_000 - positives:,} × {wrong} = {false} are wrongly "
            f"labelled {s.positive}.",
            f"The model flags each kind at its own rate: {real:,} × {recall} + {false} × {rate} "
            f"= {found:,g}.",
            f"The measured recall is {found:,g} / ({real:,} + {false}) "
            f"{gives(found / (real + false))}.",
        ],
    )
