"""Exact algebra on sparse polynomials: proofs of equality, factors and real roots."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from functools import lru_cache, reduce
from math import lcm, prod
from typing import Any, NamedTuple

from flint import fmpq_mpoly, fmpq_mpoly_ctx, fmpz_mpoly_ctx

from grader.maths.formulas.algebra import MAX_DEGREE, Algebra, Ratio, ring_of
from grader.maths.formulas.budget import Exhausted
from grader.maths.formulas.tree import Node, call, free_names, joined, nodes, number

# The factors of one term of an exponent, apart from its coefficient.
Term = tuple[Node, ...]
# Each product of atoms, in which a square is an atom twice, with its whole coefficient.
Polynomial = tuple[tuple[Term, int], ...]

_PROOF_WORK = 30_000
_ROOT_WORK = 3_000
_MAX_GENERATORS = 16
_ARITHMETIC = frozenset({"number", "add", "neg", "mul", "inv"})
# Smooth on the whole line, so treating one as an unknown cannot hide a gap in the domain.
_ENTIRE = frozenset({"name", "exp", "atan", "erf"})
# Sines and cosines are rational in exp(iu), so the square root of -1 is one more unknown.
_I = Node("i")


def is_rational(node: Node) -> bool:
    """Whether this one step is arithmetic or a whole power."""
    if node.op == "pow":
        return node.args[1].op == "number" and node.args[1].ratio[1] == 1
    return node.op in _ARITHMETIC


def proves_equal(a: Node, b: Node) -> bool:
    """Whether both are the same rational function of variables, exponentials and the like.

    False only means that no proof was found.
    """
    steps = dict.fromkeys((*nodes(a), *nodes(b)))
    unknowns = [node for node in steps if not is_rational(node)]
    exponents = {node: _exponent(node) for node in unknowns}
    if any(n.op not in _ENTIRE and not exponents[n] and free_names(n) for n in unknowns):
        return False
    # exp(z/2) and exp(-3z) are both powers of one generator, exp(z/2).
    scales: dict[Term, int] = defaultdict(lambda: 1)
    for terms in exponents.values():
        for term, coefficient in terms.items():
            scales[term] = lcm(scales[term], coefficient.denominator)
    others = [node for node in unknowns if not exponents[node]]
    if any(node.op == "sin" for node in unknowns):
        others.append(_I)
    if len(scales) + len(others) > _MAX_GENERATORS:
        return False
    ring = ring_of(len(scales) + len(others))
    generators = iter(ring.gens[len(others) :])
    algebra = Algebra(ring, others, _PROOF_WORK)
    bases = {term: _whole_base(term, scales[term]) or next(generators) for term in scales}
    try:
        for node, terms in exponents.items():
            if terms:
                sides = [algebra.one, algebra.one]
                for term, coefficient in terms.items():
                    power = int(coefficient * scales[term])
                    factor = algebra.power(ring(bases[term]), abs(power))
                    sides[power < 0] = algebra.times(sides[power < 0], factor)
                up, down = sides
                wave = node.op in ("sin", "cos")
                algebra.known[node] = _wave(node.op, up, down, algebra) if wave else Ratio(up, down)
        (p, q), (r, s) = algebra.ratio(a), algebra.ratio(b)
        error = algebra.times(p, s) - algebra.times(r, q)
        return _is_zero(error, algebra) and not _is_zero(q, algebra) and not _is_zero(s, algebra)
    except (Exhausted, ZeroDivisionError):
        return False


def _whole_base(term: Term, scale: int) -> int:
    """The 2 of exp(ln 2), which needs no generator. Otherwise 0."""
    if scale > 1 or len(term) != 1 or term[0].op != "ln":
        return 0
    top, bottom = term[0].args[0].ratio
    return top if bottom == 1 and top > 0 else 0


@lru_cache(maxsize=2048)
def zeros_and_poles(tree: Node) -> tuple[tuple[Fraction, ...] | None, int]:
    """Those of a rational function of one variable, or None if it is too large; and the work."""
    algebra = Algebra(ring_of(1), [node for node in nodes(tree) if node.op == "name"], _ROOT_WORK)
    try:
        roots = tuple(root for side in algebra.ratio(tree) for root in algebra.roots(side))
    except (Exhausted, ZeroDivisionError):
        return None, _ROOT_WORK
    return roots, _ROOT_WORK - algebra.budget.left


class Factored(NamedTuple):
    """A formula has the sign of `lead` times these factors, each to its power."""

    lead: int
    factors: tuple[tuple[Polynomial, int], ...]


class Quotient(NamedTuple):
    """Two of flint's polynomials, not cancelled, with one generator for each atom."""

    top: Any
    bottom: Any
    atoms: list[Node]


