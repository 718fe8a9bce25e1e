"""A student's marks: the machine's result, with the instructor's entries on top."""

from __future__ import annotations

from dataclasses import dataclass

from ..assigning.assignment import Assignment, Task
from .instructor_marks import Entry
from .results import Result
from .spreadsheet import to_csv

WAITING = "written work waiting"


@dataclass(frozen=True)
class Grade:
    student: str
    name: str
    tasks: tuple[Task, ...]
    result: Result | None
    entry: Entry

    def points(self, task: Task) -> float | None:
        """None until somebody, or the machine, has marked the question."""
        if task.name in self.entry.points:
            return self.entry.points[task.name]
        if not self.result or self.result.held or task.name in self.result.writing:
            return None
        return task.points if self.result.verdicts[task.name].passed else 0

    @property
    def total(self) -> float:
        return sum(self.points(task) or 0 for task in self.tasks)

    @property
    def status(self) -> str:
        if all(self.points(task) is not None for task in self.tasks):
            return "marked"
        return (self.result.held or WAITING) if self.result else "missing"


def grades_csv(assignment: Assignment, grades: list[Grade]) -> bytes:
    header = ["student_id", "name", *(task.name for task in assignment.tasks), "total", "status"]
    rows = ((g.student, g.name, *map(g.points, g.tasks), g.total, g.status) for g in grades)
    return to_csv([header, *rows])
