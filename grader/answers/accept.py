"""`accept`: conditions that any right answer meets, for every type that has the option.

A type declares `accept: Accept = ()`, adds `accept_faults` and `accept_uses` to its own, keeps
`acceptance(...)` in its key, and lets that give the verdict.
"""

from collections.abc import Iterator, Sequence, Set
from fractions import Fraction
from typing import Any

from msgspec import Struct

from grader.answers.base import Setting, problem
from grader.answers.fields import Source, Text, course_error
from grader.core.errors import Problem, suggest
from grader.core.results import Verdict
from grader.maths.conditions import RESPONSE, TooMuchWork, holds, holds_nearly, own_functions
from grader.maths.expressions import compile_expression, names_in

# Why a bank leaves such a part out.
NO_BANK = "it cannot test a condition on the answer"
_UNDECIDED = Verdict("review", "This cannot be decided automatically.", "undecided")


class Condition(Struct, frozen=True, forbid_unknown_fields=True):
    """Python that is true of a right `response`, and what to say when it is not."""

    holds: Source
    feedback: Text = ""


Accept = tuple[Source | Condition, ...] | Source | Condition


def _conditions(accept: Accept) -> list[Condition]:
    listed = accept if isinstance(accept, tuple) else (accept,)
    return [Condition(each) if isinstance(each, str) else each for each in listed if each]


def accept_uses(accept: Accept) -> frozenset[str]:
    names = (names_in(condition.holds) for condition in _conditions(accept))
    return frozenset[str]().union(*names) - {RESPONSE}


def accept_faults(accept: Accept, known: Set[str]) -> Iterator[Problem]:
    for source in (condition.holds for condition in _conditions(accept)):
        try:
            names = compile_expression(source).names
        except SyntaxError as error:
            yield problem(source, f"'{source}' is not a Python condition: {error.msg}.")
            continue
        if RESPONSE not in names:
            yield problem(source, f"This condition never names '{RESPONSE}', the student's answer.")
        for name in sorted(names - {*known, RESPONSE}):
            yield problem(source, f"Unknown name '{name}'.{suggest(name, {*known, RESPONSE})}")


class Acceptance(Struct, frozen=True):
    """A part's conditions in one variant."""

    conditions: Sequence[Condition]
    setting: Setting

    def verdict(self, response: Any, slack: Sequence[Fraction] = (), wild: bool = False) -> Verdict:
        """Correct, or what the first condition that fails says. Raises `CourseError`.

        `slack` is how far each number in the response may be from the one that it was rounded
        from. A `wild` response is so large that only plain arithmetic is run on it.
        """
        names, undecided = self.setting.names, False
        for number, condition in enumerate(self.conditions, 1):
            source = condition.holds
            try:
                if wild and own_functions(source, names):
                    raise TooMuchWork
                if not (
                    holds(source, names, response)
                    or (slack and holds_nearly(source, names, response, slack))
                ):
                    return self._unmet(condition, number)
            except (TooMuchWork, ArithmeticError, RecursionError, MemoryError):
                undecided = True
            except Exception as error:
                cause = f"{type(error).__name__}: {error}".replace("'Real'", "'float'")
                raise course_error(source, f"'{source}' raised {cause}.") from error
        return _UNDECIDED if undecided else Verdict("correct")

    def _unmet(self, condition: Condition, number: int) -> Verdict:
        code = f"condition-{number}"
        if condition.feedback:
            return Verdict("incorrect", self.setting.render(condition.feedback), code, markup=True)
        return Verdict("incorrect", "This does not meet what the question asks for.", code)


def acceptance(accept: Accept, setting: Setting) -> Acceptance | None:
    """None for a part without conditions."""
    return Acceptance(_conditions(accept), setting) if accept else None
