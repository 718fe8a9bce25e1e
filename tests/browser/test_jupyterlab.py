"""The course as a learner meets it: in JupyterLab, in Chromium, with a keyboard."""

import re
import shutil
from contextlib import contextmanager

import pytest
from nbconvert import HTMLExporter
from playwright.sync_api import expect

from course_cli.learning.start import copy_course
from course_lib.questions import BANK
from tests.running import ROOT, need, read, run, stems
from tools.lab import CHROMIUM, PATIENCE_MS, command, jupyterlab

expect.set_options(timeout=PATIENCE_MS)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("course")
    copy_course(folder)
    shutil.copytree(ROOT / "notebooks", folder / "saved")
    return folder


@pytest.fixture(scope="module")
def lab(folder):
    need(CHROMIUM, "Chromium")
    with jupyterlab(folder) as lab:
        yield lab


def explorer_in(page):
    return page.locator(".jp-OutputArea").filter(has=page.get_by_role("slider")).first


def move(explorer, slider, key, times=1):
    explorer.get_by_role("slider").nth(slider).focus()
    for _ in range(times):
        explorer.page.keyboard.press(key)


# For each lesson: the slider, the key, how many presses, and what the sentence must then say.
MOVES = {
    "01": (0, "ArrowRight", 6, "right about 900 people, so its accuracy is 90 %"),
    "02": (1, "ArrowRight", 5, "we wrongly flag 15. Mistakes in all: 25."),
    "03": (0, "End", 1, "Of the 3,163 people we flag, 151 are positive, so precision is 0.048"),
    "04": (
        0,
        "ArrowLeft",
        8,
        "Threshold 0.1. Of 38 people who are positive, we find 34 and miss 4",
    ),
    "05": (
        1,
        "Home",
        1,
        "of whom 10 are positive, threshold 0.5 finds about 6 and wrongly flags about 66",
    ),
    "06": (0, "Home", 1, "costs 23. Of 38 people who are positive, we find 21 and miss 17"),
    "07": (0, "ArrowLeft", 3, "promise 90 positives"),
    "08": (0, "End", 1, "Never best: monitor"),
    "09": (0, "End", 1, "Of 2,560 people who are positive, a typical test set finds 2,304"),
}


@pytest.mark.parametrize("stem", stems("notebooks"))
def test_the_lesson_runs_and_its_explorer_follows_the_keyboard(lab, stem):
    lesson = run("notebooks", stem)
    assert bool(lesson.explorers) == (stem[:2] in MOVES)
    with lab.open(f"notebooks/{stem}.ipynb") as page:
        command(page, "notebook:run-all-cells")
        for shown in (*lesson.pictures, *(explorer.scene for explorer in lesson.explorers)):
            expect(page.get_by_alt_text(shown.alt)).to_be_visible()
        expect(page.get_by_role("button", name="Commit")).to_have_count(
            len(BANK.sheet(stem).predictions)
        )
        expect(page.locator('[data-mime-type="application/vnd.jupyter.stderr"]')).to_have_count(0)
        if lesson.explorers:
            explorer, (*keys, expected) = explorer_in(page), MOVES[stem[:2]]
            expect(explorer.get_by_role("status")).to_have_text(lesson.explorers[0].sentence)
            assert expected not in lesson.explorers[0].sentence
            picture = explorer.locator("img").element_handle()
            status = explorer.get_by_role("status").element_handle()
            before = picture.get_attribute("src")
            move(explorer, *keys)
            expect(explorer.get_by_role("status")).to_contain_text(expected)
            # Neither left the page, so one cannot flicker, and a screen reader reads the other.
            assert all(each.evaluate("node => node.isConnected") for each in (picture, status))
            assert picture.get_attribute("src") != before


@contextmanager
def threshold_explorer(lab, before="() => {}"):
    """Lesson 04's explorer, in view, once it has drawn three stops to either side."""
    with lab.open("notebooks/04_threshold_sweep.ipynb") as page:
        page.evaluate(before)
        page.evaluate(
            """() => {
                window.kernel = jupyterapp.shell.currentWidget.sessionContext.session.kernel;
                window.drawn = new Set();
                kernel.anyMessage.connect((_, {msg}) => {
                    const frame = msg.content.data?.content;
                    if (frame?.sentence) drawn.add(frame.sentence);
                });
            }"""
        )
        command(page, "notebook:run-all-cells")
        explorer = explorer_in(page)
        explorer.locator("img").scroll_into_view_if_needed()
        page.wait_for_function("drawn.size === 6")
        yield explorer


