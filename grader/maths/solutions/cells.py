"""Chooses a point in every piece into which the edges of some formulas cut the space.

For polynomials this is a cylindrical algebraic decomposition, which misses no piece.
"""

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple

from grader.maths.formulas.budget import Budget, Exhausted
from grader.maths.formulas.domains import REAL, Domain, Space
from grader.maths.formulas.points import between, spread
from grader.maths.formulas.tree import Node, folded, free_names, named, nodes, number, rebuild
from grader.maths.intervals import End
from grader.maths.solutions.constants import value_of
from grader.maths.solutions.edges import Edges, edges_of
from grader.maths.solutions.polynomials import projection
from grader.maths.solutions.zeros import SEARCH_WORK, zeros_of

# Two zeros that agree this well have no point between them.
_SAME = Fraction(1, 2**130)
# An end of a domain, such as 2pi, may be known only this well.
_ROUGH = Fraction(1, 10**25)


class Position(NamedTuple):
    value: Node
    on_edge: bool


class Cell(NamedTuple):
    point: dict[str, Node]
    # Every variable is on an edge, as where two lines cross.
    corner: bool = True


class Cells:
    """Walks raise `Exhausted` and `Unsure`."""

    def __init__(self, budget: Budget, unknown: str = "") -> None:
        """With an `unknown`, the other variables stay off the edges."""
        self.budget, self.unknown = budget, unknown
        # Whether every zero along each line was found, and whether every line was.
        self.solved = self.exact = True

    def walk(self, guards: Sequence[Node], space: Space, fixed: Cell) -> Iterator[Cell]:
        if not space:
            yield fixed
            return
        name, rest = space[0][0], space[1:]
        for value, on_edge in self.places(guards, space):
            if on_edge and self.unknown not in ("", name):
                continue
            inner = [_at(guard, name, value) for guard in guards] if rest else []
            cell = Cell(fixed.point | {name: value}, fixed.corner and on_edge)
            yield from self.walk([*filter(free_names, inner)], rest, cell)

    def places(self, guards: Sequence[Node], space: Space) -> list[Position]:
        """Values of the first variable in rising order: its edges, and one between each two."""
        name, domain = space[0]
        self.budget.spend(sum(20 * len(nodes(guard)) for guard in guards))
        polynomials, others = edges_of(guards)
        own = tuple(tree for tree in others if free_names(tree) == {name})
        exact = own == others
        try:
            for other, _ in space[:0:-1]:
                self.budget.spend(40 * len(polynomials) ** 2)
                polynomials = projection(polynomials, named(other))
        except Exhausted:
            polynomials, exact, self.solved = (), False, False
        # A cached search counts against the budget too, so that verdicts repeat.
        self.budget.spend(len(own) * SEARCH_WORK // 4)
        zeros = zeros_of(Edges(polynomials, own), name, domain.spans[0].low, domain.spans[-1].high)
        self.solved &= zeros.complete
        self.exact &= exact
        extra = [] if exact else spread(space[:1])[: 8 if len(space) == 2 else 3]
        return _places(zeros.found, domain, [point[name] for point in extra])


def _at(guard: Node, name: str, value: Node) -> Node:
    return rebuild(guard, lambda node: value if node.name == name else folded(node))


def _places(zeros: Sequence[Node], domain: Domain, extra: list[Fraction]) -> list[Position]:
    ends = [end for span in domain.spans for end in span[:2] if isinstance(end, Fraction)]
    rough = [end for end in ends if end.denominator > 1 / _ROUGH]
    places = {end: Position(number(end), True) for end in ends if end not in rough}
    for zero in zeros:
        at = value_of(zero)
        places[next((end for end in rough if abs(end - at) < _ROUGH), at)] = Position(zero, True)
    marks: list[End] = [-math.inf, *sorted({*places, *rough}), math.inf]
    if domain.integer:
        extra += (Fraction(math.floor(at) + step) for at in places for step in (-1, 0, 1))
    for low, high in pairwise(marks):
        if math.inf in (-low, high) or high - low > _SAME * abs(Fraction(high)):
            extra.append(_inside(low, high))
    places = {at: Position(number(at), False) for at in extra} | places
    continuous = domain._replace(integer=False) if domain.integer else domain
    return [places[at] for at in sorted(places) if continuous.holds(at)]


def _inside(low: End, high: End) -> Fraction:
    """A value that is easy to check by hand."""
    whole = 0 if low < 0 < high else math.floor(low) + 1 if low >= 0 else math.ceil(high) - 1
    if abs(whole) > 10**6:
        # A step of 1 is lost in the error of so large an edge.
        whole = 2 * whole
    return Fraction(whole) if low < whole < high else between(low, high, REAL, (500,))[0]
