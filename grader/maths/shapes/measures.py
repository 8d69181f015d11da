"""The shape of a tree whose operations are known to fit.

A scalar operation acts on each entry of its array arguments, which have one shape. At most one
factor of a `mul`, divisors aside, is an array. These operations are added:

| Node | Is |
|---|---|
| `size`, `index` | Leaves: a named size, and the index of an enclosing `sum` or `prod` |
| `hadamard`, `epow` | The entrywise product of arrays, and power of a matrix |
| `delta` | Kronecker's, of two indices |
| `matmul`, `matpow`, `transpose`, `inverse`, `trace`, `det`, `norm` | The usual |
| `total`, `largest` | The sum, and the maximum, of all entries |
| `diag`, `diagonal` | A matrix made from a vector, and a vector from a matrix |
| `softmax` | Of a vector, or of each row of a matrix |
| `entry(a, i)`, `entry(a, i, j)` | From 1. One index of a matrix gives that row, as a column |
| `sum(index, low, high, term)`, `prod(…)` | Over an index |
| `identity(n)`, `ones(n, m)`, `basis(n, i)`, `literal(n, m, entries…)` | Constant arrays |
"""

from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from grader.maths.formulas.domains import SCALAR, Shape, Shapes
from grader.maths.formulas.tree import SHAPED, Node, call, nodes, number, replaced

# The size of an `I` or a vector of ones, until what it is combined with settles it.
OPEN = "?"
OPEN_SIZE = "The size of I or 1 is not clear here. Write it like I_n or 1_n"
_ENTRYWISE = {"hadamard": "mul", "epow": "pow", "delta": "=="}
REDUCTIONS = frozenset({"trace", "det", "norm", "total", "largest"})
# The operations that do not act entry by entry.
STRUCTURAL = SHAPED - _ENTRYWISE.keys()


def size_node(size: str) -> Node:
    return number(int(size)) if size.isdecimal() else Node("size", name=size)


def size_of(node: Node) -> str:
    return node.name or str(node.ratio[0])


def identity(size: str) -> Node:
    return call("identity", size_node(size))


def ones(shape: Shape) -> Node:
    if shape == SCALAR:
        return number(1)
    return call("ones", size_node(shape.rows), size_node(shape.columns))


def is_open(tree: Node) -> bool:
    return size_node(OPEN) in nodes(tree)


def settled(tree: Node, size: str) -> Node:
    return replaced(tree, size_node(OPEN), size_node(size))


@lru_cache(maxsize=8192)
def loose_indices(tree: Node) -> frozenset[str]:
    """The indices that a sum outside the tree runs over."""
    if tree.op == "index":
        return frozenset({tree.name})
    found: frozenset[str] = frozenset().union(*map(loose_indices, tree.args))
    return found - {tree.args[0].name} if tree.op in ("sum", "prod") else found


def fresh_index(taken: set[str]) -> Node:
    letters = (letter + "'" * primes for primes in range(99) for letter in "ijklmpqrabc")
    return Node("index", name=next(letter for letter in letters if letter not in taken))


def sizes_in(shapes: Shapes) -> list[str]:
    """Every size but 1, in the order of declaration."""
    found = dict.fromkeys(size for _, shape in shapes for size in shape)
    return [size for size in found if size not in ("", "1")]


def describe(shape: Shape) -> str:
    """As in "X is n×d"."""
    rows, columns = shape.rows, shape.columns
    if OPEN in shape:
        return "a vector" if columns == "1" else "a row" if rows == "1" else "a matrix"
    if shape.is_scalar:
        return "a number"
    if columns != "1":
        return f"{rows}×{columns}"
    return f"{'an' if rows.lower() in 'aefhilmnorsx8' else 'a'} {rows}-vector"


class Measure:
    """Gives the shapes of trees in these variables."""

    def __init__(self, shapes: Shapes) -> None:
        self.shapes = shapes
        self.declared = dict(shapes)
        self._known: dict[Node, Shape] = {}

    def __call__(self, node: Node) -> Shape:
        shape = self._known.get(node)
        if shape is None:
            shape = self._known[node] = self._measure(node)
        return shape

    def _measure(self, node: Node) -> Shape:
        op, args = node.op, node.args
        if op == "name":
            shape = self.declared.get(node.name, SCALAR)
            return SCALAR if shape.is_scalar else shape
        if op not in STRUCTURAL:
            return next((shape for shape in map(self, args) if shape != SCALAR), SCALAR)
        if op in REDUCTIONS:
            return SCALAR
        if op in ("ones", "literal"):
            return Shape(size_of(args[0]), size_of(args[1]))
        if op in ("identity", "basis"):
            return Shape(size_of(args[0]), size_of(args[0]) if op == "identity" else "1")
        if op in ("sum", "prod"):
            return self(args[-1])
        first = self(args[0])
        if op == "matmul":
            return Shape(first.rows, self(args[1]).columns)
        if op == "entry":
            return Shape(first.columns) if first.is_matrix and len(args) == 2 else SCALAR
        if op in ("diag", "diagonal"):
            return Shape(first.length, first.length if op == "diag" else "1")
        return first.transposed if op == "transpose" else first

    def entrywise(self, op: str, *args: Node) -> Node:
        """A scalar operation, under the name that it has for arguments of these shapes."""
        if op == "pow" and self(args[0]).is_matrix:
            return Node("epow", args)
        if op == "mul" and len([a for a in args if a.op != "inv" and self(a) != SCALAR]) > 1:
            arrays = [arg for arg in args if arg.op != "inv" and self(arg) != SCALAR]
            before = [arg for arg in args if arg.op != "inv" and self(arg) == SCALAR]
            after = [arg for arg in args if arg.op == "inv"]
            product = Node("hadamard", tuple(arrays))
            return call("mul", *before, product, *after) if before or after else product
        return Node(op, args)

    def product(self, left: Node, right: Node) -> Node:
        """The matrix product, in which either may be a number."""
        return call("mul" if SCALAR in (self(left), self(right)) else "matmul", left, right)

    def transposed(self, node: Node) -> Node:
        if self(node) == SCALAR or node.op in ("identity", "diag"):
            return node
        if node.op == "ones":
            return call("ones", *node.args[::-1])
        return node.args[0] if node.op == "transpose" else call("transpose", node)

    def spread(self, node: Node, shape: Shape) -> Node:
        """A number as an array that holds it in each entry."""
        if self(node) == shape:
            return node
        return ones(shape) if node == number(1) else call("mul", node, ones(shape))


class Entrywise(NamedTuple):
    """The scalar formula at the top of a tree, in the names `$0`, `$1`…, and their values."""

    template: Node
    leaves: Mapping[str, Node]


@lru_cache(maxsize=4096)
def entrywise_top(tree: Node) -> Entrywise:
    leaves: dict[Node, Node] = {}

    def visit(node: Node) -> Node:
        if node.op in STRUCTURAL or node.name:
            return leaves.setdefault(node, Node("name", name=f"${len(leaves)}"))
        op = _ENTRYWISE.get(node.op, node.op)
        return Node(op, tuple(map(visit, node.args))) if node.args else node

    template = visit(tree)
    return Entrywise(template, {name.name: leaf for leaf, name in leaves.items()})
