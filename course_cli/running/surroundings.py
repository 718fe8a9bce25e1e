"""What a submission finds when it is marked: the handout's library and files, and no more."""

from __future__ import annotations

import compileall
import contextlib
import hashlib
import os
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterator, Sequence
from pathlib import Path

from ..library import COMMAND, LIBRARY, library_files
from . import sandbox
from .process import WORKER, WORKER_ENVIRONMENT, Launch


class Surroundings:
    """Built once in a scratch folder, and shared by every submission of a run."""

    def __init__(self, folder: Path, sheet: str, private: Sequence[Path], sandboxed: bool) -> None:
        self._folder = folder
        hidden = [*private, LIBRARY, COMMAND]
        self._sandbox = sandbox.sandbox_command(folder, hidden) if sandboxed else []
        self._fonts: dict[str, str] | None = None
        self._lock = threading.Lock()
        self.digest = hashlib.sha256()  # Changes whenever the code that judges does.
        for name, content in {**library_files(sheet), WORKER.name: WORKER.read_bytes()}.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content)
            self.digest.update(content)
        compileall.compile_dir(folder, quiet=2)

    @contextlib.contextmanager
    def launch(self, files: dict[str, str], *, draws: bool) -> Iterator[Launch]:
        """A fresh working folder that holds `files`."""
        files = {**files, **(self._font_cache() if draws else {})}
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
            if self._sandbox:
                python = [*self._sandbox, sandbox.PYTHON]
                course, home = sandbox.COURSE, sandbox.HOME
            else:
                python, course, home = [sys.executable], str(self._folder), scratch
            yield Launch(
                command=[*python, os.path.join(course, WORKER.name)],  # noqa: PTH118
                environment=_environment(home),
                folder=Path(scratch),
                files=files,
                sandboxed=bool(self._sandbox),
            )

    def _font_cache(self) -> dict[str, str]:
        """matplotlib's list of fonts, which each submission would otherwise build again."""
        with self._lock:
            if self._fonts is None:
                self._fonts = _list_fonts()
            return self._fonts


def _list_fonts() -> dict[str, str]:
    with tempfile.TemporaryDirectory() as home:
        command = [sys.executable, "-c", "import matplotlib.font_manager"]
        subprocess.run(command, cwd=home, env=_environment(home), capture_output=True)
        lists = Path(home).glob(".matplotlib/*.json")
        return {f".matplotlib/{p.name}": p.read_text("utf-8") for p in lists}


def _environment(home: str) -> dict[str, str]:
    windows_needs = {name: os.environ[name] for name in ("SYSTEMROOT",) if name in os.environ}
    return {
        **WORKER_ENVIRONMENT,
        **windows_needs,
        **dict.fromkeys(("HOME", "USERPROFILE", "TMPDIR"), home),
        "MPLCONFIGDIR": str(Path(home, ".matplotlib")),
        "PATH": os.pathsep.join([str(Path(sandbox.PYTHON).parent), os.defpath]),
        "PYTHONPATH": os.pathsep.join(sandbox.import_path()),
    }
