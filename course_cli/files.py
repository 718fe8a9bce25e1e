"""Writing that an interruption cannot leave half done."""

from __future__ import annotations

import uuid
from pathlib import Path


def write_whole(path: Path, content: str | bytes) -> None:
    if isinstance(content, str):
        content = content.encode(errors="replace")  # A student's text can hold lone surrogates.
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{uuid.uuid4().hex}.part")
    try:
        draft.write_bytes(content)
        draft.replace(path)
    except PermissionError:
        raise OSError(f"{path} cannot be written. If it is open elsewhere, close it.") from None
    finally:
        draft.unlink(missing_ok=True)
