"""Whether a reference may keep something from one call to the next, such as a fitted model.

Its keys then cannot be shared between students. A wrong yes costs only time.
"""

import inspect
import re
from collections.abc import Iterable
from numbers import Number
from types import GenericAlias, ModuleType, NoneType, UnionType
from typing import Any

_SETS_STATE = re.compile(rb"^[ \t]*global |seed\(", re.M)
_CONSTANTS = (Number, str, bytes, NoneType, type, ModuleType, GenericAlias, UnionType)
_FOR_ANNOTATIONS = ("typing", "__future__")


def may_keep_state(sources: Iterable[bytes], modules: Iterable[ModuleType]) -> bool:
    """`modules` are those loaded from `sources`."""
    values = (
        value
        for module in modules
        for name, value in vars(module).items()
        if not name.startswith("__")
    )
    return any(map(_SETS_STATE.search, sources)) or not all(map(_is_constant, values))


def _is_constant(value: Any) -> bool:
    if isinstance(value, tuple | frozenset):
        return all(map(_is_constant, value))
    if inspect.isroutine(value):
        # A default such as `seen=[]` outlives the call, and so does a method's object.
        owner = value.__self__ if inspect.ismethod(value) else None
        return _is_constant((owner, getattr(value, "__defaults__", None)))
    return isinstance(value, _CONSTANTS) or type(value).__module__ in _FOR_ANNOTATIONS
