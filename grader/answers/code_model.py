"""Starter code and model solutions, written from the reference."""

import ast
import builtins
import inspect
import math
import sys
from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path
from typing import Any

from grader.answers.fields import fault
from grader.maths.expressions import lookup, names_in
from grader.sandbox.source import Statement, definition, lines_of, source_of, statements_of

_BODY = "    raise NotImplementedError  # Replace this line with your code.\n"


@lru_cache(maxsize=256)
def starter_for(name: str, reference: Any, model: str) -> str:
    """The signature alone. A reference's docstring and comments may give the answer away."""
    if isinstance(node := definition(statements_of("starter", model), name), ast.FunctionDef):
        return f"def {name}({ast.unparse(node.args)}):\n{_BODY}"
    try:
        parameters = inspect.signature(reference).parameters.values()
    except (TypeError, ValueError):
        return f"def {name}(*arguments):\n{_BODY}"
    bare = [
        each.replace(annotation=each.empty, default=_spellable(each.default)) for each in parameters
    ]
    return f"def {name}{inspect.Signature(bare)}:\n{_BODY}"


def _spellable(default: Any) -> Any:
    plain = default is inspect.Parameter.empty or isinstance(default, int | float | str | tuple)
    return default if plain else None


def model_for(name: str, reference: Any, answer: str, names: Mapping[str, Any]) -> str:
    """A file that defines `name`, with all that it needs from the reference's modules."""
    bundle = _Bundle(name)
    if not answer or answer.isidentifier():
        bundle.add_value(name, reference)
    else:
        if name in names_in(answer):
            raise fault(answer, f"This names {name} itself, so give a `model` solution too.")
        for used in sorted(names_in(answer)):
            bundle.add_value(used, lookup(names, used))
        bundle.blocks[f"{name} = {answer.strip()}"] = None
    imports = "\n".join(sorted(bundle.imports, key=lambda line: (line[0] == "f", line)))
    return "\n\n\n".join(filter(None, [imports, *bundle.blocks])) + "\n"


def _in_reference(value: Any) -> dict[str, Any] | None:
    """The globals of the course module that defines a function or class, if one does."""
    value = inspect.unwrap(value) if callable(value) else value
    module = value if inspect.ismodule(value) else sys.modules.get(getattr(value, "__module__", ""))
    scope = getattr(value, "__globals__", None) or (vars(module) if module else {})
    is_named = inspect.ismodule(value) or inspect.isfunction(value) or inspect.isclass(value)
    folder = Path(scope.get("__file__") or "").parent
    return scope if is_named and folder.name == "reference" else None


class _Bundle:
    def __init__(self, function: str) -> None:
        self.function = function
        self.imports: set[str] = set()
        # In order, each after those that it needs.
        self.blocks: dict[str, None] = {}
        self.seen: set[tuple[str, str]] = set()

    def add_value(self, name: str, value: Any, attributes: set[str] | None = None) -> None:
        scope = _in_reference(value)
        original = getattr(value, "__name__", "")
        if scope and inspect.ismodule(value):
            used = sorted((attributes or set()) & scope.keys())
            for attribute in used:
                self.add_name(attribute, scope, set())
            self.imports.add("from types import SimpleNamespace")
            self.blocks[f"{name} = SimpleNamespace({', '.join(f'{a}={a}' for a in used)})"] = None
        elif scope:
            own = next((key for key in (original, *scope) if scope.get(key) is value), name)
            self.add_name(own, scope, set())
            if own != name:
                self.blocks[f"{name} = {own}"] = None
        elif inspect.ismodule(value):
            self.imports.add(f"import {original}" + f" as {name}" * (original != name))
        elif callable(value) and hasattr(math, original):
            self.imports.add(f"from math import {original}" + f" as {name}" * (original != name))
        elif not callable(value):
            self.blocks[f"{name} = {value!r}"] = None
        elif not hasattr(builtins, name):
            raise fault(self.function, f"The source of {name} is not at hand. Give a `model`.")

    def add_name(self, name: str, scope: dict[str, Any], attributes: set[str]) -> None:
        """Adds the statements of a reference module that make `name` what it is."""
        path = Path(scope["__file__"])
        if (str(path), name) in self.seen or name not in scope or name.startswith("__"):
            return
        text = source_of(path.name, path.read_bytes())
        statements = statements_of(path.name, text)
        makers = [each.node for each in statements if _makes(each, name)]
        if not makers or any(_imports_sibling(node, path) for node in makers):
            self.add_value(name, scope[name], attributes)
            return
        self.seen.add((str(path), name))
        for node in makers:
            if isinstance(node, ast.Import | ast.ImportFrom):
                self.imports.add(ast.unparse(node))
                continue
            # A __future__ import is only valid at the top, and models get joined into one file.
            lazy = "annotations" in scope
            node = _without_annotations(node) if lazy else node
            inside = list(ast.walk(node))
            attributes = {each.attr for each in inside if isinstance(each, ast.Attribute)}
            for used in dict.fromkeys(each.id for each in inside if isinstance(each, ast.Name)):
                self.add_name(used, scope, attributes)
            first = min(each.lineno for each in [node, *getattr(node, "decorator_list", ())])
            written = "\n".join(lines_of(text)[first - 1 : node.end_lineno])
            self.blocks[ast.unparse(node) if lazy else written] = None


def _makes(statement: Statement, name: str) -> bool:
    """Whether a statement defines `name` or, like `TABLE[0] = 1`, fills it in."""
    node = statement.node
    if isinstance(node, ast.If) and "__name__" in ast.unparse(node.test):
        return False
    if name in statement.defines:
        return True
    changes = isinstance(node, ast.Assign | ast.Expr | ast.For) and any(
        isinstance(each, ast.Subscript | ast.Attribute) and ast.unparse(each.value) == name
        for each in ast.walk(node)
    )
    return changes and (isinstance(node, ast.For) or not statement.defines)


def _imports_sibling(node: ast.stmt, path: Path) -> bool:
    if isinstance(node, ast.ImportFrom):
        modules = ["reference" if node.level else node.module or ""]
    else:
        modules = [alias.name for alias in node.names] if isinstance(node, ast.Import) else []
    tops = (module.partition(".")[0] for module in modules)
    return any(top == "reference" or path.with_name(f"{top}.py").exists() for top in tops)


def _without_annotations(node: ast.stmt) -> ast.stmt:
    copy = ast.parse(ast.unparse(node)).body[0]
    for each in ast.walk(copy):
        if isinstance(each, ast.arg):
            each.annotation = None
        elif isinstance(each, ast.FunctionDef):
            each.returns = None
        elif isinstance(each, ast.AnnAssign):
            each.annotation = ast.Constant(ast.unparse(each.annotation))
    return copy
