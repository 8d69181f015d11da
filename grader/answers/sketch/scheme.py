"""Finds the features of a key's curve, and marks a drawing by them."""

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cached_property, lru_cache
from itertools import groupby, pairwise

from grader.answers.axes import Point
from grader.answers.sketch import features
from grader.answers.sketch.curve import KeyCurve, is_visible
from grader.answers.sketch.features import Feature
from grader.answers.sketch.trace import Trace, farthest, turns
from grader.core.results import Verdict, status_for

# Smaller rises, jumps and bends than this are too slight to ask of a hand.
_SLIGHT = 0.06
# Stretches are checked only this far from their ends, which a hand may misplace.
_INSET = 0.04
_FLAT_SLOPE = 0.15
_MOST_ADVICE = 3


class Scheme:
    """Each thing is worked out on first use, since a listed mistake seldom needs them all."""

    def __init__(self, curve: KeyCurve) -> None:
        self.curve = curve

    @cached_property
    def _key(self) -> Trace:
        return Trace(self.curve.visible)

    @cached_property
    def _points(self) -> list[Point]:
        return self._key.between(0, 1)

    @cached_property
    def height(self) -> float:
        return _height(self._points)

    @cached_property
    def turns(self) -> int:
        return len(turns(self._points, _SLIGHT))

    @cached_property
    def _features(self) -> list[Feature]:
        found = [*self._breaks()]
        for run in self.curve.visible:
            found += [*self._shape(run), *self._crossings(run)]
        return found + self._course()

    def _cheapest_first(self) -> Iterator[Feature]:
        """The same features, each found only when it is reached."""
        yield from self._breaks()
        for find in (self._crossings, self._shape):
            for run in self.curve.visible:
                yield from find(run)
        yield from self._course()

    def mark(self, ink: Trace) -> Verdict:
        verdicts = []
        for reading in _readings(ink):
            verdicts.append(self._verdict(reading))
            if verdicts[-1].status == "correct":
                break
        return max(verdicts, key=lambda each: each.earned)

    def fits(self, ink: Trace) -> bool:
        """Whether `mark` would give full marks. It stops at the first feature that is missed."""
        return any(
            all(feature.is_met(reading) for feature in self._cheapest_first())
            and features.covers(self._key).is_met(reading)
            and not self._refusal(reading)
            for reading in _readings(ink)
        )

    def _verdict(self, ink: Trace) -> Verdict:
        if refusal := self._refusal(ink):
            return refusal
        missed = [feature for feature in self._features if not feature.is_met(ink)]
        share = 1 - Fraction(len(missed), len(self._features))
        if not (cover := features.covers(self._key)).is_met(ink):
            missed.insert(0, cover)
            share *= Fraction(len(ink.spans.keys() & self._key.spans.keys()), len(self._key.spans))
        if not missed:
            return Verdict("correct")
        # Almost any curve has a few of the features, so the first two fifths earn nothing.
        credit = Fraction(max(math.floor((share * 5 - 2) / 3 * 10), 0), 10)
        advice = [*dict.fromkeys(feature.advice for feature in missed)][:_MOST_ADVICE]
        return Verdict(status_for(credit), " ".join(advice), missed[0].code, credit)

    def _refusal(self, ink: Trace) -> Verdict | None:
        """For drawings that would meet some features by chance."""
        if not (points := ink.between(0, 1)):
            return Verdict("incorrect", "Nothing is drawn within the axes.", "off-axes")
        if ink.doubled_share() > 1 / 3:
            message = "A function has one height at each point. Draw a single curve."
            return Verdict("incorrect", message, "not-a-function")
        if len(turns(points, 0.1)) > self.turns + 2 * len(self.curve.visible):
            return Verdict("incorrect", "This goes up and down too often.", "scribble")
        straight = abs(farthest(points)[1]) < 0.035 and abs(farthest(self._points)[1]) > 0.07
        if straight or (_height(points) < 0.05 and self.height > 0.1):
            message = "This line does not fit. Work out a few more values, and draw through them."
            return Verdict("incorrect", message, "straight-line")
        return None

    def _breaks(self) -> Iterator[Feature]:
        pieces, runs = self.curve.pieces, self.curve.visible
        exits = [end for run in runs for end in (run[0], run[-1]) if not 0 <= end[1] <= 1]
        poles: dict[float, list[Point]] = {}
        ends = [end for piece in pieces for end in (piece[0], piece[-1]) if 0 < end[0] < 1]
        for end in ends:
            twins = [each for each in ends if each != end and abs(each[0] - end[0]) < 1e-3]
            if not is_visible(end):
                if near := [
                    at for at in exits if abs(at[0] - end[0]) < 0.1 and _same_edge(at, end)
                ]:
                    nearest = min(near, key=lambda at: abs(at[0] - end[0]))
                    poles.setdefault(round(end[0], 3), []).append(nearest)
            elif not twins:
                yield features.through(end, "end", "the curve starts or stops", features.ROUGHLY)
            elif twins[0] > end and is_visible(twins[0]) and abs(twins[0][1] - end[1]) > _SLIGHT:
                yield features.jump(end, twins[0])
        yield from (features.pole(across, near) for across, near in poles.items())

    def _shape(self, run: Sequence[Point]) -> Iterator[Feature]:
        peaks, corners = turns(run, _SLIGHT), dict(_corners(run))
        for before, at, after in zip([0, *peaks], peaks, [*peaks[1:], -1], strict=False):
            sign = 1 if run[at][1] > run[before][1] else -1
            left, right = ((run[at][0] + 2 * run[end][0]) / 3 for end in (before, after))
            yield features.turn(self._key, run[at], left, right, sign)
        for at, sign in corners.items():
            yield features.corner(self._key, run[at], sign)
        for first, last in pairwise(sorted({0, *peaks, *corners, len(run) - 1})):
            stretch = run[first : last + 1]
            yield from self._slope(stretch)
            yield from self._bends(stretch)

    def _slope(self, stretch: Sequence[Point]) -> Iterator[Feature]:
        inner = self._key.between(stretch[0][0] + _INSET, stretch[-1][0] - _INSET)
        if len(inner) < 6:
            return
        if abs(inner[-1][1] - inner[0][1]) > 1.5 * _SLIGHT:
            yield features.trend(inner)
        for flat, steps in groupby(pairwise(inner), lambda s: abs(_gradient(*s)) < _FLAT_SLOPE):
            points = [start for start, _ in steps]
            if flat and len(points) >= 10 and _height(points) < _SLIGHT:
                yield from features.level(points)

    def _bends(self, stretch: Sequence[Point]) -> Iterator[Feature]:
        slopes = [abs(_gradient(*step)) for step in pairwise(stretch)]
        arcs = [stretch]
        if max(slopes) > max(1.5 * slopes[0], 1.5 * slopes[-1], 0.5):
            steepest = slopes.index(max(slopes))
            arcs = [stretch[: steepest + 1], stretch[steepest:]]
            middle = _middle(*stretch[steepest : steepest + 2])
            yield features.through(middle, "steepest", "the curve is steepest")
        for arc in arcs:
            at, depth = farthest(arc)
            if abs(depth) > 0.7 * _SLIGHT:
                yield features.bend(arc[0], arc[at], arc[-1])
                change = _gradient(*arc[-2:]) - _gradient(*arc[:2])
                if abs(depth) > 2 * _SLIGHT:
                    yield features.smooth(self._key, arc[at], change)
            elif abs(depth) < 0.004 and math.dist(arc[0], arc[-1]) > 0.3 and _height(arc) > _SLIGHT:
                yield features.bend(arc[0], _middle(arc[0], arc[-1]), arc[-1])

    def _crossings(self, run: Sequence[Point]) -> Iterator[Feature]:
        across, up = self.curve.origin
        left, right = run[0][0] + 0.01, run[-1][0] - 0.01
        for start, end in pairwise(run):
            if left < start[0] <= across < end[0] < right:
                point = across, start[1] + _gradient(start, end) * (across - start[0])
                yield features.through(point, "intercept", "the curve meets the vertical axis")
            crosses = (start[1] < up) != (end[1] < up) and _INSET < up < 1 - _INSET
            if crosses and left < start[0] < right and abs(slope := _gradient(start, end)) > 0.3:
                point = start[0] + (up - start[1]) / slope, up
                yield features.through(point, "root", "the curve meets the horizontal axis")

    def _course(self) -> list[Feature]:
        # Ink may run along an edge that the key is beyond, and up the riser of a jump.
        pieces = tuple(
            tuple((x, min(max(y, 0), 1)) for x, y in piece) for piece in self.curve.pieces
        )
        risers = [(a[-1], b[0]) for a, b in pairwise(pieces) if b[0][0] - a[-1][0] < 1e-3]
        allowed = self._key if pieces == self.curve.visible else Trace([*pieces, *risers])
        return [features.follows(allowed, third / 3, (third + 1) / 3) for third in range(3)]


