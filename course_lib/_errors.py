"""The error for input that is refused, which a notebook shows without the course's own frames."""

from __future__ import annotations

import linecache
import sys
import textwrap
import traceback
from collections.abc import Iterator
from pathlib import Path
from types import FrameType, TracebackType

_PACKAGES = {"course_lib", "course_questions", "courseware", "IPython", *sys.stdlib_module_names}
_INSTALLED = {"site-packages", "dist-packages"}
_MAX_LINES = 8  # Of one call that spans several lines.


class InputError(ValueError):
    """An argument or a file is refused. The message says what is wrong, and how to fix it."""

    def _render_traceback_(self) -> list[str]:
        """Return the caller's own lines and the message, which IPython shows as the traceback."""
        modules = (_module_of(frame) for frame, _ in traceback.walk_tb(self.__traceback__))
        if any(module.startswith("course_questions.") for module in modules):
            # A question's own code gave the bad input. That is a bug, and not the learner's.
            return "".join(traceback.format_exception(self)).splitlines()
        calls = dict.fromkeys(_own_calls(self.__traceback__))  # Recursion repeats a call.
        return [*calls, f"{type(self).__name__}: {self}"]


def _own_calls(trace: TracebackType | None) -> Iterator[str]:
    """Yield the place and the source of each call in a cell, or in a file that is not a library."""
    frames = (frame for frame, _ in traceback.walk_tb(trace))
    for frame, call in zip(frames, traceback.extract_tb(trace), strict=False):
        module, path = _module_of(frame), Path(call.filename)
        is_library = module.partition(".")[0] in _PACKAGES or _INSTALLED.intersection(path.parts)
        if is_library or not call.line or not call.lineno:
            continue
        lines = linecache.getlines(call.filename)[call.lineno - 1 : call.end_lineno or call.lineno]
        shown = textwrap.dedent("".join(lines[:_MAX_LINES])).rstrip()
        if len(lines) > _MAX_LINES:
            shown += "\n..."
        place = f"{path.name}, line {call.lineno}"
        if module == "__main__":
            place = f"line {call.lineno} of your cell"
        if not call.name.startswith("<"):
            place = f"{call.name}(), at {place}"
        yield f"In {place}:\n{textwrap.indent(shown, '    ')}"


def _module_of(frame: FrameType) -> str:
    return str(frame.f_globals.get("__name__"))
