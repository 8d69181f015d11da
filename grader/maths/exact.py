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


def _operators(apply: Callable[[Any, Any], Any], spread: _Spread) -> tuple[Any, Any]:
    """An operator and its reflection. `spread` says how far the operands' errors reach."""

    def combine(a: "Real", b: "Real") -> "Real":
        if a.ratio is not None and b.ratio is not None and (apply is not pow or _small(a, b)):
            return exactly(apply(a.ratio, b.ratio))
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


def _small(base: "Real", power: "Real") -> bool:
    assert base.ratio is not None
    return power.is_integer() and abs(float(power)) * _bits(base.ratio) <= _MAX_BITS


def _bits(ratio: Fraction) -> int:
    return max(ratio.numerator.bit_length(), ratio.denominator.bit_length())


def _power_spread(x: float, dx: float, y: float, dy: float, value: float) -> float:
    return abs(value) * (abs(y * dx / x) + abs(math.log(abs(x))) * dy) if x else 0.0


class Real(float):
    """A float that knows its exact `ratio`, or else a bound on its rounding `error`.

    Being a float, it passes through plain reference code, which so becomes exact as well.
    """

    __slots__ = ("error", "ratio")
    ratio: Fraction | None
    error: float

    __add__, __radd__ = _operators(operator.add, lambda x, dx, y, dy, _: dx + dy)
    __sub__, __rsub__ = _operators(operator.sub, lambda x, dx, y, dy, _: dx + dy)
    __mul__, __rmul__ = _operators(operator.mul, lambda x, dx, y, dy, _: abs(y) * dx + abs(x) * dy)
    __truediv__, __rtruediv__ = _operators(
        operator.truediv, lambda x, dx, y, dy, value: (dx + abs(value) * dy) / abs(y)
    )
    __floordiv__, __rfloordiv__ = _operators(operator.floordiv, lambda *_: 0.0)
    __mod__, __rmod__ = _operators(operator.mod, lambda x, dx, y, dy, _: dx + abs(x / y) * dy)
    __pow__, __rpow__ = _operators(pow, _power_spread)

    def __neg__(self) -> "Real":
        return _make(0.0 - float(self), None if self.ratio is None else -self.ratio, self.error)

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
        return show_decimal(to_fraction(self), None if self.ratio is not None else 15)


_NUMBERS = (int, float, Fraction)


def _make(value: float, ratio: Fraction | None, error: float) -> Real:
    number = Real(value)
    number.ratio = ratio
    number.error = error
    return number


def exactly(ratio: Fraction | int) -> Real:
    ratio = ratio if isinstance(ratio, Fraction) else Fraction(ratio)
    value = ratio.numerator / ratio.denominator
    return _make(value, ratio, 0.0) if _bits(ratio) <= _MAX_BITS else roughly(value, 0.0)


def roughly(value: float, error: float) -> Real:
    """A computed value, moved to zero or a short decimal when that lies within its error."""
    error += abs(value) * _ROUNDOFF
    if math.isfinite(error):
        short = 0.0 if abs(value) <= error else float(f"{value:.12g}")
        if abs(short - value) <= error:
            value = short
    return _make(value, None, error)


def real(number: int | float | Fraction) -> Real:
    """A short float such as 0.01 was written by someone and is exact. A long one was computed."""
    if isinstance(number, Real):
        return number
    if not isinstance(number, float):
        return exactly(number)
    value = float(number)
    if math.isfinite(value) and float(f"{value:.12g}") == value:
        return exactly(Fraction(Decimal(repr(value))))
    return roughly(value, abs(value) * _ROUNDOFF)


def lift(value: Any) -> Any:
    """Turns the floats in a value into Reals, and NumPy's values into plain ones."""
    if isinstance(value, Real | int | str):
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
    if isinstance(number, Fraction):
        return number
    if isinstance(number, bool) or not isinstance(number, AnyReal):
        raise ValueError(f"expected a number, but got {number!r:.60}")
    if isinstance(number, Integral):
        return Fraction(int(number))
    lifted = real(number if isinstance(number, float) else float(number))
    if lifted.ratio is not None:
        return lifted.ratio
    if not math.isfinite(lifted):
        raise ValueError(f"expected a finite number, but got {lifted}")
    return Fraction(Decimal(float.__repr__(lifted)))


def terminates(value: Fraction) -> bool:
    """Whether the value can be written in full as a decimal."""
    return pow(10, value.denominator.bit_length(), value.denominator) == 0


def show_decimal(value: Fraction, digits: int | None = None) -> str:
    """Plain decimal text: in full where it ends, else to 15 digits or to those asked for."""
    context = Context(prec=digits or (_bits(value) + 1 if terminates(value) else 15))
    number = context.divide(value.numerator, value.denominator).normalize(context)
    return f"{number:f}" if -10 < number.adjusted() < 21 else f"{number:e}".replace("e+", "e")


def show_exact(value: Fraction) -> str:
    return show_decimal(value) if terminates(value) else str(value)
