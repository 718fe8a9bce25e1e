"""A copy of the code behind an answer, which can be edited and run without changing the notebook.

Code that could have effects beyond its own variables, such as on a file or a figure, is not copied.
"""

from __future__ import annotations

import ast
import contextlib
import io
import pickle
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from importlib import import_module
from itertools import accumulate
from types import CodeType, FrameType, FunctionType, ModuleType
from typing import TYPE_CHECKING, Any

import numpy as np

from .budget import Budget, metered
from .edits.source import METER
from .tracing import (
    ANSWER,
    UncopiableError,
    free_names,
    function_source,
    steps_before,
    steps_in_cell,
)

if TYPE_CHECKING:
    from ..question import Question

_MAX_CHARACTERS, _MAX_BYTES, _MAX_CELLS = 6_000, 2_000_000, 50
# In units of work: to start a run, to compile ten characters, and to copy a variable.
_RUN_PRICE, _COMPILE_PRICE, _COPY_PRICE = 40, 5, 6
_PROVIDED = ("__builtins__", "print", "display", METER)
_SAFE_MODULES = re.compile(
    r"(numpy|course_lib|courseware|course_questions|math|statistics|fractions|decimal|bisect|heapq"
    r"|builtins|copyreg|copy|typing|_?(collections|itertools|functools|operator|warnings)|logging"
    r"|time|pandas|scipy|sklearn|pyarrow\.lib)(\.|$)"  # pandas keeps its strings in pyarrow.
)
_UNSAFE_NAMES = re.compile(
    r"open|exec|eval|input|globals|breakpoint|get_ipython|exit|quit|help|save\w*|tofile|dump|memmap"
    r"|to_(?!numpy|list)\w+|set(err|_\w+)|check|hint|ask|practice|plots?|hist|explorers"
)


@dataclass(frozen=True)
class Origin:
    """An answer, with the notebook's state when it was checked. It is cheap to create."""

    answer: Any
    variables: dict[str, Any]
    file: str = ""  # The file and line of the call to `check`, if the answer is a value.
    line: int = 0
    earlier_cells: tuple[str, ...] = ()  # In the order in which they were run.
    earlier: Mapping[str, Question] = field(default_factory=dict)  # Those above it on its sheet.

    @classmethod
    def of(cls, answer: Any, caller: FrameType | None = None) -> Origin:
        """Return the origin of an answer. `caller` is the frame that called `check`."""
        if isinstance(answer, FunctionType):
            return cls(answer, dict(answer.__globals__))
        if caller and caller.f_locals is caller.f_globals:
            variables, file = dict(caller.f_globals), caller.f_code.co_filename
            history = variables.get("_ih")  # IPython's, which ends with the cell that is running.
            earlier = tuple(history[-_MAX_CELLS:-1]) if isinstance(history, list) else ()
            return cls(answer, variables, file, caller.f_lineno, earlier)
        return cls(answer, {})


UNKNOWN_ORIGIN = Origin(None, {})  # It has no code, so no experiments are run.


