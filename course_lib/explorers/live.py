"""A figure that follows its controls.

Axes and labels are drawn once. Each frame restores their pixels, and draws only what moves.
"""

from __future__ import annotations

import io
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from html import escape
from typing import Any, cast

import ipywidgets as widgets
from matplotlib.artist import Artist
from matplotlib.backends.backend_agg import FigureCanvasAgg

from ..plots.canvas import PAGE_DPI, Picture, new_figure, pixels
from ..plots.style import course_style, legend
from .screen import Frame, Screen

SHARPNESS = 1.5


@dataclass(frozen=True, kw_only=True)
class Scene:
    """`backdrop` gets the list of Axes. `overlay` and `sentence` also get each control's value."""

    alt: str
    panels: Sequence[float]
    backdrop: Callable[[list[Any]], object]
    overlay: Callable[..., object]
    sentence: Callable[..., str]
    size: tuple[float, float] = (8.8, 3.2)
    legends: Sequence[int] = ()  # The panels whose labelled lines get a legend.


class Explorer:
    """Controls, a picture and a sentence. With no kernel, the picture of its starting state."""

    def __init__(self, scene: Scene, **controls: Any) -> None:
        self.scene, self.controls = scene, controls
        with course_style():
            self._draw_backdrop()
        width = round(scene.size[0] * PAGE_DPI)
        screen = Screen([*controls.values()], self.frame, alt=scene.alt, width=width)
        self._widget = widgets.VBox([*controls.values(), screen])

    @property
    def sentence(self) -> str:
        return self.scene.sentence(**self._values)

    def frame(self, stops: Sequence[int]) -> Frame:
        """What is shown with each control at the stop of this index."""
        values = {
            name: control.options[stop][1]
            for (name, control), stop in zip(self.controls.items(), stops, strict=True)
        }
        jpeg = io.BytesIO()
        with course_style():
            self._draw_overlay(values)
            # Compressing a PNG would take longer than all of the drawing.
            pixels(self.figure).save(jpeg, "JPEG", quality=85, subsampling=0)
        return Frame(jpeg.getvalue(), self.scene.sentence(**values))

    def __repr__(self) -> str:
        return f"<Explorer: {self.sentence}>"

    def _repr_mimebundle_(self, **_: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        with course_style():
            self._draw_overlay(self._values)
            still, metadata = Picture(self.figure, self.scene.alt)._repr_mimebundle_()
        still["text/html"] += (
            f'<p style="max-width:840px">{escape(self.sentence)}</p>'
            "<p><i>Run this cell in Jupyter to get the controls.</i></p>"
        )
        return {**self._widget._repr_mimebundle_(), **still, "text/plain": repr(self)}, metadata

    @property
    def _values(self) -> dict[str, Any]:
        return {name: control.value for name, control in self.controls.items()}

    def _draw_backdrop(self) -> None:
        self.figure, self.axes = new_figure("", self.scene.panels, self.scene.size, SHARPNESS)
        self.scene.backdrop(self.axes)
        self._moving: list[Artist] = []
        self._replace_overlay(self._values)  # So that the layout and the legends allow for it.
        for panel in self.scene.legends:
            legend(self.axes[panel])
        self._canvas = cast(FigureCanvasAgg, self.figure.canvas)
        self._canvas.draw()
        self._backdrop = self._canvas.copy_from_bbox(self.figure.bbox)

    def _draw_overlay(self, values: dict[str, Any]) -> None:
        self._replace_overlay(values)
        self._canvas.restore_region(self._backdrop)
        for artist in sorted(self._artists(), key=Artist.get_zorder):
            if artist.get_animated():
                self.figure.draw_artist(artist)

    def _replace_overlay(self, values: dict[str, Any]) -> None:
        for artist in self._moving:
            artist.remove()
        fixed = set(self._artists())
        self.scene.overlay(self.axes, **values)
        self._moving = [artist for artist in self._artists() if artist not in fixed]
        for artist in self._moving:
            artist.set_animated(True)

    def _artists(self) -> list[Artist]:
        return [artist for ax in self.axes for artist in ax.get_children()]
