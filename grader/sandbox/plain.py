"""Values as plain JSON data, the only thing that comes back from student code."""

import numbers
import sys
from collections import deque
from collections.abc import Callable, Iterator, Mapping, Set, ValuesView
from contextlib import suppress
from itertools import islice
from typing import Any

MAX_ITEMS = 1_000_000
MAX_DEPTH = 32
# Keys chosen to collide would make a larger dict slow to build.
MAX_KEYS = 10_000


class TooLarge(ValueError):
    pass


class Opaque:
    """Stands for an object that is not plain data. It equals nothing but itself."""

    def __init__(self, kind: str) -> None:
        self.kind = kind

    def __repr__(self) -> str:
        return f"<{self.kind}>"


class _Named(str):
    """A param that names a function. The code that gets it may want the name or the function."""

    function: Callable[..., Any]

    def __new__(cls, name: str, function: Callable[..., Any]) -> "_Named":
        named = super().__new__(cls, name)
        named.function = function
        return named

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        return self.function(*arguments, **keywords)


def pack(value: Any, functions: list[Callable[..., Any]] | None = None) -> Any:
    """Raises `TooLarge`. A function stays here, in `functions`, and only its number travels."""
    if type(value) is float:
        return value
    numpy = sys.modules.get("numpy")
    room = MAX_ITEMS

    def each(items: Any, depth: int) -> list[Any]:
        nonlocal room
        room -= len(items)
        if room < 0 or depth >= MAX_DEPTH:
            raise TooLarge("a value that is too large or too deeply nested")
        return [item if type(item) is float else one(item, depth + 1) for item in items]

    def one(value: Any, depth: int) -> Any:
        if value is None or type(value) is bool:
            return value
        if type(value) is list:
            return each(value, depth)
        # The base class is asked, so a subclass that redefines == gains nothing.
        if isinstance(value, float):
            return float.__float__(value)
        if isinstance(value, int):
            return int.__int__(value) if int.bit_length(value) < 14_000 else {"object": "huge int"}
        if callable(value) and functions is not None:
            functions.append(value)
            name = str.__str__(value) if isinstance(value, str) else None
            return {"function": [len(functions) - 1, name]}
        if isinstance(value, str):
            return str.__str__(value)
        if isinstance(value, tuple):
            return {"tuple": each(value, depth)}
        if isinstance(value, list | range | deque):
            return each(value, depth)
        if numpy and isinstance(value, numpy.ndarray):
            if value.size > room:
                raise TooLarge("an array that is too large")
            items = value.tolist()
            return {"array": each(items, depth)} if value.ndim else each([items], depth)[0]
        if isinstance(value, Mapping):
            return {"dict": [each(value.keys(), depth), each(value.values(), depth)]}
        if isinstance(value, Set):
            return {"set": each(value, depth)}
        if isinstance(value, bytes):
            return {"bytes": bytes.hex(value)}
        if isinstance(value, Iterator | ValuesView):
            return each(list(islice(value, room + 1)), depth)
        if isinstance(value, numbers.Integral):
            return one(int(value), depth)
        if isinstance(value, numbers.Complex) and not isinstance(value, numbers.Real):
            return {"complex": [float(value.real), float(value.imag)]}
        if hasattr(type(value), "tolist") and not isinstance(value, numbers.Number):
            return each([value.tolist()], depth)[0]
        # Fractions, decimals, and sympy's exp(2). A formula that still holds a symbol refuses.
        if hasattr(type(value), "__float__"):
            with suppress(TypeError):
                return float(value)
        return {"object": f"{type(value).__name__} object"}

    return one(value, 0)


def unpack(data: Any, function: Callable[[int], Any] | None = None) -> Any:
    """Raises ValueError or TypeError for anything that `pack` would not write.

    Without `function`, the data is a student's: tuples and arrays then become lists, so that
    nothing downstream can favour one over another.
    """
    if type(data) is float:
        return data

    def each(items: Any, depth: int, key: bool) -> list[Any]:
        if type(items) is not list or depth > MAX_DEPTH:
            raise ValueError("malformed value")
        return [one(item, depth + 1, key) for item in items]

    def keys(items: Any, depth: int) -> list[Any]:
        if len(items) > MAX_KEYS:
            raise TooLarge(f"a dict or set of more than {MAX_KEYS:,} items")
        return each(items, depth, True)

    def one(data: Any, depth: int, key: bool) -> Any:
        if type(data) is list:
            return each(data, depth, key)
        if type(data) is not dict:
            return data
        ((tag, content),) = data.items()
        match tag:
            case "tuple" if key or function:
                return tuple(each(content, depth, key))
            case "array" if function:
                import numpy

                return numpy.array(each(content, depth, key))
            case "tuple" | "array":
                return each(content, depth, key)
            case "dict":
                names, values = content
                return dict(zip(keys(names, depth), each(values, depth, False), strict=True))
            case "set":
                return (frozenset if key else set)(keys(content, depth))
            case "bytes":
                return bytes.fromhex(content)
            case "complex":
                return complex(*map(float, content))
            case "function" if function:
                number, name = content
                return function(number) if name is None else _Named(name, function(number))
        return Opaque(str(content)[:60])

    return one(data, 0, False)
