"""The names of the confusion matrix's four outcomes, and the commonest mistake about them."""

BOX_NAMES = {
    "tp": "true positive",
    "fn": "false negative",
    "fp": "false positive",
    "tn": "true negative",
}
FP_FN_SWAPPED = (
    "Your false positives and false negatives are swapped. The second word names the prediction, "
    "so count the wrong flags as false positives, and the misses as false negatives."
)
