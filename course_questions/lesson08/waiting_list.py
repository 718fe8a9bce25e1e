from __future__ import annotations

import numpy as np

from courseware.authoring import Data, Number, Record, data_cell, number_question
from courseware.checker.answer_types import is_rounding_of

from .data import expected_savings, fill_slots

_DIGITS = 3
_CLINIC_CELL = data_cell("""
    clinic = $my_data
    probabilities, miss_costs, slots = clinic["probabilities"], clinic["miss_costs"], clinic["slots"]
    print(f"{len(probabilities)} patients, {slots} slots, miss costs of {np.unique(miss_costs)}")
""")  # noqa: E501


def _savings_by_miss_cost(
    savings: np.ndarray, probabilities: np.ndarray, miss_costs: np.ndarray, slots: int
) -> list[float]:
    """Return the saving from each usual way to sort by miss cost. Each breaks ties differently."""
    queues = [np.lexsort((-probabilities, -miss_costs))]
    for kind in ("stable", None):
        queues += [np.argsort(-miss_costs, kind=kind), np.argsort(miss_costs, kind=kind)[::-1]]
    return [savings[queue[:slots]].sum() for queue in queues]


@number_question(
    title="Your own waiting list",
    section="The value of one more appointment",
    minutes=8,
    points=3,
    values={
        "clinic": _CLINIC_CELL,
        "savings": expected_savings,
        "discharge_costs": lambda probabilities, miss_costs: probabilities * miss_costs,
        "savings_by_miss_cost": _savings_by_miss_cost,
    },
    returns=Record(saving=Number(), next_slot=Number()),
    digits=_DIGITS,
    hints=[
        "For each patient, work out the expected cost of discharge, and of an appointment.",
        "An appointment saves the first cost minus the second. Order the patients by that saving.",
        "Sort the savings from highest to lowest, and add up the first `slots` of them. The next "
        "one is next_slot.",
    ],
    takeaway="Order the queue by what an appointment saves. The patient who is most likely to be "
    "ill is not always first.",
    discussion="A patient at 0.2 with a miss cost of 250 gains more from an appointment than a "
    "patient at 0.9 with a miss cost of 20. Compared with a queue in order of probability, the "
    "best queue has a lower expected precision, but also a lower expected cost.",
)
def waiting_list(probabilities: np.ndarray, miss_costs: np.ndarray, slots: int) -> Data:
    """At your clinic a miss is worse for some patients than for others, so each has their own miss
    cost. You can trust each patient's probability, whatever their miss cost. The patients are
    simulated, and in homework each student has different ones.

    {clinic}

    | Action | If ill | If healthy |
    |---|---|---|
    | Discharge | that patient's miss cost | 0 |
    | Appointment | 0 | 3 |

    There is no monitoring here. A slot is one appointment, and you have `slots` of them. Choose the
    patients who get them, so that the expected total cost is lowest. Then give these two numbers:

    - `saving`: the expected cost of discharging everyone, minus the expected cost of your plan;
    - `next_slot`: how much the saving would grow with one more slot.
    """
    savings = probabilities * miss_costs - (1 - probabilities) * 3
    queue = np.sort(savings)[::-1]
    return {"saving": np.sum(queue[:slots]), "next_slot": queue[slots]}


@waiting_list.mistake(
    "You chose the patients who are most likely to be ill, but here a less likely patient may have "
    "a much higher miss cost. Sort by what an appointment saves: each patient's expected cost of "
    "discharge, minus that of an appointment."
)
def ranks_by_probability(savings: np.ndarray, probabilities: np.ndarray, slots: int) -> Data:
    return fill_slots(savings, slots, priority=probabilities)


@waiting_list.mistake(
    "You ordered the patients by the expected cost of discharge alone. An appointment has an "
    "expected cost too, which is 3 times the probability of being healthy. Subtract that before "
    "you sort."
)
def ranks_by_miss_alone(savings: np.ndarray, discharge_costs: np.ndarray, slots: int) -> Data:
    return fill_slots(savings, slots, priority=discharge_costs)


