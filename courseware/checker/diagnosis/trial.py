"""Running an edited copy of an answer, and rating it against the learner's original."""

from __future__ import annotations

import contextlib
import sys
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from copy import copy
from dataclasses import KW_ONLY, dataclass, field
from functools import cache, cached_property, partial
from types import FrameType
from typing import Any, NamedTuple

import numpy as np

from ..plain import Case
from .budget import WorkLimitExceeded
from .causes import SOMETHING_ELSE, Cause
from .edits import HELPERS
from .matching import Failure, Matcher, Outputs
from .program import Program
from .tracing import ANSWER

# What copied code can raise. Most edits break it.
CRASHES = (Exception, SystemExit, WorkLimitExceeded)
LONGEST_RUN = 1_000_000  # In units of work, like the prices below.
_CALL_PRICE, _ACCEPTING_PRICE, _RATING_PRICE, _SPARE_WORK = 40, 150, 60, 3_000
_SMALL_CASE, _LARGE_CASE, _MAX_COMPARED, _MAX_CONFIRMING = 60, 250, 16, 60
# After an edit, any other general slip is more likely the edit's own doing than the learner's.
_INDEPENDENT_SLIPS = ("percentage", "parts_swapped", "rounded")


class Rating(NamedTuple):
    """How an edited answer compares with the learner's original."""

    right: bool = False
    # Each (case, part) that the edit corrects. It is empty if the edit breaks another.
    corrected: frozenset[tuple[int, str]] = frozenset()
    parts: frozenset[str] = frozenset()  # The parts that were wrong, and are now always right.
    mistakes: tuple[str, ...] = ()  # The known mistakes that explain all that is still wrong.
    changes_a_wrong_part: bool = False  # The edit changes a part of a value that stays wrong.
    ends_error: bool = False
    is_unfinished: bool = False  # The edit does not help the first case, and no other was tried.

    def remaining_causes(self) -> list[Cause]:
        """Return what is known about whatever the edit leaves wrong."""
        return [] if self.right else [*map(Cause, self.mistakes)] or [SOMETHING_ELSE]


