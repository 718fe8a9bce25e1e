"""An assignment to try things on, driven through the `course` command."""

import csv
import html
import json
import re
import shutil
import zipfile

import nbformat
from click.testing import CliRunner

from course_cli.assigning.assignment import Assignment
from course_cli.main import main
from course_lib.questions import BANK
from tests.running import need, read

# Sheet 06's marks for total_cost, cheapest_threshold, honest_report and break_even.
ALL_RIGHT = (1, 3, 2, 1)
MACHINE_MARKED = ("total_cost", "cheapest_threshold", "honest_report", "break_even")


def need_sandbox():
    need(shutil.which("bwrap"), "bwrap")


def course(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


def sheet_from(folder, sheet="06"):
    return read(folder, BANK.sheet(sheet).stem)


def place_of(notebook, question):
    (place,) = (n for n, c in enumerate(notebook.cells) if f'check("{question}"' in c.source)
    return place


def edited(notebook, *, first=None, last=None, **answers):
    """Replace the cells of some questions (None deletes), and add a cell at either end."""
    for question, source in answers.items():
        place = place_of(notebook, question)
        if source is None:
            del notebook.cells[place]
        else:
            notebook.cells[place].source = f'{source}\ncl.check("{question}", {question})'
    if first:
        notebook.cells.insert(0, nbformat.v4.new_code_cell(first))
    if last:
        notebook.cells.append(nbformat.v4.new_code_cell(last))
    return notebook


class Classroom:
    def __init__(self, folder, students, sheet="06"):
        self.sheet, self.root = sheet, folder
        self.folder, self.inbox = folder / "homework", folder / "inbox"
        self.inbox.mkdir(parents=True)
        result = self.assign(students)
        assert result.exit_code == 0, result.output

    def assign(self, students):
        names = students if isinstance(students, dict) else dict.fromkeys(students, "")
        with (roster := self.root / "roster.csv").open("w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows([("student_id", "name"), *names.items()])
        return course("assign", self.sheet, "--roster", roster, "--out", self.folder)

    @property
    def assignment(self):
        return Assignment.open(self.folder, BANK)

    def unpack(self, student):
        """The notebook's path in an unpacked handout."""
        with zipfile.ZipFile(self.folder / "handouts" / f"{student}.zip") as archive:
            archive.extractall(self.root / "unpacked" / student)
        (path,) = (self.root / "unpacked" / student).rglob("*.ipynb")
        return path

    def blank(self, student):
        with zipfile.ZipFile(self.folder / "handouts" / f"{student}.zip") as archive:
            (name,) = (name for name in archive.namelist() if name.endswith(".ipynb"))
            return nbformat.reads(archive.read(name).decode(), as_version=4)

    def solved(self, student, **changes):
        notebook = self.blank(student)
        solution = {cell.id: cell.source for cell in sheet_from("solutions", self.sheet).cells}
        for cell in notebook.cells:
            if cell.cell_type == "code":
                cell.source = solution[cell.id]
        return edited(notebook, **changes)

    def hand_in(self, name, content):
        (path := self.inbox / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else json.dumps(content).encode())
        return path

    def mark(self, *options, source=None, sandbox=False):
        if sandbox:
            need_sandbox()
        else:
            options += ("--no-sandbox",)
        result = course("mark", self.folder, source or self.inbox, *options)
        assert result.exit_code == 0, result.output
        return result.output

    @property
    def grades(self):
        with (self.folder / "grades.csv").open(encoding="utf-8-sig", newline="") as file:
            return {row["student_id"]: row for row in csv.DictReader(file)}

    def marks(self, student):
        return tuple(float(self.grades[student][name]) for name in MACHINE_MARKED)

    def enter(self, *rows):
        """Write marks.csv anew, as an instructor would."""
        columns = ["student_id", *MACHINE_MARKED, "recommendation", "comment", "file"]
        with (self.folder / "marks.csv").open("w", newline="", encoding="utf-8") as file:
            writer = csv.DictWriter(file, columns)
            writer.writeheader()
            writer.writerows(rows)

    def page(self, name):
        """The words on a page."""
        body = (self.folder / name).read_text(encoding="utf-8").partition("<body>")[2]
        return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", body)).split())
