from __future__ import annotations

import numpy as np

import course_lib as cl
from courseware.authoring import Data, Number, Record, StandIn, number_question

from ..shared.synonyms import SYNONYMS
from .data import STUDY_CELLS, corrected_by, corrected_by_months
from .judging import unclipped_correction

_TUNED = (
    "You used the april sample. The prompt was chosen because it did well on that sample, so the "
    "judge looks too good there. Use only a sample of the new version's answers that played no "
    "part in that choice."
)
_OTHER_SYSTEM = (
    "You used the march sample, which comes from the old version. Its bad answers may be easier "
    "or harder for the judge to detect than the new version's. Use only a sample of the new "
    "version's answers that did not help to choose the prompt."
)


@number_question(
    title="Your own assistant",
    section="When the correction is wrong",
    minutes=4,
    points=2,
    values={"study": STUDY_CELLS},
    returns=Record(SYNONYMS, estimate=Number(), low=Number(), high=Number()),
    hints=[
        "The judge must have the same sensitivity and specificity on the labelled sample as on "
        "the judged answers. For each sample, is there a reason why it might not?",
        "One sample comes from another system, and one helped to choose the prompt.",
        "Give judged to cl.corrected_rate, with the remaining sample's labels as labels= and its "
        "verdicts as predictions=.",
    ],
    takeaway="The smallest sample was the only fair one. The other two make the judge look too "
    "good.",
    stand_in=StandIn(
        "# The may sample comes from the new version, and was not used to choose the prompt.\n"
        "new_version_rate = cl.corrected_rate(judged, labels=may_labels, predictions=may_verdicts)",
        reveals_answer=True,
    ),
)
def new_version_rate(judged: np.ndarray, may_labels: np.ndarray, may_verdicts: np.ndarray) -> Data:
    """{study}

    What share of the new version's answers is good? Decide which labelled sample you can use. Then
    give the estimate and the two ends of its 95 % confidence interval, from `cl.corrected_rate`.
    Its result has the parts `.estimate`, `.low` and `.high`.
    """
    rate = cl.corrected_rate(judged, labels=may_labels, predictions=may_verdicts)
    return {"estimate": rate.estimate, "low": rate.low, "high": rate.high}


@new_version_rate.mistake(_OTHER_SYSTEM)
def record_of_another_system(**data: np.ndarray) -> Data:
    return corrected_by_months(data, "march")._asdict()


@new_version_rate.mistake(_TUNED)
def record_from_tuning(**data: np.ndarray) -> Data:
    return corrected_by_months(data, "april")._asdict()


@new_version_rate.mistake(
    "You combined the april and may samples. The prompt was chosen because it did well on april, "
    "so the judge looks too good there. Leave out the april sample."
)
def pools_with_tuning(**data: np.ndarray) -> Data:
    return corrected_by_months(data, "april", "may")._asdict()


@new_version_rate.mistake(
    "You combined the march and may samples. The march sample comes from the old version, whose "
    "bad answers may be easier or harder for the judge to detect. Leave out the march sample."
)
def pools_with_another_system(**data: np.ndarray) -> Data:
    return corrected_by_months(data, "march", "may")._asdict()


@new_version_rate.mistake(
    "You combined all three samples. More labels help only if the judge has the same rates on "
    "them as on the new version's answers. Keep only the sample that comes from the new version "
    "and did not help to choose the prompt."
)
def pools_everything(**data: np.ndarray) -> Data:
    return corrected_by_months(data, "march", "april", "may")._asdict()


@new_version_rate.mistake(
    "You gave the share that the judge passes, with its confidence interval. The judge makes "
    "mistakes, so that is not the share that is good. Pass `judged` to `cl.corrected_rate`, with "
    "one sample's labels and verdicts."
)
def reports_the_judge(judged: np.ndarray) -> Data:
    return cl.proportion_interval(judged.sum(), out_of=len(judged))._asdict()


@new_version_rate.mistake(
    "Your interval treats the sensitivity and specificity as exact. They come from a small "
    "sample, and cause most of the uncertainty. Use the `.low` and `.high` of "
    "`cl.corrected_rate`, which include that uncertainty."
)
def rates_taken_as_exact(
    judged: np.ndarray, may_labels: np.ndarray, may_verdicts: np.ndarray
) -> Data:
    table = cl.confusion(may_labels, may_verdicts)
    return {
        part: unclipped_correction(passed, table.recall, table.specificity)
        for part, passed in reports_the_judge(judged).items()
    }


@new_version_rate.mistake(
    "Your result is what you get with the labels and the verdicts exchanged, which puts precision "
    "in place of sensitivity. Pass the sample's labels as `labels=`, and the judge's verdicts as "
    "`predictions=`."
)
def labels_and_verdicts_swapped(
    judged: np.ndarray, may_labels: np.ndarray, may_verdicts: np.ndarray
) -> Data:
    return corrected_by(judged, labels=may_verdicts, verdicts=may_labels)._asdict()


@new_version_rate.mistake(
    "You corrected the verdicts on the labelled sample, which only gives that sample's own share. "
    "The question is about the unlabelled answers, so pass `judged` as the first argument."
)
def corrects_the_sample(may_labels: np.ndarray, may_verdicts: np.ndarray) -> Data:
    return corrected_by(may_verdicts, labels=may_labels, verdicts=may_verdicts)._asdict()
