"""The options that change which formulas are right: form, up_to, tolerance and accept."""

from collections.abc import Iterator
from fractions import Fraction
from typing import Literal, NamedTuple

from msgspec import field

from grader.answers.accept import Accept, Acceptance
from grader.answers.fields import Word, course_error
from grader.answers.formula_scope import ScopedPart, part_names
from grader.core.errors import Unreadable
from grader.core.results import Verdict
from grader.core.wording import in_words
from grader.maths.formulas import scopes
from grader.maths.formulas.budget import Exhausted
from grader.maths.formulas.domains import shapes_in
from grader.maths.formulas.relations import Relation, Target
from grader.maths.formulas.tree import Node
from grader.maths.formulas.up_to import UpTo
from grader.maths.formulas.values import Formula
from grader.maths.numbers import read_number

FormName = Literal[
    "factored", "expanded", "single-fraction", "partial-fractions", "completed-square"
]
_ASKED = {
    "factored": "Factor it completely.",
    "expanded": "Multiply out every bracket, and collect like terms.",
    "single-fraction": "Give it as a single fraction.",
    "partial-fractions": "Give it in partial fractions.",
    "completed-square": "Complete the square.",
}


class RequiredForm(NamedTuple):
    name: FormName
    # The variable of partial fractions or of a completed square.
    variable: str = ""

    @property
    def instruction(self) -> str:
        return _ASKED[self.name]

    def checked(self, verdict: Verdict, reading: Node, key: Node) -> Verdict:
        """The verdict on a right value, once the way that it is written is counted."""
        from grader.maths.formulas.forms import flaw_in

        try:
            flaw = flaw_in(reading, self.name, self.variable, key)
        except Exhausted:
            return Verdict("review", "This is too large for its form to be checked.", "undecided")
        if not flaw:
            return verdict
        feedback = f"That has the right value, but not the form asked for. {flaw}"
        return Verdict("incorrect", feedback, "wrong-form", recognised=True)

    def rewritten(self, tree: Node) -> Iterator[Node]:
        from grader.maths.formulas.forms import rewritten

        return rewritten(tree, self.name, self.variable)


class Margin(NamedTuple):
    size: Fraction
    relative: bool


def read_margin(tolerance: str) -> Margin:
    try:
        size = read_number(tolerance).value
    except Unreadable:
        size = Fraction(0)
    if size <= 0:
        raise course_error(tolerance, "Write a tolerance like 0.001 or 0.1%.")
    return Margin(size, tolerance.strip().endswith("%"))


class Accepted(Relation, frozen=True):
    """Any formula that meets the author's conditions."""

    acceptance: Acceptance

    def verdict(self, answer: Node, target: Target) -> Verdict:
        if shapes_in(target.space):
            from grader.maths.shapes.verdicts import wrong_shape

            if verdict := wrong_shape(target.claim(answer)):
                return verdict
        return self.acceptance.verdict(Formula(answer, target.space, lambda: answer))

    def for_steps(self, answer: Node, target: Target) -> Target:
        return target.equal_to(answer)


class FormulaOptions(ScopedPart, frozen=True):
    written_as: FormName | None = field(default=None, name="form")
    up_to: Literal["factor", "constant"] | None = None
    # How far each typed decimal may be off.
    tolerance: Word = ""
    accept: Accept = ()
    # The student shows steps, and the first that does not follow is named.
    working: bool = False

    @property
    def searched_as(self) -> Literal["formula", ""]:
        return "" if self.accept else "formula"

    def _check_shaped(self) -> None:
        """Raises `CourseError` for an option that only scalar formulas take."""
        options = {"form": self.written_as, "tolerance": self.tolerance, "complex": self.complex}
        for option in filter(options.get, options):
            message = f"'{option}' cannot be used with vectors, matrices or indices."
            raise course_error(self._source(), message)

    def _required_form(self, scope: scopes.Scope) -> RequiredForm | None:
        if self.written_as in ("partial-fractions", "completed-square"):
            return RequiredForm(self.written_as, self._variable(scope))
        return RequiredForm(self.written_as) if self.written_as else None

    def _relation(self, scope: scopes.Scope) -> Relation:
        return self._with_tolerance(self._exact_relation(scope))

    def _with_tolerance(self, relation: Relation) -> Relation:
        if not self.tolerance:
            return relation
        from grader.maths.formulas.tolerance import Tolerant

        return Tolerant(relation, *read_margin(self.tolerance))

    def _exact_relation(self, scope: scopes.Scope) -> Relation:
        if not self.up_to:
            return Relation()
        # A derivative's `wrt` says what to differentiate by, not what a factor may depend on.
        chosen = self.up_to == "constant" or self.key_field == "answer"
        names = (self._named_variables(scope) if chosen else []) or list(dict(scope.space))
        if not names:
            raise course_error(self._source(), "With no variable, 'up_to' would accept any number.")
        complex = self._complex_variables(scope) or ()
        return UpTo(self.up_to, tuple(part for name in names for part in part_names(name, complex)))

    def _mistake_relation(self, scope: scopes.Scope) -> Relation:
        """How an answer must be related to a listed mistake."""
        return self._exact_relation(scope)

    def _takes_constants(self) -> bool:
        return bool(self.up_to)

    def _instructions(self, scope: scopes.Scope) -> Iterator[str]:
        if self.complex:
            yield "Use i for the imaginary unit."
        if form := self._required_form(scope):
            yield form.instruction
        if isinstance(relation := self._exact_relation(scope), UpTo):
            what = "Factors" if relation.kind == "factor" else "Terms"
            yield f"{what} that do not depend on {in_words(relation.names, 'or')} may be left out."
        if self.tolerance:
            yield f"Each decimal must be within {self.tolerance}."
        if self.working:
            yield "Show your working: join the steps by '=', or put one on each line."
