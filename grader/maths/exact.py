"""Arithmetic without float residue, for course expressions and the reference code they call."""

import math
import operator
from collections.abc import Callable
from decimal import Context, Decimal
from fractions import Fraction
from numbers import Integral
from numbers import Real as AnyReal
from typing import Any

# Past this size a fraction is slower than it is useful, and carries on as a float.
_MAX_BITS = 1200
_ROUNDOFF = 2.0**-51
_Spread = Callable[[float, float, float, float, float], float]
# From a/b and c/d to a numerator and a denominator. Plain ints are far quicker than Fractions.
_Rule = Callable[[int, int, int, int], tuple[int, int] | None]


def _operators(apply: Callable[[Any, Any], Any], rule: _Rule, spread: _Spread) -> tuple[Any, Any]:
    """An operator and its reflection. `spread` says how far the operands' errors reach."""

    def combine(a: "Real", b: "Real") -> "Real":
        if a.bottom and b.bottom and (ratio := rule(a.top, a.bottom, b.top, b.bottom)):
            return _quotient(*ratio)
        x, y = float(a), float(b)
        value = apply(x, y)
        if isinstance(value, complex):
            raise ValueError("a negative number has no real fractional power")
        error = spread(x, a.error or abs(x) * _ROUNDOFF, y, b.error or abs(y) * _ROUNDOFF, value)
        return roughly(value, error)

    def forward(self: "Real", other: Any) -> Any:
        return combine(self, real(other)) if isinstance(other, _NUMBERS) else NotImplemented

    def reflected(self: "Real", other: Any) -> Any:
        return combine(real(other), self) if isinstance(other, _NUMBERS) else NotImplemented

    return forward, reflected


def _whole_power(a: int, b: int, c: int, d: int) -> tuple[int, int] | None:
    if d != 1 or abs(c) * _bits(a, b) > _MAX_BITS:
        return None
    return (a**c, b**c) if c >= 0 else (b**-c, a**-c)


def _bits(top: int, bottom: int) -> int:
    return (abs(top) | bottom).bit_length()


def _power_spread(x: float, dx: float, y: float, dy: float, value: float) -> float:
    return abs(value) * (abs(y * dx / x) + abs(math.log(abs(x))) * dy) if x else 0.0


