"""Drawing the picture under a lesson's opening question, from openings.toml.

A lesson's own figures cannot go on its first screen, because they answer its predictions.
"""

from __future__ import annotations

import math
import tomllib
from html import escape

from course_lib.plots.style import OUTCOME_STYLES, SERIES_COLOURS

from . import HERE

Crowd = list[tuple[int, str, str]]  # Each group's count, words and marker.
OPENINGS: dict[str, dict[str, Crowd]] = tomllib.loads((HERE / "openings.toml").read_text("utf-8"))

# Each outline starts from the top left of a square of 10 by 10.
_CIRCLE = "m1 5a4 4 0 1 0 8 0a4 4 0 1 0-8 0"
_MARKERS = {
    "tp": (OUTCOME_STYLES["tp"].colour, _CIRCLE),
    "fn": (OUTCOME_STYLES["fn"].colour, "m5 3l2-2 2 2-2 2 2 2-2 2-2-2-2 2-2-2 2-2-2-2 2-2z"),
    "fp": (OUTCOME_STYLES["fp"].colour, "m5 1l4 8h-8z"),
    # These are for groups that are not outcomes, and so avoid the outcomes' colours.
    "strong": (SERIES_COLOURS[1], "m5 0l5 5-5 5-5-5z"),
    "medium": (SERIES_COLOURS[2], "m2 2h6v6h-6z"),
    "faint": ("#999999", "m3 5a2 2 0 1 0 4 0a2 2 0 1 0-4 0"),
}


def opening_picture(lesson: str) -> str:
    """Return the HTML of the picture for a lesson's number, or "" if it has none."""
    crowds = OPENINGS.get(lesson, {})
    largest = max((sum(count for count, *_ in crowd) for crowd in crowds.values()), default=0)
    # The crowds share a scale, at which they are together about four times as wide as high.
    columns = max(20, 5 * math.ceil(math.sqrt(4 * len(crowds) * largest) / 5))
    return "".join(_figure(title, crowd, columns) for title, crowd in crowds.items())


def _figure(title: str, crowd: Crowd, columns: int) -> str:
    key = " ".join(
        f"<span>{_dots([(1, words, marker)], 1)}{count:,} {escape(words)}</span>"
        for count, words, marker in crowd
    )
    caption = f"<figcaption><b>{escape(title)}:</b> {key}</figcaption>"
    return f'<figure class="opening">{caption}{_dots(crowd, columns)}</figure>'


def _dots(crowd: Crowd, columns: int) -> str:
    paths, drawn = "", 0
    for count, _, marker in crowd:
        colour, outline = _MARKERS[marker]
        places = (divmod(n, columns) for n in range(drawn, drawn + count))
        route = "".join(f"M{10 * column} {10 * row}{outline}" for row, column in places)
        paths += f'<path fill="{colour}" d="{route}"/>'
        drawn += count
    size = f"{10 * columns} {10 * math.ceil(drawn / columns)}"
    return f'<svg aria-hidden="true" viewBox="0 0 {size}">{paths}</svg>'
