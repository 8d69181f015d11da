"""Turns trees into ratios of flint's sparse polynomials, within a budget."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any, NamedTuple

from flint import fmpz_mpoly_ctx, fmpz_poly

from grader.maths.bits import WorkingBits
from grader.maths.formulas.budget import Budget, Exhausted
from grader.maths.formulas.enclosures import approximation
from grader.maths.formulas.tree import Node

MAX_DEGREE = 10
_ROOT_BITS = 96


class Ratio(NamedTuple):
    """Never cancelled: that costs more than it saves."""

    top: Any
    bottom: Any


def ring_of(count: int) -> Any:
    """The polynomials with whole coefficients in this many unknowns."""
    return fmpz_mpoly_ctx.get(("g", count or 1))


class Algebra:
    """Methods raise `Exhausted`, and `ZeroDivisionError` for a division by 0."""

    def __init__(self, ring: Any, unknowns: Sequence[Node], work: int) -> None:
        """The unknowns are the ring's first generators."""
        self.one = ring.constant(1)
        pairs = zip(unknowns, ring.gens(), strict=False)
        self.known = {node: Ratio(generator, self.one) for node, generator in pairs}
        self.budget = Budget(work)

    def ratio(self, node: Node) -> Ratio:
        if node not in self.known:
            self.known[node] = self._convert(node)
        return self.known[node]

    def _convert(self, node: Node) -> Ratio:
        if node.op == "number":
            return Ratio(*(self.one if n == 1 else self.one * n for n in node.ratio))
        top, bottom = self.ratio(node.args[0])
        if node.op == "neg":
            return Ratio(-top, bottom)
        if node.op in ("inv", "pow"):
            power = -1 if node.op == "inv" else node.args[1].ratio[0]
            if power < 0 and top.is_zero():
                raise ZeroDivisionError
            top, bottom = (bottom, top) if power < 0 else (top, bottom)
            return Ratio(self.power(top, abs(power)), self.power(bottom, abs(power)))
        for p, q in map(self.ratio, node.args[1:]):
            if node.op == "mul":
                top, bottom = self.times(top, p), self.times(bottom, q)
            elif q == bottom:
                top = top + p
            else:
                top, bottom = self.times(top, q) + self.times(p, bottom), self.times(bottom, q)
        return Ratio(top, bottom)

    def times(self, a: Any, b: Any) -> Any:
        if a is self.one or b is self.one:
            return b if a is self.one else a
        self.budget.spend(2 + len(a) * len(b) * (1 + _bits(a) // 256) * (1 + _bits(b) // 256))
        return a * b

    def power(self, base: Any, exponent: int) -> Any:
        result = self.one
        for digit in f"{exponent:b}":
            self.budget.spend(1)
            result = self.times(result, result)
            result = self.times(result, base) if digit == "1" else result
        return result

    def roots(self, polynomial: Any) -> list[Fraction]:
        """The real roots in one unknown: exact if rational, and otherwise to 24 decimals."""
        degree = int(polynomial.total_degree())
        if degree > MAX_DEGREE:
            raise Exhausted
        if degree < 1:
            return []
        line = fmpz_poly([polynomial[(power,)] for power in range(degree + 1)])
        factors = [line]
        if degree > 1:
            self.budget.spend(degree**2 * (20 + _bits(polynomial) // 8))
            factors = [factor for factor, _ in line.factor()[1]]
        return sorted(root for factor in factors for root in _real_roots(factor))


def _real_roots(factor: Any) -> list[Fraction]:
    if factor.degree() == 1:
        return [Fraction(-int(factor[0]), int(factor[1]))]
    with WorkingBits(_ROOT_BITS + factor.height_bits()):
        roots = [root for root, _ in factor.complex_roots() if root.imag.is_zero()]
        return [approximation(root.real) for root in roots]


def _bits(polynomial: Any) -> int:
    return max([value.bit_length() for value in polynomial.coeffs()], default=0)
