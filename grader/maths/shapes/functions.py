"""The functions of vectors and matrices, each in terms of the operations that trees have."""

from collections.abc import Callable

from grader.maths.formulas.domains import SCALAR, Shape
from grader.maths.formulas.tree import ONE, ZERO, Node, call, number
from grader.maths.shapes.fitting import Fitter, Misfit, column, quote
from grader.maths.shapes.measures import identity, ones, size_node, size_of

_REDUCING = ("sum", "mean", "softmax", "logsumexp", "norm")


def array_function(name: str, arguments: list[Node], fit: Fitter) -> Node:
    """Raises `Misfit`. The arguments may end with NumPy's `axis` and `keepdims`."""
    args = [arg for arg in arguments if arg.op not in ("axis", "keepdims")]
    axis = next((arg.args[0] for arg in arguments if arg.op == "axis"), None)
    if name in ("sum", "mean") and args[1:] in ([ZERO], [ONE], [call("neg", ONE)]):
        axis = ZERO if args.pop() == ZERO else ONE
    counts = (1, 2) if name in ("norm", "ones") else (2,) if name in _OF_TWO else (1,)
    if len(args) not in counts:
        noun = "argument" if counts == (1,) else "arguments"
        raise Misfit(f"'{name}' takes {' or '.join(map(str, counts))} {noun}, not {len(args)}")
    if name in _OF_TWO:
        return _OF_TWO[name](fit, *args)
    if axis is not None and fit(args[0]).is_matrix:
        if name not in _REDUCING or args[1:]:
            raise Misfit(f"'{name}' cannot take an axis here")
        return _along(name, args[0], axis == ONE, Node("keepdims") in arguments, fit)
    if name in ("eye", "ones"):
        sizes = list(map(_size, args))
        return identity(sizes[0]) if name == "eye" else ones(Shape(*sizes))
    if name == "norm":
        return norm(args[0], size_of(args[1]) if args[1:] else "", fit)
    return _OF_ONE[name](fit, args[0])


def norm(node: Node, order: str, fit: Fitter) -> Node:
    """With no order it is Euclid's, which for a matrix is Frobenius's."""
    if order in ("", "F", "fro") or (order == "2" and not fit(node).is_matrix):
        return call("abs" if fit(node) == SCALAR else "norm", node)
    if fit(node).is_matrix:
        raise Misfit(f"{fit.stated(node)}, and the only matrix norm known here is ||…||_F")
    if order in ("1", "inf", "infty"):
        return call("total" if order == "1" else "largest", call("abs", node))
    if not order.isdecimal() or order == "0":
        raise Misfit(f"'{order}' is not the order of a norm. Use 1, 2 or inf")
    powers = call("total", call("pow", call("abs", node), number(int(order))))
    return call("root", powers, number(int(order)))


def inverse(fit: Fitter, node: Node) -> Node:
    return call("inv" if fit(node) == SCALAR else "inverse", fit.square(node, "inverse"))


def _size(node: Node) -> str:
    if node.op != "size" and (node.op != "number" or node.value not in range(1, 9)):
        raise Misfit(f"{quote(node)} is not a size")
    return size_of(node)


def _along(name: str, matrix: Node, across: bool, keep: bool, fit: Fitter) -> Node:
    """For each row if `across`, and otherwise for each column."""
    rows = matrix if across else fit.transposed(matrix)
    if name == "softmax":
        return call(name, rows) if across else call("transpose", call(name, rows))
    length = fit(rows).columns
    terms = {"logsumexp": call("exp", rows), "norm": call("epow", rows, number(2))}.get(name, rows)
    sums = call("matmul", terms, ones(Shape(length)))
    if name == "mean":
        sums = call("mul", sums, call("inv", size_node(length)))
    elif name != "sum":
        sums = call("sqrt" if name == "norm" else "ln", sums)
    if not keep:
        return sums
    return column(sums) if across else call("transpose", sums)


def _mean(fit: Fitter, node: Node) -> Node:
    sizes = [size_node(size) for size in fit(node)[:2] if size != "1"]
    return (
        call("mul", call("total", node), *(call("inv", size) for size in sizes)) if sizes else node
    )


def _diag(fit: Fitter, node: Node) -> Node:
    if fit(node).is_matrix:
        return call("diagonal", fit.square(node, "diagonal"))
    return node if fit(node) == SCALAR else call("diag", fit.as_column(node))


def _softmax(fit: Fitter, node: Node) -> Node:
    if fit(node) == SCALAR:
        raise Misfit(f"{fit.stated(node)}, but softmax takes a vector. Write softmax(z)_i")
    return call("softmax", node)


def _inner(fit: Fitter, left: Node, right: Node) -> Node:
    left, right = fit.alike([left, right], "have an inner product with")
    if fit(left).columns == "1":
        return fit.multiplied(fit.transposed(left), right)
    return call("total", fit.entrywise("mul", left, right))


_OF_ONE: dict[str, Callable[[Fitter, Node], Node]] = {
    "trace": lambda fit, a: call("trace", fit.square(a, "trace")),
    "det": lambda fit, a: call("det", fit.square(a, "determinant")),
    "logdet": lambda fit, a: call("ln", call("det", fit.square(a, "determinant"))),
    "inv": inverse,
    "transpose": Fitter.transposed,
    "diag": _diag,
    "sum": lambda _, a: call("total", a),
    "len": lambda fit, a: size_node(fit(a).rows),
    "mean": _mean,
    "max": lambda _, a: call("largest", a),
    "min": lambda _, a: call("neg", call("largest", call("neg", a))),
    "softmax": _softmax,
    "logsumexp": lambda _, a: call("ln", call("total", call("exp", a))),
}
_OF_TWO: dict[str, Callable[..., Node]] = {
    "dot": Fitter.dotted,
    "inner": _inner,
    "outer": Fitter.outer,
    "multiply": lambda fit, a, b: fit.each("mul", [a, b]),
    "solve": lambda fit, a, b: fit.multiplied(inverse(fit, a), b),
}
