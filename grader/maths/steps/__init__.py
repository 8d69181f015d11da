"""A student's working: reading its steps, and naming the first that does not follow.

Only the records are here, so that formulas without working do not import the rest.
"""

from typing import NamedTuple

from grader.maths.formulas.readings import TypedFormula
from grader.maths.formulas.tree import Node, rebuild

# Starts the operation of a derivative that is still to be worked out, as in d/dx(sin x).
SLOPE = "d/d"


class Step(NamedTuple):
    text: str
    formula: TypedFormula
    # Steps that are joined by `=` share this number. It is 0 for those that follow a label.
    statement: int = 0

    def worked_out(self) -> TypedFormula:
        """With each d/dx(…) done. Raises `Unreadable`."""
        readings = tuple(rebuild(tree, _differentiated) for tree in self.formula.readings)
        return self.formula._replace(readings=readings)


class Working(NamedTuple):
    steps: tuple[Step, ...]
    # Side work, and steps that still hold an integral.
    unmarked: tuple[str, ...] = ()

    @property
    def answer(self) -> TypedFormula:
        return self.steps[-1].formula

    def is_apart(self, at: int) -> bool:
        """Whether a statement such as `a = b` ends or starts between this step and the last."""
        numbers = [step.statement for step in self.steps]
        sides = numbers[at - 1], numbers[at]
        return sides[0] != sides[1] and any(side and numbers.count(side) > 1 for side in sides)


def _differentiated(node: Node) -> Node:
    if not node.op.startswith(SLOPE):
        return node
    from grader.maths.formulas.slopes import slope_of

    return slope_of(node.args[0], node.op.removeprefix(SLOPE))
