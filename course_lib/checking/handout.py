"""The file that turns a sheet into one student's homework."""

from __future__ import annotations

import json
from dataclasses import dataclass
from pathlib import Path

from .calling import as_arguments
from .plain import to_plain
from .question import Data

FILE_NAME = "handout.json"
FORMAT = 1


@dataclass(frozen=True, kw_only=True)
class Handout:
    sheet: str
    student_id: str
    data: Data

    def to_json(self) -> str:
        fields = {"sheet": self.sheet, "student_id": self.student_id, "data": to_plain(self.data)}
        return json.dumps({"format": FORMAT, **fields})

    @classmethod
    def read(cls, path: Path) -> Handout:
        try:
            stored = json.loads(path.read_bytes())
            if stored["format"] == FORMAT:
                data = as_arguments(stored["data"])
                return cls(sheet=stored["sheet"], student_id=stored["student_id"], data=data)
        except (ValueError, LookupError, TypeError, AttributeError):
            raise ValueError(f"{path} is damaged. Unpack a fresh copy of the handout.") from None
        raise ValueError(f"{path} has format {stored['format']}. Upgrade the course to read it.")

    @classmethod
    def in_folder(cls, folder: Path, sheet: str) -> Handout | None:
        """The handout for this sheet in a notebook's folder, if there is one."""
        path = folder / FILE_NAME
        handout = cls.read(path) if path.exists() else None
        return handout if handout and handout.sheet == sheet else None
