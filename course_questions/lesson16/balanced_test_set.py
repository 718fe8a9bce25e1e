from __future__ import annotations

from numpy.random import RandomState

from courseware.authoring import Data, Number, Record, number_question
from courseware.practice.problem import Problem
from courseware.practice.writing import gives

from ..scenarios import Scenario
from ..shared.synonyms import SYNONYMS


def _draw(rng: RandomState) -> Data:
    false_alarms, ratio = rng.randint(6, 11), rng.randint(6, 10)
    return {
        "found": false_alarms * ratio,
        "false_alarms": false_alarms,
        "one_in": rng.randint(15, 41),
    }


@number_question(
    title="A test set that was rebalanced",
    section="When the correction is valid",
    minutes=5,
    example={"found": 80, "false_alarms": 10, "one_in": 25},
    draw=_draw,
    returns=Record(SYNONYMS, likelihood_ratio=Number(), precision=Number()),
    hints=[
        "Random undersampling does not change the TPR or the FPR. Calculate both from the counts.",
        "Write the real prevalence as odds, and apply Bayes' rule. The precision is the "
        "probability of illness after a flag.",
    ],
    takeaway="A rebalanced test set keeps the likelihood ratio, but makes the precision look much "
    "better than it will be in use.",
)
def balanced_test_set(found: int, false_alarms: int, one_in: int) -> Data:
    """A colleague undersampled the test set at random, to 100 ill and 100 healthy patients. The
    model flags {found} of the ill patients and {false_alarms} of the healthy patients, so your
    colleague reports a high precision. In the real clinic, 1 patient in {one_in} is ill.

    Give the `likelihood_ratio` of a flag, and the `precision` to expect in the real clinic.
    {assigned:Give fractions or decimals.}
    """
    ratio = (found / 100) / (false_alarms / 100)
    odds = ratio * 1 / (one_in - 1)
    return {"likelihood_ratio": ratio, "precision": odds / (1 + odds)}


@balanced_test_set.mistake(
    "You gave the precision in the rebalanced test set, where half of the {items} are {positive}. "
    "Real positives are rarer, so the real precision is lower. Start from the real prevalence as "
    "odds, and multiply them by the likelihood ratio."
)
def balanced_precision(found: int, false_alarms: int) -> Data:
    return {"precision": found / (found + false_alarms)}


@balanced_test_set.mistake(
    "Your precision is the odds after a flag, but precision is a probability. Convert with odds / "
    "(1 + odds)."
)
def returns_odds(found: int, false_alarms: int, one_in: int) -> Data:
    return {"precision": found / false_alarms / (one_in - 1)}


@balanced_test_set.mistake(
    "You multiplied the prevalence by the likelihood ratio, but Bayes' rule multiplies odds. A "
    "prevalence of 1 in n is odds of 1 / (n − 1). Multiply those odds instead, and convert back "
    "with odds / (1 + odds)."
)
def scales_probability(found: int, false_alarms: int, one_in: int) -> Data:
    return {"precision": found / false_alarms / one_in}


@balanced_test_set.mistake(
    "Your likelihood ratio is upside down. It says how many times as likely a flag is for "
    "{a_positive} {item} as for {a_negative} {item}. Divide the TPR by the FPR."
)
def ratio_upside_down(found: int, false_alarms: int) -> Data:
    return {"likelihood_ratio": false_alarms / found}


@balanced_test_set.drill("Bayes' rule with odds")
def drill(rng: RandomState, s: Scenario) -> Problem:
    numbers = _draw(rng)
    found, false_alarms, one_in = numbers.values()
    ratio, negatives = found // false_alarms, one_in - 1
    return Problem(
        numbers=numbers,
        mistakes=[mistake.name for mistake in balanced_test_set.mistakes],
        statement=[
            f"It was tested on 100 {s.positives} and 100 {s.negatives}, each picked at random. It "
            f"flagged {found} of the {s.positive} ones and {false_alarms} of the {s.negative} "
            "ones.",
            f"In real use, 1 {s.item} in {one_in} is {s.positive}. What is the likelihood ratio of "
            "a flag, and what precision do you expect in real use?",
        ],
        boxes=["Likelihood ratio", "Precision"],
        steps=[
            f"The likelihood ratio is TPR / FPR = {found / 100} / {false_alarms / 100} "
            f"{gives(ratio)}.",
            f"The odds of the prevalence are 1 to {negatives}. After a flag, the odds are {ratio} "
            f"to {negatives}.",
            f"As a probability, that is {ratio} / ({ratio} + {negatives}) "
            f"{gives(ratio / (ratio + negatives))}.",
        ],
    )
