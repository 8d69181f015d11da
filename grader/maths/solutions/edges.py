"""Reduces a formula to polynomials, of which one is 0 wherever it may change sign.

Some of the polynomials may be needless, which costs only time.
"""

from collections.abc import Iterable
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache
from math import lcm
from typing import NamedTuple

from grader.core.errors import Unreadable
from grader.maths.formulas.budget import Budget, Exhausted
from grader.maths.formulas.enclosures import Unsure
from grader.maths.formulas.evaluation import Undefined
from grader.maths.formulas.rational import Polynomial, Term, as_tree, factored
from grader.maths.formulas.slopes import slope_of
from grader.maths.formulas.tidying import tidied
from grader.maths.formulas.tree import (
    CONDITIONS,
    ONE,
    ZERO,
    Node,
    call,
    folded,
    free_names,
    minus,
    named,
    nodes,
    number,
    rebuild,
    replaced,
    substitute,
)
from grader.maths.solutions.constants import real_roots, sign_at, simplest
from grader.maths.solutions.polynomials import atoms_of, coefficients, grouped, resultant

# The formulas that one guard may be reduced through.
_MAX_STEPS = 64
_MAX_DEGREE = 12


class Edges(NamedTuple):
    # In the variables, with constants such as pi among their coefficients.
    polynomials: tuple[Polynomial, ...] = ()
    # Formulas that could not be reduced, such as x - cos(x).
    others: tuple[Node, ...] = ()


def edges_of(guards: Iterable[Node]) -> Edges:
    return _merged(_edges(guard) for guard in guards if free_names(guard))


def _merged(found: Iterable[Edges]) -> Edges:
    found = list(found)
    return Edges(
        tuple(dict.fromkeys(one for edges in found for one in edges.polynomials)),
        tuple(dict.fromkeys(one for edges in found for one in edges.others)),
    )


@lru_cache(maxsize=2048)
def _edges(guard: Node) -> Edges:
    try:
        return _of_tree(guard, Budget(_MAX_STEPS))
    except Exhausted:
        return Edges(others=(guard,))


def _of_tree(tree: Node, budget: Budget) -> Edges:
    if not free_names(tree):
        return Edges()
    budget.spend(1)
    if (found := factored(tree)) is None:
        raise Exhausted
    return _merged(_of_factor(factor, budget) for factor, _ in found.factors)


def _of_factor(factor: Polynomial, budget: Budget) -> Edges:
    varying = list(filter(free_names, atoms_of(factor)))
    # The outermost comes first, since removing it may bring out those inside it.
    opaque = sorted((a for a in varying if a.op != "name"), key=lambda a: -len(nodes(a)))
    if not opaque:
        return Edges((factor,) if varying else ())
    tree = as_tree(factor)
    for atom in opaque:
        if branches := _branches(atom):
            return _merged(_of_tree(replaced(tree, atom, branch), budget) for branch in branches)
        if atom.op == "pow" and atom.args[1].op == "number":
            return _merged(_of_factor(one, budget) for one in _without_root(factor, atom, budget))
    with suppress(Unsure, Undefined, Unreadable):
        if (inner := _inverted(factor, varying)) is not None:
            return _merged(_of_tree(rebuild(one, folded), budget) for one in inner)
    return Edges(others=(tree,))


def _branches(atom: Node) -> tuple[Node, ...]:
    if atom.op == "abs":
        return atom.args[0], call("neg", atom.args[0])
    if atom.op in CONDITIONS:
        return ZERO, ONE
    return {"max": atom.args, "min": atom.args, "cases": atom.args[::2]}.get(atom.op, ())


def _without_root(factor: Polynomial, root: Node, budget: Budget) -> list[Polynomial]:
    budget.spend(1)
    top, bottom = root.args[1].ratio
    definition = factored(
        minus(call("pow", root, number(bottom)), call("pow", root.args[0], number(top)))
    )
    if definition is None:
        raise Exhausted
    rules = (rule for rule, _ in definition.factors if root in atoms_of(rule))
    return [one for rule in rules for one in resultant(factor, rule, root)]


def _inverted(factor: Polynomial, varying: list[Node]) -> list[Node] | None:
    """The same zeros without the outer logarithms or exponentials, if they can be taken off."""
    if len(varying) == 1 and (varying[0].op == "ln" or _exponent(varying[0])):
        (atom,) = varying
        roots = real_roots([as_tree(one) for one in coefficients(factor, atom)])
        if exponent := _exponent(atom):
            return [minus(exponent, _ln(root)) for root in roots if sign_at(root, {}) > 0]
        return [minus(atom.args[0], simplest(call("exp", root))) for root in roots]
    groups = {term: as_tree(rest) for term, rest in grouped(factor, free_names).items()}
    if len(groups) == 2 and all(map(_exponent, varying)):
        (first, a), (second, b) = groups.items()
        ratio = call("neg", call("mul", b, call("inv", a)))
        gap = minus(_exponents(first), _exponents(second))
        return [minus(gap, _ln(rebuild(ratio, folded)))] if sign_at(ratio, {}) > 0 else []
    if all(map(_exponent, varying)):
        return _in_one_exponential([(_exponents(term), k) for term, k in groups.items()])
    constant = groups.pop((), ZERO)
    if all(
        len(term) == 1 and term[0].op == "ln" and k.op == "number" for term, k in groups.items()
    ):
        powers = (call("pow", term[0].args[0], k) for term, k in groups.items())
        return [minus(call("mul", *powers), simplest(call("exp", call("neg", constant))))]
    return None


def _in_one_exponential(terms: list[tuple[Node, Node]]) -> list[Node] | None:
    """Solves 4^x - 3*2^x + 2 as a polynomial in 2^x. A term is an exponent and a coefficient."""
    name, *others = sorted(frozenset[str]().union(*(free_names(power) for power, _ in terms)))
    rates = [tidied(slope_of(power, name)) for power, _ in terms]
    if others or any(map(free_names, rates)):
        return None
    unit = next((rate for rate in rates if sign_at(rate, {})), ONE)
    ratios = [simplest(tidied(call("mul", rate, call("inv", unit)))) for rate in rates]
    if any(ratio.op != "number" for ratio in ratios):
        return None
    scale = lcm(*(ratio.ratio[1] for ratio in ratios))
    degrees = [int(ratio.value * scale) for ratio in ratios]
    if max(degrees) - min(degrees) > _MAX_DEGREE:
        return None
    sums = {degree: [ZERO] for degree in range(min(degrees), max(degrees) + 1)}
    for degree, (power, k) in zip(degrees, terms, strict=True):
        sums[degree].append(call("mul", k, call("exp", substitute(power, {name: ZERO}))))
    roots = real_roots([simplest(call("add", *parts)) for parts in sums.values()])
    exponent = call("mul", unit, named(name), number(Fraction(1, scale)))
    return [minus(exponent, _ln(root)) for root in roots if sign_at(root, {}) > 0]


def _ln(constant: Node) -> Node:
    return simplest(call("ln", constant))


def _exponent(atom: Node) -> Node | None:
    """The u of exp(u), which a positive constant to a power has too."""
    if atom.op == "pow" and not free_names(base := atom.args[0]) and sign_at(base, {}) > 0:
        return call("mul", call("ln", base), atom.args[1])
    return atom.args[0] if atom.op == "exp" else None


def _exponents(term: Term) -> Node:
    return call("add", ZERO, *filter(None, map(_exponent, term)))
