from __future__ import annotations

from collections.abc import Sequence
from itertools import permutations

from numpy.random import RandomState

from courseware.authoring import Data, Record, Word, number_question

_SHIFTS = {
    "label": "more or fewer patients with one label come, and the ill and the healthy each look "
    "as before",
    "covariate": "more or fewer patients with certain features come, and a patient with the same "
    "features is as likely to be ill as before",
    "concept": "the same patients come, and their probability of counting as ill changes",
}
SHIFT_NAMES = {"label": "label shift", "covariate": "covariate shift", "concept": "concept drift"}
SHIFT = Word(
    *_SHIFTS, synonyms={f"{kind} {word}": kind for kind in _SHIFTS for word in ("shift", "drift")}
)
_CHANGES = {
    "label": {
        "outbreak": "An outbreak doubles the number of ill patients. The new cases are just like "
        "the old ones.",
        "campaign": "After a poster campaign, many more healthy people come. They are just like "
        "the healthy patients who came before.",
        "vaccine": "A vaccine halves the number of cases, equally among all kinds of patient.",
    },
    "covariate": {
        "care_home": "The clinic starts to serve a care home. Its residents are ill as often as "
        "earlier patients of the same age and blood value.",
        "referral": "Doctors stop sending patients whose blood value is high, and send the "
        "others as before.",
        "college": "A college opens, and many more young people come. They are ill as often as "
        "earlier patients of the same age and blood value.",
    },
    "concept": {
        "wider": "The same people come, but a new guideline counts some mild cases as ill that "
        "used to count as healthy.",
        "stricter": "The same people come, but a diagnosis now needs a scan as well, and some who "
        "would have counted as ill no longer do.",
    },
}
_KIND_OF = {change: kind for kind, changes in _CHANGES.items() for change in changes}
_PARTS = "abcd"


def _draw(rng: RandomState) -> Data:
    """Return one change of each kind, and one more."""
    changes = [rng.choice([*of_a_kind]) for of_a_kind in _CHANGES.values()]
    changes.append(rng.choice([change for change in _KIND_OF if change not in changes]))
    return {"changes": rng.permutation(changes).tolist()}


@number_question(
    title="What changed?",
    section="When the patients change",
    minutes=4,
    points=2,
    example={"changes": ["referral", "stricter", "campaign", "college"]},
    draw=_draw,
    values={"stories": lambda changes: [_CHANGES[_KIND_OF[name]][name] for name in changes]},
    returns=Record(**dict.fromkeys(_PARTS, SHIFT)),
    hints=[
        "First ask whether different people come, or whether the same people get different labels.",
        "If different people come, what determines who is added or removed: whether they are ill, "
        "or one of the model's features?",
    ],
    takeaway="You could identify each kind because you knew its cause. Scores do not show the "
    "cause.",
    shows_working=False,
    discussion="The prevalence can change in all four, so that alone does not identify label "
    "shift. Ask what determines who comes. In a and d it is a feature, and in c it is the label. "
    "In b, the same people come, and some of their labels change.",
)
def name_the_shift(changes: Sequence[str]) -> Data:
    """A model's features are age and a blood value. Here are four separate changes that could
    happen while it is in use.

    - **a.** {stories[0]}
    - **b.** {stories[1]}
    - **c.** {stories[2]}
    - **d.** {stories[3]}

    Name the kind of drift in each: `"label"`, `"covariate"` or `"concept"`.
    """
    return {part: _KIND_OF[change] for part, change in zip(_PARTS, changes, strict=True)}


def _add_misnaming(kind: str, other: str) -> None:
    """Add the mistake of giving a shift of one kind the other's name."""

    def is_the_first_error(given: Data, right: Data) -> bool:
        errors = [(right[part], given[part]) for part in right if given[part] != right[part]]
        return errors[:1] == [(kind, other)]

    @name_the_shift.mistake(
        f"One of the changes that you called {SHIFT_NAMES[other]} is another kind. In "
        f"{SHIFT_NAMES[other]}, {_SHIFTS[other]}. Check both conditions for each of them.",
        name=f"{kind}_as_{other}",
        accepts=is_the_first_error,
    )
    def misnamed(right: Data) -> Data:
        return {next(part for part in right if right[part] == kind): other}


for _kind, _other in permutations(_SHIFTS, 2):
    _add_misnaming(_kind, _other)
