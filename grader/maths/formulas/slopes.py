"""Differentiates a student's formula, to compare the result and never to show it.

sympy's tidy derivatives take ten times as long, multiply decimals together, and cancel away steps
that have no value, such as the 1/0 in x + 1/0. This leaves every step as it is.
"""

from functools import cache, lru_cache

from grader.core.errors import Unreadable
from grader.maths.formulas.core import filled, template
from grader.maths.formulas.functions import FUNCTIONS
from grader.maths.formulas.kinks import is_positive
from grader.maths.formulas.sizes import check_size
from grader.maths.formulas.tree import (
    CONDITIONS,
    ONE,
    TRUE,
    ZERO,
    E,
    Node,
    call,
    folded,
    is_complex,
    joined,
    nodes,
    number,
    product_of,
    rebuild,
    sum_of,
)

# For the functions whose slope the table leaves to sympy, and that have no meaning to fall back on.
_SLOPES = {
    "exp": "exp(x)",
    "sin": "cos(x)",
    "cos": "-sin(x)",
    "asin": "1/sqrt(1 - x^2)",
    "atan": "1/(1 + x^2)",
    "asinh": "1/sqrt(1 + x^2)",
    "atanh": "1/(1 - x^2)",
    "erf": "2exp(-x^2)/sqrt(pi)",
}


@lru_cache(maxsize=1024)
def slope_of(tree: Node, name: str) -> Node:
    """Raises `Unreadable` if there is none to be had."""
    tree = rebuild(tree, _unfolded)
    slopes: dict[Node, Node] = {}
    for node in nodes(tree):
        leaf = ONE if node.name == name else ZERO
        slopes[node] = _step(node, [slopes[arg] for arg in node.args]) if node.args else leaf
    check_size(slopes[tree])
    return slopes[tree]


@cache
def _outer(op: str) -> Node | None:
    text = _SLOPES.get(op) or (FUNCTIONS[op].slope if op in FUNCTIONS else "")
    return template(text) if text else None


def _unfolded(node: Node) -> Node:
    meaning = FUNCTIONS[node.op].meaning if node.op in FUNCTIONS else ""
    if not meaning or (_outer(node.op) and not node.op.startswith("log")):
        return folded(node)
    return rebuild(filled(template(meaning), node.args), _unfolded)


def _step(node: Node, slopes: list[Node]) -> Node:
    op, args = node.op, node.args
    if op in ("inv", "ln"):
        # ln|u| has the slope u'/u, which is far easier to prove things about.
        if op == "ln" and args[0].op == "abs" and not is_complex(node):
            inside, inner = args[0].args[0], _without_sign(slopes[0])
        else:
            inside, inner = args[0], slopes[0]
        if inner == ZERO and is_positive(inside):
            return ZERO
        ratio = call("mul", inner, call("inv", inside))
        return ratio if op == "ln" else call("neg", call("mul", ratio, node))
    if op == "pow":
        return _of_power(node, *slopes)
    if op in CONDITIONS or all(slope == ZERO for slope in slopes):
        return ZERO
    if op == "add":
        return sum_of(*slopes)
    if op in ("neg", "Re", "Im", "conj"):
        return call(op, *slopes)
    if op == "mul":
        moving = ((at, slope) for at, slope in enumerate(slopes) if slope != ZERO)
        return sum_of(*(call("mul", slope, *args[:at], *args[at + 1 :]) for at, slope in moving))
    if op == "cases":
        return call(op, *(args[at] if at % 2 else slope for at, slope in enumerate(slopes)))
    if op in ("max", "min"):
        pieces = ((slope, _wins(op, args, at)) for at, slope in enumerate(slopes))
        return call("cases", *(one for piece in pieces for one in piece))
    if op == "abs" and is_complex(node):
        along = call("Re", call("mul", call("conj", *args), *slopes))
        return call("mul", call("inv", node), along)
    if op == "abs":
        return call("mul", call("sign", *args), *slopes)
    if outer := _outer(op):
        return call("mul", filled(outer, args), *slopes)
    raise Unreadable(f"The slope of {op} is not known.")


def _without_sign(slope_of_abs: Node) -> Node:
    return slope_of_abs if slope_of_abs == ZERO else slope_of_abs.args[1]


def _wins(op: str, args: tuple[Node, ...], at: int) -> Node:
    """Whether this argument is chosen, given that no earlier one was."""
    sign = ">=" if op == "max" else "<="
    return joined("and", [call(sign, args[at], other) for other in args[at + 1 :]] or [TRUE])


def _of_power(node: Node, in_base: Node, in_exponent: Node) -> Node:
    base, exponent = node.args
    lower = folded(call("add", exponent, number(-1)))
    first = product_of(exponent, base if lower == ONE else call("pow", base, lower), in_base)
    if in_base == ZERO and exponent.ratio[0] < 0 and not is_positive(base):
        first = call("mul", ZERO, node)
    return sum_of(first, product_of(node, ONE if base == E else call("ln", base), in_exponent))
