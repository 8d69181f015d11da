"""Differentiates a formula, with like terms collected so that the result can be shown."""

from functools import cache, lru_cache

from grader.core.errors import Unreadable
from grader.maths.formulas.collecting import (
    MINUS_ONE,
    RAISED,
    added,
    collected,
    multiplied,
    raised,
    recollected,
    written,
)
from grader.maths.formulas.core import template
from grader.maths.formulas.functions import FUNCTIONS
from grader.maths.formulas.sizes import check_size
from grader.maths.formulas.tree import (
    CONDITIONS,
    ONE,
    TRUE,
    ZERO,
    Node,
    call,
    folded,
    free_names,
    rebuild,
)

# Wraps an inner function whose derivative is left out, as a student might leave it out.
UNCHAINED = "unchained"


@lru_cache(maxsize=512)
def derivative(tree: Node, variables: tuple[str, ...]) -> Node:
    """With respect to each variable in turn. Raises `Unreadable` if there is none to be had.

    With no variables, it gives the tree in the order and form that a derivative's parts have.
    """
    found = collected(rebuild(tree, folded))
    tree = _shown(found)
    for name in variables:
        found = collected_derivative(found, name)
        tree = _shown(found)
        check_size(tree)
    return tree


def _shown(found: Node) -> Node:
    return rebuild(written(found), lambda node: node.args[0] if node.op == UNCHAINED else node)


@lru_cache(maxsize=8192)
def collected_derivative(node: Node, name: str) -> Node:
    """Both it and `node` are collected trees."""

    def slope(inner: Node) -> Node:
        return collected_derivative(inner, name)

    op, args = node.op, node.args
    if op in CONDITIONS or name not in free_names(node):
        return ZERO
    if op == "name":
        return ONE
    if op == "add":
        return added(*map(slope, args))
    if op == "mul":
        terms = ((*args[:at], slope(arg), *args[at + 1 :]) for at, arg in enumerate(args))
        return added(*(multiplied(*factors) for factors in terms))
    if op == RAISED:
        base, exponent = args
        return multiplied(node, multiplied(multiplied(slope(base), exponent), raised(base, -1)))
    if op == "pow":
        base, exponent = args
        in_base = multiplied(exponent, call(op, base, added(exponent, MINUS_ONE)), slope(base))
        return added(in_base, multiplied(node, call("ln", base), slope(exponent)))
    if op == "cases":
        return call(op, *(arg if at % 2 else slope(arg) for at, arg in enumerate(args)))
    if op in ("max", "min"):
        first, rest = args[0], args[1] if len(args) == 2 else call(op, *args[1:])
        first, rest = (rest, first) if first.op == "number" else (first, rest)
        wins = call(">" if op == "max" else "<", first, rest)
        return call("cases", slope(first), wins, slope(rest), TRUE)
    if (inner := slope(args[0])) == ZERO:
        return ZERO
    if op == UNCHAINED:
        return ONE
    outer = rebuild(_outer(op), lambda step: args[0] if step.name == "x" else recollected(step))
    return multiplied(outer, inner)


@cache
def _outer(op: str) -> Node:
    """The derivative of one function of `x`."""
    if op == "factorial":
        raise Unreadable("A factorial has no derivative.")
    return collected(template(FUNCTIONS[op].slope))
