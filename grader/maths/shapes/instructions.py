"""Tells a student the shapes of a part's names."""

from collections import defaultdict
from collections.abc import Collection

from grader.core.wording import in_words
from grader.maths.formulas.domains import REAL, Domain, Shape, Shapes, Space
from grader.maths.shapes.measures import describe


def instruction(shapes: Shapes, space: Space, hidden: Collection[str]) -> str:
    domains = dict(space)
    groups: dict[tuple[str, str], list[str]] = defaultdict(list)
    for name, shape in shapes:
        if name not in hidden:
            groups[_kind(shape, domains.get(name, REAL))].append(name)
    clauses = [
        f"{in_words(names, 'and')} are {many}" if names[1:] else f"{names[0]} is {one}"
        for (one, many), names in groups.items()
    ]
    notation = "Type ^T for a transpose, and ⊙ or .* for an entrywise product."
    return f"Here {'; '.join(clauses)}. {notation}" if clauses else notation


def _kind(shape: Shape, domain: Domain) -> tuple[str, str]:
    """For one name, and for several."""
    if shape.runs_to:
        return f"an index from 1 to {shape.runs_to}", f"indices from 1 to {shape.runs_to}"
    traits = "".join(f"{trait} " for trait in sorted(domain.traits))
    traits = traits.replace("definite", "positive definite")
    if shape.columns != "1":
        return (f"{traits}{shape.rows}×{shape.columns}",) * 2
    kind = f"{traits}{shape.rows}-vector"
    return f"a {kind}" if traits else describe(shape), f"{kind}s"
