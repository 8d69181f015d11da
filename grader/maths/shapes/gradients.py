"""Derives gradients, Jacobians and Hessians in matrix form.

sympy differentiates each part that acts entry by entry. The chain rule joins those parts, from
the result back to the variable, as backpropagation does.
"""

from collections.abc import Iterator
from functools import lru_cache

from grader.core.errors import Unreadable
from grader.maths.formulas.calculus import UNCHAINED, derivative
from grader.maths.formulas.domains import SCALAR, Shape, Space
from grader.maths.formulas.sizes import check_size
from grader.maths.formulas.tree import (
    ONE,
    ZERO,
    Node,
    call,
    free_names,
    joined,
    minus,
    named,
    nodes,
    number,
    rebuild,
    replaced,
)
from grader.maths.shapes.measures import (
    STRUCTURAL,
    describe,
    entrywise_top,
    fresh_index,
    identity,
    loose_indices,
    ones,
    size_node,
)
from grader.maths.shapes.series import without_sums
from grader.maths.shapes.simplifying import Simplifier


@lru_cache(maxsize=256)
def gradient(tree: Node, variables: tuple[str, ...], space: Space, unchained: str = "") -> Node:
    """With respect to each variable in turn. Raises `Unreadable` if there is none to be had.

    The slope of the function named `unchained` is left out, as a student might leave it out.
    """
    for name in variables:
        deriver = _Deriver(space, name, unchained)
        tree = without_sums(tree, deriver)
        tree = deriver.simple(without_sums(deriver.simple(deriver.derive(tree)), deriver))
        check_size(tree)
    return Simplifier(space).written_out(tree)


