"""What `course assign` and `course mark` tell the instructor."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence

from ..assigning.handouts import Enrolment
from .gradebook import WAITING
from .marking import Marking

_MOST_LISTED = 20


def after_assigning(enrolment: Enrolment) -> Iterator[str]:
    assignment, folder = enrolment.assignment, enrolment.assignment.folder
    kept = len(assignment.roster) - len(enrolment.added)
    yield (
        f"Sheet {assignment.sheet.number}, {assignment.points} points. Handouts in "
        f"{folder / 'handouts'}: {len(enrolment.added)} new, {kept} unchanged."
    )
    if enrolment.not_listed:
        yield f"No longer on the roster, but kept: {_listed(enrolment.not_listed)}"
    if not any(assignment.roster.values()):
        yield "The roster has no name column, so files cannot be matched to uploaders' names."
    yield "Give each student their own zip, and keep the rest of the folder to yourself."
    yield f"When the work is in: course mark {folder} SUBMISSIONS"


def after_marking(marking: Marking) -> Iterator[str]:
    folder, matches, grades = marking.assignment.folder, marking.matches, marking.grades
    statuses = Counter(grade.status for grade in grades)
    have_marks = statuses["marked"] + statuses[WAITING]
    yield (
        f"Marked {have_marks} of {len(grades)} students: {len(marking.ran)} run now, "
        f"{have_marks - len(marking.ran)} kept from an earlier run."
    )
    if missing := [grade.student for grade in grades if grade.status == "missing"]:
        yield f"\nMissing ({len(missing)}): {_listed(missing)}"
    seen = matches.held.keys() | matches.accepted.keys()
    if kept := [grade.student for grade in grades if grade.result and grade.student not in seen]:
        yield f"\nNo file this time, so the earlier result stands ({len(kept)}): {_listed(kept)}"
    held = [
        f"{g.student}  {g.status}: {g.result.reason}"
        for g in grades
        if g.result and g.status == g.result.held
    ]
    stumbled = [
        f"{g.student}  code cell {number}: {error.splitlines()[0]}"
        for g in grades
        if g.result and any(v.status == "failed" for v in g.result.verdicts.values())
        for number, error in g.result.cell_errors[:1]
    ]
    not_used = [
        f"{student}  {entry.file}"
        for student, entry in marking.entries.items()
        if entry.file and student not in kept
        if entry.file != matches.accepted.get(student, ("",))[0]
    ]
    yield from _section("Not marked", held)
    yield from _section("Lost points, perhaps because another cell failed", stumbled)
    yield from _section("Unknown files", matches.unknown)
    yield from _section("Other files, set aside", matches.set_aside)
    yield from _section("Chosen in marks.csv, but not a notebook in this download", not_used)
    if held or matches.unknown:
        yield "\nTo have a file marked as a student's, name it in the file column of marks.csv."

    if marking.resubmitted:
        yield f"\nReplaced by a new submission: {_listed(marking.resubmitted)}"
    stale = [g.student for g in grades if g.student in marking.resubmitted and g.entry.points]
    if stale:
        yield f"Your marks in marks.csv were for the earlier one, and still count: {_listed(stale)}"
    if rowless := [grade.student for grade in grades if grade.student not in marking.entries]:
        yield f"\nmarks.csv has no row yet for: {_listed(rowless)}. Add one when you need it."

    yield f"\nGrades         {folder / 'grades.csv'}"
    yield f"Class summary  {folder / 'summary.html'}"
    yield f"Feedback       {folder / 'feedback'}"
    if statuses[WAITING]:
        yield (
            f"\nWritten work is waiting for {statuses[WAITING]} of them. Read it in "
            f"{folder / 'written.html'},\nenter the marks in {folder / 'marks.csv'}, and run this "
            "command again."
        )


def _section(title: str, lines: Sequence[str]) -> Iterator[str]:
    if lines:
        yield f"\n{title} ({len(lines)}):"
        yield from (f"  {_printable(line)}" for line in lines[: 10 * _MOST_LISTED])
        if len(lines) > 10 * _MOST_LISTED:
            yield "  ..."


def _listed(students: Sequence[str]) -> str:
    more = len(students) - _MOST_LISTED
    return ", ".join(students[:_MOST_LISTED]) + (f" and {more} more" if more > 0 else "")


def _printable(text: str) -> str:
    """A file's name could otherwise send commands to the terminal."""
    return "".join(c if c.isprintable() else "?" for c in text[:1000])
