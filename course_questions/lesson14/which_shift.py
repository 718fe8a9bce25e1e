from __future__ import annotations

from numpy.random import RandomState

from courseware.authoring import number_question, pick
from courseware.practice.problem import Problem
from courseware.practice.writing import answer

from ..scenarios import Scenario
from .name_the_shift import SHIFT, SHIFT_NAMES

_SHIFTS = {
    "label": "changes the prevalence, but not what the positives or the negatives look like",
    "covariate": "changes the mix of features, but not the probability of a positive for given "
    "features",
    "concept": "changes the probability of a positive for given features, but not the mix of "
    "features",
}


@number_question(section="When the patients change", returns=SHIFT)
def which_shift(kind: str) -> str:
    """Is a change, in any scenario, label shift, covariate shift or concept drift?"""
    return kind


def _add_wrong_choice(kind: str) -> None:
    """Add the mistake of choosing this kind."""
    explanation = (
        f"You chose {SHIFT_NAMES[kind]}, which {_SHIFTS[kind]}. Check what the story changes: how "
        "many of one class arrive, how many with one feature arrive, or the rule for the labels."
    )
    which_shift.mistake(explanation, name=f"chose_{kind}")(lambda: kind)


for _kind in _SHIFTS:
    _add_wrong_choice(_kind)


@which_shift.drill("Three kinds of shift")
def drill(rng: RandomState, s: Scenario) -> Problem:
    times, which = pick(rng, "twice", "three times", "half"), pick(rng, s.positives, s.negatives)
    was, now = pick(rng, (s.positive, s.negative), (s.negative, s.positive))
    kind, story, reason = pick(
        rng,
        (
            "label",
            f"There are now {times} as many {which}, just like those before. Nothing else changes.",
            f"The class determines which {s.items} are added or removed.",
        ),
        (
            "covariate",
            f"The region is one of the model's features. There are now {times} as many {s.items} "
            "from the north, just like the earlier ones from there. Nothing else changes.",
            f"A feature determines which {s.items} are added or removed.",
        ),
        (
            "concept",
            f"The same {s.items} arrive as before. Under a new rule, some that used to count as "
            f"{was} now count as {now}.",
            "The features and the scores are the same. Only the labels have changed.",
        ),
    )
    return Problem(
        numbers={"kind": kind},
        optional=[mistake.name for mistake in which_shift.mistakes],
        statement=[story, "Which kind of drift is that: label, covariate or concept?"],
        boxes=["Kind of drift"],
        choices=[*_SHIFTS],
        steps=[reason, f"That {_SHIFTS[kind]}. So the kind is {answer(kind)}."],
    )
