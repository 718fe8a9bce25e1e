"""Each lesson and sheet as one notebook that carries its library. A Sphinx extension."""

from __future__ import annotations

from typing import Any


def setup(app: Any) -> None:
    pass
