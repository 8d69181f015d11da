"""What a formula part's name means to later parts and to the worked solution."""

from collections.abc import Callable
from functools import cached_property

from grader.maths.exact import Real, exactly, roughly, to_fraction
from grader.maths.formulas import printing
from grader.maths.formulas.domains import Space
from grader.maths.formulas.tree import Node, free_names, number, substitute


class Formula:
    """Prints as typed maths, has `latex`, and gives a number when called."""

    def __init__(self, tree: Node, space: Space, written: Callable[[], Node]) -> None:
        """`tree` has only variables in it. `written` gives the form to show, when it is wanted."""
        self.tree = tree
        self.space = space
        self._written = written

    @cached_property
    def _shown(self) -> Node:
        return self._written()

    def __repr__(self) -> str:
        return printing.typed(self._shown)

    @property
    def latex(self) -> str:
        return printing.latex(self._shown)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Formula) and self.tree == other.tree

    def __hash__(self) -> int:
        return hash(self.tree)

    def __call__(self, *values: object, **by_name: object) -> Real:
        """Takes the variables in their order, or by name. Raises ValueError where undefined."""
        from grader.maths.formulas import enclosures, evaluation
        from grader.maths.formulas.core import lowered

        names = [name for name, _ in self.space]
        point = dict(zip(names, values, strict=False)) | by_name
        if len(values) > len(names) or not free_names(self.tree) <= point.keys() <= set(names):
            raise TypeError(f"this formula takes the values of: {', '.join(names) or 'nothing'}")
        numbers = {name: number(to_fraction(value)) for name, value in point.items()}
        tree = lowered(substitute(self.tree, numbers))
        if tree.op == "number":
            return exactly(tree.value)
        try:
            value = evaluation.Evaluation({}, 512, snap=True)(tree)
            if not enclosures.sign_of(value) and enclosures.magnitude(value) < -256:
                return exactly(0)
            if enclosures.width(value) < enclosures.magnitude(value) - 60:
                return roughly(float(enclosures.approximation(value)), 0)
        except (evaluation.Undefined, enclosures.Unsure):
            pass
        raise ValueError("the formula has no value there")