def test_a_burst_of_moves_leaves_no_backlog(lab):
    with threshold_explorer(lab) as explorer:
        explorer.get_by_role("slider").evaluate(
            """handle => {
                const status = handle.closest(".jp-OutputArea").querySelector("[role=status]");
                drawn.clear();
                new MutationObserver(() => {
                    if (status.textContent.includes("Threshold 0.0002."))
                        window.took ??= drawn.size;
                }).observe(status, {childList: true});
                for (let i = 0; i < 22; i++)
                    handle.dispatchEvent(new KeyboardEvent("keydown", {key: "ArrowLeft"}));
            }"""
        )
        expect(explorer.get_by_role("status")).to_contain_text("Threshold 0.0002.")
        # The first stop that the page lacked, and the last.
        assert explorer.page.evaluate("window.took") == 2


def test_the_next_stops_show_without_waiting_for_the_kernel(lab):
    with threshold_explorer(lab) as explorer:
        explorer.page.evaluate(
            "() => { kernel.requestExecute({code: 'import time; time.sleep(600)'}) }"
        )
        explorer.page.wait_for_function("kernel.status === 'busy'")
        move(explorer, 0, "ArrowLeft", 3)
        expect(explorer.get_by_role("status")).to_contain_text("Threshold 0.35.")
        assert explorer.page.evaluate("drawn.size") == 6


def test_an_explorer_survives_a_page_that_is_slow_to_set_it_up(lab):
    time_out_at_once = """() => {
        const timeout = AbortSignal.timeout;
        AbortSignal.timeout = () => timeout.call(AbortSignal, 0);
    }"""
    with threshold_explorer(lab, before=time_out_at_once) as explorer:
        move(explorer, 0, "End")
        expect(explorer.get_by_role("status")).to_contain_text("Threshold inf.")


def test_an_explorer_keeps_its_place_when_the_page_is_reloaded(lab, folder):
    shutil.copy(folder / "notebooks/01_always_healthy.ipynb", folder / "reloaded.ipynb")
    with lab.open("reloaded.ipynb") as page:
        command(page, "notebook:run-all-cells")
        explorer = explorer_in(page)
        move(explorer, 0, "End")
        expect(explorer.get_by_role("status")).to_contain_text("With 900 ill")
        command(page, "docmanager:save")
        page.reload()
        expect(explorer.get_by_role("status")).to_contain_text("With 900 ill")
        move(explorer, 0, "ArrowLeft")
        expect(explorer.get_by_role("status")).to_contain_text("With 800 ill")


def test_a_prediction_is_explained_only_after_committing(lab):
    with lab.open("notebooks/01_always_healthy.ipynb") as page:
        command(page, "notebook:run-all-cells")
        commit = page.get_by_role("button", name="Commit").first
        reason = page.get_by_text("A coin would get half right")
        commit.press("Enter")
        expect(page.get_by_text("Pick an answer first.")).to_be_visible()
        page.get_by_role("radio", name="0.1 %").press("Tab")
        page.keyboard.press("Space")
        expect(page.get_by_role("radio", name="50 %")).to_be_checked()
        expect(reason).to_have_count(0)
        commit.press("Enter")
        expect(reason).to_be_visible()


def test_a_wrong_answer_is_diagnosed_and_a_right_one_passes(lab):
    def answer(page, line):
        cell = page.locator(".jp-CodeCell").filter(has_text="def accuracy")
        cell.locator(".cm-content").fill(
            f'def accuracy(labels, predictions):\n    {line}\ncl.check("accuracy", accuracy)'
        )
        page.keyboard.press("Control+Enter")
        return cell.locator(".jp-OutputArea")

    with lab.open("exercises/01_always_healthy.ipynb") as page:
        command(page, "notebook:run-all-cells")
        expect(page.get_by_text("not attempted")).to_have_count(5)
        expect(answer(page, "return np.sum(labels == predictions)")).to_contain_text(
            re.compile("Not yet: accuracy.*you gave2.*expected1.*how many predictions", re.S)
        )
        hostile = "<img src=x> $a$ and $b$"
        expect(answer(page, f"raise ValueError('{hostile}')")).to_contain_text(f"Error: {hostile}")
        expect(answer(page, "while True: pass")).to_contain_text("still running")
        expect(answer(page, "return np.mean(labels == predictions)")).to_contain_text("Correct")


def test_a_saved_lesson_shows_its_explorer_as_a_picture(lab):
    (explorer,) = run("notebooks", "04").explorers
    with lab.open("saved/04_threshold_sweep.ipynb") as page:
        picture = page.get_by_role("img", name=explorer.scene.alt)
        expect(picture).to_be_visible()
        assert picture.evaluate("img => img.naturalWidth") > 800
        expect(page.get_by_text(re.compile("Loading widget|Error displaying"))).to_have_count(0)


@pytest.mark.parametrize("stem", stems("notebooks"))
def test_an_html_export_has_every_picture_and_no_dead_widget(stem):
    html, _ = HTMLExporter().from_notebook_node(read("notebooks", stem))
    lesson = run("notebooks", stem)
    assert html.count('src="data:image/png') >= len(lesson.pictures) + len(lesson.explorers)
    assert "widget-view+json" not in html
