"""handout.ipynb: one notebook for the whole class."""

import base64
import json
import re
import zlib

import nbformat
import pytest

from tests.homework.classroom import LOOK, Classroom, course, edited, listing, place_of
from tests.homework.plain_jupyter import run_all, shown

pytestmark = pytest.mark.usefixtures("each_data_set_is_drawn_once")

ROSTER = "student_id,name,email\n20417735,Quillon Zabriskie,qz@example.edu\n00555123,Other Name,\n"
HOMEWORK = listing("break_even", "which_measure", "precision_recall_plot", "honest_report")
TOTAL = "7"


@pytest.fixture(scope="module")
def set_once(tmp_path_factory):
    return Classroom.setting(tmp_path_factory.mktemp("one-file"), ROSTER, HOMEWORK)


@pytest.fixture
def room(set_once, tmp_path):
    return set_once.copied_to(tmp_path / "copy")


def said_at(notebook, identity):
    return next(shown(cell) for cell in notebook.cells if cell.id == identity)


def test_it_runs_alone_and_draws_what_the_folder_stores(room):
    search = 'fits = [x for x in range(40) if cl.check("break_even", x)]\nprint(fits)'
    notebook = room.answered("20417735")
    notebook.cells.insert(place_of(notebook, "break_even"), nbformat.v4.new_code_cell(search))
    code = [cell for cell in run_all(notebook).cells if cell.cell_type == "code"]
    assert not [o for cell in code for o in cell.outputs if o.output_type == "error"]
    assert "Warning" not in said_at(notebook, "student-id")
    assert any(shown(cell).startswith("[]\n") for cell in code)
    drawn = set(re.findall(r'"drawn": "(\w+)"', json.dumps(notebook)))
    assert drawn == {room.assignment.handout("20417735").fingerprint}
    path = room.hand_in("handout (1).ipynb", notebook)
    assert "4 of 4 done" in course("check", path).output
    room.mark()
    assert room.row("20417735") == (TOTAL, "marked")


def test_a_blank_id_stops_everything_and_an_unknown_one_only_warns(room):
    blank = run_all(room.one_file(" "))
    assert said_at(blank, "student-id").startswith("Type your student ID")
    assert shown(blank.cells[place_of(blank, "break_even")]).startswith("First type your student")
    assert "not filled in" in course("check", room.hand_in("blank.ipynb", blank)).output

    late = "2041773"  # A digit short.
    notebook = run_all(room.answered(late))
    assert f"{late} does not look like the IDs in your class" in said_at(notebook, "student-id")
    room.hand_in("work.ipynb", notebook)
    assert f"its student_id is {late}, who is not on the roster" in room.mark()
    assert "already out still work" in room.assign_from(f"{ROSTER}{late},Late Comer,\n").output
    room.mark_again()
    assert room.row(late) == (TOTAL, "marked")


def test_a_refusal_is_short_in_the_notebook_and_in_the_feedback(room):
    line = "break_even = cl.confusion([1, 0], [1]).fp"
    notebook = run_all(room.answered("20417735", break_even=line))
    (error,) = notebook.cells[place_of(notebook, "break_even")].outputs
    message = f"InputError: {error.evalue}"
    assert error.traceback == [f"In line 1 of your cell:\n    {line}", message]
    room.hand_in("work.ipynb", notebook)
    room.mark()
    (page,) = room.folder.glob("feedback/20417735*")
    feedback = page.read_text("utf-8")
    assert message in feedback and line in feedback and "_errors" not in feedback


def test_a_student_who_changes_their_id_is_told_to_go_through_it_again(room, capsys):
    bank = room.assignment.bank
    for typed, is_told in {"555123": False, "00555123": False, "20417735": True}.items():
        bank.start_homework(typed)
        assert ("redo each answer" in capsys.readouterr().out) == is_told


def test_nobody_is_named_in_it(room):
    text = (room.folder / "handout.ipynb").read_text("utf-8")
    (packed,) = re.findall(r"[\w+/=]{9999,}", text)
    everything = text.encode() + zlib.decompress(base64.b64decode(packed))
    assert b"homework.json" in everything
    assert not re.search(rb"(?i)20417735|00555123|quillon|zabriskie|qz@", everything)


@pytest.mark.parametrize(
    ("wording", "carried"),
    [("Keep two digits.", False), ("Load cl.datasets.handwritten_digits().", True)],
)
def test_it_carries_the_digits_only_for_a_question_on_them(tmp_path, wording, carried):
    homework = f'[[question]]\nname = "mine"\nprompt = "{wording}"\nrubric = ["says why"]'
    room = Classroom.setting(tmp_path, ROSTER, homework)
    (packed,) = re.findall(r"[\w+/=]{9999,}", (room.folder / "handout.ipynb").read_text("utf-8"))
    assert (b"label,pixel_0_0" in zlib.decompress(base64.b64decode(packed))) == carried


@pytest.mark.slow
def test_it_is_the_same_for_any_class_whose_ids_have_that_shape(room, tmp_path):
    """So no search can tell from it who is enrolled, nor how many."""
    others = "".join(f"{30_000_000 + n},Name,{n}@example.org\n" for n in range(12))
    roster = f"student_id,name,email\n{others}00777888,Name,\n"
    identifier = room.assignment.identifier
    other = Classroom.setting(tmp_path / identifier, roster, HOMEWORK)
    assert (other.folder / "handout.ipynb").read_bytes() == (
        room.folder / "handout.ipynb"
    ).read_bytes()


def test_an_edit_to_it_survives_a_late_enrolment(room):
    path = room.folder / "handout.ipynb"
    path.write_text(mine := path.read_text("utf-8").replace("For help,", "If lost,"), "utf-8")
    assert "handout.ipynb may have been edited" in room.assign_from(f"{ROSTER}7,Late,\n").output
    assert (room.folder / "edited" / "1-handout.ipynb").read_text("utf-8") == mine
    assert "edited" not in room.assign_from(f"{ROSTER}8,Later,\n").output


@pytest.mark.parametrize("typed", [" 555123 ", "00555123", "QZ@example.edu"])
def test_any_spelling_of_any_id_of_theirs_will_do(room, typed):
    room.hand_in("work.ipynb", room.answered(typed))
    room.mark()
    assert room.row("20417735" if "@" in typed else "00555123") == (TOTAL, "marked")


def test_a_mistyped_id_is_marked_on_the_numbers_that_it_drew_and_gets_a_look(room):
    room.hand_in("20417735.ipynb", room.answered("20417753"))
    assert "20417753, is not on the roster as theirs" in room.mark()
    assert room.row("20417735") == (TOTAL, LOOK)
    room.fill_in("20417735", file="20417735.ipynb")
    room.mark_again()
    assert room.row("20417735") == (TOTAL, "marked")


def test_a_friends_id_is_a_conflict(room):
    room.hand_in("20417735.ipynb", room.answered("00555123"))
    room.mark()
    assert room.grades["20417735"]["status"] == "conflict"


def test_a_notebook_that_drew_something_else_is_noticed(room):
    report = room.assignment.bank.instantiate("honest_report", room.assignment.handout("00555123"))
    theirs = {key: float(value) for key, value in report[0].right_answer(report[1]).items()}
    notebook = run_all(edited(room.one_file("00555123"), honest_report=f"honest_report = {theirs}"))
    (cell,) = (cell for cell in notebook.cells if cell.id == "student-id")
    cell.source = cell.source.replace("00555123", "20417735")
    room.hand_in("work.ipynb", notebook)
    assert "honest_report: It was checked on other numbers" in room.mark()
    assert room.grades["20417735"]["status"] == LOOK
