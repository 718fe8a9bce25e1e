"""The pages on which the sheets and practice are done. A Sphinx extension.

Each code cell is written as plain HTML, which page/sheet.js turns into an editor.
"""

from __future__ import annotations

import json
import re
import shutil
from collections.abc import Iterator
from dataclasses import replace
from html import escape
from pathlib import Path
from typing import Any

import nbformat

from course_questions import BANK
from course_questions.shared.wording import SEE_YOUR_PROGRESS
from courseware.authoring import Sheet, SourceCell
from courseware.authoring.notebooks import sheet_cells
from courseware.checker.answer_types import listed

from . import HERE, ROOT
from .lessons import with_html_pictures

_HOW_TO_ANSWER = {
    "answer": "Replace each `...` with your answer, and press **Check**.",
    "hint": "If you need help, **Hint** gives one hint at a time.",
}
_TOOLBAR = """<div id="your-work"><noscript>This page needs JavaScript.</noscript></div>"""
_NEEDS_PACKAGES = """<p class="needs-packages"><b>This question cannot be done on this site.</b> It
needs {}. Download the sheet and do it in Jupyter, or use the notebook for Colab at the top.</p>"""
_PRACTICE = f"""\
# Practice

Short questions with new numbers each time. What you get wrong comes back more often. Have a pencil
and a calculator ready.

<div class="ba-practice"></div>

{_TOOLBAR}
"""
_PRACTICE_LINK = re.compile(
    r"\[([\w ]+)\]\(([./]*)exercises/practice\.ipynb\)(?: and run `cl\.practice\((\d+)\)`)?"
)
_OLD_ADDRESSES = ("", "notebooks", "tree", "edit")  # Folders of lite/, which people bookmarked.


def write_sources(source: Path, *, has_every_package: bool = False) -> None:
    """Write the source of each sheet's page, and of the practice page."""
    (source / "exercises").mkdir()
    for sheet in BANK.sheets.values():
        text = "\n\n".join(_page_parts(sheet, has_every_package))
        # As a notebook, because other pages link to it by that name.
        notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_markdown_cell(text)])
        nbformat.write(notebook, source / "exercises" / f"{sheet.stem}.ipynb")
    (source / "practice.md").write_text(f"---\norphan: true\n---\n\n{_PRACTICE}", "utf-8")


def _page_parts(sheet: Sheet, has_every_package: bool) -> Iterator[str]:
    introduction = re.sub(r"{(answer|hint)}", lambda m: _HOW_TO_ANSWER[m[1]], sheet.introduction)
    cells = sheet_cells(replace(sheet, introduction=introduction), solved=False)
    solved = json.loads((ROOT / "solutions" / f"{sheet.stem}.ipynb").read_bytes())
    outputs = {cell["id"]: cell.get("outputs", []) for cell in solved["cells"]}
    for cell in cells:
        name = cell.id.rpartition("-")[0]
        if cell.kind == "code":
            yield _code_cell(sheet, cell, name, outputs[cell.id])
            continue
        text = with_html_pictures(cell.source).replace(SEE_YOUR_PROGRESS, "")
        heading, _, rest = text.partition("\n\n")
        if cell.id == "title":
            yield f"{text}\n\n{_TOOLBAR}"
        elif name in sheet.question_names and cell.id == f"{name}-1":
            # The page has a substitute for matplotlib.
            missing = [p for p in sheet.question(name).packages.values() if p != "matplotlib"]
            warning = _NEEDS_PACKAGES.format(listed(missing)) if missing else ""
            yield f"({name})=\n{heading}\n\n{'' if has_every_package else warning}\n\n{rest}"
        else:
            yield text


def _code_cell(sheet: Sheet, cell: SourceCell, name: str, outputs: list[dict[str, Any]]) -> str:
    """Return the HTML of an answer, or of given code with what it prints."""
    place = f"question {sheet.question_names.index(name) + 1}" if name != "setup" else "the sheet"
    if cell.id == f"{name}-answer":
        attributes, printed = f'data-question="{name}" data-label="Answer to {place}"', ""
    else:
        attributes = f'data-label="Code given for {place}"'
        printed = "".join("".join(output.get("text", "")) for output in outputs)
    shown = f"<pre>{escape(printed)}</pre>" if printed else ""
    return (
        f'<div class="code-cell" data-id="{cell.id}" {attributes}><pre>{escape(cell.source)}</pre>'
        f'<div class="outputs">{shown}</div></div>'
    ).replace("\n", "&#10;")  # A blank line would end the HTML.


def _link_to_practice(_app: Any, _page: str, source: list[str]) -> None:
    """Send links to the practice notebook to the practice page."""

    def link(found: re.Match[str]) -> str:
        text, root, lesson = found.groups()
        query = f"?lesson={lesson:0>2}" if lesson else ""
        return f"<a href='{root}practice.html{query}'>{text.replace('notebook', 'page')}</a>"

    source[0] = _PRACTICE_LINK.sub(link, source[0])


def _add_scripts(app: Any, page: str, _template: str, context: Any, _doctree: Any) -> None:
    if page == "practice" or page.startswith("exercises/"):
        app.add_js_file("practice.js" if page == "practice" else "sheet.js", type="module")
        # In the head, so that Python starts while the page is still loading.
        early = context["pathto"]("_static/python.js", True)
        context["metatags"] += f'<script type="module" async src="{early}"></script>'


def _redirect_old_addresses(app: Any, _error: Exception | None) -> None:
    for folder in _OLD_ADDRESSES:
        Path(app.outdir, "lite", folder).mkdir(parents=True, exist_ok=True)
        shutil.copy(HERE / "page" / "moved.html", Path(app.outdir, "lite", folder, "index.html"))


def setup(app: Any) -> None:
    app.add_css_file("work.css")
    app.add_js_file("progress.js", type="module")
    app.connect("source-read", _link_to_practice)
    app.connect("html-page-context", _add_scripts)
    app.connect("build-finished", _redirect_old_addresses)
