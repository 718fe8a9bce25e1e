"""Practice in the page."""

from playwright.sync_api import expect

from courseware.practice.record import FILE_NAME, PracticeRecord
from tests.practice.answering import (
    expect_problem,
    session_in,
    type_in,
    worked_answer,
    wrong_answer,
)
from tests.site.doing import download_file, upload


def test_it_is_jupyters_session_on_jupyters_record(page, host, tmp_path):
    def open_problem():
        problem = session_in(tmp_path, "10").problem
        expect_problem(page, problem)
        return problem

    def copy_the_record():
        (tmp_path / FILE_NAME).write_bytes(download_file(page, FILE_NAME))

    page.goto(f"{host.address}notebooks/10_your_own_model.html")
    page.get_by_role("link", name="the practice page").press("Enter")
    problem = open_problem()
    mistake, texts = wrong_answer(problem)
    expect(type_in(page, texts)).to_contain_text(problem.question.explanations[mistake])
    expect(page.get_by_label(problem.boxes[0], exact=True)).to_be_focused()
    expect(type_in(page, worked_answer(problem))).to_contain_text("Correct")
    copy_the_record()
    page.get_by_role("button", name="Next question").click()
    open_problem()

    page.reload()
    expect(type_in(page, worked_answer(open_problem()))).to_contain_text("Correct")
    page.get_by_text("Your progress").press("Enter")
    expect(page.get_by_text("reread")).to_be_visible()
    expect(upload(page, tmp_path / FILE_NAME)).to_contain_text("added to yours")
    copy_the_record()
    assert [attempt.right for attempt in PracticeRecord(tmp_path).read()] == [False, True]


def test_two_tabs_add_to_one_record(page, host, tmp_path):
    tabs = [page, page.context.new_page()]
    for tab, lesson in zip(tabs, ("02", "14"), strict=True):
        tab.goto(f"{host.address}practice.html?lesson={lesson}")
    for name in ("Show the steps", "Next question", "Show the steps"):
        buttons = [tab.get_by_role("button", name=name) for tab in tabs]
        for button in buttons:
            expect(button).to_be_visible()
        for button in buttons:
            button.dispatch_event("click")
    for tab in tabs:
        expect(tab.get_by_role("button", name="Next question")).to_be_visible()
    page.reload()
    (tmp_path / FILE_NAME).write_bytes(download_file(page, FILE_NAME))
    assert len(PracticeRecord(tmp_path).read()) == 4
