"""Turns values into exact numbers, fractions, floats and decimal text."""

import math
import operator
from collections.abc import Callable
from decimal import Context, Decimal
from fractions import Fraction
from functools import lru_cache
from numbers import Integral
from numbers import Real as AnyReal
from types import FunctionType
from typing import Any

from flint import arb, fmpq

from grader.maths.arrays import Array, array
from grader.maths.balls import FIRST_BITS, Settled, settle
from grader.maths.bits import WorkingBits
from grader.maths.floats import nudged
from grader.maths.real import Real, exactly, roughly, step

_LIFTED = (Real, int, str, FunctionType)
_SEQUENCES = (list, tuple, Array)


@lru_cache(maxsize=4096)
def written(value: float) -> Real:
    """A finite float that someone typed, as the decimal that they typed."""
    number = exactly(Fraction(repr(float(value))))
    if float(f"{value:.12g}") == value or type(number.value) is not fmpq:
        return number
    # As a ball, a long one shows 15 digits. Fingerprints hold that text.
    with WorkingBits(FIRST_BITS):
        ball = arb(number.value, arb(number.value) * 2.0**-120)
        return step(operator.pos, ball, (number,))


def lift(value: Any, from_float: Callable[[float], Real] = written) -> Any:
    """Turns the numbers in a value into Reals, and NumPy's arrays into Arrays."""
    if isinstance(value, _LIFTED):
        return value
    if type(value) in _SEQUENCES:
        return type(value)([lift(item, from_float) for item in value])
    if isinstance(value, float):
        return from_float(float(value)) if math.isfinite(value) else float(value)
    if type(value) is dict:
        return {name: lift(item, from_float) for name, item in value.items()}
    if isinstance(value, Fraction | Decimal):
        return exactly(value)
    is_array = hasattr(value, "tolist") and not callable(value)
    return array(lift(value.tolist(), from_float)) if is_array else value


def computed(value: Any) -> Any:
    """`lift` for a result, in which any float has a float's error."""
    return value if type(value) is Real else lift(value, roughly)


def to_floats(value: Any) -> Any:
    """Turns the Reals in a value into floats. A container that holds none is not copied."""
    if type(value) is Real:
        return float(value)
    if isinstance(value, float):
        return value if (moved := nudged(value)) is value else type(value)(moved)
    if type(value) is Array:
        return list(map(to_floats, value))
    if type(value) in (list, tuple):
        items = list(map(to_floats, value))
        return value if all(map(operator.is_, items, value)) else type(value)(items)
    if type(value) is dict:
        items = to_floats(before := list(value.values()))
        return value if items is before else dict(zip(value, items, strict=True))
    return value


def to_real(number: object) -> Real:
    """Raises ValueError for NaN and anything but a number."""
    if type(number) is Real:
        return number
    if isinstance(number, bool) or not isinstance(number, AnyReal):
        raise ValueError(f"expected a number, but got {number!r:.60}")
    if isinstance(number, Integral | Fraction):
        return exactly(number if isinstance(number, Fraction) else int(number))
    if not math.isfinite(number):
        raise ValueError(f"expected a finite number, but got {number}")
    return roughly(float(number))


def digits_of(number: object, places: int | None = None) -> Settled:
    """A fraction that rounds as the number does. Raises ValueError or `Undecided`."""
    if type(number) is Real:
        return settle(number, places)
    if type(number) is int or type(number) is Fraction:
        return Settled(Fraction(number), True)
    return settle(to_real(number), places)


def to_fraction(number: object) -> Fraction:
    """The value of a number, to a float's digits if it is irrational. Raises ValueError."""
    if type(number) is Fraction:
        return number
    if type(number) is float:
        return _float_to_fraction(number)
    value = (settled := digits_of(number, 0)).value
    if settled.exact or value.numerator.bit_length() > 1000:
        return value
    return Fraction(*Decimal(repr(value.numerator / value.denominator)).as_integer_ratio())


@lru_cache(maxsize=1024)
def _float_to_fraction(number: float) -> Fraction:
    return digits_of(number).value


def show_real(number: Real) -> str:
    """In full if it is a decimal that ends, and otherwise to 15 digits."""
    value = number.value
    if type(value) is not fmpq:
        return show_decimal(settle(number, 0).value, 15)
    return _show_ratio(int(value.p), int(value.q))


# Params come from short grids, and each is shown many times.
@lru_cache(maxsize=4096)
def _show_ratio(top: int, bottom: int) -> str:
    return show_decimal(Fraction(top, bottom))


def terminates(value: Fraction) -> bool:
    """Whether the value can be written in full as a decimal."""
    return pow(10, value.denominator.bit_length(), value.denominator) == 0


def show_decimal(value: Fraction, digits: int | None = None) -> str:
    """Plain decimal text: in full where it ends, else to 15 digits or to those asked for."""
    bits = (abs(value.numerator) | value.denominator).bit_length()
    context = Context(prec=digits or (bits + 1 if terminates(value) else 15))
    number = context.divide(value.numerator, value.denominator).normalize(context)
    return f"{number:f}" if -10 < number.adjusted() < 21 else f"{number:e}".replace("e+", "e")


def show_exact(value: Fraction) -> str:
    return show_decimal(value) if terminates(value) else str(value)
