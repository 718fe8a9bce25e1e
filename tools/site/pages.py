"""Building the site's pages with Sphinx, from copies of the README, the docs and the notebooks."""

from __future__ import annotations

import re
import shutil
import subprocess
import sys
from pathlib import Path

from . import HERE, ROOT, lessons, sheets

_GETTING_STARTED = re.compile(r"<!-- ways in -->.*<!-- end of ways in -->", re.S)


def build_pages(source: Path, target: Path) -> None:
    """Copy the pages' sources to `source`, and build their HTML in `target`."""
    shutil.copytree(HERE / "sphinx", source)
    shutil.copytree(ROOT / "docs", source / "docs")
    for name in ("LICENSE", "CHANGELOG.md"):
        shutil.copy(ROOT / name, source)
    front = source / "index.md"
    readme = _GETTING_STARTED.sub(
        lambda _: front.read_text("utf-8"), (ROOT / "README.md").read_text("utf-8")
    )
    front.write_text(readme, "utf-8")
    lessons.write_sources(source)
    sheets.write_sources(source)
    sphinx = [sys.executable, "-m", "sphinx", "--quiet", "--fail-on-warning"]
    subprocess.run([*sphinx, "--doctree-dir", source / ".doctrees", source, target], check=True)
