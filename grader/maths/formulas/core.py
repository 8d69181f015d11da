"""Rewrites a formula in the few operations that evaluating, proving and solving must know."""

from functools import cache, lru_cache

from grader.maths.formulas.functions import FUNCTIONS
from grader.maths.formulas.names import Vocabulary
from grader.maths.formulas.parser import parse
from grader.maths.formulas.tree import (
    MIRRORED,
    ONE,
    E,
    Node,
    call,
    folded,
    minus,
    rebuild,
    substitute,
)

_ARGUMENTS = ("x", "y", "z")


@lru_cache(maxsize=2048)
def lowered(tree: Node) -> Node:
    """Numbers are worked out, and each comparison has one argument, which it compares with 0."""
    return rebuild(tree, _lower)


def template(text: str) -> Node:
    """A formula from the table of functions."""
    return parse(text, Vocabulary(_ARGUMENTS)).tree


def filled(tree: Node, args: tuple[Node, ...]) -> Node:
    """A template with arguments in place."""
    return substitute(tree, dict(zip(_ARGUMENTS, args, strict=False)))


@cache
def _meaning(name: str) -> Node:
    return lowered(template(FUNCTIONS[name].meaning))


def _lower(node: Node) -> Node:
    op, args = node.op, node.args
    if op == "e":
        return call("exp", ONE)
    if op == "pow" and args[0] == lowered(E):
        return call("exp", args[1])
    if op in FUNCTIONS and FUNCTIONS[op].meaning:
        return rebuild(filled(_meaning(op), args), folded)
    if op in ("<", "<="):
        return call(MIRRORED[op], folded(minus(args[1], args[0])))
    # A comparison with one argument is lowered already, as in the slope of a lowered formula.
    if op in (">", ">=", "==", "!=") and len(args) == 2:
        return call(op, folded(minus(*args)))
    return folded(node)
