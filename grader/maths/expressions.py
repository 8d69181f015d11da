"""The author's Python expressions. A course is trusted code; student text never comes here."""

import ast
import builtins
import math
from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import lru_cache, wraps
from types import CodeType
from typing import Any, NamedTuple

from grader.maths.exact import Real, exactly, lift, real, roughly

_BUILTINS = (
    "abs all any bool dict divmod enumerate filter float int len list map max min range reversed "
    "round set sorted str sum tuple zip"
)


class Compiled(NamedTuple):
    code: CodeType
    # The free names, without those that a lambda or comprehension binds.
    names: frozenset[str]
    literals: dict[str, Real]


class _Exact(ast.NodeTransformer):
    """Makes decimal literals, divisions, powers and the results of calls exact."""

    def __init__(self) -> None:
        self.literals: dict[str, Real] = {}

    def visit_Constant(self, node: ast.Constant) -> ast.expr:
        if not isinstance(node.value, float) or not math.isfinite(node.value):
            return node
        name = f"<{node.value!r}>"
        self.literals[name] = exactly(Fraction(repr(node.value)))
        return ast.Name(name, ast.Load())

    def visit_BinOp(self, node: ast.BinOp) -> ast.expr:
        self.generic_visit(node)
        if isinstance(node.op, ast.BitXor):
            raise SyntaxError("'^' is not a power here. Write ** instead, as in z**2")
        if isinstance(node.op, ast.Div):
            return _call("<divide>", node.left, node.right)
        return _call("<power>", node.left, node.right) if isinstance(node.op, ast.Pow) else node

    def visit_Call(self, node: ast.Call) -> ast.expr:
        self.generic_visit(node)
        return _call("<lift>", node)


def _call(name: str, *arguments: ast.expr) -> ast.expr:
    return ast.Call(ast.Name(name, ast.Load()), list(arguments), [])


def _free_names(node: ast.AST) -> set[str]:
    if isinstance(node, ast.Name):
        return {node.id}
    names = set().union(*map(_free_names, ast.iter_child_nodes(node)))
    if isinstance(node, ast.Lambda):
        return names - {arg.arg for arg in ast.walk(node.args) if isinstance(arg, ast.arg)}
    for loop in getattr(node, "generators", ()):
        names -= _free_names(loop.target)
    return names


@lru_cache(maxsize=8192)
def compile_expression(source: str) -> Compiled:
    """Raises SyntaxError, whose `msg` is written for the author."""
    tree = ast.parse(f"({source.strip()}\n)", mode="eval")
    names = frozenset(_free_names(tree))
    exact = _Exact()
    tree = ast.fix_missing_locations(exact.visit(tree))
    return Compiled(compile(tree, "<course expression>", "eval"), names, exact.literals)


def names_in(source: str) -> frozenset[str]:
    """The free names of an expression, or none if it is malformed, which the loader reports."""
    try:
        return compile_expression(source).names
    except SyntaxError:
        return frozenset()


def evaluate(source: str, names: dict[str, Any]) -> Any:
    """The value of an expression among `names`, which come from `namespace`."""
    compiled = compile_expression(source)
    return lift(eval(compiled.code, names | compiled.literals))


def lookup(names: Mapping[str, Any], name: str) -> Any:
    """What a name means to an expression. Raises KeyError."""
    return names[name] if name in names else names["__builtins__"][name]


def _divide(a: Any, b: Any) -> Any:
    if isinstance(b, int | float) and b == 0:
        raise ZeroDivisionError("division by zero")
    return (real(a) if isinstance(a, int) else a) / b


def _power(a: Any, b: Any) -> Any:
    whole = isinstance(b, int) and b >= 0
    return (real(a) if isinstance(a, int) and not whole else a) ** b


def _vanishing(function: Callable[..., float]) -> Callable[..., float]:
    """Passes on the argument's rounding error, so that sin(pi) is 0 rather than 1.2e-16."""

    @wraps(function)
    def call(x: float) -> float:
        value = function(x)
        error = real(x).error
        return roughly(value, error) if abs(value) <= error else value

    return call


_STANDARD: dict[str, Any] = {
    **{name: getattr(builtins, name) for name in _BUILTINS.split()},
    **{name: lift(value) for name, value in vars(math).items() if not name.startswith("_")},
    **{name: _vanishing(getattr(math, name)) for name in ("sin", "cos", "tan")},
    "fsum": sum,
    "pow": _power,
    "math": math,
    "true": True,
    "false": False,
    # C extensions import through the calling frame's builtins.
    "__import__": builtins.__import__,
    "<divide>": _divide,
    "<power>": _power,
    "<lift>": lift,
}


def namespace(functions: Mapping[str, Any]) -> dict[str, Any]:
    """Names with the reference functions and `math` behind them. Add values with `|`."""
    return {"__builtins__": {**_STANDARD, **functions}}


def names_of(names: Mapping[str, Any]) -> frozenset[str]:
    """Every name that an author may write."""
    every = {*names, *names["__builtins__"]}
    return frozenset(name for name in every if not name.startswith(("<", "__")))
