"""The causes that apply to any question. Their explanations are in causes.toml.

A question's own mistakes are listed with the question.
"""

from __future__ import annotations

import contextlib
import tomllib
from collections.abc import Iterable, Mapping
from importlib.resources import files
from typing import NamedTuple

from ..answer_types import listed
from ..python_errors import ADVICE


class Cause(NamedTuple):
    """One reason why an answer is wrong. It is plain data, so that a sandbox can return it."""

    name: str  # A key of SUMMARIES, or one of the question's own mistakes.
    code: str = ""  # The learner's lines to point at.
    facts: Mapping[str, str] = {}  # The learner's names and values, for the explanation to quote.
    case: int | None = None  # The index of a function's input that displays the cause.


_TABLES = tomllib.loads((files(__package__) / "causes.toml").read_text("utf-8"))
_EVIDENCE = _TABLES.pop("evidence")
_TABLES["error"] = {advice.cause: advice.text for advice in ADVICE if advice.cause}
_LINES = {name: text.splitlines() for table in _TABLES.values() for name, text in table.items()}

KINDS = {name: kind for kind, table in _TABLES.items() for name in table}
SUMMARIES = {name: lines[0] for name, lines in _LINES.items()}
# Code that is wrong whatever it is meant to do, so it is reported without any experiment.
CERTAIN_CAUSES = ("compares_with_nan", "never_called")
# Undoing one of these changes too little to bring in another mistake.
SMALL_EFFECT_CAUSES = (
    "boundary",
    "cuts_off_fraction",
    "nan_spreads",
    "floor_division",
    "listed_out_of_order",
)
SOMETHING_ELSE = Cause("something_else")


def explanation(cause: Cause) -> str:
    """Return a cause's explanation, with the learner's own names and values in it."""
    summary, *details = _LINES[cause.name]
    known = {name: fact for name, fact in cause.facts.items() if fact}
    return " ".join(filter(None, [summary, *(_filled(line, known) for line in details)]))


def listed_as_code(names: Iterable[str]) -> str:
    """Return the names joined as "`a`, `b` and `c`", for an explanation to quote."""
    return listed([f"`{name}`" for name in names])


def _filled(line: str, facts: Mapping[str, str]) -> str:
    """Return the first of a line's alternatives that has all its facts, or ""."""
    for alternative in _EVIDENCE if line == "{evidence}" else line.split(" | "):
        with contextlib.suppress(KeyError):
            return alternative.format_map(facts)
    return ""
