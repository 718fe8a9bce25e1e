from __future__ import annotations

from numpy.random import RandomState

from courseware.authoring import Data, Number, Record, number_question


def _draw(rng: RandomState) -> Data:
    return {"ill": rng.randint(12, 31), "reported": rng.randint(12, 19) / 20}


@number_question(
    title="A doctor who overstates the risk",
    section="The Brier score and log loss",
    minutes=4,
    example={"ill": 20, "reported": 0.6},
    draw=_draw,
    values={"truth": lambda ill: ill / 100},
    returns=Record(honest=Number(), overstated=Number()),
    hints=[
        "Every ill patient has the same squared error, and so does every healthy patient.",
        "An ill patient's label is 1, and a healthy patient's label is 0. Add up the squared "
        "errors of both groups, and take the mean over all 100 patients.",
    ],
    takeaway="The Brier score is a proper scoring rule, so overstating a risk makes it worse. "
    "Report the true probability, and express caution with the threshold.",
)
def overstated_risk(ill: int, reported: float) -> Data:
    """Of 100 similar patients, {ill} are ill. An honest doctor gives each of them a probability of
    {truth}. Another doctor wants to be safe, and gives each of them {reported}. Calculate the two
    Brier scores, `honest` and `overstated`.
    """
    share = ill / 100
    return {
        "honest": share * (1 - share) ** 2 + (1 - share) * share**2,
        "overstated": share * (1 - reported) ** 2 + (1 - share) * reported**2,
    }


@overstated_risk.mistake(
    "You compared each probability with the share of patients who are ill, but the Brier score "
    "compares it with each patient's label. Use (1 − p)² for each ill patient and p² for each "
    "healthy one, and take the mean."
)
def compares_with_share(truth: float, reported: float) -> Data:
    return {"honest": 0, "overstated": (reported - truth) ** 2}


@overstated_risk.mistake(
    "You took the mean of the errors without squaring them, but the Brier score is the mean "
    "squared error. Square each patient's error first."
)
def not_squared(truth: float, reported: float) -> Data:
    return {
        "honest": 2 * truth * (1 - truth),
        "overstated": truth * (1 - reported) + (1 - truth) * reported,
    }


@overstated_risk.mistake(
    "You gave the sums of the squared errors, but the Brier score is their mean. Divide each sum "
    "by the number of patients."
)
def sum_not_mean(right: Data) -> Data:
    return {name: 100 * score for name, score in right.items()}


@overstated_risk.mistake(
    "Your scores are for the lesson's example, in which 10 of the 100 patients are ill. Here {ill} "
    "are ill. Change the labels as well as the probabilities."
)
def lessons_patients(truth: float, reported: float) -> Data:
    honest, overstated = (overstated_risk(10, p)["overstated"] for p in (truth, reported))
    return {"honest": honest, "overstated": overstated}