# Students with the same numbers have the same curve.
scheme_of = lru_cache(maxsize=64)(Scheme)


def _readings(ink: Trace) -> Iterator[Trace]:
    """A level or upright stroke may be a guide, such as an asymptote, or part of the curve."""
    yield ink
    if len(ink.strokes) > 1:
        others = [stroke for stroke in ink.strokes if not _is_ruled(stroke)]
        if 0 < len(others) < len(ink.strokes):
            yield Trace(others)


def _corners(run: Sequence[Point]) -> Iterator[tuple[int, int]]:
    """The index of each, with 1 if the slope increases there and otherwise -1."""
    angles = [math.atan(_gradient(*step)) for step in pairwise(run)]
    changes = [after - before for before, after in pairwise(angles)]
    for at in range(3, len(changes) - 3):
        # A corner between two samples is shared by them.
        here, before, after = changes[at], changes[at - 1], changes[at + 1]
        if abs(here) > 0.1 and abs(before) < abs(here) >= abs(after):
            whole = abs(before + here + after)
            if whole > max(0.25, 12 * abs(changes[at - 2]), 12 * abs(changes[at + 2])):
                yield at + 1, 1 if here > 0 else -1


def _is_ruled(stroke: Sequence[Point]) -> bool:
    width = max(stroke)[0] - min(stroke)[0]
    narrow, long = sorted((width, _height(stroke)))
    return narrow < min(_SLIGHT, long / 4)


def _gradient(start: Point, end: Point) -> float:
    return (end[1] - start[1]) / max(end[0] - start[0], 1e-12)


def _middle(start: Point, end: Point) -> Point:
    return (start[0] + end[0]) / 2, (start[1] + end[1]) / 2


def _height(points: Sequence[Point]) -> float:
    return max(up for _, up in points) - min(up for _, up in points)


def _same_edge(one: Point, other: Point) -> bool:
    return (one[1] > 0.5) == (other[1] > 0.5)
