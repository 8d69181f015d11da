"""Puts a derived formula into the form that a textbook would give it."""

from collections.abc import Mapping
from functools import lru_cache
from itertools import product

import sympy

from grader.maths.formulas.calculus import from_sympy, to_sympy
from grader.maths.formulas.domains import SCALAR, Space, shapes_in
from grader.maths.formulas.tidying import tidied
from grader.maths.formulas.tree import ONE, ZERO, Node, call, joined, nodes, number
from grader.maths.shapes.measures import (
    STRUCTURAL,
    Measure,
    entrywise_top,
    identity,
    ones,
    size_node,
)

# sympy's factoring is tried only on formulas with at most this many steps.
_MAX_FACTORED = 45


class Simplifier(Measure):
    def __init__(self, space: Space) -> None:
        super().__init__(shapes_in(space))
        self.traits = {name: domain.traits for name, domain in space}
        self._simple: dict[Node, Node] = {}

    def filled(self, template: Node, values: Mapping[str, Node]) -> Node:
        """A scalar formula with shaped values in place of its names."""
        if not template.args:
            return values.get(template.name, template)
        return self.entrywise(template.op, *(self.filled(arg, values) for arg in template.args))

    def simple(self, node: Node) -> Node:
        if not node.args:
            return node
        if node not in self._simple:
            # Rules that undo each other come back to this node, and stop.
            self._simple[node] = node
            found = self._structural(node) if node.op in STRUCTURAL else self._group(node)
            self._simple[node] = self._simple[found] = found
        return self._simple[node]

    def _group(self, node: Node) -> Node:
        template, leaves = entrywise_top(node)
        values = {name: self.simple(leaf) for name, leaf in leaves.items()}
        # Simplified leaves may act entry by entry themselves, and ones stand for 1 here.
        template, leaves = entrywise_top(self.filled(template, values))
        # Beside I, a plain number would be mistaken for a multiple of it.
        dropped = () if any(leaf.op == "identity" for leaf in leaves.values()) else ("ones",)
        values = {name: ONE if leaf.op in dropped else leaf for name, leaf in leaves.items()}
        template, leaves = entrywise_top(self.filled(template, values))
        return self.spread(self.filled(_shortest(template), leaves), self(node))

    def written_out(self, node: Node) -> Node:
        """[2x_1, 3] for 2x_1 e_1 + 3e_2, where the sizes are numbers."""
        rows, columns, _ = self(node)
        picks = any(step.op == "basis" and step.args[1].op == "number" for step in nodes(node))
        if not (picks and rows.isdecimal() and columns.isdecimal()):
            return node
        places = product(range(1, int(rows) + 1), range(1, int(columns) + 1))
        entries = (self.simple(self._entry(node, i, j)) for i, j in places)
        return call("literal", number(int(rows)), number(int(columns)), *entries)

    def _entry(self, node: Node, i: int, j: int) -> Node:
        op, args, shape = node.op, node.args, self(node)
        if shape == SCALAR:
            return node
        if op == "basis" and args[1].op == "number":
            return number(int(args[1] == number(i)))
        if op in ("identity", "ones"):
            return number(int(op == "ones" or i == j))
        if op == "transpose":
            return self._entry(args[0], j, i)
        if op == "matmul" and (inner := self(args[0]).columns).isdecimal():
            steps = range(1, int(inner) + 1)
            terms = [
                call("mul", self._entry(args[0], i, k), self._entry(args[1], k, j)) for k in steps
            ]
            return joined("add", terms)
        if op in STRUCTURAL or not args:
            return call("entry", node, *map(number, (i, j) if shape.is_matrix else (max(i, j),)))
        template, leaves = entrywise_top(node)
        return self.filled(
            template, {name: self._entry(leaf, i, j) for name, leaf in leaves.items()}
        )

    def _structural(self, node: Node) -> Node:
        op, args = node.op, tuple(map(self.simple, node.args))
        if op == "matmul":
            return self._product(*args)
        if op == "matpow" and args[1] in (ZERO, ONE):
            return args[0] if args[1] == ONE else identity(self(node).rows)
        if op not in ("transpose", "total", "trace", "diag", "entry"):
            return Node(op, args)
        scale, array = self.scaled(args[0])
        if op == "transpose":
            return self._times(scale, self._transposed(array))
        if op == "total":
            return self._times(scale, self._total(array))
        if op == "diag" and array.op == "ones":
            return self._times(scale, identity(self(array).rows))
        if op == "entry" and array.op == "ones":
            return self._times(scale, ones(self(node)))
        return self._times(scale, call(op, array, *args[1:]))

    def scaled(self, node: Node) -> tuple[list[Node], Node]:
        """The factors that are numbers, and the rest."""
        if node.op == "neg":
            scale, unsigned = self.scaled(node.args[0])
            return [number(-1), *scale], unsigned
        if node.op != "mul" or self(node) == SCALAR:
            return [], node
        scale, rest = [], []
        for arg in node.args:
            if self(arg) == SCALAR:
                scale += [arg] if arg != ONE else []
            elif arg.op == "inv":
                below, divisor = self.scaled(arg.args[0])
                scale += [call("inv", factor) for factor in below]
                rest.append(call("inv", divisor))
            else:
                rest.append(arg)
        return scale, joined("mul", rest)

    def _times(self, scale: list[Node], node: Node) -> Node:
        return self._group(call("mul", *scale, node)) if scale else node

    def _transposed(self, node: Node) -> Node:
        if self._is_symmetric(node):
            return node
        if node.op == "matmul":
            left, right = (self.simple(call("transpose", arg)) for arg in node.args)
            return self._product(right, left)
        if node.op == "add" and any(inner.op == "transpose" for inner in node.args):
            return self.simple(call("add", *map(self.transposed, node.args)))
        return self.transposed(node)

    def _is_symmetric(self, node: Node) -> bool:
        if node.op in ("inverse", "matpow", "neg"):
            return self._is_symmetric(node.args[0])
        if node.op in ("add", "mul"):
            return all(self(arg) == SCALAR or self._is_symmetric(arg) for arg in node.args)
        if node.op == "matmul":
            return self(node).is_matrix and node.args[0] == self.transposed(node.args[1])
        traits = self.traits.get(node.name, frozenset())
        square = self(node).rows == self(node).columns
        return node.op == "identity" or (
            square and bool(traits & {"symmetric", "definite", "diagonal"})
        )

    def _sums_to_one(self, node: Node) -> bool:
        traits = self.traits.get(node.name, frozenset())
        return node.op in ("softmax", "basis") or bool(traits & {"one-hot", "probability"})

    def _total(self, node: Node) -> Node:
        shape = self(node)
        if shape == SCALAR:
            return node
        if node.op == "ones":
            return self._group(call("mul", *node.args))
        if node.op == "add" and SCALAR in map(self, node.args):
            return self.simple(
                call("add", *(call("total", self.spread(arg, shape)) for arg in node.args))
            )
        if self._sums_to_one(node):
            return size_node(shape.rows) if shape.is_matrix else ONE
        if node.op == "hadamard" and len(node.args) == 2 and shape.columns == "1":
            return call("matmul", self.transposed(node.args[0]), node.args[1])
        return call("total", node)

    def _product(self, left: Node, right: Node) -> Node:
        if SCALAR in (self(left), self(right)):
            return self._group(call("mul", left, right))
        (first, left), (second, right) = self.scaled(left), self.scaled(right)
        if first or second:
            return self._times([*first, *second], self._product(left, right))
        if "identity" in (left.op, right.op):
            return right if left.op == "identity" else left
        if right.op == "matmul" and (self(right).columns != "1" or self(left).rows != "1"):
            return self._product(self._product(left, right.args[0]), right.args[1])
        if right.op == "ones" and self(right).columns == "1":
            if self(left).rows == "1":
                return self._total(self._transposed(left))
            if self._sums_to_one(left):
                return ones(self(call("matmul", left, right)))
        if left.op == right.op == "ones" and self(left).columns == "1":
            return ones(self(call("matmul", left, right)))
        if left.op == "ones" and self(left).rows == "1" and self(right).columns == "1":
            return self._total(right)
        if left.op == right.op == "diag":
            return self.simple(call("diag", call("hadamard", left.args[0], right.args[0])))
        if right.op == "basis" and self(left).rows == "1":
            return call("entry", self._transposed(left), right.args[1])
        return call("matmul", left, right)


@lru_cache(maxsize=1024)
def _shortest(template: Node) -> Node:
    expression = to_sympy(template)
    forms = [expression]
    if len(nodes(template)) <= _MAX_FACTORED and expression.has(sympy.Add):
        forms.append(sympy.factor(expression))
    return min((tidied(from_sympy(form)) for form in forms), key=_length)


def _length(node: Node) -> int:
    return sum(map(_length, node.args)) + (node.op != "neg")
