"""Intervals that are sure to hold a true value.

mpmath's low-level functions take their precision as an argument, which makes this thread-safe.
"""

import math
from fractions import Fraction
from functools import lru_cache

from mpmath import libmp as mp

# mpmath's raw (sign, mantissa, exponent, bit count), and a lower and an upper one.
Float = tuple[int, int, int, int]
Interval = tuple[Float, Float]

ZERO: Interval = (mp.fzero, mp.fzero)
ONE: Interval = (mp.fone, mp.fone)


class Unsure(Exception):
    """The enclosure of some step lies across a kink or an edge of its domain."""


@lru_cache(maxsize=4096)
def enclose(ratio: tuple[int, int], bits: int) -> Interval:
    return mp.from_rational(*ratio, bits, "f"), mp.from_rational(*ratio, bits, "c")


def sign_of(value: Interval) -> int | None:
    """None when the interval holds zero and other numbers too."""
    low, high = value
    if high[0]:
        return -1
    if not low[0] and low != mp.fzero:
        return 1
    return 0 if value == ZERO else None


def magnitude(value: Interval) -> float:
    """About log2 of the largest size in the interval."""
    low, high = value
    return max(size_of(low), size_of(high))


def size_of(number: Float) -> float:
    if number[1]:
        return max(-(2**80), min(number[2] + number[3], 2**80))
    return -math.inf if number == mp.fzero else math.inf


def width(value: Interval) -> float:
    """About log2 of the interval's width."""
    return size_of(mp.mpf_sub(value[1], value[0], 10))


def difference(a: Interval, b: Interval, bits: int) -> Interval:
    result: Interval = mp.mpi_sub(a, b, bits)
    return result


def approximation(value: Interval) -> Fraction:
    """Raises `Unsure` for a number too large or too small to write out."""
    if value != ZERO and abs(magnitude(value)) > 4096:
        raise Unsure
    return Fraction(*map(int, mp.to_rational(max(value, key=size_of))))


def show(value: Interval, digits: int = 6) -> str:
    if sign_of(value) in (0, None) and magnitude(value) < math.inf:
        return "0"
    if abs(magnitude(value)) > 10**6:
        return "too close to 0 to show" if magnitude(value) < 0 else "too large to show"
    text: str = mp.to_str(mp.mpi_mid(value, 4 * digits + 20), digits)
    return text.replace(".0e", "e").replace("e+", "e").removesuffix(".0")
