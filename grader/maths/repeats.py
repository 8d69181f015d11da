"""Keeps what is worked out from a few short values, which many students of a class share."""

from collections.abc import Callable, Hashable, Iterable
from functools import lru_cache
from types import FunctionType
from typing import Any, TypeVar

from flint import fmpq

from grader.maths.floats import last_bits
from grader.maths.real import Real

_T = TypeVar("_T")
# Numbers that take more bits than this between them, as 1.6407 does alone, seldom come again.
_MAX_BITS = 14


def remembered(
    work: Callable[[dict[str, Any]], _T], used: Iterable[str], names: dict[str, Any]
) -> _T:
    """`work(names)`, which must read only the names in `used` and give something immutable."""
    inputs: list[Hashable] = []
    bits = 0
    for name in used:
        if name not in names:
            continue
        value = names[name]
        kind = type(value)
        if kind is Real and type(value.value) is fmpq:
            # Short ratios have distinct floats, and those are far quicker to hash.
            bits, value = bits + value.value.height_bits(), value.value
            value = float(value) if bits <= _MAX_BITS else None
        elif kind is int:
            bits += value.bit_length()
        elif not isinstance(value, bool | str | FunctionType):
            return work(names)
        if bits > _MAX_BITS:
            return work(names)
        inputs += kind, value
    functions = names.get("__builtins__")
    entry = _entry(work, id(functions), last_bits.get(), *inputs)
    if not entry:
        # While the entry holds the functions, no others can get their id.
        entry += work(names), functions
    result: _T = entry[0]
    return result


@lru_cache(maxsize=8192)
def _entry(*inputs: Hashable) -> list[Any]:
    """Empty until the work has succeeded."""
    return []
