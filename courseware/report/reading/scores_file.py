"""Reading labels and scores from a user's file. docs/score-files.md says what it accepts."""

from __future__ import annotations

from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from course_lib._errors import InputError
from course_lib._validation import Counts, Floats

from .columns import Column, as_labels, as_numbers, as_texts, has_decimal_comma
from .table_file import read_table, row_name_candidates


def read_scores(
    path: str | PathLike[str], *, label: str, score: str, positive: object = None
) -> tuple[Counts, Floats]:
    """Return the labels and scores from two columns of a CSV or TSV file.

    Parameters
    ----------
    path : str or path-like
        A UTF-8 file with a header row. It may be gzipped, with a name that ends in .gz.
    label, score : str
        The headings of the two columns. Case, spaces and underscores need not match.
    positive : optional
        The label of the positive class, such as "fraud". Needed unless the labels are 1/0, yes/no
        or true/false.

    Returns
    -------
    labels : ndarray of int
        1 for each positive row, and 0 for each negative row.
    scores : ndarray of float
        The score of each row.

    Raises
    ------
    ValueError
        If a row cannot be read. The message gives its line. No such row is skipped.

    Examples
    --------
    >>> file = getfixture("tmp_path") / "scores.csv"
    >>> _ = file.write_text("Is fraud;Score\\nyes;0,9\\nno;0,25\\n")
    >>> read_scores(file, label="is_fraud", score="score")
    (array([1, 0]), array([0.9 , 0.25]))
    """
    if not (isinstance(label, str) and isinstance(score, str)) or label == score:
        raise InputError(
            f"label= and score= take the names of two columns, but are {label!r} and {score!r}."
        )
    columns = read_columns(path, label=label, numbers={score: "score"}, positive=positive)
    return columns.labels, columns.numbers[score]


class Columns(NamedTuple):
    """The parsed labels, and the other parsed columns by heading."""

    labels: Counts
    numbers: dict[str, Floats]
    texts: dict[str, list[str]]


def read_columns(
    path: str | PathLike[str],
    *,
    label: str,
    numbers: Mapping[str, str],
    texts: Mapping[str, str] = {},
    positive: object = None,
) -> Columns:
    """Return the labels and the other named columns of a file.

    `numbers` and `texts` map each heading to what the column holds, such as "score" or "group".
    """
    names = list(dict.fromkeys([label, *numbers, *texts]))

    def read(row_names: bool) -> Columns:
        table = read_table(path, names, row_names=row_names)
        column = {name: Column(name, table.columns[name], table.lines) for name in names}
        try:
            if not table.lines:
                raise InputError("has a header but no rows below it.")
            # Semicolons and decimal commas come from countries where 1.234 can be over a thousand.
            point_may_mark_thousands = table.separator == ";" or any(
                has_decimal_comma(column[name]) for name in numbers
            )
            return Columns(
                as_labels(column[label], positive),
                {
                    n: as_numbers(column[n], noun, point_may_mark_thousands)
                    for n, noun in numbers.items()
                },
                {name: as_texts(column[name], noun) for name, noun in texts.items()},
            )
        except ValueError as error:
            raise InputError(f"{Path(path).name} {error}") from None

    readings, errors = {}, []
    for row_names in row_name_candidates(path, names):
        try:
            readings[row_names] = read(row_names)
        except ValueError as fault:
            errors.append(fault)
    if not readings:
        raise errors[0]
    if list(readings) == [False, True]:
        raise InputError(
            f"{Path(path).name} has one cell more in each row than in its header. Either the first "
            "is a row's name or the last is spare, and both make sense. Give that column a heading."
        )
    return next(iter(readings.values()))
