"""Parsing one column of a file as labels, numbers or text. Each error gives its line number."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable
from functools import cache
from itertools import compress
from typing import NamedTuple

import numpy as np

from course_lib._errors import InputError
from course_lib._validation import Counts, Floats, as_builtin

_MISSING = {"", "na", "nan", "n/a", "#n/a", "<na>", "null", "?"}
_IS_MISSING = "is missing. Fill it in, or delete the row."
_CURRENCIES = frozenset("$€£¥₹")
_NEVER_NEGATIVE = ("weight", "cost")
_WORDS = {"yes": "1", "true": "1", "no": "0", "false": "0"}
# Letters are accepted only in these pairs, because N and F could mean "normal" and "fraud".
_KNOWN_PAIRS = (("1", "0"), ("y", "n"), ("t", "f"))
_NUMBER = re.compile(r"[-+]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?")
# 1,234.5 or 1.234,5 or 1 234,5. With two different marks, the first must separate thousands.
_GROUPED = re.compile(r"[-+]?[1-9][0-9]{0,2}([.,'\s])[0-9]{3}(?:\1[0-9]{3})*(?!\1)[.,][0-9]+")
_DECIMAL_COMMA = re.compile(r",(?![0-9]{3}(?![0-9]))")
_COULD_BE_THOUSANDS = re.compile(r"[-+]?[1-9][0-9]{0,2}[.,][0-9]{3}\s*%?")


class Column(NamedTuple):
    """One column of a file: its heading, its cells, and the line number of each cell."""

    name: str
    cells: list[str]
    lines: list[int]

    def refuse(self, bad: Iterable[object], cause: str) -> None:
        """Raise ValueError for the first cell at which `bad` is true, if there is one."""
        if faulty := list(compress(zip(self.cells, self.lines, strict=True), bad)):
            cell, line = faulty[0]
            shown = repr(cell[:40]) if cell else "nothing"
            more = f" (the first of {len(faulty):,} such rows)" if len(faulty) > 1 else ""
            raise InputError(f"has {shown} in column {self.name!r} on line {line}{more}. {cause}")


def has_decimal_comma(column: Column) -> bool:
    """Return whether an early cell has a comma that cannot be a thousands separator."""
    return any(map(_DECIMAL_COMMA.search, column.cells[:1000]))


def as_texts(column: Column, noun: str) -> list[str]:
    """Return the cells, none of which may be empty. `noun` names a cell in error messages."""
    column.refuse((not cell for cell in column.cells), f"The {noun} {_IS_MISSING}")
    return column.cells


def as_labels(column: Column, positive: object) -> Counts:
    """Return the labels as 1 for positive and 0 for negative."""
    positive = as_builtin(positive)
    labels = list(map(cache(_normalize_label), column.cells))
    positive_label = None if positive is None else _normalize_label(str(positive))
    missing = _MISSING - {positive_label}
    column.refuse((spelling in missing for spelling in labels), f"The label {_IS_MISSING}")
    common = [spelling for spelling, _ in Counter(labels).most_common()]
    if positive_label is None:
        pair = next((pair for pair in _KNOWN_PAIRS if common[0] in pair), _KNOWN_PAIRS[0])
        advice = (
            "Labels must be 1/0, yes/no or true/false. For any other two, name the positive "
            "class with positive=..."
            if len(common) <= 2
            else f"There must be two labels, but this column has {len(common):,} values."
        )
        two = pair if len(common) <= 2 or common[0] in pair else common[:2]
        column.refuse((spelling not in two for spelling in labels), advice)
        positive_label = pair[0]
    elif len(others := [spelling for spelling in common if spelling != positive_label]) > 1:
        negative = column.cells[labels.index(others[0])][:40]
        absent = f"Other rows have {negative!r}, and none has positive={positive!r}."
        if positive_label in common:
            cause = f"That is a third label, beside {positive!r} and {negative!r}. Keep to two."
        elif any(set(common) == set(pair) for pair in _KNOWN_PAIRS):
            cause = f"{absent} These labels need no positive=, so leave it out or make it None."
        else:
            cause = f"{absent} Check the spelling."
        column.refuse((spelling not in (positive_label, others[0]) for spelling in labels), cause)
    return np.array([spelling == positive_label for spelling in labels], dtype=np.int64)


def _normalize_label(label: str) -> str:
    """Return a label's standard spelling. "Yes", "TRUE", "1.0" and "1,00" all become "1"."""
    text = " ".join(label.casefold().replace("−", "-").split())
    if whole := re.fullmatch(r"\+?(-?[0-9]+)(?:[.,]0+)?(?:e\+?0+)?", text):
        return whole[1]
    return _WORDS.get(text, text)


