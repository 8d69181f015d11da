"""Shows that no point meets a set of conditions. False only means that it was not shown."""

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import pairwise, product
from typing import NamedTuple

from grader.maths.formulas.budget import Budget
from grader.maths.formulas.domains import REAL, Domain, Space
from grader.maths.formulas.enclosures import Unsure, sign_of
from grader.maths.formulas.evaluation import Undefined, ball_at, cost
from grader.maths.formulas.kinks import cuts, is_solved
from grader.maths.formulas.monotone import without_monotone, without_root
from grader.maths.formulas.points import between
from grader.maths.formulas.ranges import bounds
from grader.maths.formulas.rational import Polynomial, factored
from grader.maths.formulas.tree import Node, free_names, named, nodes, number, rebuild, substitute
from grader.maths.intervals import End

_BITS = 192
_MAX_FACTORS = 8
_MAX_ROWS = 200
_MAX_CELLS = 120
# A root that was searched for is known to about this share of its size.
_ROOT_ERROR = Fraction(1, 10**13)
# A sum of multiples of unknowns, which must be positive. The constant's key is ().
_Row = dict[tuple[Node, ...], Fraction]


class SignCondition(NamedTuple):
    """A smooth guard, and the sign that it must have."""

    guard: Node
    sign: int


def is_stepped(guard: Node, space: Space) -> bool:
    """Whether the guard can be exactly 0 on more than a boundary."""
    discrete = {name for name, domain in space if domain.discrete}
    return bool(free_names(guard) & discrete) or any(node.op == "floor" for node in nodes(guard))


def is_empty(conditions: Sequence[SignCondition], space: Space, budget: Budget) -> bool:
    budget.spend(sum(4 * len(nodes(guard)) for guard, _ in conditions))
    if any(not free_names(one.guard) and _fails(one, {}) for one in conditions):
        return True
    conditions = [
        SignCondition(without_monotone(guard), sign)
        for guard, sign in conditions
        if free_names(guard)
    ]
    used = frozenset().union(*(free_names(guard) for guard, _ in conditions))
    for name, domain in space:
        if name in used and all(span.low == span.high for span in domain.spans):
            values = ({name: number(Fraction(span.low))} for span in domain.spans)
            cases = ([SignCondition(substitute(g, at), s) for g, s in conditions] for at in values)
            return all(is_empty(case, space, budget) for case in cases)
    for at, (guard, sign) in enumerate(conditions):
        if sign and (options := without_root(guard, sign)):
            others = [*conditions[:at], *conditions[at + 1 :]]
            wholes = ([*others, *(SignCondition(*one) for one in case)] for case in options)
            if all(is_empty(whole, space, budget) for whole in wholes):
                return True
    return _empty_by_factors(conditions, space, budget) or _empty_on_a_line(
        conditions, space, budget
    )


def _fails(condition: SignCondition, point: dict[str, Fraction]) -> bool:
    try:
        return sign_of(ball_at(condition.guard, point, _BITS)) not in (None, condition.sign)
    except Undefined:
        return True
    except Unsure:
        return False


def _empty_by_factors(conditions: Sequence[SignCondition], space: Space, budget: Budget) -> bool:
    """Tries each way in which the signs of the guards' factors could give the signs wanted."""
    products = [(found, sign) for guard, sign in conditions if (found := factored(guard))]
    factors = list(dict.fromkeys(factor for found, _ in products for factor, _ in found.factors))
    if len(factors) > _MAX_FACTORS + len(conditions):
        return False

    def search(signs: dict[Polynomial, int]) -> bool:
        budget.spend(4 * len(products))
        for (lead, powers), wanted in products:
            settled = all(factor in signs for factor, _ in powers)
            if settled and lead * math.prod(signs[f] ** power for f, power in powers) != wanted:
                return True
        if len(signs) == len(factors):
            return _contradictory(signs, space, budget)
        factor = factors[len(signs)]
        stepped = any(is_stepped(atom, space) for atoms, _ in factor for atom in atoms)
        return all(search(signs | {factor: sign}) for sign in ((1, -1, 0) if stepped else (1, -1)))

    return search({})


def _contradictory(signs: dict[Polynomial, int], space: Space, budget: Budget) -> bool:
    """By Fourier–Motzkin elimination, with each product of atoms as an unknown of its own."""
    rows = [row for factor, sign in signs.items() for row in _rows(factor, sign, space)]
    unknowns = list(dict.fromkeys(atoms for row in rows for atoms in row if atoms))
    for a, b in (atoms for atoms in unknowns if len(set(atoms)) == len(atoms) == 2):
        if {(a, a), (b, b)} <= {*unknowns} and not is_stepped(Node("mul", (a, b)), space):
            # (a + b)^2 and (a - b)^2 are positive.
            squares: _Row = {(a, a): Fraction(1), (b, b): Fraction(1)}
            rows += [squares | {(a, b): Fraction(twice)} for twice in (2, -2)]
    for atoms in unknowns:
        limits = list(_limits(atoms, space))
        above = [row for row in rows + limits if row.get(atoms, 0) > 0]
        below = [row for row in rows + limits if row.get(atoms, 0) < 0]
        if len(above) * len(below) > _MAX_ROWS:
            return False
        budget.spend(10 + 4 * len(above) * len(below))
        rows = [row for row in rows if not row.get(atoms)] + [
            {key: a.get(key, 0) / a[atoms] - b.get(key, 0) / b[atoms] for key in {*a, *b} - {atoms}}
            for a, b in product(above, below)
        ]
    return any(row.get((), 0) <= 0 for row in rows)


