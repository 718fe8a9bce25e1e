"""Running all the experiments on one wrong answer, within one budget of work."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass

import numpy as np

from ..output_capture import TruncatedBuffer, capture_output
from ..time_limit import TimeLimitExceeded, within
from . import probes, value_probes
from .budget import Budget
from .causes import KINDS, SOMETHING_ELSE, Cause
from .edits import Source
from .evidence import steps_to_compare
from .inherited import inherited_causes
from .matching import Matcher
from .other_data import ValueTrial
from .program import Origin, Program
from .repair import Repair
from .trial import CRASHES, LONGEST_RUN, Trial

WORK = 1_000_000  # In the units of budget.py.
SECONDS = 15.0  # A backstop, for code that is far slower than its price.


@dataclass
class Investigation:
    """The search for the causes of one wrong answer."""

    origin: Origin
    matcher: Matcher
    outputs: list[object]  # The learner's outputs on the matcher's cases.
    make_trial: Callable[..., Trial]
    edits: Collection[str] = tuple(KINDS)  # The causes to try undoing.

    def causes(self, *, only_inherited: bool = False) -> list[Cause]:
        """Return the best causes found. Any error just ends the search."""
        found: list[list[Cause]] = [[]]
        try:
            with contextlib.suppress(*CRASHES), _without_side_effects():
                within(SECONDS, lambda: found.extend(self._findings(only_inherited)))
        except TimeLimitExceeded:
            return [*found[-1], Cause("out_of_time")]
        return found[-1]

    def _findings(self, only_inherited: bool) -> Iterator[list[Cause]]:
        """Yield better and better explanations, so that an error leaves the best so far."""
        in_part = [] if only_inherited else self.matcher.partial_causes(self.outputs.__getitem__)
        yield in_part
        for program in self._copies():
            if only_inherited and not any(
                name in self.origin.earlier for name in program.functions
            ):
                continue
            trial = self.make_trial(program=program, matcher=self.matcher, outputs=self.outputs)
            program.budget.allow(3 * LONGEST_RUN)
            with contextlib.suppress(*CRASHES):
                if (unrepeatable := probes.check_repeatability(trial)) is None:
                    break
                if not isinstance(trial, ValueTrial):
                    yield unrepeatable or in_part
                elif all(trial.rate(program.text).right for _ in range(2)):  # It may be random.
                    yield [Cause("out_of_date")]
                    return
        else:
            return
        if inherited := inherited_causes(trial, self.origin.earlier):
            yield inherited
        elif not only_inherited:
            yield from self._experiments(trial, in_part)

    def _copies(self) -> Iterator[Program]:
        """Yield the code behind the answer with the earlier cells that it needs, then without."""
        budget, given = Budget(WORK), self.matcher.cases[0]
        for cells in dict.fromkeys([self.origin.earlier_cells, ()]):
            try:
                program = Program.from_origin(self.origin, budget, cells, given)
            except Exception:  # The notebook can hold anything at all.
                continue
            yield program

    def _experiments(self, trial: Trial, in_part: list[Cause]) -> Iterator[list[Cause]]:
        program = trial.program
        steps, given = trial.intermediate_steps(), self.matcher.cases[0]
        # An earlier answer that is wrong has been blamed by now, and the sheet gives the others.
        trusted = {*program.functions} & {*self.origin.earlier, *trial.solution_uses}
        source = Source(program.text, program.data, program.tools, steps, given, trusted)
        if isinstance(trial, ValueTrial):
            if value_probes.is_typed_in(source):
                yield in_part or [Cause("typed_in")]
                return
            if causes := value_probes.replaced_or_rounded_inputs(trial, source):
                yield causes
                return
        repair = Repair(trial, source, self.edits)
        if causes := repair.one_edit():
            yield causes
            return
        if in_part and SOMETHING_ELSE not in in_part:
            return
        place = repair.wrong_calculation()
        causes = repair.two_edits()
        if not causes and not place:
            causes = repair.one_of_several([cause.name for cause in in_part])
        if SOMETHING_ELSE in causes:  # Of two incomplete explanations, a listed one is clearer.
            causes = in_part or causes
        if causes := causes or place:
            yield causes
        elif isinstance(trial, ValueTrial):
            unused = value_probes.unused_data(trial, source, self.origin.variables)
            yield in_part or unused or value_probes.percentage(trial) or steps_to_compare(trial)
        else:
            yield in_part or steps_to_compare(trial)
            program.budget.allow(LONGEST_RUN)
            clue = probes.ignored_arguments(trial)
            if clue := clue or in_part or probes.troublesome_inputs(trial):
                yield clue


@contextlib.contextmanager
def _without_side_effects() -> Iterator[None]:
    """Hide output and warnings, and restore NumPy's global random state afterwards."""
    state = np.random.get_state()  # noqa: NPY002 (The learner's code may use the global state.)
    try:
        with capture_output(TruncatedBuffer()), np.errstate(all="ignore"):
            yield
    finally:
        np.random.set_state(state)  # noqa: NPY002
