"""Tells a student's own code from the starter, and one version of it from another."""

import ast
from collections.abc import Iterable, Sequence
from functools import lru_cache

from grader.sandbox.source import Statement, does_nothing, is_placeholder, statements_of

Shape = tuple[object, ...]


def is_given(node: ast.AST, starter: str) -> bool:
    """Whether this is no work of the student's. A starter may hold a skeleton, or a bug to mend."""
    if isinstance(node, ast.stmt) and is_placeholder(node):
        return True
    # Most work differs already in its kinds of statement, which are far quicker to compare.
    shapes = _shapes(starter).get(_outline(node))
    return shapes is not None and shape_of(node) in shapes


def is_altered(nodes: Iterable[ast.AST], statements: Sequence[Statement], starter: str) -> bool:
    """Whether a name that `nodes` use has a broken definition, or is filled as by `rows.append`."""
    names = {inner.id for node in nodes for inner in ast.walk(node) if isinstance(inner, ast.Name)}
    data = {
        name for each in statements if isinstance(each.node, ast.Assign) for name in each.defines
    }
    for each in statements:
        if each.fault and each.defines & names:
            return True
        if not isinstance(each.node, ast.FunctionDef | ast.ClassDef):
            owners = (
                at.value
                for at in ast.walk(each.node)
                if isinstance(at, ast.Attribute | ast.Subscript)
            )
            used = {owner.id for owner in owners if isinstance(owner, ast.Name)}
            if used & names & data and not is_given(each.node, starter):
                return True
    return False


@lru_cache(maxsize=256)
def _shapes(starter: str) -> dict[Shape, set[Shape]]:
    nodes: list[ast.AST] = [each.node for each in statements_of("starter", starter)]
    for node in nodes:
        if isinstance(node, ast.ClassDef):
            nodes += (*node.decorator_list, *node.bases, *node.body)
    shapes: dict[Shape, set[Shape]] = {}
    for node in nodes:
        shapes.setdefault(_outline(node), set()).add(shape_of(node))
    return shapes


def _outline(node: ast.AST) -> Shape:
    body = node.body if isinstance(node, ast.FunctionDef) else []
    return tuple(type(each) for each in body if not does_nothing(each))


def shape_of(node: ast.AST) -> Shape:
    """Equal for code that differs only in layout, comments, docstrings and `pass`."""
    shape: list[object] = []
    # Not recursive, since a student chooses the depth.
    pending: list[object] = [node]
    while pending:
        item = pending.pop()
        if isinstance(item, ast.AST):
            shape.append(type(item))
            pending += (getattr(item, field, None) for field in item._fields)
        elif isinstance(item, list):
            kept = [inner for inner in item if not does_nothing(inner)]
            shape.append(len(kept))
            pending += kept
        else:
            shape.append((type(item), item))
    return tuple(shape)
