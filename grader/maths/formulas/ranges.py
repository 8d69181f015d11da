"""Bounds a lowered formula over a box that may be wide or endless.

A ball cannot say "from 1 upwards", so this uses mpmath's intervals, which have two ends.
"""

import math
from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import reduce
from typing import Any

from mpmath import libmp as mp

from grader.maths.formulas.domains import Domain, Space
from grader.maths.formulas.tree import CONDITIONS, Node, nodes
from grader.maths.intervals import End

# The lower and the upper end, each in mpmath's raw form.
_Range = Any
_BITS = 128
_ALL = mp.fninf, mp.finf
_ONE = mp.fone, mp.fone
_NEARLY_ONE = mp.from_man_exp(2**_BITS - 1, -_BITS), mp.from_man_exp(2**_BITS + 1, -_BITS)
# The exponential of anything past this is bounded on one side only.
_LARGE = mp.from_int(2**64)


def box_of(space: Space) -> dict[str, tuple[End, End]]:
    return {name: _ends(domain) for name, domain in space}


def _ends(domain: Domain) -> tuple[End, End]:
    first, last = domain.spans[0], domain.spans[-1]
    low, high = first.low, last.high
    if domain.integer and isinstance(low, Fraction):
        low = Fraction(math.ceil(low) if first.low_closed else math.floor(low) + 1)
    if domain.integer and isinstance(high, Fraction):
        high = Fraction(math.floor(high) if last.high_closed else math.ceil(high) - 1)
    return low, high


def bounds(tree: Node, box: Mapping[str, tuple[End, End]]) -> tuple[float, float]:
    """The tree lies between these wherever in the box it has a value."""
    known: dict[Node, _Range] = {}
    for node in nodes(tree):
        if node.op == "name":
            low, high = box[node.name]
            known[node] = _end(low, "f"), _end(high, "c")
        else:
            found = _step(node, [known[arg] for arg in node.args])
            known[node] = _ALL if mp.fnan in found else found
    low, high = known[tree]
    return -_above(mp.mpf_neg(low)), _above(high)


def _end(value: End, rounding: str) -> Any:
    if isinstance(value, Fraction):
        return mp.from_rational(value.numerator, value.denominator, _BITS, rounding)
    return mp.from_float(value)


def _above(end: Any) -> float:
    near: float = mp.to_float(end)
    return math.nextafter(near, math.inf) if mp.mpf_lt(mp.from_float(near), end) else near


def _step(node: Node, args: list[_Range]) -> _Range:
    if node.op == "number":
        return _end(node.value, "f"), _end(node.value, "c")
    if node.op == "pow":
        return _pow(node.args[1], *args)
    if node.op in CONDITIONS:
        return mp.fzero, mp.fone
    if node.op in _JOINS:
        return reduce(_JOINS[node.op], args[::2] if node.op == "cases" else args)
    return _FUNCTIONS[node.op](*args) if node.op in _FUNCTIONS else _ALL


def _least(a: Any, b: Any) -> Any:
    return a if mp.mpf_lt(a, b) else b


def _most(a: Any, b: Any) -> Any:
    return b if mp.mpf_lt(a, b) else a


def _inverse(value: _Range) -> _Range:
    return mp.mpi_div(_ONE, value, _BITS)


def _exp(value: _Range) -> _Range:
    low, high = value
    floor = mp.mpf_neg(_LARGE)
    return (
        mp.fzero if mp.mpf_lt(low, floor) else mp.mpf_exp(_least(low, _LARGE), _BITS, "f"),
        mp.finf if mp.mpf_gt(high, _LARGE) else mp.mpf_exp(_most(high, floor), _BITS, "c"),
    )


def _ln(value: _Range) -> _Range:
    return mp.mpi_log([_most(end, mp.fzero) for end in value], _BITS)


def _pow(written: Node, base: _Range, exponent: _Range) -> _Range:
    top, bottom = written.ratio
    if written.op == "number" and bottom == 1 and abs(top) < 2**64:
        return mp.mpi_pow_int(_inverse(base) if top < 0 else base, abs(top), _BITS)
    size = _exp(mp.mpi_mul(exponent, _ln(mp.mpi_abs(base)), _BITS))
    # Only an even root is sure to be positive whatever its base.
    signed = bottom % 2 and mp.mpf_lt(base[0], mp.fzero)
    return (mp.mpf_neg(size[1]), size[1]) if signed else size


def _moderate(value: _Range) -> bool:
    """mpmath works to as many bits as an end has digits or leading zeros."""
    return all(end not in _ALL and abs(end[2] + end[3]) < _BITS for end in value)


def _wave(value: _Range, index: int) -> _Range:
    return mp.mpi_cos_sin(value, _BITS)[index] if _moderate(value) else (mp.fnone, mp.fone)


def _erf(value: _Range) -> _Range:
    """Only its sign and its limits."""
    low, high = map(mp.mpf_sign, value)
    return mp.fnone if low < 0 else mp.fzero, mp.fone if high > 0 else mp.fzero


_JOINS: dict[str, Callable[[_Range, _Range], _Range]] = {
    "add": lambda a, b: mp.mpi_add(a, b, _BITS),
    "mul": lambda a, b: mp.mpi_mul(a, b, _BITS),
    "max": lambda a, b: tuple(map(_most, a, b)),
    "min": lambda a, b: tuple(map(_least, a, b)),
    "cases": lambda a, b: (_least(a[0], b[0]), _most(a[1], b[1])),
}
_FUNCTIONS: dict[str, Callable[..., _Range]] = {
    "pi": lambda: (mp.mpf_pi(_BITS, "f"), mp.mpf_pi(_BITS, "c")),
    "fitted": lambda value: mp.mpi_mul(value, _NEARLY_ONE, _BITS),
    "neg": mp.mpi_neg,
    "abs": mp.mpi_abs,
    "inv": _inverse,
    "exp": _exp,
    "ln": _ln,
    "cos": lambda value: _wave(value, 0),
    "sin": lambda value: _wave(value, 1),
    "atan": lambda value: mp.mpi_atan(value, _BITS),
    "erf": _erf,
    "floor": lambda value: tuple(map(mp.mpf_floor, value)) if _moderate(value) else _ALL,
}
