"""The number that course expressions compute with: an exact ratio, or a ball that can narrow."""

import math
import numbers
import operator
from collections.abc import Callable
from contextvars import ContextVar
from fractions import Fraction
from functools import lru_cache
from typing import Any

from flint import arb, fmpq

from grader.maths import balls
from grader.maths.balls import FIRST_BITS, MAX_SIZE, Computed, Undecided, settle, sign
from grader.maths.floats import nudged

# Past this size a ratio is slower than it is useful, and carries on as a ball.
_MAX_BITS = 1200
# A ball widens with each pass of a loop, even of one that converges. Past these many steps, one
# that has grown wide starts afresh as a float, since working it out again would take seconds.
_MAX_DEPTH, _MAX_ROUGH_DEPTH = 5000, 30
_HIGHEST = arb(2) ** MAX_SIZE
_LOWEST = -_HIGHEST
# A first ball with fewer good bits than this would have none left in floats.
_LOST_IN_FLOATS = FIRST_BITS - 51
# While set, irrational values that floats cannot tell apart compare as equal.
compare_as_floats = ContextVar("compare_as_floats", default=False)
# While set, a bound too wide to tell a constant from half of itself does not make it equal.
compare_blurred = ContextVar("compare_blurred", default=False)


def exactly(ratio: Any) -> "Real":
    """From an int, a Fraction or an `fmpq`."""
    value = ratio if type(ratio) is fmpq else fmpq(*ratio.as_integer_ratio())
    if value.height_bits() > _MAX_BITS:
        return step(operator.pos, arb(value), (value,))
    return Real(value)


def roughly(value: float) -> "Real":
    """A float that some library worked out, which is trusted but for its last bits."""
    if not math.isfinite(value):
        raise OverflowError("the result is too large")
    ball = arb(value, abs(value) * 2.0**-50)
    return step(operator.pos, ball, (ball,), True)


def within(number: Any, margin: Fraction) -> Any:
    """A number known only to this margin. It equals whatever lies that near."""
    if not margin:
        return number
    middle = number.value if type(number) is Real else exactly(number).value
    ball = arb(middle) + arb(0, float(margin))
    return step(operator.pos, ball, (ball,), True)


def step(
    rule: Callable[..., Any],
    ball: Any,
    operands: tuple[Any, ...],
    rough: bool = False,
    depth: int = 0,
) -> "Real":
    """The `ball` that a rule gave for its operands. The caller has checked their domain."""
    number = Real(ball, rough, depth + 1, rule, operands)
    if not _LOWEST < ball < _HIGHEST:
        number.value = _bounded(number)
    if rough:
        return roughly(nudged(float(number.value))) if depth > _MAX_ROUGH_DEPTH else number
    if ball.is_exact() and (ball.is_zero() or abs(balls.size(ball)) < 1000):
        return exactly(ball.fmpq())
    if depth > _MAX_DEPTH and ball.rel_accuracy_bits() < _LOST_IN_FLOATS:
        return roughly(float(number))
    return number


def _bounded(number: Computed) -> Any:
    for finer in balls.refinements(number):
        if _LOWEST < finer.ball < _HIGHEST:
            return finer.ball
        if abs(finer.ball) >= _HIGHEST:
            raise OverflowError("the result is too large")
    raise Undecided


def apply(rule: Callable[[Any], Any], x: "Real") -> "Real":
    """A function of one ball, such as `arb.exp`."""
    return step(rule, rule(arb(x.value)), (x,), x.rough, x.depth)


def apply_to_pair(rule: Callable[[Any, Any], Any], a: "Real", b: "Real") -> "Real":
    ball = rule(arb(a.value), arb(b.value))
    return step(rule, ball, (a, b), a.rough or b.rough, max(a.depth, b.depth))


def _arithmetic(rule: Callable[[Any, Any], Any]) -> Callable[["Real", "Real"], "Real"]:
    def combine(a: "Real", b: "Real") -> "Real":
        value = rule(a.value, b.value)
        if type(value) is not fmpq:
            depth = a.depth if a.depth > b.depth else b.depth
            return step(rule, value, (a, b), a.rough or b.rough, depth)
        return Real(value) if value.height_bits() <= _MAX_BITS else exactly(value)

    return combine


_whole = lru_cache(maxsize=256)(exactly)
_subtract, _quotient = _arithmetic(operator.sub), _arithmetic(operator.truediv)


def _divide(a: "Real", b: "Real") -> "Real":
    if not (b.value if type(b.value) is fmpq else sign(b)):
        raise ZeroDivisionError("division by zero")
    return _quotient(a, b)


def _floor_divide(a: "Real", b: "Real") -> "Real":
    return exactly(math.floor(_divide(a, b)))


def _power(base: "Real", exponent: "Real") -> Any:
    x, y = base.value, exponent.value
    whole = type(y) is fmpq and y.q == 1
    if whole and type(x) is fmpq and x != 0 and abs(y.p) * x.height_bits() <= _MAX_BITS:
        return exactly(x ** int(y.p))
    if not (side := sign(base)):
        if sign(exponent) < 0:
            raise ZeroDivisionError("0 cannot be raised to a negative power")
        return base * 0 + (not exponent)
    if side < 0 and not whole:
        if not exponent.is_integer():
            raise ValueError("a negative number has no real fractional power")
        return _power(base, exactly(round(exponent)))
    if not -64 < y < 64 and (abs(y) > 2**64 or abs(arb(x)).log() * y > MAX_SIZE):
        raise OverflowError("the exponent is too large")
    return apply_to_pair(operator.pow, base, exponent)