class _Deriver(Simplifier):
    def __init__(self, space: Space, name: str, unchained: str) -> None:
        super().__init__(space)
        self.name, self.unchained = name, unchained
        self.shape = self(named(name))

    def derive(self, tree: Node) -> Node:
        shape = self(tree)
        if shape == SCALAR:
            return self.backward(tree, ONE)
        if self.shape.is_matrix or (shape.is_matrix and self.shape != SCALAR):
            raise Unreadable(
                f"The function is {describe(shape)} and {self.name} is {describe(self.shape)}, so "
                "it has more than two axes. Ask for one entry, or for the gradient of a loss."
            )
        return self.by_entries(tree) if shape.columns != "1" else self.jacobian(tree)

    def varies(self, node: Node) -> bool:
        return self.name in free_names(node)

    def times(self, *factors: Node) -> Node:
        result = factors[0]
        for factor in factors[1:]:
            result = self.product(result, factor)
        return result

    def each(self, *factors: Node) -> Node:
        return self.entrywise("mul", *factors)

    def slopes(self, group: Node) -> Iterator[tuple[Node, Node]]:
        """Each leaf of an entrywise group that varies, with the group's slope in it."""
        template, values = entrywise_top(group)
        if self.unchained:
            template = rebuild(
                template, lambda n: call(UNCHAINED, n) if n.op == self.unchained else n
            )
        for name, leaf in values.items():
            if self.varies(leaf):
                yield leaf, self.filled(derivative(template, (name,)), values)

    def backward(self, tree: Node, upstream: Node) -> Node:
        """The gradient of a loss whose gradient in `tree` is `upstream`."""
        waiting = {tree: [upstream]}
        found = []
        for node in reversed(nodes(tree)):
            if node not in waiting or not self.varies(node):
                continue
            total = self.simple(joined("add", waiting[node]))
            if node.op == "name":
                found.append(total)
            elif node.op in ("sum", "prod"):
                found.append(self._through_series(node, total))
            else:
                for arg, share in self._shares(node, total):
                    waiting.setdefault(arg, []).append(share)
        return joined("add", found) if found else self.spread(ZERO, self.shape)

    def _through_series(self, node: Node, upstream: Node) -> Node:
        index, low, high, term = node.args
        other = fresh_index(
            {inner.name for tree in (node, upstream) for inner in nodes(tree)} | self.traits.keys()
        )
        if index.name in loose_indices(upstream):
            index, term = other, replaced(term, index, other)
        if node.op == "prod":
            upstream = call("mul", upstream, node, call("inv", term))
        return call("sum", index, low, high, self.backward(term, upstream))

    def _shares(self, node: Node, g: Node) -> Iterator[tuple[Node, Node]]:
        """The gradient that one step passes back to each of its arguments."""
        op, args, flip = node.op, node.args, self.transposed
        if op not in STRUCTURAL:
            for leaf, slope in self.slopes(node):
                share = self.each(g, slope)
                yield leaf, share if self(leaf) == self(node) else call("total", share)
        elif op == "matmul":
            yield args[0], self.times(g, flip(args[1]))
            yield args[1], self.times(flip(args[0]), g)
        elif op == "total" and args[0].op == "exp" and self._cancels(g, node):
            # The gradient of ln(sum(exp(z))) is better known as softmax(z).
            yield args[0].args[0], self.times(g, node, call("softmax", args[0].args[0]))
        elif op == "literal":
            width = args[1].ratio[0]
            for at, entry in enumerate(args[2:]):
                place = divmod(at, width) if self(node).is_matrix else (at,)
                yield entry, call("entry", g, *(number(one + 1) for one in place))
        else:
            yield args[0], self._share(node, args[0], g)

    def _cancels(self, g: Node, total: Node) -> bool:
        vector = self(total.args[0]).columns == "1" != self(total.args[0]).rows
        return vector and self.simple(total) not in nodes(self.simple(call("mul", g, total)))

    def _share(self, node: Node, a: Node, g: Node) -> Node:
        op, shape, flip = node.op, self(a), self.transposed
        if op == "transpose":
            return flip(g)
        if op in ("total", "trace"):
            return self.times(
                g, identity(shape.rows) if op == "trace" and shape != SCALAR else ones(shape)
            )
        if op == "norm":
            return self.times(call("mul", g, call("inv", node)), a)
        if op == "largest":
            return self.times(g, call(">=", a, node))
        if op == "det":
            return g if shape == SCALAR else self.times(g, node, flip(call("inverse", a)))
        if op == "inverse":
            return call("neg", self.times(flip(node), g, flip(node)))
        if op in ("diag", "diagonal"):
            return call("diagonal" if op == "diag" else "diag", g)
        if op == "matpow":
            return self._through_power(a, node.args[1], g)
        if op == "entry":
            sizes = shape[:2] if shape.is_matrix else (shape.length,)
            units = [
                call("basis", size_node(s), i) for s, i in zip(sizes, node.args[1:], strict=False)
            ]
            if not shape.is_matrix:
                return self.times(g, units[0] if shape.columns == "1" else flip(units[0]))
            return (
                self.times(g, units[0], flip(units[1]))
                if units[1:]
                else self.times(units[0], flip(g))
            )
        if self.unchained == "softmax":
            return g
        scale, picked = self.scaled(g)
        if picked.op == "basis":
            return self.times(*scale, call("entry", node, picked.args[1]), minus(picked, node))
        weighted = self.simple(self.each(node, g))
        if not shape.is_matrix:
            return minus(weighted, self.times(call("total", weighted), node))
        across = ones(Shape(shape.columns))
        return minus(weighted, self.each(node, self.times(weighted, across, flip(across))))

    def _through_power(self, a: Node, power: Node, g: Node) -> Node:
        if power.op != "number":
            raise Unreadable("A matrix is raised to a power that is not a fixed number.")
        count, flipped = power.ratio[0], self.transposed(a)
        powers = range(count) if count > 0 else range(count, 0)
        terms = [
            self.times(
                call("matpow", flipped, number(k)),
                g,
                call("matpow", flipped, number(count - 1 - k)),
            )
            for k in powers
        ]
        total = joined("add", terms or [self.spread(ZERO, self(a))])
        return total if count > 0 else call("neg", total)

    def jacobian(self, node: Node) -> Node:
        """Of a column or a number, by a vector or a number. It has one row for each entry."""
        op, args = node.op, node.args
        rows, columns = self(node).rows, self.shape.length
        if not self.varies(node):
            return self.spread(ZERO, Shape(rows, columns))
        if rows == "1":
            return self.transposed(self.backward(node, ONE))
        if op == "name":
            return identity(rows)
        if op not in STRUCTURAL:
            terms = []
            for leaf, slope in self.slopes(node):
                if self(leaf) == SCALAR:
                    slope = self.spread(slope, self(node))
                elif self(slope) != SCALAR and self.shape == SCALAR:
                    terms.append(self.each(slope, self.jacobian(leaf)))
                    continue
                elif self(slope) != SCALAR:
                    slope = call("diag", slope)
                terms.append(self.times(slope, self.jacobian(leaf)))
            return joined("add", terms)
        if op == "matmul" and not self.varies(args[0]):
            return self.times(args[0], self.jacobian(args[1]))
        if op == "softmax":
            own = minus(call("diag", node), self.times(node, self.transposed(node)))
            inner = self.jacobian(args[0])
            return inner if self.unchained == op else self.times(own, inner)
        if op == "sum":
            return call("sum", *args[:3], self.jacobian(args[3]))
        return self.by_entries(node)

    def by_entries(self, node: Node) -> Node:
        """As a sum over the entries, where no rule gives a form without indices."""
        shape = self(node)
        if self.shape == SCALAR and (found := self._forward(node)):
            return found
        taken = {inner.name for inner in nodes(node)} | self.traits.keys()
        i = fresh_index(taken)
        j = fresh_index(taken | {i.name})
        rows = size_node(shape.rows if shape.is_matrix else shape.length)
        if not shape.is_matrix:
            slope = self.transposed(self.backward(call("entry", node, i), ONE))
            column = call("sum", i, ONE, rows, self.times(call("basis", rows, i), slope))
            return self.transposed(column) if shape.rows == "1" and self.shape == SCALAR else column
        columns = size_node(shape.columns)
        unit = self.times(call("basis", rows, i), self.transposed(call("basis", columns, j)))
        term = self.times(self.backward(call("entry", node, i, j), ONE), unit)
        return call("sum", i, ONE, rows, call("sum", j, ONE, columns, term))

    def _forward(self, node: Node) -> Node | None:
        """The derivative of an array by a number, for the operations that have a plain rule."""
        op, args = node.op, node.args
        if op not in STRUCTURAL and args:
            return joined(
                "add",
                [
                    self.spread(self.each(slope, self._rate(leaf)), self(node))
                    for leaf, slope in self.slopes(node)
                ]
                or [self.spread(ZERO, self(node))],
            )
        if op == "matmul":
            left, right = args
            return call(
                "add", self.times(self._rate(left), right), self.times(left, self._rate(right))
            )
        if op == "inverse":
            return call("neg", self.times(node, self._rate(args[0]), node))
        return call(op, self._rate(args[0])) if op in ("transpose", "diag") else None

    def _rate(self, node: Node) -> Node:
        return self.derive(node) if self.varies(node) else self.spread(ZERO, self(node))
