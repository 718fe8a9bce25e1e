from __future__ import annotations

from courseware.authoring import choice_question

from ..shared.wording import draw_letters, option_list

_OPTIONS = {
    "asks_training_size": "How many payments was it trained on?",
    "asks_prevalence": "What share of the payments were fraud?",
    "asks_kind_of_model": "What kind of model is it?",
    "asks_higher_accuracy": "Could it reach 99.9 % with more work?",
}


@choice_question(
    title="What to ask about an accuracy",
    section="Where that accuracy comes from",
    minutes=3,
    example=dict(zip(_OPTIONS, "abcd", strict=True)),
    draw=lambda rng: draw_letters(rng, _OPTIONS),
    values={
        "options": lambda **letters: option_list(_OPTIONS.values(), map(letters.get, _OPTIONS))
    },
    explanation="The prevalence gives you the baseline. If 1 payment in 1,000 is fraud, calling "
    "every payment honest has an accuracy of 99.9 %. If 1 in 5 is fraud, the baseline is only 80 "
    "%, and 99.5 % is excellent.",
    hints=[
        "Imagine a model that calls every payment honest. What would its accuracy be?",
        "Which of the four questions would let you calculate that accuracy?",
    ],
)
def first_question(asks_prevalence: str) -> str:
    """A bank tells you that its fraud model is 99.5 % accurate. You may ask one question about it.
    Which question would help you most to judge that accuracy? Answer with {sheet:a letter in
    quotes}{assigned:its letter{notebook:, in quotes}}.

    {options}
    """
    return asks_prevalence


@first_question.mistake(
    "More training data may make a better model, but the amount of data does not tell you whether "
    "99.5 % is a good accuracy. Choose the question that would give you the accuracy of calling "
    "every payment honest."
)
def asks_training_size(asks_training_size: str) -> str:
    return asks_training_size


@first_question.mistake(
    "Accuracy means the same for every kind of model. Even a model that ignores its input might "
    "be more than 99.5 % accurate. Choose the question that would give you the accuracy of "
    "calling every payment honest."
)
def asks_kind_of_model(asks_kind_of_model: str) -> str:
    return asks_kind_of_model


@first_question.mistake(
    "A higher accuracy would be just as hard to judge. The always-healthy model reached 99.9 % "
    "and found nobody. Choose the question that would give you the accuracy of calling every "
    "payment honest."
)
def asks_higher_accuracy(asks_higher_accuracy: str) -> str:
    return asks_higher_accuracy
