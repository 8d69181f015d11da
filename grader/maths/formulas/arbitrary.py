"""Whether the letters in a formula are arbitrary constants: C is one, but |C| and C - C are not."""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import pairwise

from grader.maths.formulas.core import lowered
from grader.maths.formulas.enclosures import Unsure, difference, sign_of
from grader.maths.formulas.evaluation import Undefined, ball_at
from grader.maths.formulas.ranges import bounds
from grader.maths.formulas.tree import Node, free_names, nodes

_BITS = 512
# Each leads towards an infinity or towards 0, with steps in its logarithm that grow.
_PATHS = [
    [sign * Fraction(2) ** (way * power) for power in (4, 8, 18, 40)]
    for sign in (1, -1)
    for way in (1, -1)
]


def takes_every_value(tree: Node, constants: Sequence[str]) -> bool:
    """Whether some choice of the constants gives any real value. The tree has no other names."""
    tree = lowered(tree)
    if any(node.op == "floor" and free_names(node) for node in nodes(tree)):
        return False
    if not {1, -1} <= {way for name in constants for way in _escapes(tree, name, constants)}:
        return False
    low, high = bounds(tree, dict.fromkeys(constants, (-math.inf, math.inf)))
    return (low, high) == (-math.inf, math.inf)


def _escapes(tree: Node, name: str, constants: Sequence[str]) -> Iterator[int | None]:
    """The sign of each infinity that the tree runs off to as this one constant moves."""
    others = dict.fromkeys(constants, Fraction(1))
    for path in _PATHS:
        with suppress(Undefined, Unsure):
            values = [ball_at(tree, others | {name: at}, _BITS) for at in path]
            rises = [difference(b, a, _BITS) for a, b in pairwise(values)]
            gains = [difference(b, a, _BITS) for a, b in pairwise(rises)]
            if len(signs := {*map(sign_of, (*rises, *gains))}) == 1:
                yield signs.pop()
