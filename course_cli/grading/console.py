"""What `course mark` tells the instructor."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from ..assigning.roster import listed
from ..running.verdicts import SKIPPED
from ..submissions.download import typable
from ..submissions.owners import CONFLICT
from .gradebook import MISSING, NEEDS_A_LOOK, Grade
from .marking import Marking

_MOST_LINES = 200
_IF_NOT_RECOGNISED = """\
For group work, name it there for each member. If your platform calls a student something else,
put that in the roster's name column, run `course assign` again, and mark the download again."""


def report(marking: Marking) -> Iterator[str]:
    grades = marking.grades
    doubtful = [grade for grade in grades if grade.doubts]
    unknown = list(_unknown(marking))
    yield from _counts(marking)
    yield from _section("Not marked", [_doubts(g) for g in doubtful if not g.result])
    yield from _section(NEEDS_A_LOOK.capitalize(), [_doubts(g) for g in doubtful if g.result])
    yield from _section("Lost points, perhaps because another cell failed", list(_stumbles(grades)))
    yield from _section("Unknown files", unknown)
    yield from _section(
        "Other files", [f"{g.student}  {r}" for g in grades for r in g.standing.remarks]
    )
    if unknown or any(grade.file_doubts for grade in grades):
        yield "\nTo have a file count as a student's, name it in the file column of marks.csv."
    if any(file.notebook and file.owner.held == CONFLICT for file in marking.given):
        yield _IF_NOT_RECOGNISED
    if outdated := [grade.student for grade in grades if grade.outdated]:
        yield f"\nYour entries in marks.csv were for earlier work of: {listed(outdated)}."
        yield f"Change them, choose the other file or, if they hold, add --confirm {outdated[0]}"
    if rowless := [grade.student for grade in grades if grade.student not in marking.book.entries]:
        yield f"\nmarks.csv has no row yet for: {listed(rowless)}. Add one when you need it."

    folder = marking.book.assignment.folder
    yield f"\nGrades         {folder / 'grades.csv'}"
    yield f"Class summary  {folder / 'summary.html'}"
    yield f"Feedback       {folder / 'feedback'}"
    if doubtful:
        yield f"To look at     {folder / 'review.html'}  ({len(doubtful)} of them)"
    if waiting := sum(grade.is_waiting for grade in grades):
        yield f"To read        {folder / 'written.html'}  ({waiting} of them)"
    if doubtful or waiting:
        yield f"\nEnter your marks in {folder / 'marks.csv'}, and run: course mark {folder}"


def _counts(marking: Marking) -> Iterator[str]:
    grades, ran = marking.grades, len(marking.ran)
    marked = sum(bool(grade.result or grade.entry.points) for grade in grades)
    yield (
        f"Marked {marked} of {len(grades)} students: {ran} run now, "
        f"{marked - ran} kept from an earlier run."
    )
    if missing := [grade.student for grade in grades if grade.status == MISSING]:
        yield f"\nMissing ({len(missing)}): {listed(missing)}"
    seen = marking.ran.union(*(submission.owner.students for submission in marking.given))
    kept = [grade.student for grade in grades if grade.result and grade.student not in seen]
    if marking.given and kept:
        yield f"\nNo file this time, so the earlier result stands ({len(kept)}): {listed(kept)}"


def _unknown(marking: Marking) -> Iterator[str]:
    """This download's files that are nobody's and, while a student is missing, earlier ones."""
    history = marking.book.history
    chosen = [file for grade in marking.grades for file in grade.standing.files.chosen]
    earlier = history.submissions if any(g.status == MISSING for g in marking.grades) else []
    for file in {(f.path, f.work): f for f in (*earlier, *marking.given)}.values():
        if not file.owner.students and file not in chosen:
            yield f"{history.name(file)}: {file.owner.reason}"


def _doubts(grade: Grade) -> str:
    return f"{grade.student}  {grade.status}: {' '.join(grade.doubts)}"


def _stumbles(grades: list[Grade]) -> Iterator[str]:
    for grade in grades:
        if not grade.result or grade.doubts:
            continue
        # A skipped line that mattered has been found, and has raised a doubt.
        errors = [(n, error) for n, error in grade.result.cell_errors if SKIPPED not in error]
        outcomes = (grade.result.outcomes[t.name] for t in grade.tasks if not t.question.by_hand)
        if errors and any(outcome.verdict.status == "failed" for outcome in outcomes):
            yield f"{grade.student}  code cell {errors[0][0]}: {errors[0][1].splitlines()[0]}"


def _section(title: str, lines: Sequence[str]) -> Iterator[str]:
    if lines:
        yield f"\n{title} ({len(lines)}):"
        yield from (f"  {typable(line[:1000])}" for line in lines[:_MOST_LINES])
        if len(lines) > _MOST_LINES:
            yield "  ..."
