"""The notebooks for Colab and hubs, run where the course is not installed."""

import base64
import re
import shutil
import zlib

import nbformat
import pytest

from course_questions import BANK
from courseware.homework.files import unzipped
from courseware.locations import package_files
from tests.homework.classroom import course, edited
from tests.homework.plain_jupyter import run_all, shown
from tests.running import prose_of, read, stems
from tools.hosting import SITE
from tools.site.standalone import FILE_NAMES, standalone_notebook

ADDRESS = "https://example.org/someone/course/"
# What the notebooks tell a reader to install, apart from matplotlib.
NAMED_PACKAGES = ("ipywidgets", "jinja2", "pandas", "sklearn")
WIDGET = "application/vnd.jupyter.widget-view+json"


def downloaded(page):
    return nbformat.read(SITE / "downloads" / FILE_NAMES[page], as_version=4)


def links_in(notebook):
    prose = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")
    return re.findall(r"\]\((?!data:)([^)]*)\)", prose)


def run_with(notebook, *sources):
    """Run it with these cells added, and return its code cells by id. No cell may fail."""
    for number, source in enumerate(sources):
        notebook.cells.append(nbformat.v4.new_code_cell(source, id=f"added-{number}"))
    cells = {c.id: c for c in run_all(notebook, NAMED_PACKAGES).cells if c.cell_type == "code"}
    outputs = [output for cell in cells.values() for output in cell.outputs]
    assert not [o for o in outputs if o.output_type == "error" or o.get("name") == "stderr"]
    return cells


def displays(cell):
    """The formats of each picture, explorer, prediction and value that a cell shows."""
    return [set(o.data) for o in cell.outputs if "data" in o and WIDGET not in o.data]


@pytest.fixture(scope="module", params=stems("notebooks"))
def stem(request):
    return request.param


@pytest.fixture(scope="module")
def cells(stem):
    """One run of a lesson, and then of its sheet with the worked answers.

    They share a kernel to save time. The sheet starts with no variables, and its own library.
    """
    lesson, sheet = downloaded(f"notebooks/{stem}"), downloaded(f"exercises/{stem}")
    lesson.cells = [cell for cell in lesson.cells if cell.id != "start"]
    next(cell for cell in lesson.cells if cell.id == "library").id = "lesson-library"
    answers = worked_answers(stem)
    for cell in sheet.cells:
        cell.source = answers.get(cell.id, cell).source
    lesson.cells += [nbformat.v4.new_code_cell("%reset -f"), *sheet.cells]
    return run_with(lesson, f'cl.hint("{BANK.sheet(stem).question_names[0]}")')


def worked_answers(stem):
    return {cell.id: cell for cell in read("solutions", stem).cells if "cl.check(" in cell.source}


def test_a_lesson_shows_everything_that_it_shows_in_the_course(stem, cells):
    for saved in (cell for cell in read("notebooks", stem).cells if cell.cell_type == "code"):
        assert displays(cells[saved.id]) == displays(saved), saved.source
        if saved.source.startswith("cl.ask("):
            assert shown(cells[saved.id]) == shown(saved)


def test_a_sheet_accepts_the_worked_answers_and_gives_hints(stem, cells):
    answers, questions = worked_answers(stem), BANK.sheet(stem).questions
    assert len(answers) == len(questions)
    for identity, saved in answers.items():
        assert shown(cells[identity]) == shown(saved)
    assert questions[0].hints[0] in shown(cells["added-0"])


def test_a_wrong_answer_gets_the_same_diagnosis_there_and_from_course_check(tmp_path):
    wrong = (
        "def count_flagged(scores, thresholds):\n    return [sum(scores > t) for t in thresholds]"
    )
    notebook = edited(downloaded("exercises/04_threshold_sweep"), count_flagged=wrong)
    library = next(cell.source for cell in notebook.cells if cell.id == "library")
    cells = run_with(notebook, library, "cl.practice(4)")
    verdict = shown(cells["count_flagged-answer"])
    assert verdict.startswith("Not yet: count_flagged")
    assert shown(cells["added-1"]).startswith("This notebook has no practice.")

    nbformat.write(notebook, tmp_path / "Copy of sheet.ipynb")
    for name in ("lesson_04_threshold_sweep", "sheet_01_always_healthy", "practice"):
        shutil.copy(SITE / "downloads" / f"{name}.ipynb", tmp_path)
    report = course("check", tmp_path).output
    assert "Copy of sheet.ipynb: 0 of 6 done (1 not yet, 5 not attempted)" in report
    assert verdict.splitlines()[-1].strip() in report
    assert "sheet_01_always_healthy.ipynb: not started" in report
    assert "lesson_04" not in report and "In code cell" not in report


def test_the_practice_notebook_asks_a_question_on_any_lesson():
    cells = run_with(downloaded("practice"), *(f'cl.practice("{n}")' for n in BANK.sheets))
    del cells["library"]
    assert all(WIDGET in cell.outputs[-1].data for cell in cells.values())


def test_the_checkers_files_that_are_not_python_are_packed_too():
    (packed,) = re.findall(r"[\w+/=]{9999,}", str(downloaded("exercises/01_always_healthy")))
    files = unzipped(zlib.decompress(base64.b64decode(packed)))
    checker = {path for path in package_files() if path.startswith("courseware/checker/")}
    assert any(not path.endswith(".py") for path in checker) and checker <= files.keys()


@pytest.mark.parametrize("name", FILE_NAMES)
def test_each_page_offers_its_notebook_and_every_link_in_that_is_a_whole_address(name):
    assert f'downloads/{FILE_NAMES[name]}" download' in (SITE / f"{name}.html").read_text("utf-8")
    assert all(link.startswith(("https://", "http://")) for link in links_in(downloaded(name)))


@pytest.mark.parametrize("name", ["notebooks/10_your_own_model", "exercises/12_many_classes"])
def test_links_to_other_notebooks_lead_to_their_pages_if_the_sites_address_is_known(name):
    links = links_in(standalone_notebook(name, ADDRESS))
    pages = [link.removeprefix(ADDRESS) for link in links if link.startswith(ADDRESS)]
    original = "\n".join(prose_of(read(*name.split("/")).cells))
    assert len(pages) == 1 + original.count(".ipynb)")
    assert all((SITE / (page or "index.html")).is_file() for page in pages)


def test_a_reader_on_a_phone_downloads_a_lesson(page, host):
    page.set_viewport_size({"width": 375, "height": 667})
    page.goto(f"{host.address}notebooks/01_always_healthy.html")
    page.get_by_text("Use Colab or a Jupyter hub").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="Download lesson_01").click()
    name = download.value.suggested_filename
    assert download.value.path().read_bytes() == (SITE / "downloads" / name).read_bytes()
