from __future__ import annotations

from numpy.random import RandomState

from courseware.authoring import number_question, pick
from courseware.practice.problem import Problem
from courseware.practice.writing import count, gives, table

from ..scenarios import Scenario
from .wording import UNWEIGHTED_MISSES


@number_question(section="Whom to audit")
def misses_in_bands(near_cases: int, far_cases: int, near: float, far: float) -> float:
    """How many misses are there, if 1 in `near` and 1 in `far` of two bands are checked?"""
    return near_cases * near + far_cases * far


@misses_in_bands.mistake(UNWEIGHTED_MISSES)
def unweighted(near_cases: int, far_cases: int) -> float:
    return near_cases + far_cases


@misses_in_bands.mistake(
    "You multiplied by the share that was checked, which gives fewer misses than the audit itself "
    "found. Each checked one represents several, so divide by that share instead."
)
def times_chance(near: int, far: int, **cases: int) -> float:
    return misses_in_bands(**cases, near=1 / near, far=1 / far)


@misses_in_bands.mistake(
    "You counted only the misses near the threshold, but the other band also contains misses. "
    "Multiply that band's count by its own weight, and add the result."
)
def near_band_only(near_cases: int, near: int) -> float:
    return near_cases * near


@misses_in_bands.mistake(
    "You used the weight of the band near the threshold for both bands, but a smaller share of "
    "the other band was checked. Divide each row's count by that row's own share checked."
)
def near_weight_for_all(near_cases: int, far_cases: int, near: int) -> float:
    return (near_cases + far_cases) * near


@misses_in_bands.mistake(
    "You swapped the two weights. The band with the smaller checked share needs the larger "
    "weight. Divide each row's count by that row's own share checked."
)
def bands_swapped(near: int, far: int, **cases: int) -> float:
    return misses_in_bands(**cases, near=far, far=near)


@misses_in_bands.drill("An audit in two bands")
def drill(rng: RandomState, s: Scenario) -> Problem:
    near, far = pick(rng, 2, 4, 5), pick(rng, 20, 25, 40, 50)
    near_cases, far_cases = rng.randint(5, 16), rng.randint(1, 4)
    bands = {"near": near, "far": far, "near_cases": near_cases, "far_cases": far_cases}
    return Problem(
        numbers=bands,
        mistakes=[mistake.name for mistake in misses_in_bands.mistakes],
        statement=[
            f"The {s.items} that are not flagged are audited at random, in two bands.",
            table(
                ["Score", "Checked", f"Found to be {s.positive}"],
                ["Near the threshold", f"1 in {near}", near_cases],
                ["Far below it", f"1 in {far}", far_cases],
            ),
            f"Estimate how many {s.positives} the model missed in total.",
        ],
        boxes=["Misses"],
        steps=[
            f"Near the threshold each checked {s.item} represents {near}, which gives "
            f"{near_cases} × {near} = {near_cases * near} misses.",
            f"Far below it, each represents {far}, which gives {far_cases} × {far} = "
            f"{count(far_cases * far, 'miss')}.",
            f"Together that is {near_cases * near} + {far_cases * far} "
            f"{gives(misses_in_bands(**bands))}.",
        ],
    )
