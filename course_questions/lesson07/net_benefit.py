from __future__ import annotations

from numpy.random import RandomState

from courseware.authoring import number_question, pick
from courseware.practice.problem import Problem
from courseware.practice.writing import equals, gives, number

from ..scenarios import Scenario


@number_question(section="Decision curves")
def net_benefit(tp: int, fp: int, rows: int, threshold: float) -> float:
    """What is a model's net benefit at a threshold, from its true and false positives?"""
    odds = threshold / (1 - threshold)
    return (tp - odds * fp) / rows


@net_benefit.mistake(
    "You weighted each false alarm by the threshold t, but its weight is the odds of that "
    "threshold. Multiply the false alarms by t / (1 − t)."
)
def threshold_for_odds(tp: int, fp: int, rows: int, threshold: float) -> float:
    return (tp - threshold * fp) / rows


@net_benefit.mistake(
    "Your weight is upside down. The lower the threshold, the less a false alarm matters, so its "
    "weight is t / (1 − t)."
)
def odds_upside_down(tp: int, fp: int, rows: int, threshold: float) -> float:
    return net_benefit(tp, fp, rows, 1 - threshold)


@net_benefit.mistake(
    "You subtracted a whole true positive for each false alarm, which is right only at a "
    "threshold of 0.5. Multiply the false alarms by t / (1 − t) before you subtract them."
)
def unweighted(tp: int, fp: int, rows: int) -> float:
    return (tp - fp) / rows


@net_benefit.mistake("That is the total benefit. Divide it by the number of {items}.")
def count_not_share(right: float, rows: int) -> float:
    return right * rows


@net_benefit.mistake(
    "You divided by the number flagged, but net benefit is the benefit for each {item} tested. "
    "Divide by the number of all {items}, flagged or not."
)
def over_the_flagged(tp: int, fp: int, threshold: float) -> float:
    return net_benefit(tp, fp, tp + fp, threshold)


@net_benefit.drill("Net benefit")
def drill(rng: RandomState, s: Scenario) -> Problem | None:
    t = pick(rng, 0.1, 0.2, 0.25) if s.miss_is_worse else pick(rng, 0.6, 0.75, 0.8)
    rows, tp = pick(rng, 200, 500, 1000), rng.randint(20, 61)
    fp = rng.randint(30, 121) if s.miss_is_worse else rng.randint(2, 13)
    odds = t / (1 - t)
    if (net := tp - fp * odds) < 5:
        return None
    return Problem(
        numbers={"tp": tp, "fp": fp, "rows": rows, "threshold": t},
        mistakes=[mistake.name for mistake in net_benefit.mistakes],
        statement=[
            f"The costs put the threshold at t = {t}. Of {rows:,} {s.items}, the model then flags "
            f"{tp} {s.positive} ones and {fp} {s.negative} ones.",
            "What is its net benefit at that threshold?",
        ],
        boxes=["Net benefit"],
        steps=[
            f"One false alarm has a weight of t / (1 − t) = {t} / {number(1 - t)} {equals(odds)}.",
            f"Subtract the weighted false alarms: {tp} − {fp} × {t} / {number(1 - t)} "
            f"{equals(net)}.",
            f"Divide by all the {s.items}: {number(net)} / {rows:,} {gives(net / rows)}.",
        ],
    )
