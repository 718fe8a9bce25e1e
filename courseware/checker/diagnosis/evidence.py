"""What the marked code does on the example, found by running it with and without its repair."""

from __future__ import annotations

import ast
import contextlib
import re
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from ..answer_types import is_rounding_of, listed, show
from ..plain import to_plain
from .causes import Cause, listed_as_code
from .edits import Edit, Source
from .matching import Failure
from .tracing import ANSWER
from .trial import CRASHES, LONGEST_RUN, Trial, last_frame

_MAX_LINES, _MAX_NOTES, _MAX_INPUTS, _LONGEST_CODE, _MAX_ITEMS = 6, 300, 3, 70, 8
_MAX_VARIABLES = 8


class _Note(NamedTuple):
    """One evaluation of an expression: the variables in it, and its value, as text."""

    inputs: dict[str, str]
    value: str = ""


def describe(edit: Edit, repair: Sequence[Edit], source: Source, trial: Trial, case: int) -> Cause:
    """Return an edit's cause, with the learner's lines and values on a case.

    `repair` is all the edits that make the case right, or is empty if none are known.
    """
    node = edit.nodes[0]
    if isinstance(node, ast.FunctionDef):
        return Cause(edit.cause, case=case)
    facts = _names(edit, source, trial)
    for node in (node for node in edit.nodes if isinstance(node, ast.expr)):
        own, edited, repaired = (
            _watch(node, edits, source, trial, case) for edits in ((), (edit,), repair)
        )
        pairs = enumerate(zip(own, edited, strict=False))
        turns = (n for n, (before, after) in pairs if before.value != after.value)
        if (turn := next(turns, None)) is not None:
            facts |= _values(node, own[turn], source)
            if repair and repaired[turn : turn + 1] == [edited[turn]]:
                facts["needed"] = _unless_the_answer(edited[turn].value, trial)
            break
    return Cause(edit.cause, marked_lines(edit.nodes, source), facts, case)


def steps_to_compare(trial: Trial) -> list[Cause]:
    """Return a note of the learner's variables and the solution's, on one failing case."""
    n = min(trial.failing, key=lambda n: not isinstance(trial.outputs[n], Failure))
    case = trial.matcher.cases[n]
    trial.program.budget.allow(LONGEST_RUN)
    variables = trial.program.run(trial.program.text, {})
    frame = last_frame(trial.question, partial(trial.output, variables[ANSWER], case))
    own = frame.f_locals if frame else {}
    worked = {name: trial.steps(case).get(name) for name in trial.intermediate_steps()}

    def in_words(values: Mapping[str, Any]) -> str:
        texts = (
            (name, _text(values[name], brief=True)) for name in values if name not in (*case, "_")
        )
        return listed([f"`{name}` is {text}" for name, text in texts if text][:_MAX_VARIABLES])

    facts = {"inputs": in_words(own), "step": in_words(worked)}
    return [Cause("steps", facts=facts, case=n)] if any(facts.values()) else []


def marked_lines(nodes: Sequence[ast.AST], source: Source) -> str:
    """Return the learner's lines that hold these nodes, with each expression marked."""
    lines = "\n".join(source.lines_marking(nodes)[:_MAX_LINES])
    return re.sub(rf"(?m)^{ANSWER} = \((.*?)\)?$", r"\1", lines)


def _names(edit: Edit, source: Source, trial: Trial) -> dict[str, str]:
    """Return the pieces of the learner's code that an explanation may quote."""
    node, new = edit.nodes[0], edit.changes[0][2].strip("()")
    facts = {"code": _quoted(node, source)}
    targets = (_target(marked, source) for marked in edit.nodes)
    facts["target"] = listed_as_code(filter(None, dict.fromkeys(targets)))
    if loop := next((n for n in source.ancestors(node) if _is_beside(n, edit, source)), None):
        facts["loop"] = _quoted(loop, source).rstrip(":")
    if edit.cause == "wrong_inputs":
        facts["code"] = listed([*dict.fromkeys(map(source.shown, edit.nodes))])
        names = dict.fromkeys(re.findall(r"'(\w+)'", "".join(c[2] for c in edit.changes)))
        if set(names) <= set(source.variables(node)):
            facts["new"] = listed_as_code(names)
        return facts
    if edit.cause in ("listed_out_of_order", "wrong_way_round") and len(edit.changes) == 2:
        facts["new"] = listed_as_code(text for *_, text in reversed(edit.changes))
        return facts
    if function := re.match(r"_(np\.\w+)\(", new):
        facts["new"] = function[1]
    elif new in source.variables(node) or re.fullmatch(r"len\(\w+", new):
        facts["new"] = new + ")" * new.count("(")
    if step := re.search(r"_step\('(\w+)", new):
        facts["step"] = step[1]
        number = trial.steps(trial.matcher.cases[0]).get(step[1])
        facts["term"] = f"the question's {_text(number)}"
    elif edit.cause == "extra_term":
        sides = [n for n in ast.iter_child_nodes(node) if isinstance(n, ast.expr)]
        dropped = [side for side in sides if source[side] not in edit.changes[0][2]]
        facts["term"] = f"`{_quoted(dropped[0], source)}`" if dropped else ""
    elif term := re.search(r"\) [-+*/&] \(?([^\W\d]\w*)( == \d)?$", new):
        facts["term"] = f"`{term[1]}`"
    return facts


