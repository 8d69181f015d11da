"""Clears away what putting numbers into a formula leaves behind, such as 1*z + -2."""

from fractions import Fraction
from math import prod

from grader.maths.exact import terminates
from grader.maths.formulas.tree import ONE, ZERO, Node, call, folded, joined, number, rebuild

# Calls that putting in 0 or 1 leaves behind.
_PLAIN_VALUES = {
    **{call(name, ZERO): ZERO for name in ("sin", "tan", "sinh", "tanh", "atan", "sqrt")},
    **{call(name, ZERO): ONE for name in ("exp", "cos", "cosh")},
    call("ln", ONE): ZERO,
    call("sqrt", ONE): ONE,
}


def tidied(tree: Node) -> Node:
    return rebuild(tree, _tidy)


def with_fractions(tree: Node) -> Node:
    """For where x^(3/2) and 3/4 are more familiar than x^1.5 and 0.75."""

    def change(node: Node) -> Node:
        top, bottom = node.ratio
        small = top > 0 and 1 < bottom < 10
        return call("mul", number(top), call("inv", number(bottom))) if small else node

    return rebuild(tree, change)


def _tidy(node: Node) -> Node:
    if node.op == "mul":
        return _product(node)
    if node.op in ("matmul", "transpose") and ZERO in node.args:
        # The 0 was a matrix, so what is left of a product would have another shape.
        return ZERO
    node = _PLAIN_VALUES.get(node) or folded(node)
    if node.op == "add":
        terms = [term for arg in node.args for term in (arg.args if arg.op == "add" else (arg,))]
        return joined("add", [term for term in terms if term != ZERO] or [ZERO])
    if node.op == "neg" and node.args[0].op == "neg":
        return node.args[0].args[0]
    if node.op == "neg" and node.args[0].op == "mul":
        return _product(call("mul", node))
    if node.op == "pow" and node.args[1] in (ZERO, ONE):
        return ONE if node.args[1] == ZERO else node.args[0]
    return node


def _negative(node: Node) -> bool:
    return node.op == "neg" or node.ratio[0] < 0


def _product(node: Node) -> Node:
    factors: list[Node] = []
    values: list[Fraction] = []
    pending = list(node.args)
    while pending:
        factor = pending.pop(0)
        if factor.op == "number":
            values.append(factor.value)
        elif factor.op in ("mul", "neg"):
            values.append(Fraction(-1 if factor.op == "neg" else 1))
            pending[:0] = factor.args
        else:
            factors.append(factor)
    value = prod(values, start=Fraction(1))
    if not value and call("inv", ZERO) in factors:
        # 0/0 is not 0.
        return node
    if not value or not factors:
        return number(value)
    for index, factor in enumerate(factors):
        # -s(s - 1) is better known as s(1 - s).
        if value < 0 and factor.op == "add" and len(factor.args) == 2 and _negative(factor.args[1]):
            terms = [_tidy(call("neg", term)) for term in reversed(factor.args)]
            factors[index], value = Node("add", tuple(terms)), -value
    size = abs(value)
    factors.sort(key=lambda factor: factor.op == "inv")
    # z/2 and 2z/3 are written as fractions, but 0.75z and 0.01z as they stand.
    if size.denominator > 1 and (
        not terminates(size) or (size.numerator == 1 and size.denominator < 10)
    ):
        below = [factors.pop().args[0]] if factors[-1].op == "inv" else []
        factors.append(call("inv", joined("mul", [number(size.denominator), *below])))
        size = Fraction(size.numerator)
    lead = [number(size)] if size != 1 or factors[0].op == "inv" else []
    product = joined("mul", [*lead, *factors])
    return call("neg", product) if value < 0 else product
