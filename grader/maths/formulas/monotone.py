"""Takes a monotone function off both sides of a comparison, as from e^x > e^y."""

from functools import lru_cache

from grader.maths.formulas.kinks import is_positive
from grader.maths.formulas.tree import Node, call, folded, joined, minus, number, rebuild

_INCREASING = frozenset({"exp", "ln", "atan", "erf", "add"})


@lru_cache(maxsize=1024)
def without_monotone(guard: Node) -> Node:
    """A guard with the same sign wherever this one has a value, and simpler if possible."""
    if guard.op != "add" or len(guard.args) != 2:
        return guard
    a, b = guard.args
    if b.op != "neg" and a.op in ("neg", "number"):
        a, b = b, a
    if b.op not in ("neg", "number"):
        return guard
    b = b.args[0] if b.op == "neg" else number(-b.value)
    while inner := _inner(a, b):
        a, b = inner
    return minus(a, b)


def without_root(guard: Node, sign: int) -> list[list[tuple[Node, int]]]:
    """The cases in which a sum with a square root has this sign, as guards and their signs."""
    for at, term in enumerate(guard.args if guard.op == "add" else ()):
        root, side = (term.args[0], -1) if term.op == "neg" else (term, 1)
        if root.op == "pow" and root.args[1].ratio == (1, 2):
            rest = joined("add", [*guard.args[:at], *guard.args[at + 1 :]])
            excess = minus(root.args[0], call("pow", rest, number(2)))
            if sign == side:
                return [[(rest, sign)], [(excess, 1)]]
            return [[(rest, sign), (excess, -1)]]
    return []


def squared_out(guard: Node) -> Node:
    """Lets each square undo the roots in it, as in (x/sqrt(1 + x^2))^2."""

    def square(node: Node) -> Node:
        if node.op in ("mul", "inv"):
            return call(node.op, *map(square, node.args))
        if node.op == "pow" and node.args[1].ratio == (1, 2):
            return node.args[0]
        return folded(call("pow", node, number(2)))

    def change(node: Node) -> Node:
        return square(node.args[0]) if node.op == "pow" and node.args[1] == number(2) else node

    return rebuild(guard, change)


def _inner(a: Node, b: Node) -> tuple[Node, Node] | None:
    """A simpler pair that is in the same order."""
    if _is_root(a) and b.op == "number" and b.value >= 0:
        return a.args[0], folded(call("pow", b, number(a.args[1].ratio[1])))
    if _is_root(b) and a.op == "number" and (found := _inner(b, a)):
        return found[::-1]
    if a.op != b.op or len(a.args) != len(b.args):
        return None
    differing = [(u, v) for u, v in zip(a.args, b.args, strict=True) if u != v]
    if len(differing) != 1:
        return None
    ((u, v),) = differing
    if a.op == "neg" or (a.op == "inv" and is_positive(u) and is_positive(v)):
        return v, u
    if a.op == "mul":
        rest = (x for x, y in zip(a.args, b.args, strict=True) if x == y)
        return (u, v) if all(map(is_positive, rest)) else None
    odd = a.op == "pow" and a.args[1].ratio[0] % 2
    rising = odd and a.args[1].ratio[0] > 0 and u == a.args[0]
    return (u, v) if rising or a.op in _INCREASING else None


def _is_root(node: Node) -> bool:
    return node.op == "pow" and node.args[1].ratio[0] == 1
