"""What the machine found in each student's latest submission, kept between runs."""

from __future__ import annotations

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path

from course_lib.checking import Verdict

from ..assigning.assignment import FORMAT, Assignment
from ..files import write_whole


@dataclass(frozen=True, kw_only=True)
class Result:
    held: str = ""  # Why the files could not be marked, as a status,
    reason: str = ""  # and in full. This can name other students, so it is for the instructor.
    file: str = ""
    code: str = ""  # A hash of the code cells.
    conditions: str = ""  # A hash of all else that a verdict depends on.
    verdicts: dict[str, Verdict] = field(default_factory=dict)
    writing: dict[str, str] = field(default_factory=dict)  # Answers for a person to read.
    cell_errors: list[tuple[int, str]] = field(default_factory=list)

    def save(self, assignment: Assignment, student: str) -> None:
        write_whole(_path(assignment, student), json.dumps({"format": FORMAT, **asdict(self)}))

    @classmethod
    def load(cls, assignment: Assignment, student: str) -> Result | None:
        path = _path(assignment, student)
        if not path.exists():
            return None
        try:
            stored = json.loads(path.read_bytes())
            if stored.pop("format") == FORMAT:
                verdicts = {name: Verdict(**v) for name, v in stored.pop("verdicts").items()}
                return cls(verdicts=verdicts, **stored)
        except (ValueError, LookupError, TypeError, AttributeError):
            pass
        raise ValueError(f"{path} cannot be read. Delete it, and mark that student's file again.")


def _path(assignment: Assignment, student: str) -> Path:
    return assignment.private / "results" / f"{student}.json"
