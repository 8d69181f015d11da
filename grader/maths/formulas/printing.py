"""Writes a tree as typed maths that reads back the same, and as LaTeX."""

import re
from collections.abc import Callable
from itertools import pairwise

from grader.maths.exact import show_decimal, terminates
from grader.maths.formulas.names import GREEK
from grader.maths.formulas.tree import COMPARISONS, ONE, SHAPED, TRUE, Node, branches, call, number

# How tightly each kind of node binds.
_CASES, _OR, _AND, _COMPARISON, _SUM, PRODUCT, POWER, ATOM = range(8)
_LEVELS = {
    **dict.fromkeys(COMPARISONS | {"not"}, _COMPARISON),
    **{"cases": _CASES, "or": _OR, "and": _AND, "add": _SUM, "neg": _SUM},
    **{"mul": PRODUCT, "inv": PRODUCT, "pow": POWER},
    **{"matmul": PRODUCT, "hadamard": PRODUCT, "sum": _SUM, "prod": _SUM},
    **dict.fromkeys(["matpow", "epow", "transpose", "inverse"], POWER),
}
_SIGNS = {"<=": r"\le", ">=": r"\ge", "!=": r"\ne", "==": "="}
_COMMANDS = {
    **{name: rf"\{name}" for name in re.findall(r"\w+", "exp ln sin cos tan sec csc cot max min")},
    **{name: rf"\{name}" for name in ("sinh", "cosh", "tanh", "coth")},
    **{"asin": r"\arcsin", "acos": r"\arccos", "atan": r"\arctan", "sigmoid": r"\sigma"},
    **{"log2": r"\log_{2}", "log10": r"\log_{10}"},
}
_FENCES = {
    "abs": (r"\left|", r"\right|"),
    "floor": (r"\left\lfloor ", r"\right\rfloor "),
    "ceil": (r"\left\lceil ", r"\right\rceil "),
    "sqrt": (r"\sqrt{", "}"),
    "cbrt": (r"\sqrt[3]{", "}"),
}


def typed(node: Node, level: int = _CASES) -> str:
    """Brackets the result unless it binds at least as tightly as `level`."""
    node = _spelt_out(node)
    text = _typed(node)
    return f"({text})" if _LEVELS.get(node.op, ATOM) < level else text


def latex(node: Node, level: int = _CASES) -> str:
    node = _spelt_out(node)
    text = _latex(node)
    if level >= _SUM and _CASES < _LEVELS.get(node.op, ATOM) < _SUM:
        return rf"\left[{text}\right]"
    return rf"\left({text}\right)" if _LEVELS.get(node.op, ATOM) < level else text


def _spelt_out(node: Node) -> Node:
    """A negative number or a fraction as the operations that are written for it."""
    top, bottom = node.ratio
    if top < 0:
        return call("neg", number(-node.value))
    if bottom > 1 and not terminates(node.value):
        return call("mul", number(top), call("inv", number(bottom)))
    return call("mul", ONE, node) if node.op == "inv" else node


def _sum(node: Node, write: Callable[[Node, int], str]) -> str:
    if node.op == "neg":
        return f"-{write(node.args[0], PRODUCT)}"
    return write(node.args[0], _SUM) + "".join(
        f" - {write(arg.args[0], PRODUCT)}" if arg.op == "neg" else f" + {write(arg, PRODUCT)}"
        for arg in map(_spelt_out, node.args[1:])
    )


def _ends_in_division(node: Node) -> bool:
    node = _spelt_out(node)
    if node.op == "neg":
        return _ends_in_division(node.args[0])
    return node.op == "mul" and node.args[-1].op == "inv"


