"""Run a notebook's cells afresh, top to bottom, and observe its answers."""

from __future__ import annotations

import threading
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from course_lib.checking import Case

from .. import limits
from .process import Launch, Stopped, WorkerProcess


@dataclass
class Run:
    """What happened. Code cells count from 1, and `observed` came from the student's process."""

    observed: dict[str, Any] = field(default_factory=dict)
    stopped: dict[str, Stopped] = field(default_factory=dict)
    set_by: dict[str, list[int]] = field(default_factory=dict)
    cell_errors: dict[int, str] = field(default_factory=dict)


def run_notebook(
    cells: Sequence[str],
    sheet: str,
    inputs: Mapping[str, list[Case]],
    launch: Launch,
    timeout: float,
    cancel: threading.Event,
) -> Run:
    """`inputs` has the cases of each question to be observed."""
    runner = _Runner(sheet, launch, timeout, cancel)
    try:
        for number, source in enumerate(cells, 1):
            if source.strip():
                runner.run_cell(number, source)
        for name, cases in inputs.items():
            runner.observe(name, cases)
    finally:
        runner.close()
    return runner.run


class _Runner:
    """When a step kills the worker, a new one replays the cells that did no harm."""

    def __init__(self, sheet: str, launch: Launch, timeout: float, cancel: threading.Event) -> None:
        self.run = Run()
        self._start = lambda: WorkerProcess(launch, sheet, timeout, cancel)
        self._timeout = timeout
        self._allowance = max(limits.LEAST_NOTEBOOK_SECONDS, limits.TIMEOUTS_PER_NOTEBOOK * timeout)
        self._began = time.monotonic()
        self._worker: WorkerProcess | None = None
        self._harmless: dict[int, str] = {}

    def run_cell(self, number: int, source: str) -> None:
        try:
            self._require_time(self._allowance)
            reply = self._ask(source=source)
        except Stopped as stop:
            self.run.cell_errors[number] = f"It {stop}."
            return
        self._harmless[number] = source
        if reply.get("timeout"):
            self.run.cell_errors[number] = f"It {Stopped.after(self._timeout)}."
        elif reply.get("error"):
            self.run.cell_errors[number] = str(reply["error"])[:600]
        if isinstance(names := reply.get("set"), list):
            for name in names[:50]:
                self.run.set_by.setdefault(str(name)[:100], []).append(number)

    def observe(self, name: str, cases: list[Case]) -> None:
        try:
            reply = self._ask(name=name, inputs=cases)
        except Stopped as stop:
            self.run.stopped[name] = stop
            return
        if reply.get("timeout"):
            self.run.stopped[name] = Stopped.after(self._timeout)
        elif "observed" in reply:
            self.run.observed[name] = reply["observed"]

    def close(self) -> None:
        if self._worker:
            self._worker.close()
        self._worker = None

    def _ask(self, **request: Any) -> dict[str, Any]:
        try:
            return self._ready_worker().ask(**request)
        except Stopped:
            self.close()
            raise

    def _ready_worker(self) -> WorkerProcess:
        while self._worker is None:
            # Replays get time of their own, so that finished answers can still be observed.
            self._require_time(3 * self._allowance)
            self._worker = worker = self._start()
            for number, source in list(self._harmless.items()):
                self._require_time(3 * self._allowance)
                try:
                    worker.ask(source=source)
                except Stopped as stop:
                    self.run.cell_errors[number] = f"It {stop}."
                    del self._harmless[number]
                    self.close()
                    break
        return self._worker

    def _require_time(self, seconds: float) -> None:
        if time.monotonic() - self._began > seconds:
            raise Stopped("timeout", f"was not run: the notebook had used up its {seconds:g} s")
