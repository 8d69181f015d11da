"""Entries of mistakes.yaml that could never explain an answer."""

from collections.abc import Iterator
from copy import deepcopy
from itertools import islice, product
from math import isclose, sin
from typing import Any, NamedTuple, SupportsFloat

from grader.answers.fields import place_of, strings_in
from grader.authoring.audit.findings import Finding
from grader.core.errors import CourseError
from grader.course.loader import Course
from grader.course.sample import drawn_at_random
from grader.course.swaps import KnownMistake
from grader.maths.expressions import lookup

_VARIANTS, _CALLS = 12, 600
# Tried in every position. Those that the right function refuses are passed over.
_ARGUMENTS = (0.7, -1.3, 3, [0.4, -1.1, 2.5], sin, 0, 12.0)


class _SwapTrial(NamedTuple):
    differs: bool = False
    error: str = ""


def swap_findings(course: Course) -> Iterator[Finding]:
    for known in course.mistakes:
        if message := _fault(course, known):
            yield Finding(place_of(known.swap.wrong), message)


def _fault(course: Course, known: KnownMistake) -> str:
    """Tries the course's own keys, and then other arguments, until the two functions differ."""
    trials: list[_SwapTrial] = []
    for source in (_on_keys(course, known), _on_arguments(course, known)):
        for trial in source:
            if trial.differs:
                return ""
            trials.append(trial)
        if trials and all(trial.error for trial in trials):
            break
    if error := next((trial.error for trial in trials if trial.error), ""):
        return f"This mistake raises in place of a wrong value, so it explains no answer: {error}"
    same = f"This mistake gives the same values as '{known.swap.replace}' itself. Change it."
    return same if trials else ""


def _on_keys(course: Course, known: KnownMistake) -> Iterator[_SwapTrial]:
    for plan in course.exercises_naming(known.affects):
        # A param may name the function.
        named = set(strings_in(plan.exercise.params))
        slots = [
            slot
            for slot in plan.slots()
            if slot.part.key_is_python and not slot.part.runs_code
            if known.affects & (slot.reach | named)
        ]
        for variant in drawn_at_random(course, plan, _VARIANTS) if slots else ():
            for slot in slots:
                try:
                    right = variant.keys.written(slot)
                except CourseError:
                    continue
                try:
                    yield _SwapTrial(variant.keys_under(known.names).written(slot) != right)
                except CourseError as error:
                    yield _SwapTrial(error=error.problems[0].message)


def _on_arguments(course: Course, known: KnownMistake) -> Iterator[_SwapTrial]:
    name = known.swap.replace
    right, wrong = lookup(course.reference.names, name), lookup(known.names, name)
    parameters = course.reference.signature(name).parameters.values()
    needed = sum(parameter.default is parameter.empty for parameter in parameters)
    calls = (product(_ARGUMENTS, repeat=count) for count in range(needed, len(parameters) + 1))
    for arguments in (arguments for call in calls for arguments in islice(call, _CALLS)):
        try:
            expected = right(*deepcopy(arguments))
        except Exception:
            continue
        try:
            yield _SwapTrial(not _close(wrong(*deepcopy(arguments)), expected))
        except Exception as error:
            yield _SwapTrial(error=f"{type(error).__name__}: {error}.")


def _close(one: Any, other: Any) -> bool:
    one, other = (each.tolist() if hasattr(each, "tolist") else each for each in (one, other))
    if isinstance(one, list | tuple) and isinstance(other, list | tuple):
        return len(one) == len(other) and all(map(_close, one, other))
    if isinstance(one, SupportsFloat) and isinstance(other, SupportsFloat):
        return isclose(one, other, abs_tol=1e-12)
    return bool(one == other)
