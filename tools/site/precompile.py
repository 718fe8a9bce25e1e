"""Compile what a page imports, which a browser would otherwise compile at every start.

This runs in Pyodide, on the folders python/ and course/ that runtime.py has filled.
"""

from __future__ import annotations

import importlib
import py_compile
import sys
from pathlib import Path

_BUILD = Path("/build")
_INSTALLED = Path("/lib/python{}.{}".format(*sys.version_info))
_IMPORTS = (
    *("course_page.shell", "course_page.practice", "course_lib.plots", "matplotlib.pyplot"),
    *("course_page.plotting.svg", "course_lib.datasets", "courseware.report.figure"),
    *("courseware.report.reading.scores_file", "numpy.random", "numpy.ma"),
)


def main() -> None:
    sys.dont_write_bytecode = True
    sys.path += map(str, _BUILD.glob("*/site-packages"))
    for name in _IMPORTS:
        importlib.import_module(name)
    dict(sys.modules["course_questions"].BANK.questions)  # Each is imported when it is looked up.
    files = {str(getattr(module, "__file__", "")) for module in [*sys.modules.values()]}
    for file in (file for file in files if file.endswith(".py")):
        inside_zip = file.partition(".zip/")[2]
        source = _BUILD / "python" / inside_zip if inside_zip else Path(file)
        if source.is_relative_to(_BUILD):
            _compile(source, _INSTALLED.joinpath(*source.parts[3:]))


def _compile(source: Path, installed: Path) -> None:
    keep_source = source.is_relative_to(_BUILD / "course")  # Learners see it in tracebacks.
    py_compile.compile(
        str(source),
        None if keep_source else f"{source}c",
        str(installed),
        doraise=True,
        invalidation_mode=py_compile.PycInvalidationMode.UNCHECKED_HASH,  # Archives have no dates.
    )
    if not keep_source:
        source.unlink()


if __name__ == "__main__":
    main()
