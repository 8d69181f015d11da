"""Measuring slopes, and passing them along a chain of layers."""

import math
from collections.abc import Callable, Sequence


def nudge_slope(f: Callable[[float], float], z: float, h: float) -> float:
    """Estimate the slope of f at z from a nudge of size h."""
    return (f(z + h) - f(z)) / h


def chain(slopes: Sequence[float]) -> float:
    """The slope of layers applied one after another."""
    return math.prod(slopes)
