"""Turning a table that a cell has printed in aligned columns into an HTML table."""

from __future__ import annotations

from html import escape
from itertools import pairwise


def columns_of(printed: str) -> list[list[str]]:
    """Return the cells of each row. The first row has the headings, which may contain spaces."""
    lines = [line for line in printed.splitlines() if line.strip()]
    width = max(map(len, lines))
    headings, *body = lines = [line.ljust(width + 1) for line in lines]
    # A column ends where every line has a space, straight after one of its values.
    ends = [
        at
        for at in range(1, width + 1)
        if all(line[at] == " " for line in lines) and any(line[at - 1] != " " for line in body)
    ]
    if len(ends) < 2 or headings[ends[-1] :].strip():
        raise ValueError(f'A cell tagged "table" must print right-aligned columns:\n{printed}')
    # Where no heading follows, the space is between two words of one value.
    ends = [at for at, after in pairwise(ends) if headings[at:after].strip()] + ends[-1:]
    return [[line[start:end].strip() for start, end in pairwise([0, *ends])] for line in lines]


def as_table(printed: str) -> str:
    """Return the HTML of a printed table. Its first row and first column are headings."""
    headings, *body = ([*map(escape, row)] for row in columns_of(printed))
    head = "".join(f'<th scope="col">{text}</th>' if text else "<td></td>" for text in headings)
    rows = "".join(
        f'<tr><th scope="row">{name}</th>{"".join(f"<td>{value}</td>" for value in values)}</tr>'
        for name, *values in body
    )
    return f'<table class="printed"><thead><tr>{head}</tr></thead><tbody>{rows}</tbody></table>'
