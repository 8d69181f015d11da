"""Ink on the axes, column by column, so that the order and direction of strokes do not matter.

Here and in the features, a point is a share of each axis: (0, 0) is the bottom left corner.
"""

import math
from collections.abc import Iterable, Sequence
from itertools import pairwise

from grader.answers.axes import Point

# The lowest and the highest of some ink.
Span = tuple[float, float]

COLUMNS = 100
# Ink a little above or below the axes still counts.
_BOTTOM, _TOP = -0.06, 1.06
# The nearest ink is looked for this far to each side.
_REACH = 0.25


def column_of(across: float) -> int:
    return min(max(round(across * COLUMNS), 0), COLUMNS)


class Trace:
    def __init__(self, strokes: Sequence[Sequence[Point]]) -> None:
        self.strokes = strokes
        # A span for each line that crosses a column.
        self.passes: dict[int, list[Span]] = {}
        for stroke in strokes:
            for start, end in pairwise(stroke):
                self._add(*((start, end) if start <= end else (end, start)))
        self.passes = {column: _merged(each) for column, each in self.passes.items()}
        self.spans = {column: (each[0][0], each[-1][1]) for column, each in self.passes.items()}
        self.heights = {column: (low + high) / 2 for column, (low, high) in self.spans.items()}

    def _add(self, start: Point, end: Point) -> None:
        (left, first), (right, last) = start, end
        left, right = left * COLUMNS, right * COLUMNS
        slope = (last - first) / (right - left) if right > left else 0
        for column in range(max(round(left), 0), min(round(right), COLUMNS) + 1):
            low = first if left >= column - 0.5 else first + slope * (column - 0.5 - left)
            high = last if right <= column + 0.5 else first + slope * (column + 0.5 - left)
            if low > high:
                low, high = high, low
            if high >= _BOTTOM and low <= _TOP:
                inside = low if low > _BOTTOM else _BOTTOM, high if high < _TOP else _TOP
                self.passes.setdefault(column, []).append(inside)

    def nearest(self, point: Point) -> tuple[float, Point]:
        """The distance to the nearest ink, and where that is. Infinite if none is in reach."""
        across, up = point
        own, least, best = column_of(across), math.inf, point
        for away in range(round(_REACH * COLUMNS) + 1):
            if away > least * COLUMNS + 1:
                break
            for column in {own - away, own + away}:
                for low, high in self.passes.get(column, ()):
                    ink = column / COLUMNS, min(max(up, low), high)
                    if (distance := math.dist(point, ink)) < least:
                        least, best = distance, ink
        return least, best

    def is_near(self, point: Point, reach: float) -> bool:
        across, up = point
        own = column_of(across)
        for away in range(round(reach * COLUMNS) + 1):
            for column in (own - away, own + away):
                for low, high in self.passes.get(column, ()):
                    gap = low - up if up < low else up - high if up > high else 0
                    if math.hypot(column / COLUMNS - across, gap) <= reach:
                        return True
        return False

    def between(self, left: float, right: float) -> list[Point]:
        """The middle of the ink in each column that has any."""
        columns = range(column_of(left), column_of(right) + 1)
        return [(at / COLUMNS, self.heights[at]) for at in columns if at in self.heights]

    def doubled_share(self) -> float:
        """The share of its columns that hold two lines well apart."""
        doubled = sum(
            any(upper[0] - lower[1] > 0.12 for lower, upper in pairwise(passes))
            for passes in self.passes.values()
        )
        return doubled / len(self.passes)


def _merged(passes: Iterable[Span]) -> list[Span]:
    """From the bottom up, with those that touch as one."""
    merged: list[Span] = []
    for low, high in sorted(passes):
        if not merged or low > merged[-1][1] + 1e-9:
            merged.append((low, high))
        elif high > merged[-1][1]:
            merged[-1] = merged[-1][0], high
    return merged


def turns(points: Sequence[Point], least: float) -> list[int]:
    """The indexes of the peaks and troughs that stand out by `least` on both sides."""
    found, direction, low, high = [], 0, 0, 0
    for at, (_, up) in enumerate(points):
        high = at if up > points[high][1] else high
        low = at if up < points[low][1] else low
        if direction >= 0 and points[high][1] - up > least:
            found += [high] if direction else []
            direction, low = -1, at
        elif direction <= 0 and up - points[low][1] > least:
            found += [low] if direction else []
            direction, high = 1, at
    return found


def offset(point: Point, start: Point, end: Point) -> float:
    """How far a point is above the line from `start` to `end`, at right angles to it."""
    run, rise = end[0] - start[0], end[1] - start[1]
    cross = run * (point[1] - start[1]) - rise * (point[0] - start[0])
    return cross / (math.hypot(run, rise) or 1)


def farthest(points: Sequence[Point]) -> tuple[int, float]:
    """The index and offset of the point farthest from the line between the two ends."""
    offsets = [offset(point, points[0], points[-1]) for point in points]
    most = max(offsets, key=abs)
    return offsets.index(most), most
