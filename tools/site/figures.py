"""Offering a phone the narrow version of each figure, which tools/phone_figures.py has drawn."""

from __future__ import annotations

import hashlib
import re
import struct
from pathlib import Path

from . import HERE, ROOT

PHONE_WIDTH = 343  # The width of the text on a screen of 375 pixels.
PHONE_FOLDER = HERE / "sphinx" / "static" / "phone"
_FIGURE = re.compile(r'<img [^>]*width="(\d+)"[^>]*src="data:image/png;base64,([^"]+)">')
_SMALLEST_SCALE = 0.88  # A wide figure may shrink this far before the narrow one replaces it.
_MARGINS = 2 * 16


def phone_file(wide: str) -> Path:
    """Return the file for the narrow version of a figure, given the wide one's PNG in base 64.

    The name is a hash, so a figure that has changed can never be given its old narrow version.
    """
    return PHONE_FOLDER / f"{hashlib.sha256(wide.encode()).hexdigest()[:16]}.png"


def with_phone_versions(html: str) -> str:
    """Return an output's HTML, in which each figure changes to its narrow version on a phone."""
    return _FIGURE.sub(_as_picture, html)


def _as_picture(figure: re.Match[str]) -> str:
    file = phone_file(figure[2])
    if not file.exists():
        return figure[0]
    width, height = struct.unpack(">II", file.read_bytes()[16:24])  # From the PNG's header.
    screen = round(_SMALLEST_SCALE * int(figure[1])) + _MARGINS
    return (
        f'<picture><source media="screen and (max-width: {screen}px)" width="{PHONE_WIDTH}" '
        f'height="{round(PHONE_WIDTH * height / width)}" srcset="../_static/phone/{file.name}">'
        f"{figure[0]}</picture>"
    )


def delete_unused_phone_files() -> None:
    """Delete the narrow versions of figures that no saved notebook has any more."""
    paths = [*ROOT.glob("notebooks/*.ipynb"), *ROOT.glob("solutions/*.ipynb")]
    saved = "".join(path.read_text("utf-8") for path in paths)
    used = {phone_file(wide) for wide in re.findall(r"image/png;base64,([\w+/=]+)", saved)}
    for file in {*PHONE_FOLDER.glob("*.png")} - used:
        file.unlink()
