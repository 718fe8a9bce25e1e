"""The part of course_lib that goes into a handout, and that student code sees in marking."""

from __future__ import annotations

import re
from pathlib import Path

PACKAGE = Path(__file__).parents[1]
_LEFT_OUT = {"homework", "content", "cli.py", "workspace.py"}


def library_files(sheet: str) -> dict[str, bytes]:
    """Each file by its path in a handout. Other sheets' questions come only if this needs them."""
    files = {}
    for path in sorted(PACKAGE.rglob("*")):
        parts = path.relative_to(PACKAGE).parts
        litter = any(part == "__pycache__" or part.startswith(".") for part in parts)
        if path.is_file() and parts[0] not in _LEFT_OUT and not litter:
            files["/".join(("course_lib", *parts))] = path.read_bytes()

    sheets = {name: files.pop(name) for name in list(files) if "/questions/sheet" in name}
    needed = [sheet]
    while needed:
        name = f"course_lib/questions/sheet{needed.pop()}.py"
        if name in sheets:
            files[name] = sheets.pop(name)
            needed += re.findall(r"^from .*\bsheet(\d\d)\b", files[name].decode(), re.MULTILINE)
    return files
