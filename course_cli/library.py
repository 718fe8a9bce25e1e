"""Where the course's own files are, and which of them go into a handout."""

from __future__ import annotations

import re
from pathlib import Path

import course_lib

LIBRARY = Path(course_lib.__file__).parent
COMMAND = Path(__file__).parent


def content_folder() -> Path:
    """Where notebooks/ and exercises/ are: inside an installed package, or beside a checkout's."""
    return COMMAND / "content" if (COMMAND / "content").is_dir() else COMMAND.parent


def library_files(sheet: str) -> dict[str, bytes]:
    """Each file by its path in a handout. Other sheets' questions come only if this needs them."""
    files = {}
    for path in sorted(LIBRARY.rglob("*")):
        parts = path.relative_to(LIBRARY).parts
        litter = any(part == "__pycache__" or part.startswith(".") for part in parts)
        if path.is_file() and not litter:
            files["/".join(("course_lib", *parts))] = path.read_bytes()

    sheets = {name: files.pop(name) for name in list(files) if "/questions/sheet" in name}
    needed = [sheet]
    while needed:
        name = f"course_lib/questions/sheet{needed.pop()}.py"
        if name in sheets:
            files[name] = sheets.pop(name)
            needed += re.findall(r"^from .*\bsheet(\d\d)\b", files[name].decode(), re.MULTILINE)
    return files
