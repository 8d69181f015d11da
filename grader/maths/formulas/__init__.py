"""Typed maths: reading it, and deciding whether two formulas are equal.

Reading needs neither mpmath nor sympy, so the modules that do are imported where they are used.
"""

from grader.core.errors import CourseError, Unreadable
from grader.core.results import Verdict
from grader.maths.formulas.applied import unasked_function
from grader.maths.formulas.domains import Variables, read_space, shapes_in
from grader.maths.formulas.names import Vocabulary
from grader.maths.formulas.pitfalls import pitfall_in
from grader.maths.formulas.readings import read_answer
from grader.maths.formulas.tokens import sides_of

__all__ = ["check_expression"]


def check_expression(answer: str, expected: str, variables: Variables | None = None) -> Verdict:
    """Whether a typed answer equals `expected` wherever that is defined.

    `variables` lists real variables, or maps each to `real`, `positive`, `integer`, an interval
    or a shape such as `n x d matrix`.
    By default they are the letters in `expected`. An answer that cannot be read is `invalid`.
    Raises `CourseError` when `expected` or `variables` cannot be used.
    """
    from grader.maths.formulas.answers import mark_answer
    from grader.maths.formulas.relations import Target
    from grader.maths.formulas.scopes import BadSource, letters_in, read_scope

    listed = variables is not None
    try:
        if variables is None:
            variables = sorted(letters_in(expected, Vocabulary(open=True)))
        space = read_space(variables)
        vocabulary = Vocabulary(tuple(name for name, _ in space), shapes=shapes_in(space))
        key = read_scope((("", expected),), space, False, frozenset(), ()).key
    except (Unreadable, BadSource) as error:
        raise CourseError(
            f"The expected formula or its variables cannot be used. {error}"
        ) from None
    if not answer.strip():
        return Verdict("blank")
    try:
        read = read_answer(answer, vocabulary)
    except Unreadable as error:
        return Verdict("invalid", str(error), code="unreadable")
    pitfall = pitfall_in(key, space, vocabulary.names if listed else ())
    target = Target(key, space, pitfall=pitfall)
    verdict, reading = mark_answer(read, target)
    if (
        verdict.earned
        and len(sides_of(answer)) > 1
        and (doubt := unasked_function(answer, "", expected))
    ):
        return doubt
    if not vocabulary.shapes:
        return verdict
    from grader.maths.shapes.verdicts import explained

    return explained(verdict, target.claim(target.completed(reading)))
