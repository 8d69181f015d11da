"""Puts a decision into words."""

from collections.abc import Callable
from typing import TypeVar

from msgspec.structs import replace

from grader.core.errors import CourseError
from grader.core.results import Verdict
from grader.maths.exact import show_exact
from grader.maths.formulas.domains import Point
from grader.maths.formulas.enclosures import show
from grader.maths.formulas.equivalence import Equivalence, Sample

_T = TypeVar("_T")
ROUNDED = (
    "This is close, but a rounded decimal is not equal to the constant that it stands for. "
    "Write constants exactly, as fractions, roots or logarithms."
)


def verdict_for(
    decision: Equivalence, rounded: bool = False, subject: str = "your formula"
) -> Verdict:
    """Raises `CourseError` for a key that has no value anywhere."""
    if decision.equal:
        return Verdict("correct", code=decision.outcome)
    if decision.outcome == "undefined-key":
        raise CourseError("The key has no real value anywhere. Check it, and its 'variables'.")
    if decision.witness is None:
        feedback = "The grader could not settle whether this formula is right."
        return Verdict("review", feedback, code="undecided")
    if decision.part and decision.witness.answer is not None:
        subject = f"the {decision.part} part of {subject}"
    verdict = _refutation(decision.witness, subject, bool(decision.part))
    if not rounded:
        return verdict
    feedback = f"{ROUNDED} {verdict.feedback}"
    return replace(verdict, feedback=feedback, code="rounded-constant", recognised=True)


def shown(point: Point) -> str:
    return ", ".join(f"{name} = {show_exact(value)}" for name, value in point.items())


def _refutation(witness: Sample, subject: str, complex: bool) -> Verdict:
    assert witness.key is not None
    where = shown(witness.point)
    if witness.answer is None and complex:
        feedback = f"{at_point(where, subject)} has no value, but it should have one."
        return Verdict("incorrect", feedback, "undefined")
    return differing(where, subject, witness.answer, witness.key, show)


def at_point(where: str, subject: str) -> str:
    return f"At {where}, {subject}" if where else subject.capitalize()


def differing(
    where: str, subject: str, answer: _T | None, key: _T, write: Callable[[_T, int], str]
) -> Verdict:
    """Shows as many digits as tell the values apart. `answer` is None where it has no value."""
    subject = at_point(where, subject)
    for digits in (6, 12, 24, 48):
        right = write(key, digits)
        spoiler = f"The right value{' there' if where else ''} is {right}."
        if answer is None:
            feedback = f"{subject} has no real value, but it should have one."
            return Verdict("incorrect", feedback, code="undefined", spoiler=spoiler)
        if (value := write(answer, digits)) != right:
            gives = f"is {value}" if value.startswith("too") else f"gives {value}"
            feedback = f"{subject} {gives}, which is not the right value."
            return Verdict("incorrect", feedback, code="differs", spoiler=spoiler)
    feedback = f"{subject} is not the right value, though it differs by too little to show."
    return Verdict("incorrect", feedback, code="differs")