def _is_beside(node: ast.AST, edit: Edit, source: Source) -> bool:
    """Return whether the node is a block that the edit puts a line just before or just after."""
    if not isinstance(node, ast.For | ast.While | ast.If):
        return False
    ends = source.before(node, "")[0], source.after(node, "")[0]
    return next((start for start, end, _ in edit.changes if start == end), None) in ends


def _target(node: ast.AST, source: Source) -> str:
    """Return the variable that a statement sets, or that is set to an expression, or ""."""
    match node if isinstance(node, ast.stmt) else source.parents[node]:
        case ast.Assign([target, *_]) | ast.AugAssign(target) if source.is_learners(target):
            return source.shown(target)
    return ""


def _quoted(node: ast.AST, source: Source) -> str:
    text = (
        source.shown(node).partition("\n")[0] if isinstance(node, ast.stmt) else source.shown(node)
    )
    text = " ".join(text.split())
    return text if len(text) <= _LONGEST_CODE else f"{text[: _LONGEST_CODE - 4]} ..."


def _values(node: ast.expr, note: _Note, source: Source) -> dict[str, str]:
    code = _quoted(node, source)
    inputs = [f"`{n}` is {v}" for n, v in note.inputs.items() if v and n != code]
    value = "" if isinstance(node, ast.Constant) or note.value == code else note.value
    return {"code": code, "value": value, "inputs": listed(inputs)} if value or inputs else {}


def _unless_the_answer(value: str, trial: Trial) -> str:
    """Return the value, or "" if it would give away a number that the learner is asked for."""
    if len(trial.outputs) > 1:
        return value
    answer = trial.matcher.expected(0)
    parts = answer.values() if isinstance(answer, dict) else [answer]
    with contextlib.suppress(ValueError):
        if any(is_rounding_of(float(value), p) for p in parts if isinstance(p, float)):
            return ""
    return "" if value in map(_text, parts) else value


def _watch(
    node: ast.expr, edits: Sequence[Edit], source: Source, trial: Trial, case: int
) -> list[_Note]:
    """Return a note of each evaluation of the node, when the edited code runs on a case."""
    notes: list[_Note] = []
    names = sorted((n for n in ast.walk(node) if isinstance(n, ast.Name)), key=source.span)
    names = names if len({name.id for name in names} - source.known) <= _MAX_INPUTS else []

    def note(variables: dict[str, Any]) -> Callable[[Any], Any]:
        if len(notes) >= _MAX_NOTES:
            return lambda value: value
        inputs = {n.id: _text(variables[n.id], brief=True) for n in names if n.id in variables}
        notes.append(_Note(inputs))

        def keep(value: Any) -> Any:
            notes[-1] = notes[-1]._replace(value=_text(value))
            return value

        return keep

    start, end = source.span(node)
    changes = [(start, start, "_note(locals())(("), *(c for e in edits for c in e.changes)]
    trial.program.budget.allow(LONGEST_RUN)
    with contextlib.suppress(*CRASHES):
        answer = trial.run(source.changed([*changes, (end, end, "))")]), _note=note)
        trial.output(answer, trial.matcher.cases[case])
    return notes


def _text(value: Any, *, brief: bool = False) -> str:
    """Return a value as short text, or "" if it is too large or too odd to be of help."""
    if isinstance(value, range):
        return show(list(value[:1000]), _MAX_ITEMS)
    with contextlib.suppress(Exception):
        value = value.to_numpy() if hasattr(value, "to_numpy") else value  # From pandas.
        is_data = isinstance(value, int | float | str | list | tuple | np.ndarray | np.generic)
        if is_data and np.size(value) <= (_MAX_ITEMS if brief else 4 * _MAX_ITEMS):
            return show(to_plain(value), _MAX_ITEMS, digits=4)
    return ""
