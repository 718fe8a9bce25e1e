"""Decide whose each file is. Where the evidence disagrees, the instructor decides."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from ..assigning.assignment import Assignment
from ..notebook import Notebook
from .download import Upload
from .file_names import NameReader

Hold = Literal["conflict", "repeated", "wrong sheet", "unreadable"]


class Held(NamedTuple):
    status: Hold
    reason: str


@dataclass
class Matches:
    accepted: dict[str, tuple[str, Notebook]] = field(default_factory=dict)  # By student.
    held: dict[str, Held] = field(default_factory=dict)  # Students with files, but none to mark.
    unknown: list[str] = field(default_factory=list)  # Files that are nobody's, and why.
    set_aside: list[str] = field(default_factory=list)  # Faulty files beside a student's good one.


def match(uploads: list[Upload], assignment: Assignment, chosen: Mapping[str, str]) -> Matches:
    """`chosen` has the instructor's own choice of file, for some students."""
    matches = Matches()
    reader = NameReader(assignment.roster, [s.stem for s in assignment.bank.sheets.values()])
    good: dict[str, list[tuple[str, Notebook]]] = defaultdict(list)
    faulty: dict[str, list[Held]] = defaultdict(list)
    for upload in uploads:
        if claimants := [student for student, path in chosen.items() if path == upload.path]:
            for student in claimants:
                if upload.notebook:
                    matches.accepted[student] = (upload.path, upload.notebook)
                else:
                    faulty[student].append(Held("unreadable", f"{upload.path}: {upload.fault}"))
            continue
        students, held = _attribute(upload, reader, assignment)
        if not students:
            matches.unknown.append(f"{upload.path}: {held.reason if held else _NOBODY}")
        for student in students:
            if held:
                faulty[student].append(held._replace(reason=f"{upload.path}: {held.reason}"))
            elif upload.notebook:
                good[student].append((upload.path, upload.notebook))

    for student in assignment.roster:
        files, faults = good[student], faulty[student]
        if student in matches.accepted:
            matches.set_aside += [f"{path}: marks.csv chooses another file" for path, _ in files]
            matches.set_aside += [fault.reason for fault in faults]
        elif len({notebook.cells for _, notebook in files}) > 1:
            paths = " and ".join(path for path, _ in files)
            matches.held[student] = Held("repeated", f"{paths} have different code")
        elif files:
            matches.accepted[student] = files[0]
            matches.set_aside += [
                f"{path}: repeated, with the same code as {files[0][0]}" for path, _ in files[1:]
            ]
            matches.set_aside += [fault.reason for fault in faults]
        elif faults:
            matches.held[student] = min(faults, key=lambda fault: fault.status == "unreadable")
    # A file that holds up one student is reported once, under them.
    reported = {held.reason for held in matches.held.values()}
    matches.set_aside = [line for line in dict.fromkeys(matches.set_aside) if line not in reported]
    return matches


_NOBODY = "neither its name nor its contents point to a student on the roster"


def _attribute(
    upload: Upload, reader: NameReader, assignment: Assignment
) -> tuple[set[str], Held | None]:
    """The students whom a file may belong to, and what stops it from being marked, if anything."""
    clues = reader.clues(upload.path)
    named = set.union(*clues) if clues else set()
    inside = upload.notebook.label.get("student_id") if upload.notebook else None
    if inside is not None:
        clues.append({inside})
    if not clues:
        return set(), Held("unreadable", upload.fault) if upload.fault else None
    owners = set.intersection(*clues)
    concerned = (owners or set.union(*clues)) & assignment.roster.keys()
    if not concerned:
        return set(), Held("conflict", f"it is the handout of {inside}, who is not on the roster")
    if len(owners) != 1:
        reason = f"its name points to {' or '.join(sorted(named))}"
        if inside is not None:
            reason += f", and its contents to {inside}"
        return concerned, Held("conflict", reason)
    if not upload.notebook:
        return concerned, Held("unreadable", upload.fault)
    return concerned, _wrong_sheet(upload.notebook, assignment)


def _wrong_sheet(notebook: Notebook, assignment: Assignment) -> Held | None:
    found, wanted = notebook.sheet(assignment.bank), assignment.sheet.number
    if found != wanted:
        what = f"sheet {found}" if found else "no exercise sheet"
        return Held("wrong sheet", f"it is {what}, and the homework is sheet {wanted}")
    if notebook.label.get("assignment", assignment.identifier) != assignment.identifier:
        return Held("wrong sheet", "it is a handout of another assignment, with other data")
    return None
