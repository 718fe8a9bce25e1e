"""Outputs in stand-ins for the front ends, each of which runs a script in its own way."""

import pytest
from IPython.core.formatters import DisplayFormatter
from playwright.sync_api import expect

import course_lib as cl
from courseware import explorers
from courseware.checker.prediction import AnswerHider
from courseware.embedding import scripted

PAGE = "<title>The front end</title><main><div></div><div></div><p>The answer</p></main>"

# HTML set through innerHTML runs no scripts, so a front end runs a copy of each.
SHOW = """(slot, [html, way]) => {
    const output = document.createElement("div");
    output.innerHTML = html;
    if (way === "in a shadow root") slot = slot.shadowRoot ?? slot.attachShadow({mode: "open"});
    if (way !== "before it is on the page") slot.replaceChildren(output);
    for (const script of output.querySelectorAll("script")) {
        const copy = document.createElement("script");
        copy.text = script.text;
        if (way === "in place" || way === "in a shadow root") {
            script.replaceWith(copy);
        } else {
            const parent = way === "beside the output" ? output : document.head;
            parent.append(copy);
            parent.removeChild(copy);
        }
    }
    if (!output.isConnected) slot.replaceChildren(output);
}"""
each_way = pytest.mark.parametrize(
    "way",
    [
        "in place",  # JupyterLab
        "beside the output",  # VS Code
        "from the head",  # Classic Notebook
        "in a shadow root",
        "before it is on the page",
    ],
)


def html_of(output):
    return DisplayFormatter().format(output)[0]["text/html"]


@pytest.fixture(scope="module")
def explorer_html():
    return html_of(explorers.threshold([0, 0, 1, 1], [0.1, 0.6, 0.4, 0.9]))


@pytest.fixture
def slots(page):
    """Two places for an output, on a page that has no cells."""
    page.set_content(PAGE)
    return page.locator("main > div").all()


def expect_the_page_intact(page):
    assert page.evaluate("document.head.innerHTML") == "<title>The front end</title>"
    assert page.locator("main > *").count() == 3


@each_way
def test_an_explorer_works_when_shown_twice_and_run_again(page, slots, explorer_html, way):
    first, second = slots
    first.evaluate(SHOW, [explorer_html, way])
    expect_the_page_intact(page)
    start = first.get_by_role("status").inner_text()
    first.get_by_role("slider").press("End")
    for _ in range(2):
        second.evaluate(SHOW, [explorer_html, way])
        expect(second.get_by_role("status")).to_have_text(start)
        second.get_by_role("slider").press("Home")
        expect(second.get_by_role("status")).to_contain_text("we find 2")
    expect(first.get_by_role("status")).to_contain_text("we find 0")
    expect(page.get_by_text("This is a still picture")).to_have_count(0)


@each_way
def test_with_no_cell_to_blur_a_space_keeps_the_answer_off_the_screen(page, slots, way):
    page.set_viewport_size({"width": 1920, "height": 1080})
    for slot, name in zip(slots, ("one_in_ten", "precision_at_zero"), strict=True):
        slot.evaluate(SHOW, [html_of(AnswerHider()) + html_of(cl.ask(name)), way])
        expect_the_page_intact(page)
    committed, skipped = slots
    answer = page.get_by_text("The answer", exact=True)
    expect(page.get_by_text("blur")).to_have_count(0)
    committed.get_by_role("radio", name="Send them home").check()
    expect(skipped).not_to_be_in_viewport()
    committed.get_by_role("button", name="Commit").click()
    expect(committed.get_by_role("status")).to_contain_text("Not quite")
    expect(skipped.get_by_text("The space below")).to_be_in_viewport()
    expect(answer).not_to_be_in_viewport()
    skipped.get_by_role("button", name="Skip").click()
    expect(answer).to_be_in_viewport()

    committed.evaluate(SHOW, [html_of(cl.ask("one_in_ten")), way])
    expect(committed.get_by_role("status")).to_contain_text("Not quite")
    expect(answer).to_be_in_viewport()


def test_a_question_selects_its_cell_once_before_its_space_opens(page, slots):
    """Otherwise VS Code scrolls past the space, to keep the next cell in view."""
    page.evaluate("""() => {
        window.spacesAtEachClick = [];
        onclick = () => spacesAtEachClick.push(document.querySelectorAll(".ba-space").length);
    }""")
    for _ in range(2):
        slots[0].evaluate(SHOW, [html_of(cl.ask("one_in_ten")), "beside the output"])
        expect(page.locator(".ba-space")).to_be_visible()
        assert page.evaluate("spacesAtEachClick") == [0]


def test_a_drag_selects_the_cell_and_only_the_front_ends_keys_reach_it(page, slots, explorer_html):
    """VS Code listens on the window. There, an arrow changes cell, and "d d" deletes one."""
    page.evaluate("""() => {
        window.heard = [];
        onclick = onkeydown = (event) => { heard.push(event.key ?? event.type) };
    }""")
    slots[0].evaluate(SHOW, [explorer_html, "beside the output"])
    handle = page.locator('path[fill="#F0E442"]').first
    handle.hover(force=True)
    page.mouse.down()
    page.mouse.move(handle.bounding_box()["x"] - 60, 150)
    page.mouse.up()
    for key in ("ArrowUp", "d", "d", "Shift+Enter", "Escape", "F1"):
        page.keyboard.press(key)
    assert page.evaluate("heard") == ["click", "Enter", "Escape", "F1"]


def test_in_classic_notebook_a_prediction_blurs_and_outlives_a_rerun(page):
    page.set_content('<div class="cell"><div></div></div><div class="cell">The answer</div>')
    slot, answer = page.locator(".cell > div"), page.locator(".cell").last
    shown = [html_of(cl.ask("one_in_ten")), "from the head"]
    slot.evaluate(SHOW, shown)
    assert slot.get_by_text("What follows is hidden").is_visible()
    expect(answer).to_have_css("filter", "blur(12px)")
    expect(answer).to_be_in_viewport()
    slot.get_by_role("radio", name="Call them back").check()
    slot.get_by_role("button", name="Commit").click()
    slot.evaluate(SHOW, shown)
    expect(slot.get_by_role("status")).to_contain_text("Correct")
    expect(answer).to_have_css("filter", "none")


def test_a_prediction_works_in_a_frame_that_may_not_submit_forms(page):
    page.set_content('<iframe sandbox="allow-scripts" width="900" height="400"></iframe>')
    page.locator("iframe").evaluate(
        "(frame, html) => { frame.srcdoc = html }", html_of(cl.ask("one_in_ten"))
    )
    frame = page.frame_locator("iframe")
    frame.get_by_role("radio", name="Call them back").check()
    assert frame.get_by_text("The space below").is_visible()
    page.keyboard.press("Enter")
    expect(frame.get_by_role("status")).to_contain_text("Correct")


@each_way
def test_a_script_that_fails_leaves_the_still(browser, way):
    html = scripted(still="<p>Still</p>", live="<p>Live</p>", files=[], call="missing(root)")
    with browser.new_page() as page:
        page.set_content(PAGE)
        slot = page.locator("main > div").first
        with page.expect_event("pageerror") as raised:
            slot.evaluate(SHOW, [html, way])
        assert raised.value.message == "missing is not defined"
        assert slot.locator("p").all_inner_texts() == ["Still"]


def test_the_script_does_not_depend_on_the_stills_pixels():
    """nbval overlooks the pixels, which differ between machines, but compares all the rest."""
    one, other = (scripted(still=still, live="", files=[], call="") for still in ("ONE", "OTHER"))
    assert one.replace("ONE", "OTHER") == other
