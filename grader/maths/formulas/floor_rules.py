"""Rewrites floors into one standard form, by the identities that hold for whole numbers.

A rising function f that is whole only at whole numbers, such as a root, a logarithm to a whole base
or a division by a whole number, has floor(f(x)) = floor(f(floor(x))). For a whole n it also has
ceil(f(n)) = floor(f(n - 1)) + 1.
"""

import math
from collections.abc import Callable, Iterator
from fractions import Fraction
from typing import NamedTuple

from grader.maths.formulas.domains import Space
from grader.maths.formulas.ranges import bounds, box_of
from grader.maths.formulas.rational import as_tree, in_atoms, quotient
from grader.maths.formulas.tree import (
    ONE,
    Node,
    call,
    free_names,
    minus,
    nodes,
    number,
    rebuild,
    replaced,
    sum_of,
)


class _Shifted(NamedTuple):
    """A whole number plus a constant."""

    whole: Node
    constant: Fraction


class _Rising(NamedTuple):
    """A root or a logarithm of `inside`. The identities hold from `least` upwards."""

    inside: Node
    of: Callable[[Node], Node]
    least: int


def standard_floors(tree: Node, space: Space) -> Node:
    """The tree is lowered."""

    def change(node: Node) -> Node:
        return _floor(node.args[0], space) if node.op == "floor" and free_names(node) else node

    return rebuild(tree, change)


def is_whole(tree: Node, space: Space) -> bool:
    """Whether it cancels to a polynomial in whole numbers, with whole coefficients."""
    found = _shifted(tree, space)
    return found is not None and found.constant.denominator == 1


def divisors(tree: Node, space: Space) -> Iterator[Node]:
    """Each positive whole s for which the tree is a whole number over s."""
    for node in nodes(tree):
        if node.op == "inv" or node.ratio[1] > 1:
            divisor = node.args[0] if node.args else number(node.ratio[1])
            wholes = is_whole(divisor, space) and is_whole(call("mul", tree, divisor), space)
            # A divisor of 0 gives no value to compare.
            if wholes and bounds(divisor, box_of(space))[0] >= 0:
                yield divisor


def _floor(inside: Node, space: Space) -> Node:
    if shifted := _shifted(inside, space):
        return sum_of(shifted.whole, number(math.floor(shifted.constant)))
    negated = inside.op == "neg"
    if rising := _rising(inside.args[0] if negated else inside):
        return _of_rising(rising, negated, space) or call("floor", inside)
    for divisor in divisors(inside, space):
        for inner in (node for node in nodes(inside) if node.op == "floor"):
            rest = _shifted(minus(call("mul", inside, divisor), inner), space)
            if rest and inner not in nodes(rest.whole) and inner not in nodes(divisor):
                return call("floor", replaced(inside, inner, inner.args[0]))
    return call("floor", inside)


def _of_rising(rising: _Rising, negated: bool, space: Space) -> Node | None:
    if rising.inside.op == "floor" and not negated:
        return call("floor", rising.of(rising.inside.args[0]))
    if (shifted := _shifted(rising.inside, space)) is None:
        return None
    constant = math.ceil(shifted.constant) - 1 if negated else math.floor(shifted.constant)
    whole = sum_of(shifted.whole, number(constant))
    if bounds(whole, box_of(space))[0] < rising.least:
        return None
    floor = call("floor", rising.of(whole))
    return minus(call("neg", floor), ONE) if negated else floor


def _rising(tree: Node) -> _Rising | None:
    if tree.op == "pow" and tree.args[1].op == "number" and tree.args[1].ratio[0] == 1:
        return _Rising(tree.args[0], lambda inside: call("pow", inside, tree.args[1]), 0)
    if tree.op == "mul" and [arg.op for arg in tree.args] == ["ln", "inv"]:
        top, scale = tree.args
        base = scale.args[0].args[0] if scale.args[0].op == "ln" else ONE
        if base.ratio[1] == 1 and base.ratio[0] > 1:
            return _Rising(top.args[0], lambda inside: call("mul", call("ln", inside), scale), 1)
    return None


def _shifted(tree: Node, space: Space) -> _Shifted | None:
    if (found := quotient(tree)) is None:
        return None
    constant = Fraction(0)
    top = found.top
    if found.bottom.is_constant():
        first = top[(0,) * top.context().nvars()]
        constant, top = Fraction(int(first), int(found.bottom.leading_coefficient())), top - first
    whole, rest = divmod(top, found.bottom)
    polynomial = in_atoms(whole, found.atoms)
    integers = {name for name, domain in space if domain.integer}
    atoms = (atom for term, _ in polynomial for atom in term)
    if rest.is_zero() and all(atom.name in integers or atom.op == "floor" for atom in atoms):
        return _Shifted(as_tree(polynomial), constant)
    return None
