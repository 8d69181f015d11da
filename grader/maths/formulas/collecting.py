"""Collects like terms and like factors, and writes the result in the familiar way.

A collected tree has no `neg`. Its sums and products are flat and sorted, with any number first,
and a whole power or a divisor is a `RAISED` node. Functions are left as they are, and so are
large numbers and powers, since a student's own 9^9^9 may come here.
"""

from collections import defaultdict
from fractions import Fraction
from functools import lru_cache
from typing import Any

from grader.maths.formulas.core import filled, template
from grader.maths.formulas.functions import FUNCTIONS
from grader.maths.formulas.tree import ONE, ZERO, E, Node, call, joined, nodes, number

RAISED = "raised"
# A number that is treated as a name.
LARGE = "large"
MINUS_ONE = number(-1)
_MAX_EXPONENT = 12
# The order is sympy's, so that a formula reads the same whether or not it went through sympy.
_FIRST_NUMBERS = (ZERO, ONE, number(Fraction(1, 2)), MINUS_ONE)
_OPERATIONS = (RAISED, "mul", "add")


def collected(tree: Node) -> Node:
    done: dict[Node, Node] = {}
    for node in nodes(tree):
        done[node] = _collected_step(node, [done[arg] for arg in node.args])
    return done[tree]


def _collected_step(node: Node, args: list[Node]) -> Node:
    op = node.op
    if op == "number" and max(map(abs, node.ratio)) >= 2**64:
        return Node(LARGE, ratio=node.ratio)
    if not args:
        return node
    if op == "neg":
        return multiplied(MINUS_ONE, *args)
    if op == "inv" and args[0] != ZERO:
        return raised(args[0], -1)
    if op == "pow" and node.args[0] == E:
        return call("exp", args[1])
    if op == "pow" and args[0] != ZERO and _is_small_whole(args[1]):
        nested = any(inner.op == "pow" for inner in nodes(node.args[0]))
        return call(op, *args) if nested else raised(args[0], args[1].ratio[0])
    if op in ("root", "clip", "binomial"):
        return collected(filled(template(FUNCTIONS[op].meaning), node.args))
    return recollected(call(op, *args))


def _is_small_whole(node: Node) -> bool:
    return node.op == "number" and node.ratio[1] == 1 and abs(node.ratio[0]) <= _MAX_EXPONENT


def recollected(node: Node) -> Node:
    """For a step whose arguments are collected."""
    if node.op == RAISED:
        return raised(node.args[0], node.args[1].ratio[0])
    if node.op == "add":
        return added(*node.args)
    return multiplied(*node.args) if node.op == "mul" else node


def added(*terms: Node) -> Node:
    coefficients: dict[tuple[Node, ...], Fraction] = defaultdict(Fraction)
    for term in terms:
        for each in term.args if term.op == "add" else (term,):
            coefficient, factors = _split(each)
            coefficients[factors] += coefficient
    kept = [_product(value, list(factors)) for factors, value in coefficients.items() if value]
    return joined("add", sorted(kept, key=_order) or [ZERO])


def multiplied(*factors: Node) -> Node:
    """A number is multiplied into a sum that is the only other factor."""
    coefficient = Fraction(1)
    exponents: dict[Node, int] = defaultdict(int)
    for value, others in map(_split, factors):
        coefficient *= value
        for base, exponent in map(_as_power, others):
            exponents[base] += exponent.ratio[0]
    if not coefficient:
        return ZERO
    powers = [raised(base, exponent) for base, exponent in exponents.items() if exponent]
    if len(powers) == 1 and powers[0].op == "add":
        return added(*(multiplied(number(coefficient), term) for term in powers[0].args))
    return _product(coefficient, sorted(powers, key=_order))


def raised(base: Node, exponent: int) -> Node:
    if exponent in (0, 1):
        return base if exponent else ONE
    if base.op == "number":
        return number(base.value**exponent)
    if base.op == "mul":
        return multiplied(*(raised(factor, exponent) for factor in base.args))
    if base.op == RAISED:
        return raised(base.args[0], base.args[1].ratio[0] * exponent)
    return call(RAISED, base, number(exponent))


def _split(term: Node) -> tuple[Fraction, tuple[Node, ...]]:
    """Its coefficient, and its other factors."""
    factors = term.args if term.op == "mul" else (term,)
    return (factors[0].value, factors[1:]) if factors[0].op == "number" else (Fraction(1), factors)


def _product(coefficient: Fraction, factors: list[Node]) -> Node:
    return joined(
        "mul", factors if factors and coefficient == 1 else [number(coefficient), *factors]
    )


def _as_power(factor: Node) -> tuple[Node, Node]:
    return (factor.args[0], factor.args[1]) if factor.op == RAISED else (factor, ONE)


def symbol_name(leaf: Node) -> str:
    """Tells apart every leaf other than a small number."""
    return "#{:x}/{:x}".format(*leaf.ratio) if leaf.op == LARGE else leaf.name or f"@{leaf.op}"


@lru_cache(maxsize=8192)
def _order(node: Node) -> tuple[Any, ...]:
    """Numbers, then names, powers, products, sums and functions."""
    if node in _FIRST_NUMBERS:
        return 0, _FIRST_NUMBERS.index(node)
    if node.op == "number":
        return 1, node.ratio[1] > 1, node.ratio
    if not node.args:
        return 2, symbol_name(node)
    kind = (3, _OPERATIONS.index(node.op)) if node.op in _OPERATIONS else (4, node.op)
    return *kind, len(node.args), *map(_order, node.args)


@lru_cache(maxsize=8192)
def written(node: Node) -> Node:
    """An ordinary tree, with minus signs and one fraction bar to a product."""
    if node.op == LARGE:
        return number(node.value)
    if node.op == "add":
        return call("add", *sorted(map(written, node.args), key=_term_order))
    if node.op in ("mul", RAISED):
        return _written_product(*_split(node))
    return call(node.op, *map(written, node.args)) if node.args else node


def _term_order(term: Node) -> tuple[bool, bool]:
    return term.op == "neg" or term.ratio[0] < 0, term.op == "number"


def _written_product(coefficient: Fraction, factors: tuple[Node, ...]) -> Node:
    top = [number(abs(coefficient.numerator))] if abs(coefficient.numerator) != 1 else []
    bottom = [number(coefficient.denominator)] if coefficient.denominator != 1 else []
    for factor in sorted(factors, key=lambda factor: (bool(factor.args), factor.op == "add")):
        base, exponent = _as_power(factor)
        if exponent.op == "number" and exponent.value < 0:
            bottom.append(_written_power(base, number(-exponent.value)))
        else:
            top.append(_written_power(base, exponent))
    below = [call("inv", joined("mul", bottom))] if bottom else []
    product = joined("mul", [*(top or [ONE]), *below])
    return call("neg", product) if coefficient < 0 else product


def _written_power(base: Node, exponent: Node) -> Node:
    base, exponent = written(base), written(exponent)
    if exponent.ratio == (1, 2):
        return call("sqrt", base)
    return base if exponent == ONE else call("pow", base, exponent)
