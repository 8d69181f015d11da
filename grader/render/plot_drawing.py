"""Draws a plot with matplotlib. Importing this module is what costs the time."""

import io
import math
import re
import threading
import warnings
from collections.abc import Iterator
from functools import lru_cache
from typing import Any, Literal

import matplotlib.style
from matplotlib.axes import Axes
from matplotlib.cbook import is_math_text
from matplotlib.figure import Figure
from matplotlib.font_manager import findfont, get_font
from matplotlib.lines import Line2D
from matplotlib.mathtext import MathTextParser

from grader.answers.fields import fault
from grader.render.plot import Plot, Point, Scale

_INK = "#1a1a1a"
_FONT = "DejaVu Sans"
# Colours that colour-blind readers can tell apart, and dashes for print without colour.
_STROKES: tuple[tuple[str, Any], ...] = (
    ("#0072b2", "solid"),
    ("#d55e00", (0, (4, 1.6))),
    ("#007a58", (0, (1, 1.2))),
    ("#a8508a", (0, (5, 1.4, 1, 1.4))),
    ("#8a6d00", (0, (9, 2))),
    ("#555555", (0, (4, 1.2, 1, 1.2, 1, 1.2))),
    ("#3d9ad1", (0, (2, 3))),
    ("#5b3a9e", (0, (7, 1.2, 2.5, 1.2))),
)
_STYLE = {
    "axes.formatter.useoffset": False,
    "axes.grid": True,
    "axes.spines.right": False,
    "axes.spines.top": False,
    "font.family": _FONT,
    "font.size": 10,
    "grid.color": "#dddddd",
    "grid.linewidth": 0.6,
    "lines.linewidth": 2,
    # Simplifying would leave a snapped curve with visible corners.
    "path.simplify": False,
    # Without it, ids are random.
    "svg.hashsalt": "plot",
}
# In inches. They are fixed, because measuring a layout takes as long as drawing it.
_WIDTH, _FRAME_HEIGHT, _LEFT, _RIGHT, _BOTTOM, _LEGEND_ROW = 5.6, 2.5, 0.8, 0.2, 0.55, 0.24
_CORNERS = ((-1, 1), (1, -1), (1, 1), (-1, -1))
# matplotlib's settings and its parser of maths are shared by all threads.
_LOCK = threading.Lock()
_PARSER = MathTextParser("path")


@lru_cache(maxsize=512)
def draw(plot: Plot, format: Literal["svg", "png"]) -> bytes:
    """The same plot always gives the same bytes, whatever the user's matplotlibrc says."""
    with _LOCK, matplotlib.style.context(["default", _STYLE]), warnings.catch_warnings():
        labels = list(_labels(plot))
        for label in labels:
            _check_maths(label)
        font = get_font(findfont(_FONT))
        if not all(font.get_char_index(ord(letter)) for letter in "".join(labels)):
            # Left as text, these are drawn in one of the reader's own fonts.
            matplotlib.rcParams["svg.fonttype"] = "none"
            warnings.filterwarnings("ignore", "Glyph|Matplotlib currently does not support")
        unsigned = {"Creator": None, "Date": None} if format == "svg" else {"Software": None}
        out = io.BytesIO()
        _figure(plot).savefig(out, format=format, dpi=120, metadata=unsigned)
        return out.getvalue()


def _labels(plot: Plot) -> Iterator[str]:
    yield from (plot.x.label, plot.y.label)
    yield from (label for label, _ in (*plot.curves, *plot.points))
    if plot.secant:
        yield plot.secant.label


def _check_maths(label: str) -> None:
    if is_math_text(label):
        try:
            _PARSER.parse(str(label))
        except ValueError as error:
            cause = str(error).strip().splitlines()[-1].split("(at char")[0].strip()
            advice = "Plots know only the common LaTeX commands."
            raise fault(label, f"The label '{label}' cannot be drawn ({cause}). {advice}") from None


