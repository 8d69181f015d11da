"""Whether the rounding of its decimals could explain a formula's value."""

from contextlib import suppress
from fractions import Fraction

from flint import arb

from grader.maths.bits import WorkingBits
from grader.maths.exact import terminates
from grader.maths.formulas.core import lowered
from grader.maths.formulas.domains import Point, Space
from grader.maths.formulas.enclosures import Unsure, enclose
from grader.maths.formulas.evaluation import Evaluation, Undefined, ball_at, balls_of
from grader.maths.formulas.points import spread
from grader.maths.formulas.tree import Node, named, nodes, rebuild

_BITS = 512
# A last digit may have been cut off, but one that is off by a whole unit is no rounding.
_SHARE_OF_UNIT = Fraction(99, 100)


def could_equal(tree: Node, value: Fraction, slack: Fraction) -> bool:
    """Whether arithmetic whose decimals may be rounded comes within `slack` of the value."""
    return _could_meet(tree, {}, _ball(value, slack))


def is_rounded(answer: Node, key: Node, space: Space, witness: Point) -> bool:
    """Whether a wrong answer could be the key with its constants rounded."""
    if not any(map(_last_unit, nodes(answer))):
        return False
    for point in (witness, *spread(space)[:8]):
        with suppress(Undefined, Unsure):
            if not _could_meet(answer, point, ball_at(lowered(key), point, _BITS)):
                return False
    return True


def _could_meet(tree: Node, point: Point, target: arb) -> bool:
    balls = balls_of(point, _BITS)

    def loosen(node: Node) -> Node:
        if not (unit := _last_unit(node)):
            return node
        name = f"#{node.value}"
        balls[name] = _ball(node.value, unit * _SHARE_OF_UNIT)
        return named(name)

    for form in (tree, rebuild(tree, loosen)):
        try:
            found = Evaluation(balls, _BITS, snap=True)(lowered(form))
        except (Undefined, Unsure):
            continue
        if found.is_finite() and found.overlaps(target):
            return True
    return False


def _last_unit(node: Node) -> Fraction:
    """The unit of a decimal's last digit. It is 0 for a number too short to look rounded."""
    if node.ratio[1] == 1 or not terminates(node.value):
        return Fraction(0)
    unit = Fraction(1, 10)
    while (node.value / unit).denominator > 1:
        unit /= 10
    return unit if unit < Fraction(1, 10) and abs(node.value) > 10 * unit else Fraction(0)


def _ball(middle: Fraction, radius: Fraction) -> arb:
    with WorkingBits(_BITS):
        error = enclose(radius.as_integer_ratio(), _BITS) * arb(0, 1)
        return enclose(middle.as_integer_ratio(), _BITS) + error
