"""Statements in one variable whose solutions repeat, as those of `sin x = 0` and `x = kπ` do.

Two statements with a common period have the same solutions if they do over one period.
"""

import math
from collections.abc import Iterable
from fractions import Fraction
from typing import NamedTuple

from grader.maths.formulas.budget import Exhausted
from grader.maths.formulas.core import lowered
from grader.maths.formulas.domains import Domain
from grader.maths.formulas.slopes import slope_of
from grader.maths.formulas.tidying import tidied
from grader.maths.formulas.tree import (
    COMPARISONS,
    ZERO,
    Node,
    call,
    folded,
    free_names,
    joined,
    named,
    nodes,
    number,
    rebuild,
    substitute,
)
from grader.maths.intervals import Span
from grader.maths.solutions.constants import value_of
from grader.maths.solutions.statements import WHOLE, has_whole

WAVES = ("sin", "cos")
_TURN = call("mul", number(2), Node("pi"))
# The most periods of one wave in the common period, and members of one family in a stretch.
_MAX_REPEATS, _MAX_MEMBERS = 24, 60
_COUNT = "#"


class Stretch(NamedTuple):
    """A bounded part of the domain."""

    domain: Domain
    # The statements do outside it only what they do inside.
    complete: bool


class _Repeating(NamedTuple):
    """A lowered statement in `#`, which holds if it does for some whole number."""

    statement: Node
    # Where each of its comparisons changes when `#` is 0, and how far that moves with each step.
    starts: list[Fraction]
    spacing: Fraction


def repeats(statement: Node) -> bool:
    return any(node.op in (WHOLE, *WAVES) for node in nodes(statement))


def stretch_for(statements: Iterable[Node], name: str, domain: Domain) -> Stretch:
    """The statements are lowered. Raises `Exhausted`, `Unsure` and `Undefined`."""
    low, high = domain.spans[0].low, domain.spans[-1].high
    if domain.bounded:
        return Stretch(domain, True)
    periods = [_periods(statement, name) for statement in statements]
    known = [period for each in periods for period in each if period]
    if not known or domain.integer:
        return Stretch(domain, True)
    period = _common_multiple(known)
    complete = bool(period) and len(domain.spans) == 1 and all(map(all, periods))
    length = (period if period and complete else 4 * max(known)) * Fraction(9, 8)
    length = Fraction(f"{float(length):.3g}")
    # Around 0 if the domain allows, where the points in feedback are easiest to check.
    before = -length / (16 if complete else 2)
    start = Fraction(max(before, low)) if high > length else Fraction(high) - length
    end = start + length
    spans = (
        Span(max(a, start), min(b, end), has_a or a < start, has_b or b > end)
        for a, b, has_a, has_b in domain.spans
    )
    return Stretch(Domain(tuple(span for span in spans if not span.empty)), complete)


def period_of(statement: Node, name: str) -> Fraction | None:
    """Very near to a period of the lowered statement, if it has one."""
    periods = _periods(statement, name)
    return _common_multiple([*filter(None, periods)]) if periods and all(periods) else None


def _common_multiple(periods: list[Fraction]) -> Fraction | None:
    unit = min(periods)
    ratios = [(period / unit).limit_denominator(_MAX_REPEATS) for period in periods]
    count = math.lcm(*(ratio.numerator for ratio in ratios))
    errors = (abs(ratio - period / unit) for ratio, period in zip(ratios, periods, strict=True))
    return unit * count if count <= _MAX_REPEATS and max(errors) * 2**150 < 1 else None


def _periods(tree: Node, name: str) -> list[Fraction | None]:
    """One for each place where the variable is used, or None where it does not repeat."""
    if tree.op == "name":
        return [None]
    if _is_family(tree):
        return [abs(family.spacing) for family in _repeating_forms(tree, name)]
    if tree.op in WAVES and (rate := _rate(tree.args[0], name)):
        return [value_of(_TURN) / abs(rate)]
    return [period for arg in tree.args if free_names(arg) for period in _periods(arg, name)]


def _rate(tree: Node, name: str) -> Fraction | None:
    """The slope of a straight line."""
    slope = tidied(lowered(slope_of(tree, name)))
    smooth = all(node.op != "floor" and node.op not in COMPARISONS for node in nodes(tree))
    return value_of(slope) if smooth and not free_names(slope) else None


def spelt_out(statement: Node, name: str, domain: Domain) -> Node:
    """With each family listed as far as the domain reaches. Raises as `stretch_for` does."""
    if not has_whole(statement):
        return statement
    if not _is_family(statement):
        return call(statement.op, *(spelt_out(arg, name, domain) for arg in statement.args))
    if not domain.bounded:
        raise Exhausted
    ends = domain.spans[0].low, domain.spans[-1].high
    members = []
    for family in _repeating_forms(statement, name):
        counts = [(Fraction(end) - at) / family.spacing for end in ends for at in family.starts]
        first, last = math.floor(min(counts)) - 1, math.ceil(max(counts)) + 1
        if last - first > _MAX_MEMBERS:
            raise Exhausted
        for count in range(first, last + 1):
            members.append(rebuild(substitute(family.statement, {_COUNT: number(count)}), folded))
    # `x ≠ kπ` rules out every member.
    return joined("and" if statement.op == "!=" else "or", members)


def _is_family(statement: Node) -> bool:
    """Whether it is one comparison with a whole number in it, or several that share the number."""
    if statement.op == "and":
        return any(has_whole(arg) and arg.op not in ("!=", "or") for arg in statement.args)
    return statement.op in COMPARISONS and has_whole(statement)


def _repeating_forms(statement: Node, name: str) -> list[_Repeating]:
    """Two where there is a (-1)^k: for even k, and for odd. Raises `Exhausted` if not linear."""
    if len({node for node in nodes(statement) if node.op == WHOLE}) > 1:
        raise Exhausted
    counted = rebuild(statement, lambda node: named(_COUNT) if node.op == WHOLE else node)
    if not any(map(_alternates, nodes(counted))):
        return [_repeating(counted, name)]
    return [_repeating(_with_parity(counted, odd), name) for odd in (0, 1)]


def _alternates(node: Node) -> bool:
    return node.op == "pow" and node.args[0] == number(-1) and free_names(node) == {_COUNT}


def _with_parity(tree: Node, odd: int) -> Node:
    if _alternates(tree):
        if _rate(tree.args[1], _COUNT) not in (1, -1):
            raise Exhausted
        return rebuild(substitute(tree, {_COUNT: number(odd)}), folded)
    if tree.name == _COUNT:
        return call("add", call("mul", number(2), tree), number(odd))
    return call(tree.op, *(_with_parity(arg, odd) for arg in tree.args)) if tree.args else tree


def _repeating(statement: Node, name: str) -> _Repeating:
    starts, spacings = [], []
    for side in (node.args[0] for node in nodes(statement) if node.op in COMPARISONS):
        across, step = _rate(side, name), _rate(side, _COUNT)
        if not across or not step:
            raise Exhausted
        starts.append(-value_of(substitute(side, {name: ZERO, _COUNT: ZERO})) / across)
        spacings.append(-step / across)
    if (max(spacings) - min(spacings)) * 2**150 > abs(spacings[0]):
        raise Exhausted
    return _Repeating(statement, starts, spacings[0])
