"""Values with a rigorous error bound, which can be worked out again at a higher precision."""

import math
import operator
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import lru_cache
from typing import Any, NamedTuple

from flint import arb, fmpq
from msgspec import Struct

from grader.maths.bits import WorkingBits

# Every value is first worked out at this precision, and at the others only if that is too low.
FIRST_BITS = 128
_HIGHER_BITS = (1024, 4096, 16384)
# Sizes run from 2 to the minus this up to 2 to this, which Python can still write as digits.
MAX_SIZE = 12_000
# A settled value is on the right side of every decimal with this many significant digits.
_DIGITS = 22
# These approach a constant with no small step on the way. Each gives the bits that it can hide.
_HIDDEN: dict[Any, Callable[[float], float]] = {
    arb.exp: lambda x: 1.5 * abs(x),
    arb.tanh: lambda x: 3 * abs(x),
    arb.expm1: lambda x: 1.5 * abs(x),
    arb.erf: lambda x: 1.5 * x * x,
    arb.erfc: lambda x: 1.5 * x * x,
}


class Undecided(ArithmeticError):
    """The highest precision cannot tell a value from zero, or from a value beside it."""

    def __init__(self) -> None:
        super().__init__(f"a value is still uncertain at {_HIGHER_BITS[-1]:,} bits")


# It can point only at earlier values, so the garbage collector need not track it.
class Computed(Struct, eq=False, gc=False):
    """An exact ratio, or a ball with the rule and the operands that gave it."""

    # An `fmpq`, or an `arb` at the first precision.
    value: Any
    # A float went into it, so a higher precision cannot narrow it past that float's error.
    rough: bool = False
    # How many balls, one after another, led to it.
    depth: int = 0
    # Only balls have the rest. An operand is a `Computed` or a constant.
    rule: Callable[..., Any] = operator.pos
    operands: tuple[Any, ...] = ()
    finer: "Refined | None" = None


class Refined(NamedTuple):
    ball: Any
    bits: int
    # The most bits between 1 and any value on the way. A true difference can be about that small.
    spread: float

    def is_at(self, value: Fraction) -> bool:
        """Whether the ball holds the value, and is far narrower than the steps could hide."""
        with WorkingBits(self.bits):
            gap = self.ball - fmpq(*value.as_integer_ratio())
            return gap.contains(0) and 4 * self.spread < self.bits and size(gap) < -0.6 * self.bits


class Settled(Struct, frozen=True, gc=False):
    value: Fraction
    # False when the value only stands in for an irrational one.
    exact: bool


def size(ball: Any) -> float:
    """About log2 of the largest size in a ball."""
    if not ball.is_finite():
        return math.inf
    mantissa, exponent = ball.abs_upper().man_exp()
    return max(int(mantissa.bit_length() + exponent), -(2**60)) if mantissa else -math.inf


def midpoint(ball: Any) -> Fraction:
    mantissa, exponent = map(int, ball.mid().man_exp())
    if exponent + mantissa.bit_length() < -MAX_SIZE:
        return Fraction(0)
    return Fraction(mantissa << exponent) if exponent >= 0 else Fraction(mantissa, 1 << -exponent)


def refinements(step: Computed) -> Iterator[Refined]:
    """The ball at each higher precision. Steps keep the result, so a loop's cost stays linear."""
    for bits in _HIGHER_BITS:
        if step.finer is not None and step.finer.bits > bits:
            continue
        with WorkingBits(bits):
            # A stack, since an iteration in a reference is deeper than Python can recurse.
            stack = [step]
            while stack:
                if not _is_stale(top := stack[-1], bits):
                    stack.pop()
                elif stale := [each for each in top.operands if _is_stale(each, bits)]:
                    stack += stale
                else:
                    top.finer = _again(top, bits)
        assert step.finer is not None
        yield step.finer


def _is_stale(operand: Any, bits: int) -> bool:
    if not isinstance(operand, Computed) or type(operand.value) is fmpq:
        return False
    return operand.finer is None or operand.finer.bits < bits


def _again(step: Computed, bits: int) -> Refined:
    values, spread = [], 0.0
    for operand in step.operands:
        value = operand.value if isinstance(operand, Computed) else operand
        if type(value) is not arb:
            spread = max(spread, fmpq(value).height_bits())
        elif isinstance(operand, Computed) and operand.finer:
            value, spread = operand.finer.ball, max(spread, operand.finer.spread)
        values.append(arb(value))
    ball = step.rule(*values)
    if not ball.contains(0):
        spread = max(spread, abs(size(ball)))
    if hidden := _HIDDEN.get(step.rule):
        spread = max(spread, hidden(float(values[0])))
    return Refined(ball, bits, spread)