def _figure(plot: Plot) -> Figure:
    named = [line.label for line in (*plot.curves, plot.secant) if line and line.label]
    widths = [_length(label) + 9 for label in named]
    columns = max(1, len(named) if sum(widths) <= 62 else 62 // max(widths))
    height = _BOTTOM + _FRAME_HEIGHT + 0.15 + _LEGEND_ROW * math.ceil(len(named) / columns)
    # Opaque white, so that it reads the same on a dark page.
    figure = Figure(figsize=(_WIDTH, height), facecolor="white")
    across = (_WIDTH - _LEFT - _RIGHT) / _WIDTH
    axes = figure.add_axes((_LEFT / _WIDTH, _BOTTOM / height, across, _FRAME_HEIGHT / height))
    _frame(axes, plot.x, plot.y)
    lines = [line for line in _lines(axes, plot) if line[1]]
    if lines:
        axes.legend(
            *zip(*lines, strict=True),
            loc="lower center",
            bbox_to_anchor=(0.5, 1),
            ncols=columns,
            frameon=False,
            borderaxespad=0.2,
            columnspacing=1.4,
            handlelength=3,
        )
    for label, point in plot.points:
        _mark(axes, label, point, plot)
    return figure


def _frame(axes: Axes, x: Scale, y: Scale) -> None:
    # The margin keeps a curve that runs along an end clear of the frame.
    axes.set_xlim(x.low - x.span / 100, x.high + x.span / 100)
    axes.set_ylim(y.low - y.span / 25, y.high + y.span / 25)
    axes.set_xlabel(x.label)
    axes.set_ylabel(y.label)
    axes.ticklabel_format(scilimits=(-3, 5))
    for scale, line in ((x, axes.axvline), (y, axes.axhline)):
        if scale.low <= 0 <= scale.high:
            line(0, color="#888888", linewidth=0.8, zorder=1.8)


def _lines(axes: Axes, plot: Plot) -> Iterator[tuple[Line2D, str]]:
    gap = (math.nan, math.nan)
    for curve, (colour, dashes) in zip(plot.curves, _STROKES, strict=False):
        run = [point for piece in curve.pieces for point in (*piece, gap)]
        yield axes.plot(*zip(*run, strict=True), color=colour, linestyle=dashes)[0], curve.label
    if secant := plot.secant:
        dots = zip(*secant.through, strict=True)
        axes.plot(*dots, "o", color=_INK, markerfacecolor="white", markersize=4.5, zorder=4)
        line = axes.plot(*zip(*secant.ends, strict=True), color=_INK, linewidth=1.1)[0]
        yield line, secant.label


def _mark(axes: Axes, label: str, point: Point, plot: Plot) -> None:
    axes.plot(*point, "o", color=_INK, markeredgecolor="white", markersize=7, zorder=5)
    across, up = min(_CORNERS, key=lambda corner: _clutter(corner, label, point, plot))
    axes.annotate(
        label,
        point,
        xytext=(5 * across, 5 * up),
        textcoords="offset points",
        ha="left" if across > 0 else "right",
        va="bottom" if up > 0 else "top",
        bbox={"facecolor": "white", "edgecolor": "none", "alpha": 0.8, "pad": 1},
        annotation_clip=False,
    )


def _clutter(corner: tuple[int, int], label: str, point: Point, plot: Plot) -> tuple[bool, int]:
    """Whether a label on this side of its point leaves the frame, and how much it covers."""
    x, y = plot.x.share(point[0]), plot.y.share(point[1])
    # The label's size, as shares of the frame.
    width, height = corner[0] * (_length(label) + 1) / 55, corner[1] * 0.1
    drawn = [at for curve in plot.curves for piece in curve.pieces for at in piece]
    covered = sum(
        0.1 < (plot.x.share(at[0]) - x) / width < 1 and 0.2 < (plot.y.share(at[1]) - y) / height < 1
        for at in (*drawn, *(other for _, other in plot.points))
    )
    return not (-0.01 < x + width < 1.04 and -0.04 < y + height < 1.06), covered


def _length(label: str) -> int:
    """Roughly how many letters wide a label is."""
    return len(re.sub(r"\\[A-Za-z]+", "xx", re.sub(r"[${}^_]", "", label)))
