from __future__ import annotations

from numpy.random import RandomState

from course_lib import Confusion
from course_lib._validation import as_count
from courseware.authoring import AnswerFormatError, Data, Record, example_question

from ..shared.synonyms import COUNTS


def _draw(rng: RandomState) -> Data:
    ill = rng.randint(20, 80)
    return {"ill": ill, "healthy": ill * rng.randint(6, 13), "cost_ratio": 5 * rng.randint(5, 11)}


def _rules(ill: int, healthy: int, **mistakes: tuple[int, int]) -> Data:
    """Return an answer, given each rule's misses and false alarms."""
    return {
        name: {"tp": ill - fn, "fn": fn, "fp": fp, "tn": healthy - fp}
        for name, (fn, fp) in mistakes.items()
    }


def _tables(rules: Data) -> list[Confusion]:
    try:
        return [
            Confusion(**{name: as_count(count, name) for name, count in rules[rule].items()})
            for rule in "ab"
        ]
    except ValueError as error:
        raise AnswerFormatError(f"Each count is a number of patients: {error}") from None


def _describe(rules: Data) -> Data:
    return {
        f"rule {name}": {"F1": t.f1, "balanced accuracy": (t.recall + t.specificity) / 2}
        for name, t in zip("ab", _tables(rules), strict=True)
    }


@example_question(
    title="Refute this",
    section="Four metrics choose a threshold",
    minutes=8,
    points=2,
    example={"ill": 40, "healthy": 400, "cost_ratio": 30},
    draw=_draw,
    returns=Record(a=COUNTS, b=COUNTS),
    describe=_describe,
    hints=[
        "Which cost ratio does balanced accuracy imply here? Is it above or below the clinic's?",
        "Let rule b find one more patient than rule a. Choose its extra false alarms so that the "
        "clinic accepts the trade, and both metrics reject it.",
    ],
    takeaway="Two metrics can agree and both be wrong, if both assume too low a cost ratio.",
    worked="""
        two_metrics_agree = {
            "a": {"tp": 35, "fn": 5, "fp": 10, "tn": 390},
            "b": {"tp": 36, "fn": 4, "fp": 30, "tn": 370},
        }
    """,
    discussion="Rule b finds one more patient, for 20 more false alarms. The clinic would accept "
    "up to 30. Balanced accuracy accepts only 10, and F1 accepts fewer than 2.",
)
def two_metrics_agree(ill: int, healthy: int) -> Data:
    """A clinic has {ill} ill patients and {healthy} healthy patients. A miss costs {cost_ratio},
    and a false alarm costs 1. A colleague says: "One metric can mislead us. But if a rule has both
    a higher F1 and a higher balanced accuracy than another rule, it cannot cost more."

    Show that this is false. Give the four counts of two rules for these patients. Rule `a` must be
    higher on both metrics, and must cost more than rule `b`.
    """
    return _rules(ill, healthy, a=(5, 10), b=(4, 30))


@two_metrics_agree.flaw(
    "At least one of your rules counts a different set of patients. For each rule, make tp + fn "
    "equal {ill}, and fp + tn equal {healthy}.",
    example=lambda ill, healthy: two_metrics_agree(ill + 1, healthy),
)
def other_patients(rules: Data, ill: int, healthy: int) -> bool:
    return any((t.tp + t.fn, t.fp + t.tn) != (ill, healthy) for t in _tables(rules))


@two_metrics_agree.flaw(
    "Rule a does not have the higher F1. Try giving rule b many more false alarms than rule a.",
    example=lambda ill, healthy: _rules(ill, healthy, a=(5, 10), b=(4, 10)),
)
def f1_not_higher(rules: Data) -> bool:
    a, b = _tables(rules)
    return not a.f1 > b.f1


@two_metrics_agree.flaw(
    "Your rule a has the higher F1, but not the higher balanced accuracy. For that metric, one "
    "miss is as bad as {healthy} / {ill} false alarms. Give rule b more extra false alarms than "
    "that for each extra patient that it finds.",
    example=lambda ill, healthy: _rules(ill, healthy, a=(5, 10), b=(4, 15)),
)
def balanced_accuracy_not_higher(rules: Data, ill: int, healthy: int) -> bool:
    # These costs order the rules as balanced accuracy does, and have no rounding error.
    a, b = (t.cost(fn_cost=healthy, fp_cost=ill) for t in _tables(rules))
    return bool(a >= b)


@two_metrics_agree.flaw(
    "Your rule a is higher on both metrics, but it does not cost more than rule b. Let rule b "
    "find more patients than rule a, with fewer than {cost_ratio} extra false alarms for each "
    "extra patient found.",
    example=lambda ill, healthy: _rules(ill, healthy, a=(4, 10), b=(5, 30)),
)
def not_costlier(rules: Data, cost_ratio: int) -> bool:
    a, b = (t.cost(fn_cost=cost_ratio, fp_cost=1) for t in _tables(rules))
    return bool(a <= b)
