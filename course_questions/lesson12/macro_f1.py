from __future__ import annotations

from collections.abc import Iterator

import numpy as np
from numpy.random import RandomState

import course_lib as cl
from course_lib.metrics import ratio
from course_lib.multiclass_metrics import Multiclass
from courseware.authoring import Case, function_question
from courseware.practice.problem import Problem
from courseware.practice.writing import equals, gives, show_sum

from ..scenarios import Scenario
from ..shared.cases import LIBRARY
from ..shared.random_cases import random_size
from .drills import RISK_LEVELS, show_risk_counts
from .per_class import per_class

_F1_OF_MEANS = (
    "That is the F1 of the mean precision and the mean recall. For macro-F1, first calculate an F1 "
    "for each class, and then take the mean of those."
)
_ZERO_OVER_ZERO = (
    "Your function failed on a case where a class has no true positive. Calculating that class's "
    "F1 from precision and recall gives 0/0. Use the counts instead: `2 * tp / (2 * tp + fp + "
    "fn)` gives 0 for that class."
)


def _cases(rng: RandomState) -> Iterator[Case]:
    """A class never predicted, a class never found, one class alone, and gaps in the numbering."""
    awkward = [
        ([0, 1, 1], [0, 0, 1]),
        ([0, 0, 1], [0, 0, 0]),
        ([0, 1, 2], [0, 1, 2]),
        ([0, 1, 2], [1, 2, 0]),
        ([0, 1, 1, 2], [0, 1, 2, 1]),
        ([0, 0, 0, 1, 2], [0, 0, 1, 1, 0]),
        ([2, 5, 5, 9], [2, 5, 9, 9]),
        ([3, 3, 3, 3], [3, 3, 3, 3]),
    ]
    for labels, predictions in awkward:
        yield {"labels": labels, "predictions": predictions}
    for classes, rows in ((3, 6), (3, 8), (4, 9), (2, 10), (4, 12), (6, 40), (12, 200)):
        shares = rng.dirichlet(np.ones(classes))
        drawn = rng.permutation([*range(classes), *rng.choice(classes, rows - classes, p=shares)])
        guesses = rng.randint(classes, size=rows)
        yield {"labels": drawn, "predictions": np.where(rng.rand(rows) < 0.5, drawn, guesses)}


def _draw(rng: RandomState) -> Case:
    labels = rng.choice(rng.randint(30, size=rng.randint(1, 7)), random_size(rng))
    return {"labels": labels, "predictions": rng.choice(labels, len(labels))}


@function_question(
    title="Macro-F1 from labels and predictions",
    section="Three averages",
    minutes=6,
    points=2,
    cases=_cases,
    draw=_draw,
    values={
        "table": lambda labels, predictions: cl.multiclass(labels, predictions),
        "precisions": lambda table: per_class("precision", table),
        "recalls": lambda table: per_class("recall", table),
        "f1_scores": lambda table: per_class("f1", table),
    },
    forbidden=LIBRARY,
    hints=[
        "Loop over np.unique(labels). For each class c, this is a problem with two classes.",
        "labels == c marks the positives, and predictions == c the flags. Count tp, fn and fp.",
        "Collect 2 * tp / (2 * tp + fp + fn) for each class, and return the mean of that list.",
    ],
)
def macro_f1(labels: np.ndarray, predictions: np.ndarray) -> np.floating:
    """Write `macro_f1`, which takes an array of labels and an array of predictions. Write it
    yourself, with NumPy or a loop and without `cl` or scikit-learn.

    - The classes are whole numbers, but they do not always start at 0, and there can be gaps.
      `np.unique(labels)` lists each class once.
    - Every prediction is one of those classes.
    - The answer is always a number from 0 to 1.
    """
    f1 = []
    for c in np.unique(labels):
        tp = np.sum((labels == c) & (predictions == c))
        fn = np.sum((labels == c) & (predictions != c))
        fp = np.sum((labels != c) & (predictions == c))
        f1.append(2 * tp / (2 * tp + fp + fn))
    return np.mean(f1)


def _f1(precision: float, recall: float) -> float:
    return 2 * precision * recall / (precision + recall) if recall else 0


@macro_f1.mistake(_F1_OF_MEANS)
def f1_of_means(precisions: np.ndarray, recalls: np.ndarray) -> float:
    return _f1(np.nan_to_num(precisions).mean(), recalls.mean())