@dataclass(frozen=True)
class Program:
    """The source code that produces an answer, with copies of the variables that it reads."""

    text: str  # It ends by setting ANSWER.
    data: list[str]  # The names of the notebook's data that it reads.
    tools: list[str]  # The names of the notebook's modules and functions that it uses.
    functions: list[str]  # The names of the notebook's functions that the text defines.
    answer_start: int  # Where the answer's own code starts, after the functions that it calls.
    budget: Budget
    _notebook: bytes
    _states: dict[int, Any] = field(default_factory=dict)
    _compiled: dict[str, CodeType] = field(default_factory=dict)

    @classmethod
    def from_origin(
        cls, origin: Origin, budget: Budget, cells: Sequence[str], given: dict[str, Any]
    ) -> Program:
        """Return a copy of an answer's code, or raise UncopiableError.

        A value's code is followed back through `cells`, as far as the sheet's data, `given`.
        """
        variables = dict(origin.variables)
        if isinstance(origin.answer, FunctionType):
            text = function_source(origin.answer, ANSWER, variables)
        else:
            text = steps_in_cell(origin.file, origin.line)
            text = steps_before(text, cells, variables, given) + text
        own = len(text)
        used: dict[str, Any] = {}
        while waiting := sorted((free_names(text) & variables.keys()) - used.keys()):
            for name in waiting:
                used[name] = value = variables[name]
                if isinstance(value, FunctionType) and not _SAFE_MODULES.match(
                    value.__module__ or ""
                ):
                    text, used[name] = function_source(value, name, variables) + text, None
            if len(text) > _MAX_CHARACTERS:
                raise UncopiableError
        _require_safe(ast.parse(text))
        if not isinstance(origin.answer, FunctionType):
            used |= _similar_arrays(used, variables)
        tools = [n for n in used if callable(variables[n]) or isinstance(used[n], ModuleType)]
        data = [name for name in used if name not in tools]
        meter = partial(metered, uses_pandas=bool(re.search(r"\b(pd|pandas)\b", text)))
        helpers = meter(text[:-own])
        functions = re.findall(r"(?m)^def (\w+)", text)
        text = helpers + meter(text[-own:])
        return cls(text, data, tools, functions, len(helpers), budget, _pickled(used))

    def variables(self) -> dict[str, Any]:
        """Return fresh copies of the notebook's variables."""
        return pickle.loads(self._notebook)

    def run(self, text: str, helpers: dict[str, Any]) -> dict[str, Any]:
        """Run the text on fresh copies of the notebook's variables, and return the variables."""
        return self._execute(text, self.variables() | helpers)

    def run_edited(self, text: str, helpers: dict[str, Any]) -> dict[str, Any]:
        """Run the text as `run` does, but reuse the results of statements before the first edit."""
        start = next((n for n in self._starts if text.startswith(self.text[: n + 1])), 0)
        if start not in self._states:
            self._states[start] = self._state_at(start)
        if not (state := self._states[start]):
            return self.run(text, helpers)
        pickled, functions = state
        variables = pickle.loads(pickled) | helpers
        for name, old in functions.items():
            variables[name] = FunctionType(old.__code__, variables, name, old.__defaults__)
            variables[name].__kwdefaults__ = old.__kwdefaults__
        return self._execute(text[start:], variables)

    def _execute(self, text: str, variables: dict[str, Any]) -> dict[str, Any]:
        variables["print"] = variables["display"] = lambda *_, **__: None
        variables[METER] = self.budget.spend
        price = _RUN_PRICE + _COPY_PRICE * len(self.data)
        if text not in self._compiled:
            price += _COMPILE_PRICE * len(text) // 10
            self._compiled[text] = compile(text, "<copy>", "exec")
        self.budget.left -= price
        exec(self._compiled[text], variables)
        return variables

    @cached_property
    def _starts(self) -> list[int]:
        """The offset in the text of each top-level statement, from last to first."""
        lines = [0, *accumulate(map(len, re.findall(r".*\n", self.text)))]
        return [lines[statement.lineno - 1] for statement in ast.parse(self.text).body][::-1]

    def _state_at(self, start: int) -> tuple[bytes, dict[str, FunctionType]] | None:
        """Return the pickled variables and the functions that exist at an offset, or None."""
        variables = self.run(self.text[:start], {})
        own = {n: f for n, f in variables.items() if getattr(f, "__globals__", 0) is variables}
        rest = {n: v for n, v in variables.items() if n not in (*own, *_PROVIDED)}
        with contextlib.suppress(Exception):  # Such as a generator, which cannot be pickled.
            return None if any(f.__closure__ for f in own.values()) else (_pickled(rest), own)
        return None


def _pickled(variables: dict[str, Any]) -> bytes:
    _RestrictedPickler(buffer := io.BytesIO()).dump(variables)
    return buffer.getvalue()


class _RestrictedPickler(pickle.Pickler):
    """A pickler that refuses objects whose code is in the notebook, as they could change it."""

    def __init__(self, file: io.BytesIO) -> None:
        super().__init__(file)
        self._file = file

    def reducer_override(self, value: Any) -> Any:
        if value is import_module:
            return NotImplemented
        is_module = isinstance(value, ModuleType)
        module = value.__name__ if is_module else getattr(value, "__module__", None)
        size = self._file.tell() + (getattr(value, "nbytes", 0) if not callable(value) else 0)
        if not _SAFE_MODULES.match(module or type(value).__module__) or size > _MAX_BYTES:
            raise UncopiableError
        return (import_module, (module,)) if is_module else NotImplemented


def _similar_arrays(used: dict[str, Any], variables: dict[str, Any]) -> dict[str, Any]:
    """Return other arrays with the shape of one that is used, in case the learner meant those."""
    arrays = {
        name: value
        for name, value in variables.items()
        if type(value) is np.ndarray and not value.dtype.hasobject and not name.startswith("_")
    }
    shapes = {a.shape for n, a in arrays.items() if n in used and a.nbytes < _MAX_BYTES / 20}
    return dict([(n, a) for n, a in arrays.items() if n not in used and a.shape in shapes][:6])


def _require_safe(tree: ast.Module) -> None:
    """Raise UncopiableError if the code imports or calls anything that may have side effects."""
    for node in ast.walk(tree):
        match node:
            case ast.Import(names):
                is_safe = all(_SAFE_MODULES.match(module.name) for module in names)
            case ast.ImportFrom(module):
                is_safe = bool(_SAFE_MODULES.match(module or ""))
            case ast.Attribute(attr=name) | ast.Call(ast.Name(name)):
                is_safe = not _UNSAFE_NAMES.fullmatch(name)
            case _:
                continue
        if not is_safe:
            raise UncopiableError
