from __future__ import annotations

from numpy.random import RandomState

from course_lib.metrics import Confusion
from courseware.authoring import Data, Number, Record, number_question, pick
from courseware.practice.problem import Problem
from courseware.practice.writing import equals, gives, number

from ..scenarios import Scenario

_OTHER_NAMES = {"balanced_accuracy": ("balanced",), "j": ("youden", "youden's j", "youden_j")}


def _draw(rng: RandomState) -> Data:
    tp, fn, fp, tn = rng.randint([28, 10, 70, 700], [45, 20, 130, 950])
    return {"tp": tp, "fn": fn, "fp": fp, "tn": tn}


@number_question(
    title="Three more metrics",
    section="Balanced accuracy and Youden's J",
    minutes=4,
    example={"tp": 30, "fn": 10, "fp": 96, "tn": 864},
    draw=_draw,
    values={"table": lambda tp, fn, fp, tn: Confusion(tp=tp, fn=fn, fp=fp, tn=tn)},
    returns=Record(_OTHER_NAMES, balanced_accuracy=Number(), j=Number(), f2=Number()),
    hints=[
        "Start with the recall and the specificity. Two of the three metrics need nothing else.",
        "F2 is F-beta with a beta of 2. The formula uses the square of beta.",
    ],
    takeaway="One rule has three very different values. Compare rules only by the same metric.",
)
def three_more_metrics(tp: int, fn: int, fp: int, tn: int) -> Data:
    """A rule finds {tp} ill patients and misses {fn}. It raises {fp} false alarms, and correctly
    sends {tn} healthy patients home.

    Give its balanced accuracy, its Youden's J and its F2.
    """
    recall, specificity = tp / (tp + fn), tn / (fp + tn)
    return {
        "balanced_accuracy": (recall + specificity) / 2,
        "j": recall - (1 - specificity),
        "f2": 5 * tp / (5 * tp + 4 * fn + fp),
    }


@three_more_metrics.mistake(
    "You gave the ordinary accuracy, in which each {item} has the same weight. In balanced "
    "accuracy, each class has the same weight. Take the mean of the recall and the specificity."
)
def plain_accuracy(table: Confusion) -> Data:
    return {"balanced_accuracy": table.accuracy}


@three_more_metrics.mistake(
    "You took the mean of recall and precision. Balanced accuracy uses one rate from each class. "
    "Replace the precision with the specificity, tn / (tn + fp)."
)
def precision_for_specificity(table: Confusion) -> Data:
    return {"balanced_accuracy": (table.recall + table.precision) / 2}


@three_more_metrics.mistake(
    "For J, you subtracted the specificity. A higher specificity should make J higher. Subtract "
    "the false-positive rate instead, which is 1 − specificity."
)
def subtracts_specificity(table: Confusion) -> Data:
    return {"j": table.recall - table.specificity}


@three_more_metrics.mistake(
    "For F2, you used beta where the formula has the square of beta. With a beta of 2, give the "
    "misses a weight of 2², and the true positives a weight of 1 + 2²."
)
def beta_not_squared(tp: int, fn: int, fp: int) -> Data:
    return {"f2": 3 * tp / (3 * tp + 2 * fn + fp)}


@three_more_metrics.mistake(
    "Your F2 gives the extra weight to false alarms. F2 favours recall, and it is misses that "
    "lower recall. Move the extra weight from fp to fn."
)
def favours_precision(tp: int, fn: int, fp: int) -> Data:
    return {"f2": 5 * tp / (5 * tp + fn + 4 * fp)}


@three_more_metrics.drill("Balanced accuracy, J and F2")
def drill(rng: RandomState, s: Scenario) -> Problem:
    tp, fp = pick(rng, 12, 14, 16, 18), pick(rng, 10, 30, 50, 70)
    fn, tn, recall, fpr = 20 - tp, 200 - fp, tp / 20, fp / 200
    return Problem(
        numbers={"tp": tp, "fn": fn, "fp": fp, "tn": tn},
        mistakes=["plain_accuracy", "beta_not_squared", "favours_precision"],
        statement=[
            f"It flags {tp} of 20 {s.positives}, and {fp} of 200 {s.negatives}.",
            "What are its balanced accuracy, its Youden’s J and its F2?",
        ],
        boxes=["Balanced accuracy", "J", "F2"],
        steps=[
            f"Recall is {tp} / 20 {equals(recall)}. Specificity is {tn} / 200 {equals(1 - fpr)}.",
            f"Balanced accuracy is ({recall} + {number(1 - fpr)}) / 2 "
            f"{gives((recall + 1 - fpr) / 2)}.",
            f"J is TPR − FPR, which is {recall} − {fpr} {gives(recall - fpr)}.",
            f"F2 is 5 × {tp} / (5 × {tp} + 4 × {fn} + {fp}) "
            f"{gives(5 * tp / (5 * tp + 4 * fn + fp))}.",
        ],
    )
