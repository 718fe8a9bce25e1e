"""The pages on which the sheets are done. A Sphinx extension."""

from __future__ import annotations

import shutil
from pathlib import Path
from typing import Any

from . import ROOT


def write_sources(source: Path) -> None:
    """Write the source of each sheet's page."""
    shutil.copytree(ROOT / "exercises", source / "exercises")
    (source / "practice.md").write_text("---\norphan: true\n---\n\n# Practice\n", "utf-8")


def setup(app: Any) -> None:
    pass
