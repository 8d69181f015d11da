"""Checks the steps by which an equation or an inequality is solved."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import groupby
from typing import NamedTuple

from msgspec.structs import replace

from grader.core.results import Verdict
from grader.maths.formulas.core import lowered
from grader.maths.formulas.enclosures import Unsure
from grader.maths.formulas.equivalence import WORK
from grader.maths.formulas.tree import (
    COMPARISONS,
    MIRRORED,
    Node,
    free_names,
    joined,
    nodes,
    rebuild,
)
from grader.maths.solutions.comparison import Difference, difference, solves
from grader.maths.solutions.statements import FALSE, is_solved
from grader.maths.solutions.verdicts import EquationQuestion, verdict_on
from grader.maths.steps.slips import Slip, explained, is_one_term_off, suspects, unsettled


class StatementStep(NamedTuple):
    number: int
    text: str
    tree: Node


def with_cases_joined(
    steps: Sequence[StatementStep], question: EquationQuestion
) -> list[StatementStep]:
    """Lines that give the solutions only together, as `x = 1` and `x = 2` do, become one step."""

    def is_right(tree: Node) -> bool:
        return question.difference(tree, question.key).same

    # Two equations in one unknown are never meant to hold at once.
    single = _is_equation(question.key) and (question.unknown or len(question.space) == 1)
    words = ("or",) if single else ("or", "and")
    found: list[StatementStep] = []
    for right, group in groupby(steps, lambda step: is_right(step.tree)):
        run = list(group)
        trees = [step.tree for step in run]
        solved = [tree for tree in trees if is_solved(tree, question.unknown)] or trees
        for word in words if len(run) > 1 and not right else ():
            if is_right(whole := joined(word, trees)):
                short = joined(word, solved)
                run = [run[-1]._replace(tree=short if is_right(short) else whole)]
                break
        found += run
    return found


def first_slip(steps: Sequence[StatementStep], question: EquationQuestion) -> Slip | Verdict | None:
    """None if every step follows, and a verdict if that cannot be settled."""
    slip, start, before = None, question.key, question.key
    widened = None
    for number, text, tree in steps:
        found = question.difference(tree, before)
        whole = found if before == start else question.difference(tree, start)
        # Squaring may add solutions, and one equation of a system says less than both.
        implied = [found, whole] if len(free_names(start)) > 1 else [found]
        loose = _is_equation(start) and _is_equation(tree)
        if whole.same:
            widened = None
        elif found.same or (loose and any(one.complete and not one.missing for one in implied)):
            widened = widened or number
        elif (
            loose
            and widened
            and whole.complete
            and not whole.missing
            and number == steps[-1].number
        ):
            # Some of the added solutions were ruled out, but not all.
            continue
        elif _is_open(found, loose) or _is_open(whole, loose):
            return slip or unsettled(number)
        elif slip:
            return slip._replace(second=number)
        else:
            worked = steps[-1].tree != tree and bool(free_names(tree))
            why, attempted = (
                _why(before, tree, found, question),
                _is_attempt(before, tree, question),
            )
            slip = Slip(number, text, why, carried=worked, attempted=attempted)
            start, widened = tree, None
        before = tree
    if not widened:
        return slip
    if slip:
        return slip._replace(carried=False)
    verdict = verdict_on(question.difference(steps[-1].tree, start), start)
    if verdict.status == "review":
        return verdict
    advice = f"Step {widened} lets in values that do not solve the question, so check each one."
    feedback = f"{advice} {verdict.feedback}"
    return replace(verdict, feedback=feedback, code="extra-solution", place=advice)


def _is_open(found: Difference, loose: bool) -> bool:
    """Added solutions alone do not refute a `loose` step."""
    return not (found.complete or found.missing or (found.extra and not loose))


def _is_attempt(before: Node, slip: Node, question: EquationQuestion) -> bool:
    if question.unknown and is_solved(slip, question.unknown):
        return False
    before, slip = lowered(before), lowered(slip)
    single = before.op == slip.op and slip.op in COMPARISONS
    near = single and is_one_term_off(before.args[0], slip.args[0])
    return near or before != lowered(question.key)


def _is_equation(statement: Node) -> bool:
    return all(node.op == "==" for node in nodes(statement) if node.op in COMPARISONS)


def _why(before: Node, after: Node, found: Difference, question: EquationQuestion) -> Verdict:
    verdict = verdict_on(found, before, "this step")
    fewer = found.complete and not found.extra and _is_equation(before) and _is_equation(after)
    if fewer and question.difference(after, FALSE).extra:
        return explained(verdict, "lost-solution")
    points = [cell.point for cell in (found.extra, found.missing) if cell]
    options = [("unflipped-inequality", before, rebuild(after, _flipped)), *suspects(before, after)]
    for code, first, second in options:
        with suppress(Unsure):
            if any(solves(lowered(first), at) != solves(lowered(second), at) for at in points):
                continue
            if difference(first, second, question.space, question.unknown, WORK // 20).same:
                return explained(verdict, code)
    return verdict


def _flipped(node: Node) -> Node:
    return Node(MIRRORED[node.op], node.args) if node.op in MIRRORED else node
