from __future__ import annotations

from numpy.random import RandomState

from courseware.authoring import Data, choice_question

from ..shared.wording import draw_letters, option_list
from .boxes import BOX_NAMES

# What is looked for, and an example of each kind of error.
_SCENES = {
    "gate": {
        "task": "A shop's security gate looks for stolen goods, so stealing is the positive class.",
        "fp": "A shopper has paid for everything, and the gate beeps.",
        "fn": "A shopper walks out with a stolen watch, and the gate stays silent.",
    },
    "spam": {
        "task": "A mail filter looks for spam, so spam is the positive class.",
        "fp": "A letter from your tutor is sent to the spam folder.",
        "fn": "A fake prize notice is delivered to your inbox.",
    },
    "doping": {
        "task": "A laboratory looks for banned drugs, so doping is the positive class.",
        "fp": "A runner who has taken nothing is reported for doping.",
        "fn": "A runner who has taken a banned drug passes the test.",
    },
    "factory": {
        "task": "A camera looks for cracked bottles, so cracked is the positive class.",
        "fp": "A good bottle is rejected as cracked.",
        "fn": "A cracked bottle is accepted and filled.",
    },
}


def _draw(rng: RandomState) -> Data:
    # The two right predictions are easier to name, so nobody gets those.
    return {
        "scene": rng.choice([*_SCENES]),
        "box": rng.choice(["fp", "fn"]),
        "letters": draw_letters(rng, BOX_NAMES),
    }


@choice_question(
    title="Name the outcome",
    section="Ten patients, by hand",
    minutes=2,
    example={"scene": "gate", "box": "fp", "letters": {box: box for box in BOX_NAMES}},
    draw=_draw,
    values={
        "task": lambda scene: _SCENES[scene]["task"],
        "event": lambda scene, box: _SCENES[scene][box],
        "options": lambda letters: option_list(BOX_NAMES.values(), map(letters.get, BOX_NAMES)),
        "predicted": lambda box: "positive" if box == "fp" else "negative",
        "truth": lambda box: "negative" if box == "fp" else "positive",
    },
    synonyms={box: [name] for box, name in BOX_NAMES.items()}
    | {"fp": ["false positive", "false alarm"]},
    explanation="{sheet:The gate predicted positive, and that prediction was false. This is a "
    "false alarm.}{assigned:The prediction was {predicted}, and that was false.}",
    hints=[
        "Start with the second word. What {sheet:did the gate predict}{assigned:was predicted}?",
        "Now choose the first word. Was that prediction true or false?",
    ],
)
def name_the_box(letters: dict[str, str], box: str) -> str:
    """{task} {sheet:You have paid for everything, and the gate beeps. Which outcome is this? Answer
    `"tp"`, `"fn"`, `"fp"` or `"tn"`.}{assigned:{event} Which outcome is this? Answer with its
    letter{notebook:, in quotes}.

    {options}}
    """
    return letters[box]


@name_the_box.mistake(
    "{sheet:The gate did flag you, so the second word is positive. But you chose true, and the "
    "gate was wrong}{assigned:The prediction was {predicted}, so your second word is right. But "
    "you chose true, and that prediction was wrong}. Change the first word, which says whether "
    "the prediction was right."
)
def first_word_wrong(letters: dict[str, str], box: str) -> str:
    return letters["tp" if box == "fp" else "tn"]


@name_the_box.mistake(
    "{sheet:You are}{assigned:The case is} actually {truth}, but the second word names the "
    "prediction, and not the label. {sheet:The gate beeped, and a beep is a positive "
    "prediction.}{assigned:The prediction was {predicted}.} Choose the outcome whose second word "
    "is that prediction."
)
def second_word_wrong(letters: dict[str, str], box: str) -> str:
    return letters["fn" if box == "fp" else "fp"]


@name_the_box.mistake(
    "{sheet:You chose the outcome of an honest shopper for whom the gate stays silent, but here "
    "the gate beeped.}{assigned:You chose the outcome of a {truth} case with a {truth} "
    "prediction, but here the prediction was {predicted}.} Take the second word from the "
    "prediction, and let the first word say whether it was right."
)
def both_words_wrong(letters: dict[str, str], box: str) -> str:
    return letters["tn" if box == "fp" else "tp"]
