"""Stands in for matplotlib.pyplot. Any other function is passed on to the current Axes."""

from __future__ import annotations

from typing import Any

import numpy as np
from IPython.display import display

from . import Ignored
from .axes import Axes
from .figures import Figure, Picture

rcParams = style = tight_layout = Ignored()
_open: list[Figure] = []


def figure(*_: Any, **__: Any) -> Figure:
    return subplots()[0]


def subplots(nrows: int = 1, ncols: int = 1, **_: Any) -> tuple[Figure, Any]:
    _open.append(canvas := Figure(nrows * ncols))
    grid = np.array(canvas.axes, dtype=object).reshape(nrows, ncols)
    return canvas, grid.item() if grid.size == 1 else grid.squeeze()


def gcf() -> Figure:
    return _open[-1] if _open else figure()


def gca(*_: Any, **__: Any) -> Axes:
    return gcf().axes[-1]


axes = subplot = gca


def get_fignums() -> list[int]:
    return [id(canvas) for canvas in _open]


def close(which: object = None) -> None:
    which = _open[-1] if which is None and _open else which
    _open[:] = [canvas for canvas in _open if which not in ("all", canvas, id(canvas))]


def show(*_: Any, **__: Any) -> None:
    while _open:
        ax = (canvas := _open.pop(0)).axes[0]
        alt = f"Your plot of {ax.get_ylabel() or 'y'} against {ax.get_xlabel() or 'x'}."
        display(Picture(canvas, alt))


def __getattr__(name: str) -> Any:
    if name.startswith("_"):
        raise AttributeError(name)
    is_setting = name in ("title", "xlabel", "ylabel", "xlim", "ylim", "xticks", "yticks")
    method = f"set_{name}" if is_setting else name
    return lambda *arguments, **options: getattr(gca(), method)(*arguments, **options)
