"""Differentiates a formula with sympy.

sympy would work out 9^9^9 on sight, and a later part may differentiate a student's own answer.
So each function reaches sympy as an inert one that knows only its derivative.
"""

from collections.abc import Callable
from fractions import Fraction
from functools import cache, lru_cache
from typing import Any

import sympy

from grader.core.errors import Unreadable
from grader.maths.formulas.core import filled, template
from grader.maths.formulas.functions import FUNCTIONS
from grader.maths.formulas.sizes import check_size
from grader.maths.formulas.tree import (
    CONDITIONS,
    ONE,
    E,
    Node,
    call,
    folded,
    joined,
    named,
    nodes,
    number,
    rebuild,
)

# Wraps an inner function whose derivative is left out, as a student might leave it out.
UNCHAINED = "unchained"
_OWN = {sympy.E: E, sympy.pi: Node("pi")}


@lru_cache(maxsize=512)
def derivative(tree: Node, variables: tuple[str, ...]) -> Node:
    """With respect to each variable in turn. Raises `Unreadable` if there is none to be had.

    With no variables, it gives the tree in the order and form that a derivative's parts have.
    """
    expression = to_sympy(rebuild(tree, folded))
    tree = from_sympy(expression)
    for name in variables:
        expression = expression.diff(sympy.Symbol(name))
        tree = from_sympy(expression)
        check_size(tree)
    return tree


def to_sympy(tree: Node) -> Any:
    done: dict[Node, Any] = {}
    for node in nodes(tree):
        done[node] = _convert(node, [done[arg] for arg in node.args])
    return done[tree]


def _convert(node: Node, args: list[Any]) -> Any:
    op = node.op
    if op == "name":
        return sympy.Symbol(node.name)
    if op == "number":
        if max(map(abs, node.ratio)) < 2**64:
            return sympy.Rational(*node.ratio)
        return sympy.Symbol("#{:x}/{:x}".format(*node.ratio))
    if not args:
        return sympy.Symbol(f"@{op}")
    if op in ("add", "mul"):
        return (sympy.Add if op == "add" else sympy.Mul)(*args)
    if op == "neg":
        return -args[0]
    if op == "inv" and args[0] != 0:
        return 1 / args[0]
    if op == "pow" and node.args[0] == E:
        return _inert("exp")(args[1])
    if op == "pow" and args[1].is_Integer and abs(args[1]) <= 12 and args[0] != 0:
        nested = any(inner.op == "pow" for inner in nodes(node.args[0]))
        return _inert(op)(*args) if nested else args[0] ** args[1]
    if op in ("root", "clip", "binomial"):
        return to_sympy(filled(template(FUNCTIONS[op].meaning), node.args))
    return _inert(op)(*args)


@cache
def _inert(op: str) -> Any:
    def differentiate(self: Any, symbol: Any) -> Any:
        return _differentiate(op, self.args, lambda arg: arg.diff(symbol))

    # The prefix keeps sympy from finding a namesake in mpmath and evaluating it.
    members = {"op": op, "_eval_derivative": differentiate, "is_number": False}
    return type(f"inert {op}", (sympy.Function,), members)


def _differentiate(op: str, args: tuple[Any, ...], slope: Callable[[Any], Any]) -> Any:
    if op in CONDITIONS:
        return sympy.S.Zero
    if op == "cases":
        return _inert(op)(*(arg if index % 2 else slope(arg) for index, arg in enumerate(args)))
    if op in ("max", "min"):
        first, rest = args[0], args[1] if len(args) == 2 else _inert(op)(*args[1:])
        first, rest = (rest, first) if first.is_Number else (first, rest)
        wins = _inert(">" if op == "max" else "<")(first, rest)
        return _inert("cases")(slope(first), wins, slope(rest), sympy.Symbol("@true"))
    if op == "pow":
        base, power = args
        in_base = power * _inert(op)(base, power - 1) * slope(base)
        return in_base + _inert(op)(*args) * _inert("ln")(base) * slope(power)
    inner = slope(args[0])
    if inner == 0:
        return inner
    if op == UNCHAINED:
        return sympy.S.One
    return _slope(op).xreplace({sympy.Symbol("x"): args[0]}) * inner


@cache
def _slope(op: str) -> Any:
    """The derivative of one function of `x`."""
    if op == "factorial":
        raise Unreadable("A factorial has no derivative.")
    if op not in FUNCTIONS:
        raise Unreadable(f"'{op}' has no complex derivative. Write the function without it.")
    if FUNCTIONS[op].slope:
        return to_sympy(template(FUNCTIONS[op].slope))
    x = sympy.Symbol("x")
    return to_sympy(from_sympy(getattr(sympy, op)(x).diff(x)))


def from_sympy(expression: Any) -> Node:
    """Raises `Unreadable` for anything that typed maths cannot say."""
    if expression.is_Rational:
        return number(Fraction(expression.p, expression.q))
    if expression.is_Symbol:
        return _leaf(expression.name)
    if expression in _OWN:
        return _OWN[expression]
    if expression.is_Add:
        terms = sorted(map(from_sympy, expression.args), key=_term_order)
        return Node("add", tuple(terms))
    if expression.is_Mul or expression.is_Pow:
        return _product(expression)
    name = type(expression).__name__
    op = getattr(expression, "op", {"log": "ln", "Abs": "abs"}.get(name, name))
    if not hasattr(expression, "op") and op not in FUNCTIONS:
        raise Unreadable("It has no real value.")
    args = tuple(map(from_sympy, expression.args))
    return args[0] if op == UNCHAINED else Node(op, args)


def _leaf(name: str) -> Node:
    if name[0] == "#":
        return number(Fraction(*(int(side, 16) for side in name[1:].split("/"))))
    return Node(name[1:]) if name[0] == "@" else named(name)


def _term_order(term: Node) -> tuple[bool, bool]:
    return term.op == "neg" or term.ratio[0] < 0, term.op == "number"


def _product(expression: Any) -> Node:
    coefficient, factors = expression.as_coeff_mul()
    top = [number(abs(coefficient.p))] if abs(coefficient.p) != 1 else []
    bottom = [number(coefficient.q)] if coefficient.q != 1 else []
    for factor in sorted(factors, key=lambda factor: (not factor.is_Symbol, factor.is_Add)):
        base, power = factor.args if factor.is_Pow else (factor, sympy.S.One)
        side = bottom if power.is_Rational and power.p < 0 else top
        node, exponent = from_sympy(base), from_sympy(-power if side is bottom else power)
        if exponent.ratio == (1, 2):
            side.append(call("sqrt", node))
        else:
            side.append(node if exponent == ONE else call("pow", node, exponent))
    below = [call("inv", joined("mul", bottom))] if bottom else []
    product = joined("mul", [*(top or [ONE]), *below])
    return call("neg", product) if coefficient.p < 0 else product
