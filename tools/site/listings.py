"""Preparing blocks of code and output for a narrow page: lines that wrap, and lines that fold."""

from __future__ import annotations

import ast
import html
import re
from itertools import groupby

_LISTING = re.compile(r'(<div class="highlight"><pre>)(.*?)(?=</pre>)', re.S)
_INPUT = re.compile(r'<div class="cell_input .*?</pre>', re.S)
_LINE = re.compile(r'<span class="line".*?\n</span>')
_TAG = re.compile(r"<[^>]*>")
_COMPUTING = (ast.Call, ast.BinOp, ast.Compare)


def wrap_lines(page: str) -> str:
    """Return a page in which each line of a listing is an element that knows its indent."""
    return _LISTING.sub(lambda found: found[1] + "".join(map(_line, _lines(found[2]))), page)


def fold_routine_code(page: str) -> str:
    """Fold the imports and the formatting code in the cells of a page from `wrap_lines`."""
    return _INPUT.sub(lambda cell: _fold(cell[0]), page)


def routine_lines(source: str) -> dict[int, str]:
    """Return a label for each line, counted from 1, that only imports or formats.

    A `print` that calculates something is left in view, since that is often the cell's point.
    """
    try:
        tree = ast.parse(source)
    except SyntaxError:  # It uses IPython's own syntax.
        return {}
    labels: dict[int, str] = {}
    for node in ast.walk(tree):
        if isinstance(node, ast.stmt) and (label := _label(node)):
            labels |= dict.fromkeys(range(node.lineno, (node.end_lineno or 0) + 1), label)
    for number, line in enumerate(source.splitlines(), 1):
        if not line and labels.get(number - 1) == "imports":
            labels[number] = "imports"
    return labels


def _label(statement: ast.stmt) -> str:
    if isinstance(statement, ast.Import | ast.ImportFrom):
        return "imports"
    match statement:
        case ast.Expr(ast.Call(ast.Attribute(attr="hide_answers"))):
            return "imports"
        case ast.Expr(ast.Call(ast.Name("print"), [ast.JoinedStr() | ast.Constant() as text])):
            if not any(isinstance(part, _COMPUTING) for part in ast.walk(text)):
                return "print(…)"
    return ""


def _lines(listing: str) -> list[str]:
    """Pygments closes its elements at the end of each line."""
    return listing.removesuffix("\n").split("\n")


def _text(markup: str) -> str:
    return html.unescape(_TAG.sub("", markup))


def _indent(line: str) -> str:
    text = _text(line)
    return f'style="--indent:{len(text) - len(text.lstrip(" "))}ch"'


def _line(line: str) -> str:
    breakable = line.replace('<span class="p">(</span>', '<span class="p">(</span><wbr>')
    return f'<span class="line" {_indent(line)}>{breakable}\n</span>'


def _fold(cell: str) -> str:
    lines = _LINE.findall(cell)
    labels = routine_lines(_text("".join(lines)))
    parts = []
    for label, numbered in groupby(enumerate(lines, 1), lambda pair: labels.get(pair[0])):
        run = [line for _, line in numbered]
        if label:
            run = [f"<details><summary {_indent(run[0])}>{label}</summary>", *run, "</details>"]
        parts += run
    return cell.replace("".join(lines), "".join(parts))
