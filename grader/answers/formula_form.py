"""The keyless side of the formula types."""

import re
from functools import lru_cache

from grader.answers.base import Form, Reading, Space
from grader.core.errors import Unreadable
from grader.maths.formulas import printing
from grader.maths.formulas.domains import Shapes
from grader.maths.formulas.names import Vocabulary
from grader.maths.formulas.readings import BARE, own_constants, read_answer
from grader.maths.formulas.rules import Rules
from grader.maths.formulas.tokens import sides_of
from grader.maths.formulas.tree import free_names

_INTEGRAL = re.compile(r"∫|\\int(?![a-z])|\bintegra(?:l|te)\b")


class FormulaForm(Form, frozen=True, tag="formula"):
    variables: tuple[str, ...] = ()
    # The author's other names, without their meanings, and those that may be written `s(z)`.
    defined: tuple[str, ...] = ()
    dependent: tuple[str, ...] = ()
    require: tuple[str, ...] = ()
    forbid: tuple[str, ...] = ()
    complex: bool = False
    # Any unused letter is an arbitrary constant.
    constants: bool = False
    # Of the names that are vectors, matrices or indices.
    shapes: Shapes = ()

    def vocabulary(self) -> Vocabulary:
        return Vocabulary(
            (*self.variables, *self.defined),
            self.dependent,
            complex=self.complex,
            shapes=self.shapes,
        )

    def read(self, text: str) -> Reading:
        return _remembered(self, text)

    def _reading(self, text: str) -> Reading:
        vocabulary = self.vocabulary()
        own = own_constants(text, vocabulary) if self.constants else ()
        if self.constants and _INTEGRAL.search(sides_of(text)[-1].text):
            raise Unreadable("Work the integral out, and leave out its sign and its 'dx'.")
        answer = read_answer(text, vocabulary._replace(names=vocabulary.names + own))
        tree, note = answer.readings[0], answer.note
        for name in sorted(free_names(tree).intersection(own)):
            if name[0] not in "cCkK":
                note = f"{name} is read as a constant. {note}".strip()
        if len(answer.readings) > 1 and not free_names(tree) & BARE:
            other = printing.typed(answer.readings[1])
            note = f"This can also be read as {other}, and is right if either is. {note}".strip()
        if broken := Rules(self.require, self.forbid).broken_by(tree):
            note = f"{broken.advice} {note}".strip()
        return Reading(answer, printing.typed(tree), printing.latex(tree), note)

    def space(self) -> Space:
        return Space(height=14)


# Many students of a class type the same formula.
_remembered = lru_cache(maxsize=1024)(FormulaForm._reading)
