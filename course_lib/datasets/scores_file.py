"""Labels and scores from the reader's own file. docs/score-files.md says what it accepts."""

from __future__ import annotations

import re
from itertools import compress
from os import PathLike
from pathlib import Path

import numpy as np
import pandas as pd

from ..evaluation.inputs import Counts, Floats
from .table_file import read_table

_MISSING = {"", "na", "nan", "n/a", "#n/a", "<na>", "null", "?"}
_IS_MISSING = "is missing. Fill it in, or delete the row."
_WORDS = {"yes": "1", "true": "1", "no": "0", "false": "0"}
# Letters count only in their pairs: N and F could be "normal" and "fraud".
_KNOWN_PAIRS = (("1", "0"), ("y", "n"), ("t", "f"))
_NUMBER = re.compile(r"[-+]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?")
# 1,234.5 or 1.234,5 or 1 234,5: the decimal mark shows what the other one is.
_GROUPED = re.compile(r"[-+]?[1-9][0-9]{0,2}([.,'\s])[0-9]{3}(?:\1[0-9]{3})*(?!\1)[.,][0-9]+")
_COULD_BE_THOUSANDS = re.compile(r"[-+]?[1-9][0-9]{0,2}[.,][0-9]{3}\s*%?")


def read_scores(
    path: str | PathLike[str], *, label: str, score: str, positive: object = None
) -> tuple[Counts, Floats]:
    """Read two named columns of a CSV or TSV file, as 0/1 labels and as scores.

    Labels other than 1/0, yes/no and true/false need `positive=`. No row is ever dropped:
    one that cannot be read is a ValueError that gives its line.

    >>> file = getfixture("tmp_path") / "scores.csv"
    >>> _ = file.write_text("Is fraud;Score\\nyes;0,9\\nno;0,25\\n")
    >>> read_scores(file, label="is_fraud", score="score")
    (array([1, 0]), array([0.9 , 0.25]))
    """
    if not (isinstance(label, str) and isinstance(score, str)) or label == score:
        raise ValueError(
            f"label= and score= take the names of two columns, but are {label!r} and {score!r}."
        )
    table = read_table(path, required=[label, score])
    cells = pd.DataFrame(table.columns, pd.Index(table.lines, dtype=int), dtype=object)
    try:
        if cells.empty:
            raise ValueError("has a header but no rows below it.")
        return _labels(cells[label], positive), _scores(cells[score], table.separator)
    except ValueError as error:
        raise ValueError(f"{Path(path).name} {error}") from None


def _labels(cells: pd.Series, positive: object) -> Counts:
    meanings = cells.map({cell: _meaning(cell) for cell in cells.unique()})
    named = None if positive is None else _meaning(str(positive))
    _refuse(cells, meanings.isin(_MISSING - {named}), f"The label {_IS_MISSING}")
    common = meanings.value_counts(sort=False).sort_values(ascending=False, kind="stable").index
    if named is None:
        pair = next((pair for pair in _KNOWN_PAIRS if common[0] in pair), _KNOWN_PAIRS[0])
        way_out = (
            "Labels must be 1/0, yes/no or true/false. For any other two, name the positive "
            "class with positive=..."
            if len(common) <= 2
            else f"There must be two labels, but this column has {len(common):,} values."
        )
        two = pair if len(common) <= 2 or common[0] in pair else common[:2]
        _refuse(cells, ~meanings.isin(two), way_out)
        return (meanings == pair[0]).to_numpy(np.int64, copy=True)
    others = [meaning for meaning in common if meaning != named]
    if len(others) > 1:
        negative = cells[meanings == others[0]].iloc[0][:40]
        absent = f"Other rows have {negative!r}, and none has positive={positive!r}."
        if named in common:
            cause = f"That is a third label, beside {positive!r} and {negative!r}. Keep to two."
        elif any(set(common) == set(pair) for pair in _KNOWN_PAIRS):
            cause = f"{absent} These labels need no positive=, so leave it out or make it None."
        else:
            cause = f"{absent} Check the spelling."
        _refuse(cells, ~meanings.isin([named, others[0]]), cause)
    return (meanings == named).to_numpy(np.int64, copy=True)


def _meaning(label: str) -> str:
    """One spelling for all of "Yes", "TRUE", "1", "1.0" and "1,00"."""
    text = " ".join(label.casefold().replace("−", "-").split())
    if whole := re.fullmatch(r"\+?(-?[0-9]+)(?:[.,]0+)?(?:e\+?0+)?", text):
        return whole[1]
    return _WORDS.get(text, text)


def _scores(cells: pd.Series, separator: str) -> Floats:
    texts: list[str] = cells.tolist()
    if all(text.casefold() in ("true", "false") for text in texts):
        return np.array([text.casefold() == "true" for text in texts], dtype=float)
    texts = [_ungrouped(text.replace("−", "-")) for text in texts]
    plain = [text.replace(",", ".") for text in texts]
    if all(text.endswith("%") for text in plain):
        plain = [text[:-1].rstrip() + "e-2" for text in plain]  # Exact, where / 100 would round.
    scores = np.array([float(text) if _NUMBER.fullmatch(text) else np.nan for text in plain])
    if (unread := ~np.isfinite(scores)).any():
        _refuse(cells, unread, _why_not_a_score(texts[np.argmax(unread)]))
    _refuse_unclear_marks(cells, texts, separator)
    large = cells[np.abs(scores) >= 2**53]
    rounded = [text.lstrip("+-").isdigit() and int(text) != float(text) for text in large]
    _refuse(large, rounded, "That is too large to tell from its neighbours. Use ranks.")
    return scores


def _ungrouped(text: str) -> str:
    grouped = _GROUPED.fullmatch(text)
    return text.replace(grouped[1], "") if grouped else text


def _why_not_a_score(text: str) -> str:
    if text.casefold() in _MISSING:
        return f"The score {_IS_MISSING}"
    if text.endswith("%"):
        return "Write every score as a plain percentage, or none."
    return "A score must be a finite number, written plainly, such as 0.25 or -1200."


def _refuse_unclear_marks(cells: pd.Series, texts: list[str], separator: str) -> None:
    """A point or comma is read as the decimal mark, so refuse one that may be something else."""
    points, commas = (np.array([mark in text for text in texts]) for mark in ".,")
    if points.any() and commas.any():
        rarer = commas if commas.sum() <= points.sum() else points
        _refuse(
            cells,
            rarer,
            "Some scores have a point and some a comma. Use one decimal mark throughout, "
            "and no thousands separator.",
        )
    # Semicolons come from countries where 1.234 can be over a thousand.
    doubtful = commas | points if separator == ";" else commas
    if all(_COULD_BE_THOUSANDS.fullmatch(text) for text in compress(texts, doubtful)):
        _refuse(
            cells,
            doubtful,
            "That mark could be decimal, or could separate thousands. Save the scores with "
            "four or more decimal places, and no thousands separator.",
        )


def _refuse(cells: pd.Series, bad: object, cause: str) -> None:
    """Raise for the first bad cell, if there is one."""
    faulty = cells[np.asarray(bad, dtype=bool)]
    if len(faulty):
        cell = repr(faulty.iloc[0][:40]) if faulty.iloc[0] else "nothing"
        more = f" (the first of {len(faulty):,} such rows)" if len(faulty) > 1 else ""
        raise ValueError(
            f"has {cell} in column {cells.name!r} on line {faulty.index[0]}{more}. {cause}"
        )
