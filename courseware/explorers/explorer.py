"""The `Explorer` class. Python computes every view in advance, so the page needs no kernel."""

from __future__ import annotations

from collections.abc import Callable
from html import escape
from itertools import product
from pathlib import Path
from typing import Any

from matplotlib.backends.backend_agg import FigureCanvasAgg

from course_lib.plots.figures import Picture
from course_lib.plots.style import FAINT, INK, MUTED, course_style
from courseware.embedding import as_literal, scripted

from .controls import Control
from .lookup import tabulate
from .marks import View
from .static_figure import draw

_PAGE = Path(__file__).with_name("page")
# The greys follow the page's text, so that they suit any theme. Other colours stay as they are.
_THEMED = {
    INK: "currentColor",
    MUTED: "color-mix(in srgb, currentColor 66%, transparent)",
    FAINT: "color-mix(in srgb, currentColor 15%, transparent)",
}


class Explorer:
    """An interactive figure: controls, a picture, and a sentence that describes the picture.

    Parameters
    ----------
    view : callable
        Takes each control's value by name, and returns the `View` to show.
    alt : str
        A description for readers who cannot see the picture.
    **controls : Control
        The sliders and buttons, named as the arguments of `view`.
    """

    def __init__(self, view: Callable[..., View], *, alt: str, **controls: Control) -> None:
        self._view, self.alt, self.controls = view, alt, controls

    def at(self, **values: Any) -> View:
        """Return the view with the named controls at these values, and the rest at their start."""
        return self._view(**{name: c.start for name, c in self.controls.items()} | values)

    def still(self) -> Picture:
        """Return the starting view as a static image."""
        with course_style():
            figure = draw(self.at().panels)
            FigureCanvasAgg(figure).draw()
        return Picture(figure, self.alt)

    def __repr__(self) -> str:
        return f"<Explorer: {self.at().sentence}>"

    def _repr_mimebundle_(self, **_: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        bundle, metadata = self.still()._repr_mimebundle_()
        controls = "".join(control.html(name) for name, control in self.controls.items())
        html = scripted(
            still=f"{bundle['text/html']}<p>{escape(self.at().sentence)}</p><p><i>This is a still "
            "picture. To move it, run the notebook in Jupyter as far as this cell.</i></p>",
            live=f'<form class="ba-explorer" autocomplete="off"><div class="ba-controls">{controls}'
            '<p role="status"></p></div><div class="ba-picture" role="img" '
            f'aria-label="{escape(self.alt)}"></div></form>',
            files=[_PAGE / name for name in ("explorer.css", "drawing.js", "explorer.js")],
            call=f"explore(root, {as_literal(self._data())})",
        )
        return {**bundle, "text/html": html, "text/plain": repr(self)}, metadata

    def _data(self) -> dict[str, Any]:
        """Return what the page's script needs: the controls, and the view at every setting."""
        views = {}
        for setting in product(*(enumerate(c.stops) for c in self.controls.values())):
            stops, values = zip(*setting, strict=True)
            panels, sentence = self._view(**dict(zip(self.controls, values, strict=True)))
            views[stops] = panels, tuple(sentence.split(" "))  # Unchanging words are stored once.
        return {
            "controls": [
                {"name": name, "texts": [*control.stops.values()]}
                for name, control in self.controls.items()
            ],
            "views": tabulate(views, tuple(range(len(self.controls)))),
            "themed": _THEMED,
        }
