"""A formula that must equal the derivative of the author's function."""

from collections.abc import Iterator, Set
from typing import TYPE_CHECKING, Annotated

from msgspec import Meta
from msgspec.structs import replace

from grader.answers.fields import Source, course_error
from grader.answers.formula import FormulaPart
from grader.answers.formula_key import FormulaKey
from grader.core.errors import Unreadable
from grader.core.results import Verdict
from grader.core.wording import in_words
from grader.maths.formulas.domains import REAL, Space
from grader.maths.formulas.scopes import Formulas, Scope
from grader.maths.formulas.tree import Node, free_names, substitute

if TYPE_CHECKING:
    from grader.maths.shapes.diagnosis import ShapedSlip
    from grader.maths.shapes.losses import Loss


class Derivative(FormulaPart, frozen=True, tag="derivative"):
    of: Source = ""
    order: Annotated[int, Meta(ge=1, le=6)] = 1

    key_field = "of"

    def _space(self, outer: Set[str], formulas: Formulas) -> Space:
        """A function of one param and nothing else is a function of that name."""
        if space := super()._space(outer, formulas):
            return space
        scope = self._read(space, outer, formulas)
        alone = not scope.space and len(scope.params) == 1
        return tuple((name, REAL) for name in scope.params) if alone else space

    def _check(self, scope: Scope) -> None:
        # An earlier part may bring the variable, which only a variant shows.
        if scope.space or not scope.params:
            steps = self._steps(scope)
            if self.variables or scope.params:
                return
            for name in sorted(set(steps) - free_names(scope.key)):
                advice = "If that is meant, list every variable under 'variables'."
                raise course_error(self.wrt, f"The function does not depend on '{name}'. {advice}")

    def _steps(self, scope: Scope) -> tuple[str, ...]:
        """The variable of each differentiation in turn."""
        domains = dict(scope.space)
        used = [name for name in domains if name in free_names(scope.key)]
        if scope.shapes:
            # A gradient may be taken in a defined name, such as a layer's z.
            domains |= dict.fromkeys(scope.defines, REAL)
            scope = scope._replace(space=tuple(domains.items()))
        names = self._named_variables(scope) or (used if len(domains) > 1 else list(domains))
        if not self.wrt and len(names) != 1:
            found = (
                f"the variables {in_words(names, 'and')}" if names else "no variable, only params"
            )
            raise course_error(
                self.of, f"This function has {found}. Name the variable under 'wrt'."
            )
        for name in names:
            if domains[name].discrete:
                raise course_error(
                    self.wrt or self.of, f"'{name}' must be continuous to have a slope."
                )
        steps = list(map(str, names))
        if len(steps) > 1 and self.order not in (1, len(steps)):
            raise course_error(
                self.wrt, f"'wrt' lists {len(steps)} variables, but 'order' differs."
            )
        return tuple(steps * self.order if len(steps) == 1 else steps)

    def _solve(self, scope: Scope) -> tuple[Node, Node]:
        from grader.maths.formulas.calculus import derivative

        try:
            if scope.shapes:
                return self._loss(scope).gradient(self._rules(scope).forbid), scope.key
            return derivative(scope.key, self._steps(scope)), scope.key
        except Unreadable as error:
            raise course_error(self.of, f"The derivative cannot be worked out. {error}") from None

    def _loss(self, scope: Scope) -> "Loss":
        from grader.maths.shapes.losses import loss_of

        return loss_of(scope, self._steps(scope))

    def _shaped_slips(self, key: FormulaKey) -> Iterator["ShapedSlip"]:
        for slip in self._loss(key.scope).slips():
            assert slip.key
            yield slip._replace(key=substitute(substitute(slip.key, key.scope.defines), key.params))

    def _explain(self, verdict: Verdict, answer: Node, key: FormulaKey) -> Verdict:
        from grader.maths.formulas.diagnosis import DerivativeQuestion, diagnose

        question = DerivativeQuestion(
            key.scope.key, self._steps(key.scope), key.params, key.scope.space
        )
        if not (found := diagnose(answer, key.tree, question)):
            return verdict
        code, feedback = found
        return replace(
            verdict, feedback=f"{feedback} {verdict.feedback}", code=code, recognised=True
        )
