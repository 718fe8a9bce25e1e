"""Find a cause by undoing it: change a copy of the learner's code until it is right."""

from __future__ import annotations

import ast
from collections.abc import Collection, Iterable, Iterator
from itertools import chain, combinations, product, takewhile
from typing import TypeVar

from .causes import CERTAIN_CAUSES, KINDS, SMALL_EFFECT_CAUSES, Cause
from .edits import Edit, Source, edits_of
from .evidence import describe
from .trial import Rating, Trial

_MAX_FOLLOWED = 3  # How many of the edits that help are each tried with a second edit.
_MIN_CORRECTED = 3  # An edit that corrects fewer cases than this may do so by chance.
_MAX_EXAMPLES = 12
T = TypeVar("T")
_OFTEN_HELP_BY_CHANCE = ("extra_term", "missing_term", "missing_root", "missing_one")
_INFINITIES = ("stands_for_infinity", "stands_for_minus_infinity")
_SPECIFIC = ("pitfall", "slip")


class Repair:
    """A search for edits that make a program right. It tries only those that undo `causes`."""

    def __init__(self, trial: Trial, source: Source, causes: Collection[str]) -> None:
        self._trial, self._source = trial, source
        self._edits = [edit for edit in edits_of(source) if edit.cause in causes]
        # Among edits of one kind, those to helper functions come last, as they are seldom wrong.
        kinds, start = list(dict.fromkeys(KINDS.values())), trial.program.answer_start
        self._edits.sort(key=lambda e: (kinds.index(KINDS[e.cause]), e.changes[0][0] < start))
        self._ratings: dict[Edit, Rating] = {}

    def one_edit(self) -> list[Cause]:
        """Return the cause that a single edit undoes to make the answer right, or []."""
        edits = (edit for edit in self._edits if not _replaces_a_calculation(edit))
        return self._first_repair(((edit,) for edit in edits), share=0.65)

    def wrong_calculation(self) -> list[Cause]:
        """Return a whole calculation that is wrong. That says where, but not why."""
        edits = filter(_replaces_a_calculation, self._edits)
        return self._first_repair(((edit,) for edit in edits), share=0.4)

    def two_edits(self) -> list[Cause]:
        """Return the causes that two edits undo together, or []. Call `one_edit` first."""
        unfinished = [edit for edit, rating in self._ratings.items() if rating.is_unfinished]
        for edit in self._affordable(unfinished, share=0.7):
            self._ratings[edit] = self._trial.rate(self._source.edited(edit))
        best = self._best_first()[:_MAX_FOLLOWED]
        seconds = (edit for edit in self._edits if edit.cause != "wrong_step")
        follow_ups = ((first, edit) for edit in seconds for first in best)
        likely = [e for e in self._edits if KINDS[e.cause] in _SPECIFIC or e.cause == "wrong_input"]
        pairs = chain(self._both_limits(), follow_ups, combinations(likely, 2))
        return self._first_repair((pair for pair in pairs if _are_apart(*pair)), share=1)

    def one_of_several(self, explained: Collection[str]) -> list[Cause]:
        """Return the cause behind the edit that helps most, and what remains. Call this last.

        `explained` names the listed mistakes that already explain much of the unedited answer.
        """
        best = self._best_first()
        pitfalls = [edit for edit in best if KINDS[edit.cause] == "pitfall"]
        pitfalls += (edit for edit in self._edits if edit.cause in CERTAIN_CAUSES)
        needed = (e for e in best if self._adds_to(e, explained) and self._is_convincing(e))
        convincing = sorted(needed, key=self._is_vague)
        confirmed = (
            edit
            for edit in convincing[: 2 * _MAX_FOLLOWED]
            if self._trial.confirms(self._source.edited(edit), self._ratings[edit])
        )
        if not (edit := next(chain(pitfalls, confirmed), None)):
            return []
        rating = self._ratings.get(edit, Rating())
        corrected = sorted(n for n, _ in rating.corrected)
        case = corrected[0] if corrected else self._example([edit])
        if rating.mistakes:  # The example must display that mistake too.
            trial, text = self._trial, self._source.edited(edit)
            left = (n for n in trial.failing if trial.shows(rating.mistakes[0], n))
            case = next((n for n in left if not trial.gives_the_same(text, [n])), case)
        cause = describe(edit, [edit] if case in corrected else [], self._source, self._trial, case)
        # Another variable may suit the cases that were corrected, and still not be the right one.
        cause = cause._replace(facts={**cause.facts, "new": ""}) if self._is_vague(edit) else cause
        return [cause, *rating.remaining_causes()]

    def _both_limits(self) -> Iterator[tuple[Edit, Edit]]:
        """Return the pairs of edits that turn a number into inf, and a lower one into -inf."""
        high, low = ([e for e in self._edits if e.cause == cause] for cause in _INFINITIES)
        return ((a, b) for a, b in product(high, low) if a.nodes[0].value > b.nodes[0].value)

    def _best_first(self) -> list[Edit]:
        """Return the edits that help, though not enough. Those that explain the most come first."""

        def merit(edit: Edit) -> tuple[bool, bool, int, int]:
            rating, (start, end) = self._ratings[edit], self._source.span(edit.nodes[0])
            # Of two edits that leave the same listed mistake, the smaller is the likelier.
            size = 1 if edit.cause == "wrong_operator" else end - start
            plainness = -size if rating.mistakes else KINDS[edit.cause] in _SPECIFIC
            says_why = edit.cause != "wrong_step"
            return bool(rating.mistakes), says_why, len(rating.corrected), plainness

        helpful = (e for e, r in self._ratings.items() if r.corrected or r.mistakes or r.ends_error)
        return sorted(helpful, key=merit, reverse=True)

    def _adds_to(self, edit: Edit, explained: Collection[str]) -> bool:
        rating = self._ratings[edit]
        return bool(rating.corrected) or not set(rating.mistakes).intersection(explained)

    def _is_vague(self, edit: Edit) -> bool:
        return KINDS[edit.cause] not in _SPECIFIC and not self._ratings[edit].mistakes

    def _is_convincing(self, edit: Edit) -> bool:
        """Return whether an edit that leaves the answer wrong is still evidence of its cause."""
        rating, trial = self._ratings[edit], self._trial
        if edit.cause in ("wrong_variable", "wrong_step") and isinstance(edit.nodes[0], ast.BinOp):
            return False  # It throws away a whole calculation, with whatever was wrong in it.
        if rating.changes_a_wrong_part and self._is_vague(edit):
            return False
        if edit.cause in _OFTEN_HELP_BY_CHANCE:
            return bool(rating.parts)
        # Most edits that leave a listed mistake have put it there, so that alone proves little.
        if rating.mistakes and edit.cause in SMALL_EFFECT_CAUSES:
            made = (
                trial.matcher.makes(rating.mistakes[0], n, trial.outputs[n]) for n in trial.failing
            )
            if edit.cause != "boundary" or any(made):
                return True
        cases = len({case for case, _ in rating.corrected})
        if KINDS[edit.cause] in _SPECIFIC and rating.mistakes:
            return bool(rating.parts) or cases >= _MIN_CORRECTED - 1
        share = 0 if edit.cause in SMALL_EFFECT_CAUSES else 1 / 4 if rating.mistakes else 1 / 2
        return bool(rating.parts) or cases >= max(_MIN_CORRECTED, share * trial.compared_failures)

    def _affordable(self, attempts: Iterable[T], share: float) -> Iterator[T]:
        """Yield attempts until they have spent this share of the work that is left."""
        budget = self._trial.program.budget
        floor = max(0, budget.left * (1 - share))
        return takewhile(lambda _: budget.left > floor, attempts)

    def _first_repair(self, attempts: Iterable[tuple[Edit, ...]], share: float) -> list[Cause]:
        """Return the causes for the first set of edits that makes the answer right, or []."""
        for edits in self._affordable(attempts, share):
            rating = self._trial.rate(text := self._source.edited(*edits), quickly=True)
            # A number's code cannot always be run on other data, and a pitfall needs no such proof.
            is_plain = len(self._trial.outputs) == 1 and all(
                KINDS[edit.cause] == "pitfall" for edit in edits
            )
            if rating.right and (is_plain or self._trial.confirms(text, rating)):
                return self._causes(edits)
            if len(edits) == 1 and not rating.right:
                self._ratings[edits[0]] = rating
        return []

    def _causes(self, edits: tuple[Edit, ...]) -> list[Cause]:
        case = self._example(edits)
        causes = [describe(edit, edits, self._source, self._trial, case) for edit in edits]
        for n, edit in enumerate(edits if len(edits) > 1 else ()):
            # A listed mistake has a better explanation than the edit that undoes it.
            if mistakes := self._ratings.get(edit, Rating()).mistakes:
                return [causes[n], Cause(mistakes[0], causes[1 - n].code)]
        return causes

    def _example(self, edits: Iterable[Edit]) -> int:
        """Return the smallest failing case on which as many of the edits as possible matter."""
        trial, texts = self._trial, [self._source.edited(edit) for edit in edits]
        for wanted in (texts, texts[:1]):
            for n in trial.failing[:_MAX_EXAMPLES]:
                if not any(trial.gives_the_same(text, [n]) for text in wanted):
                    return n
        return trial.failing[0]


def _replaces_a_calculation(edit: Edit) -> bool:
    return edit.cause == "wrong_step" and not isinstance(edit.nodes[0], ast.Constant)


def _are_apart(one: Edit, other: Edit) -> bool:
    """Return whether two edits change different code, so that neither undoes the other."""
    return not any(a[0] < b[1] and b[0] < a[1] for a in one.changes for b in other.changes)