def quotient(tree: Node) -> Quotient | None:
    """None if it is too large. Each step that is not arithmetic is an atom."""
    # One order for the atoms makes the same factor of two formulas compare equal.
    atoms = sorted((node for node in nodes(tree) if not is_rational(node)), key=repr)
    algebra = Algebra(ring_of(len(atoms)), atoms, _ROOT_WORK)
    try:
        sides = algebra.ratio(tree)
        algebra.budget.spend(len(sides.top) * (len(sides.bottom) - 1))
    except (Exhausted, ZeroDivisionError):
        return None
    if sum(max(map(sum, side), default=0) for side in sides) > 2 * MAX_DEGREE:
        return None
    context = context_for(atoms)
    top, bottom = (context.from_dict({k: int(v) for k, v in side.items()}) for side in sides)
    return Quotient(top, bottom, atoms)


def context_for(atoms: Sequence[Node]) -> Any:
    """flint's ring of polynomials in the atoms, in which they are factored."""
    return fmpz_mpoly_ctx.get(("g", len(atoms) or 1))


def factors_of(polynomial: Any) -> Any:
    """The content, and each factor with its power. All their coefficients are whole numbers."""
    # Over the integers, flint overflows as it sorts factors with coefficients past 2^31.
    return fmpq_mpoly(polynomial, fmpq_mpoly_ctx.from_context(polynomial.context())).factor()


@lru_cache(maxsize=1024)
def factored(tree: Node) -> Factored | None:
    """None if it is too large."""
    if (whole := quotient(tree)) is None:
        return None
    lead, found = factors_of(whole.top * whole.bottom)
    factors = tuple((in_atoms(factor, whole.atoms), int(power)) for factor, power in found)
    return Factored((lead > 0) - (lead < 0), factors)


def in_atoms(polynomial: Any, atoms: Sequence[Node]) -> Polynomial:
    """One of flint's polynomials, whose generators stand for the atoms."""

    def term(powers: Iterable[int]) -> Term:
        return tuple(atom for atom, n in zip(atoms, powers, strict=False) for _ in range(n))

    return tuple((term(powers), int(value)) for powers, value in polynomial.terms())


def as_tree(polynomial: Polynomial) -> Node:
    terms = []
    for term, coefficient in polynomial:
        powers = [
            atom if term.count(atom) == 1 else call("pow", atom, number(term.count(atom)))
            for atom in dict.fromkeys(term)
        ]
        terms.append(joined("mul", [number(coefficient), *powers]))
    return joined("add", terms or [number(0)])


def _exponent(node: Node) -> Mapping[Term, Fraction]:
    """The terms of u if the node is exp(u), as a positive number to a power is, or a wave in it."""
    if node.op in ("sin", "cos"):
        return {(_I, *term): value for term, value in _terms(node.args[0]).items()}
    if node.op == "pow" and node.args[0].op == "number" and node.args[0].ratio[0] > 0:
        return _terms(call("mul", call("ln", node.args[0]), node.args[1]))
    return _terms(node.args[0]) if node.op == "exp" else {}


@lru_cache(maxsize=2048)
def _terms(node: Node) -> Mapping[Term, Fraction]:
    if node.op == "number":
        return {(): node.value}
    if node.op == "neg":
        return {term: -value for term, value in _terms(node.args[0]).items()}
    if node.op == "add":
        return _collect(item for arg in node.args for item in _terms(arg).items())
    if node.op == "mul" and prod(len(_terms(arg)) for arg in node.args) <= _MAX_GENERATORS:
        return reduce(_expand, map(_terms, node.args))
    return {(node,): Fraction(1)}


def _expand(a: Mapping[Term, Fraction], b: Mapping[Term, Fraction]) -> Mapping[Term, Fraction]:
    return _collect(
        (tuple(sorted(s + t, key=_order)) if s and t else s + t, a[s] * b[t]) for s in a for t in b
    )


def _order(node: Node) -> tuple[str, str]:
    return node.op, node.name


def _collect(items: Iterable[tuple[Term, Fraction]]) -> Mapping[Term, Fraction]:
    terms: dict[Term, Fraction] = {}
    for term, value in items:
        terms[term] = terms[term] + value if term in terms else value
    return terms


def _wave(op: str, up: Any, down: Any, algebra: Algebra) -> Ratio:
    """A sine or a cosine, from its exp(iu) = up/down."""
    above, below = algebra.times(up, up), algebra.times(down, down)
    top = below + above if op == "cos" else algebra.times(algebra.known[_I].top, below - above)
    return Ratio(top, algebra.times(up, down).mul_ground(2))


def _is_zero(polynomial: Any, algebra: Algebra) -> bool:
    if _I not in algebra.known:
        return not polynomial
    at = algebra.ring.index(algebra.known[_I].top)
    totals: dict[tuple[int, ...], int] = defaultdict(int)
    for powers, value in polynomial.items():
        squares, odd = divmod(powers[at], 2)
        totals[(*powers[:at], odd, *powers[at + 1 :])] += -value if squares % 2 else value
    return not any(totals.values())
