"""The cases of a code part: drawing their arguments, and the values that they should give."""

import ast
import math
import re
from collections import ChainMap
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence, Set
from contextlib import suppress
from functools import lru_cache
from itertools import groupby
from typing import Annotated, Any, NamedTuple

from msgspec import Meta, Struct

from grader.answers.base import Setting, problem
from grader.answers.code.compare import is_comparable
from grader.answers.code.literal_cases import data_in
from grader.answers.code.reference import Solver
from grader.answers.fields import Arguments, course_error, located, place_of
from grader.core.errors import Place, Problem, suggest
from grader.maths.dice import Dice
from grader.maths.expressions import compile_expression, evaluate
from grader.sandbox.plain import pack

_DRAWS = ("uniform", "integer", "choice")
# What a case can name besides the course's names.
OWN_NAMES = frozenset((*_DRAWS, "null"))
_QUOTED_DRAW = re.compile(rf"['\"].*\b(?:{'|'.join(_DRAWS)})\(")
_QUOTE = "Put quotes around any text."


class Generated(Struct, frozen=True, forbid_unknown_fields=True):
    """An argument list that is drawn afresh, `count` times, for each student."""

    args: Arguments
    count: Annotated[int, Meta(ge=1, le=1000)] = 1
    shown: bool = False


class Case(Struct, frozen=True):
    source: str
    hidden: bool
    arguments: list[Any]
    expected: Any = None
    # Why there is no expected value. That is the author's fault, except in a listed mistake.
    undefined: str = ""
    # The arguments as the call should leave them, if that is looked at.
    after: list[Any] | None = None
    # Whether the result matters, or only that the call finishes.
    compared: bool = True
    # For a step of a scenario: which scenario, from 1, its code and the student's names in it.
    scenario: int = 0
    step: str = ""
    needs: tuple[str, ...] = ()

    @property
    def question(self) -> list[Any]:
        """The arguments, in a form that is equal across copies of the reference."""
        functions: list[Callable[..., Any]] = []
        packed = pack(self.arguments, functions)
        return [packed, [getattr(function, "__code__", None) for function in functions]]


def with_draws_unquoted(source: str) -> str:
    """YAML needs quotes around `uniform(0, 1, size=[2, 3])`, and they do not make it text."""
    if not _QUOTED_DRAW.search(source):
        return source
    try:
        tree = _Unquote().visit(ast.parse(source.strip(), mode="eval"))
    except SyntaxError:
        return source
    return located(ast.unparse(tree), place_of(source), "arguments")


class _Unquote(ast.NodeTransformer):
    def visit_Constant(self, node: ast.Constant) -> ast.expr:
        if isinstance(node.value, str) and _QUOTED_DRAW.search(f"'{node.value}"):
            with suppress(SyntaxError):
                return ast.parse(node.value.strip(), mode="eval").body
        return node


def unknown_names(source: str, known: Set[str]) -> Iterator[Problem]:
    for name in sorted(compile_expression(source).names - known):
        yield problem(source, f"Nothing is called '{name}' here.{suggest(name, known)}")


def case_faults(source: str, known: Set[str]) -> Iterator[Problem]:
    if data_in(source, known) is not None:
        return
    try:
        if compile_expression(source).names - known:
            yield from unknown_names(source, known | OWN_NAMES)
        if not source.lstrip().startswith("["):
            yield problem(source, f"A case is a list of arguments. Write [{source}].")
    except SyntaxError as error:
        yield problem(source, f"This case is not a Python list: {error.msg.rstrip('.?')}. {_QUOTE}")