@waiting_list.mistake(
    "You counted the misses that are avoided, but left out the cost of 3 for a healthy patient's "
    "appointment. Subtract 3 times the probability of being healthy from each patient's saving, "
    "before you sort."
)
def forgets_needless_visits(discharge_costs: np.ndarray, slots: int) -> Data:
    return fill_slots(discharge_costs, slots, priority=discharge_costs)


@waiting_list.mistake(
    "You counted a cost of 3 for every appointment, but it applies only if the patient is healthy. "
    "Multiply the 3 by `1 - probabilities`."
)
def charges_every_visit(discharge_costs: np.ndarray, slots: int) -> Data:
    return fill_slots(discharge_costs - 3, slots, priority=discharge_costs)


@waiting_list.mistake(
    "You used the lesson's cost of 100 for every miss. Here each patient has their own cost, so "
    "use `miss_costs` in its place."
)
def lesson_costs(probabilities: np.ndarray, slots: int) -> Data:
    return waiting_list(probabilities, 100, slots)


@waiting_list.mistake(
    "You gave the slots to the patients with the smallest savings, but they should go to the "
    "largest. `np.sort` and `np.argsort` put the lowest first, so reverse the order with `[::-1]`."
)
def lowest_first(savings: np.ndarray, slots: int) -> Data:
    return fill_slots(savings, slots, priority=-savings)


@waiting_list.mistake(
    "You ordered the patients by their miss cost, but a costly miss matters little if the patient "
    "is almost certainly healthy. Sort by what an appointment saves: each patient's expected cost "
    "of discharge, minus that of an appointment.",
    accepts=lambda given, savings_by_miss_cost: any(
        is_rounding_of(given["saving"], saving, _DIGITS) for saving in savings_by_miss_cost
    ),
)
def ranks_by_miss_cost(savings_by_miss_cost: list[float]) -> Data:
    return {"saving": savings_by_miss_cost[0]}


def _same_saving(given: Data, expected: Data) -> bool:
    """Recognise a mistake by its saving, whatever is given for next_slot."""
    return is_rounding_of(given["saving"], expected["saving"], _DIGITS)


@waiting_list.mistake(
    "Your `saving` is the expected cost of the best plan, and not what that plan saves. Subtract "
    "it from the expected cost of discharging everyone, which is the sum of `probabilities * "
    "miss_costs`.",
    accepts=_same_saving,
)
def cost_for_saving(discharge_costs: np.ndarray, right: Data) -> Data:
    return {"saving": discharge_costs.sum() - right["saving"]}


@waiting_list.mistake(
    "Your `saving` counts every patient who would gain from an appointment, but there are not "
    "enough slots for them all. Sort the savings from highest to lowest, and add up only the first "
    "`slots` of them.",
    accepts=_same_saving,
)
def ignores_capacity(savings: np.ndarray) -> Data:
    return {"saving": np.maximum(savings, 0).sum()}


@waiting_list.mistake(
    "Your `next_slot` is the average saving of the slots that you have. A new slot goes to the "
    "first patient who has no appointment, and saves less than that. Sort the savings from highest "
    "to lowest, and take that patient's."
)
def average_not_next(right: Data, slots: int) -> Data:
    return {"next_slot": right["saving"] / slots}


@waiting_list.mistake(
    "Your `next_slot` is the saving of the last patient who already has a place. A new slot goes "
    "to the next patient. With the savings sorted from highest to lowest, take the one at position "
    "`slots`."
)
def last_not_next(savings: np.ndarray, slots: int) -> Data:
    return {"next_slot": np.sort(savings)[-slots]}


@waiting_list.mistake(
    "Your `next_slot` is one place too far down the queue. Positions count from 0, so the patients "
    "with appointments end at position `slots - 1`. Take the saving at position `slots`."
)
def skips_a_patient(savings: np.ndarray, slots: int) -> Data:
    return {"next_slot": np.sort(savings)[-slots - 2]}


@waiting_list.mistake(
    "Your `next_slot` is the whole saving with one more slot. The question asks only for the "
    "increase, so subtract the saving with the slots that you have."
)
def new_total(right: Data) -> Data:
    return {"next_slot": right["saving"] + right["next_slot"]}