def _rows(factor: Polynomial, sign: int, space: Space) -> Iterator[_Row]:
    integers = {named(name) for name, domain in space if domain.integer}
    whole = all(atom in integers or atom.op == "floor" for atoms, _ in factor for atom in atoms)
    # A positive whole number is above a half, and 0 lies within a half of itself.
    margin = Fraction(1, 2) if not sign else Fraction(-1 if whole else 0, 2)
    for side in (sign,) if sign else (1, -1):
        row = {atoms: Fraction(side * coefficient) for atoms, coefficient in factor}
        yield row | {(): row.get((), Fraction(0)) + margin}


@lru_cache(maxsize=1024)
def _limits(atoms: tuple[Node, ...], space: Space) -> tuple[_Row, ...]:
    """The bounds of a product of atoms over the whole space."""
    box = {name: _inner_ends(domain) for name, domain in space}
    powers = (Node("pow", (atom, number(atoms.count(atom)))) for atom in dict.fromkeys(atoms))
    term = Node("mul", tuple(powers))
    low, high = bounds(term, box)
    # The rows are strict, and only a stepped term can rest on its bound.
    margin = Fraction(1, 4) if is_stepped(term, space) else Fraction(0)
    ends = ((side, end) for side, end in ((1, low), (-1, high)) if math.isfinite(end))
    return tuple({atoms: Fraction(side), (): margin - side * Fraction(end)} for side, end in ends)


def _inner_ends(domain: Domain) -> tuple[End, End]:
    def inside(end: End, side: int) -> End:
        # A multiple of pi is held as a long fraction, which may lie just outside the domain.
        return (
            _inwards(end, side) if isinstance(end, Fraction) and end.denominator > 10**30 else end
        )

    return inside(domain.spans[0].low, 1), inside(domain.spans[-1].high, -1)


def _empty_on_a_line(conditions: Sequence[SignCondition], space: Space, budget: Budget) -> bool:
    """Takes the conditions that depend on one variable, or on one formula such as wx + b."""
    steps = dict.fromkeys(node for guard, _ in conditions for node in nodes(guard))
    axes = [(named(name), domain) for name, domain in space if named(name) in steps]
    axes += [(node, REAL) for node in steps if len(free_names(node)) > 1]
    for axis, domain in axes:
        budget.spend(len(steps))
        line = [SignCondition(_along(guard, axis), sign) for guard, sign in conditions]
        line = [one for one in line if free_names(one.guard) == {"#"}]
        if line and _OneVariable(line, domain, budget).is_empty():
            return True
    return False


@lru_cache(maxsize=1024)
def _along(guard: Node, axis: Node) -> Node:
    return rebuild(guard, lambda node: named("#") if node == axis else node)


class _OneVariable:
    """Conditions on the one variable `#`."""

    def __init__(self, conditions: list[SignCondition], domain: Domain, budget: Budget) -> None:
        self.conditions, self.domain, self.budget = conditions, domain, budget
        # These keep their signs between the marks, so one point settles each stretch.
        self.solved = [one for one in conditions if is_solved(one.guard)]
        self.cells = _MAX_CELLS

    def is_empty(self) -> bool:
        marks = {cut for guard, _ in self.conditions for cut in cuts(guard, "#", {}, self.budget)}
        ends = {end for span in self.domain.spans for end in (span.low, span.high)}
        if self.domain.integer:
            near = {Fraction(round(mark)) for mark in marks | ends if isinstance(mark, Fraction)}
            if any(
                self.domain.holds(at) and not self._ruled_out(at, self.conditions) for at in near
            ):
                return False
        stretches = pairwise(sorted(marks | ends | {Fraction(0)}))
        return all(self._is_clear(low, high) for low, high in stretches)

    def _ruled_out(self, at: Fraction, conditions: list[SignCondition]) -> bool:
        self.budget.spend(sum(cost(guard, _BITS) for guard, _ in conditions))
        return any(_fails(one, {"#": at}) for one in conditions)

    def _is_clear(self, low: End, high: End) -> bool:
        (inside,) = between(low, high, REAL, (500,))
        if not self.domain._replace(integer=False).holds(inside):
            return True
        if self._ruled_out(inside, self.solved):
            return True
        if self.domain.integer and high - low <= 1:
            return (
                self._ruled_out(Fraction(math.floor(low) + 1), self.conditions)
                or math.floor(low) + 1 >= high
            )
        return self._is_bounded_away(_inwards(low, 1), _inwards(high, -1))

    def _is_bounded_away(self, low: End, high: End) -> bool:
        if low >= high:
            return True
        for guard, sign in self.conditions:
            self.budget.spend(cost(guard, _BITS))
            least, most = bounds(guard, {"#": (low, high)})
            if {1: most <= 0, -1: least >= 0, 0: least > 0 or most < 0}[sign]:
                return True
        self.cells -= 1
        (middle,) = between(low, high, REAL, (500,))
        if self.cells < 0 or not self._ruled_out(middle, self.conditions):
            return False
        return self._is_bounded_away(low, middle) and self._is_bounded_away(middle, high)


def _inwards(end: End, side: int) -> End:
    return (
        end + side * _ROOT_ERROR * max(abs(end), _ROOT_ERROR) if isinstance(end, Fraction) else end
    )
