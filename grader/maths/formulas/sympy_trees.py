"""Trees to and from sympy, for factoring, solving, integrating and verifying.

sympy would work out 9^9^9 on sight, so each function reaches it as an inert one that knows only
its derivative.
"""

from fractions import Fraction
from functools import cache, lru_cache
from typing import Any

import sympy

from grader.core.errors import Unreadable
from grader.maths.formulas.calculus import collected_derivative
from grader.maths.formulas.collecting import LARGE, RAISED, collected, symbol_name, written
from grader.maths.formulas.core import template
from grader.maths.formulas.functions import FUNCTIONS
from grader.maths.formulas.rational import is_rational
from grader.maths.formulas.tree import E, Node, free_names, named, nodes, number

_CONSTANTS = {sympy.E: E, sympy.pi: Node("pi")}
_NATIVE = {"pow": sympy.Pow, "ln": sympy.log, "abs": sympy.Abs}
# For the symbols that stand for the constants.
CONSTANT_VALUES = {sympy.Symbol("@e"): sympy.E, sympy.Symbol("@pi"): sympy.pi}
_OPERATIONS = {"add": sympy.Add, "mul": sympy.Mul, RAISED: sympy.Pow}


def to_sympy(tree: Node) -> Any:
    return _expression(collected(tree))


def from_sympy(expression: Any) -> Node:
    """Raises `Unreadable` for anything that typed maths cannot say."""
    return written(_collected_tree(expression))


def _expression(tree: Node) -> Any:
    done: dict[Node, Any] = {}
    for node in nodes(tree):
        if node.op == "number":
            done[node] = sympy.Rational(*node.ratio)
        elif node.args:
            done[node] = (_OPERATIONS.get(node.op) or _inert(node.op))(*map(done.get, node.args))
        else:
            done[node] = sympy.Symbol(symbol_name(node))
    return done[tree]


@cache
def _inert(op: str) -> Any:
    def differentiate(self: Any, symbol: Any) -> Any:
        return _expression(collected_derivative(_collected_tree(self), symbol.name))

    # The prefix keeps sympy from finding a namesake in mpmath and evaluating it.
    members = {"op": op, "_eval_derivative": differentiate, "is_number": False}
    return type(f"inert {op}", (sympy.Function,), members)


def _collected_tree(expression: Any) -> Node:
    if expression.is_Rational:
        return number(Fraction(expression.p, expression.q))
    if expression.is_Symbol:
        return _leaf(expression.name)
    return _CONSTANTS.get(expression) or Node(
        _op_of(expression), tuple(map(_collected_tree, expression.args))
    )


def _op_of(expression: Any) -> str:
    for op, kind in _OPERATIONS.items():
        if isinstance(expression, kind):
            return op
    name = type(expression).__name__
    op = getattr(expression, "op", {"log": "ln", "Abs": "abs"}.get(name, name))
    if not hasattr(expression, "op") and op not in FUNCTIONS:
        raise Unreadable("It has no real value.")
    return op


def _leaf(name: str) -> Node:
    if name[0] == "#":
        top, bottom = (int(side, 16) for side in name[1:].split("/"))
        return Node(LARGE, ratio=(top, bottom))
    return Node(name[1:]) if name[0] == "@" else named(name)


@lru_cache(maxsize=64)
def eliminated(tree: Node, variable: str, name: str, definition: Node) -> tuple[Node, ...]:
    """Lowered `tree` with a variable put in terms of `name`, once for each solution."""
    # sympy can take minutes over an equation that mixes kinds of function.
    inside = [n for n in nodes(definition) if n.args and variable in free_names(n)]
    functions = [node.op for node in inside if not is_rational(node)]
    if len(functions) > 1 and set(functions) != {"exp"}:
        return ()
    try:
        equation = sympy.Symbol(name) - native(to_sympy(definition))
        solutions = sympy.solve(
            equation,
            sympy.Symbol(variable),
            simplify=False,
            check=False,
            cubics=False,
            quartics=False,
        )
        forms = [native(to_sympy(tree)).subs(sympy.Symbol(variable), value) for value in solutions]
        return tuple(from_sympy(sympy.factor(sympy.expand(form))) for form in forms)
    except (NotImplementedError, Unreadable):
        return ()


def native(expression: Any) -> Any:
    """With sympy's own functions for the inert ones. Raises `NotImplementedError`."""

    def revive(inert: Any) -> Any:
        if function := _NATIVE.get(inert.op) or getattr(sympy, inert.op, None):
            return function(*inert.args)
        if inert.op not in FUNCTIONS or not FUNCTIONS[inert.op].meaning:
            raise NotImplementedError
        meaning = native(to_sympy(template(FUNCTIONS[inert.op].meaning)))
        return meaning.xreplace(dict(zip(sympy.symbols("x y z"), inert.args, strict=False)))

    return expression.replace(lambda part: hasattr(part, "op"), revive)
