"""Evaluates a lowered formula in interval arithmetic."""

import math
from collections.abc import Callable, Mapping
from functools import lru_cache, reduce
from typing import Any

from mpmath import libmp as mp

from grader.maths.formulas.enclosures import (
    ONE,
    ZERO,
    Float,
    Interval,
    Unsure,
    difference,
    enclose,
    magnitude,
    sign_of,
    size_of,
    width,
)
from grader.maths.formulas.tree import Node, branches, nodes

# The exponential of anything past this is only bounded, on one side.
_LARGE = mp.from_int(2**64)
_COSTS = {
    "exp": 8,
    "ln": 8,
    "sin": 12,
    "cos": 12,
    "atan": 12,
    "pow": 6,
    "erf": 120,
    "factorial": 150,
}


class Undefined(Exception):
    """The formula has no real value here."""


@lru_cache(maxsize=2048)
def cost(tree: Node, bits: int) -> int:
    """The units of a `Budget` that one evaluation takes."""
    steps = 4
    for node in nodes(tree):
        steps += _COSTS.get(node.op, len(node.args) or 1)
        if node.op == "pow":
            top, bottom = node.args[1].ratio
            steps += min(top.bit_length(), 64) if top and bottom == 1 else 16
    return steps * (1 + bits * bits // 200_000)


class Evaluation:
    """The values of formulas at one point, or over one box, with shared steps done once."""

    def __init__(self, point: Mapping[str, Interval], bits: int, snap: bool = False) -> None:
        self.point = point
        self.bits = bits
        # Takes a value that cannot be told from zero to be zero.
        self.snap = snap
        # The most bits by which two terms of a sum differed: a smaller term could hide there.
        self.gap: float = 0
        self._known: dict[Node, Interval] = {}

    def __call__(self, node: Node) -> Interval:
        """Raises `Undefined` or `Unsure`."""
        value = self._known.get(node)
        if value is None:
            value = self._known[node] = _RULES[node.op](self, node)
        return value

    def sign(self, value: Interval) -> int:
        sign = sign_of(value)
        if sign is not None:
            return sign
        if self.snap and self.gap < self.bits / 4 and magnitude(value) < -self.bits / 2:
            return 0
        raise Unsure

    def note_small(self, value: Interval, power: int) -> None:
        """A function of a small number hides a power of it, as cos(x) hides x^2 beside 1."""
        if sign_of(value):
            self.gap = max(self.gap, -power * magnitude(value))

    def whole(self, value: Interval) -> int | None:
        """The whole number that the value is, if it is one."""
        if magnitude(value) > self.bits / 2:
            raise Unsure
        nearest = int(mp.to_int(value[0], "n"))
        offset = difference(value, enclose((nearest, 1), self.bits), self.bits)
        if width(value) > -2:
            raise Unsure
        return None if self.sign(offset) else nearest


def _number(at: Evaluation, node: Node) -> Interval:
    # A long number may be a sum that was already worked out, such as 1 + 1e-200.
    at.gap = max(at.gap, node.ratio[0].bit_length(), node.ratio[1].bit_length())
    return enclose(node.ratio, at.bits)


def _add(at: Evaluation, node: Node) -> Interval:
    terms = [at(arg) for arg in node.args]
    sizes = [magnitude(term) for term in terms if sign_of(term)]
    if len(sizes) > 1:
        at.gap = max(at.gap, max(sizes) - min(sizes) if max(sizes) < math.inf else math.inf)
    return reduce(lambda a, b: mp.mpi_add(a, b, at.bits), terms)


def _mul(at: Evaluation, node: Node) -> Interval:
    return reduce(lambda a, b: mp.mpi_mul(a, b, at.bits), [at(arg) for arg in node.args])


def _inverse(at: Evaluation, value: Interval) -> Any:
    if not at.sign(value):
        raise Undefined
    return mp.mpi_div(ONE, value, at.bits)


def _exp(at: Evaluation, value: Interval) -> Any:
    low, high = value
    if value != ZERO and magnitude(value) <= 64:
        at.note_small(value, 1)
        return mp.mpi_exp(value, at.bits)
    at.gap = at.gap if value == ZERO else math.inf
    return _bounded_exp(low, at.bits, "f"), _bounded_exp(high, at.bits, "c")


def _bounded_exp(power: Float, bits: int, rounding: str) -> Any:
    if size_of(power) > 64:
        if power[0] == (rounding == "f"):
            return mp.fzero if power[0] else mp.finf
        power = mp.mpf_neg(_LARGE) if power[0] else _LARGE
    return mp.mpf_exp(power, bits, rounding)


def _ln(at: Evaluation, value: Interval) -> Any:
    if at.sign(value) <= 0:
        raise Undefined
    return mp.mpi_log(value, at.bits)


def _pow(at: Evaluation, node: Node) -> Any:
    base, exponent = map(at, node.args)
    written = node.args[1].op == "number"
    top, bottom = node.args[1].ratio
    if written and bottom == 1 and abs(top) < 2**64:
        return mp.mpi_pow_int(_inverse(at, base) if top < 0 else base, abs(top), at.bits)
    # A square root of [0, 1] needs no decision about the sign.
    if (top, bottom) == (1, 2) and not base[0][0]:
        return mp.mpi_sqrt(base, at.bits)
    sign = at.sign(base)
    if not sign:
        if at.sign(exponent) < 0:
            raise Undefined
        return ZERO if at.sign(exponent) else ONE
    if sign < 0 and not written:
        whole = at.whole(exponent)
        top, bottom = (1, 2) if whole is None else (whole, 1)
    if sign < 0 and bottom % 2 == 0:
        raise Undefined
    size = _exp(at, mp.mpi_mul(exponent, mp.mpi_log(mp.mpi_abs(base), at.bits), at.bits))
    return mp.mpi_neg(size) if sign < 0 and top % 2 else size


def _wave(index: int) -> Callable[[Evaluation, Interval], Any]:
    def rule(at: Evaluation, value: Interval) -> Any:
        at.note_small(value, 2)
        tiny = value != ZERO and min(map(size_of, value)) < -8 * at.bits
        if magnitude(value) > at.bits:
            return mp.fnone, mp.fone
        if tiny:
            # mpmath would work to as many bits as the number has leading zeros.
            margin = mp.from_man_exp(1, -4 * at.bits)
            value = mp.mpi_add(value, (mp.mpf_neg(margin), margin), at.bits)
        return mp.mpi_cos_sin(value, at.bits)[index]

    return rule


def _atan(at: Evaluation, value: Interval) -> Any:
    at.note_small(value, 2)
    at.note_small(value, -1)
    return mp.mpi_atan(value, at.bits)


def _erf(at: Evaluation, value: Interval) -> Any:
    # mpmath slows sharply at more bits or larger values, and does not round this one outwards.
    bits = min(at.bits, 320)
    margin = mp.from_man_exp(1, 8 - bits)
    # Further out, its distance from 1 is lost in the margin.
    at.gap = at.gap if magnitude(value) < 4 else math.inf
    ends = [
        mp.mpf_erf(end, bits) if size_of(end) < 5 else mp.from_int(mp.mpf_sign(end))
        for end in value
    ]
    return mp.mpi_add(ends, (mp.mpf_neg(margin), margin), bits)


def _floor(at: Evaluation, value: Interval) -> Any:
    low, high = (mp.mpf_floor(end) if size_of(end) < at.bits else None for end in value)
    if low and low == high:
        return low, low
    if (whole := at.whole(value)) is None:
        raise Unsure
    return enclose((whole, 1), at.bits)


def _factorial(at: Evaluation, value: Interval) -> Any:
    if magnitude(value) > (5 if value[0][0] else 10):
        raise Unsure
    if (whole := at.whole(value)) is not None:
        if whole < 0:
            raise Undefined
        return enclose((math.factorial(whole), 1), at.bits)
    # The gamma function's tables take too long to build at a higher precision.
    bits = min(at.bits, 256)
    return mp.mpi_gamma(mp.mpi_add(value, ONE, bits), bits)


def _extreme(wanted: int) -> Callable[[Evaluation, Node], Any]:
    def rule(at: Evaluation, node: Node) -> Any:
        return tuple(
            reduce(lambda a, b: a if mp.mpf_cmp(a, b) == wanted else b, ends)
            for ends in zip(*map(at, node.args), strict=True)
        )

    return rule


def _cases(at: Evaluation, node: Node) -> Interval:
    for value, condition in branches(node):
        if at(condition) == ONE:
            return at(value)
    raise Undefined


def _unary(rule: Callable[[Evaluation, Interval], Any]) -> Callable[[Evaluation, Node], Any]:
    return lambda at, node: rule(at, at(node.args[0]))


def _comparison(*signs: int) -> Callable[[Evaluation, Node], Any]:
    return _unary(lambda at, value: ONE if at.sign(value) in signs else ZERO)


_RULES: dict[str, Callable[[Evaluation, Node], Any]] = {
    "number": _number,
    "name": lambda at, node: at.point[node.name],
    "pi": lambda at, _: (mp.mpf_pi(at.bits, "f"), mp.mpf_pi(at.bits, "c")),
    "true": lambda *_: ONE,
    "undefined": _cases,
    "add": _add,
    "mul": _mul,
    "neg": lambda at, node: mp.mpi_neg(at(node.args[0])),
    "inv": _unary(_inverse),
    "pow": _pow,
    "exp": _unary(_exp),
    "ln": _unary(_ln),
    "cos": _unary(_wave(0)),
    "sin": _unary(_wave(1)),
    "atan": _unary(_atan),
    "erf": _unary(_erf),
    "abs": _unary(lambda _, value: mp.mpi_abs(value)),
    "floor": _unary(_floor),
    "factorial": _unary(_factorial),
    "max": _extreme(1),
    "min": _extreme(-1),
    "cases": _cases,
    ">": _comparison(1),
    ">=": _comparison(0, 1),
    "==": _comparison(0),
    "!=": _comparison(-1, 1),
    "not": _comparison(0),
    "and": lambda at, node: ONE if all(at(arg) == ONE for arg in node.args) else ZERO,
    "or": lambda at, node: ONE if any(at(arg) == ONE for arg in node.args) else ZERO,
}
