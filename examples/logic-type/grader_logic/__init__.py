"""`logic`: a Boolean formula, which is right if it has the key's truth table."""

from collections.abc import Iterator, Sequence, Set
from itertools import product
from typing import ClassVar

from grader.answers.base import Form, Part, Reading, Setting, Space, problem
from grader.answers.fields import Source, Word, course_error
from grader.core.errors import Problem, Unreadable
from grader.core.results import Verdict
from grader_logic.formulas import Formula, read_formula, symbol_for

_MOST_VARIABLES = 8


class LogicForm(Form, frozen=True, tag="logic"):
    variables: tuple[str, ...]
    forbid: tuple[str, ...] = ()

    sheet_hint: ClassVar[str] = "Type not, and, or, xor, -> and <->."

    def read(self, text: str) -> Reading:
        formula = read_formula(text, self.variables)
        return Reading(formula, formula.written(), formula.written(latex=True))

    def space(self) -> Space:
        return Space(height=12, width=100)


class Logic(Part, frozen=True, tag="logic"):
    # As a student would write it, after Jinja2.
    answer: Source = ""
    variables: tuple[Word, ...] = ("p", "q")
    # Operators that an answer must do without.
    forbid: tuple[Word, ...] = ()

    guesses: ClassVar[tuple[str, ...]] = ("0", "1")

    def faults(self, known: Set[str]) -> Iterator[Problem | str]:
        if not 1 <= len(self.variables) <= _MOST_VARIABLES:
            yield f"List between 1 and {_MOST_VARIABLES} variables."
        if len({name.lower() for name in self.variables}) < len(self.variables):
            yield "Two variables differ only in letter case, which answers ignore. Rename one."
        for name in self.variables:
            if not name.isidentifier() or symbol_for(name):
                yield problem(name, f"'{name}' cannot name a variable. Use a letter, such as p.")
        for name in self.forbid:
            if not symbol_for(name):
                yield problem(name, f"'{name}' is not an operator, such as 'or' or 'implies'.")

    def form(self, setting: Setting) -> Form:
        forbid = tuple(map(symbol_for, self.forbid))
        without = f", without {' or '.join(forbid)}" if forbid else ""
        instruction = f"Write a Boolean formula in {', '.join(self.variables)}{without}."
        return LogicForm(tuple(map(str, self.variables)), forbid, instruction=instruction)

    def key(self, setting: Setting) -> Formula:
        try:
            return read_formula(setting.render(self.answer), self.variables)
        except Unreadable as error:
            raise course_error(self.answer, str(error)) from error

    def compare(self, value: Formula, key: Formula) -> Sequence[Verdict]:
        for row in product((False, True), repeat=len(self.variables)):
            values = dict(zip(self.variables, row, strict=True))
            if value.holds(values) != key.holds(values):
                where = ", ".join(f"{name} = {int(truth)}" for name, truth in values.items())
                return [Verdict("incorrect", f"Check what your formula gives at {where}.", "row")]
        if used := sorted(value.symbols() & {*map(symbol_for, self.forbid)}):
            feedback = f"The truth table is right. Now write it without {used[0]}."
            return [Verdict("incorrect", feedback, "forbidden")]
        return [Verdict("correct")]

    def write(self, key: Formula) -> str:
        return key.written()
