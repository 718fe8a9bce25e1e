"""Words that several of the sheet's questions share."""

from courseware.authoring import Word

MODEL = Word("A", "B", synonyms={"model A": "A", "model B": "B"})
YES_NO_PREDICTIONS = (
    "Your result is what you get by turning the scores into yes/no predictions at 0.5 first. That "
    "loses the order of the scores. Use the scores themselves."
)
