"""Building the browser's Python: Pyodide, and archives of the files that it starts with."""

from __future__ import annotations

import gzip
import hashlib
import io
import json
import re
import shutil
import subprocess
import sys
import tarfile
import tempfile
import zipfile
from pathlib import Path
from typing import Any

from courseware.locations import COMMAND_ONLY, package_files

from . import HERE, ROOT

_FROM_NPM = ROOT / "node_modules" / "pyodide"
_CORE = ("pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm")
_CACHE = ROOT / ".site_cache"
_PINS = HERE / "browser.lock"
_RECIPE = (_PINS, HERE / "precompile.py", Path(__file__))
# Tests, files for compilers and type checkers, IPython's terminal, and other languages' lexers.
_UNUSED = re.compile(
    r"/tests/|/_(simd|\w+_tests)\.cpython|^numpy/f2py/|\.(pyi|pxd|h|a)$|-linux-gnu\.so$"
    r"|^IPython/terminal/|^pygments/lexers/(?!__init__|_mapping|python)"
)


def build_runtime(target: Path, distribution: Path | None) -> dict[str, Any]:
    """Write the runtime to `target`, and return what page/worker.js needs to know to load it.

    Every name depends on the contents, so that no cache can serve an older file.
    """
    source = (distribution or _FROM_NPM).resolve()
    lock = json.loads((source / "pyodide-lock.json").read_bytes())
    digest = _digest((source / "pyodide.mjs").read_bytes())
    pyodide = target / f"pyodide-{digest}"
    if distribution:
        shutil.copytree(distribution, pyodide)
    else:
        pyodide.mkdir(parents=True)
        for name in _CORE:
            shutil.copy(source / name, pyodide)
        lock["packages"] = {}
    preloaded = [name for name in ("numpy", "matplotlib") if name in lock["packages"]]

    # Compiling is the slowest part of building the site, so the latest result is kept.
    inputs = [*_course_files().items(), *map(Path.read_bytes, _RECIPE), digest, preloaded]
    kept = _CACHE / _digest(repr(inputs).encode())
    if not kept.exists():
        with tempfile.TemporaryDirectory() as scratch:
            made = _make_archives(Path(scratch), source, lock["info"], "numpy" in preloaded)
            shutil.rmtree(_CACHE, ignore_errors=True)
            Path(shutil.copytree(made, kept.with_suffix(".part"))).rename(kept)
    archives = [Path(shutil.copy(path, target)).name for path in sorted(kept.iterdir())]
    return {"pyodide": pyodide.name, "archives": archives, "lock": lock, "preloaded": preloaded}


def _make_archives(scratch: Path, pyodide: Path, info: dict[str, str], has_numpy: bool) -> Path:
    """Return a folder with two archives. Only the course's changes when a question is edited."""
    python, course, archives = scratch / "python", scratch / "course", scratch / "archives"
    shutil.unpack_archive(pyodide / "python_stdlib.zip", python)
    _unpack_wheels(_download_wheels(scratch / "wheels", info), python / "site-packages")
    for name, content in _course_files().items():
        (course / "site-packages" / name).parent.mkdir(parents=True, exist_ok=True)
        (course / "site-packages" / name).write_bytes(content)
    subprocess.run(["node", HERE / "precompile.mjs", pyodide, scratch], check=True)
    if has_numpy:  # A distribution's packages were built for its own NumPy.
        shutil.rmtree(python / "site-packages" / "numpy")
    archives.mkdir()
    _archive(python, archives)
    _archive(course, archives)
    return archives


def _download_wheels(folder: Path, info: dict[str, str]) -> list[Path]:
    """Download the wheels that browser.lock pins, and return them."""
    subprocess.run(
        [
            *(sys.executable, "-m", "pip", "download", "--quiet", "--dest", str(folder)),
            *("--no-deps", "--require-hashes", "--requirement", str(_PINS)),
            *("--only-binary", ":all:", "--python-version", info["python"]),
            *("--platform", f"pyemscripten_{info['abi_version']}_wasm32"),
            *("--platform", "manylinux2014_x86_64"),
        ],
        check=True,
    )
    return sorted(folder.glob("*.whl"))


def _unpack_wheels(wheels: list[Path], folder: Path) -> None:
    for wheel in wheels:
        with zipfile.ZipFile(wheel) as archive:
            archive.extractall(folder, [n for n in archive.namelist() if not _UNUSED.search(n)])


def _course_files() -> dict[str, bytes]:
    """Return the course's packages by path, with browser/ as the package `course_page`."""
    page = {
        f"course_page/{path.relative_to(HERE / 'browser').as_posix()}": path.read_bytes()
        for path in sorted((HERE / "browser").rglob("*.py"))
    }
    return package_files(without=(*COMMAND_ONLY, "courseware/explorers")) | page


def _archive(folder: Path, target: Path) -> None:
    """Write a folder into `target` as a gzipped tar file.

    It has no timestamps, so that a rebuild keeps learners' cached copies valid. Its name does not
    end in .gz, because some hosts would then unzip it on the way.
    """
    with tarfile.open(
        fileobj=(tar := io.BytesIO()), mode="w", format=tarfile.GNU_FORMAT
    ) as archive:
        for path in sorted(folder.rglob("*")):
            entry = tarfile.TarInfo(path.relative_to(folder).as_posix())
            content = path.read_bytes() if path.is_file() else b""
            entry.type = tarfile.REGTYPE if path.is_file() else tarfile.DIRTYPE
            entry.size = len(content)
            archive.addfile(entry, io.BytesIO(content))
    name = f"{folder.name}-{_digest(tar.getvalue())}.data"
    (target / name).write_bytes(gzip.compress(tar.getvalue(), 6, mtime=0))


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:12]