def sign(step: Computed) -> int:
    """Raises `Undecided`. A rough value that may be 0 counts as 0."""
    value = step.value
    if value > 0:
        return 1
    if value < 0:
        return -1
    if value == 0:
        return 0
    for finer in refinements(step):
        if not finer.ball.contains(0):
            return 1 if finer.ball > 0 else -1
        if step.rough or finer.is_at(Fraction(0)):
            return 0
    raise Undecided


def narrowest(step: Computed) -> Any:
    """The ball of a rough value, as narrow as its floats allow."""
    return step.value if step.value.rel_accuracy_bits() > 40 else next(refinements(step)).ball


def settle(step: Computed, places: int | None = None) -> Settled:
    """A fraction that rounds as the value does, to significant digits or to `places` decimals.

    Raises `Undecided`.
    """
    value = step.value
    if type(value) is fmpq:
        return Settled(Fraction(int(value.p), int(value.q)), True)
    if step.rough:
        return _settle_rough(narrowest(step))
    found = _nearest_decimal(value, places)
    if found and not found.exact:
        return found
    for finer in refinements(step):
        ball = finer.ball
        if finer.is_at(Fraction(0)):
            return Settled(Fraction(0), True)
        found = _nearest_decimal(ball, places)
        if found and (not found.exact or finer.is_at(found.value)):
            return found
    # It is too near a decimal to tell which side it is on, and is written as that decimal.
    if found:
        return Settled(found.value, False)
    if places is not None and size(ball) < -4 * abs(places) - 100:
        return Settled(Fraction(0), False)
    raise Undecided


@lru_cache(maxsize=256)
def _ten_to(power: int) -> int:
    return int(10**power)


def _nearest_decimal(ball: Any, places: int | None) -> Settled | None:
    """The decimal in a narrow ball, as exact, or else the middle of the two around it."""
    good_bits = ball.rel_accuracy_bits()
    digits, power = ball.mid().man_exp()
    mantissa, exponent = int(digits), int(power)
    bits = mantissa.bit_length() + exponent
    if good_bits < 90 or not mantissa or bits < -MAX_SIZE:
        return None
    scale = _ten_to(max(_DIGITS - int(bits * 0.30103), (places or 0) + 6, 0))
    # In whole numbers, where the last decimal place is 2**shift.
    shift = max(-exponent, 0) + 64
    middle = mantissa * scale << (exponent + shift)
    error = (abs(middle) >> (good_bits - 1)) + 1
    low, high = (middle - error) >> shift, (middle + error) >> shift
    if low == high:
        return Settled(Fraction(2 * low + 1, 2 * scale), False)
    return Settled(Fraction(high, scale), True) if error < 1 << (shift - 8) else None


def _settle_rough(ball: Any) -> Settled:
    """Floats cannot hold 0.3, so a short decimal within their error is what they stand for."""
    if ball.contains(0):
        return Settled(Fraction(0), True)
    if not math.isfinite(near := float(ball)):
        return Settled(midpoint(ball), False)
    short = Fraction(f"{near:.12g}")
    if abs(short - midpoint(ball)) <= midpoint(ball.rad()):
        return Settled(short, True)
    return Settled(Fraction(repr(near)), False)


def _rough_ratio(ball: Any, settled: Settled) -> Fraction | None:
    ratio = midpoint(ball).limit_denominator(100_000)
    # A library's own steps add a few last bits to the error of its result.
    fits = abs(ratio - settled.value) <= 12 * midpoint(ball.rad())
    # If a decimal fits too, the one less likely to fit by chance is meant. Between two whole
    # numbers lie about q² fractions with denominators up to q.
    if fits and not (settled.exact and settled.value.denominator <= ratio.denominator**2):
        return ratio
    return settled.value if settled.exact else None


def as_ratio(step: Computed) -> Fraction | None:
    """The fraction that a value is, such as 2/3 for sqrt(2)**2 / 3, or None if it is irrational."""
    settled = settle(step)
    if step.rough:
        return _rough_ratio(narrowest(step), settled)
    if settled.exact:
        return settled.value
    for finer in refinements(step):
        ratio = midpoint(finer.ball).limit_denominator(2**128)
        if finer.is_at(ratio):
            return ratio
        with WorkingBits(finer.bits):
            if not finer.ball.overlaps(arb(fmpq(*ratio.as_integer_ratio()))):
                break
    return None
