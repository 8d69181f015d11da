"""Finds the zeros of formulas of one variable, and says whether those are all of them."""

import math
from collections import deque
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from grader.core.errors import Unreadable
from grader.maths.formulas.budget import Budget, Exhausted
from grader.maths.formulas.core import lowered
from grader.maths.formulas.enclosures import Unsure, approximation, enclose
from grader.maths.formulas.evaluation import Undefined, ball_at, cost
from grader.maths.formulas.kinks import guards
from grader.maths.formulas.ranges import bounds
from grader.maths.formulas.rational import Polynomial, as_tree
from grader.maths.formulas.slopes import slope_of
from grader.maths.formulas.tidying import tidied
from grader.maths.formulas.tree import Node, named, nodes, number
from grader.maths.intervals import End
from grader.maths.solutions.constants import PRECISIONS, fitted, real_roots, simplest, value_of
from grader.maths.solutions.edges import Edges, edges_of
from grader.maths.solutions.polynomials import coefficients

_BITS = PRECISIONS[0]
SEARCH_WORK = 40_000
# A search stops this far short of a pole or a kink, and knows a zero to this share of its size.
_MARGIN, _ERROR = Fraction(1, 2**100), Fraction(1, 2**200)
# Bounds on a formula say nothing of where these jump, and `fitted` has no derivative.
_UNSEARCHABLE = frozenset({"floor", "factorial", "fitted"})


class Zeros(NamedTuple):
    found: tuple[Node, ...] = ()
    complete: bool = True


def zeros_of(edges: Edges, name: str, low: End, high: End) -> Zeros:
    """Every zero from `low` to `high`, and perhaps other places too."""
    each = [_roots(polynomial, name) for polynomial in edges.polynomials]
    each += [_searched(tree, name, low, high) for tree in edges.others]
    found = dict.fromkeys(zero for zeros in each for zero in zeros.found)
    return Zeros(tuple(found), all(zeros.complete for zeros in each))


@lru_cache(maxsize=4096)
def _roots(polynomial: Polynomial, name: str) -> Zeros:
    try:
        return Zeros(tuple(real_roots([*map(as_tree, coefficients(polynomial, named(name)))])))
    except Unsure:
        return Zeros(complete=False)


@lru_cache(maxsize=512)
def _searched(tree: Node, name: str, low: End, high: End) -> Zeros:
    if any(node.op in _UNSEARCHABLE for node in nodes(tree)):
        return Zeros(complete=False)
    inner = zeros_of(edges_of(guards(tree, poles=True)), name, low, high)
    search = _ZeroIsolator(name)
    with suppress(Exhausted, Unreadable, Unsure, Undefined):
        slope = tidied(lowered(slope_of(tree, name)))
        slopes = [slope, tidied(lowered(slope_of(slope, name)))]
        marks = {mark for mark in map(value_of, inner.found) if low < mark < high}
        # Past the ends a little, since a zero may lie on an end that is only known roughly.
        ends = [_moved(low, -(2**20)), *sorted(marks), _moved(high, 2**20)]
        search.run(tree, slopes, [(_moved(a, 1), _moved(b, -1)) for a, b in pairwise(ends)])
        return Zeros(tuple(search.found), inner.complete and search.complete)
    return Zeros(tuple(search.found), complete=False)


def _moved(end: End, steps: int) -> End:
    if not isinstance(end, Fraction):
        return end
    return end + steps * _MARGIN * max(end, -end, Fraction(1))


class _ZeroIsolator:
    """Halves each stretch until the formula, its slope or its curvature keeps one sign there."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.budget = Budget(SEARCH_WORK)
        self.found: list[Node] = []
        self.complete = True

    def run(self, tree: Node, slopes: list[Node], stretches: list[tuple[End, End]]) -> None:
        waiting = deque((low, high) for low, high in stretches if low < high)
        while waiting:
            low, high = waiting.popleft()
            middle = _middle(low, high)
            try:
                if not self._value(tree, middle):
                    self.found.append(number(middle))
                if not self._settled(tree, slopes, low, high):
                    waiting += (low, middle), (middle, high)
            except Undefined:
                # No edge of the domain lies inside a stretch, so none of it has a value.
                continue
            except Unsure:
                self.complete = False

    def _settled(self, tree: Node, slopes: list[Node], low: End, high: End) -> bool:
        least, most = self._bounds(tree, low, high)
        if least > 0 or most < 0:
            return True
        trend = self._kept_sign(slopes[0], low, high)
        if not isinstance(low, Fraction) or not isinstance(high, Fraction):
            # Far out there is no zero if it moves away from 0, or only tends to 0.
            near, outwards = (low, 1) if isinstance(low, Fraction) else (high, -1)
            if not trend or not isinstance(near, Fraction):
                return False
            return least >= 0 or most <= 0 or self._value(tree, near) * trend * outwards >= 0
        turns = []
        if not trend:
            if not self._kept_sign(slopes[1], low, high):
                return False
            turns = self._crossing(slopes[0], slopes[1], low, high)
        zeros = [at for at in turns if not self._value(tree, at)]
        for a, b in pairwise([low, *turns, high]):
            zeros += self._crossing(tree, slopes[0], a, b)
        self.found += (simplest(fitted(at)) for at in zeros)
        return True

    def _crossing(self, tree: Node, slope: Node, low: Fraction, high: Fraction) -> list[Fraction]:
        """The zero of a monotone formula, by Newton's method where that beats halving."""
        first = self._value(tree, low)
        if first * self._value(tree, high) >= 0:
            return []
        at, last = (low + high) / 2, high - low
        while (value := self._value(tree, at)) and last > _ERROR * abs(at):
            low, high = (at, high) if value * first > 0 else (low, at)
            rate = self._value(slope, at)
            step = -value / rate if rate else last
            if not low <= at + step <= high or 2 * abs(step) > last:
                step = (low + high) / 2 - at
            at, last = approximation(enclose((at + step).as_integer_ratio(), _BITS)), abs(step)
        return [at]

    def _kept_sign(self, tree: Node, low: End, high: End) -> int:
        least, most = self._bounds(tree, low, high)
        return 1 if least >= 0 else -1 if most <= 0 else 0

    def _bounds(self, tree: Node, low: End, high: End) -> tuple[float, float]:
        self.budget.spend(2 * cost(tree, _BITS))
        return bounds(tree, {self.name: (low, high)})

    def _value(self, tree: Node, place: Fraction) -> Fraction:
        self.budget.spend(cost(tree, _BITS))
        value = ball_at(tree, {self.name: place}, _BITS)
        near = approximation(value)
        return Fraction(0) if value.contains(0) else near


def _middle(low: End, high: End) -> Fraction:
    """Whole where it can be, since zeros and turning points often are."""
    if low < 0 < high:
        return Fraction(0)
    if high == math.inf:
        return Fraction(4 * math.ceil(low) + 1)
    if low == -math.inf:
        return Fraction(4 * math.floor(high) - 1)
    middle = (Fraction(low) + Fraction(high)) / 2
    return Fraction(round(middle)) if high - low > 2 else middle
