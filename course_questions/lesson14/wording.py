"""Explanations that several of this lesson's questions give."""

TIMES_CHANCE = (
    "You multiplied by the probability of being retested, so the audited patients count even less "
    "than before. If 1 patient in 5 is retested, each one represents 5 patients. Divide by the "
    "probability instead."
)
UNKNOWN_AS_HEALTHY = (
    "You counted the patients who were never retested as healthy, but a label of -1 means "
    "unknown. The weights of the retested patients already account for them. Count a patient as "
    "healthy only where `labels == 0`, because `labels != 1` also includes -1."
)
UNKNOWN_AS_HEALTHY_UNWEIGHTED = (
    "You counted the patients who were never retested as healthy, and gave every patient a weight "
    "of 1. A label of -1 means unknown, so leave those patients out. To account for them, weight "
    "each retested patient by 1 divided by their probability of being retested."
)
UNWEIGHTED_MISSES = (
    "You counted only the misses that the audit found, but it checked only a sample. Multiply "
    "each by the number that it represents: if 1 in 3 was checked, that is 3."
)
