"""One learner's visit on a phone, from the front page to coming back."""

import re

from playwright.sync_api import expect

from tests.practice.answering import expect_problem, session_in, type_in, worked_answer
from tests.site.doing import RIGHT, SHEET, SWAPPED, answer, editor, open_sheet, run, write


def test_read_answer_practise_open_a_second_tab_and_come_back(page, host, tmp_path):
    page.set_viewport_size({"width": 375, "height": 740})
    page.goto(host.address)
    expect(page.locator("#your-progress")).to_be_empty()
    page.locator(f'article a[href="notebooks/{SHEET}.html"]').click()
    to_the_sheet = page.locator(f'article a[href$="exercises/{SHEET}.html"]').last
    to_the_sheet.scroll_into_view_if_needed()
    expect(page.locator(".continue")).to_have_text("Continue with lesson 06")
    assert not [file for file in host.sent if "python" in file.parent.parts[-2:]]

    to_the_sheet.press("Enter")
    cell = answer(page, "total_cost")
    expect(run(cell, SWAPPED)).to_contain_text(re.compile("Not yet: total_cost.*swapped", re.S))
    expect(run(cell, RIGHT)).to_contain_text("Correct: total_cost")

    open_sheet(second := page.context.new_page(), host)
    expect(answer(second, "total_cost")).to_contain_text("✓ Done")
    write(answer(second, "cheapest_threshold"), "# newer")
    page.bring_to_front()
    expect(older := editor(answer(page, "cheapest_threshold"))).to_have_text("# newer")
    older.press("End")
    page.keyboard.type(" work")
    expect(editor(answer(second, "cheapest_threshold"))).to_have_text("# newer work")
    second.close()

    page.goto(f"{host.address}practice.html?lesson=06")
    expect_problem(page, problem := session_in(tmp_path, "06").problem)
    expect(type_in(page, worked_answer(problem))).to_contain_text("Correct")
    page.close()

    page = page.context.new_page()
    page.set_viewport_size({"width": 375, "height": 740})
    page.goto(host.address)
    progress = page.locator("#your-progress")
    expect(progress.get_by_role("link", name="Question 1, done")).to_be_visible()
    expect(page.locator(f'.sidebar-tree a[href$="exercises/{SHEET}.html"]')).to_have_text("1/5")
    progress.get_by_role("link", name="Continue sheet 06, question 2").click()
    expect(editor(answer(page, "cheapest_threshold"))).to_have_text("# newer work")
    expect(page.get_by_role("heading", name="2. The cheapest threshold")).to_be_in_viewport()
    page.goto(f"{host.address}practice.html")
    expect(page.locator(".ba-practice")).to_contain_text("Right once so far")
