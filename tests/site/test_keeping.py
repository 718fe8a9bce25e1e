"""Work done in the browser is kept, and can be taken to Jupyter and brought back."""

import base64
import json
import re
from pathlib import Path

import nbformat
import pytest
from click.testing import CliRunner
from playwright.sync_api import expect

from courseware.cli.main import main
from courseware.practice.record import FILE_NAME
from tests.running import read
from tests.site.doing import (
    RIGHT,
    SHEET,
    SWAPPED,
    answer,
    download,
    download_file,
    downloaded_sources,
    editor,
    open_sheet,
    run,
    upload,
    write,
)
from tools.hosting import SITE

# The IndexedDB database that the site of commit 0100e47 wrote, less its checkpoints, after work on
# sheets 06, 07 and 09, three uploads and some practice.
FIRST_RELEASE = json.loads(Path(__file__).with_name("first_release.json").read_bytes())
STORE = """({name, version, stores}) => new Promise(resolve => {
    const request = indexedDB.open(name, version);
    request.onupgradeneeded = () =>
        Object.keys(stores).forEach(store => request.result.createObjectStore(store));
    request.onsuccess = () => {
        const writing = request.result.transaction(Object.keys(stores), "readwrite");
        for (const [store, entries] of Object.entries(stores))
            for (const [key, value] of Object.entries(entries))
                writing.objectStore(store).put(value, key);
        writing.oncomplete = resolve;
    };
})"""
STORED = """name => new Promise(resolve => indexedDB.open(name).onsuccess = ({target}) => {
    const reading = target.result.transaction("files").objectStore("files").getAll();
    reading.onsuccess = () => resolve(reading.result);
})"""


@pytest.fixture
def without_python(page):
    """For a test that runs no code. Starting Python would take most of its time."""
    page.context.route("**/worker.js*", lambda route: route.abort())


def set_aside(page):
    return editor(page.get_by_role("group", name="An earlier version"))


def test_a_download_runs_in_course_check_and_comes_back_whole(page, host, tmp_path):
    open_sheet(page, host)
    assert downloaded_sources(page) == [cell.source for cell in read("exercises", SHEET).cells]
    run(answer(page, "total_cost"), RIGHT)
    (file := tmp_path / "mine.ipynb").write_bytes(download(page))
    nbformat.validate(notebook := nbformat.read(file, as_version=4))
    assert re.search(r"total_cost +correct", CliRunner().invoke(main, ["check", str(file)]).output)

    notebook.cells.insert(4, nbformat.v4.new_code_cell("added = 'in Jupyter'"))
    nbformat.write(notebook, file)
    page.evaluate("localStorage.clear()")
    open_sheet(page, host)
    write(answer(page, "total_cost"), "newer = 1")
    write(answer(page, "break_even"), "break_even = 15")
    for _ in range(2):
        expect(upload(page, file)).to_contain_text("is now on sheet 06")
    expect(answer(page, "total_cost")).to_contain_text("✓ Done")
    expect(set_aside(page)).to_have_text(["newer = 1"])
    sources = downloaded_sources(page)
    assert sources[4:7] == ["added = 'in Jupyter'", RIGHT, "newer = 1"]
    assert "break_even = 15" in sources and len(sources) == len(notebook.cells) + 1


@pytest.mark.usefixtures("without_python")
def test_a_notebook_for_colab_brings_only_its_answers(page, host, tmp_path):
    text = (SITE / "downloads" / f"sheet_{SHEET}.ipynb").read_text("utf-8")
    (tmp_path / "colab.ipynb").write_text(
        text.replace("break_even = ...", "break_even = 15"), "utf-8"
    )
    open_sheet(page, host)
    blank = downloaded_sources(page)
    upload(page, tmp_path / "colab.ipynb")
    assert downloaded_sources(page) == [
        s.replace("break_even = ...", "break_even = 15") for s in blank
    ]


@pytest.mark.usefixtures("without_python")
def test_an_upload_replaces_no_file_and_a_bad_one_is_refused(page, host, tmp_path):
    open_sheet(page, host)
    too_long = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell("1") for _ in range(501)])
    for name, content, message in (
        ("a.csv", b"first", '"a.csv"'),
        ("a.csv", b"second", '"a-2.csv"'),
        ("a.csv", b"first", '"a.csv"'),
        ("cut.ipynb", b'{"cells": [', "It is damaged"),
        ("other.ipynb", b'{"cells": [null, 3]}', "is not a copy of a sheet"),
        ("long.ipynb", nbformat.writes(too_long).encode(), "up to 500 cells"),
        ("big.csv", bytes(50_000_001), "The limit is 50 MB"),
    ):
        (tmp_path / name).write_bytes(content)
        expect(upload(page, tmp_path / name)).to_contain_text(message, timeout=1000)
    assert download_file(page, "a.csv") == b"first"
    page.once("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Delete: a.csv").click()
    expect(page.locator("#your-files li > span")).to_have_text(["a-2.csv", "other.ipynb"])


