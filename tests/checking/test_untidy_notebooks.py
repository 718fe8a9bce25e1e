"""Diagnosis in a real kernel, where work is spread over cells, names are reused and things show."""

import nbformat
import pytest
from nbclient import NotebookClient

START = """
import logging
import matplotlib.pyplot as plt
import numpy as np
import course_lib as cl
logging.basicConfig(level="INFO")
facts = cl.my_data("03")
sensitivity, specificity = facts["sensitivity"], facts["specificity"]
prevalence = facts["prevalence"]
"""
CHECK = 'cl.check("chance_of_disease", chance_of_disease)'
TP, FP = "tp = sensitivity * prevalence", "fp = (1 - specificity) * (1 - prevalence)"
WRONG_FP = FP.replace("1 - prev", "1 + prev")
SHARE = "chance_of_disease = tp / (tp + fp)"
NOISY = """
def baseline_accuracy(prevalence):
    plt.plot([0, prevalence]); plt.show(); plt.figure()
    display(prevalence); logging.info("called")
    return max(prevalence, 1 - prevalence)
cl.check("baseline_accuracy", baseline_accuracy)
"""
# In the order in which they run. Each has its cells, and what the last of them must say.
STORIES = {
    "spread over cells": ([TP, WRONG_FP, SHARE, CHECK], "fp = (1 - specificity) * («1 + prev"),
    "mended but not run again": ([FP, CHECK], "left from an earlier run"),
    "run again": ([SHARE, CHECK], "Correct"),
    "beside a plot": ([f"{WRONG_FP}\nplt.hist(fp)\n{SHARE}\n{CHECK}"], "«1 + prevalence»"),
    "brackets that look like two other mistakes": (
        [FP, f"chance_of_disease = tp / tp + fp\n{CHECK}"],
        "«tp / tp + fp»",
    ),
    "a sign": ([f"{FP}\nchance_of_disease = tp / (tp - fp)\n{CHECK}"], "«tp - fp»"),
    "set by a magic": ([f"%%time\n{WRONG_FP}", SHARE, CHECK], "tp + «fp»"),
    "data replaced": (["prevalence = 0.3", f"{TP}\n{FP}\n{SHARE}\n{CHECK}"], "no longer holds"),
    "noisy": ([NOISY], "Correct"),
    "afterwards": (["display('still shown')"], "still shown"),
}


@pytest.fixture(scope="module")
def outputs():
    """Of each story's last cell."""
    cells = {name: [*map(nbformat.v4.new_code_cell, story[0])] for name, story in STORIES.items()}
    book = nbformat.v4.new_notebook()
    book.cells = [nbformat.v4.new_code_cell(START), *(c for own in cells.values() for c in own)]
    NotebookClient(book, kernel_name="python3").execute()
    return {name: own[-1].outputs for name, own in cells.items()}


@pytest.mark.parametrize("story", STORIES)
def test_what_is_said(outputs, story):
    assert STORIES[story][1] in "".join(output.data["text/plain"] for output in outputs[story])


def test_what_a_checked_function_shows_stays_out_of_the_notebook(outputs):
    assert len(outputs["noisy"]) == 1
