"""`course mark`: from a download to the gradebook."""

from __future__ import annotations

import hashlib
import json
import tempfile
import threading
from dataclasses import dataclass, replace
from pathlib import Path

from course_lib.checking import (
    Question,
    QuestionBank,
    Verdict,
    handout,
)
from course_lib.checking.plain import MOST_CHARACTERS

from ..assigning.assignment import OUTPUTS, Assignment
from ..files import write_whole
from ..notebook import Notebook
from ..parallel import on_every_core
from ..running import sandbox
from ..running.runner import Run, run_notebook
from ..running.surroundings import Surroundings
from ..running.verdicts import judge, other_cell_errors
from ..submissions.download import read_download
from ..submissions.owners import Matches, match
from . import instructor_marks
from .gradebook import Grade, grades_csv
from .instructor_marks import Entry, read_marks
from .pages import write_pages
from .results import Result

_COURSE_DATA = "That is right for the course's usual data set, but not for the one in your handout."


@dataclass(frozen=True, kw_only=True)
class Marking:
    assignment: Assignment
    grades: list[Grade]
    matches: Matches
    ran: list[str]
    resubmitted: list[str]  # Their code has changed since an earlier run.
    entries: dict[str, Entry]


def mark(
    bank: QuestionBank, folder: Path, submissions: Path, *, timeout: float, sandboxed: bool
) -> Marking:
    """Mark what is new. A student with no file in this download keeps their earlier result."""
    assignment = Assignment.open(folder, bank)
    if sandboxed:
        sandbox.require_sandbox()
    entries = read_marks(assignment)
    own = [folder / name for name in (*OUTPUTS, instructor_marks.FILE_NAME)]
    uploads = read_download(submissions, skip=own)
    matches = match(uploads, assignment, {s: entry.file for s, entry in entries.items()})
    earlier = {student: Result.load(assignment, student) for student in assignment.roster}
    _record_holds(assignment, matches, earlier)

    with tempfile.TemporaryDirectory() as scratch:
        surroundings = Surroundings(
            Path(scratch), assignment.sheet.number, [folder, submissions], sandboxed
        )
        conditions = {
            student: _hash(surroundings.digest.hexdigest(), timeout, sandboxed, notebook.prose)
            for student, (_, notebook) in matches.accepted.items()
        }
        ran, resubmitted = [], []
        for student, (path, notebook) in matches.accepted.items():
            before, code = earlier[student], _hash(notebook.cells)
            if not before or (before.code, before.conditions) != (code, conditions[student]):
                ran.append(student)
            elif before.file != path:
                replace(before, file=path).save(assignment, student)
            if before and before.code not in ("", code):
                resubmitted.append(student)

        def mark_student(student: str, cancel: threading.Event) -> None:
            path, notebook = matches.accepted[student]
            result = _mark_notebook(assignment, student, notebook, surroundings, timeout, cancel)
            # Saved at once, so that an interrupted run loses only the notebooks in hand.
            replace(result, file=path, conditions=conditions[student]).save(assignment, student)

        on_every_core(mark_student, ran, "Marking")

    grades = [
        Grade(s, name, assignment.tasks, Result.load(assignment, s), entries.get(s, Entry()))
        for s, name in assignment.roster.items()
    ]
    write_whole(folder / "grades.csv", grades_csv(assignment, grades))
    write_pages(assignment, grades)
    return Marking(
        assignment=assignment,
        grades=grades,
        matches=matches,
        ran=ran,
        resubmitted=resubmitted,
        entries=entries,
    )


def _record_holds(
    assignment: Assignment, matches: Matches, earlier: dict[str, Result | None]
) -> None:
    for student, held in matches.held.items():
        before = earlier[student]
        if held.status != "repeated" and before and not before.held:
            # A file that cannot be marked is no new submission, so it takes no marks away.
            matches.set_aside.append(f"{held.reason}. The earlier marks of {student} stand.")
        else:
            # The hash stays, so that a change of code is still noticed when the hold is lifted.
            code = before.code if before else ""
            Result(held=held.status, reason=held.reason, code=code).save(assignment, student)


def _mark_notebook(
    assignment: Assignment,
    student: str,
    notebook: Notebook,
    surroundings: Surroundings,
    timeout: float,
    cancel: threading.Event,
) -> Result:
    own = assignment.handout(student)
    files = {handout.FILE_NAME: own.to_json()}
    inputs = {task.name: task.inputs for task in assignment.tasks}
    with surroundings.launch(files, draws=any("plot" in cell for cell in notebook.cells)) as launch:
        run = run_notebook(notebook.cells, own.sheet, inputs, launch, timeout, cancel)
    verdicts, writing = {}, {}
    for task in assignment.tasks:
        question = task.question
        verdict = judge(question, notebook, run, task.inputs, own.data)
        if question.personal and verdict.status == "failed":
            usual = assignment.sheet.default_data
            if judge(question, notebook, run, task.inputs, usual).passed:
                verdict = replace(verdict, mistake="course_data", advice=_COURSE_DATA)
        verdicts[task.name] = verdict
        if text := _writing(question, verdict, notebook, run, assignment):
            writing[task.name] = text[:MOST_CHARACTERS]
    return Result(
        code=_hash(notebook.cells),
        verdicts=verdicts,
        writing=writing,
        cell_errors=other_cell_errors(notebook, run, verdicts.values()),
    )


def _writing(
    question: Question, verdict: Verdict, notebook: Notebook, run: Run, assignment: Assignment
) -> str:
    """The student's words. If they are not in the variable, the cells where they may be."""
    if not question.by_hand:
        return ""
    if verdict.status == "recorded":
        return question.text(run.observed[question.name])
    code = [] if verdict.status == "blank" else notebook.cells_that_set(question.name)
    added = notebook.prose_added_to(assignment.blank)
    return "\n\n".join([*(notebook.cells[n - 1] for n in code), *added])


def _hash(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()
