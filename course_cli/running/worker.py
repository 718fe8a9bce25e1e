"""The program inside a student's process: it runs cells, and observes answers.

It reads one JSON request a line and writes one reply. Student code shares this process, so
nothing here is trusted. It runs as a script, because student code is not shown `course_cli`.
"""

from __future__ import annotations

import ast
import contextlib
import functools
import json
import os
import signal
import sys
import traceback
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

import course_lib
from course_lib import questions
from course_lib.checking import python_errors


class OutOfTime(BaseException):
    """Not an Exception, so that a student's `except Exception` cannot swallow it."""


class QuietShell(InteractiveShell):
    """Jupyter's syntax and magics, with nothing shown and nothing installed."""

    def __init__(self) -> None:
        config = Config({"HistoryManager": {"enabled": False}})
        super().__init__(config=config, ast_node_interactivity="none")
        for magic in ("matplotlib", "pip", "conda", "mamba", "micromamba", "uv"):
            self.register_magic_function(self.ignore, "line", magic)

    def ignore(self, *_: Any, **__: Any) -> None:
        pass

    system = showtraceback = showsyntaxerror = ignore

    def _tee(self, channel: str) -> Any:
        """IPython 9 would keep all that is printed, and a flood would fill the memory."""
        return contextlib.nullcontext()


class DeferredCheck:
    """Stands in for `cl.check`, and does its work only if the notebook uses the verdict.

    Each answer is observed at the end, so checking it in its cell too would double the time.
    """

    def __init__(self, name: str, answer: Any) -> None:
        self._verdict = functools.cache(lambda: questions.check(name, answer))

    def __getattr__(self, attribute: str) -> Any:
        return getattr(self._verdict(), attribute)

    def __bool__(self) -> bool:
        return bool(self._verdict())


class Session:
    def __init__(self, sheet: str, seconds: float) -> None:
        self.questions = {q.name: q for q in questions.BANK.sheet(sheet).questions}
        self.seconds = seconds
        self.shell = QuietShell.instance()

    def run(self, source: str) -> dict[str, Any]:
        """Run one cell, and say which answers it set and what it raised."""
        variables = self.shell.user_ns
        before = {name: variables.get(name) for name in self.questions}
        with alarm(self.seconds):
            result = self.shell.run_cell(source)
        if pyplot := sys.modules.get("matplotlib.pyplot"):
            pyplot.close("all")  # As Jupyter does, so that the next cell starts a new figure.
        error = result.error_before_exec or result.error_in_exec
        if isinstance(error, OutOfTime | MemoryError):
            raise error
        if error:
            with alarm(self.seconds):
                self._finish_imports(source)
        changed = [name for name, old in before.items() if variables.get(name) is not old]
        return {"set": changed, "error": describe(error) if error else ""}

    def _finish_imports(self, source: str) -> None:
        """A line that works only on the student's machine must not cost them `np` and `cl`."""
        with contextlib.suppress(SyntaxError, ValueError, RecursionError):
            for statement in ast.parse(self.shell.transform_cell(source)).body:
                if isinstance(statement, ast.Import | ast.ImportFrom):
                    with contextlib.suppress(Exception, SystemExit):
                        exec(ast.unparse(statement), self.shell.user_ns)

    def observe(self, name: str, inputs: list[Any]) -> dict[str, Any]:
        if name not in self.shell.user_ns:
            return {"undefined": True}
        with alarm(self.seconds):
            return {"observed": self.questions[name].observe(self.shell.user_ns[name], inputs)}


def describe(error: BaseException) -> str:
    frames = traceback.extract_tb(error.__traceback__)
    lines = [frame.line for frame in frames if frame.filename.startswith("<ipython-input")]
    line = error.text if isinstance(error, SyntaxError) else lines[-1] if lines else None
    return python_errors.with_line(error, line)


@contextlib.contextmanager
def alarm(seconds: float) -> Iterator[None]:
    """Stop a step but keep its variables. If this fails, the runner kills the whole process."""
    if not hasattr(signal, "setitimer"):
        yield
        return

    def ring(*_: object) -> None:
        raise OutOfTime

    signal.signal(signal.SIGALRM, ring)
    signal.setitimer(signal.ITIMER_REAL, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)


def limit_memory(most_bytes: int) -> None:
    """Make a huge allocation a MemoryError in one cell. Other systems rely on the runner."""
    if sys.platform == "linux":
        import resource

        with contextlib.suppress(ValueError):  # A lower limit is already in force.
            resource.setrlimit(resource.RLIMIT_AS, (most_bytes, most_bytes))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))


def main() -> None:
    requests, replies = os.fdopen(os.dup(0)), os.fdopen(os.dup(1), "w")
    setup = json.loads(requests.readline())
    for name, text in setup["files"].items():
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_text(text, encoding="utf-8")
    session = Session(setup["sheet"], setup["seconds"])
    sys.path.append("")  # A notebook can import the modules beside it.
    limit_memory(setup["memory"])

    vars(course_lib)["check"] = DeferredCheck

    nowhere = os.open(os.devnull, os.O_RDWR)
    for stream in (0, 1, 2):
        os.dup2(nowhere, stream)
    print("\nready", file=replies, flush=True)
    for line in requests:
        request = json.loads(line)
        try:
            reply = session.run(**request) if "source" in request else session.observe(**request)
        except OutOfTime:
            reply = {"timeout": True}
        except MemoryError:
            reply = {"out_of_memory": True}
        print(json.dumps(reply), file=replies, flush=True)


if __name__ == "__main__":
    main()
