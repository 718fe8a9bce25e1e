"""An explorer's picture and sentence, on the page.

A trip to the kernel takes longer than drawing does. So the page watches the controls itself, asks
for the frames on either side of the one in view, and has the next ready when a key is pressed.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from anywidget import AnyWidget
from ipywidgets import Widget
from traitlets import Dict, Int, List, Unicode


class Frame(NamedTuple):
    jpeg: bytes
    sentence: str


class Screen(AnyWidget):
    """Shows `draw(stops)`, where `stops` holds the index of each control."""

    _esm = Path(__file__).with_name("screen.js").read_text(encoding="utf-8")

    alt = Unicode().tag(sync=True)
    width = Int().tag(sync=True)
    channel = Unicode().tag(sync=True)
    controls = List(Unicode()).tag(sync=True)
    lengths = List(Int()).tag(sync=True)
    first = Dict().tag(sync=True)

    def __init__(
        self, controls: Sequence[Any], draw: Callable[[list[int]], Frame], *, alt: str, width: int
    ) -> None:
        # An AnyWidget's own channel goes deaf for good if a slow page takes 2 s to set it up.
        self._channel = Widget()
        self._channel.on_msg(self._answer)
        self._draw = draw
        stops = [control.index for control in controls]
        super().__init__(
            alt=alt,
            width=width,
            channel=_reference(self._channel),
            controls=[_reference(control) for control in controls],
            lengths=[len(control.options) for control in controls],
            first={"stops": stops, **draw(stops)._asdict()},
        )

    def _answer(self, _: object, request: dict[str, Any], __: object) -> None:
        frame = self._draw(request["stops"])
        self._channel.send({"stops": request["stops"], "sentence": frame.sentence}, [frame.jpeg])


def _reference(widget: Any) -> str:
    return f"anywidget:{widget.model_id}"
