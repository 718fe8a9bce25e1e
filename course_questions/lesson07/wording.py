"""An explanation that two questions give."""

RATIO_OF_COSTS = (
    "You used the ratio of the two costs as the threshold. That ratio is the odds, p / (1 − p), "
    "at which the two actions have the same expected cost, but a threshold is the probability p. "
    "Convert it with p = odds / (1 + odds)."
)
