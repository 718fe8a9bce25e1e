from __future__ import annotations

from numpy.random import RandomState

from courseware.authoring import Data, number_question, pick
from courseware.practice.problem import Problem
from courseware.practice.writing import gives, table

from ..scenarios import Scenario
from .wording import TIMES_CHANCE, UNWEIGHTED_MISSES


def _draw(rng: RandomState) -> Data:
    found, alarms, audited, weight, cases = rng.randint([60, 100, 4, 8, 2], [240, 500, 13, 31, 8])
    return {
        "flagged": found + alarms,
        "found": found,
        "sent_home": 50 * audited * weight,
        "audited": 50 * audited,
        "cases": cases,
    }


@number_question(
    title="Recall from an audit",
    section="Audit the patients who went home",
    minutes=3,
    example={"flagged": 400, "found": 120, "sent_home": 6000, "audited": 300, "cases": 2},
    draw=_draw,
    values={"misses": lambda cases, sent_home, audited: cases * sent_home / audited},
    hints=[
        "Recall needs two counts: the ill patients who were flagged, and the ill patients who "
        "were sent home. Which count is known exactly?",
        "How many of the patients sent home does each audited patient represent? Multiply the "
        "number of ill patients in the audit by that.",
    ],
    takeaway="Each ill patient in the audit represents many misses, so one more would change the "
    "estimate noticeably.",
)
def audited_recall(found: int, sent_home: int, audited: int, cases: int) -> float:
    """Last year a clinic retested everyone whom its model flagged, and a random sample of the
    patients whom it sent home.

    | | Patients | Retested | Ill among the retested |
    |---|---|---|---|
    | Flagged | {flagged} | {flagged} | {found} |
    | Sent home | {sent_home:,} | {audited} | {cases} |

    Estimate the model's recall, as a share from 0 to 1.
    """
    misses = cases * sent_home / audited
    return found / (found + misses)


@audited_recall.mistake(
    "You counted only the misses that the audit found, as if everyone who was not retested were "
    "healthy. Each audited patient represents many patients who were sent home. Multiply the "
    "audit's ill patients by the number sent home, divided by the number audited."
)
def unweighted(found: int, cases: int) -> float:
    return found / (found + cases)


@audited_recall.mistake(TIMES_CHANCE)
def times_chance(found: int, sent_home: int, audited: int, cases: int) -> float:
    return found / (found + cases * audited / sent_home)


@audited_recall.mistake(
    "Your recall of 1 means that nobody was missed, but the audit found ill patients who were "
    "sent home. Estimate the misses first: multiply the share of the audit that was ill by the "
    "number sent home."
)
def flagged_only() -> float:
    return 1.0


@audited_recall.mistake(
    "You estimated the misses only among the patients who were not retested. The model also "
    "missed the ill patients that the audit found, so add them to your misses."
)
def leaves_out_the_audited(found: int, misses: float, cases: int) -> float:
    return found / (found + misses - cases)


@audited_recall.mistake(
    "You gave the share of the patients sent home who were healthy, but recall is a share of the "
    "ill patients. Estimate how many of all those sent home were ill, and use that as fn in tp / "
    "(tp + fn)."
)
def share_rightly_sent_home(audited: int, cases: int) -> float:
    return 1 - cases / audited


@audited_recall.mistake(
    "That is precision: the share of the flagged {who} were {positive}. Recall is the share of "
    "{the_positives} {who} were flagged. Estimate the total misses from the audit, and divide the "
    "cases found by the cases found plus the misses."
)
def gives_precision(found: int, flagged: int) -> float:
    return found / flagged


@audited_recall.mistake(
    "You counted every flag as a case found, but only some of the flagged were {positive}. Take "
    "the cases found from the last column of the row “Flagged”."
)
def flags_as_finds(flagged: int, misses: float) -> float:
    return flagged / (flagged + misses)


@audited_recall.mistake(
    "You divided the misses by the number of cases found, but recall is a share of all the ill "
    "patients. Divide the cases found by the cases found plus the misses."
)
def misses_over_found(found: int, misses: float) -> float:
    return 1 - misses / found


@audited_recall.mistake(
    "You gave the estimated number of misses, but the question asks for the recall. Divide the "
    "cases found by the cases found plus those misses."
)
def gives_misses(misses: float) -> float:
    return misses


@audited_recall.drill("Recall from an audit")
def drill(rng: RandomState, s: Scenario) -> Problem:
    found, alarms, audited = (10 * rng.randint([4, 5, 10], [20, 40, 50])).tolist()
    weight, cases = pick(rng, 5, 8, 10, 20, 25), rng.randint(2, 7)
    flagged, rest, misses = found + alarms, audited * weight, cases * weight
    audit = {"sent_home": rest, "audited": audited, "cases": cases}
    return Problem(
        numbers={"flagged": flagged, "found": found, **audit},
        mistakes=["gives_precision", "flags_as_finds", "gives_misses"],
        reworded={"unweighted": UNWEIGHTED_MISSES},
        statement=[
            f"Every flagged {s.item} is checked, and so is a random sample of the rest.",
            table(
                ["", s.items.capitalize(), "Checked", f"Found to be {s.positive}"],
                ["Flagged", flagged, flagged, found],
                ["Not flagged", rest, audited, cases],
            ),
            "Estimate the recall.",
        ],
        boxes=["Recall"],
        steps=[
            f"Each {s.item} in the sample represents {rest:,} / {audited} = {weight} that were "
            "not flagged.",
            f"So the {cases} {s.positives} in it represent {cases} × {weight} = {misses} misses.",
            f"All the flagged were checked, so the {found} need no weight. Recall is {found} / "
            f"({found} + {misses}) {gives(audited_recall(found, **audit))}.",
        ],
    )
