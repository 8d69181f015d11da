"""Writes the operations that shapes add, as typed maths and as LaTeX."""

from grader.maths.formulas.printing import ATOM, POWER, PRODUCT, latex, typed
from grader.maths.formulas.tree import ONE, Node
from grader.maths.shapes.measures import OPEN

_NAMES = {"trace": "tr", "total": "sum", "largest": "max", "diagonal": "diag"}


def typed_shaped(node: Node) -> str:
    op, args = node.op, node.args
    if op == "matmul":
        return f"{typed(args[0], _left_level(args[0]))} {typed(args[1], POWER)}"
    if op == "hadamard":
        return " ⊙ ".join(typed(arg, POWER) for arg in args)
    if op in ("transpose", "inverse"):
        return typed(args[0], ATOM) + ("^T" if op == "transpose" else "^-1")
    if op in ("matpow", "epow"):
        return f"{typed(args[0], ATOM)}{'^' if op == 'matpow' else '.^'}{typed(args[1], ATOM)}"
    if op == "norm":
        return f"||{typed(args[0])}||"
    if op in ("entry", "basis", "delta"):
        base = {"basis": "e", "delta": "δ"}.get(op) or typed(args[0], ATOM)
        below = [typed(arg) for arg in (args if op == "delta" else args[1:])]
        simple = all(len(text) == 1 for text in below) and "_" not in base
        return f"{base}_{''.join(below)}" if simple else f"{base}_{{{','.join(below)}}}"
    if op in ("sum", "prod"):
        index, low, high, term = args
        limits = f"_{{{index.name}={typed(low)}}}^{typed(high, ATOM)}"
        return f"{'∑' if op == 'sum' else '∏'}{limits} {typed(term, PRODUCT)}"
    if op == "identity":
        return "I" if args[0].name == OPEN else f"I_{_below(args[0])}"
    if op == "ones":
        sides = ["1" if arg.name == OPEN else f"1_{_below(arg)}" for arg in args]
        if ONE not in args:
            return f"({sides[0]} {sides[1]}^T)"
        return sides[0] if args[1] == ONE else f"{sides[1]}^T"
    if op == "literal":
        rows = (", ".join(map(typed, row)) for row in _rows(node))
        return f"[{', '.join(rows)}]" if args[1] == ONE else f"[[{'], ['.join(rows)}]]"
    return f"{_NAMES.get(op, op)}({typed(args[0])})"


def latex_shaped(node: Node) -> str:
    op, args = node.op, node.args
    if op == "matmul":
        return f"{latex(args[0], _left_level(args[0]))} {latex(args[1], POWER)}"
    if op == "hadamard":
        return r" \odot ".join(latex(arg, POWER) for arg in args)
    if op in ("transpose", "inverse", "matpow", "epow"):
        above = {"transpose": r"\top", "inverse": "-1"}.get(op) or latex(args[1])
        mark = r"\odot " if op == "epow" else ""
        return f"{{{latex(args[0], ATOM)}}}^{{{mark}{above}}}"
    if op == "norm":
        return rf"\left\|{latex(args[0])}\right\|"
    if op in ("entry", "basis", "delta"):
        base = {"basis": "e", "delta": r"\delta"}.get(op) or latex(args[0], ATOM)
        below = map(latex, args if op == "delta" else args[1:])
        return f"{{{base}}}_{{{','.join(below)}}}"
    if op in ("sum", "prod"):
        index, low, high, term = args
        return rf"\{op}_{{{latex(index)}={latex(low)}}}^{{{latex(high)}}} {latex(term, PRODUCT)}"
    if op == "identity":
        return "I"
    if op == "ones":
        column, row = r"\mathbf{1}", r"\mathbf{1}^{\top}"
        return column if args[1] == ONE else row if args[0] == ONE else column + row
    if op == "literal":
        rows = (" & ".join(map(latex, row)) for row in _rows(node))
        return r"\begin{bmatrix} " + r" \\ ".join(rows) + r" \end{bmatrix}"
    return rf"\operatorname{{{_NAMES.get(op, op)}}}\left({latex(args[0])}\right)"


def _left_level(node: Node) -> int:
    """Brackets keep an entrywise product or a quotient apart from the product after it."""
    factors = node.args if node.op == "mul" else (node,)
    return POWER if any(factor.op in ("inv", "hadamard") for factor in factors) else PRODUCT


def _below(size: Node) -> str:
    text = typed(size)
    return text if len(text) == 1 else f"{{{text}}}"


def _rows(literal: Node) -> list[tuple[Node, ...]]:
    width, entries = literal.args[1].ratio[0], literal.args[2:]
    return [entries[start : start + width] for start in range(0, len(entries), width)]
