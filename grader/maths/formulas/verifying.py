"""Checks a derived key against sympy's derivative, which shares none of its rules."""

from functools import lru_cache
from itertools import islice

import sympy

from grader.maths.formulas.core import lowered
from grader.maths.formulas.domains import REAL, Point, Space
from grader.maths.formulas.enclosures import Unsure, approximation, magnitude
from grader.maths.formulas.evaluation import Evaluation, Undefined, balls_of
from grader.maths.formulas.kinks import form_at
from grader.maths.formulas.points import spread
from grader.maths.formulas.sympy_trees import CONSTANT_VALUES, native, to_sympy
from grader.maths.formulas.tree import Node, free_names, nodes

_BITS, _DIGITS, _POINTS = 256, 30, 4
# sympy works out a power such as 9^9^9 digit by digit.
_MAX_BITS = 1000


@lru_cache(maxsize=256)
def sympy_disagrees(
    function: Node, steps: tuple[str, ...], slope: Node, space: Space
) -> Point | None:
    """A point at which sympy's derivative has another value. Other names are taken to be real."""
    space += tuple((name, REAL) for name in sorted(free_names(function) - dict(space).keys()))
    for point in islice(spread(space), _POINTS):
        at = Evaluation(balls_of(point, _BITS), _BITS)
        try:
            # sympy is given the smooth formula around the point, without its kinks.
            smooth, ours = form_at(lowered(function), at), approximation(at(lowered(slope)))
            values = [at(node) for node in nodes(smooth)]
        except (Undefined, Unsure, StopIteration):
            continue
        if any(abs(magnitude(value)) > _MAX_BITS for value in values if not value.is_zero()):
            continue
        found = _derivative(smooth, steps).evalf(
            _DIGITS,
            subs={sympy.Symbol(name): sympy.Rational(value) for name, value in point.items()},
        )
        # sympy's odd root of a negative number is not real.
        if found.is_real and abs(found - sympy.Rational(ours)) > 1e-20 * (1 + abs(found)):
            return point
    return None


@lru_cache(maxsize=256)
def _derivative(smooth: Node, steps: tuple[str, ...]) -> sympy.Expr:
    expression = native(to_sympy(smooth)).xreplace(CONSTANT_VALUES)
    return expression.diff(*map(sympy.Symbol, steps))