@macro_f1.mistake(_F1_OF_MEANS)
def f1_of_defined_means(precisions: np.ndarray, recalls: np.ndarray) -> float:
    return _f1(np.nanmean(precisions), recalls.mean())


@macro_f1.mistake(
    "Your average leaves out a class that is never predicted, which rewards the model for "
    "ignoring that class. Average over every class in the labels, with an F1 of 0 for that one."
)
def drops_never_predicted(
    labels: np.ndarray, predictions: np.ndarray, f1_scores: np.ndarray
) -> float:
    return f1_scores[np.isin(np.unique(labels), predictions)].mean()


@macro_f1.mistake(
    "Your average leaves out each class that has no true positive, and those are the model's "
    "worst classes. Include them, with an F1 of 0."
)
def drops_never_found(f1_scores: np.ndarray) -> float:
    return ratio(f1_scores.sum(), np.count_nonzero(f1_scores))


@macro_f1.mistake(_ZERO_OVER_ZERO)
def undefined_f1(f1_scores: np.ndarray) -> float:
    return f1_scores.mean() if f1_scores.all() else np.nan


@macro_f1.mistake(_ZERO_OVER_ZERO)
def divides_by_zero(f1_scores: np.ndarray) -> float:
    if not f1_scores.all():
        raise ZeroDivisionError("division by zero")
    return f1_scores.mean()


@macro_f1.mistake(
    "That is weighted F1, in which a large class has more weight. In macro-F1, every class counts "
    "equally. Leave the class sizes out of your average."
)
def weighted(labels: np.ndarray, f1_scores: np.ndarray) -> float:
    _, class_sizes = np.unique(labels, return_counts=True)
    return np.average(f1_scores, weights=class_sizes)


@macro_f1.mistake(
    "That is micro-F1, which adds up the counts of all the classes, and equals the accuracy. "
    "Calculate each class's F1 before you combine anything."
)
def micro(labels: np.ndarray, predictions: np.ndarray) -> float:
    return np.mean(labels == predictions)


@macro_f1.mistake(
    "That is the mean recall, or balanced accuracy. F1 counts the false alarms too. Count tp, fn "
    "and fp for each class, and calculate its F1 from those."
)
def mean_recall(table: Multiclass) -> float:
    return table.balanced_accuracy


@macro_f1.mistake(
    "Your function gave NaN on a case whose classes are not 0, 1, 2 and so on. A loop over "
    "`range(...)` can reach a number that is not a class, and its F1 is 0/0. Loop over "
    "`np.unique(labels)`."
)
def undefined_absent_classes(table: Multiclass, right: float) -> float:
    return right if table.classes == [*range(len(table.classes))] else np.nan


@macro_f1.drill("Macro-F1", name="macro_f1_by_hand")
def drill(rng: RandomState, s: Scenario) -> Problem:
    counts = rng.randint(0, 6, (3, 3)) + np.diag(rng.randint([15, 4, 1], [40, 12, 4]))
    if rng.rand() < 0.4:  # The rarest class is never predicted.
        counts[:, 1], counts[:, 2] = counts[:, 1] + counts[:, 2], 0
    labels, predictions = np.divmod(np.repeat(np.arange(9), counts.ravel()), 3)
    tp = counts.diagonal()
    fn, fp = counts.sum(axis=1) - tp, counts.sum(axis=0) - tp
    f1 = 2 * tp / (2 * tp + fn + fp)
    return Problem(
        numbers={"labels": labels, "predictions": predictions},
        mistakes=["f1_of_means", "weighted", "micro", "mean_recall"],
        optional=["drops_never_predicted"],
        digits=3,
        statement=[*show_risk_counts(s, counts), "What is its macro-F1?"],
        boxes=["Macro-F1"],
        steps=[
            "For each class, fn is the rest of its row, and fp the rest of its column.",
            *(
                f"For {level}, F1 = 2 × {tp[k]} / (2 × {tp[k]} + {fn[k]} + {fp[k]}) "
                f"{equals(f1[k])}."
                for k, level in enumerate(RISK_LEVELS)
            ),
            f"Every class counts equally: ({show_sum(f1)}) / 3 {gives(f1.mean())}.",
        ],
    )
