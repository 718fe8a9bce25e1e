from __future__ import annotations

from numpy.random import RandomState

from courseware.authoring import data_cell, number_question, pick
from courseware.practice.problem import Problem
from courseware.practice.writing import equals, gives, percent

from ..scenarios import Scenario

_FACTS = data_cell("""
    facts = $my_data
    sensitivity, specificity = facts["sensitivity"], facts["specificity"]
    prevalence = facts["prevalence"]
    print(f"sensitivity {sensitivity}, specificity {specificity}, prevalence {prevalence}")
""")


@number_question(
    title='"Doctor, do I have it?"',
    section="The same test in another town",
    minutes=7,
    points=2,
    values={"facts": _FACTS},
    on_paper=True,
    prints_its_data=True,
    hints=[
        "Imagine 100,000 people. How many are ill, and how many are healthy?",
        "Sensitivity is another name for recall. The test flags that share of the ill people. Of "
        "the healthy people, it flags a share of 1 - specificity.",
        "The patient is one of the tp + fp people who test positive. What share of them is ill?",
    ],
    takeaway="The disease is rare, so even with a good test, most people who test positive are "
    "healthy.",
)
def chance_of_disease(sensitivity: float, specificity: float, prevalence: float) -> float:
    """{notebook:A patient has tested positive. Run the cell to see the test's sensitivity (recall)
    and specificity, and the prevalence among the people who take it. In homework, each student has
    different numbers.

    {facts}

    What is the chance that the patient is ill?}

    {paper:A test has sensitivity {sensitivity} and specificity {specificity}. Among the people who
    take it, the prevalence is {prevalence}. A patient has tested positive. What is the chance that
    they are ill? Give a share from 0 to 1.}
    """
    found = prevalence * sensitivity
    false_alarms = (1 - prevalence) * (1 - specificity)
    return found / (found + false_alarms)


@chance_of_disease.mistake(
    "You gave the sensitivity: the share of ill people who test positive. The question asks for "
    "the share of people with a positive test who are ill. Imagine 100,000 people, and use the "
    "prevalence to count the ill and the healthy people who test positive."
)
def gives_sensitivity(sensitivity: float) -> float:
    return sensitivity


@chance_of_disease.mistake(
    "You gave the specificity, which describes only the healthy people. The question is about the "
    "people who test positive. Imagine 100,000 people, and use the prevalence to count the ill "
    "and the healthy people who test positive."
)
def gives_specificity(specificity: float) -> float:
    return specificity


@chance_of_disease.mistake(
    "That would be right if half of all people were ill. Use the prevalence to find how many "
    "people are ill, and how many are healthy."
)
def ignores_prevalence(sensitivity: float, specificity: float) -> float:
    return chance_of_disease(sensitivity, specificity, prevalence=0.5)


@chance_of_disease.mistake(
    "You used the specificity as the share of {the_negatives} {who} {are_flagged}, but it is the "
    "share {who} {are_not_flagged}. Use 1 − specificity to count the false positives."
)
def specificity_as_false_alarms(sensitivity: float, specificity: float, prevalence: float) -> float:
    return chance_of_disease(sensitivity, 1 - specificity, prevalence)


@chance_of_disease.mistake(
    "You divided the true positives by the false positives. To get a chance, divide by the number "
    "of {people} {who} {are_flagged}, which includes both groups."
)
def over_false_alarms_only(right: float) -> float:
    return 1 / (1 / right - 1)


@chance_of_disease.mistake(
    "You divided the true positives by the number of all {people}. The question is only about the "
    "{people} {who} {are_flagged}. Divide by the true positives plus the false positives."
)
def share_of_everyone(sensitivity: float, prevalence: float) -> float:
    return sensitivity * prevalence


@chance_of_disease.mistake(
    "You gave the prevalence, which is the chance before the test. A positive result raises the "
    "chance. Imagine 100,000 people, count those who test positive, and find the share of them "
    "who are ill."
)
def gives_prevalence(prevalence: float) -> float:
    return prevalence


@chance_of_disease.mistake(
    "You gave the chance that the patient is healthy, but the question asks for the chance that "
    "they are ill. Put the true positives, and not the false positives, at the top of your "
    "fraction."
)
def chance_of_health(right: float) -> float:
    return 1 - right


@chance_of_disease.drill("What a flag means")
def drill(rng: RandomState, s: Scenario) -> Problem:
    recall, specificity = pick(rng, 0.6, 0.7, 0.75, 0.8, 0.9), pick(rng, 0.9, 0.95, 0.96, 0.98)
    positives = pick(rng, 100, 200, 400, 500, 1000)
    negatives, prevalence = 10_000 - positives, positives / 10_000
    found, alarms = round(recall * positives), round((1 - specificity) * negatives)
    return Problem(
        numbers={"sensitivity": recall, "specificity": specificity, "prevalence": prevalence},
        mistakes=["specificity_as_false_alarms", "over_false_alarms_only", "share_of_everyone"],
        reworded={
            "gives_sensitivity": s.say(
                "That is the recall: the share of {the_positives} {who} are flagged. The question "
                "asks for the share of the flagged {items} {who} are {positive}. Count the true "
                "positives, and divide by all the flags."
            ),
            "ignores_prevalence": s.say(
                "That would be right if half of the {items} were {positive}. First find how many "
                "are {positive}, and how many are {negative}."
            ),
        },
        statement=[
            f"The model’s recall is {percent(recall)}, and its specificity is "
            f"{percent(specificity)}. Of all the {s.items}, {percent(prevalence)} are "
            f"{s.positive}.",
            f"One {s.item} is flagged. What is the chance that this {s.item} is {s.positive}?",
        ],
        boxes=["Chance"],
        steps=[
            f"Imagine 10,000 {s.items}: {positives:,} {s.positive} and {negatives:,} {s.negative}.",
            f"The model flags {percent(recall)} of the {s.positives}: {recall} × {positives:,} "
            f"{equals(found)}.",
            f"It clears {percent(specificity)} of the {s.negatives}, so it flags "
            f"{percent(1 - specificity)} of {negatives:,}, which is {alarms}.",
            f"Of all those flags, the share that are right is {found} / ({found} + {alarms}) "
            f"{gives(found / (found + alarms))}. That is the precision.",
        ],
    )
