from __future__ import annotations

import math

import numpy as np
from numpy.random import RandomState

import course_lib as cl
from courseware.authoring import Data, Number, Record, Word, number_question
from courseware.checker.answer_types import is_rounding_of, same
from courseware.practice.problem import Problem
from courseware.practice.writing import answer, equals, number, table

from ..lesson09.data import CLINIC_CELLS, SITES
from ..scenarios import Scenario
from ..shared.synonyms import SYNONYMS

Tables = dict[str, cl.Confusion]


def _wilson_ends(count: int, out_of: int) -> Data:
    _, low, high = cl.proportion_interval(count, out_of=out_of)
    return {"low": low, "high": high}


def _recall_ends(counts: cl.Confusion) -> Data:
    return _wilson_ends(counts.tp, counts.tp + counts.fn)


def _at_their_site(answers: Data, right: Data, tables: Tables) -> Data:
    return right | _recall_ends(tables[answers["worst_site"]["site"]])


@number_question(
    title="Four sites",
    section="Error rates by group",
    minutes=7,
    points=2,
    values={
        "clinic": CLINIC_CELLS,
        "tables": lambda labels, old_flags, site: cl.confusion_by_group(labels, old_flags, site),
        "worst": lambda tables, right: tables[right["site"]],
    },
    returns=Record(SYNONYMS, site=Word(*SITES), low=Number(), high=Number()),
    follows=_at_their_site,
    hints=[
        "You need one confusion matrix for each site. Which metric is the share of the ill who are "
        "found?",
        "cl.confusion_by_group gives a dict of confusion matrices. Print the recall, tp and fn of "
        "each.",
        "For the lowest, call cl.proportion_interval with tp out of tp + fn. Use .low and .high.",
    ],
    takeaway="The interval is wide, and one of four sites will always look worst. Test more "
    "patients at that site before you conclude that the model is worse there.",
)
def worst_site(labels: np.ndarray, old_flags: np.ndarray, site: np.ndarray) -> Data:
    """{clinic}

    On these patients, at which site is the **old** model least likely to find someone who is ill?
    Give the name of the site, and the ends of Wilson's interval for the recall there.
    """
    tables = cl.confusion_by_group(labels, old_flags, site)
    name = min(tables, key=lambda name: tables[name].recall)
    recall = cl.proportion_interval(tables[name].tp, out_of=tables[name].tp + tables[name].fn)
    return {"site": name, "low": recall.low, "high": recall.high}


@worst_site.mistake(
    "You chose the site with the most misses, but it also has more {positive} {items}. Calculate "
    "each site's recall, found / (found + missed), and take the lowest."
)
def most_misses(tables: Tables) -> Data:
    name = max(tables, key=lambda name: tables[name].fn)
    return {"site": name, **_recall_ends(tables[name])}


@worst_site.mistake(
    "You chose the site with the highest recall, but the question asks where the model finds the "
    "smallest share. Take the site with the lowest recall."
)
def highest_recall(tables: Tables) -> Data:
    name = max(tables, key=lambda name: tables[name].recall)
    return {"site": name, **_recall_ends(tables[name])}


@worst_site.mistake(
    "Your interval is for the cases found out of all the site's patients. Recall is a share of "
    "the ill patients alone, so pass tp + fn as `out_of`."
)
def out_of_everyone(worst: cl.Confusion) -> Data:
    return _wilson_ends(worst.tp, worst.tp + worst.fn + worst.fp + worst.tn)


@worst_site.mistake(
    "Your interval is for precision, which is a share of the flagged patients. Recall is a share "
    "of the ill patients, so pass tp + fn as `out_of`."
)
def out_of_flagged(worst: cl.Confusion) -> Data:
    return _wilson_ends(worst.tp, worst.tp + worst.fp)


@worst_site.mistake(
    "Your interval is for the share missed, but recall is the share found. Pass tp as the first "
    "argument of `cl.proportion_interval`."
)
def share_missed(worst: cl.Confusion) -> Data:
    return _wilson_ends(worst.fn, worst.tp + worst.fn)


def _is_symmetric(given: Data, right: Data, worst: cl.Confusion) -> bool:
    return any(same(given, right | standard_errors(worst, z), is_rounding_of) for z in (2, 1.96))


@worst_site.mistake(
    "Your interval goes the same distance to each side of the recall. That approximation is too "
    "rough for so few patients. Use `cl.proportion_interval`, which gives Wilson's interval.",
    accepts=_is_symmetric,
)
def standard_errors(worst: cl.Confusion, z: float = 2) -> Data:
    margin = z * math.sqrt(worst.recall * (1 - worst.recall) / (worst.tp + worst.fn))
    return {"low": worst.recall - margin, "high": worst.recall + margin}


@worst_site.mistake(
    "Your interval belongs to the last site, and not to the site that you named. After a loop, "
    "its variables keep their last values. Look up your site's confusion matrix by name, and use "
    "its tp and fn."
)
def last_sites_interval(tables: Tables) -> Data:
    *_, last = tables.values()
    return _recall_ends(last)


@worst_site.mistake(
    "Your answer is for the new model, but this question is about the old one. Use `old_flags` in "
    "place of `new_flags`."
)
def new_model(labels: np.ndarray, new_flags: np.ndarray, site: np.ndarray) -> Data:
    return worst_site(labels, new_flags, site)


@worst_site.drill("The worst-served group")
def drill(rng: RandomState, s: Scenario) -> Problem | None:
    positives = rng.permutation([10, 20, 25, 40, 50, 80, 100])[:4]
    missed = np.ceil(positives * rng.uniform(0.05, 0.45, 4)).astype(int)
    found = positives - missed
    recalls = found / positives
    if min(np.diff(np.sort(recalls))) < 0.03 or len(set(missed)) < 4:
        return None
    counts, worst = [*found, *missed], recalls.argmin()
    return Problem(
        numbers={
            "labels": np.ones(sum(counts), int),
            "old_flags": np.repeat([1] * 4 + [0] * 4, counts),
            "site": np.repeat(2 * SITES, counts),
        },
        mistakes=["most_misses", "highest_recall"],
        choice_for=lambda site_and_ends: site_and_ends["site"],
        statement=[
            f"It is used at four sites. These are the results for the {s.positives} at each site.",
            table(["Site", *SITES], ["Found", *found], ["Missed", *missed]),
            f"At which site is {s.one(1)} least likely to be found, according to these counts?",
        ],
        boxes=["Site"],
        choices=SITES,
        describe=lambda given: (
            f"Recall there is {number(recalls[SITES.index(given)])}. At another site it is lower."
        ),
        steps=[
            "The sites differ in size, so compare their recalls, and not their counts.",
            *(
                f"{site.capitalize()}: {tp} / ({tp} + {fn}) {equals(tp / (tp + fn))}."
                for site, tp, fn in zip(SITES, found, missed, strict=True)
            ),
            f"The lowest is {answer(SITES[worst])}. Its recall is measured on {positives[worst]} "
            f"{s.positives}, so check a confidence interval before you draw a conclusion.",
        ],
    )
