"""Lessons on a phone, on paper and aloud."""

import pytest
from playwright.sync_api import expect

from course_questions import BANK
from tests.browser.reading import MOVES
from tests.running import read, stems

PHONE = {"width": 375, "height": 667}
# Each element that scrolls sideways or cuts off its content.
_OVERFLOWING = """() => [...document.querySelectorAll("html, .content, article :not(svg, svg *)")]
    .filter(part => part.clientWidth > 1 && part.scrollWidth > part.clientWidth + 1)
    .filter(part => part.matches("html") || getComputedStyle(part).overflowX !== "visible")
    .map(part => part.outerHTML.slice(0, 200))"""
# The size of each PNG on the screen, as a share of the size that it was drawn for.
_SCALES = """pictures => pictures.map(picture => 2 * picture.width / picture.naturalWidth)"""
_LABEL_SIZES = """labels => labels.map(label =>
    parseFloat(getComputedStyle(label).fontSize) * label.ownerSVGElement.getScreenCTM().a)"""
# A browser lays a page out for paper without running its scripts, so this never yields to them.
_CUT_OFF_ON_PAPER = """explorer => ["17cm", "18cm", "19cm", "20cm"].flatMap(width => {
    explorer.style.width = width;
    return [...explorer.querySelectorAll("text")].filter(label => {
        const [inner, outer] = [label, label.ownerSVGElement].map(e => e.getBoundingClientRect());
        return label.textContent && (inner.right > outer.right + 1 || inner.left < outer.left - 1);
    }).map(label => label.textContent);
})"""


@pytest.fixture
def phone(page):
    page.set_viewport_size(PHONE)
    return page


def scroll_to(part, block):
    part.evaluate("(part, block) => part.scrollIntoView({block, behavior: 'instant'})", block)


def read_aloud(page):
    """All the text that the browser offers to a screen reader."""
    nodes = page.context.new_cdp_session(page).send("Accessibility.getFullAXTree")["nodes"]
    return " ".join(node["name"]["value"] for node in nodes if "name" in node)


@pytest.mark.parametrize("stem", stems("notebooks"))
@pytest.mark.parametrize("folder", ["notebooks", "solutions"])
def test_on_a_phone_nothing_scrolls_sideways_or_needs_zooming(phone, host, folder, stem):
    phone.goto(f"{host.address}{folder}/{stem}.html")
    phone.locator("article details").evaluate_all("folds => folds.forEach(f => f.open = true)")
    phone.evaluate("dispatchEvent(new Event('resize'))")  # As the folds would, a moment later.
    assert phone.evaluate(_OVERFLOWING) == []
    scales = phone.locator('article img[src^="data:image/png"]').evaluate_all(_SCALES)
    assert all(scale > 0.88 for scale in scales), "run make notebooks, to draw the narrow figures"


@pytest.mark.parametrize("stem", stems("notebooks"))
def test_a_phones_first_screen_has_the_question_and_a_picture(phone, host, stem):
    phone.goto(f"{host.address}notebooks/{stem}.html")
    question = phone.locator("article strong", has_text="?").first
    for part in (question, phone.locator("figure.opening").last):
        expect(part).to_be_in_viewport(ratio=0.99)


def test_the_controls_and_the_sentence_stay_in_view_beside_each_panel(phone, host):
    phone.goto(f"{host.address}notebooks/13_when_labels_are_wrong.html")  # It has the most sliders.
    explorer = phone.locator(".ba-explorer.ba-stacked")
    header = phone.locator(".mobile-header").evaluate("header => header.clientHeight")
    for panel in explorer.locator(".ba-picture > div").all():
        scroll_to(panel, "end")
        controls = explorer.locator(".ba-controls").bounding_box()
        assert header <= controls["y"] <= panel.bounding_box()["y"] - controls["height"]
    assert min(explorer.locator("text").evaluate_all(_LABEL_SIZES)) >= 11


def test_a_table_is_stacked_only_while_it_does_not_fit(phone, host):
    phone.goto(f"{host.address}notebooks/10_your_own_model.html")
    table = phone.locator("table", has_text="Plausible cost")
    expect(table).to_have_class("stacked")
    assert "Plausible cost: " in read_aloud(phone)
    phone.set_viewport_size({"width": 1366, "height": 768})
    expect(table.get_by_text("Plausible cost")).to_be_visible()


def test_a_table_that_fits_once_its_headings_wrap_stays_a_table(phone, host):
    phone.goto(f"{host.address}solutions/12_many_classes.html")
    expect(phone.get_by_role("columnheader", name="Predicted fraud")).to_be_visible()


def test_folded_code_opens_and_is_copied_as_it_was_written(page, host):
    stem = "07_calibration"
    page.goto(f"{host.address}notebooks/{stem}.html")
    listing = page.locator(".cell_input pre").first
    expect(listing.get_by_text("numpy")).to_be_hidden()
    listing.get_by_text("imports").click()
    listing.select_text()
    source = next(cell.source for cell in read("notebooks", stem).cells if cell.cell_type == "code")
    assert page.evaluate("getSelection().toString()").strip() == source


@pytest.mark.parametrize("stem", [stem for stem in stems("notebooks") if stem[:2] in MOVES])
def test_paper_cuts_no_label_off_an_explorer(page, host, stem):
    page.goto(f"{host.address}notebooks/{stem}.html", wait_until="networkidle")
    assert page.locator(".ba-explorer").evaluate(_CUT_OFF_ON_PAPER) == []


@pytest.mark.parametrize("way", ["Commit", "Skip", "click on what follows"])
def test_a_screen_reader_is_not_read_the_answer_before_the_guess(phone, host, way):
    phone.goto(f"{host.address}notebooks/07_calibration.html")
    form = phone.locator(".ba-prediction").first
    scroll_to(form.get_by_role("radio").last, "start")  # The prompt is now above the screen.
    expect(phone.locator("[data-muted]").first).to_be_attached()
    heard = read_aloud(phone)
    assert BANK.sheet("07").predictions[0].prompt in heard and "What follows is hidden" in heard
    assert "Imagine 100 such patients" not in heard and "Platt scaling" not in heard

    form.get_by_role("radio").first.check()
    if way in ("Commit", "Skip"):
        form.get_by_role("button", name=way).press("Enter")
    else:
        phone.get_by_text("Imagine 100 such patients").click()
    expect(phone.locator("[data-muted]")).to_have_count(0)
    assert "Imagine 100 such patients" in read_aloud(phone)
