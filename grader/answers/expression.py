"""A formula that must equal the author's, or give the same functions as its constants vary."""

from collections.abc import Iterator, Sequence

from grader.answers.fields import Source, Word, course_error
from grader.answers.formula import FormulaPart
from grader.core.wording import in_words
from grader.maths.formulas.relations import Relation
from grader.maths.formulas.scopes import Scope
from grader.maths.formulas.tree import free_names


class Expression(FormulaPart, frozen=True, tag="expression"):
    answer: Source = ""
    # The arbitrary constants of a general solution, which students may name and scale freely.
    constants: tuple[Word, ...] = ()

    def _declared(self) -> Sequence[str]:
        return tuple(dict.fromkeys((*super()._declared(), *self.constants)))

    def _takes_constants(self) -> bool:
        return bool(self.constants) or super()._takes_constants()

    def _exact_relation(self, scope: Scope) -> Relation:
        if not self.constants:
            return super()._exact_relation(scope)
        from grader.maths.formulas.general_solutions import MAX_CONSTANTS, General

        if scope.shapes or self.complex or self.up_to or self.tolerance or self.accept:
            others = "shapes, 'complex', 'up_to', 'tolerance' or 'accept'"
            raise course_error(self.answer, f"'constants' cannot be used with {others}.")
        if len(self.constants) > MAX_CONSTANTS:
            raise course_error(self.answer, f"There can be at most {MAX_CONSTANTS} 'constants'.")
        for name in self.constants:
            if name not in free_names(scope.key):
                raise course_error(name, f"The answer does not use the constant '{name}'.")
        others_only = tuple(one for one in scope.space if one[0] not in self.constants)
        variable = self._variable(scope._replace(space=others_only))
        return General(variable, tuple(map(str, self.constants)))

    def _instructions(self, scope: Scope) -> Iterator[str]:
        yield from super()._instructions(scope)
        if self.constants:
            kind = "are arbitrary constants" if self.constants[1:] else "is an arbitrary constant"
            yield f"{in_words(self.constants, 'and')} {kind}."
