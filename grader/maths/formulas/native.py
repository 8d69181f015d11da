"""Formulas in sympy's own functions, in place of the inert ones, so that it can solve them."""

from functools import lru_cache
from typing import Any

import sympy

from grader.core.errors import Unreadable
from grader.maths.formulas.calculus import from_sympy, to_sympy
from grader.maths.formulas.core import template
from grader.maths.formulas.functions import FUNCTIONS
from grader.maths.formulas.rational import is_rational
from grader.maths.formulas.tree import Node, free_names, nodes

_NATIVE = {"pow": sympy.Pow, "ln": sympy.log, "abs": sympy.Abs}


def native(expression: Any) -> Any:
    """With sympy's own functions for the inert ones. Raises `NotImplementedError`."""

    def converted(inert: Any) -> Any:
        if function := _NATIVE.get(inert.op) or getattr(sympy, inert.op, None):
            return function(*inert.args)
        if inert.op not in FUNCTIONS or not FUNCTIONS[inert.op].meaning:
            raise NotImplementedError
        meaning = native(to_sympy(template(FUNCTIONS[inert.op].meaning)))
        return meaning.xreplace(dict(zip(sympy.symbols("x y z"), inert.args, strict=False)))

    return expression.replace(lambda part: hasattr(part, "op"), converted)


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
