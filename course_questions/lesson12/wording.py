"""Explanations that a question and a drill both give."""

HAND_OVERS_RIGHT = (
    "Your accuracy counts a correct answer each time that the model abstains. A model that "
    "answered nothing would then be perfect. Divide the model's own correct answers by the number "
    "of cases that it answered."
)
HAND_OVERS_WRONG = (
    "Your accuracy counts an error each time that the model abstains. Coverage already reports "
    "those cases. Divide by the number that the model answered."
)
