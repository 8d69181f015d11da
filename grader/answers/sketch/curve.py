"""The key's function as it appears on the axes."""

import math
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from grader.answers.axes import Function, Point, Scale, sample, unbroken
from grader.answers.sketch.trace import farthest

_HALVINGS = 30
# A curve that runs along the top or the bottom is still on the axes.
_EDGE = 0.005


class KeyCurve(NamedTuple):
    """In shares of the axes."""

    # Unbroken stretches, each followed right up to its break.
    pieces: tuple[tuple[Point, ...], ...]
    # The parts of those that lie on the axes.
    visible: tuple[tuple[Point, ...], ...]
    origin: Point


def is_visible(point: Point) -> bool:
    return -_EDGE <= point[1] <= 1 + _EDGE


def curve_of(source: str, function: Function, x: Scale, y: Scale) -> KeyCurve:
    samples = sample(source, function, x)
    places = {across: at for at, (across, _) in enumerate(samples)}
    width, height = x.span, y.span
    pieces = []
    for run in unbroken(samples, y):
        first, last = places[run[0][0]], places[run[-1][0]]
        start = _towards_break(function, run[0], samples[first - 1]) if first else []
        end = _towards_break(function, run[-1], samples[last + 1]) if samples[last + 1 :] else []
        points = (*start[::-1], *run, *end)
        whole = [((across - x.low) / width, (up - y.low) / height) for across, up in points]
        # A value that stands alone, such as sign(0), cannot be drawn as a curve.
        if whole[-1][0] - whole[0][0] > 1e-4:
            pieces.append(tuple(whole))
    visible = tuple(tuple(run) for piece in pieces for run in _on_axes(piece))
    return KeyCurve(tuple(pieces), visible, (x.share(0), y.share(0)))


def _towards_break(function: Function, last: Point, beyond: Point) -> list[Point]:
    """Points ever nearer to the jump, pole or end of the domain that lies between two samples."""
    points = []
    for _ in range(_HALVINGS):
        middle = (last[0] + beyond[0]) / 2
        up = function(middle)
        if not abs(up) < 1e100 or abs(up - beyond[1]) < abs(up - last[1]):
            beyond = middle, up if abs(up) < 1e100 else math.nan
        else:
            points.append(last := (middle, up))
    return points


def _on_axes(piece: Sequence[Point]) -> Iterator[list[Point]]:
    shown = list(map(is_visible, piece))
    for visible, group in groupby(range(len(piece)), shown.__getitem__):
        if visible:
            indexes = list(group)
            first, last = indexes[0], indexes[-1]
            start = [_exit(piece[first], piece[first - 1])] if first else []
            end = [_exit(piece[last], piece[last + 1])] if last + 1 < len(piece) else []
            if len(run := [*start, *piece[first : last + 1], *end]) > 1:
                yield run


def _exit(inside: Point, outside: Point) -> Point:
    edge = 1 + _EDGE if outside[1] > 1 else -_EDGE
    share = (edge - inside[1]) / (outside[1] - inside[1])
    return inside[0] + share * (outside[0] - inside[0]), edge


def simplified(run: Sequence[Point]) -> list[Point]:
    """Fewer points that look the same."""
    at, away = farthest(run)
    if abs(away) < 0.002:
        return [run[0], run[-1]]
    return simplified(run[: at + 1])[:-1] + simplified(run[at:])