class Real(float):
    """A float that knows its exact value, `top`/`bottom`, or else a bound on its rounding `error`.

    Being a float, it passes through plain reference code, which so becomes exact as well.
    """

    __slots__ = ("bottom", "error", "top")
    # In lowest terms. The bottom is 0 when the exact value is not known.
    top: int
    bottom: int
    error: float

    __add__, __radd__ = _operators(
        operator.add, lambda a, b, c, d: (a * d + c * b, b * d), lambda x, dx, y, dy, _: dx + dy
    )
    __sub__, __rsub__ = _operators(
        operator.sub, lambda a, b, c, d: (a * d - c * b, b * d), lambda x, dx, y, dy, _: dx + dy
    )
    __mul__, __rmul__ = _operators(
        operator.mul,
        lambda a, b, c, d: (a * c, b * d),
        lambda x, dx, y, dy, _: abs(y) * dx + abs(x) * dy,
    )
    __truediv__, __rtruediv__ = _operators(
        operator.truediv,
        lambda a, b, c, d: (a * d, b * c),
        lambda x, dx, y, dy, value: (dx + abs(value) * dy) / abs(y),
    )
    __floordiv__, __rfloordiv__ = _operators(
        operator.floordiv, lambda a, b, c, d: (a * d // (b * c), 1), lambda *_: 0.0
    )
    __mod__, __rmod__ = _operators(
        operator.mod,
        lambda a, b, c, d: (a * d % (b * c), b * d),
        lambda x, dx, y, dy, _: dx + abs(x / y) * dy,
    )
    __pow__, __rpow__ = _operators(pow, _whole_power, _power_spread)

    def __neg__(self) -> "Real":
        return _make(0.0 - float(self), -self.top, self.bottom, self.error)

    def __pos__(self) -> "Real":
        return self

    def __abs__(self) -> "Real":
        return -self if self < 0 else self

    def __round__(self, ndigits: Any = None) -> Any:
        rounded = round(to_fraction(self), ndigits)
        return rounded if ndigits is None else exactly(rounded)

    def __repr__(self) -> str:
        if not math.isfinite(self):
            return float.__repr__(self)
        if self.bottom and 10_000 % self.bottom == 0 and abs(self.top) < 10**10:
            # Few enough digits that the float's own shortest form is the exact one.
            return float.__repr__(self).removesuffix(".0")
        return show_decimal(to_fraction(self), None if self.bottom else 15)


_NUMBERS = (float, int, Fraction)
_LIFTED = (Real, int, str)


def _make(value: float, top: int, bottom: int, error: float) -> Real:
    number = Real(value)
    number.top, number.bottom, number.error = top, bottom, error
    return number


def _quotient(top: int, bottom: int) -> Real:
    value = top / bottom + 0.0
    common = math.gcd(top, bottom) * (1 if bottom > 0 else -1)
    top, bottom = top // common, bottom // common
    return _make(value, top, bottom, 0.0) if _bits(top, bottom) <= _MAX_BITS else roughly(value, 0)


def exactly(ratio: Fraction | int) -> Real:
    return _quotient(*ratio.as_integer_ratio())


def roughly(value: float, error: float) -> Real:
    """A computed value, moved to zero or a short decimal when that lies within its error."""
    error += abs(value) * _ROUNDOFF
    if math.isfinite(error):
        short = 0.0 if abs(value) <= error else float(f"{value:.12g}")
        if abs(short - value) <= error:
            value = short
    return _make(value, 0, 0, error)


def real(number: int | float | Fraction) -> Real:
    """A short float such as 0.01 was written by someone and is exact. A long one was computed."""
    if isinstance(number, Real):
        return number
    if not isinstance(number, float):
        return _quotient(*number.as_integer_ratio())
    value = float(number)
    if math.isfinite(value) and float(f"{value:.12g}") == value:
        return _quotient(*Decimal(repr(value)).as_integer_ratio())
    return roughly(value, abs(value) * _ROUNDOFF)


def lift(value: Any) -> Any:
    """Turns the floats in a value into Reals, and NumPy's values into plain ones."""
    if isinstance(value, _LIFTED):
        return value
    if isinstance(value, float | Fraction | Decimal):
        return real(Fraction(value) if isinstance(value, Decimal) else value)
    if type(value) in (list, tuple):
        return type(value)(map(lift, value))
    if type(value) is dict:
        return {name: lift(item) for name, item in value.items()}
    return lift(value.tolist()) if hasattr(value, "tolist") and not callable(value) else value


def to_fraction(number: object) -> Fraction:
    """The value that a number stands for. Raises ValueError for NaN and anything but a number."""
    if not isinstance(number, float):
        if isinstance(number, Fraction):
            return number
        if isinstance(number, bool) or not isinstance(number, AnyReal):
            raise ValueError(f"expected a number, but got {number!r:.60}")
        if isinstance(number, Integral):
            return Fraction(int(number))
        number = float(number)
    lifted = real(number)
    if lifted.bottom:
        return Fraction(lifted.top, lifted.bottom)
    if not math.isfinite(lifted):
        raise ValueError(f"expected a finite number, but got {lifted}")
    return Fraction(*Decimal(float.__repr__(lifted)).as_integer_ratio())


def terminates(value: Fraction) -> bool:
    """Whether the value can be written in full as a decimal."""
    return pow(10, value.denominator.bit_length(), value.denominator) == 0


def show_decimal(value: Fraction, digits: int | None = None) -> str:
    """Plain decimal text: in full where it ends, else to 15 digits or to those asked for."""
    context = Context(
        prec=digits or (_bits(*value.as_integer_ratio()) + 1 if terminates(value) else 15)
    )
    number = context.divide(value.numerator, value.denominator).normalize(context)
    return f"{number:f}" if -10 < number.adjusted() < 21 else f"{number:e}".replace("e+", "e")


def show_exact(value: Fraction) -> str:
    return show_decimal(value) if terminates(value) else str(value)