def _operators(plain: Callable[[Any, Any], Any], exact: Callable[..., Any]) -> tuple[Any, Any]:
    """An operator and its reflection. With a float or an array, a Real acts as a float."""

    def forward(self: "Real", other: Any) -> Any:
        if type(other) is Real:
            return exact(self, other)
        if isinstance(other, int):
            return exact(self, _whole(other))
        if type(other) is Fraction:
            return exact(self, exactly(other))
        return NotImplemented if isinstance(other, list) else plain(float(self), other)

    def reflected(self: "Real", other: Any) -> Any:
        if isinstance(other, int):
            return exact(_whole(other), self)
        if type(other) is Fraction:
            return exact(exactly(other), self)
        return plain(other, float(self))

    return forward, reflected


def _comparison(holds: Callable[[Any, Any], Any]) -> Callable[["Real", Any], Any]:
    def compare(self: "Real", other: Any) -> Any:
        if type(other) is Real:
            value = other.value
        elif isinstance(other, int):
            value = int(other)
        elif type(other) is Fraction:
            return compare(self, exactly(other))
        else:
            return NotImplemented if isinstance(other, list) else holds(float(self), other)
        difference = self.value - value
        if type(difference) is fmpq:
            return holds(difference.p, 0)
        if difference.rel_accuracy_bits() > _LOST_IN_FLOATS and float(difference):
            return holds(difference, 0)
        gap = self - other
        equal = self is other or (compare_as_floats.get() and not gap.rough)
        side = 0 if equal else sign(gap)
        if not side and compare_blurred.get() and holds(0, 0) and type(gap.value) is not fmpq:
            constants = (each for each in (self.value, value) if type(each) is not arb)
            if any(each and 2 * gap.value.rad() > abs(each) for each in constants):
                raise Undecided
        return holds(side, 0)

    return compare


class Real(Computed):
    """Does what a float does, so that reference code written for floats can run on it."""

    __add__, __radd__ = _operators(operator.add, _arithmetic(operator.add))
    __sub__, __rsub__ = _operators(operator.sub, _subtract)
    __mul__, __rmul__ = _operators(operator.mul, _arithmetic(operator.mul))
    __truediv__, __rtruediv__ = _operators(operator.truediv, _divide)
    __floordiv__, __rfloordiv__ = _operators(operator.floordiv, _floor_divide)
    __mod__, __rmod__ = _operators(operator.mod, lambda a, b: a - b * (a // b))
    __divmod__, __rdivmod__ = _operators(divmod, lambda a, b: (a // b, a % b))
    __pow__, __rpow__ = _operators(pow, _power)
    __lt__, __le__ = _comparison(operator.lt), _comparison(operator.le)
    __gt__, __ge__ = _comparison(operator.gt), _comparison(operator.ge)
    __eq__, __ne__ = _comparison(operator.eq), _comparison(operator.ne)

    def __hash__(self) -> int:
        return hash(float(self))

    def __bool__(self) -> bool:
        return bool(self.value if type(self.value) is fmpq else self != 0)

    def __neg__(self) -> "Real":
        return Real(-self.value) if type(self.value) is fmpq else apply(operator.neg, self)

    def __pos__(self) -> "Real":
        return self

    def __abs__(self) -> "Real":
        return Real(abs(self.value)) if type(self.value) is fmpq else apply(abs, self)

    def __floor__(self) -> int:
        return math.floor(settle(self, 0).value) if self.rough else self._rounded_towards(-1)

    def __ceil__(self) -> int:
        return math.ceil(settle(self, 0).value) if self.rough else self._rounded_towards(1)

    def _rounded_towards(self, direction: int) -> int:
        nearest: int = round(self)
        return nearest + direction if sign(self - nearest) == direction else nearest

    def __trunc__(self) -> int:
        return math.floor(self) if sign(self) >= 0 else math.ceil(self)

    __int__ = __trunc__

    def __round__(self, ndigits: Any = None) -> Any:
        rounded = round(settle(self, ndigits or 0).value, ndigits)
        return rounded if ndigits is None else exactly(rounded)

    def __float__(self) -> float:
        value = self.value
        if type(value) is fmpq:
            return nudged(int(value.p) / int(value.q))
        if not self.rough and value.rel_accuracy_bits() > 70:
            return nudged(float(value))
        return nudged(float(settle(self, 330).value))

    def __repr__(self) -> str:
        from grader.maths.exact import show_real

        return show_real(self)

    def __format__(self, spec: str) -> str:
        return format(float(self), spec) if spec else repr(self)

    def __array__(self, dtype: Any = None, copy: Any = None) -> Any:
        """NumPy then takes it for a float, where it would make an array of objects."""
        import numpy

        return numpy.array(float(self), dtype)

    def __deepcopy__(self, memo: object) -> "Real":
        return self

    def is_integer(self) -> bool:
        return not self - round(self)

    def as_integer_ratio(self) -> tuple[int, int]:
        return settle(self, 330).value.as_integer_ratio()

    def conjugate(self) -> "Real":
        return self

    real = property(conjugate)
    imag = 0


numbers.Real.register(Real)
