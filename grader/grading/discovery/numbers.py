"""Tries changed keys on numeric answers: all of them in floats, and near misses exactly."""

import ast
import re
import sys
from collections.abc import Collection, Iterator, Sequence, Set
from contextlib import contextmanager, suppress
from functools import lru_cache, partial
from itertools import islice
from statistics import fmean
from types import FrameType
from typing import Any

from grader.answers.estimates import NOWHERE, Estimate
from grader.course.loader import Course
from grader.course.reference import Reference
from grader.course.slots import Plan
from grader.grading.discovery.changes import KeyChange, Replacements, python_changes, tidy
from grader.grading.discovery.trials import Candidate, Trial
from grader.maths.exact import to_floats
from grader.maths.expressions import names_in, with_floats

_MOST_CHANGES = 250
# Another reference function may never end on these arguments.
_MOST_LINES = 100_000
# A changed key may raise to this power or count up to it. As a float it fails at once.
_LARGE = 1000
# Chance is judged by this many values on each side of an answer.
_NEIGHBOURS = 5
_FAR = float("inf")


class _Endless(BaseException):
    pass


def number_candidates(
    course: Course, plan: Plan, trials: Sequence[Trial], fewest: int
) -> Iterator[Candidate]:
    """One for each change that is tried."""
    part = trials[0].slot.part
    scopes = [_float_names(trial) for trial in trials]
    answers = list(map(_estimates, trials))
    floor = fmean(min(_rarity(entry) for entry in entries) for entries in answers)
    values_of = partial(_values, scopes, _loops(course.reference))
    keys = values_of(tidy(part.key_source))
    changes = python_changes(part.key_source, _scope(course, plan, trials[0]))
    seen = {tuple(keys)}
    for change in islice(changes, _MOST_CHANGES):
        values = values_of(change.answer)
        if tuple(values) in seen:
            continue
        seen.add(tuple(values))
        gaps = list(map(_gap, answers, values))
        near = [trial for trial, gap in zip(trials, gaps, strict=True) if not gap]
        # The same answer for everybody, where the keys differ, is a guess.
        if len(near) < fewest or len({*values}) == 1 < len({*keys}):
            yield Candidate(change, set(), 1)
            continue
        chance = max(floor, fmean(0 < gap <= _NEIGHBOURS for gap in gaps) / (2 * _NEIGHBOURS))
        if len({*keys}) > 1:
            chance = max(chance, _on_other_numbers(trials, answers, values))
        tidied = KeyChange(tidy(change.answer), change.how)
        wrong = part.mistaken(tidied.answer)
        yield Candidate(tidied, {trial.student for trial in near if trial.fits(wrong)}, chance)


def _scope(course: Course, plan: Plan, trial: Trial) -> Replacements:
    slot, exercise = trial.slot, plan.exercise
    own = [*slot.bindings, *slot.late_bindings, *slot.earlier, *slot.beside]
    lets = {name: source for name, source in exercise.let.items() if name not in own}
    # A definition means something else where a row or a part has taken one of its names.
    lets = {name: source for name, source in lets.items() if names_in(source).isdisjoint(own)}
    functions = {
        node.name: node
        for node in course.reference.definitions
        if isinstance(node, ast.FunctionDef) and node.name in course.reference.functions
    }
    return Replacements([*dict.fromkeys([*own, *exercise.params, *exercise.let])], lets, functions)


def _float_names(trial: Trial) -> dict[str, Any]:
    names = with_floats(trial.setting.names)
    names = names | {name: to_floats(at) for name, at in names.items() if name != "__builtins__"}
    large = (name for name, at in names.items() if type(at) is int and _LARGE < abs(at) < 1e300)
    return names | {name: float(names[name]) for name in large}


def _estimates(trial: Trial) -> Sequence[Estimate]:
    estimates = trial.slot.part.estimates(trial.value)
    return [NOWHERE] if NOWHERE in estimates else estimates


def _rarity(entry: Estimate) -> float:
    """One over the count of answers that are as large and as precise."""
    return entry.step / max(abs(entry.value), 10 * entry.step)


def _gap(answer: Sequence[Estimate], key: Sequence[float]) -> float:
    """In steps beyond the margin, at the worst entry."""
    if len(answer) != len(key):
        return _FAR
    worst = 0.0
    for entry, value in zip(answer, key, strict=True):
        gap = (abs(entry.value - value) - entry.margin) / entry.step
        if not gap <= worst:
            worst = gap if gap < _FAR else _FAR
    return worst


def _on_other_numbers(
    trials: Sequence[Trial],
    answers: Sequence[Sequence[Estimate]],
    values: Sequence[Sequence[float]],
) -> float:
    """How often an answer is what the change gives for another student."""
    return fmean(
        not _gap(answer, value)
        for trial, answer in zip(trials, answers, strict=True)
        for other, value in zip(trials, values, strict=True)
        if other.student != trial.student
    )


@lru_cache(maxsize=1)
def _loops(reference: Reference) -> set[str]:
    """The reference's functions that might run for long, and their callers."""

    def repeats(node: ast.AST, name: str) -> bool:
        return isinstance(node, ast.While) or getattr(node, "id", "") in (name, "range")

    looping = (
        each.name
        for each in reference.definitions
        if isinstance(each, ast.FunctionDef) and any(repeats(n, each.name) for n in ast.walk(each))
    )
    return set().union(*map(reference.callers, looping))


def _values(
    scopes: Sequence[dict[str, Any]], loops: Set[str], source: str
) -> list[tuple[float, ...]]:
    """Empty where there is no value."""
    values: list[tuple[float, ...]] = []
    # These would fail for the other students too, or be slow.
    hopeless = (SyntaxError, TypeError, NameError, AttributeError, OverflowError, RecursionError)
    # Counting lines is slow, so it is done only where a loop may be reached.
    with (
        suppress(_Endless, *hopeless),
        _line_limit(loops if _may_loop(source, scopes, loops) else ()),
    ):
        code = compile(source, "<changed key>", "eval")
        for names in scopes:
            try:
                values.append(_flat(eval(code, names)))
            except hopeless:
                raise
            except (Exception, SystemExit):
                values.append(())
    return values + [()] * (len(scopes) - len(values))


def _may_loop(source: str, scopes: Sequence[dict[str, Any]], loops: Set[str]) -> bool:
    """A name may be a param or a `let` that stands for a function."""
    words = set(re.findall(r"\w+", source))
    return not words.isdisjoint(loops) or any(callable(scopes[0].get(word)) for word in words)


def _flat(value: Any) -> tuple[float, ...]:
    if type(value) is float:
        return (value,)
    if isinstance(value, str):
        raise TypeError
    if isinstance(value, list | tuple) or bool(getattr(value, "shape", ())):
        return tuple(number for entry in value for number in _flat(entry))
    return (float(value),)


@contextmanager
def _line_limit(functions: Collection[str]) -> Iterator[None]:
    """Counts these functions' lines, and not seconds, so that every machine stops alike."""
    lines = 0

    def count(frame: FrameType, *_: Any) -> Any:
        nonlocal lines
        if frame.f_code.co_name not in functions:
            return None
        if (lines := lines + 1) > _MOST_LINES:
            raise _Endless
        return count

    before = sys.gettrace()
    if functions:
        sys.settrace(count)
    try:
        yield
    finally:
        sys.settrace(before)
