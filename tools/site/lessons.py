"""The pages of the lessons and worked answers, from the saved notebooks. A Sphinx extension."""

from __future__ import annotations

import html
import re
from pathlib import Path
from typing import Any

import nbformat
from nbformat import NotebookNode

from . import ROOT

_EMBEDDED_PICTURE = re.compile(r"!\[([^]]*)\]\((data:image/svg[^)]*)\)")
_SOLUTION_MARKER = re.compile(r"^ *### (BEGIN|END) SOLUTION\n", re.M)


def write_sources(source: Path) -> None:
    """Write a copy of each lesson and solution, prepared for a static page."""
    for folder in ("notebooks", "solutions"):
        (source / folder).mkdir()
        for path in (ROOT / folder).glob("*.ipynb"):
            notebook = nbformat.read(path, as_version=4)
            nbformat.write(_prepare_notebook(notebook), source / folder / path.name)


def _prepare_notebook(notebook: NotebookNode) -> NotebookNode:
    """Prepare a notebook for a static page, by tagging the cells to hide, and return it."""
    title = notebook.cells[0]
    title.source = title.source.replace("# Sheet", "# Answers to sheet")
    for cell in notebook.cells:
        tags = cell.metadata.setdefault("tags", [])
        if "jupyter-only" in tags:
            tags.append("remove-cell")
        elif cell.cell_type == "markdown":
            cell.source = _EMBEDDED_PICTURE.sub(_as_img, cell.source)
            cell.source = cell.source.replace(" %", "\N{NO-BREAK SPACE}%")
        elif cell.metadata.get("jupyter", {}).get("source_hidden"):
            tags.append("hide-input")
        elif cell.source.startswith("cl.ask("):
            tags.append("remove-input")
        cell.source = _SOLUTION_MARKER.sub("", cell.source)
    return notebook


def _as_img(picture: re.Match[str]) -> str:
    """MyST shows an embedded SVG only if it is written as HTML."""
    return f'<img alt="{html.escape(picture[1])}" src="{picture[2]}">'


def setup(app: Any) -> None:
    app.add_css_file("course.css")