class _Draws:
    """The random functions that a case may call."""

    def __init__(self, dice: Dice) -> None:
        self.dice, self.drawn = dice, 0

    def _each(self, pick: Callable[[Dice], Any], size: int | Sequence[int] | None) -> Any:
        if shape := [size] if isinstance(size, int) else size:
            return [self._each(pick, shape[1:]) for _ in range(shape[0])]
        self.drawn += 1
        return pick(self.dice.at(self.drawn))

    def uniform(self, low: float, high: float, size: int | None = None) -> Any:
        """A short decimal. Never 0, which is where functions tend to have a kink."""
        low, high = float(low), float(high)
        if not low < high:
            raise ValueError("uniform(low, high) needs low < high")
        places = 3 - math.floor(math.log10(high - low))
        first, last = math.ceil(low * 10**places), math.floor(high * 10**places)

        def pick(dice: Dice) -> float:
            steps = first + dice.below(last - first + 1)
            return float(f"{steps or last or first}e{-places}")

        return self._each(pick, size)

    def integer(self, low: int, high: int, size: int | None = None) -> Any:
        return self.choice(range(low, high + 1), size)

    def choice(self, options: Sequence[Any], size: int | None = None) -> Any:
        if not options:
            raise ValueError("there is nothing to choose from")
        return self._each(lambda dice: options[dice.below(len(options))], size)


def draws_from(dice: Dice) -> dict[str, Any]:
    """The meanings of `OWN_NAMES`."""
    draws = _Draws(dice)
    return {"null": None} | {name: getattr(draws, name) for name in _DRAWS}


class CaseSource(NamedTuple):
    source: str
    hidden: bool
    # Tells equal sources apart. Draws depend on nothing else, so adding a case changes no other.
    repeat: int


def in_order(
    shown: Iterable[str], hidden: Iterable[str], generated: Iterable[Generated]
) -> Iterator[CaseSource]:
    """One entry for each case, the shown ones first."""
    groups = [(source, False, 1) for source in shown] + [(source, True, 1) for source in hidden]
    groups += [(entry.args, not entry.shown, entry.count) for entry in generated]
    repeats: dict[tuple[str, bool], int] = {}
    for source, is_hidden, count in sorted(groups, key=lambda group: group[1]):
        for _ in range(count):
            repeat = repeats[source, is_hidden] = repeats.get((source, is_hidden), 0) + 1
            yield CaseSource(with_draws_unquoted(source), is_hidden, repeat)


def case_for(entry: CaseSource, solver: Solver, setting: Setting) -> Case:
    source, known = entry.source, ChainMap(setting.names, setting.names["__builtins__"])
    try:
        if (data := data_in(source, known)) is not None:
            if isinstance(solver.reference, Hashable):
                return _same_for_everyone(entry, place_of(source), solver)
            return _solve(entry, data, solver)
        own = draws_from(setting.dice.at(source, int(entry.hidden), entry.repeat))
        with solver.repeatable():
            arguments = list(evaluate(source, own | setting.names))
        return _solve(entry, arguments, solver)
    except Exception as error:
        raise course_error(source, f"This case raised {type(error).__name__}: {error}") from error


@lru_cache(maxsize=4096)
def _same_for_everyone(entry: CaseSource, _place: Place, solver: Solver) -> Case:
    return _solve(entry, data_in(entry.source, ()) or [], solver)


def _solve(entry: CaseSource, arguments: list[Any], solver: Solver) -> Case:
    source, hidden, arguments = entry.source, entry.hidden, solver.fresh(arguments)
    with solver.repeatable():
        solved = solver.solve(lambda copies: solver.reference(*copies), arguments)
    if solved.error or not is_comparable(solved.value):
        return Case(
            source, hidden, arguments, None, solved.error or f"returned {solved.value!r:.80}"
        )
    compared = solved.value is not None or solver.mutation != "checked"
    return Case(source, hidden, arguments, solved.value, after=solved.after, compared=compared)


def check(cases: Sequence[Case], mutation: str) -> None:
    """Raises `CourseError` if the true key lacks a value."""
    for case in cases:
        if case.undefined:
            where = "step, the reference" if case.step else "case, the reference function"
            raise course_error(case.source, f"On this {where} {case.undefined}.")
    if mutation == "checked":
        return
    for number, group in groupby(cases, key=lambda case: case.scenario):
        first, *rest = group
        if number and not any(case.compared for case in (first, *rest)):
            advice = "Add a step that is an expression with a result, such as `model.predict(X)`."
            raise course_error(first.source, f"No step of this scenario is compared. {advice}")
    if cases and all(case.expected is None for case in cases):
        advice = "Have it return what it changes, or set `mutation: checked`."
        raise course_error(
            cases[0].source, f"The reference function returns None in every case. {advice}"
        )
