"""The running example on 20 splits. A lesson's conclusion must hold on most of them."""

import functools

import course_lib as cl

COSTS = {"fn_cost": 100, "fp_cost": 3}


def sweeps(split, transform=lambda features: features):
    """A model's sweeps on the validation rows and on the test rows."""
    model = cl.fit_logistic(transform(split.train.features), split.train.labels)
    return [cl.sweep(part.labels, model.scores(transform(part.features))) for part in split[1:]]


@functools.cache
def twenty_splits(*columns):
    patients = cl.datasets.hypothyroid().select(*(columns or ("age", "sex", "tt4")))
    return [sweeps(patients.split(seed)) for seed in range(20)]


def mostly(outcomes):
    outcomes = list(outcomes)
    return sum(outcomes) >= 0.75 * len(outcomes)
