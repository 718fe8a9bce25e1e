"""Serving the built site on loopback, as a static host would."""

from __future__ import annotations

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any, BinaryIO

SITE = Path(__file__).parents[1] / "site"
SUB_PATH = "/someone/course/"


class Host(ThreadingHTTPServer):
    """A static file server that logs what it sends and refuses. It does not compress anything."""

    def __init__(self, folder: Path) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.folder = folder
        self.address = f"http://127.0.0.1:{self.server_port}{SUB_PATH}"
        self.sent: list[Path] = []
        self.refused: list[str] = []


class _Handler(SimpleHTTPRequestHandler):
    server: Host

    def translate_path(self, path: str) -> str:
        self.directory = str(self.server.folder)
        inside = path.startswith(SUB_PATH)
        return super().translate_path(path.removeprefix(SUB_PATH)) if inside else ""

    def copyfile(self, source: BinaryIO, outputfile: BinaryIO) -> None:  # type: ignore[override]
        self.server.sent.append(Path(source.name))
        super().copyfile(source, outputfile)

    def send_error(self, code: int, *details: Any, **named: Any) -> None:
        self.server.refused.append(f"{self.command} {self.path}")
        super().send_error(code, *details, **named)

    def log_message(self, *_: Any) -> None:
        pass


@contextmanager
def hosted(folder: Path = SITE) -> Iterator[Host]:
    """Serve the folder for the duration of a `with` block."""
    with Host(folder) as host:
        threading.Thread(target=host.serve_forever, daemon=True).start()
        try:
            yield host
        finally:
            host.shutdown()
