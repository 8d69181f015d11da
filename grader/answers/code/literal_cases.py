"""Cases that are plain data, whether Python or YAML spells them."""

import ast
import math
import re
from collections.abc import Container
from contextlib import suppress
from functools import lru_cache
from typing import Any

import yaml

_CONSTANTS = {
    **dict.fromkeys(("true", "True"), True),
    **dict.fromkeys(("false", "False"), False),
    **dict.fromkeys(("null", "None", "~")),
    **{".inf": math.inf, "-.inf": -math.inf, ".nan": math.nan},
}
# Text that YAML leaves unquoted, and that no slip in a formula looks like.
_WORDS = re.compile(r"[^\W\d]\w*(?:[ '.-]\w+)*[.!?]?")


def data_in(source: str, known: Container[str]) -> list[Any] | None:
    """The arguments, unless the case is an expression or may mean one of the `known` names."""
    arguments, words = _read(source)
    plain = type(arguments) is list and not any(word in known for word in words)
    return arguments if plain else None


@lru_cache(maxsize=4096)
def _read(source: str) -> tuple[Any, set[str]]:
    words: set[str] = set()
    with suppress(ValueError, SyntaxError, TypeError):
        return ast.literal_eval(source.strip()), words
    with suppress(ValueError, SyntaxError, TypeError, yaml.YAMLError):
        return _value(yaml.compose(source.strip() or "~", yaml.SafeLoader), words), words
    return None, words


def _value(node: Any, words: set[str]) -> Any:
    """Adds each unquoted word to `words`. Raises ValueError or SyntaxError for an expression."""
    if isinstance(node, yaml.SequenceNode):
        return [_value(item, words) for item in node.value]
    if isinstance(node, yaml.MappingNode):
        return {_value(key, words): _value(item, words) for key, item in node.value}
    if node.style:
        return node.value
    if node.value in _CONSTANTS:
        return _CONSTANTS[node.value]
    if _WORDS.fullmatch(node.value) and node.value.split()[0] != "lambda":
        words.update(re.findall(r"\w+", node.value))
        return node.value
    return ast.literal_eval(node.value)