def _typed(node: Node) -> str:
    op, args = node.op, node.args
    if op == "number":
        return show_decimal(node.value)
    if not args:
        return node.name or op
    if op in ("add", "neg"):
        return _sum(node, typed)
    if op in SHAPED:
        from grader.maths.shapes.printing import typed_shaped

        return typed_shaped(node)
    if op == "mul":
        text = typed(args[0], _SUM if _spelt_out(args[0]).op == "neg" else PRODUCT)
        for index, (before, arg) in enumerate(pairwise(args)):
            if arg.op == "inv":
                text += f"/{typed(arg.args[0], POWER)}"
            else:
                divided = before.op == "inv" or (not index and _ends_in_division(before))
                text = f"({text})" if divided else text
                # After an array, `*` would take only the first factor of a matrix product.
                bare = arg.op == "matmul" and not index and before.op == "number"
                text += f"*{typed(arg, PRODUCT if bare else POWER)}"
        return text
    if op == "pow":
        return f"{typed(args[0], ATOM)}^{typed(args[1], ATOM)}"
    if op in COMPARISONS:
        return f"{typed(args[0], _SUM)} {op} {typed(args[1], _SUM)}"
    if op in ("and", "or"):
        return f" {op} ".join(typed(arg, _COMPARISON) for arg in args)
    if op == "not":
        return f"not {typed(args[0], ATOM)}"
    if op == "cases":
        cases = [*branches(node)]
        has_else = args[-1] == TRUE and len(cases) > 1
        otherwise = typed(cases.pop()[0], _SUM) if has_else else "undefined"
        pieces = [f"{typed(value, _SUM)} if {typed(when, _OR)}" for value, when in cases]
        return " else ".join([*pieces, otherwise])
    return f"{op}({', '.join(map(typed, args))})"


def _latex(node: Node) -> str:
    op, args = node.op, node.args
    if op == "number":
        digits, _, power = show_decimal(node.value).partition("e")
        return rf"\left({digits} \times 10^{{{power}}}\right)" if power else digits
    if not args:
        return _latex_name(node.name or op)
    if op in ("add", "neg"):
        return _sum(node, latex)
    if op in SHAPED:
        from grader.maths.shapes.printing import latex_shaped

        return latex_shaped(node)
    if op == "mul":
        return _latex_product(args)
    if op == "pow":
        return f"{{{latex(args[0], ATOM)}}}^{{{latex(args[1])}}}"
    if op in COMPARISONS:
        return f"{latex(args[0], _SUM)} {_SIGNS.get(op, op)} {latex(args[1], _SUM)}"
    if op in ("and", "or"):
        return rf" \text{{ {op} }} ".join(latex(arg, _COMPARISON) for arg in args)
    if op == "cases":
        rows = (
            latex(value, _SUM) + " & " + (r"\text{otherwise}" if when == TRUE else latex(when))
            for value, when in branches(node)
        )
        return r"\begin{cases} " + r" \\ ".join(rows) + r" \end{cases}"
    if op in _FENCES:
        return latex(args[0]).join(_FENCES[op])
    if op == "root":
        return rf"\sqrt[{{{latex(args[1])}}}]{{{latex(args[0])}}}"
    if op == "factorial":
        return f"{{{latex(args[0], ATOM)}!}}"
    name = _COMMANDS.get(op, rf"\operatorname{{{op}}}")
    return rf"{name}\left({', '.join(map(latex, args))}\right)"


def _latex_product(args: tuple[Node, ...]) -> str:
    text = ""
    for index, arg in enumerate(args):
        if arg.op == "inv":
            text = rf"\frac{{{text or 1}}}{{{latex(arg.args[0])}}}"
        elif not index and args[1:] and args[1].op == "inv":
            # A numerator needs no brackets.
            text = latex(arg)
        elif not index:
            text = latex(arg, _SUM if _spelt_out(arg).op == "neg" else PRODUCT)
        else:
            factor = latex(arg, PRODUCT)
            text += (r" \cdot " if re.match(r"\{*(\d|\\frac)", factor) else r" \, ") + factor
    return text


def _latex_name(name: str) -> str:
    parts = re.fullmatch(r"(.+?)(?:_(.+)|\[?(\d+)\]?)?", name)
    assert parts
    stem, index = GREEK.get(parts[1], parts[1]), parts[2] or parts[3]
    if stem in GREEK.values() and stem != "omicron":
        stem = f"\\{stem}"
    elif len(stem) > 1:
        stem = rf"\mathrm{{{stem}}}"
    return f"{stem}_{{{index.replace('_', ',')}}}" if index else stem