@dataclass
class Trial(ABC):
    """One wrong answer with its cases. A value has one case: the question's numbers or data."""

    question: str
    parse: Callable[[Any, Case], Any]  # Gives an answer's parsed output on a case.
    _: KW_ONLY
    program: Program
    matcher: Matcher
    outputs: list[Any]  # The learner's, on the matcher's cases.
    solution_uses: set[str] = field(default_factory=set, init=False)  # Names, found by `steps`.
    _case: Case = field(default_factory=dict, init=False)  # The one that is being run.
    # By the id of a case, which is kept beside its steps so that the id cannot be reused.
    _steps: dict[int, tuple[Case, Case]] = field(default_factory=dict, init=False)

    @cached_property
    def helpers(self) -> dict[str, Any]:
        """What edited code may use, besides the notebook's variables."""
        return HELPERS | {"_step": lambda name: copy(self.steps(self._case)[name])}

    def steps(self, case: Case) -> Case:
        """Return the variables of the question's solution, once it has run on a case."""
        if (key := id(case)) not in self._steps:
            solve = partial(self.matcher.apply, self.matcher.solution.wrong, dict(case))
            frame = last_frame(self.question, solve)
            if frame:
                self.solution_uses |= frame.f_globals.keys() & {*frame.f_code.co_names}
            self._steps[key] = case, dict(frame.f_locals if frame else {})
        return self._steps[key][1]

    def intermediate_steps(self) -> Case:
        """Return the solution's variables that hold numbers, except any that is the answer."""

        def is_step(name: str, n: int) -> bool:
            case, answer = self.matcher.cases[n], self.matcher.expected(n)
            value = self.steps(case).get(name)
            if not isinstance(value, int | float | list | np.ndarray | np.number):
                return False
            with contextlib.suppress(TypeError, ValueError):  # A list can hold anything.
                parts = map(repr, answer.values() if isinstance(answer, dict) else [answer])
                return name in case or repr(np.asarray(value, float).tolist()) not in parts
            return False

        steps = self.steps(self.matcher.cases[self.samples[-1]])
        return {name: steps[name] for name in steps if any(is_step(name, n) for n in self.samples)}

    def run(self, text: str, **variables: Any) -> Any:
        """Return the answer that an edited text makes."""
        self._case = self.matcher.cases[0]
        return self.program.run_edited(text, self.helpers | variables)[ANSWER]

    def output(self, answer: Any, case: Case) -> Any:
        self._case = case
        price = _ACCEPTING_PRICE if self.matcher.solution.accepts else _CALL_PRICE
        self.program.budget.spend(price + min(size_of(case), _LARGE_CASE))
        return self.parse(answer, case)

    def rate(self, text: str, *, quickly: bool = False) -> Rating:
        """Return how the answer that an edited text makes compares with the learner's."""
        budget, limit, first = self.program.budget, self._first_limit, self.failing[0]
        budget.allow(limit)
        with contextlib.suppress(*CRASHES):
            answer = self.run(text)
            outputs = cache(lambda n: self.output(answer, self.matcher.cases[n]))
            if isinstance(outputs(first), Failure):
                return Rating()
            budget.allow(LONGEST_RUN)
            if quickly and len(self.samples) > 1 and not self._helps(outputs, first):
                return Rating(ends_error=self._raised, is_unfinished=True)
            budget.spend(_RATING_PRICE)
            return self._compare(outputs)
        return Rating()

    def gives_the_same(self, text: str, cases: Iterable[int]) -> bool:
        """Return whether a text's answer gives the learner's own outputs on these cases."""
        self.program.budget.allow(3 * LONGEST_RUN)
        with contextlib.suppress(*CRASHES):
            answer = self.run(text)
            outputs = ((self.output(answer, self.matcher.cases[n]), self.outputs[n]) for n in cases)
            return all(repr(new) == repr(old) for new, old in outputs)
        return False

    def shows(self, mistake: str, n: int) -> bool:
        """Return whether a listed mistake or a general slip gives a wrong result on a case."""
        return not self.matcher.makes(mistake, n, self.matcher.expected(n))

    @abstractmethod
    def confirms(self, text: str, rating: Rating) -> bool:
        """Return whether an edited text does as well as its rating says on other data."""

    @cached_property
    def wrong_parts(self) -> list[set[str]]:
        """The names of the wrong parts of the learner's output, for each case."""
        return [set(self.matcher.wrong_parts(*pair)) for pair in enumerate(self.outputs)]

    @cached_property
    def failing(self) -> list[int]:
        return [n for n, parts in enumerate(self.wrong_parts) if parts]

    @cached_property
    def samples(self) -> list[int]:
        """The failing cases on which every edit is tried: the smallest, and two more."""
        small = [n for n in self.failing if size_of(self.matcher.cases[n]) <= _SMALL_CASE]
        return sorted({self.failing[0], *small[len(small) // 2 :][:1], *small[-1:]})

    @property
    def compared_failures(self) -> int:
        """The most cases that a rating can say are corrected."""
        return len({*self.failing} & {*self._order[:_MAX_COMPARED]})

    @cached_property
    def _order(self) -> list[int]:
        """The cases on which an edit is rated. Large ones would be slow, and add little."""
        sizes = enumerate(map(size_of, self.matcher.cases))
        return list(
            dict.fromkeys([*self.samples, *(n for n, size in sizes if size <= _LARGE_CASE)])
        )

    @property
    def _raised(self) -> bool:
        return isinstance(self.outputs[self.failing[0]], Failure)

    @cached_property
    def _first_limit(self) -> int:
        """The work that an edit may do on the first case. It ends an endless loop early."""
        budget = self.program.budget
        budget.allow(LONGEST_RUN)
        before = budget.left
        with contextlib.suppress(*CRASHES):
            self.output(self.run(self.program.text), self.matcher.cases[self.failing[0]])
        size = size_of(self.matcher.cases[self.failing[0]])
        return 4 * (before - budget.left) + 100 * size + _SPARE_WORK

    def _helps(self, outputs: Outputs, n: int) -> bool:
        return set(self.matcher.wrong_parts(n, outputs(n))) < self.wrong_parts[n]

    def _compare(self, outputs: Outputs) -> Rating:
        @cache
        def wrong(n: int) -> set[str]:
            return set(self.matcher.wrong_parts(n, outputs(n)))

        if not any(map(wrong, self._order)):
            return Rating(right=True, parts=frozenset().union(*self.wrong_parts))
        if all(outputs(n) == self.outputs[n] for n in self.samples):
            return Rating()
        mistakes = self.matcher.listed(outputs, self._order, slips=_INDEPENDENT_SLIPS)
        rating = Rating(mistakes=tuple(mistakes), ends_error=self._raised)
        compared = self._order[:_MAX_COMPARED]
        helps = any(wrong(n) < self.wrong_parts[n] for n in self.samples)
        if not helps or not all(wrong(n) <= self.wrong_parts[n] for n in compared):
            return rating
        corrected = {(n, part) for n in compared for part in self.wrong_parts[n] - wrong(n)}
        parts = {part for _, part in corrected}.difference(*map(wrong, compared))
        is_value = len(self.outputs) == 1
        moved = is_value and any(outputs(0)[p] != self.outputs[0][p] for p in wrong(0))
        return rating._replace(
            corrected=frozenset(corrected), parts=frozenset(parts), changes_a_wrong_part=moved
        )


@dataclass
class FunctionTrial(Trial):
    """A function, whose edits are confirmed on cases that are drawn with another seed."""

    new_cases: Callable[[], list[Case]]

    def confirms(self, text: str, rating: Rating) -> bool:
        self.program.budget.allow(3 * LONGEST_RUN)
        with contextlib.suppress(*CRASHES):
            return all(self._as_rated(text, rating))
        return False

    def _as_rated(self, text: str, rating: Rating) -> Iterator[bool]:
        """Yield, for each new case, whether the edited function behaves as it did on the old."""
        fresh, edited, original = self._fresh, self.run(text), self.run(self.program.text)
        for n, case in enumerate(fresh.cases):
            wrong = set(fresh.wrong_parts(n, given := self.output(edited, case)))
            if rating.right or not wrong:
                yield not wrong
            elif rating.mistakes:
                yield fresh.makes(rating.mistakes[0], n, given)
            else:
                before = set(fresh.wrong_parts(n, self.output(original, case)))
                yield wrong <= before - (rating.parts - {""})

    @cached_property
    def _fresh(self) -> Matcher:
        cases = [case for case in self.new_cases() if size_of(case) <= _SMALL_CASE]
        return self.matcher.on(cases[:: len(cases) // _MAX_CONFIRMING + 1])


def last_frame(name: str, action: Callable[[], object]) -> FrameType | None:
    """Run the action, and return the last call of a function with this name, with its variables."""
    found, previous = None, sys.getprofile()

    def on_event(frame: FrameType, event: str, _: object) -> None:
        nonlocal found
        if event == "return" and frame.f_code.co_name == name:
            found = frame

    try:
        sys.setprofile(on_event)
        action()
    finally:
        sys.setprofile(previous)
    return found


def size_of(case: Case) -> int:
    return sum(len(value) if isinstance(value, list | np.ndarray) else 1 for value in case.values())
