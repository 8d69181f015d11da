"""Looks for the zeros of a guard that cannot be solved exactly.

Floats here only propose places to look, and only by basic arithmetic, the same on every machine.
"""

import math
from functools import lru_cache
from heapq import heapify, heappop, heappush
from itertools import pairwise

from grader.maths.formulas.enclosures import Unsure, enclose, magnitude, sign_of
from grader.maths.formulas.evaluation import Evaluation, Undefined, cost
from grader.maths.formulas.ranges import bounds
from grader.maths.formulas.tree import Node

_BITS = 96
_MAX_ROOTS = 6
_MAX_WORK = 25_000
_STEPS = (1 / 64, 1.0, 2.0, 4.0, 8.0, 32.0, 1024.0, 1e6, 1e12, 1e30, 1e100)
_GRID = (0.0, *_STEPS, *(-step for step in _STEPS))
# A guard's sign where it has no value.
_UNDEFINED = 2


@lru_cache(maxsize=1024)
def search(
    guard: Node, name: str, marks: tuple[float, ...], splits: int
) -> tuple[tuple[float, ...], int]:
    """Places at or near the zeros closest to 0, and the work that it took.

    `marks` join the starting grid, and `splits` limits the cells that are halved.
    """
    searcher = _ZeroSearch(guard, name)
    return tuple(searcher.run(sorted({*_GRID, *marks}), splits)), searcher.work


class _ZeroSearch:
    """Closes in on sign changes, and splits each other cell that might hold a zero."""

    def __init__(self, guard: Node, name: str) -> None:
        self.guard, self.name = guard, name
        self.cost = cost(guard, _BITS) + 4
        self.work = 0

    def run(self, grid: list[float], splits: int) -> list[float]:
        if self.keeps_sign(-math.inf, math.inf):
            return []
        signs = {x: self.at(x)[0] for x in grid}
        # A cell is its rank, the distance and place of the grid cell it came from, and its ends.
        cells = [(0, abs(a + b), a + b, a, b) for a, b in pairwise(grid)]
        heapify(cells)
        roots = [x for x in grid if signs[x] == 0][:_MAX_ROOTS]
        # Where a guard touches zero without crossing it, the splitting goes deepest.
        deepest: dict[float, float] = {}
        changes = 0
        while cells and changes < _MAX_ROOTS and self.work < _MAX_WORK:
            rank, distance, origin, low, high = heappop(cells)
            ends = {signs[low], signs[high]}
            if len(ends) == 2 and ends.isdisjoint((0, None)):
                roots.append(self.close_in(low, high))
                changes += 1
            elif ends <= {0, None} or not splits:
                continue
            elif not self.keeps_sign(low, high):
                splits -= 1
                middle = (low + high) / 2
                signs[middle] = self.at(middle)[0]
                if rank > 3 and distance < 16:
                    deepest[origin] = middle
                # A wide cell far out may hold many zeros, so the near ones go deep first.
                rank += 1 if distance < 4 else 2 if distance < 16 else 8
                heappush(cells, (rank, distance, origin, low, middle))
                heappush(cells, (rank, distance, origin, middle, high))
        return roots + sorted(deepest.values(), key=abs)[:4]

    def close_in(self, low: float, high: float) -> float:
        """The Illinois method, which falls back on halving where values are of no help."""
        (low_sign, a), (_, b) = self.at(low), self.at(high)
        last = None
        for step in range(80):
            middle = (low + high) / 2
            if not low < middle < high or self.work > _MAX_WORK:
                break
            if a * b < 0 and step % 4 < 3:
                guess = low + (high - low) * (a / (a - b))
                middle = min(max(guess, math.nextafter(low, high)), math.nextafter(high, low))
            sign, value = self.at(middle)
            if not sign:
                return middle
            if sign == low_sign:
                low, a, b = middle, value, b / 2 if sign == last else b
            else:
                high, b, a = middle, value, a / 2 if sign == last else a
            last = sign
        return high

    def keeps_sign(self, low: float, high: float) -> bool:
        self.work += self.cost
        least, most = bounds(self.guard, {self.name: (low, high)})
        return least > 0 or most < 0 or least == most

    def at(self, place: float) -> tuple[int | None, float]:
        """The guard's sign, if it is known, and its value or NaN."""
        self.work += self.cost
        point = {self.name: enclose(place.as_integer_ratio(), _BITS)}
        try:
            value = Evaluation(point, _BITS)(self.guard)
        except Undefined:
            return _UNDEFINED, math.nan
        except Unsure:
            return None, math.nan
        return sign_of(value), float(value) if abs(magnitude(value)) < 400 else math.nan
