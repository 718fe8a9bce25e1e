from __future__ import annotations

from numpy.random import RandomState

from courseware.authoring import Data, number_question, pick


def _draw(rng: RandomState) -> Data:
    """The misses allowed and the answer are whole numbers."""
    recall, found_for_a_miss = pick(rng, (0.75, 3), (0.8, 4), (0.9, 9))
    allowed, tens_sent_home_per_miss = rng.randint([20, 10], [61, 60])
    sent_home = 10 * allowed * tens_sent_home_per_miss
    return {"found": allowed * found_for_a_miss, "sent_home": sent_home, "recall": recall}


def _is_within_one_patient(given: float, expected: float) -> bool:
    """Rounding up adds 1 to a whole number that floating-point error has left slightly too high."""
    return abs(given - expected) < 1.001


@number_question(
    title="How large an audit?",
    section="When the audit finds nobody",
    minutes=5,
    points=2,
    example={"found": 180, "sent_home": 14000, "recall": 0.9},
    draw=_draw,
    accepts=_is_within_one_patient,
    rounding="whole",
    hints=[
        "Work backwards. With this many cases found, how many misses would give exactly the "
        "recall that the director wants to claim?",
        "Convert those misses to a share of the patients sent home. An audit of m patients that "
        "finds nobody ill allows a share of 3 / m. Make the two shares equal.",
    ],
    takeaway="That size is enough only if the audit finds nobody ill. Otherwise you need more.",
    discussion="With 180 cases found, a recall of 0.9 allows 20 misses. That is 1 in 700 of the "
    "patients sent home, and `3 / m` equals 1 / 700 when m is 2,100.",
)
def clean_audit_size(found: int, sent_home: int, recall: float) -> float:
    """This year a clinic retested everyone whom it flagged, and found {found} ill patients. It sent
    {sent_home:,} patients home. The director wants to claim that recall was at least {recall}, and
    will pay for one random audit of the patients sent home. Suppose that the audit finds nobody
    ill. By the rule of three, how many patients must it retest to support the claim? Give one
    number.
    """
    misses_allowed = found / recall - found
    return 3 / (misses_allowed / sent_home)


@clean_audit_size.mistake(
    "You used 1 − recall as the share in the rule of three. But that is a share of the ill "
    "patients, and the audit samples all the patients who were sent home. Find how many misses "
    "the claimed recall allows, and divide by the number sent home to get the share."
)
def share_of_the_ill(recall: float) -> float:
    return 3 / (1 - recall)


@clean_audit_size.mistake(
    "You calculated the allowed misses as a share of the cases found. They are a share of all the "
    "ill patients, both found and missed. Solve recall = found / (found + misses) for the misses.",
    accepts=_is_within_one_patient,
)
def misses_from_found(found: int, sent_home: int, recall: float) -> float:
    return 3 * sent_home / (found * (1 - recall))


@clean_audit_size.mistake(
    "Your audit is too small: if recall were exactly as claimed, it would find one ill patient on "
    "average, and often none. By the rule of three, an audit of m patients that finds nobody ill "
    "allows a share of 3 / m. Use that in place of 1 / m."
)
def no_three(right: float) -> float:
    return right / 3


@clean_audit_size.mistake(
    "You gave the number of misses that the claim allows, and not the size of the audit. Divide "
    "it by the number sent home, and find the audit size m at which 3 / m equals that share."
)
def gives_misses(found: int, recall: float) -> float:
    return found / recall - found
