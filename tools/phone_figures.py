"""Laying out each lesson's figures again for a phone, with their panels stacked.

tools/notebooks.py loads this into the kernel that runs a lesson. The pictures are saved beside the
site's other files, so the notebooks do not grow, and a learner's Jupyter draws each figure once.
"""

from __future__ import annotations

import base64
import copy
import math
import textwrap
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.text import Annotation, Text
from matplotlib.transforms import blended_transform_factory, offset_copy

from course_lib.plots.figures import PAGE_DPI, Picture, draw
from course_lib.plots.style import course_style
from tools.site.figures import PHONE_WIDTH, phone_file

_WIDTH = PHONE_WIDTH / PAGE_DPI  # Lengths are in inches, unless they say otherwise.
_TALLEST_PANEL, _LINE_HEIGHT = 3.6, 0.19
_THUMBNAIL_WIDTH = 1.5  # Panels that are narrower than this go three to a row.
_TITLE_CHARACTERS = 36
_SMALL_FONT = 8.5  # In points, which is 11.3 pixels.


def for_phone(wide: Figure) -> Figure:
    """Return a copy of a drawn figure that fits a phone without being scaled down."""
    figure = copy.deepcopy(wide)
    FigureCanvasAgg(figure)
    with course_style():
        for text in figure.findobj(Text):
            if isinstance(text, Annotation) or float(text.get_fontsize()) < _SMALL_FONT:
                text.set_fontsize(_SMALL_FONT)
        height = _wrap_title(figure) + _stack_panels(figure)
        for ax in figure.axes:
            ax.tick_params(labelsize=_SMALL_FONT)
            height += _wrap_legend(ax)
        figure.set_size_inches(_WIDTH, height)
        draw(figure)
        for ax in figure.axes:
            _shrink_crowded_markers(ax)
        draw(figure)
    return figure


def _wrap_title(figure: Figure) -> float:
    """Break the title into lines, and return their height."""
    lines = textwrap.wrap(figure.get_suptitle(), _TITLE_CHARACTERS)
    if lines:
        figure.texts[0].set_text("\n".join(lines))
    return _LINE_HEIGHT * len(lines)


def _stack_panels(figure: Figure) -> float:
    """Put the panels one below another, and return their height."""
    width, height = figure.get_size_inches()
    columns = 3 if width / len(figure.axes) < _THUMBNAIL_WIDTH else 1
    rows = math.ceil(len(figure.axes) / columns)
    grid = figure.add_gridspec(rows, columns)
    for n, ax in enumerate(figure.axes):
        ax.set_subplotspec(grid[n])
    if columns == 1 and figure.axes[0].get_aspect() != "auto":  # It gets lower as it narrows.
        height *= 1.4 * _WIDTH / width
    return rows * min(height - 0.3, _TALLEST_PANEL)


def _wrap_legend(ax: Axes) -> float:
    """Put the legend below its panel in as many columns as fit, and return the height added."""
    if not (old := ax.get_legend()):
        return 0
    figure: Any = ax.figure
    entries: Any = (old.legend_handles, [text.get_text() for text in old.texts])
    labels = ax.xaxis.get_tightbbox() if ax.axison else None
    drop = max(0, ax.bbox.y0 - labels.y0) / figure.dpi if labels else 0
    below = blended_transform_factory(
        figure.transFigure, offset_copy(ax.transAxes, figure, y=-drop)
    )
    place: Any = {"loc": "upper center", "bbox_to_anchor": (0.5, 0), "bbox_transform": below}
    for columns in range(len(old.texts), 0, -1):
        new = ax.legend(*entries, ncols=columns, frameon=False, columnspacing=1, **place)
        if new.get_window_extent().width / figure.dpi < 0.92 * _WIDTH:
            break
    return _LINE_HEIGHT * (math.ceil(len(old.texts) / columns) - 1)


def _shrink_crowded_markers(ax: Axes) -> None:
    """Shrink markers that would touch their neighbours, by at most half."""
    for line in ax.lines:
        x = np.unique(line.get_transform().transform(line.get_xydata())[:, 0])
        if line.get_linestyle() == "None" and len(x) > 1:
            size, gap = line.get_markersize(), np.diff(x).min() * 72 / ax.figure.dpi
            line.set_markersize(np.clip(0.85 * gap, size / 2, size))


def load_ipython_extension(_: Any) -> None:
    """Save a phone's version of each figure that the kernel displays."""
    bundle_of = Picture._repr_mimebundle_

    def save_too(picture: Picture, **options: Any) -> tuple[dict[str, str], dict[str, Any]]:
        bundle, metadata = bundle_of(picture, **options)
        if picture.figure.get_layout_engine():  # An explorer has none: its script lays it out.
            narrow, _ = bundle_of(Picture(for_phone(picture.figure), picture.alt))
            phone_file(bundle["image/png"]).write_bytes(base64.b64decode(narrow["image/png"]))
        return bundle, metadata

    Picture._repr_mimebundle_ = save_too  # type: ignore[method-assign, assignment]
