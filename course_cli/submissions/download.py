"""Read what the students handed in. A zip is read in place, so none of its names makes a file."""

from __future__ import annotations

import io
import zipfile
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path
from typing import IO

from .. import limits
from ..notebook import Notebook

_LITTER = {"__macosx", "thumbs.db", "desktop.ini"}


@dataclass(frozen=True)
class Upload:
    path: str  # Within the download, with / between the parts.
    notebook: Notebook | None = None
    fault: str = ""  # Why there is no notebook.


@dataclass(frozen=True)
class _Entry:
    path: str
    size: int
    open: Callable[[], IO[bytes]]


def read_download(source: Path, skip: Sequence[Path] = ()) -> list[Upload]:
    """Every file of a folder or a zip, or one notebook. Folders in `skip` are not looked into."""
    if source.is_dir():
        return _read_all(source, list(islice(_walk(source, skip), limits.DOWNLOAD_FILES + 1)))
    if _is_notebook(source.name):
        return _read_all(source, [_Entry(source.name, 0, partial(_open, source))])
    try:
        archive = zipfile.ZipFile(source)
    except (zipfile.BadZipFile, NotImplementedError):
        raise ValueError(f"{source} is not a folder, a notebook or a complete zip.") from None
    with archive:
        return _read_all(source, _members(archive))


def _read_all(source: Path, entries: list[_Entry]) -> list[Upload]:
    try:
        _require_within(entries, limits.DOWNLOAD_FILES, limits.DOWNLOAD_UNPACKED)
    except ValueError as error:
        raise ValueError(f"{source} is too big: {error}. Mark it in parts.") from None
    entries = sorted(entries, key=lambda entry: entry.path)
    return [upload for entry in entries if not _is_litter(entry.path) for upload in _read(entry)]


def _read(entry: _Entry) -> list[Upload]:
    try:
        if entry.path.lower().endswith(".zip"):
            return _read_student_zip(entry)
        if not _is_notebook(entry.path):
            raise ValueError("it is not a notebook (.ipynb)")
        return [Upload(entry.path, Notebook.parse(_content(entry)))]
    except ValueError as error:
        return [Upload(entry.path, fault=str(error))]


def _read_student_zip(entry: _Entry) -> list[Upload]:
    """Some students zip up their whole folder. Zips inside that are not opened."""
    content = _content(entry)
    try:
        archive = zipfile.ZipFile(io.BytesIO(content))
    except Exception:  # A damaged zip raises errors of many kinds.
        raise ValueError("it is a damaged zip") from None
    members = _members(archive, f"{entry.path}/")
    _require_within(members, limits.STUDENT_ZIP_FILES, limits.STUDENT_ZIP_UNPACKED)
    notebooks = [m for m in members if _is_notebook(m.path) and not _is_litter(m.path)]
    if not notebooks:
        raise ValueError("it is a zip with no notebook in it")
    return [upload for member in notebooks for upload in _read(member)]


def _content(entry: _Entry) -> bytes:
    try:
        with entry.open() as file:
            content = file.read(limits.FILE + 1)
    except Exception as error:  # As above, and one bad file must not stop the class's marking.
        raise ValueError(f"it cannot be read ({error!s:.100})") from None
    limits.require_small(content)
    return content


def _require_within(entries: list[_Entry], most_files: int, most_bytes: int) -> None:
    if len(entries) > most_files:
        raise ValueError(f"it holds more than {most_files:,} files")
    # Each counts for what would be read of it, so that one huge file cannot refuse a whole class.
    if sum(min(entry.size, limits.FILE) for entry in entries) > most_bytes:
        raise ValueError(f"it unpacks to more than {most_bytes // limits.MEGABYTE:,} MB")


def _walk(folder: Path, skip: Sequence[Path]) -> Iterator[_Entry]:
    folder = folder.resolve()
    skipped = [path.resolve() for path in skip if folder in path.resolve().parents]
    for path in folder.rglob("*"):
        name = path.relative_to(folder).as_posix()
        if _is_litter(name) or any(path.is_relative_to(other) for other in skipped):
            continue
        if path.is_symlink():
            yield _Entry(name, 0, partial(_refuse, "links are not followed"))
        elif path.is_file():
            yield _Entry(name, path.stat().st_size, partial(_open, path))


def _members(archive: zipfile.ZipFile, prefix: str = "") -> list[_Entry]:
    def open_member(member: zipfile.ZipInfo) -> IO[bytes]:
        # zipfile unpacks the rarer methods with no bound on memory.
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            _refuse("its kind of compression is not supported")
        return archive.open(member)

    return [
        _Entry(prefix + m.filename.replace("\\", "/"), m.file_size, partial(open_member, m))
        for m in archive.infolist()
        if not m.filename.endswith("/")
    ]


def _open(path: Path) -> IO[bytes]:
    return path.open("rb")


def _refuse(reason: str) -> IO[bytes]:
    raise ValueError(reason)


def _is_notebook(path: str) -> bool:
    """Browsers sometimes add an ending of their own."""
    return path.lower().endswith((".ipynb", ".ipynb.json", ".ipynb.txt"))


def _is_litter(path: str) -> bool:
    hidden = (part.startswith(".") and part.strip(".") for part in path.split("/"))
    return any(hidden) or not _LITTER.isdisjoint(path.lower().split("/"))
