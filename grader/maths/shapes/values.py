"""A shaped formula's value at given arrays, for keys that call a formula part."""

from collections.abc import Mapping
from typing import Any

from grader.maths.exact import lift, to_real
from grader.maths.formulas.budget import Budget, Exhausted
from grader.maths.formulas.domains import Shape, Space, shapes_in
from grader.maths.formulas.enclosures import Unsure
from grader.maths.formulas.evaluation import Undefined
from grader.maths.formulas.exact_value import exact_value
from grader.maths.formulas.tree import Node, named
from grader.maths.real import Real
from grader.maths.shapes.measures import describe
from grader.maths.shapes.samples import Instance
from grader.maths.shapes.written import WrittenOut

_WORK = 400_000


def value_at(tree: Node, space: Space, point: Mapping[str, object]) -> Any:
    """A number, a list, or a list of rows. Raises ValueError where it has none."""
    sizes: dict[str, int] = {}
    numbers: dict[str, Real] = {}
    given, indices = {}, {}
    for name, value in point.items():
        shape = dict(space)[name].shape
        if shape.runs_to:
            indices[name] = int(to_real(value))
            continue
        rows = _rows(name, lift(value), shape, sizes)
        places = [[f"{name} {i} {j}" for j in range(len(row))] for i, row in enumerate(rows)]
        given[name] = [list(map(named, row)) for row in places]
        for labels, row in zip(places, rows, strict=True):
            numbers |= zip(labels, map(to_real, row), strict=True)
    written = WrittenOut(Instance(shapes_in(space), sizes, {}), given, Budget(_WORK))
    written.indices = indices
    try:
        grid = [[exact_value(entry, numbers) for entry in row] for row in written(tree)]
    except (Undefined, Unsure, Exhausted, KeyError):
        raise ValueError("the formula has no value there") from None
    result = written.measure(tree)
    if result.columns != "1":
        return grid
    return grid[0][0] if result.is_scalar else [row[0] for row in grid]


def _rows(name: str, value: Any, shape: Shape, sizes: dict[str, int]) -> list[Any]:
    """Notes the named sizes that the value shows."""
    items = value if isinstance(value, list | tuple) else [value]
    rows = [item if isinstance(item, list | tuple) else [item] for item in items]
    extents = [(shape.rows, len(rows)), *((shape.columns, len(row)) for row in rows)]
    for size, length in extents:
        if (
            length != (int(size) if size.isdecimal() else sizes.setdefault(size, length))
            or not length
        ):
            raise ValueError(f"{name} must be {describe(shape)}, and agree in size with the others")
    return rows
