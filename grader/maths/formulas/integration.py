"""Proposes antiderivatives to show as the model answer. Each must still be checked."""

from contextlib import suppress
from functools import lru_cache
from typing import Any

import sympy
from sympy.polys.polyerrors import BasePolynomialError

from grader.core.errors import Unreadable
from grader.maths.formulas.calculus import from_sympy, to_sympy
from grader.maths.formulas.core import filled, template
from grader.maths.formulas.kinks import is_positive
from grader.maths.formulas.native import native
from grader.maths.formulas.tree import Node, call, folded, nodes, rebuild

# What sympy lacks, or would not write in the familiar way.
_KNOWN = {
    "sigmoid": "softplus(x)",
    "tanh": "ln(cosh(x))",
    "step": "relu(x)",
    "relu": "relu(x)^2/2",
    "sign": "abs(x)",
    "abs": "x abs(x)/2",
}
_MAX_SIZE = 40


@lru_cache(maxsize=512)
def integrals(function: Node, name: str) -> tuple[Node, ...]:
    """First as sympy gives it, then with bars inside its logarithms."""
    if len(nodes(function)) > _MAX_SIZE:
        return ()
    x = sympy.Symbol(name)
    terms = sympy.Add.make_args(to_sympy(rebuild(function, folded)))
    # sympy signals what it cannot do with errors of many kinds.
    with suppress(
        Unreadable, ArithmeticError, NotImplementedError, TypeError, ValueError, BasePolynomialError
    ):
        found = [_from_table(term, x) for term in terms]
        rest = sympy.Add(*(term for term, one in zip(terms, found, strict=True) if one is None))
        whole = from_sympy(
            sympy.Add(*(one for one in found if one is not None), _by_rules(rest, x))
        )
        return whole, rebuild(whole, _barred)
    return ()


def _from_table(term: Any, x: Any) -> Any:
    factor, rest = term.as_independent(x, as_Add=False)
    op = getattr(rest, "op", "")
    if op in _KNOWN and not (rate := rest.args[0].diff(x)).has(x):
        return factor / rate * to_sympy(filled(template(_KNOWN[op]), (from_sympy(rest.args[0]),)))
    # The slope of one of its own functions, as σ(x)(1 - σ(x)) is.
    for inner in sorted(rest.atoms(sympy.Function), key=sympy.default_sort_key):
        if (rate := inner.diff(x)) != 0 and not (ratio := sympy.cancel(term / rate)).has(x):
            return ratio * inner
    return None


def _by_rules(expression: Any, x: Any) -> Any:
    """The rules of a calculus course. sympy's full search can run for minutes."""
    from sympy.integrals.manualintegrate import manualintegrate

    if expression == 0:
        return expression
    # With positive params, sympy does not split into cases.
    symbols = {one: sympy.Symbol(one.name, positive=True) for one in expression.free_symbols - {x}}
    constants = {sympy.Symbol("@e"): sympy.E, sympy.Symbol("@pi"): sympy.pi}
    whole = native(expression).xreplace(symbols | constants)
    # The rules try many substitutions before partial fractions, which takes seconds.
    terms = sympy.Add.make_args(sympy.apart(whole, x)) if whole.is_rational_function(x) else [whole]
    found = sympy.Add(*(manualintegrate(term, x) for term in terms))
    return found.replace(lambda part: part.is_Piecewise, lambda part: part.args[0].expr)


def _barred(node: Node) -> Node:
    plain = node.op != "ln" or node.args[0].op == "cosh" or is_positive(node.args[0])
    return node if plain else call("ln", call("abs", node.args[0]))
