"""Jinja2 without some of its costs, which a class's pages would pay hundreds of times each."""

from collections.abc import Callable, MutableMapping
from functools import lru_cache
from types import MethodType
from typing import Any

from jinja2 import Environment, Template
from jinja2.runtime import Context, Macro
from markupsafe import Markup, escape

_escape_short = lru_cache(maxsize=2048)(escape)


def _escaped(value: object) -> str:
    """`escape`, without copying markup, or making it anew for the same few words."""
    if type(value) is Markup:
        return value
    return _escape_short(value) if type(value) is str and len(value) < 100 else escape(value)


class _Template(Template):
    @classmethod
    def from_code(cls, *arguments: Any, **keywords: Any) -> Template:
        template = super().from_code(*arguments, **keywords)
        # Compiled templates call this name on every value that they write.
        template.root_render_func.__globals__["escape"] = _escaped
        return template


class _Context(Context):
    def call(self, function: Callable[..., Any], /, *arguments: Any, **keywords: Any) -> Any:
        """Skips the search for what a macro or a plain method wants passed to it."""
        is_macro = type(function) is Macro
        if is_macro or (type(function) is MethodType and not hasattr(function, "jinja_pass_arg")):
            keywords.pop("_block_vars", None)
            keywords.pop("_loop_vars", None)
            if is_macro:
                return function(self.eval_ctx, *arguments, **keywords)
            return function(*arguments, **keywords)
        return super().call(function, *arguments, **keywords)


class QuickEnvironment(Environment):
    """Its globals must be set before any template is loaded."""

    context_class, template_class = _Context, _Template

    def __init__(self, **options: Any) -> None:
        # The optimiser only folds constants, and takes a fifth of the time of compiling.
        super().__init__(optimized=False, **options)

    def make_globals(self, d: MutableMapping[str, Any] | None) -> MutableMapping[str, Any]:
        """A dict, since every render and include copies these, and a ChainMap is slow to copy."""
        return {**self.globals, **(d or {})}
