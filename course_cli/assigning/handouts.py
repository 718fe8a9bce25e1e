"""`course assign`: a zip for each student, with the sheet and a data set of their own."""

from __future__ import annotations

import io
import re
import zipfile
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

import nbformat

from course_lib.checking import QuestionBank, Sheet, handout
from course_lib.checking.verdict import METADATA_KEY

from ..files import write_whole
from ..library import LIBRARY, content_folder, package_files
from ..notebook import as_in_a_handout
from ..parallel import progress_bar
from .assignment import OUTPUTS, Assignment, secret_seed
from .roster import Roster, listed, loosely, read_roster

_INSTRUCTIONS = """\
**This is homework.** Keep this notebook in the folder that it came in, beside `handout.json` \
(your own data set) and `course_lib`. It needs only Jupyter, numpy, matplotlib and ipywidgets.

- `cl.check` tests your functions in full, and marking adds cases that you have not seen. For \
choices, and for numbers from your own data, it only confirms the form of your answer.
- The last `cl.check` of each question is your answer, as it stands when that line runs. Keep \
those lines, and put written answers through them too.
- Marking runs your cells afresh, from top to bottom, so before you hand in choose *Kernel > \
Restart Kernel and Run All Cells*, look at each check, and save. (Or run `course check`, if you \
have the whole course installed.)
- Hand in this file, and keep its name. If it needs a file of your own, zip up the folder."""


@dataclass(frozen=True)
class Enrolment:
    assignment: Assignment
    added: list[str]
    not_listed: list[str]  # Enrolled earlier, and kept although this roster lacks them.


def assign(bank: QuestionBank, sheet_name: str, roster_file: Path, folder: Path) -> Enrolment:
    """Set a sheet, or add late enrolments. A handout that exists is never touched."""
    sheet, roster = bank.sheet(sheet_name), read_roster(roster_file)
    assignment = _open_or_begin(folder, bank, sheet)
    added = [student for student in roster if student not in assignment.roster]
    not_listed = [student for student in assignment.roster if student not in roster]
    _refuse_respelt_ids(added, not_listed)
    _keep_sheet(assignment)

    for student in progress_bar(added, "Drawing data", len(added)):
        data = sheet.draw_data(secret_seed())
        own = handout.Handout(sheet=sheet.number, student_id=student, data=data)
        write_whole(assignment.data_file(student), own.to_json())
    names: Roster = {s: name or assignment.roster.get(s, "") for s, name in roster.items()}
    assignment = assignment.with_roster({**assignment.roster, **names})

    # The library is compressed once, and each student's own two files are added to a copy.
    common = _zipped(b"", sheet.stem, package_files(LIBRARY))
    blank = nbformat.read(assignment.sheet_file, as_version=4)
    for student in progress_bar(assignment.roster, "Packing", len(assignment.roster)):
        if not (target := folder / "handouts" / f"{student}.zip").exists():
            blank.metadata[METADATA_KEY] = {
                "format": assignment.format,
                "assignment": assignment.identifier,
                "sheet": sheet.number,
                "student_id": student,
            }
            personal = {
                f"{sheet.stem}_{student}.ipynb": nbformat.writes(blank),
                handout.FILE_NAME: assignment.handout(student).to_json(),
            }
            write_whole(target, _zipped(common, sheet.stem, personal))
    return Enrolment(assignment, added, not_listed)


def report(enrolment: Enrolment) -> Iterator[str]:
    assignment, folder = enrolment.assignment, enrolment.assignment.folder
    kept = len(assignment.roster) - len(enrolment.added)
    yield (
        f"Sheet {assignment.sheet.number}, {assignment.points} points. Handouts in "
        f"{folder / 'handouts'}: {len(enrolment.added)} new, {kept} unchanged."
    )
    if enrolment.not_listed:
        yield f"No longer on the roster, but kept: {listed(enrolment.not_listed)}"
    if not any(assignment.roster.values()):
        yield "The roster has no name column, so files cannot be matched to uploaders' names."
    yield "Give each student their own zip, and keep the rest of the folder to yourself."
    yield f"When the work is in: course mark {folder} SUBMISSIONS"


def _open_or_begin(folder: Path, bank: QuestionBank, sheet: Sheet) -> Assignment:
    if not Assignment.exists(folder):
        if taken := [name for name in OUTPUTS if (folder / name).exists()]:
            raise ValueError(f"{folder} has a {taken[0]} of its own. Choose another --out.")
        return Assignment.new(folder, bank, sheet).with_roster({})
    assignment = Assignment.open(folder, bank)
    if assignment.sheet is not sheet:
        raise ValueError(
            f"{folder} is the assignment for sheet {assignment.sheet.number}. "
            f"Choose another --out for sheet {sheet.number}."
        )
    return assignment


def _refuse_respelt_ids(added: list[str], not_listed: list[str]) -> None:
    earlier = {loosely(student): student for student in not_listed}
    for student in added:
        if old := earlier.get(loosely(student)):
            raise ValueError(
                f"The roster has {student!r}, and {old!r} already has a handout. A spreadsheet "
                f"may have changed the ID. Write it as {old!r}, or list both if both exist."
            )


def _keep_sheet(assignment: Assignment) -> None:
    """Store the sheet as first set, so that late enrolments get the same one after an upgrade."""
    if (target := assignment.sheet_file).exists():
        return
    exercises = content_folder() / "exercises"
    sheet = nbformat.read(exercises / f"{assignment.sheet.stem}.ipynb", as_version=4)
    for cell in sheet.cells:
        if cell.cell_type == "markdown":
            cell.source = as_in_a_handout(cell.source)
        elif cell.cell_type == "code":
            cell.source = re.sub(r'(my_data\("\d+")\)', r"\1, homework=True)", cell.source)
            cell.outputs, cell.execution_count = [], None
    sheet.cells.insert(1, nbformat.v4.new_markdown_cell(_INSTRUCTIONS, id="homework"))
    write_whole(target, nbformat.writes(sheet))


def _zipped(start: bytes, folder: str, files: Mapping[str, str | bytes]) -> bytes:
    buffer = io.BytesIO(start)
    with zipfile.ZipFile(buffer, "a", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(f"{folder}/{name}", content)
    return buffer.getvalue()