@pytest.mark.usefixtures("without_python")
def test_a_tab_that_missed_newer_work_sets_it_aside(page, host):
    page.add_init_script(
        """for (const type of ["storage", "focus"])
            addEventListener(type, event => event.stopImmediatePropagation())"""
    )
    open_sheet(page, host)
    open_sheet(newer := page.context.new_page(), host)
    write(answer(newer, "total_cost"), "newer = 1")
    page.wait_for_function("JSON.stringify(localStorage).includes('newer = 1')")
    write(answer(page, "total_cost"), "older = 1")
    for tab in (page, newer):
        expect(editor(answer(tab, "total_cost"))).to_have_text("older = 1")
        expect(set_aside(tab)).to_have_text(["newer = 1"])


@pytest.mark.usefixtures("without_python")
def test_starting_again_sets_the_old_text_aside(page, host):
    open_sheet(page, host)
    write(cell := answer(page, "break_even"), "mine = 1")
    cell.get_by_role("button", name="Start again").click()
    expect(editor(cell)).to_contain_text("break_even = ...")
    expect(set_aside(page)).to_have_text(["mine = 1"])
    page.once("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Remove").click()
    expect(set_aside(page)).to_have_count(0)


@pytest.mark.usefixtures("without_python")
def test_a_full_storage_is_reported_and_saving_resumes(page, host):
    open_sheet(page, host)
    page.evaluate(
        """() => { for (let size = 2 ** 23, n = 0; size >= 1; )
            try { localStorage.setItem(n++, "x".repeat(size)) } catch { size /= 2 } }"""
    )
    write(answer(page, "total_cost"), SWAPPED)
    expect(page.get_by_role("alert")).to_contain_text("your work is not being saved")
    expect(page.get_by_role("alert")).to_be_in_viewport()
    assert SWAPPED in downloaded_sources(page)
    page.evaluate("localStorage.clear()")
    write(answer(page, "break_even"), "break_even = 1")
    expect(page.get_by_text("not being saved")).to_have_count(0)
    page.reload()
    assert SWAPPED in downloaded_sources(page)


def test_a_forbidden_storage_is_reported_and_the_sheet_still_works(page, host):
    page.add_init_script(
        """for (const name of ["localStorage", "indexedDB"]) Object.defineProperty(window, name,
            {get() { throw new DOMException("Access is denied.", "SecurityError") }})"""
    )
    open_sheet(page, host)
    expect(page.get_by_role("alert")).to_contain_text("your work is not being saved")
    expect(run(answer(page, "total_cost"), RIGHT)).to_contain_text("Correct: total_cost")
    assert RIGHT in downloaded_sources(page)


def test_everything_that_the_first_release_stored_is_carried_over(page, host):
    files = FIRST_RELEASE["stores"]["files"]
    page.goto(f"{host.address}_static/icon.svg")
    page.evaluate(STORE, FIRST_RELEASE)
    page.goto(host.address)
    expect(page.locator("#your-progress li")).to_have_text(
        [re.compile("06.*✓2345"), re.compile("16")]
    )
    expect(page.locator("#your-progress .start")).to_have_text("Continue sheet 09, question 1")

    page.goto(f"{host.address}lite/notebooks/index.html?path={SHEET}.ipynb")
    expect(run(answer(page, "total_cost"))).to_contain_text("Correct: total_cost")
    expect(run(answer(page, "break_even"))).to_contain_text("Not yet: break_even")
    blank = [cell.source for cell in read("exercises", SHEET).cells]
    own = [source for source in downloaded_sources(page) if source not in blank]
    marks = ("import math", "mistakes(", "Größer", "An experiment", "My note", "110 / 6")
    old = [cell["source"] for cell in files[f"{SHEET}.ipynb"]["content"]["cells"]]
    assert own == [source for source in old if any(mark in source for mark in marks)]

    # These questions have moved from sheets 07 and 09. The first uses an import added on 07.
    open_sheet(page, host, "17_fairness")
    expect(editor(answer(page, "worst_site"))).to_contain_text("# Unfinished.")
    open_sheet(page, host, "16_imbalanced_data")
    expect(run(cell := answer(page, "undo_undersampling"))).to_contain_text("Correct")
    expect(run(cell, "print(open('results/notes.txt').read())")).to_contain_text("café")

    page.goto(f"{host.address}lite/tree/")
    expect(page.locator("#your-files li")).to_have_count(len(files) - 1)  # One is a folder.
    for name in ("scores.csv", "latin1.csv", "bytes.bin", FILE_NAME):
        assert download_file(page, name) == base64.b64decode(files[name]["content"])
    kept = json.loads(download_file(page, f"earlier-sheets/{SHEET}.ipynb"))
    assert kept == files[f"{SHEET}.ipynb"]["content"]
    expect(page.get_by_text("Your progress")).to_be_visible()
    assert page.evaluate(STORED, FIRST_RELEASE["name"]) == [*files.values()]
