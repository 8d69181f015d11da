"""The features that a sketch can have, each with its test.

Distances are shares of the axes. Advice names no value, so it does not give the key away.
"""

from collections.abc import Callable, Sequence
from itertools import accumulate, islice
from typing import NamedTuple

from grader.answers.axes import Point
from grader.answers.sketch.trace import COLUMNS, Trace, column_of, offset

# How far a sketch may be from a landmark, and from the rest of the curve.
NEAR, ROUGHLY = 0.045, 0.085
# A hand may go this far against the trend.
_WOBBLE = 0.07
# Sharpness is measured this many columns to each side.
_ARM = 6


class Feature(NamedTuple):
    code: str
    advice: str
    is_met: Callable[[Trace], bool]


def _where(across: float) -> str:
    if 0.36 <= across <= 0.64:
        return "in the middle"
    return "on the left" if across < 0.5 else "on the right"


def through(point: Point, code: str, what: str, within: float = NEAR) -> Feature:
    return Feature(code, f"Check where {what}.", lambda ink: ink.is_near(point, within))


def trend(key: Sequence[Point]) -> Feature:
    left, right, rise = key[0][0], key[-1][0], key[-1][1] - key[0][1]

    def is_met(ink: Trace) -> bool:
        heights = [up if rise > 0 else -up for _, up in ink.between(left, right)]
        if len(heights) < len(key) / 2:
            return False
        setback = max(top - up for top, up in zip(accumulate(heights, max), heights, strict=True))
        return heights[-1] - heights[0] > 0.25 * abs(rise) and setback < _WOBBLE

    advice = f"Check whether the curve rises or falls {_where((left + right) / 2)}."
    return Feature("direction", advice, is_met)


def level(key: Sequence[Point]) -> list[Feature]:
    """That it is flat here, and at the right height."""
    left, right = key[0][0], key[-1][0]
    heights = {column_of(across): up for across, up in key}

    def errors(ink: Trace) -> list[float]:
        drawn = ink.heights
        off = sorted(drawn[at] - up for at, up in heights.items() if at in drawn)
        # Without the extremes, which may belong to a neighbouring step.
        return off[2:-2]

    def is_flat(ink: Trace) -> bool:
        return len(off := errors(ink)) > len(key) / 5 and off[-1] - off[0] < _WOBBLE

    def is_level(ink: Trace) -> bool:
        return len(off := errors(ink)) > len(key) / 5 and abs(off[len(off) // 2]) <= NEAR

    where = _where((left + right) / 2)
    return [
        Feature("flat", f"Check how steep the curve is {where}.", is_flat),
        Feature("level", f"Check the height that the curve settles at {where}.", is_level),
    ]


def turn(key: Trace, point: Point, left: float, right: float, sign: int) -> Feature:
    """A peak, or with a `sign` of -1 a trough, that is the only one from `left` to `right`."""

    def summit(ink: Trace) -> Point | None:
        if not (points := ink.between(left, right)):
            return None
        top = max(sign * up for _, up in points)
        # The middle of the whole cap, since wobble moves the very highest point a long way.
        weights = [(across, max(sign * up - top + 0.08, 0)) for across, up in points]
        middle = sum(across * weight for across, weight in weights)
        return middle / sum(weight for _, weight in weights), sign * top

    def is_met(ink: Trace) -> bool:
        drawn, true = summit(ink), summit(key)
        if not drawn or not true:
            return False
        return abs(drawn[0] - true[0]) <= NEAR and abs(drawn[1] - true[1]) <= 1.2 * NEAR

    advice = f"Check where the curve turns {_where(point[0])}, and its height there."
    return Feature("turn", advice, is_met)


def bend(start: Point, apex: Point, end: Point) -> Feature:
    """That it curves the same way as the key, or is straight where the key is."""
    depth = offset(apex, start, end)

    def is_met(ink: Trace) -> bool:
        distances, points = zip(*map(ink.nearest, (apex, start, end)), strict=True)
        if max(distances) > 0.25:
            return False
        drawn = offset(*points)
        return drawn / depth > 0.25 if abs(depth) > 0.01 else abs(drawn) < 1.2 * NEAR

    return Feature("bend", f"Check how the curve bends {_where(apex[0])}.", is_met)


def _sharpness(ink: Trace, across: float, sign: int) -> float:
    """The greatest change of slope near here: upwards, or with a `sign` of -1 downwards."""
    at, heights = column_of(across), ink.heights
    changes = (
        sign * (heights[mid - _ARM] - 2 * heights[mid] + heights[mid + _ARM]) * COLUMNS / _ARM
        for mid in range(at - 4, at + 5)
        if mid - _ARM in heights and mid in heights and mid + _ARM in heights
    )
    return max(changes, default=0)


def corner(key: Trace, point: Point, sign: int) -> Feature:
    # Wobble would hide the sharpness of a slight corner.
    least = 0.55 * _sharpness(key, point[0], sign) - 0.2

    def is_met(ink: Trace) -> bool:
        return ink.is_near(point, 1.2 * NEAR) and _sharpness(ink, point[0], sign) >= least

    advice = f"Check where the slope changes {_where(point[0])}, and how suddenly."
    return Feature("corner", advice, is_met)


def smooth(key: Trace, point: Point, change: float) -> Feature:
    """That a bend, over which the slope changes by `change`, is not drawn as one corner."""
    sign = 1 if change > 0 else -1
    most = max(_sharpness(key, point[0], sign) + 0.8, 0.7 * abs(change))
    advice = f"Check how suddenly the slope changes {_where(point[0])}."
    return Feature("smooth", advice, lambda ink: _sharpness(ink, point[0], sign) <= most)


def jump(before: Point, after: Point) -> Feature:
    """A riser between the two sides is allowed, since that is how many people draw a step."""

    def is_met(ink: Trace) -> bool:
        return ink.is_near(before, 1.4 * NEAR) and ink.is_near(after, 1.4 * NEAR)

    advice = f"Check whether the curve is continuous {_where(before[0])}, and where."
    return Feature("jump", advice, is_met)


def pole(across: float, exits: Sequence[Point]) -> Feature:
    """`exits` are where the key leaves the axes on its way to infinity."""
    opposite = len({up > 0.5 for _, up in exits}) > 1

    def is_joined(stroke: Sequence[Point]) -> bool:
        near = [up for at, up in stroke if abs(at - across) < 0.1]
        return bool(near) and max(near) - min(near) > 0.7

    def is_met(ink: Trace) -> bool:
        joined = opposite and any(map(is_joined, ink.strokes))
        return not joined and all(ink.is_near(point, 0.2) for point in exits)

    advice = f"Check what the curve does near any point {_where(across)} where it has no value."
    return Feature("asymptote", advice, is_met)


def covers(key: Trace) -> Feature:
    def is_met(ink: Trace) -> bool:
        near = {at + step for at in ink.spans for step in range(-3, 4)}
        return len(near & key.spans.keys()) >= 0.85 * len(key.spans)

    return Feature("incomplete", "Draw the curve across the whole of its range.", is_met)


def follows(key: Trace, left: float, right: float) -> Feature:
    """That no ink from `left` to `right` is far from the key."""

    def is_met(ink: Trace) -> bool:
        strays = (
            at
            for at in range(column_of(left), column_of(right) + 1)
            if not all(key.is_near((at / COLUMNS, up), ROUGHLY) for up in ink.spans.get(at, ()))
        )
        # A pen often hooks as it lands or lifts, so two columns may stray.
        return len(list(islice(strays, 3))) < 3

    advice = f"Work out a value or two {_where((left + right) / 2)}, and compare your curve."
    return Feature("off-course", advice, is_met)
