from __future__ import annotations

from courseware.authoring import Data, Record, Word, example_question, number_question

from ..shared.wording import markdown_table

# For each system, a situation that calls for each metric.
_SITUATIONS = {
    "fraud": {
        "precision": "small card payments that look stolen. Each payment is worth very little, and "
        "a flag blocks the owner's card for a week.",
        "recall": "large card payments that look stolen. The money is never recovered, and a flag "
        "only sends the owner a text message.",
    },
    "search": {
        "precision": "ten web pages to show for an everyday query, which thousands of pages could "
        "answer.",
        "recall": "web pages for a lawyer, who must find every copy of a leaked letter and can "
        "quickly skip the other pages.",
    },
    "smoke_alarm": {
        "precision": "smoke in a room of rare books. An alarm starts the sprinklers, which ruin "
        "the books, and a guard in the room would see any fire at once.",
        "recall": "smoke in a house where people sleep. Nothing else would wake them, and a "
        "button silences the alarm.",
    },
    "resumes": {
        "precision": "applicants to invite to an interview. Hundreds could do the job well, and "
        "each interview takes the whole team a day.",
        "recall": "applicants to invite to an interview. Very few people could do the job, and an "
        "interview is a ten-minute call.",
    },
}
# Each metric with the error that lowers it: the two consistent answers for a system.
_PAIRS = {
    "recall": {"worse": "miss", "measure": "recall"},
    "precision": {"worse": "false alarm", "measure": "precision"},
}
_ERROR = Word(
    "miss",
    "false alarm",
    synonyms=dict.fromkeys(["false negative", "fn", "a miss"], "miss")
    | dict.fromkeys(["false positive", "fp", "a false alarm"], "false alarm"),
)
_PAIR = Record(worse=_ERROR, measure=Word("precision", "recall"))
_PAIR_FOR_EACH_SYSTEM = Record(**dict.fromkeys(_SITUATIONS, _PAIR))


def _situation_table(**measures: str) -> str:
    rows = ((f"`{system}`", texts[measures[system]]) for system, texts in _SITUATIONS.items())
    return markdown_table(("System", "What it flags"), rows)


@number_question(returns=_PAIR_FOR_EACH_SYSTEM)
def _in_situations(**measures: str) -> Data:
    """In homework each system has one right answer, so each can earn its own part of the mark."""
    return {system: _PAIRS[measures[system]] for system in _SITUATIONS}


@example_question(
    title="Precision or recall?",
    section="Precision or recall?",
    minutes=5,
    points=2,
    example={
        "fraud": "recall",
        "search": "precision",
        "smoke_alarm": "recall",
        "resumes": "recall",
    },
    draw=lambda rng: {system: rng.choice([*_PAIRS]) for system in _SITUATIONS},
    values={"situations": _situation_table},
    returns=_PAIR_FOR_EACH_SYSTEM,
    is_choice=True,
    assigned_as=_in_situations,
    hints=[
        "For each system, say in words what a miss is and what a false alarm is. Who is harmed by "
        "each?",
        "Recall has fn in its denominator, and precision has fp.",
    ],
    takeaway="For fraud and for résumés, the better choice depends on the situation.",
)
def which_measure(**measures: str) -> Data:
    """{sheet:| System | What it flags |
    |---|---|
    | `fraud` | card payments that look stolen |
    | `search` | ten web pages to show for an everyday query, which thousands of pages could
    answer |
    | `smoke_alarm` | a fire in your home |
    | `resumes` | job applicants to invite to an interview, chosen from their résumés
    (CVs) |}{assigned:{situations}}

    For each{assigned: system}, say which mistake is worse{assigned: in this situation} (`"miss"` or
    `"false alarm"`), and so which metric matters more (`"precision"` or `"recall"`). {sheet:Where
    reasonable people could disagree, either view is accepted, if your two choices agree with each
    other.}
    """
    return _in_situations(**measures)


def _add_mistakes_about(system: str) -> None:
    """Add one system's mistakes. Each is recognised whatever is said of the other systems."""
    name, inconsistent = f"{system}_disagrees", {system: {"worse": "miss", "measure": "precision"}}
    explanation = (
        f"Your two choices for {system} disagree. Misses lower recall, and false alarms "
        "lower precision. Choose the metric that the worse mistake lowers."
    )

    @which_measure.flaw(explanation, name=name, example=lambda right: right | inconsistent)
    def disagrees(given: Data) -> bool:
        return given[system] not in _PAIRS.values()

    _in_situations.mistake(explanation, name=name, accepts=disagrees)(lambda: inconsistent)

    @_in_situations.mistake(
        f"For {system}, you chose the mistake that does less harm in this situation. Read its row "
        "of the table again, and write down what a miss costs and what a false alarm costs. "
        "Choose the costlier one.",
        name=f"{system}_misjudged",
        accepts=lambda given, expected: given[system] == expected[system],
    )
    def misjudged(**measures: str) -> Data:
        return {system: _PAIRS["precision" if measures[system] == "recall" else "recall"]}


for _system in _SITUATIONS:
    _add_mistakes_about(_system)


@which_measure.flaw(
    "You chose precision for the smoke alarm. But a false alarm causes a minute of noise, while a "
    "missed fire can kill. Choose the more harmful mistake, and the metric that it lowers.",
    example=lambda right: right | {"smoke_alarm": _PAIRS["precision"]},
)
def smoke_alarm_precision(given: Data) -> bool:
    return given["smoke_alarm"]["measure"] == "precision"


@which_measure.flaw(
    "You chose recall for the search engine, but thousands of pages could answer this query. "
    "Leaving out one of them does little harm, while a useless page wastes one of only ten "
    "places. Choose the more harmful mistake, and the metric that it lowers.",
    example=lambda right: right | {"search": _PAIRS["recall"]},
)
def search_recall(given: Data) -> bool:
    return given["search"]["measure"] == "recall"
