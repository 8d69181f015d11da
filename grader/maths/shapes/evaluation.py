"""Evaluates a shaped tree at a sample, in ball arithmetic."""

import operator
from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import lru_cache
from typing import Literal, NamedTuple

from flint import arb, arb_mat

from grader.maths.bits import WorkingBits
from grader.maths.formulas.budget import Budget
from grader.maths.formulas.enclosures import ZERO, Unsure, enclose, magnitude, sign_of
from grader.maths.formulas.equivalence import PRECISIONS
from grader.maths.formulas.evaluation import Evaluation, Undefined
from grader.maths.formulas.tree import Node
from grader.maths.shapes.entries import Grid, GridWalker, flat
from grader.maths.shapes.kinks import KinkSigns, kinks_of
from grader.maths.shapes.measures import Measure
from grader.maths.shapes.samples import Instance

# The work allowed for one evaluation.
_WORK = 60_000
Value = Grid[arb] | Literal["undefined", "unsure"]


class Evaluated(NamedTuple):
    # One for each of the sample's choices of indices.
    values: tuple[Value, ...]
    # The most bits by which two terms of a sum differed: a smaller term could hide there.
    gap: float
    cases: frozenset[KinkSigns]
    work: int


@lru_cache(maxsize=4096)
def evaluate(tree: Node, sample: Instance, bits: int) -> Evaluated:
    """Raises `Exhausted`."""
    balls = _Balls(sample, bits)
    values: list[Value] = []
    with WorkingBits(bits):
        for choice in sample.choices:
            balls.indices = dict(choice)
            try:
                values.append(balls(tree))
            except Undefined:
                values.append("undefined")
            except Unsure:
                values.append("unsure")
    work = (_WORK - balls.budget.left) * (1 + bits * bits // 200_000)
    return Evaluated(tuple(values), balls.gap, frozenset(balls.cases), work)


class _Point(dict[str, arb]):
    def __missing__(self, name: str) -> arb:
        raise Undefined


class _Balls(GridWalker[arb]):
    def __init__(self, sample: Instance, bits: int) -> None:
        super().__init__(Measure(sample.shapes), sample, Budget(_WORK))
        self.bits = bits
        self.gap: float = 0
        self.cases: set[KinkSigns] = set()

    def constant(self, value: Fraction | int) -> arb:
        return enclose((value.numerator, value.denominator), self.bits)

    def variable(self, name: str) -> Grid[arb]:
        key = (name, self.bits)
        if key not in self.sample.memo:
            self.sample.memo[key] = super().variable(name)
        grid: Grid[arb] = self.sample.memo[key]
        return grid

    def scalar(self, template: Node, values: Mapping[str, arb], group: Node | None = None) -> arb:
        at = Evaluation(_Point(values), self.bits, snap=self.bits > PRECISIONS[0])
        try:
            value = at.value(template)
        finally:
            self.gap = max(self.gap, at.gap)
        if group and (kinks := kinks_of(group)):
            self.cases.add(KinkSigns(group, tuple([_sign(at, kink.template) for kink in kinks])))
        return value

    def dot(self, left: Sequence[arb], right: Sequence[arb]) -> arb:
        return sum(map(operator.mul, left, right), ZERO)

    def determinant(self, grid: Grid[arb]) -> arb:
        value = arb_mat(grid).det()
        if sign_of(value) is not None or self.bits == PRECISIONS[0] or self.gap > self.bits / 4:
            return value
        # A determinant that this precision cannot tell from 0 is taken to be 0.
        scale = len(grid) * max(map(magnitude, flat(grid)))
        return ZERO if magnitude(value) < scale - self.bits / 2 else value

    def inverse(self, grid: Grid[arb]) -> Grid[arb]:
        try:
            rows: Grid[arb] = arb_mat(grid).inv().tolist()
        except ZeroDivisionError:
            raise (Undefined if self.determinant(grid).is_zero() else Unsure) from None
        return rows


def _sign(at: Evaluation, guard: Node) -> int | None:
    try:
        return sign_of(at.value(guard))
    except (Undefined, Unsure):
        return None
