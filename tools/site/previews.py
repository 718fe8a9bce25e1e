"""The title, text and picture that a shared link shows, as Open Graph tags. A Sphinx extension."""

from __future__ import annotations

import os
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from docutils import nodes

from course_lib.plots.style import MUTED, course_style
from courseware.explorers.static_figure import draw

from .challenge import challenge

_TAGLINE = "a free course on evaluating classifiers"
_PICTURE, _WIDTH, _HEIGHT = "_static/preview.png", 1200, 630


def site_url() -> str:
    """Return the address at which the site will be published, or "" if SITE_URL is not set."""
    url = os.environ.get("SITE_URL", "").strip()
    parts = urlsplit(url)
    is_folder = parts.netloc and not (parts.query or parts.fragment or url.endswith(".html"))
    if url and not (parts.scheme in ("http", "https") and is_folder):
        raise SystemExit(
            f"SITE_URL is {url!r}. Set it to the whole address of the site's folder, such as "
            "https://example.org/course/."
        )
    return url and f"{url.rstrip('/')}/"


def _add_preview(app: Any, page: str, _: str, context: dict[str, Any], doctree: Any) -> None:
    if doctree is None:
        return
    project, base = app.config.project, app.config.html_baseurl
    is_front, title = page == app.config.root_doc, app.env.titles[page].astext()
    paragraph = doctree.next_node(nodes.paragraph)
    opening = paragraph.astext() if paragraph else title
    context["preview"] = {
        "og:type": "website",
        "og:site_name": project,
        "og:title": f"{project}: {_TAGLINE}" if is_front else f"{title} - {project}",
        "og:description": " ".join(app.env.metadata[page].get("description", opening).split()),
    }
    if base:  # These addresses must be absolute.
        context["pageurl"] = base if is_front else context["pageurl"]
        context["preview"] |= {
            "og:url": context["pageurl"],
            "og:image": base + _PICTURE,
            "og:image:width": _WIDTH,
            "og:image:height": _HEIGHT,
            "og:image:alt": "Patients as dots, on the two sides of a threshold.",
        }


def _write_picture(app: Any, error: Exception | None) -> None:
    """Draw the front page's dots under its heading."""
    if error:
        return
    dots = challenge().at().panels[-1]
    width = dots.width + 80
    height = round(width * _HEIGHT / _WIDTH)
    margins = [40, 90, 40, 10]
    with course_style():
        figure = draw([dots._replace(width=width, height=height - 24, margins=margins)])
        heading = app.env.titles[app.config.root_doc].astext()
        figure.text(0.045, 0.91, f"{app.config.project}: {_TAGLINE}", size=13, color=MUTED)
        figure.text(0.045, 0.835, heading, size=20, weight="bold")
        figure.set_size_inches(figure.get_figwidth(), figure.get_figwidth() * _HEIGHT / _WIDTH)
        figure.savefig(Path(app.outdir, _PICTURE), dpi=_WIDTH / figure.get_figwidth())


def setup(app: Any) -> None:
    app.connect("html-page-context", _add_preview)
    app.connect("build-finished", _write_picture)
