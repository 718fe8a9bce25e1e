"""Drawing an Axes as an SVG picture that fits a phone."""

from __future__ import annotations

import base64
import textwrap
from collections.abc import Iterator
from html import escape
from typing import Any

import numpy as np

from course_lib.plots.style import FAINT, INK, MUTED, series_style

from .axes import Axes, Line

_WIDTH, _LEFT, _RIGHT, _TOP, _BOTTOM, _LINE_HEIGHT = 320, 58, 298, 28, 238, 17
_DASHES = {"--": "7 3", "-.": "7 3 1 3", ":": "2 3"}
_MAX_MARKERS = 5_000


def as_image(ax: Axes, alt: str) -> str:
    """Return an `<img>` element that embeds a drawing of the Axes."""
    drawn = [*ax.guides, *ax.lines]
    styles = _with_default_styles(drawn)
    marks = "".join(_mark(ax, line, style) for line, style in zip(drawn, styles, strict=True))
    named = [style for style in styles if style.get("label")]
    height = _BOTTOM + 46 + _LINE_HEIGHT * ((len(named) + 1) // 2)
    box = f"{_LEFT - 5} {_TOP - 5} {_RIGHT - _LEFT + 10} {_BOTTOM - _TOP + 10}".split()
    svg = (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {_WIDTH} {height}" fill="{INK}" '
        'font-family="sans-serif" font-size="12"><rect width="100%" height="100%" fill="white"/>'
        '<clipPath id="inside"><rect x="{}" y="{}" width="{}" height="{}"/></clipPath>'.format(*box)
        + "".join([*_frame(ax), f'<g clip-path="url(#inside)">{marks}</g>', *_legend(named)])
        + "</svg>"
    )
    source = f"data:image/svg+xml;base64,{base64.b64encode(svg.encode()).decode()}"
    return f'<img alt="{escape(alt)}" width="{_WIDTH}" style="max-width:100%" src="{source}">'


def _with_default_styles(lines: list[Line]) -> list[dict[str, Any]]:
    """Return each line's style. Those that name no colour take the course's, in turn."""
    styles, count = [], 0
    for line in lines:
        style = {"linestyle": "-", **line.style}
        if not isinstance(style.get("color"), str):
            style["color"], count = series_style(count)[0], count + 1
        if line in line.axes.guides and line.points[0, 0] < line.points[1, 0]:
            style["is_band"] = True
        styles.append(style)
    return styles


def _pixels(ax: Axes, x: Any, y: Any) -> tuple[Any, Any]:
    is_logit = ax.settings.get("xscale") == ("logit",)
    with np.errstate(all="ignore"):
        (low, high), x = (
            np.log(np.divide(p, np.subtract(1, p))) if is_logit else np.asarray(p)
            for p in (ax.get_xlim(), x)
        )
        bottom, top = ax.get_ylim()
        across, up = (x - low) / (high - low), (np.asarray(y) - bottom) / (top - bottom)
    return _LEFT + across * (_RIGHT - _LEFT), _BOTTOM - up * (_BOTTOM - _TOP)


def _frame(ax: Axes) -> Iterator[str]:
    """Yield the grid, the ticks' labels, the axes' labels and the title."""
    x_ticks, y_ticks = _round_ticks(*ax.get_xlim()), _round_ticks(*ax.get_ylim())
    if len(given := ax.settings.get("xticks", ())) == 2:
        x_ticks = dict(zip(*given, strict=True))
    across, up = _pixels(ax, [*x_ticks], [*y_ticks])
    for x, text in zip(across, x_ticks.values(), strict=True):
        yield f'<path d="M{x:.1f} {_TOP}V{_BOTTOM}" stroke="{FAINT}"/>'
        yield _text(x, _BOTTOM + 15, text, 'text-anchor="middle" font-size="11"')
    for y, text in zip(up, y_ticks.values(), strict=True):
        yield f'<path d="M{_LEFT} {y:.1f}H{_RIGHT}" stroke="{FAINT}"/>'
        yield _text(_LEFT - 5, y + 4, text, 'text-anchor="end" font-size="11"')
    yield f'<path d="M{_LEFT} {_TOP}V{_BOTTOM}H{_RIGHT}" fill="none" stroke="{MUTED}"/>'
    yield _text((_LEFT + _RIGHT) / 2, _BOTTOM + 33, ax.get_xlabel(), 'text-anchor="middle"')
    turned = 'text-anchor="middle" transform="rotate(-90)"'
    yield _text(-(_TOP + _BOTTOM) / 2, 15, ax.get_ylabel(), turned)
    title = textwrap.shorten(str(ax.settings.get("title", [""])[0]), 46, placeholder="…")
    yield _text(8, 16, title, 'font-weight="bold"')


def _round_ticks(*limits: float) -> dict[float, str]:
    low, high = sorted(limits)
    power = 10.0 ** np.floor(np.log10((high - low) / 6))
    step = next(n * power for n in (1, 2, 5, 10, 20) if (high - low) / (n * power) <= 6)
    ticks = np.arange(np.ceil(low / step), np.floor(high / step) + 1) * step + 0.0
    return {tick: f"{tick:.5g}" for tick in ticks}


def _mark(ax: Axes, line: Line, style: dict[str, Any]) -> str:
    x, y = _pixels(ax, *line.points.T)
    if line in ax.guides:
        x, y = np.where(np.isnan(x), [_LEFT, _RIGHT], x), np.where(np.isnan(y), [_TOP, _BOTTOM], y)
    return _shapes(x, y, style)


def _shapes(x: Any, y: Any, style: dict[str, Any]) -> str:
    """Return a band, or else a line and its markers. As in matplotlib, NaN leaves a gap."""
    colour, shapes = escape(style["color"]), []
    if style.get("is_band"):
        return f'<path d="M{x[0]} {y[0]}H{x[1]}V{y[1]}H{x[0]}z" fill="{colour}"/>'
    is_drawn = np.isfinite(x) & np.isfinite(y)
    if style["linestyle"] not in ("", "none", "None"):
        steps = {"steps-post": "H{0:.1f}V{1:.1f}", "steps-pre": "V{1:.1f}H{0:.1f}"}
        onward = steps.get(style.get("drawstyle", ""), "L{:.1f} {:.1f}")
        path = "".join(
            (onward if n and is_drawn[n - 1] else "M{:.1f} {:.1f}").format(x[n], y[n])
            for n in np.flatnonzero(is_drawn)
        )
        width, dashes = float(style.get("linewidth", 1.8)), _DASHES.get(style["linestyle"], "none")
        stroke = f'stroke="{colour}" stroke-width="{width}" stroke-dasharray="{dashes}"'
        shapes.append(f'<path d="{path}" fill="none" {stroke}/>')
    if marker := style.get("marker"):
        fill = escape(str(style.get("markerfacecolor", style["color"])))
        radius = 2 if marker == "." else 3.5
        circle = f"m-{radius} 0a{radius} {radius} 0 1 0 0-.01z"
        outline = "m0-6l6 6-6 6-6-6z" if marker in ("d", "D") else circle
        places = np.flatnonzero(is_drawn)[:_MAX_MARKERS]
        path = "".join(f"M{x[n]:.1f} {y[n]:.1f}{outline}" for n in places)
        shapes.append(f'<path d="{path}" fill="{fill}" stroke="{colour}"/>')
    return "".join(shapes)


def _legend(styles: list[dict[str, Any]]) -> Iterator[str]:
    for n, style in enumerate(styles):
        x, y = _LEFT + 125 * (n % 2), _BOTTOM + 50 + _LINE_HEIGHT * (n // 2)
        if style.get("is_band"):
            yield _shapes([x, x + 22], [y - 5, y + 5], style)
        else:
            yield _shapes(np.array([x, x + 22]), np.full(2, y), style | {"marker": ""})
            yield _shapes(np.array([x + 11]), np.array([y]), style)
        yield _text(x + 28, y + 4, style["label"])


def _text(x: float, y: float, text: object, attributes: str = "") -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" {attributes}>{escape(str(text))}</text>'
