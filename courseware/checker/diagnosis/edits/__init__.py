"""Small mechanical changes to code, each paired with the cause that it would undo.

source      code as text and syntax tree, and applying changes to it
operators   edits to comparisons, logic and arithmetic
calls       edits to function calls
values      edits to names, numbers and indexes
statements  edits to loops, branches and assignments
steps       edits that bring in the question's numbers, or a step of its solution
helpers     functions that edited code may call
"""

from __future__ import annotations

import ast
from collections import defaultdict

from ..causes import KINDS
from .calls import call_edits
from .helpers import HELPERS
from .operators import operator_edits
from .source import Edit, Source
from .statements import statement_edits
from .steps import paired_number_edits, step_edits
from .values import value_edits

__all__ = ["HELPERS", "Edit", "Source", "edits_of"]

_RANKS = {cause: rank for rank, cause in enumerate(KINDS)}


def edits_of(source: Source) -> list[Edit]:
    """Return every edit to try, in the order of their causes in causes.toml.

    A learner may repeat one error in several places, so similar edits are also combined into one.
    """
    single: list[Edit] = []
    similar: dict[tuple[str, ...], list[Edit]] = defaultdict(list)
    nodes = (n for n in ast.walk(source.tree) if isinstance(n, ast.expr | ast.stmt))
    for node in sorted(filter(source.is_editable, nodes), key=source.span):
        counts: dict[str, int] = defaultdict(int)
        for propose in (operator_edits, call_edits, value_edits, statement_edits, step_edits):
            for cause, new in propose(node, source):
                changes = [source.put(node, f"({new})")] if isinstance(new, str) else new
                single.append(edit := Edit(cause, tuple(changes), (node,)))
                counts[cause] += 1
                beside = getattr(source.parents[node], "left", node)
                for key in dict.fromkeys(map(source.bare, (node, beside))):
                    similar[cause, key, source.bare(node), changes[0][2]].append(edit)
                if KINDS[cause] in ("pitfall", "slip"):
                    kind = "" if KINDS[cause] == "pitfall" else type(node).__name__
                    similar[cause, kind, str(counts[cause])].append(edit)
    combined = [
        Edit(cause, sum((e.changes for e in edits), ()), sum((e.nodes for e in edits), ()))
        for (cause, *_), edits in similar.items()
        if len(edits) > 1
    ]
    unique: dict[object, Edit] = {}
    for edit in sorted([*single, *combined, *paired_number_edits(source)], key=_rank):
        unique.setdefault(edit.changes, edit)
    return list(unique.values())


def _rank(edit: Edit) -> tuple[int, int]:
    """Any step after a wrong one could be replaced too, so try those that run first."""
    return _RANKS[edit.cause], edit.changes[-1][1] if edit.cause == "wrong_step" else 0
