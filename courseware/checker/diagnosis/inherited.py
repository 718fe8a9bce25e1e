"""Finding that an answer is wrong only because it calls a wrong answer to an earlier question."""

from __future__ import annotations

import ast
from collections.abc import Mapping
from typing import TYPE_CHECKING

from .causes import Cause, listed_as_code
from .edits import Source
from .program import UNKNOWN_ORIGIN
from .trial import LONGEST_RUN, Trial

if TYPE_CHECKING:
    from ..question import Question


def inherited_causes(trial: Trial, earlier: Mapping[str, Question]) -> list[Cause]:
    """Return a cause if the result changes when a wrong earlier function is put right."""
    program, source = trial.program, Source(trial.program.text)
    used = {n.name: n for n in source.tree.body if isinstance(n, ast.FunctionDef)}
    right = {name: earlier[name].right_answer({}) for name in used if name in earlier}
    trial.helpers["_right"] = right

    def with_right(*names: str) -> str:
        return source.changed(source.after(used[n], f"{n} = _right[{n!r}]") for n in names)

    def is_wrong(name: str) -> bool:
        """Check it beside right versions of the others, since it may call them."""
        program.budget.allow(10 * LONGEST_RUN)
        function = program.run(with_right(*right.keys() - {name}), trial.helpers)[name]
        return not earlier[name].check(function, {}, origin=UNKNOWN_ORIGIN).passed

    if not right or trial.gives_the_same(with_right(*right), trial.samples):
        return []
    if not (wrong := [name for name in right if is_wrong(name)]):
        return []
    rating = trial.rate(with_right(*wrong))
    return [Cause("inherited", facts={"target": listed_as_code(wrong)}), *rating.remaining_causes()]