def as_numbers(column: Column, noun: str, point_may_mark_thousands: bool) -> Floats:
    """Return the cells as finite floats. `noun` says what they are, such as "score" or "cost"."""
    texts = column.cells
    if all(text.casefold() in ("true", "false") for text in texts):
        return np.array([text.casefold() == "true" for text in texts], dtype=float)
    if noun == "cost" and len(currencies := _CURRENCIES.intersection("".join(texts))) == 1:
        texts = [text.strip(f"{min(currencies)} \N{NO-BREAK SPACE}") for text in texts]
    texts = [_without_thousands_marks(text.replace("−", "-")) for text in texts]
    plain = [text.replace(",", ".") for text in texts]
    if all(text.endswith("%") for text in plain):
        plain = [text[:-1].rstrip() + "e-2" for text in plain]  # Exact, where / 100 would round.
    numbers = np.array([float(text) if _NUMBER.fullmatch(text) else np.nan for text in plain])
    if (unread := ~np.isfinite(numbers)).any():
        column.refuse(unread, _why_not_a_number(texts[np.argmax(unread)], noun))
    _refuse_unclear_marks(column, texts, noun, point_may_mark_thousands)
    if noun in _NEVER_NEGATIVE:
        column.refuse(numbers < 0, f"A {noun} cannot be negative.")
    rounded = (
        large and cell.lstrip("+-").isdigit() and int(cell) != float(cell)
        for cell, large in zip(column.cells, np.abs(numbers) >= 2**53, strict=True)
    )
    column.refuse(rounded, "That is too large to tell from its neighbours. Use ranks.")
    return numbers


def _without_thousands_marks(text: str) -> str:
    grouped = _GROUPED.fullmatch(text)
    return text.replace(grouped[1], "") if grouped else text


def _why_not_a_number(text: str, noun: str) -> str:
    if text.casefold() in _MISSING and noun == "cost":
        return "The cost is missing. Fill it in: use 0 where that mistake cannot happen."
    if text.casefold() in _MISSING:
        return f"The {noun} {_IS_MISSING}"
    if text.endswith("%"):
        return f"Write every {noun} as a plain percentage, or none."
    return f"A {noun} must be a finite number, written plainly, such as 0.25 or 1200."


def _refuse_unclear_marks(
    column: Column, texts: list[str], noun: str, point_may_mark_thousands: bool
) -> None:
    """Raise ValueError if a point or comma, read as the decimal mark, might separate thousands."""
    points, commas = (np.array([mark in text for text in texts]) for mark in ".,")
    if points.any() and commas.any():
        rarer = commas if commas.sum() <= points.sum() else points
        column.refuse(
            rarer,
            f"Some {noun}s have a point and some a comma. Use one decimal mark throughout, "
            "and no thousands separator.",
        )
    ambiguous = commas | points if point_may_mark_thousands else commas
    if all(_COULD_BE_THOUSANDS.fullmatch(text) for text in compress(texts, ambiguous)):
        column.refuse(
            ambiguous,
            f"That mark could be decimal, or could separate thousands. Save the {noun}s with "
            "four or more decimal places, and no thousands separator.",
        )
