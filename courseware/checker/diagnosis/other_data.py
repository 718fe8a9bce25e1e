"""Running the code behind a number on other data, to tell a real repair from a lucky one.

The sheet's data is swapped for another draw. A number that the learner typed is matched to the
question's numbers, or to a simple calculation on them, and takes that value in the other draw.
"""

from __future__ import annotations

import ast
import contextlib
from collections.abc import Callable, Iterator, Sequence
from copy import deepcopy
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import islice, takewhile
from typing import Any

import numpy as np
from numpy.random import RandomState

from ..answer_types import close, is_rounding_of, same
from ..plain import Case
from .edits.source import Source, called, is_number
from .matching import Failure, Matcher
from .tracing import ANSWER, equal
from .trial import CRASHES, LONGEST_RUN, Rating, Trial

_OTHER_DRAWS, _MAX_DRAWS = 3, 20
_LONGEST_LIST, _MAX_COMBINED, _MAX_READINGS = 12, 30, 400
_READING_WORK = 100_000
_CONSTANTS = (0, 1, 2, 100, 0.5)  # These are more often part of a formula than of the question.

Meaning = list[Any]  # What a typed number stands for: its value in the given data and each other.


@dataclass
class ValueTrial(Trial):
    """A number, or a few numbers, whose edits are confirmed on other draws of the question."""

    draw: Callable[[RandomState], Case] | None

    def confirms(self, text: str, rating: Rating) -> bool:
        return self._reading(Source(text), rating) is not None

    def rounded_numbers(self, source: Source) -> list[ast.expr]:
        """Return the typed numbers, if the code is right and only their rounding spoils it."""
        typed = _typed(source)
        if not any(isinstance(number, float) for number in typed.values()):
            return []
        reading = self._reading(source, Rating(right=True, parts=frozenset(self.wrong_parts[0])))
        return [
            node for node, meaning in (reading or {}).items() if not close(typed[node], meaning[0])
        ]

    def sheet_variables(self) -> dict[str, str]:
        """Return the variables that hold the sheet's data, each with its key, or "" for all."""
        given, notebook = self.matcher.cases[0], self.program.variables()
        whole = {"": given} | given
        return {
            name: key
            for name in self.program.data
            for key in sorted(whole, key=name.__eq__)  # If several match, the same name wins.
            if equal(notebook[name], whole[key])
        }

    def has_typed_results(self, source: Source) -> bool:
        """Return whether a typed number looks like a result that was copied from an output."""
        given, typed = self.matcher.cases[0], set(_typed(source).values()) - {*_CONSTANTS}
        steps = {name: step for name, step in self.steps(given).items() if name not in given}
        results = [x for _, x in _numbers_in([steps, self.matcher.expected(0)])]
        return any(is_rounding_of(number, result) for number in typed for result in results)

    def _reading(self, source: Source, rating: Rating) -> dict[ast.expr, Meaning] | None:
        """Return what each typed number must stand for for the code to behave as rated."""
        if len(self._matcher.cases) <= _OTHER_DRAWS:
            return None
        typed, budget = _typed(source), self.program.budget
        changes = [source.put(node, f"_typed[{n}]") for n, node in enumerate(typed)]
        changes += (source.put(n, "_data") for n in source.parents if called(n) == "my_data")
        text, draws = source.changed(changes), [*range(1, len(self._matcher.cases)), 0]
        floor = budget.left - _READING_WORK
        for reading in takewhile(lambda _: budget.left >= floor, self._readings([*typed.values()])):
            if all(self._behaves_as_rated(text, reading, n, rating) for n in draws):
                return dict(zip(typed, reading, strict=True))
        return None

    def _readings(self, numbers: list[float]) -> Iterator[Sequence[Meaning]]:
        """Yield a meaning for each number. At first, equal numbers mean the same thing."""
        meanings = {repr(number): self._meanings(number) for number in numbers}
        for choice in islice(_likeliest_first([*meanings.values()]), _MAX_READINGS):
            chosen = dict(zip(meanings, choice, strict=True))
            yield [chosen[repr(number)] for number in numbers]
        if len(meanings) < len(numbers):
            yield from islice(_likeliest_first([meanings[repr(x)] for x in numbers]), _MAX_READINGS)

    def _behaves_as_rated(
        self, text: str, reading: Sequence[Meaning], n: int, rating: Rating
    ) -> bool:
        """Return whether the code, on draw `n`, is right or wrong in the way that is claimed."""
        matcher, data = self._matcher, self._matcher.cases[n]
        typed = [meaning[n] for meaning in reading]
        self.program.budget.allow(LONGEST_RUN)
        with contextlib.suppress(*CRASHES):
            self._case = data
            variables = deepcopy(self._variables[n]) | {"_typed": typed}
            given = self.output(self.program.run(text, self.helpers | variables)[ANSWER], data)
            if rating.mistakes:
                return matcher.makes(rating.mistakes[0], n, given)
            return rating.parts.isdisjoint(matcher.wrong_parts(n, given))
        return False

    @cached_property
    def _matcher(self) -> Matcher:
        """A matcher for the given data, and then for other draws that have other answers."""
        rng, cases = RandomState(1), [*self.matcher.cases]
        for _ in range(_MAX_DRAWS if self.draw else 0):
            with contextlib.suppress(Exception):  # The solution need not work on every draw.
                other = self.matcher.on([self.draw(rng)])  # type: ignore[misc]
                answer = other.expected(0)
                if not isinstance(answer, Failure) and self._is_useful(answer):
                    cases += other.cases
            if len(cases) > _OTHER_DRAWS:
                break
        # The learner's own round() keeps fewer significant digits of some answers than of others.
        return self.matcher.on(cases, agree=partial(is_rounding_of, digits=1))

    def _is_useful(self, other: Any) -> bool:
        """Return whether another draw's answer is new, but agrees with each word that was right.

        A learner reads such a word from an output, and then types it, or writes code for it.
        """
        own = self.matcher.expected(0)
        right = own.keys() - self.wrong_parts[0] if isinstance(own, dict) else ()
        return not same(other, own) and all(
            other[part] == own[part] for part in right if isinstance(own[part], str)
        )

    @cached_property
    def _variables(self) -> list[dict[str, Any]]:
        """For each draw, the notebook's variables that hold the sheet's data, with that draw's."""
        keys = self.sheet_variables() | ({"_data": ""} if "my_data" in self.program.text else {})
        return [{n: data.get(key, data) for n, key in keys.items()} for data in self._matcher.cases]

    @cached_property
    def _quantities(self) -> tuple[np.ndarray, np.ndarray]:
        """The question's numbers and steps, then simple calculations. Each draw has a column."""
        draws = [
            dict(_numbers_in(data | self.steps(data) | {"_answer": self._matcher.expected(n)}))
            for n, data in enumerate(self._matcher.cases)
        ]
        shared = [name for name in draws[0] if all(name in draw for draw in draws)]
        plain = _distinct(np.array([[d[name] for d in draws] for name in shared], float))
        inputs = [[d[name] for d in draws] for name in shared if not name.startswith("_answer")]
        terms = _distinct(np.array(inputs, float).reshape(-1, len(draws)))[:_MAX_COMBINED]
        rest = 1 - terms[(terms <= 1).all(axis=1)]
        single = [plain, rest, terms * 100, terms / 100, 1 / terms, terms + 1, terms - 1]
        a, b = np.vstack([terms, rest])[:, None], np.vstack([terms, rest])[None]
        pairs = [x.reshape(-1, len(draws)) for x in (a + b, a - b, a * b, a / b, a / (a + b))]
        return plain, _distinct(np.vstack([*single, *pairs]))

    @cached_property
    def _learners_numbers(self) -> set[float]:
        return set(_typed(Source(self.program.text)).values())

    def _meanings(self, value: Any) -> list[Meaning]:
        """Return what a typed number may stand for, the likeliest first."""
        constant = [[value] * len(self._matcher.cases)]
        # With a calculation to choose freely, a number that an edit brings in could fit anything.
        is_calculated = value in self._learners_numbers and value not in (0, 1, 2)
        plain, with_calculations = self._quantities
        rows = with_calculations if is_calculated else plain
        near = rows[np.abs(rows[:, 0] - value) <= abs(value) / 3].tolist()
        exact = [row for row in near if close(value, row[0])]
        if isinstance(value, int):
            exact = [[round(x) if close(x, round(x)) else x for x in row] for row in exact]
            return constant + exact[:2] if value in _CONSTANTS else exact[:1] + constant + exact[1:]
        rounded = [r for r in near if r not in exact and is_rounding_of(value, r[0], digits=1)]
        return exact[:1] + constant + exact[1:] + rounded


