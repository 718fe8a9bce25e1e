"""Sentences that several questions use, and tables and lists for a statement."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from typing import Any

from numpy.random import RandomState

STRICT_COMPARISON = (
    "Your result is what you get if a score that equals the threshold is not flagged. An equal "
    "score is flagged too, so check that you compare with `>=`, and not with `>`."
)
GRID_ONLY = (
    "Your threshold looks like the result of searching a fixed grid. A grid skips thresholds "
    "between scores that are close together, and scores outside its range. The four counts change "
    "only at a score, so try each value of `np.unique(scores)` as a threshold."
)
ONE_IS_NOT_INFINITY = (
    "Your result is what you get by using a threshold of 1 to flag nobody. But that threshold "
    "flags any score of 1 or more. Use `np.inf`, which is above every score."
)
# For a sheet's closing.
SEE_YOUR_PROGRESS = (
    "If the course is installed on your computer, you can see all your progress: save this sheet, "
    "open a terminal (File, New, Terminal), and run `course check`."
)

_LETTERS = "abcdefghjkmnpqrstuvwxyz"  # Not i, l or o, which look like digits.


def elective_closing(lesson: int) -> str:
    """Return the last paragraph of an elective's sheet."""
    return (
        f"{SEE_YOUR_PROGRESS} For more questions, open "
        f"[the practice notebook](../exercises/practice.ipynb) and run `cl.practice({lesson})`."
    )


def markdown_table(header: Sequence[str], rows: Iterable[Iterable[Any]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(f"| {' | '.join(map(str, line))} |" for line in lines)


def draw_letters(rng: RandomState, names: Collection[str]) -> dict[str, str]:
    """Return a letter for each name. Were they a to d, a friend's would fit one time in four."""
    return dict(zip(names, rng.choice([*_LETTERS], len(names), replace=False), strict=True))


def option_list(texts: Iterable[str], letters: Iterable[str]) -> str:
    """Return a list of the options in the order of their letters, which shuffles them."""
    pairs = sorted(zip(letters, texts, strict=True))
    return "\n".join(f"- **{letter}.** {text}" for letter, text in pairs)
