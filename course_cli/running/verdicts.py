"""Reach a verdict on what a run observed, outside the student's process."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np

from course_lib.checking import Case, Data, Question, Verdict
from course_lib.checking.plain import MOST_CHARACTERS, to_plain
from course_lib.checking.verdict import Rows

from ..notebook import Notebook
from .runner import Run


def judge(
    question: Question,
    notebook: Notebook,
    run: Run,
    inputs: list[Case],
    data: Data,
    *,
    before_handing_in: bool = False,
) -> Verdict:
    name = question.name
    if stop := run.stopped.get(name):
        verdict = _failed(name, stop.cause, f"Your answer {stop}.")
    elif name not in run.observed:
        advice = f"After every cell has run, top to bottom, there is nothing called {name}."
        verdict = _failed(name, "undefined", advice)
    else:
        try:
            with np.errstate(all="ignore"):
                verdict = question.judge(_bounded(run.observed[name]), inputs, data)
            verdict = replace(verdict, rows=_as_text(verdict.rows), notes=_as_text(verdict.notes))
        except Exception:  # The student's process can send anything at all.
            verdict = _failed(name, "unreadable", "The checker could not read your answer.")
        if before_handing_in:
            verdict = question.for_homework(verdict)
    if verdict.status in ("failed", "blank"):
        return replace(verdict, notes=_likely_causes(name, notebook, run))
    return verdict


def other_cell_errors(
    notebook: Notebook, run: Run, verdicts: Iterable[Verdict]
) -> list[tuple[int, str]]:
    """The failed cells that no verdict has already shown."""
    missed = [verdict.question for verdict in verdicts if verdict.status in ("failed", "blank")]
    shown = {number for name in missed for number in notebook.cells_that_set(name)}
    return [error for error in _cell_errors(notebook, run).items() if error[0] not in shown]


def _cell_errors(notebook: Notebook, run: Run) -> dict[int, str]:
    """Each failed cell's error, and whether the order of the cells is to blame."""
    errors = {}
    for number, error in sorted(run.cell_errors.items()):
        missing = re.match(r"NameError: name '(\w+)'", error)
        later = [n for n in notebook.cells_that_set(missing[1]) if n > number] if missing else []
        if missing and later:
            error += f"\n{missing[1]} is set further down, in code cell {later[0]}. Cell order "
            error += "matters: a notebook must run from top to bottom."
        errors[number] = error
    return errors


def _likely_causes(name: str, notebook: Notebook, run: Run) -> Rows:
    errors = _cell_errors(notebook, run)
    causes = [
        (f"Code cell {number} did not finish", errors[number])
        for number in notebook.cells_that_set(name)
        if number in errors
    ]
    if len(cells := run.set_by.get(name, [])) > 1:
        listed = ", ".join(map(str, cells))
        causes.append(("Set more than once", f"Code cells {listed} set {name}. The last counts."))
    return tuple(causes)


def _bounded(observed: Any) -> dict[str, Any]:
    """Apply the checker's limits on size again, since the student's process could skip them."""
    for part in (observed, *observed.get("calls", ())):
        if "value" in part:
            part["value"] = to_plain(part["value"])
        for key in ("problem", "detail", "printed", "changed", "error"):
            if key in part:
                part[key] = str(part[key])[:1000]
    return observed


def _as_text(rows: Rows) -> Rows:
    return tuple((str(label), str(text)[:MOST_CHARACTERS]) for label, text in rows)


def _failed(name: str, mistake: str, advice: str) -> Verdict:
    return Verdict(question=name, status="failed", advice=advice, mistake=mistake)
