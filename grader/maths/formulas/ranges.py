"""Bounds a lowered formula over a box that may be wide or endless."""

import math
from collections.abc import Mapping
from fractions import Fraction

from grader.maths.formulas.domains import Domain, Space
from grader.maths.formulas.tree import Node
from grader.maths.intervals import End


def bounds(tree: Node, box: Mapping[str, tuple[End, End]]) -> tuple[float, float]:
    """The tree lies between these wherever in the box it has a value."""
    # Most answers are decided without bounds, and so without the cost of importing mpmath.
    from grader.maths.formulas.interval_arithmetic import enclosing

    return enclosing(tree, box)


def box_of(space: Space) -> dict[str, tuple[End, End]]:
    return {name: _ends(domain) for name, domain in space}


def _ends(domain: Domain) -> tuple[End, End]:
    first, last = domain.spans[0], domain.spans[-1]
    low, high = first.low, last.high
    if domain.integer and isinstance(low, Fraction):
        low = Fraction(math.ceil(low) if first.low_closed else math.floor(low) + 1)
    if domain.integer and isinstance(high, Fraction):
        high = Fraction(math.floor(high) if last.high_closed else math.ceil(high) - 1)
    return low, high
