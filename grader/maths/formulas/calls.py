"""Makes the node for a function and its arguments, whichever notation named it."""

from grader.maths.formulas.functions import COMPLEX_SPELLINGS, FUNCTIONS, SPELLINGS
from grader.maths.formulas.names import SHIFTED_STEP
from grader.maths.formulas.tokens import Token, unreadable
from grader.maths.formulas.tree import CONDITIONS, ONE, TRUE, E, Node, call, minus, number

# Marks a call of one of the author's own functions, which binding replaces.
OUTER = "outer "


def application(token: Token, arguments: list[Node], inverse: bool) -> Node:
    """`inverse` is for `sin^-1`."""
    name = SPELLINGS.get(token.text)
    if inverse:
        if f"a{name}" not in FUNCTIONS:
            advice = f"For the reciprocal, write 1/{token.text}(…)"
            raise unreadable(f"'{token.text}^-1' is ambiguous. {advice}", token.column)
        name = f"a{name}"
    if name is None and token.text in COMPLEX_SPELLINGS.values():
        _count(token, arguments, 1, 1)
        return call(token.text, *arguments)
    if token.text == "gamma":
        _count(token, arguments, 1, 1)
        return call("factorial", minus(arguments[0], ONE))
    if shifted := SHIFTED_STEP.fullmatch(token.text):
        _count(token, arguments, 1, 1)
        return call("step", minus(arguments[0], number(int(shifted[1]))))
    if name is None:
        return Node(OUTER + token.text, tuple(arguments))
    if name == "piecewise":
        _count(token, arguments, 2, 40)
        arguments = [*arguments, TRUE] if len(arguments) % 2 else arguments
        for condition in arguments[1::2]:
            as_condition(condition, token)
        return Node("cases", tuple(arguments))
    if name == "where":
        _count(token, arguments, 3, 3)
        return call("cases", arguments[1], as_condition(arguments[0], token), arguments[2], TRUE)
    if name in ("float", "int", "indicator"):
        _count(token, arguments, 1, 1)
        return arguments[0] if name == "float" else as_condition(arguments[0], token)
    if token.text in ("log", "lg") and len(arguments) > 1:
        return logarithm(token, arguments)
    if token.text == "heaviside" and len(arguments) == 2:
        x, at_zero = arguments
        return call("cases", at_zero, call("==", x, number(0)), call("step", x), TRUE)
    if name == "square":
        _count(token, arguments, 1, 1)
        return call("pow", *arguments, number(2))
    if name in ("pow", "power"):
        _count(token, arguments, 2, 2)
        return call("pow", *arguments)
    _count(token, arguments, *FUNCTIONS[name].takes)
    return call(name, *arguments)


def logarithm(token: Token, arguments: list[Node]) -> Node:
    """The arguments are the number, then the base."""
    _count(token, arguments, 2, 2)
    value, base = arguments
    if short := {E: "ln", number(2): "log2", number(10): "log10"}.get(base):
        return call(short, value)
    return call("mul", call("ln", value), call("inv", call("ln", base)))


def as_condition(node: Node, at: Token) -> Node:
    if node.op not in CONDITIONS:
        raise unreadable("A condition is needed here. Write one like z > 0", at.column)
    return node


def _count(token: Token, arguments: list[Node], fewest: int, most: int) -> None:
    if not fewest <= len(arguments) <= most:
        wanted = f"{fewest} to {most}" if most > fewest else fewest
        noun = "arguments" if most > 1 else "argument"
        message = f"'{token.text}' takes {wanted} {noun}, not {len(arguments)}"
        raise unreadable(message, token.column)
