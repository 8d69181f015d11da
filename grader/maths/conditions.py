"""Runs an author's condition on a student's values, which may be rounded or huge."""

import math
import sys
from collections.abc import Callable, Sequence
from fractions import Fraction
from types import FrameType
from typing import Any

from grader.maths.arrays import each, leaves
from grader.maths.balls import FIRST_BITS, Undecided
from grader.maths.bits import WorkingBits
from grader.maths.exact import computed
from grader.maths.expressions import evaluate, lookup, names_in
from grader.maths.real import Real, compare_blurred, within

RESPONSE = "response"
# Lines of the course's Python that one condition may run. A count repeats, where a time would not.
MAX_STEPS = 200_000
_MAX_FACTORIAL = 20_000
# How far a library's result may be off, as a share of the numbers that went into it.
_FLOAT_ERROR = 1e-12
# The work of these does not grow with the size of the numbers.
_QUICK = (
    "abs all any len max min sum sorted zip enumerate list tuple set array det inv norm trace "
    "sqrt exp log sin cos tan tanh hypot dist prod isclose"
)
# From Python 3.15, `factorial` and its like belong to `math.integer`.
_STANDARD_MODULES = ("builtins", "math", "math.integer", "grader.maths.arrays")


class TooMuchWork(BaseException):
    """Not an `Exception`, so that no `except` in the reference can swallow it."""


def holds(source: str, names: dict[str, Any], response: Any) -> bool:
    """False too where the response divides by zero or leaves a function's domain.

    Raises `TooMuchWork`, `ArithmeticError` if it cannot be decided, or what the author's code does.
    """
    guards = {name: _LIMITED[name] for name in names_in(source) & _LIMITED.keys()}
    guards = {name: guard for name, guard in guards.items() if _is_standard(names, name)}
    before = sys.gettrace()
    with WorkingBits(FIRST_BITS):
        sys.settrace(_step_counter())
        try:
            result = evaluate(source, names | guards | {RESPONSE: response})
        except (ZeroDivisionError, ValueError):
            return False
        except TypeError as error:
            # As for gcd(2.5, 12).
            if "interpreted as an integer" in str(error) and _has_fraction(response):
                return False
            raise
        finally:
            sys.settrace(before)
        return bool(result)


def holds_nearly(
    source: str, names: dict[str, Any], response: Any, slack: Sequence[Fraction]
) -> bool:
    """Whether it holds once values count as equal that each entry's `slack` could make so.

    Raises `Undecided` where the slack is so magnified that nearly anything would be equal.
    """
    functions = {name: _with_error(lookup(names, name)) for name in own_functions(source, names)}
    if not (functions or any(slack)):
        return False
    margins = iter(slack)
    with WorkingBits(FIRST_BITS):
        blurred = each(lambda entry: within(entry, next(margins)), response)
    token = compare_blurred.set(True)
    try:
        return holds(source, names | functions, blurred)
    except Undecided:
        raise
    except (Exception, TooMuchWork):
        # Code for whole numbers, such as range(response), cannot take a blurred one.
        return False
    finally:
        compare_blurred.reset(token)


def _has_fraction(response: Any) -> bool:
    return any(type(entry) is Real and not entry.is_integer() for entry in leaves(response))


def own_functions(source: str, names: dict[str, Any]) -> list[str]:
    """The functions that the condition names, other than quick standard ones."""
    quick = {name for name in _QUICK.split() if _is_standard(names, name)}
    used = names_in(source) - quick - {RESPONSE}
    return [name for name in used if name == "math" or callable(lookup(names, name))]


def _is_standard(names: dict[str, Any], name: str) -> bool:
    home = getattr(lookup(names, name), "__module__", "")
    return callable(lookup(names, name)) and home in _STANDARD_MODULES


def _step_counter() -> Callable[..., Any]:
    steps = 0

    def count(frame: FrameType, event: str, argument: object) -> Any:
        nonlocal steps
        if (steps := steps + 1) > MAX_STEPS:
            raise TooMuchWork
        return count

    def enter(frame: FrameType, event: str, argument: object) -> Any:
        # Only the course's code has the exact operators. A library's steps vary with its version.
        is_course = "<divide>" in frame.f_builtins or "<divide>" in frame.f_globals
        return count(frame, event, argument) if is_course else None

    return enter


def _short_range(*ends: int) -> range:
    if (numbers := range(*ends))[MAX_STEPS:]:
        raise TooMuchWork
    return numbers


def _for_small(function: Callable[..., int]) -> Callable[..., int]:
    def call(*numbers: int) -> int:
        if numbers[-1] > _MAX_FACTORIAL:
            raise TooMuchWork
        return function(*numbers)

    return call


# These loop in C, where steps cannot be counted.
_LIMITED: dict[str, Callable[..., Any]] = {
    "range": _short_range,
    **{name: _for_small(getattr(math, name)) for name in ("factorial", "comb", "perm")},
}


def _with_error(function: Any) -> Any:
    """Floats drop an error bound, so it is measured: each argument is moved by its own in turn."""
    if not callable(function):
        return function

    def call(*arguments: Any, **options: Any) -> Any:
        result = function(*arguments, **options)
        if not (isinstance(result, float) or _has_floats(result)):
            return result
        middle = list(leaves(result := computed(result)))
        given = [entry for entry in leaves(arguments) if type(entry) in (int, Real)]
        size = max(abs(float(entry)) for entry in (*given, *middle))
        errors = [size * _FLOAT_ERROR] * len(middle)
        for entry in given:
            if type(entry) is Real and entry.rough:
                moved = computed(function(*_moved(arguments, entry), **options))
                changes = zip(errors, leaves(moved), middle, strict=True)
                errors = [error + abs(float(new) - float(old)) for error, new, old in changes]
        margins = iter(errors)
        return each(lambda entry: within(entry, Fraction(next(margins))), result)

    return call


def _has_floats(result: Any) -> bool:
    kinds = (getattr(getattr(entry, "dtype", None), "kind", "") for entry in leaves(result))
    return "f" in kinds or any(isinstance(entry, float) for entry in leaves(result))


def _moved(arguments: Any, entry: Real) -> Any:
    shifted = computed(float(entry.value.upper()))
    return each(lambda other: shifted if other is entry else other, arguments)
