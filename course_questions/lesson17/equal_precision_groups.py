from __future__ import annotations

from course_lib import Confusion
from course_lib._validation import as_count
from courseware.authoring import AnswerFormatError, Data, Record, close, example_question

from ..shared.synonyms import COUNTS


def _groups(a: tuple[int, ...], b: tuple[int, ...]) -> Data:
    """Return an answer, given each group's tp, fn, fp and tn."""
    return {
        "a": dict(zip(COUNTS.parts, a, strict=True)),
        "b": dict(zip(COUNTS.parts, b, strict=True)),
    }


def _tables(groups: Data) -> list[Confusion]:
    try:
        return [
            Confusion(**{name: as_count(count, name) for name, count in counts.items()})
            for counts in groups.values()
        ]
    except ValueError as error:
        raise AnswerFormatError(f"Each count is a number of people: {error}") from None


def _describe(groups: Data) -> Data:
    metrics = ("prevalence", "recall", "precision", "false_positive_rate")
    return {
        f"group {name}": {metric: getattr(table, metric) for metric in metrics}
        for name, table in zip(groups, _tables(groups), strict=True)
    }


@example_question(
    title="Refute a guarantee",
    section="Why the definitions conflict",
    minutes=6,
    points=2,
    example={"recall": 0.8, "precision": 0.5},
    draw=lambda rng: {"recall": rng.randint(5, 10) / 10, "precision": rng.randint(2, 10) / 10},
    returns=Record(a=COUNTS, b=COUNTS),
    describe=_describe,
    hints=[
        "{sheet:Write any four counts for group a. Which of them do recall and precision use?}"
        "{assigned:Choose a tp for group a. The recall then gives fn, and the precision gives fp.}",
        "Neither recall nor precision uses tn, but the false-positive rate does.",
    ],
    takeaway="The claim is false. If two groups have the same recall and the same precision, the "
    "group with the higher prevalence must have the higher false-positive rate.",
    worked="""
        equal_precision_groups = {
            "a": {"tp": 8, "fn": 2, "fp": 8, "tn": 82},
            "b": {"tp": 32, "fn": 8, "fp": 32, "tn": 28},
        }
    """,
    discussion="Both groups have 100 people, recall 0.8 and precision 0.5. Group b has four times "
    "as many ill people, so at the same precision it has four times as many false alarms. It also "
    "has fewer healthy people. So 32 of its 60 healthy people are flagged, compared with 8 of 90 "
    "in group a.",
)
def equal_precision_groups(recall: float, precision: float) -> Data:
    """An auditor writes: "The test has {sheet:the same recall in both groups, and the same
    precision}{assigned:a recall of {recall} in both groups, and a precision of {precision} in
    both}. So a healthy person has the same risk of a false alarm in both."

    Show that this does not follow. Invent two groups, `a` and `b`, {sheet:that have the same recall
    and the same precision}{assigned:that have exactly that recall and precision}. Give the four
    counts of each group's confusion matrix. Every count must be at least 1.
    """
    # Both rates are whole tenths, so these counts are whole numbers.
    tp = round(100 * recall * precision)
    fn, fp = round(tp / recall) - tp, round(tp / precision) - tp
    return _groups((tp, fn, fp, 100), (tp, fn, fp, 400))


@equal_precision_groups.flaw(
    "One of your counts is 0. Every count must be at least 1.",
    example=_groups((8, 2, 0, 90), (32, 8, 0, 60)),
)
def empty_box(groups: Data) -> bool:
    return any(0 in counts.values() for counts in groups.values())


@equal_precision_groups.flaw(
    "The recalls differ, so the claim says nothing about these groups. Make tp / (tp + fn) exactly "
    "the same in both.",
    example=_groups((8, 2, 8, 82), (20, 20, 20, 40)),
)
def recalls_differ(groups: Data) -> bool:
    a, b = _tables(groups)
    return not close(a.recall, b.recall)


@equal_precision_groups.flaw(
    "The recalls are equal, but the precisions are not. Make tp / (tp + fp) equal too.",
    example=_groups((8, 2, 9, 81), (32, 8, 6, 54)),
)
def precisions_differ(groups: Data) -> bool:
    a, b = _tables(groups)
    return not close(a.precision, b.precision)


@equal_precision_groups.flaw(
    "Your groups have the same false-positive rate, so they agree with the claim. That rate uses "
    "tn, but recall and precision do not. Change tn in just one group.",
    example=_groups((8, 2, 8, 82), (16, 4, 16, 164)),
)
def same_prevalence(groups: Data) -> bool:
    a, b = _tables(groups)
    return close(a.false_positive_rate, b.false_positive_rate)


@equal_precision_groups.flaw(
    "That does refute the claim, but the auditor's test has recall {recall} and precision "
    "{precision}. Keep tp, and choose fn and fp so that tp / (tp + fn) and tp / (tp + fp) have "
    "those values.",
    example=lambda recall, precision: equal_precision_groups(recall - 0.1, precision),
    assigned_only=True,
)
def other_rates(groups: Data, recall: float, precision: float) -> bool:
    a, _ = _tables(groups)
    return not (close(a.recall, recall) and close(a.precision, precision))
