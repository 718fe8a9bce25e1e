"""Code as text with its syntax tree, and changes to that text."""

from __future__ import annotations

import ast
import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from itertools import accumulate
from typing import Any, NamedTuple, TypeGuard

METER = "_spend"  # Calls to this are in the text, to count work, but are left out of the tree.
_METER_TEXT = re.compile(rf"( if )?{METER}\(\d+(, locals\(\))?\)(; )?")

Change = tuple[int, int, str]  # A start offset, an end offset, and the text to put between them.
# A cause's name, with either the node's new text or a list of changes.
Proposal = tuple[str, str | list[Change]]


class Edit(NamedTuple):
    """Changes to the text that together would undo one cause."""

    cause: str
    changes: tuple[Change, ...]
    nodes: tuple[Any, ...]  # The syntax nodes to highlight in feedback.


class Source:
    """A program's text and syntax tree.

    `source[node]` is a node's text, in brackets so that it can go inside any expression. `outside`
    names the notebook's data that the program reads, and `known` the notebook's modules and
    functions. `steps` holds the variables of the question's solution, of which `given` names the
    inputs. `trusted` names the functions that are not to be edited.
    """

    def __init__(
        self,
        text: str,
        outside: Collection[str] = (),
        known: Collection[str] = (),
        steps: Mapping[str, Any] | None = None,
        given: Collection[str] = (),
        trusted: Collection[str] = (),
    ) -> None:
        self.text, self.outside, self._trusted = text, outside, trusted
        self.steps, self.given = steps or {}, given
        self.tree = _without_meters(ast.parse(text))
        self._lines = re.findall(r".*\n|.+", text)
        self._starts = [0, *accumulate(map(len, self._lines))]
        self.parents = {c: n for n in ast.walk(self.tree) for c in ast.iter_child_nodes(n)}
        self.known = {*known, *(getattr(node, "name", "") for node in self.parents)}
        self._variables: dict[ast.AST, list[str]] = {}
        self._spans: dict[ast.AST, tuple[int, int]] = {}

    def __getitem__(self, node: ast.AST) -> str:
        return f"({self.bare(node)})"

    def bare(self, node: ast.AST) -> str:
        """Return a node's text, without added brackets."""
        return self.text[slice(*self.span(node))]

    def shown(self, node: ast.AST) -> str:
        """Return a node's text as the learner wrote it."""
        return _METER_TEXT.sub("", self.bare(node))

    def span(self, node: Any) -> tuple[int, int]:
        """Return a node's start and end offsets in the text."""
        if node not in self._spans:
            ends = (node.lineno, node.col_offset), (node.end_lineno, node.end_col_offset)
            # The tree counts columns in bytes.
            start, end = (
                self._starts[line - 1] + len(self._lines[line - 1].encode()[:column].decode())
                for line, column in ends
            )
            self._spans[node] = start, end
        return self._spans[node]

    def put(self, node: ast.AST, text: str) -> Change:
        """Return the change that replaces a node with this text."""
        return *self.span(node), text

    def before(self, statement: Any, text: str) -> Change:
        """Return the change that inserts a line before a statement."""
        start = self._starts[statement.lineno - 1]
        return start, start, f"{self.indent(statement)}{text}\n"

    def after(self, statement: Any, text: str) -> Change:
        """Return the change that inserts a line after a statement."""
        end = self._starts[statement.end_lineno]
        return end, end, f"{self.indent(statement)}{text}\n"

    def indent(self, statement: Any) -> str:
        line = self._lines[statement.lineno - 1]
        return line[: len(line) - len(line.lstrip())]

    def function(self, node: ast.AST) -> Any:
        """Return the outermost function that holds the node, or else the whole program."""
        functions = [n for n in self.ancestors(node) if isinstance(n, ast.FunctionDef | ast.Lambda)]
        return functions[-1] if functions else self.tree

    def arguments(self, node: ast.AST) -> list[str]:
        signature = getattr(self.function(node), "args", None)
        return [a.arg for a in (*signature.args, *signature.kwonlyargs)] if signature else []

    def variables(self, node: ast.AST) -> list[str]:
        """Return the names that the node's function, or the program, is given or sets."""
        if (scope := self.function(node)) not in self._variables:
            names = [
                n.arg if isinstance(n, ast.arg) else n.id
                for n in ast.walk(scope)
                if isinstance(n, ast.arg) or (isinstance(n, ast.Name) and type(n.ctx) is ast.Store)
                if self.function(n) is scope
            ]
            names += sorted(self.outside) if scope is self.tree else []
            self._variables[scope] = [n for n in dict.fromkeys(names) if not n.startswith("_")]
        return self._variables[scope]

    def unset_names(self) -> set[str]:
        """Return the notebook's variables that the code reads, and never sets."""
        names = [node for node in self.parents if isinstance(node, ast.Name)]
        stored = {node.id for node in names if type(node.ctx) is ast.Store}
        return {node.id for node in names if node.id in self.outside} - stored

    def is_learners(self, node: ast.AST) -> bool:
        """Return whether the learner wrote a node. Names that the checker adds start with "_"."""
        return not (called(node) or getattr(node, "id", "")).startswith("_")

    def is_editable(self, node: ast.AST) -> bool:
        """Return whether a node can affect the answer, and is not in a trusted function."""
        around = (node, *self.ancestors(node))
        return self.is_learners(node) and not any(
            called(n) in ("print", "display") or getattr(n, "name", "") in self._trusted
            for n in around
        )

    def lines_marking(self, nodes: Collection[Any]) -> list[str]:
        """Return the lines that hold these nodes, with each expression between « and »."""
        marks: list[Change] = []
        numbers = {node.lineno for node in nodes}
        for node in set(nodes):
            if isinstance(node, ast.expr) and not any(n in nodes for n in self.ancestors(node)):
                start, end = self.span(node)
                marks += [(start, start, "«"), (end, end, "»")]
                numbers.update(range(node.lineno, (node.end_lineno or 0) + 1))
        lines = _METER_TEXT.sub("", self.changed(marks)).split("\n")
        return [lines[number - 1].strip() for number in sorted(numbers)]

    def edited(self, *edits: Edit) -> str:
        return self.changed(change for edit in edits for change in edit.changes)

    def changed(self, changes: Iterable[Change]) -> str:
        """Return the text with the changes made. Of two that overlap, only the first is made."""
        pieces, done = [], 0
        for start, end, text in sorted(changes, key=lambda c: c[:2]):
            if start >= done:
                pieces += [self.text[done:start], text]
                done = end
        return "".join(pieces) + self.text[done:]

    def ancestors(self, node: ast.AST) -> Iterator[ast.AST]:
        """Yield a node's ancestors, from its parent outwards."""
        while node in self.parents:
            yield (node := self.parents[node])


def _without_meters(tree: ast.Module) -> ast.Module:
    for node in ast.walk(tree):
        for name in ("body", "orelse", "finalbody", "ifs"):
            if isinstance(block := getattr(node, name, None), list):
                block[:] = [n for n in block if not _is_meter(n)]
    return tree


def _is_meter(node: ast.AST) -> bool:
    return called(node.value if isinstance(node, ast.Expr) else node) == METER


def is_number(node: ast.AST) -> TypeGuard[ast.Constant]:
    """Return whether a node is a typed number. True and False do not count."""
    return isinstance(node, ast.Constant) and type(node.value) in (int, float)


def called(node: ast.AST) -> str:
    """Return the name of the function or method that a node calls, or "" if it is not a call."""
    match node:
        case ast.Call(ast.Name(name) | ast.Attribute(attr=name)):
            return name
    return ""
