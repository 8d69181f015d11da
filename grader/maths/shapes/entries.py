"""Works a shaped tree out entry by entry, at given sizes. A subclass says what an entry is."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import lru_cache
from math import prod
from typing import Generic, TypeVar

from grader.maths.formulas.budget import Budget
from grader.maths.formulas.core import lowered
from grader.maths.formulas.enclosures import Unsure
from grader.maths.formulas.evaluation import Undefined
from grader.maths.formulas.tree import Node, call, free_names, named, nodes, number
from grader.maths.shapes.measures import STRUCTURAL, Measure, entrywise_top, loose_indices
from grader.maths.shapes.samples import Instance

Entry = TypeVar("Entry")
# A matrix by rows. A number is one row of one entry.
Grid = list[list[Entry]]
_MAX_WORKED_POWER = 64
_X, _Y = named("$0"), named("$1")
_EXP = call("exp", _X)
_ROOT = lowered(call("sqrt", _X))
_RATIO = call("mul", _X, call("inv", _Y))


def flat(grid: Grid[Entry]) -> list[Entry]:
    return [entry for row in grid for entry in row]


def flipped(grid: Grid[Entry]) -> Grid[Entry]:
    return [list(row) for row in zip(*grid, strict=True)]


@lru_cache(maxsize=4096)
def _inputs(node: Node) -> frozenset[str]:
    return loose_indices(node) | free_names(node)


class GridWalker(Generic[Entry]):
    """Raises `Undefined`, `Unsure` or `Exhausted`."""

    def __init__(self, measure: Measure, sample: Instance, budget: Budget) -> None:
        self.measure, self.sample, self.budget = measure, sample, budget
        self.indices: dict[str, int] = {}
        self._known: dict[object, Grid[Entry]] = {}

    def constant(self, value: Fraction | int) -> Entry:
        raise NotImplementedError

    def variable(self, name: str) -> Grid[Entry]:
        return [[self.constant(value) for value in row] for row in self.sample.values[name]]

    def scalar(
        self, template: Node, values: Mapping[str, Entry], group: Node | None = None
    ) -> Entry:
        """A lowered formula in `$0`, `$1`…, some of which may have no value."""
        raise NotImplementedError

    def dot(self, left: Sequence[Entry], right: Sequence[Entry]) -> Entry:
        raise NotImplementedError

    def joined(self, op: str, entries: Sequence[Entry]) -> Entry:
        """The `add`, `mul` or `max` of one or more entries."""
        values = {f"${at}": entry for at, entry in enumerate(entries)}
        return self.scalar(Node(op, tuple(map(named, values))), values)

    def determinant(self, grid: Grid[Entry]) -> Entry:
        raise NotImplementedError

    def inverse(self, grid: Grid[Entry]) -> Grid[Entry]:
        raise NotImplementedError

    def __call__(self, node: Node) -> Grid[Entry]:
        key: object = node
        if self.indices:
            inputs = _inputs(node)
            key = (node, *(item for item in self.indices.items() if item[0] in inputs))
        grid = self._known.get(key)
        if grid is None:
            grid = self._known[key] = self._work_out(node)
            self.budget.spend(len(grid) * len(grid[0]))
        return grid

    def _work_out(self, node: Node) -> Grid[Entry]:
        if node.op == "size" or node.name in self.indices:
            return [[self.constant(self.whole(node))]]
        if node.op == "name":
            return self.variable(node.name)
        if node.op in ("identity", "ones", "basis", "literal"):
            return self._constant_array(node)
        if node.op in ("sum", "prod"):
            return self._series(node)
        return self._structural(node) if node.op in STRUCTURAL else self._entrywise(node)

    def whole(self, node: Node) -> int:
        """The value of a size, an index or a limit."""
        if node.op in ("size", "index", "name"):
            return (self.sample.sizes if node.op == "size" else self.indices)[node.name]
        values = list(map(self.whole, node.args))
        if not values:
            return node.ratio[0]
        return {"add": sum(values), "neg": -values[0], "mul": prod(values)}[node.op]

    def _extent(self, node: Node) -> tuple[range, range]:
        rows, columns, _ = self.measure(node)
        return range(self.sample.size(rows)), range(self.sample.size(columns))

    def _entrywise(self, node: Node) -> Grid[Entry]:
        written, leaves = entrywise_top(node)
        template = lowered(written)
        arrays: dict[str, Grid[Entry]] = {}
        numbers: dict[str, Entry] = {}
        for name, leaf in leaves.items():
            try:
                grid = self(leaf)
            except Undefined:
                # It may be in a case that does not apply.
                continue
            if self.measure(leaf).is_scalar:
                numbers[name] = grid[0][0]
            else:
                arrays[name] = grid
        rows, columns = self._extent(node)
        self.budget.spend(3 * len(rows) * len(columns) * len(nodes(template)))
        return [
            [
                self.scalar(template, numbers | {n: grid[i][j] for n, grid in arrays.items()}, node)
                for j in columns
            ]
            for i in rows
        ]

    def _constant_array(self, node: Node) -> Grid[Entry]:
        rows, columns = self._extent(node)
        if node.op == "literal":
            entries = iter(node.args[2:])
            return [[self(next(entries))[0][0] for _ in columns] for _ in rows]
        one, zero = self.constant(1), self.constant(0)
        if node.op == "basis":
            at = self._position(node.args[1], len(rows))
            return [[one if i == at else zero] for i in rows]
        return [[one if i == j or node.op == "ones" else zero for j in columns] for i in rows]

    def _position(self, index: Node, size: int) -> int:
        if not 1 <= (at := self.whole(index)) <= size:
            raise Undefined
        return at - 1

    def _series(self, node: Node) -> Grid[Entry]:
        index, low, high, term = node.args
        outside, terms = self.indices, []
        try:
            for value in range(self.whole(low), self.whole(high) + 1):
                self.budget.spend(10)
                self.indices = outside | {index.name: value}
                terms.append(self(term))
        finally:
            self.indices = outside
        rows, columns = self._extent(node)
        op = "add" if node.op == "sum" else "mul"
        if not terms:
            return [[self.constant(int(op == "mul")) for _ in columns] for _ in rows]
        return [[self.joined(op, [grid[i][j] for grid in terms]) for j in columns] for i in rows]

    def _product(self, left: Grid[Entry], right: Grid[Entry]) -> Grid[Entry]:
        columns = flipped(right)
        self.budget.spend(len(left) * len(right) * len(columns))
        return [[self.dot(row, column) for column in columns] for row in left]

    def _structural(self, node: Node) -> Grid[Entry]:
        op, grid = node.op, self(node.args[0])
        if op == "matmul":
            return self._product(grid, self(node.args[1]))
        if op == "transpose":
            return flipped(grid)
        if op == "entry":
            rows = grid if self.measure(node.args[0]).is_matrix else [[e] for e in flat(grid)]
            row = rows[self._position(node.args[1], len(rows))]
            if node.args[2:]:
                row = [row[self._position(node.args[2], len(row))]]
            return [[entry] for entry in row]
        if op == "diag":
            zero, size = self.constant(0), range(len(grid))
            return [[grid[i][0] if i == j else zero for j in size] for i in size]
        if op in ("diagonal", "trace"):
            diagonal = [row[at] for at, row in enumerate(grid)]
            return [[self.joined("add", diagonal)]] if op == "trace" else flipped([diagonal])
        if op in ("total", "largest"):
            return [[self.joined("add" if op == "total" else "max", flat(grid))]]
        if op == "norm":
            return [[self.scalar(_ROOT, {"$0": self.dot(flat(grid), flat(grid))})]]
        if op == "softmax":
            if len(grid[0]) == 1:
                return flipped([self._softmax(flat(grid))])
            return list(map(self._softmax, grid))
        self.budget.spend(len(grid) ** 3)
        if op == "matpow":
            return self._power(grid, node.args[1])
        return [[self.determinant(grid)]] if op == "det" else self.inverse(grid)

    def _softmax(self, row: list[Entry]) -> list[Entry]:
        self.budget.spend(20 * len(row))
        powers = [self.scalar(_EXP, {"$0": entry}) for entry in row]
        total = self.joined("add", powers)
        return [self.scalar(_RATIO, {"$0": power, "$1": total}) for power in powers]

    def _power(self, grid: Grid[Entry], exponent: Node) -> Grid[Entry]:
        power = lowered(exponent)
        if power.op == "name":
            given = self.indices.get(power.name) or self.sample.values[power.name][0][0]
            power = number(given)
        if power.op != "number" or power.ratio[1] != 1 or abs(power.value) > _MAX_WORKED_POWER:
            raise Unsure
        base = self.inverse(grid) if power.value < 0 else grid
        size = range(len(grid))
        result = [[self.constant(int(i == j)) for j in size] for i in size]
        for _ in range(abs(power.ratio[0])):
            result = self._product(result, base)
        return result
