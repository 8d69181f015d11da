"""Axes, and an author's function along them. Plots and sketches share these."""

import math
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from numbers import Real
from typing import Any, NamedTuple

from msgspec import Struct

from grader.answers.base import work_out
from grader.answers.fields import Expr, Text, course_error
from grader.maths.expressions import with_floats

Point = tuple[float, float]
Function = Callable[[float], float]

# Where a curve runs unless the x axis says otherwise.
USUAL_RANGE = (-5.0, 5.0)
_SAMPLES = 150


class Axis(Struct, frozen=True, forbid_unknown_fields=True):
    """An end that is left out is fitted to what is drawn."""

    label: Text = ""
    min: Expr | None = None
    max: Expr | None = None


class Scale(NamedTuple):
    label: str
    low: float
    high: float

    @property
    def span(self) -> float:
        return self.high - self.low

    def share(self, value: float) -> float:
        return (value - self.low) / self.span

    def snap(self, value: float, steps: int) -> float:
        # Far outside the frame, only the direction matters.
        share = min(max(self.share(value), -20), 20)
        return self.low + self.span * round(share * steps) / steps


def finite(value: Any, source: str) -> float:
    if not isinstance(value, Real) or not abs(float(value)) < 1e100:
        raise course_error(
            source, f"'{source}' gives {value!r:.40}, where a plot needs a finite number."
        )
    return float(value)


def number_of(source: str, names: dict[str, Any]) -> float:
    return finite(work_out(source, names), source)


def function_of(source: str, names: dict[str, Any]) -> Function:
    """The author's function, giving NaN where it is undefined."""
    function = work_out(source, with_floats(names))
    if not callable(function):
        advice = "Give a function's name, or write one as in 'lambda x: x**2'."
        raise course_error(source, f"'{source}' is not a function. {advice}")

    def value_at(x: float) -> float:
        try:
            value = function(x)
            return math.nan if isinstance(value, complex) else float(value)
        except (ArithmeticError, ValueError):
            return math.nan
        except Exception as error:
            message = f"'{source}' cannot be plotted. It must turn one number into another"
            raise course_error(source, f"{message}: {type(error).__name__}: {error}.") from error

    return value_at


def sample(source: str, f: Function, x: Scale) -> list[Point]:
    low, span = x.low, x.span
    across = [low + span * step / _SAMPLES for step in range(_SAMPLES + 1)]
    run = [(at, value if abs(value := f(at)) < 1e100 else math.nan) for at in across]
    if all(math.isnan(value) for _, value in run):
        raise course_error(
            source, f"'{source}' has no value from {x.low:g} to {x.high:g}. Change 'x'."
        )
    return run


def unbroken(run: Sequence[Point], y: Scale) -> Iterator[Sequence[Point]]:
    """Splits a curve where it is undefined, jumps or passes a pole."""
    rises = [0.0, *(b[1] - a[1] for a, b in pairwise(run)), 0.0]
    start, least = 0, y.span / 30
    for at in range(1, len(run)):
        if abs(rise := rises[at]) <= least:
            continue
        before, after = rises[at - 1], rises[at + 1]
        jump = abs(rise) > 8 * max(abs(before), abs(after))
        pole = rise * before < 0 and rise * after < 0 and abs(rise) > y.span / 2
        if math.isnan(rise) or pole or jump:
            if not math.isnan(run[start][1]):
                yield run[start:at]
            start = at
    if not math.isnan(run[start][1]):
        yield run[start:]


def scale_of(label: str, axis: Axis, values: Sequence[float], names: dict[str, Any]) -> Scale:
    low, high = (None if end is None else number_of(end, names) for end in (axis.min, axis.max))
    if low is not None and high is not None:
        if not high - low > 1e-9 * abs(high):
            raise course_error(axis.max, f"'max' is {high:g}, which is not above 'min', {low:g}.")
        return Scale(label, low, high)
    first = min(values) if low is None else low
    last = max(values) if high is None else high
    if not last - first > 1e-6 * max(abs(first), abs(last)):
        centre = last if high is not None else first
        first, last = centre - (abs(centre) / 2 or 1), centre + (abs(centre) / 2 or 1)
    # Fitted ends are round numbers, since an exact one would state a point's height.
    unit = 10 ** math.floor(math.log10(last - first)) / 2
    first, last = math.floor(first / unit + 1e-6) * unit, math.ceil(last / unit - 1e-6) * unit
    return Scale(label, first if low is None else low, last if high is None else high)
