"""Who is in the class."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Sequence
from pathlib import Path

from course_lib.datasets.table_file import read_table

Roster = dict[str, str]  # Each student's name, which may be empty, by ID.

MOST_STUDENTS = 5_000
_MOST_LISTED = 20
_LONGEST_ID = 100
_DEVICE = r"^(?i:con|prn|aux|nul|com\d|lpt\d)(\.|$)"  # Windows has no files of these names.
_BAD_IDS = {
    rf'[/\\:*?"<>|]|^[.~]|\.$|{_DEVICE}': "could act as a path, and an ID names files",
    r"^[=+@-]": "would act as a formula in a spreadsheet",
    r"(?i)^\d[.,]?\d*E\+\d+$": "looks like a long number that a spreadsheet has rounded",
}


def read_roster(path: Path) -> Roster:
    table = read_table(path, required=["student_id"], optional=["name"])
    if not 0 < (count := len(table.lines)) <= MOST_STUDENTS:
        raise ValueError(f"{path.name} lists {count:,} students. Give 1 to {MOST_STUDENTS:,}.")
    roster: Roster = {}
    first_seen: dict[str, int] = {}
    for line, row in table.rows():
        student, where = row["student_id"], f"{path.name}, line {line}"
        if not student:
            raise ValueError(f"{where}: the student_id is empty. Fill it in, or delete the row.")
        if fault := id_fault(student):
            raise ValueError(f"{where}: the ID {student[:120]!r} {fault}. Change it.")
        if (first := first_seen.setdefault(folded(student), line)) != line:
            raise ValueError(
                f"{where}: the ID {student!r} is repeated from line {first}. "
                "IDs must differ in more than letter case."
            )
        roster[student] = " ".join(re.sub(r"[\x00-\x1f]", " ", row.get("name", "")).split())
    return roster


def id_fault(student: str) -> str | None:
    if len(student.encode()) > _LONGEST_ID:
        return f"is longer than {_LONGEST_ID} bytes"
    if not student.isprintable():
        return "holds an invisible character"
    return next((fault for bad, fault in _BAD_IDS.items() if re.search(bad, student)), None)


def listed(names: Sequence[str]) -> str:
    more = len(names) - _MOST_LISTED
    return ", ".join(names[:_MOST_LISTED]) + (f" and {more} more" if more > 0 else "")


def folded(text: str) -> str:
    """Text as the file systems of Windows and macOS compare it."""
    return unicodedata.normalize("NFKC", text).casefold()


def loosely(student: str) -> str:
    """What is left of an ID once a spreadsheet has taken it for a number."""
    return student.lstrip("0") if student.isdigit() else folded(student)
