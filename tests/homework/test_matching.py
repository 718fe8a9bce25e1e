"""Whose each file is. Nothing here runs a notebook."""

import io
import json
import zipfile

import nbformat
import pytest

from course_cli import limits
from course_cli.submissions.download import read_download
from course_cli.submissions.file_names import NameReader
from course_cli.submissions.owners import match
from tests.homework.classroom import Classroom, edited, sheet_from

ROSTER = {
    "0042": "Alpha Beta",
    "0043": "Gamma O'Delta-Épsilon",
    "6": "Same Name",
    "77": "Same Name",
    "anna": "",
    "anna-b": "",
    "5150": "",
}


def zipped(files, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content if isinstance(content, bytes) else json.dumps(content))
    return buffer.getvalue()


@pytest.fixture(scope="module")
def room(tmp_path_factory):
    return Classroom(tmp_path_factory.mktemp("matching"), ROSTER)


@pytest.fixture(params=["zip", "folder"])
def sort(room, tmp_path, request):
    def sort(files, chosen=None):
        (source := tmp_path / "download.zip").write_bytes(zipped(files))
        if request.param == "folder":
            with zipfile.ZipFile(source) as archive:
                archive.extractall(source := tmp_path / "download")
        return match(read_download(source), room.assignment, chosen or {})

    return sort


def statuses(matches):
    held = {student: held.status for student, held in matches.held.items()}
    return {**dict.fromkeys(matches.accepted, "accepted"), **held}


@pytest.mark.parametrize(
    ("path", "students"),
    [
        ("0042.ipynb", {"0042"}),
        ("42.ipynb", set()),
        ("ANNA (1).ipynb", {"anna"}),
        ("anna-b final.ipynb", {"anna-b"}),
        ("hannah.ipynb", set()),
        ("0042/sheet.ipynb", {"0042"}),
        ("06_cost_based_threshold_6-Copy1.ipynb", {"6"}),
        ("homework 6.ipynb", set()),
        ("betaalpha_901_33001_my answers-1.ipynb", {"0042"}),
        ("odeltaépsilongamma_LATE_902_33002_x.ipynb", {"0043"}),
        ("somebody_5150_33003_x.ipynb", {"5150"}),
        ("somebody_77_5150_x.ipynb", set()),
        ("namesame_77_33004_x.ipynb", {"77"}),
        ("namesame_903_33005_x.ipynb", {"6", "77"}),
        ("LATE_anon_Xy12Z_33006_06_cost_based_threshold_77-2.ipynb", {"77"}),
        ("Alpha Beta_5150_assignsubmission_file/x.ipynb", {"0042"}),
        ("Alpha Beta_12_assignsubmission_file_/x.ipynb", {"0042"}),
        ("Same Name_13_assignsubmission_file_77.ipynb", {"77"}),
        ("Participant_77_assignsubmission_file/x.ipynb", set()),
    ],
)
def test_whom_a_name_points_to(path, students):
    clues = NameReader(ROSTER, ["06_cost_based_threshold"]).clues(path)
    assert (set.intersection(*clues) if clues else set()) == students


def test_a_download_with_renamed_files_zips_and_litter(room, sort):
    folder = {"hw/sheet.ipynb": room.blank("6"), "hw/course_lib/model.py": b"", "hw/a.zip": b""}
    matches = sort(
        {
            "betaalpha_901_33001_Untitled.ipynb": room.blank("0042"),
            "Same Name_13_assignsubmission_file/work.zip": zipped(folder),
            "final.ipynb.txt": room.blank("77"),
            "anna.ipynb": b"\xef\xbb\xbf" + json.dumps(sheet_from("exercises")).encode(),
            "__MACOSX/._anna.ipynb": b"\0",
            ".ipynb_checkpoints/anna-checkpoint.ipynb": room.solved("anna"),
        }
    )
    assert statuses(matches) == dict.fromkeys(["0042", "6", "77", "anna"], "accepted")
    assert not matches.unknown and not matches.set_aside


