"""Rewrites sums over an index in matrix form, where the index only picks entries and rows."""

from grader.maths.formulas.domains import SCALAR, Shape
from grader.maths.formulas.tree import ONE, Node, call, rebuild
from grader.maths.shapes.measures import STRUCTURAL, Measure, loose_indices, ones, size_of

# Matrix form needs an array as long as the sum, which is built before its work is counted.
_MOST_TERMS = 100


class _Stuck(Exception):
    """No rule takes the index out."""


def without_sums(tree: Node, measure: Measure) -> Node:
    def change(node: Node) -> Node:
        if node.op != "sum" or node.args[1] != ONE or node.args[2].op not in ("size", "number"):
            return node
        if node.args[2].ratio[0] > _MOST_TERMS:
            return node
        try:
            return _Stacker(measure, node.args[0], size_of(node.args[2])).summed(node.args[3])
        except _Stuck:
            return node

    return rebuild(tree, change)


class _Stacker:
    def __init__(self, measure: Measure, index: Node, size: str) -> None:
        self.measure, self.index, self.size = measure, index, size
        if size == "1" or size.startswith(("0", "-")):
            raise _Stuck

    def varies(self, node: Node) -> bool:
        return self.index.name in loose_indices(node)

    def summed(self, term: Node) -> Node:
        measure = self.measure
        shape = measure(term)
        if term.op in ("add", "neg") and shape != SCALAR:
            return call(term.op, *(self.summed(measure.spread(arg, shape)) for arg in term.args))
        if shape == SCALAR:
            return call("total", self.stacked(term))
        weights = [arg for arg in term.args if measure(arg) == SCALAR] if term.op == "mul" else []
        arrays = [arg for arg in term.args if arg not in weights] if weights else [term]
        if arrays[1:]:
            raise _Stuck
        array = arrays[0]
        stacked = self.stacked(call("mul", ONE, *weights))
        if shape.columns == "1":
            if array.op == "basis" and array.args[1] == self.index and shape.rows == self.size:
                return stacked
            return call("matmul", measure.transposed(self.stacked(array)), stacked)
        if array.op != "matmul" or measure(array.args[0]).columns != "1":
            raise _Stuck
        # A sum of outer products.
        left, right = self.stacked(array.args[0]), self.stacked(measure.transposed(array.args[1]))
        weighted = call("matmul", call("diag", stacked), right) if weights else right
        return call("matmul", measure.transposed(left), weighted)

    def stacked(self, node: Node) -> Node:
        """One row for each value of the index, from a number or a column."""
        measure, op, args = self.measure, node.op, node.args
        shape, down = measure(node), ones(Shape(self.size))
        if shape.columns != "1":
            raise _Stuck
        if not self.varies(node):
            return measure.product(down, measure.transposed(node))
        if (
            op == "entry"
            and args[1] == self.index
            and not any(map(self.varies, (args[0], *args[2:])))
        ):
            whole = measure(args[0])
            if (whole.rows if whole.is_matrix else whole.length) != self.size:
                raise _Stuck
            if args[2:]:
                return call("entry", measure.transposed(args[0]), args[2])
            return measure.transposed(args[0]) if whole.rows == "1" else args[0]
        across = op == "entry" and args[2:] == (self.index,) and not any(map(self.varies, args[:2]))
        if across and measure(args[0]).columns == self.size:
            return call("entry", *args[:2])
        if op == "basis" and args[1] == self.index and shape.rows == self.size:
            return call("identity", args[0])
        if op == "matmul" and args[0].op == "mul" and self.varies(args[0]):
            # (y_i w^T) x_i is y_i (w^T x_i).
            weights = [arg for arg in args[0].args if measure(arg) == SCALAR]
            arrays = [arg for arg in args[0].args if measure(arg) != SCALAR]
            if len(arrays) == 1:
                return self.stacked(call("mul", *weights, call("matmul", arrays[0], args[1])))
        if op == "matmul" and not self.varies(args[0]):
            return call("matmul", self.stacked(args[1]), measure.transposed(args[0]))
        if op == "matmul" and shape == SCALAR and not self.varies(args[1]):
            return call("matmul", self.stacked(measure.transposed(args[0])), args[1])
        if op == "softmax":
            return call(op, self.stacked(args[0]))
        if op in STRUCTURAL or not args:
            raise _Stuck
        return measure.entrywise(op, *(self._argument(arg, shape) for arg in args))

    def _argument(self, node: Node, shape: Shape) -> Node:
        if self.measure(node) != SCALAR:
            return self.stacked(node)
        if not self.varies(node):
            return node
        return self.measure.product(self.stacked(node), ones(shape.transposed))
