"""Write the site to site/. `make site` installs what this needs, and runs it."""

from __future__ import annotations

import argparse
import shutil
import tempfile
from pathlib import Path

from . import ROOT
from .pages import build_pages


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pyodide", type=Path, help="an unpacked Pyodide distribution")
    pyodide = parser.parse_args().pyodide
    if pyodide and not (pyodide / "pyodide-lock.json").is_file():
        parser.error(f"{pyodide} is not a Pyodide distribution: it has no pyodide-lock.json.")
    # Build in a temporary folder, so that a failure leaves the previous site intact.
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        build_pages(scratch / "pages", scratch / "site", pyodide)
        shutil.rmtree(ROOT / "site", ignore_errors=True)
        shutil.move(scratch / "site", ROOT / "site")
    print("Wrote site/. To see it: python3 -m http.server --bind 127.0.0.1 --directory site")


if __name__ == "__main__":
    main()