def test_a_copied_handout_holds_up_the_copier_alone(room, sort):
    copy = "odeltaépsilongamma_902_33002_mine.ipynb"
    matches = sort({"0042.ipynb": room.blank("0042"), copy: room.solved("0042")})
    assert statuses(matches) == {"0042": "accepted", "0043": "conflict"}
    assert "name points to 0043, and its contents to 0042" in matches.held["0043"].reason


def test_nothing_is_guessed(room, sort):
    stranger = room.blank("6")
    stranger.metadata.beyond_accuracy.student_id = "left-the-class"
    matches = sort(
        {
            "namesame_903_33005_x.ipynb": sheet_from("exercises"),
            "nobody.ipynb": sheet_from("exercises"),
            "stranger.ipynb": stranger,
            "a.ipynb": room.blank("anna"),
            "b.ipynb": room.solved("anna"),
        }
    )
    assert statuses(matches) == {"6": "conflict", "77": "conflict", "anna": "repeated"}
    assert [line.split(":")[0] for line in matches.unknown] == ["nobody.ipynb", "stranger.ipynb"]


def test_the_instructor_settles_it(room, sort):
    files = {"a.ipynb": room.blank("anna"), "b.ipynb": room.solved("anna")}
    assert sort(files, {"anna": "b.ipynb"}).accepted["anna"][0] == "b.ipynb"


def test_the_same_code_twice_is_marked_once_and_reported(room, sort):
    matches = sort({"a.ipynb": room.blank("anna"), "b.ipynb": room.blank("anna")})
    assert statuses(matches) == {"anna": "accepted"}
    assert "repeated" in matches.set_aside[0]


def test_wrong_sheets(room, sort, tmp_path):
    last_year = Classroom(tmp_path / "last-year", ["77"])
    matches = sort(
        {
            "0042.ipynb": sheet_from("exercises", "01"),
            "0043.ipynb": sheet_from("notebooks"),
            "6.ipynb": nbformat.v4.new_notebook(),
            "77.ipynb": last_year.blank("77"),
        }
    )
    assert statuses(matches) == dict.fromkeys(["0042", "0043", "6", "77"], "wrong sheet")
    assert "it is sheet 01" in matches.held["0042"].reason


def test_files_past_a_limit_or_unreadable_hold_up_their_owner_alone(room, sort):
    many = sheet_from("exercises")
    many.cells += [nbformat.v4.new_code_cell("1")] * limits.CELLS
    matches = sort(
        {
            "0042.ipynb": b" " * (limits.FILE + 1),
            "0043.zip": zipped({f"{n}.txt": b"" for n in range(limits.STUDENT_ZIP_FILES + 1)}),
            "6.ipynb": many,
            "77.ipynb": edited(sheet_from("exercises"), last="#" * limits.CODE),
            "anna.pdf": b"%PDF",
            "anna-b.zip": zipped({"a.ipynb": room.blank("anna-b")}, zipfile.ZIP_BZIP2),
            "5150.ipynb": room.blank("5150"),
        }
    )
    assert list(matches.accepted) == ["5150"]
    causes = ["20 MB", "2,000 files", "500 code cells", "MB of code", "not a notebook", "compress"]
    for held, cause in zip(matches.held.values(), causes, strict=True):
        assert held.status == "unreadable" and cause in held.reason


@pytest.mark.parametrize("content", [b"", b"[]", b"[" * 10**5, b'{"nbformat": 4}', b"\xff\xfe"])
def test_a_damaged_notebook_is_unreadable(sort, content):
    assert statuses(sort({"anna.ipynb": content})) == {"anna": "unreadable"}


def test_a_download_past_its_limit_is_refused(sort, monkeypatch):
    monkeypatch.setattr(limits, "DOWNLOAD_UNPACKED", limits.MEGABYTE)
    with pytest.raises(ValueError, match="unpacks to more than 1 MB"):
        sort({"a.ipynb": bytes(2 * limits.MEGABYTE)})


def test_links_are_not_followed(room, tmp_path):
    (tmp_path / "anna.ipynb").symlink_to(room.unpack("anna"))
    (upload,) = read_download(tmp_path)
    assert "links are not followed" in upload.fault
