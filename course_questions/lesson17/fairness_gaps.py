from __future__ import annotations

from numpy.random import RandomState

from course_lib import Confusion
from courseware.authoring import Data, Number, Record, number_question, pick
from courseware.practice.problem import Problem
from courseware.practice.writing import gives, table

from ..scenarios import Scenario
from ..shared.synonyms import SYNONYMS

_NAMES = [f"{count}_{group}" for group in "ab" for count in ("tp", "fn", "fp", "tn")]


def _counts(*counts: int) -> Data:
    return dict(zip(_NAMES, counts, strict=True))


def _draw(rng: RandomState) -> Data:
    """Return counts for which group A has clearly the higher value of all three metrics."""
    return _counts(
        *rng.randint([50, 8, 30, 80, 18, 5, 32, 300], [70, 16, 45, 110, 28, 12, 45, 400])
    )


@number_question(
    title="Three gaps",
    section="Why the definitions conflict",
    minutes=5,
    points=2,
    example=_counts(45, 5, 30, 120, 36, 4, 44, 316),
    draw=_draw,
    values={
        "a": lambda tp_a, fn_a, fp_a, tn_a: Confusion(tp=tp_a, fn=fn_a, fp=fp_a, tn=tn_a),
        "b": lambda tp_b, fn_b, fp_b, tn_b: Confusion(tp=tp_b, fn=fn_b, fp=fp_b, tn=tn_b),
    },
    returns=Record(
        SYNONYMS, share_flagged=Number(), false_positive_rate=Number(), precision=Number()
    ),
    hints=[
        "Calculate each metric in group A and in group B. Then subtract.",
        "The share flagged is a share of the whole group. The false-positive rate is a share of "
        "its healthy patients, and precision is a share of its flagged patients.",
    ],
    takeaway="The recall is the same in both groups, so this rule gives equal opportunity. But it "
    "does not have demographic parity, equalised odds or predictive parity.",
    worked="""
        fairness_gaps = {
            "share_flagged": (45 + 30) / 200 - (36 + 44) / 400,
            "false_positive_rate": 30 / (30 + 120) - 44 / (44 + 316),
            "precision": 45 / (45 + 30) - 36 / (36 + 44),
        }
    """,
)
def fairness_gaps(a: Confusion, b: Confusion) -> Data:
    """A clinic uses one rule for two groups of patients.

    | Group | tp | fn | fp | tn |
    |---|---|---|---|---|
    | A | {tp_a} | {fn_a} | {fp_a} | {tn_a} |
    | B | {tp_b} | {fn_b} | {fp_b} | {tn_b} |

    Give the gaps in the share flagged, in the false-positive rate and in precision. Each gap is
    the value for A minus the value for B.
    """
    share_a = (a.tp + a.fp) / (a.tp + a.fn + a.fp + a.tn)
    share_b = (b.tp + b.fp) / (b.tp + b.fn + b.fp + b.tn)
    return {
        "share_flagged": share_a - share_b,
        "false_positive_rate": a.false_positive_rate - b.false_positive_rate,
        "precision": a.precision - b.precision,
    }


@fairness_gaps.mistake(
    "Your gaps have their signs reversed: they are B minus A. Subtract B's value from A's value "
    "instead."
)
def b_minus_a(a: Confusion, b: Confusion) -> Data:
    return fairness_gaps(b, a)


@fairness_gaps.mistake(
    "Your first gap compares the prevalences. The share flagged counts the predictions, and not "
    "the labels. In each group, divide tp + fp by the total of all four counts."
)
def prevalence_gap(a: Confusion, b: Confusion) -> Data:
    return {"share_flagged": a.prevalence - b.prevalence}


@fairness_gaps.mistake(
    "Your second gap is what you get by dividing the false alarms by the number flagged. The "
    "false-positive rate is a share of {the_negatives}, so divide fp by fp + tn."
)
def false_alarms_among_flags(right: Data) -> Data:
    return {"false_positive_rate": -right["precision"]}


@fairness_gaps.mistake(
    "Your last gap compares the recalls. Precision is a share of those flagged, so divide tp by "
    "tp + fp."
)
def recall_gap(a: Confusion, b: Confusion) -> Data:
    return {"precision": a.recall - b.recall}


@fairness_gaps.mistake(
    "You divided the false alarms by the size of the whole group. Only {the_negatives} can be "
    "false alarms, so divide fp by fp + tn."
)
def false_alarms_in_whole_group(a: Confusion, b: Confusion) -> Data:
    share_a, share_b = (t.fp / (t.tp + t.fn + t.fp + t.tn) for t in (a, b))
    return {"false_positive_rate": share_a - share_b}


@fairness_gaps.drill("Gaps between two groups")
def drill(rng: RandomState, s: Scenario) -> Problem:
    a = Confusion(tp=pick(rng, 30, 40, 45), fn=10, fp=(fp := pick(rng, 20, 25, 30)), tn=100 - fp)
    b = Confusion(tp=pick(rng, 10, 15), fn=5, fp=(fp := pick(rng, 20, 24, 30)), tn=200 - fp)
    rows = [(t.tp, t.fn, t.fp, t.tn) for t in (a, b)]
    fractions = {
        "Share flagged": [(tp + fp, tp + fn + fp + tn) for tp, fn, fp, tn in rows],
        "False-positive rate": [(fp, fp + tn) for _, _, fp, tn in rows],
        "Precision": [(tp, tp + fp) for tp, _, fp, _ in rows],
    }
    return Problem(
        numbers=_counts(*rows[0], *rows[1]),
        mistakes=["b_minus_a", "prevalence_gap", "false_alarms_among_flags", "recall_gap"],
        statement=[
            f"It is used on two groups of {s.items}.",
            table(["Group", "tp", "fn", "fp", "tn"], ["A", *rows[0]], ["B", *rows[1]]),
            "For each metric, give the value for A minus the value for B.",
        ],
        boxes=[*fractions],
        steps=[
            f"{name}: {top_a} / {all_a} − {top_b} / {all_b} {gives(top_a / all_a - top_b / all_b)}."
            for name, ((top_a, all_a), (top_b, all_b)) in fractions.items()
        ],
    )