def _typed(source: Source) -> dict[ast.expr, Any]:
    """Return each number that is typed into the code, apart from the digits that `round` keeps."""
    return {
        node: node.value
        for node, parent in source.parents.items()
        if is_number(node)
        if called(parent) != "round" or node not in parent.args[-1:]  # type: ignore[attr-defined]
    }


def _numbers_in(value: Any, name: str = "") -> Iterator[tuple[str, float]]:
    """Yield each single number in some nested data, with its path. Long arrays are left out."""
    if isinstance(value, dict):
        for key, item in value.items():
            yield from _numbers_in(item, f"{name}{key}.")
    elif isinstance(value, int | float | np.number):
        yield name, float(value)
    elif isinstance(value, list | tuple | np.ndarray):
        yield f"{name}length", len(value)
        for n, item in enumerate(value if len(value) <= _LONGEST_LIST else ()):
            yield from _numbers_in(item, f"{name}{n}.")


def _distinct(rows: np.ndarray) -> np.ndarray:
    """Return the finite rows, without repeats and in their order."""
    rows = rows[np.isfinite(rows).all(axis=1)]
    return rows[np.sort(np.unique(rows.round(9), axis=0, return_index=True)[1])]


def _likeliest_first(options: list[list[Meaning]]) -> Iterator[tuple[Meaning, ...]]:
    """Yield each way to choose one item from every list, in order of the sum of their positions."""

    def with_sum(total: int, lists: list[list[Meaning]]) -> Iterator[tuple[Meaning, ...]]:
        if not lists:
            yield from [()] if total == 0 else []
        elif total <= sum(len(later) - 1 for later in lists):
            for n, item in enumerate(lists[0][: total + 1]):
                yield from ((item, *rest) for rest in with_sum(total - n, lists[1:]))

    for total in range(sum(map(len, options)) + 1):
        yield from with_sum(total, options)
