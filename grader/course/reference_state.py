"""Whether a reference may keep something from one call to the next, such as a fitted model.

Its keys then cannot be shared between students. A wrong yes costs only time.
"""

import ast
import inspect
from collections.abc import Collection, Container, Iterable, Iterator
from numbers import Number
from types import GenericAlias, ModuleType, NoneType, UnionType
from typing import Any

_CONSTANTS = (Number, str, bytes, NoneType, ModuleType, GenericAlias, UnionType)
_FOR_ANNOTATIONS = ("typing", "__future__")
_SETTERS = ("seed", "setattr", "globals")


def may_keep_state(sources: Iterable[bytes], modules: Collection[ModuleType]) -> bool:
    """`modules` are those loaded from `sources`."""
    own = {module.__name__ for module in modules}
    if not all(_is_constant(value, own) for module in modules for value in _members(module)):
        return True
    return any(_sets_state(node) for source in sources for node in _nodes(source))


def _nodes(source: bytes) -> Iterator[ast.AST]:
    try:
        return ast.walk(ast.parse(source))
    except (SyntaxError, ValueError):
        # Loading the module reports it.
        return iter(())


def _sets_state(node: ast.AST) -> bool:
    if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store):
        # An object that lasts between students is found among the modules' values.
        return getattr(node.value, "id", "") != "self"
    if isinstance(node, ast.Call):
        return ast.unparse(node.func).endswith(_SETTERS)
    return isinstance(node, ast.Global)


def _members(holder: object) -> tuple[Any, ...]:
    """Without those that Python adds to a module, a class or a named tuple."""
    return tuple(
        value
        for name, value in vars(holder).items()
        if not (
            name.startswith("__") or name == "_field_defaults" or inspect.isdatadescriptor(value)
        )
    )


def _is_constant(value: Any, own: Container[str]) -> bool:
    if isinstance(value, tuple | frozenset):
        return all(_is_constant(each, own) for each in value)
    is_own = getattr(value, "__module__", "") in own
    if isinstance(value, type):
        return not is_own or _is_constant(_members(value), own)
    if inspect.isroutine(value):
        if is_own and getattr(value, "__closure__", None):
            return False
        # A default such as `seen=[]` outlives the call, and so does a method's object.
        owner = value.__self__ if inspect.ismethod(value) else None
        keywords = tuple((getattr(value, "__kwdefaults__", None) or {}).values())
        return _is_constant((owner, getattr(value, "__defaults__", None), keywords), own)
    return isinstance(value, _CONSTANTS) or type(value).__module__ in _FOR_ANNOTATIONS
