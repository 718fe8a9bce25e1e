"""One worker process, held to its limits from outside."""

from __future__ import annotations

import contextlib
import json
import os
import queue
import signal
import subprocess
import threading
import time
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import psutil

from .. import limits

WORKER = Path(__file__).with_name("worker.py")
# One thread each: the cores are shared out between notebooks, and every thread reserves memory.
WORKER_ENVIRONMENT = {
    "MPLBACKEND": "agg",
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    "PYTHONHASHSEED": "0",
    "PYTHONUTF8": "1",
}
_SECONDS_TO_START = 120.0
_SECONDS_BETWEEN_LOOKS = 0.1


@dataclass(frozen=True, kw_only=True)
class Launch:
    """How to start a worker. It writes `files` into its working folder before any cell runs."""

    command: list[str]
    environment: dict[str, str]
    folder: Path
    files: dict[str, str] = field(default_factory=dict)
    sandboxed: bool = False


class Stopped(Exception):
    """The student's code had to be stopped, or stopped the interpreter."""

    def __init__(self, cause: str, what_happened: str) -> None:
        super().__init__(what_happened)
        self.cause = cause

    @classmethod
    def after(cls, seconds: float) -> Stopped:
        return cls("timeout", f"was still running after {seconds:g} s, and was stopped")

    @classmethod
    def out_of_memory(cls) -> Stopped:
        return cls("too_much", f"needed over {limits.MEMORY // limits.MEGABYTE:,} MB of memory")


class Cancelled(Exception):
    """The whole run was interrupted, which says nothing about this notebook."""


class WorkerProcess:
    def __init__(self, launch: Launch, sheet: str, seconds: float, cancel: threading.Event) -> None:
        self._launch, self._seconds, self._cancel = launch, seconds, cancel
        self._requests: queue.SimpleQueue[Any] = queue.SimpleQueue()
        self._lines: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self._complaints = b""
        self._next_look = 0.0
        self._child = psutil.Popen(
            launch.command,
            cwd=launch.folder,
            env=launch.environment,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            start_new_session=True,
        )
        self._pipes = threading.Thread(target=self._exchange, daemon=True)
        self._pipes.start()
        self._requests.put(
            {"sheet": sheet, "seconds": seconds, "files": launch.files, "memory": limits.MEMORY}
        )
        try:
            self._next_line(_SECONDS_TO_START)
        except Stopped:
            # No student code has run yet, so this must never become a mark of zero.
            self.close()
            said = self._complaints.decode(errors="replace").strip()
            raise OSError(f"Python could not be started to run a notebook.\n{said}") from None
        except BaseException:
            self.close()
            raise

    def ask(self, **request: Any) -> dict[str, Any]:
        """The worker's reply. After Stopped, the worker is of no more use."""
        self._requests.put(request)
        # The worker's own alarm gets a moment to ring first, since that saves a restart.
        line = self._next_line(self._seconds + 2)
        if len(line) > limits.REPLY:
            raise Stopped("too_much", "gave back far more data than any question asks for")
        with contextlib.suppress(ValueError, RecursionError):
            if isinstance(reply := json.loads(line), dict):
                if "out_of_memory" in reply:  # What it did allocate would starve later cells.
                    raise Stopped.out_of_memory()
                return reply
        raise Stopped("crashed", "crashed Python")

    def close(self) -> None:
        """End the worker and every process that it started."""
        self._requests.put(None)
        for process in self._descendants():
            with contextlib.suppress(psutil.Error):
                process.kill()
        if self._launch.sandboxed:
            # bubblewrap ends by itself once the sandbox is empty.
            with contextlib.suppress(psutil.TimeoutExpired):
                self._child.wait(2)
        if hasattr(os, "killpg"):
            with contextlib.suppress(OSError):
                os.killpg(self._child.pid, signal.SIGKILL)
        with contextlib.suppress(psutil.Error):
            self._child.kill()
        self._child.wait()
        self._pipes.join(1)

    def _exchange(self) -> None:
        """Only this thread touches the pipes, since a write can block as well as a read."""
        source, sink = self._child.stdout, self._child.stdin
        ready = False
        with contextlib.suppress(OSError), source, sink:
            while (request := self._requests.get()) is not None:
                with contextlib.suppress(OSError):
                    sink.write(json.dumps(request).encode() + b"\n")
                    sink.flush()
                line = source.readline(limits.REPLY + 1)
                while not ready and line and line.strip() != b"ready":
                    self._complaints = (self._complaints + line)[-1000:]
                    line = source.readline(limits.REPLY + 1)
                ready = True
                self._lines.put(line)

    def _next_line(self, seconds: float) -> bytes:
        deadline = time.monotonic() + seconds
        while not self._cancel.is_set():
            self._look_at_usage()
            try:
                if line := self._lines.get(timeout=_SECONDS_BETWEEN_LOOKS):
                    return line
                raise Stopped("crashed", "crashed Python")
            except queue.Empty:
                if time.monotonic() > deadline:
                    raise Stopped.after(self._seconds) from None
        raise Cancelled

    def _look_at_usage(self) -> None:
        if time.monotonic() < self._next_look:
            return
        self._next_look = time.monotonic() + _SECONDS_BETWEEN_LOOKS
        family = [self._child, *self._descendants()]
        if len(family) > limits.PROCESSES:
            raise Stopped("too_much", f"started more than {limits.PROCESSES} processes")
        used = 0
        for process in family:
            with contextlib.suppress(psutil.Error):
                used += process.memory_info().rss
        if used > limits.MEMORY:
            raise Stopped.out_of_memory()

    def _descendants(self) -> list[psutil.Process]:
        try:
            return self._child.children(recursive=True)
        except psutil.Error:
            return []
