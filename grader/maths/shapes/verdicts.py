"""Marks one reading of a shaped answer, and puts the decision into words."""

from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from itertools import chain
from typing import TypeVar

from flint import arb
from msgspec.structs import replace

from grader.core.results import Verdict
from grader.maths.exact import show_exact
from grader.maths.formulas.domains import SCALAR, shapes_in
from grader.maths.formulas.enclosures import enclose, show
from grader.maths.formulas.equivalence import Equivalence
from grader.maths.formulas.relations import Claim
from grader.maths.formulas.tree import free_names, nodes
from grader.maths.formulas.verdicts import differing, verdict_for
from grader.maths.shapes.diagnosis import ShapedSlip, answer_slips, first_match
from grader.maths.shapes.equivalence import ShapedComparison, Witness
from grader.maths.shapes.fitting import Fitter
from grader.maths.shapes.measures import describe, is_open, settled, sizes_in

T = TypeVar("T")


def shaped_verdict(claim: Claim) -> Verdict:
    """Raises `CourseError` for a key with no value."""
    if verdict := wrong_shape(claim):
        return verdict
    answer, key, space, within, _ = completed(claim)
    return _by_value(ShapedComparison(answer, key, space, within))


def wrong_shape(claim: Claim) -> Verdict | None:
    answer, key, *_ = completed(claim)
    found, shape = map(Fitter(shapes_in(claim.space)), (answer, key))
    if found == shape and not is_open(answer):
        return None
    feedback = f"Your formula is {describe(found)}, but it should be {describe(shape)}."
    return Verdict("incorrect", feedback, "wrong-shape")


def explained(verdict: Verdict, claim: Claim, slips: Iterable[ShapedSlip] = ()) -> Verdict:
    """With the slip behind a wrong answer named. `slips` are further ones to try."""
    if verdict.code not in ("differs", "undefined", "wrong-shape"):
        return verdict
    answer, key, space, *_ = completed(claim)
    tried = chain(answer_slips(answer, key, space), slips)
    if is_open(answer) or not (found := first_match(answer, key, space, claim.within, tried)):
        return verdict
    feedback = f"{found.feedback} {verdict.feedback}"
    return replace(verdict, feedback=feedback, code=found.code, recognised=True)


def completed(claim: Claim) -> Claim:
    """A lone `I` takes the other side's size, and a number fills its shape."""
    shapes = shapes_in(claim.space)
    fit = Fitter(shapes)
    # A key has an open size when it is a student's own earlier step.
    key = fit.fitted(claim.key, fit(claim.answer))
    key = settled(key, [*sizes_in(shapes), "2"][0]) if is_open(key) else key
    answer = fit.fitted(claim.answer, fit(key))
    plain = not free_names(answer) and fit(answer) == SCALAR
    return claim._replace(answer=fit.spread(answer, fit(key)) if plain else answer, key=key)


def _by_value(comparison: ShapedComparison) -> Verdict:
    decision = comparison.decide()
    if decision.witness is None:
        return verdict_for(Equivalence(decision.outcome))
    trees = (comparison.answer, comparison.key)
    used = {node.name for tree in trees for node in nodes(tree)}
    return _refutation(comparison.simplest(decision.witness), used)


def _refutation(witness: Witness, used: set[str]) -> Verdict:
    sample = witness.sample
    given = [f"{name} = {size}" for name, size in sample.sizes.items() if name in used]
    given += [_given(name, grid) for name, grid in sample.values.items() if name in used]
    given += [f"{name} = {value}" for name, value in witness.indices if name in used]
    return differing(", ".join(given), "your formula", witness.answer, witness.key, _rounded)


def _rounded(grid: list[list[arb]], digits: int) -> str:
    return _grid(grid, lambda value: show(value, digits))


def _given(name: str, grid: list[list[Fraction]]) -> str:
    if all(value.denominator < 1000 for row in grid for value in row):
        return f"{name} = {_grid(grid, show_exact)}"
    return f"{name} ≈ {_grid(grid, lambda value: show(enclose(value.as_integer_ratio(), 64)))}"


def _grid(grid: Sequence[Sequence[T]], write: Callable[[T], str]) -> str:
    rows = [", ".join(map(write, row)) for row in grid]
    if len(grid[0]) > 1:
        return f"[[{'], ['.join(rows)}]]"
    return f"[{', '.join(rows)}]" if rows[1:] else rows[0]
