"""A formula whose derivative must be the author's function."""

from collections.abc import Iterator
from typing import Literal

from grader.answers.fields import Source, course_error
from grader.answers.formula import FormulaPart
from grader.answers.formula_key import FormulaKey
from grader.maths.formulas.readings import TypedFormula
from grader.maths.formulas.relations import Relation, without_constants
from grader.maths.formulas.scopes import Scope
from grader.maths.formulas.tidying import tidied, with_fractions
from grader.maths.formulas.tree import Node, call, named, substitute
from grader.maths.formulas.up_to import UpTo
from grader.maths.formulas.values import Formula
from grader.maths.steps import Working


class Antiderivative(FormulaPart, frozen=True, tag="antiderivative"):
    """The key's tree is the function itself, so marking never has to integrate."""

    of: Source = ""
    constant: Literal["optional", "required"] = "optional"

    key_field = "of"

    def carry(self, key: FormulaKey, value: TypedFormula | Working | None = None) -> Formula:
        if value is not None:
            return super().carry(key, value)
        space = key.scope.space
        real = key._replace(complex=None)
        return Formula(
            lambda: without_constants(real.bound(self._model(key)), space),
            space,
            lambda: self._model(key),
        )

    def _check(self, scope: Scope) -> None:
        if self.up_to or self.accept:
            raise course_error(self.of, "An antiderivative cannot have 'up_to' or 'accept'.")

    def _check_shaped(self) -> None:
        raise course_error(self.of, "This type cannot be used with vectors, matrices or indices.")

    def _exact_relation(self, scope: Scope) -> Relation:
        from grader.maths.formulas.antiderivatives import Integral

        name = self._variable(scope)
        if dict(scope.space)[name].discrete or name in (self._complex_variables(scope) or ()):
            raise course_error(self.wrt or self.of, f"'{name}' must be real and continuous here.")
        return Integral(name, self.constant == "required")

    def _mistake_relation(self, scope: Scope) -> Relation:
        return UpTo("constant", (self._variable(scope),))

    def _takes_constants(self) -> bool:
        return True

    def _instructions(self, scope: Scope) -> Iterator[str]:
        yield from super()._instructions(scope)
        needed = self.constant == "required"
        yield "Include the constant of integration." if needed else "You may leave out + C."

    def _candidates(self, key: FormulaKey) -> Iterator[Node]:
        from grader.maths.formulas.integration import integrals

        name, taken = self._variable(key.scope), {*dict(key.scope.space), *key.scope.defines}
        constant = named(next(letter for letter in ("C", "K", "c", "const") if letter not in taken))
        # With its params as names, one integral serves every student.
        for function in dict.fromkeys((key.scope.key, key.tree)):
            for found in integrals(function, name):
                for tree in self._in_form(substitute(found, key.params), key):
                    yield with_fractions(tidied(call("add", tree, constant)))
