"""Comparisons that are good enough to name a slip. They never make an answer right."""

from itertools import islice

from grader.maths.formulas.budget import Budget
from grader.maths.formulas.domains import Space
from grader.maths.formulas.enclosures import sign_of
from grader.maths.formulas.equivalence import WORK, Comparison
from grader.maths.formulas.points import in_every_region, spread
from grader.maths.formulas.tree import (
    Node,
    call,
    free_names,
    number,
    substitute,
)


class Likeness:
    """Quick comparisons where `within` is defined. They raise `Exhausted`."""

    def __init__(self, space: Space, within: Node) -> None:
        self.space, self.within = space, within
        self.budget = Budget(WORK // 8)

    def comparison(self, a: Node, b: Node) -> Comparison:
        return Comparison(a, b, self.space, self.budget, self.within)

    def alike(self, a: Node, b: Node) -> bool:
        comparison = self.comparison(a, b)
        if comparison.refute(spread(comparison.space)[:4]):
            return False
        regions = in_every_region(comparison.trees, comparison.space, self.budget)
        return not comparison.refute(islice(regions, 8)) and comparison.seen("same")

    def is_multiple(self, a: Node, b: Node) -> bool:
        if not free_names(b):
            return False
        comparison = self.comparison(a, b)
        for _, point, answer, key in map(comparison.sample, spread(comparison.space)[:4]):
            if answer is not None and key is not None and sign_of(answer) and sign_of(key):
                at = {name: number(value) for name, value in point.items()}
                scaled = call("mul", a, substitute(b, at))
                return self.alike(scaled, call("mul", b, substitute(a, at)))
        return False
