from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import Any

from numpy.random import RandomState

import course_lib as cl
from courseware.authoring import AnswerFormatError, Array, Data, Record, example_question

from ..shared.data import CLINIC_COSTS

_IN_WORDS = {4: "four", 6: "six", 7: "seven"}


def _draw(rng: RandomState) -> Data:
    """Keep the threshold between 0.01 and 0.05, as the solution and the hints need."""
    return {
        "labels": rng.permutation([1, 1] + [0] * rng.randint(4, 6)),
        "fn_cost": 10 * rng.randint(10, 21),
        "fp_cost": rng.randint(3, 6),
    }


def _metrics(models: Data, labels: Sequence[int], fn_cost: int, fp_cost: int) -> Data:
    """Return each model's Brier score and total cost."""
    costs, metrics = {"fn_cost": fn_cost, "fp_cost": fp_cost}, {}
    for name, probabilities in models.items():
        if len(probabilities) != len(labels) or not all(0 <= p <= 1 for p in probabilities):
            count = _IN_WORDS[len(labels)]
            raise AnswerFormatError(f"Model {name} needs {count} probabilities, each from 0 to 1.")
        table = cl.confusion_at(labels, probabilities, cl.threshold_from_costs(**costs))
        metrics[f"Brier score of {name}"] = cl.brier_score(labels, probabilities)
        metrics[f"cost of {name}"] = table.cost(**costs)
    return metrics


def _a_against_b(metric: str, models: Data, numbers: Data) -> str:
    """Return whether model a's metric is "lower" than b's, "equal" or "higher"."""
    metrics = _metrics(models, **numbers)
    a, b = metrics[f"{metric} of a"], metrics[f"{metric} of b"]
    return "equal" if math.isclose(a, b) else "lower" if a < b else "higher"


def _two_models(a: tuple[float, float], b: tuple[float, float]) -> Callable[[Sequence[int]], Data]:
    """Return a flaw's example. Each model is a probability for the ill and one for the healthy."""
    return lambda labels: {
        name: [ill if label else healthy for label in labels]
        for name, (ill, healthy) in {"a": a, "b": b}.items()
    }


@example_question(
    title="Refute a claim about the Brier score",
    section="The Brier score and log loss",
    minutes=7,
    points=2,
    example={"labels": [1, 0, 0, 0], **CLINIC_COSTS},
    draw=_draw,
    values={
        "count": lambda labels: _IN_WORDS[len(labels)],
        "Count": lambda count: count.capitalize(),
        "threshold": cl.threshold_from_costs,
        "fraction": lambda fn_cost, fp_cost: f"{fp_cost}/{fp_cost + fn_cost}",
    },
    returns=Record(a=Array(), b=Array()),
    describe=_metrics,
    hints=[
        "Which errors barely change the Brier score, but do change who is flagged?",
        "A healthy patient at 0.05 adds almost nothing to the Brier score, and is a false alarm. "
        "An ill patient at 0.05 adds a great deal, and is found.",
    ],
    takeaway="The Brier score depends on the exact value of every probability. The cost depends "
    "only on which side of the threshold each probability lies.",
    discussion="Model `a` is close to every label, but puts three healthy patients above the "
    "threshold. Model `b` gives the ill patient a probability that is far too low, but puts "
    "everyone on the correct side of the threshold. When you know the costs, compare models by "
    "their cost.",
)
def brier_misleads(labels: Sequence[int]) -> Data:
    """> "Of two models, the one with the better Brier score will cost us less."

    {Count} patients have the labels `{labels}`{assigned:, where 1 is ill}. A miss costs {fn_cost},
    a false alarm costs {fp_cost}, and the threshold is {fraction}. Invent two
    models{assigned: `a` and `b`}, each a list of {count} probabilities, so that `a` has the lower
    Brier score and yet the higher total cost on these patients.
    """
    return {
        "a": [0.9 if ill else 0.1 for ill in labels],
        "b": [0.2 if ill else 0.01 for ill in labels],
    }


@brier_misleads.flaw(
    "That does refute the claim, with the names the other way round. Swap a and b.",
    example=lambda right: {"a": right["b"], "b": right["a"]},
)
def models_swapped(models: Data, **numbers: Any) -> bool:
    brier, cost = (_a_against_b(metric, models, numbers) for metric in ("Brier score", "cost"))
    return brier == "higher" and cost == "lower"


@brier_misleads.flaw(
    "Your model `a` does not have the lower Brier score. That score is the mean squared gap "
    "between the probabilities and the labels. Move the probabilities of `a` closer to the "
    "labels, or those of `b` further away.",
    example=_two_models(a=(0.5, 0.5), b=(1, 0)),
)
def brier_not_lower(models: Data, **numbers: Any) -> bool:
    return _a_against_b("Brier score", models, numbers) != "lower"


@brier_misleads.flaw(
    "Your two models have the same cost, but `a` must cost more. The threshold is {fraction}, "
    "about {threshold:.3f}, and not 0.5. Compare each probability with it, and make `a` raise a "
    "false alarm that `b` avoids.",
    example=_two_models(a=(0.4, 0.1), b=(0.6, 0.49)),
)
def same_cost(models: Data, **numbers: Any) -> bool:
    return _a_against_b("cost", models, numbers) == "equal"


@brier_misleads.flaw(
    "Your model `a` has both the lower Brier score and the lower cost, which agrees with the "
    "claim. A healthy patient just above the threshold, {threshold:.3f}, is a false alarm, but "
    "adds almost nothing to the Brier score. Put the healthy patients just above the threshold in "
    "`a`, and let `b` keep everyone on the correct side of it.",
    example=_two_models(a=(1, 0), b=(0.5, 0.5)),
)
def agrees_with_claim(models: Data, **numbers: Any) -> bool:
    return _a_against_b("cost", models, numbers) == "lower"
