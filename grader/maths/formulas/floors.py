"""Takes the floors with endless steps out of formulas, so that their regions can be counted."""

import math
from collections.abc import Iterator
from fractions import Fraction
from itertools import pairwise, product
from typing import NamedTuple

from grader.maths.formulas.domains import REAL, Domain, Space
from grader.maths.formulas.floor_rules import divisors, is_whole, standard_floors
from grader.maths.formulas.ranges import bounds, box_of
from grader.maths.formulas.rational import in_atoms, proves_equal, quotient
from grader.maths.formulas.tree import (
    ONE,
    Node,
    call,
    folded,
    free_names,
    minus,
    named,
    nodes,
    number,
    rebuild,
    substitute,
)
from grader.maths.intervals import Span

_MAX_STEPS = 6
_MAX_CASES = 24


class FloorCase(NamedTuple):
    trees: tuple[Node, ...]
    space: Space


class _Linear(NamedTuple):
    """A floor's argument that is a straight line in one variable."""

    name: str
    slope: Fraction
    offset: Fraction


def steps_of(floor: Node, space: Space) -> range:
    """The values that a floor takes, or none if they are many."""
    low, high = bounds(floor.args[0], box_of(space))
    return range(math.floor(low), math.floor(high) + 1) if high - low < _MAX_STEPS else range(0)


def endless_floors(tree: Node, space: Space) -> list[Node]:
    floors = (node for node in nodes(tree) if node.op == "floor" and free_names(node))
    return [node for node in floors if not steps_of(node, space)]


def without_floors(trees: tuple[Node, ...], space: Space) -> Iterator[list[FloorCase]]:
    """Ways to restate lowered trees. They are equal if they are in every case of any one way."""
    yield [_as_unknowns(trees, space)]
    standard = tuple(standard_floors(tree, space) for tree in trees)
    if standard != trees:
        yield [FloorCase(standard, space)]
    floors = dict.fromkeys(node for tree in trees for node in endless_floors(tree, space))
    lines = {node: line for node in floors if (line := _line(node.args[0]))}
    periods = _periods(list(floors), space)
    if (lines or periods) and (cases := _by_period(trees, space, lines, periods)):
        yield cases


def _periods(floors: list[Node], space: Space) -> dict[str, int]:
    """For each variable, a step by which the polynomials in these floors move by whole numbers."""
    periods: dict[str, int] = {}
    integers = {named(name) for name, domain in space if domain.integer}
    for floor in floors:
        found, line = quotient(floor.args[0]), _line(floor.args[0])
        if line and line.name:
            periods[line.name] = math.lcm(periods.get(line.name, 1), line.slope.denominator)
        elif found and found.bottom.is_constant() and integers.issuperset(found.atoms):
            scale = int(found.bottom.leading_coefficient())
            for term, value in in_atoms(found.top, found.atoms):
                for atom in term if value % scale else ():
                    step = Fraction(value, scale).denominator
                    periods[atom.name] = math.lcm(periods.get(atom.name, 1), step)
    return periods


def _as_unknowns(trees: tuple[Node, ...], space: Space) -> FloorCase:
    """Each floor is a variable. Those whose arguments are a whole number apart share one."""
    known: dict[Node, str] = {}

    def change(node: Node) -> Node:
        if node.op != "floor" or not free_names(node):
            return node
        inside = node.args[0]
        for other, name in known.items():
            if is_whole(gap := minus(inside, other), space):
                return call("add", named(name), gap)
            if proves_equal(inside, other):
                return named(name)
            # For whole a and s > 0, floor((-a - 1)/s) is -floor(a/s) - 1.
            for divisor in divisors(other, space):
                if is_whole(gap := call("add", inside, other, call("inv", divisor)), space):
                    return minus(gap, call("add", named(name), ONE))
        return named(known.setdefault(inside, f"floor {len(space) + len(known)}"))

    changed = tuple(rebuild(tree, change) for tree in trees)
    return FloorCase(changed, (*space, *((name, Domain(integer=True)) for name in known.values())))


def _line(tree: Node) -> _Linear | None:
    found = quotient(tree)
    if found is None or not found.bottom.is_constant() or found.top.total_degree() > 1:
        return None
    scale = int(found.bottom.leading_coefficient())
    line = _Linear("", Fraction(0), Fraction(0))
    for powers, value in found.top.terms():
        share = Fraction(int(value), scale)
        if not any(powers):
            line = line._replace(offset=share)
        elif line.name or not (name := found.atoms[list(powers).index(1)].name):
            return None
        else:
            line = line._replace(name=name, slope=share)
    return line


def _by_period(
    trees: tuple[Node, ...], space: Space, lines: dict[Node, _Linear], periods: dict[str, int]
) -> list[FloorCase]:
    """Writes each variable as whole periods and a remainder, between whose steps no floor moves."""
    domains = dict(space)
    if any(abs(line.slope) * periods.get(line.name, 1) > _MAX_CASES for line in lines.values()):
        return []
    pieces = [
        _pieces(period, domains[name], [line for line in lines.values() if line.name == name])
        for name, period in periods.items()
    ]
    if math.prod(map(len, pieces)) > _MAX_CASES:
        return []
    choices = (dict(zip(periods, spans, strict=True)) for spans in product(*pieces))
    return [_within_period(trees, space, lines, periods, spans) for spans in choices]


def _pieces(period: int, domain: Domain, lines: list[_Linear]) -> list[Span]:
    if domain.integer:
        wholes = map(Fraction, range(min(period, _MAX_CASES + 1)))
        return [Span(whole, whole, True, True) for whole in wholes]
    marks = {Fraction(0), Fraction(period)}
    for _, slope, offset in lines:
        low, high = sorted((offset, offset + slope * period))
        marks |= {(whole - offset) / slope for whole in range(math.ceil(low), math.ceil(high))}
    return [Span(low, high) for low, high in pairwise(sorted(marks))]


def _within_period(
    trees: tuple[Node, ...],
    space: Space,
    lines: dict[Node, _Linear],
    periods: dict[str, int],
    spans: dict[str, Span],
) -> FloorCase:
    count = {name: named(f"periods {len(space)} {name}") for name in periods}

    def change(node: Node) -> Node:
        if node not in lines:
            return node
        name, slope, offset = lines[node]
        if not name:
            return number(math.floor(offset))
        middle = (Fraction(spans[name].low) + Fraction(spans[name].high)) / 2
        passed = call("mul", number(slope * periods[name]), count[name])
        return call("add", passed, number(math.floor(slope * middle + offset)))

    values, domains = {}, dict(space)
    for name, period in periods.items():
        low, high, *_ = spans[name]
        rest = number(Fraction(low)) if low == high else named(name)
        values[name] = call("add", call("mul", number(period), count[name]), rest)
        counts = REAL.spans[0]
        first, _, has_first, _ = domains[name].spans[0]
        if isinstance(first, Fraction):
            counts = Span((first - Fraction(high)) / period, math.inf, has_first and low == high)
        domains[count[name].name] = Domain((counts,), integer=True)
        domains[name] = Domain((spans[name],))
    changed = (substitute(rebuild(tree, change), values) for tree in trees)
    return FloorCase(tuple(rebuild(tree, folded) for tree in changed), tuple(domains.items()))
