"""An Axes that records what is plotted on it."""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import Ignored

_SHORT_NAMES = {"c": "color", "ls": "linestyle", "lw": "linewidth", "ds": "drawstyle"}
_COLOURS = {"b": "blue", "g": "green", "r": "red", "c": "teal", "m": "purple", "k": "black"}
_SETTINGS = ("title", "xlabel", "ylabel", "xlim", "ylim", "xscale", "xticks")
_APPEARANCE = re.compile(
    r"set_\w+|get_figure|grid|legend|axis|axison|[xy]axis|spines|margins|trans\w+|\w+_params"
    r"|minorticks_on|annotate|text|fill_between"
)


@dataclass(eq=False, repr=False)
class Line:
    """A series of points, with matplotlib's keywords for its style."""

    axes: Axes
    points: Any
    style: dict[str, Any]

    def get_xydata(self) -> Any:
        return self.points

    def get_marker(self) -> str:
        return str(self.style.get("marker") or "")

    def set(self, data: Any = None, **style: Any) -> None:
        self.points = self.points if data is None else _points(*data)
        self.style |= style

    def __repr__(self) -> str:
        return f"<Line of {len(self.points)} points>"


class Axes:
    """The part of matplotlib's Axes that draws lines and points."""

    collections = ()

    def __init__(self) -> None:
        self.axes = self
        self.lines: list[Line] = []
        self.guides: list[Line] = []  # Their NaN coordinates stand for the edges of the Axes.
        self.settings: dict[str, Any] = {}

    def plot(self, *series: Any, **style: Any) -> list[Line]:
        """Draw each of the groups `y`, `x, y` or `x, y, format`."""
        style = {_SHORT_NAMES.get(name, name): value for name, value in style.items()}
        waiting, lines = [*series], []
        while waiting:
            y = waiting.pop(0)
            has_x = waiting and not isinstance(waiting[0], str)
            x, y = (y, waiting.pop(0)) if has_x else (np.arange(np.size(y)), y)
            short = waiting.pop(0) if waiting and isinstance(waiting[0], str) else ""
            lines.append(Line(self, _points(x, y), _parse_format(short) | style))
        self.lines += lines
        return lines

    def scatter(self, x: ArrayLike, y: ArrayLike, *_: Any, **style: Any) -> Line:
        return self.plot(x, y, "o", **style)[0]

    def step(self, *series: Any, where: str = "pre", **style: Any) -> list[Line]:
        return self.plot(*series, drawstyle=f"steps-{where}", **style)

    def axvspan(self, xmin: float, xmax: float, **style: Any) -> None:
        self.guides.append(Line(self, _points([xmin, xmax], [np.nan] * 2), style))

    def axvline(self, x: float = 0, **style: Any) -> None:
        self.axvspan(x, x, **style)

    def axhline(self, y: float = 0, **style: Any) -> None:
        self.guides.append(Line(self, _points([np.nan] * 2, [y, y]), style))

    def set(self, **settings: Any) -> None:
        for name, value in settings.items():
            getattr(self, f"set_{name}")(value)

    def get_xlabel(self) -> str:
        return str(self.settings.get("xlabel", [""])[0])

    def get_ylabel(self) -> str:
        return str(self.settings.get("ylabel", [""])[0])

    def get_xlim(self) -> tuple[float, float]:
        return self._limits("xlim", 0)

    def get_ylim(self) -> tuple[float, float]:
        return self._limits("ylim", 1)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("set_") and name[4:] in _SETTINGS:
            return partial(self._store, name[4:])
        if _APPEARANCE.fullmatch(name):
            return Ignored()
        raise AttributeError(
            f"This site's Axes has no {name}. It can draw with plot, scatter and step. For the "
            "whole of matplotlib, download the sheet and open it in Jupyter."
        )

    def __repr__(self) -> str:
        return "<Axes>"

    def _store(self, name: str, *values: Any, **_: Any) -> None:
        if values:
            self.settings[name] = values

    def _limits(self, name: str, column: int) -> tuple[float, float]:
        """Return the limits that were set or, failing that, the data's range with a margin."""
        given = np.array(self.settings.get(name, ()), dtype=float).ravel()
        if len(given) == 2 and np.isfinite(given).all() and given[0] != given[1]:
            return given[0], given[1]
        values = np.concatenate([[], *(line.points[:, column] for line in self.lines)])
        values = values[np.isfinite(values)]
        low, high = (values.min(), values.max()) if len(values) else (0, 1)
        margin = (high - low) / 20 or abs(high) / 20 or 0.05
        return low - margin, high + margin


def _points(x: Any, y: Any) -> Any:
    x, y = (np.ma.filled(np.ma.array(values, dtype=float), np.nan).ravel() for values in (x, y))
    if len(x) != len(y):
        raise ValueError(f"x and y must have the same length, but have {len(x)} and {len(y)}.")
    return np.column_stack([x, y])


def _parse_format(short: str) -> dict[str, str]:
    """Return the keywords that a format such as "ro--" stands for."""
    dash, marker = (re.search(part, short) for part in (r"--|-\.|-|:", r"(?<!-)\.|[o^vsdDx+*]"))
    colours = [_COLOURS[letter] for letter in short if letter in _COLOURS]
    style = {"color": colours[0]} if colours else {}
    if dash or marker:
        style |= {"linestyle": dash[0] if dash else "", "marker": marker[0] if marker else ""}
    return style
