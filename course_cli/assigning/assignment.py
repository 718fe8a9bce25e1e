"""The assignment folder, which keeps all that marking needs. docs/marking.md gives its format."""

from __future__ import annotations

import json
import secrets
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from course_lib.checking import Case, Question, QuestionBank, Sheet
from course_lib.checking.functions import smallest_first
from course_lib.checking.handout import Handout

from ..files import FORMAT, load_json, write_whole
from ..notebook import Notebook
from .roster import Roster

# What the commands write in the folder. marks.csv is the instructor's.
OUTPUTS = (
    "handouts",
    "private",
    "feedback",
    "grades.csv",
    "summary.html",
    "written.html",
    "review.html",
)


@dataclass(frozen=True)
class Task:
    """A question as it was set. Cases are stored, since a seed's stream can change."""

    question: Question
    points: int
    inputs: list[Case]

    @property
    def name(self) -> str:
        return self.question.name


@dataclass(frozen=True, kw_only=True)
class Assignment:
    """A list of tasks for a class. `sheet` draws the students' data, and names the handouts."""

    folder: Path
    format: int
    identifier: str
    sheet: Sheet
    tasks: tuple[Task, ...]
    roster: Roster
    bank: QuestionBank  # Where the questions came from, to tell another sheet from this one.

    @classmethod
    def new(cls, folder: Path, bank: QuestionBank, sheet: Sheet) -> Assignment:
        tasks = tuple(Task(q, q.points, _marking_cases(q)) for q in sheet.questions)
        return cls(
            folder=folder,
            format=FORMAT,
            identifier=secrets.token_hex(8),
            sheet=sheet,
            tasks=tasks,
            roster={},
            bank=bank,
        )

    @staticmethod
    def exists(folder: Path) -> bool:
        return _index(folder).exists()

    @classmethod
    def open(cls, folder: Path, bank: QuestionBank) -> Assignment:
        if not cls.exists(folder):
            raise ValueError(
                f"{folder} is not an assignment. Give the folder that `course assign --out` made."
            )

        def build(stored: Any) -> Assignment:
            sheet = bank.sheet(stored["sheet"])
            questions = {question.name: question for question in sheet.questions}
            tasks = (
                Task(questions[t["name"]], t["points"], t["inputs"]) for t in stored["questions"]
            )
            return cls(
                folder=folder,
                format=stored["format"],
                identifier=stored["identifier"],
                sheet=sheet,
                tasks=tuple(tasks),
                roster=dict(stored["students"]),
                bank=bank,
            )

        return load_json(_index(folder), build)

    @property
    def variable_counts(self) -> bool:
        """Students were told so in format 1. Since then they are told that the check counts."""
        return self.format == 1

    @property
    def sheet_file(self) -> Path:
        """The blank sheet as it was first set."""
        return self.private / "sheet.ipynb"

    @cached_property
    def blank(self) -> Notebook:
        if not self.sheet_file.exists():  # Then all that a student wrote counts as added.
            return Notebook((), {})
        return Notebook.parse(self.sheet_file.read_bytes())

    def with_roster(self, roster: Roster) -> Assignment:
        """Save the assignment with these students."""
        stored = {
            "format": self.format,
            "identifier": self.identifier,
            "sheet": self.sheet.number,
            "students": roster,
            "questions": [
                {"name": t.name, "points": t.points, "inputs": t.inputs} for t in self.tasks
            ],
        }
        write_whole(_index(self.folder), json.dumps(stored))
        return replace(self, roster=roster)

    @property
    def private(self) -> Path:
        return _index(self.folder).parent

    @property
    def points(self) -> int:
        return sum(task.points for task in self.tasks)

    def data_file(self, student: str) -> Path:
        return self.private / "data" / f"{student}.json"

    def handout(self, student: str) -> Handout:
        try:
            return Handout.read(self.data_file(student))
        except (ValueError, FileNotFoundError):
            raise ValueError(
                f"{self.data_file(student)} is missing or damaged. "
                f"Replace it with the handout.json in handouts/{student}.zip."
            ) from None


def secret_seed() -> int:
    """Never 0, which gives the cases and the data that every learner has."""
    return 1 + secrets.randbelow(2**32 - 1)


def _index(folder: Path) -> Path:
    return folder / "private" / "assignment.json"


def _marking_cases(question: Question) -> list[Case]:
    """The cases of `check`, and fresh ones."""
    cases = {
        json.dumps(case): case for seed in (0, secret_seed()) for case in question.inputs(seed)
    }
    return smallest_first(cases.values())
