"""All that a student added for a written question, wherever they put it."""

from __future__ import annotations

import ast
import difflib
import io
import re
import tokenize
from collections.abc import Iterator

from ..notebook import Cell, Notebook, as_in_a_handout


def additions(
    name: str, text: str, notebook: Notebook, blank: Notebook
) -> tuple[list[str], list[str]]:
    """The code and the prose that say more than `text`, the answer as it was checked."""
    # The handout and the course's own sheet differ in their links, and a student may use either.
    given = {_bare(line) for cell in blank.cells for line in cell.source.splitlines()} | {""}
    said = _words(text)
    code, prose = [], []
    for cell, question in _with_questions(notebook, blank):
        if not (added := [line for line in cell.source.splitlines() if _bare(line) not in given]):
            continue
        if not cell.number:
            prose.append("\n".join(added))
            continue
        # Its own cell, or one that sets a misspelling of its name.
        own = name in cell.checks or difflib.get_close_matches(name, cell.defines, cutoff=0.8)
        says_more = (own or question == name) and _words_in_code(cell.source, given) - said
        if says_more or (own and not text):
            code.append(cell.source)
    return code, prose


def _with_questions(notebook: Notebook, blank: Notebook) -> Iterator[tuple[Cell, str]]:
    """Each cell with its question. One that the student added stands under the furthest so far."""
    order = ["", *(name for cell in blank.cells for name in sorted(cell.checks))]
    on_the_blank, question = {}, order[-1]
    for cell in reversed(blank.cells):  # There, each cell leads up to the next check.
        question = min(cell.checks, default=question)
        on_the_blank.update(dict.fromkeys(filter(None, (cell.id, cell.source)), question))
    furthest = ""
    for cell in notebook.cells:
        known = on_the_blank.get(cell.id) or on_the_blank.get(cell.source) or furthest
        question = max(cell.checks.intersection(order), key=order.index, default=known)
        furthest = max(furthest, question, key=order.index)
        yield cell, question


def _words_in_code(source: str, given: set[str]) -> set[str]:
    """Those of its comments and sentences. A cell that is not Python is taken for prose."""
    try:
        tree = ast.parse(source)
        tokens = list(tokenize.generate_tokens(io.StringIO(source).readline))
    except (SyntaxError, ValueError, RecursionError, MemoryError, tokenize.TokenError):
        return _words(source)
    comments = [token.string for token in tokens if token.type == tokenize.COMMENT]
    constants = (node.value for node in ast.walk(tree) if isinstance(node, ast.Constant))
    sentences = [value for value in constants if isinstance(value, str) and " " in value]
    return _words(" ".join(part for part in (*comments, *sentences) if _bare(part) not in given))


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text))


def _bare(line: str) -> str:
    return as_in_a_handout(line).strip()
