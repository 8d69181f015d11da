"""Writes a shaped formula out as one scalar formula for each entry."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import cache
from math import inf

from grader.maths.formulas.budget import Budget, Exhausted
from grader.maths.formulas.tree import ONE, Node, call, folded, joined, number, rebuild
from grader.maths.shapes.entries import Grid, GridWalker
from grader.maths.shapes.measures import Measure
from grader.maths.shapes.samples import Instance


class WrittenOut(GridWalker[Node]):
    """Each entry as a lowered formula in the given entries of some variables."""

    def __init__(
        self,
        sample: Instance,
        given: Mapping[str, Grid[Node]],
        budget: Budget,
        most_nodes: float = inf,
    ) -> None:
        """`most_nodes` limits an entry, counting a shared part wherever it is used."""
        super().__init__(Measure(sample.shapes), sample, budget)
        self.given, self.most_nodes = given, most_nodes
        # By identity. Each node is kept, so that no other takes its id.
        self._counts: dict[int, tuple[int, Node]] = {}

    def constant(self, value: Fraction | int) -> Node:
        return number(value)

    def variable(self, name: str) -> Grid[Node]:
        return self.given.get(name) or super().variable(name)

    def scalar(self, template: Node, values: Mapping[str, Node], group: Node | None = None) -> Node:
        def filled(node: Node) -> Node:
            return values.get(node.name, Node("undefined")) if node.name else folded(node)

        return rebuild(template, filled)

    def dot(self, left: Sequence[Node], right: Sequence[Node]) -> Node:
        terms = [folded(call("mul", a, b)) for a, b in zip(left, right, strict=True)]
        total = folded(joined("add", terms))
        if self._count(total) > self.most_nodes:
            raise Exhausted
        return total

    def _count(self, node: Node) -> int:
        if id(node) not in self._counts:
            self._counts[id(node)] = 1 + sum(map(self._count, node.args)), node
        return self._counts[id(node)][0]

    def determinant(self, grid: Grid[Node]) -> Node:
        self.budget.spend(20 * 2 ** len(grid))

        @cache
        def minor(columns: tuple[int, ...]) -> Node:
            if not columns:
                return ONE
            row = grid[-len(columns)]
            signed = [_signed(row[column], at) for at, column in enumerate(columns)]
            return self.dot(
                signed, [minor(columns[:at] + columns[at + 1 :]) for at in range(len(columns))]
            )

        return minor(tuple(range(len(grid))))

    def inverse(self, grid: Grid[Node]) -> Grid[Node]:
        scale, size = folded(call("inv", self.determinant(grid))), range(len(grid))

        def cofactor(i: int, j: int) -> Node:
            rest = [row[:j] + row[j + 1 :] for row in grid[:i] + grid[i + 1 :]]
            return _signed(self.determinant(rest), i + j)

        return [[self.dot([scale], [cofactor(j, i)]) for j in size] for i in size]


def _signed(node: Node, parity: int) -> Node:
    return folded(call("neg", node)) if parity % 2 else node
