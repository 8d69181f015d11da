"""Starter code and model solutions, written from the reference."""

import ast
import builtins
import inspect
import math
import re
import sys
from collections.abc import Iterable, Mapping
from functools import lru_cache
from pathlib import Path
from textwrap import indent
from typing import Any

from grader.answers.code.reference import scope_of
from grader.answers.fields import course_error
from grader.maths.expressions import lookup, names_in
from grader.sandbox.source import Statement, definition, source_of, statements_of
from grader.sandbox.syntax import lines_of

_IMPORT = re.compile(r"(?:from \S+ )?import [\w., ]+")
_KINDS = ("property", "staticmethod", "classmethod")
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


@lru_cache(maxsize=256)
def class_starter(name: str, model: str) -> str:
    """The class's public signatures, with the imports that its bases need."""
    statements = statements_of("starter", model)
    if not isinstance(node := definition(statements, name), ast.ClassDef):
        raise course_error(
            name, f"The model solution does not define a class {name}. Give a `starter`."
        )
    imports, bases = [], []
    for base in map(ast.unparse, node.bases):
        source = definition(statements, base.partition(".")[0])
        if isinstance(source, ast.Import | ast.ImportFrom):
            imports.append(ast.unparse(source))
            bases.append(base)
    methods = [
        "".join(f"@{kind}\n" for kind in map(ast.unparse, each.decorator_list) if kind in _KINDS)
        + f"def {each.name}({ast.unparse(each.args)}):\n{_BODY}"
        for each in ast.iter_child_nodes(_without_annotations(node))
        if isinstance(each, ast.FunctionDef) and not re.fullmatch(r"_.*(?<!__)", each.name)
    ]
    header = f"class {name}({', '.join(bases)}):" if bases else f"class {name}:"
    body = indent("\n".join(methods) or "pass\n", "    ")
    return "\n\n\n".join(filter(None, ["\n".join(imports), f"{header}\n{body}"]))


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
            raise course_error(answer, f"This names {name} itself, so give a `model` solution too.")
        for used in sorted(names_in(answer)):
            bundle.add_value(used, lookup(names, used))
        bundle.blocks[f"{name} = {answer.strip()}"] = None
    imports = "\n".join(sorted(bundle.imports, key=lambda line: (line[0] == "f", line)))
    return "\n\n\n".join(filter(None, [imports, *bundle.blocks])) + "\n"


def joined(texts: Iterable[str]) -> str:
    """One file from several starters or models, with each import and definition given once."""
    blocks = [block for text in texts for block in re.split(r"\n\n\n+(?=\S)", text.strip())]
    imports = [block for block in blocks if all(map(_IMPORT.fullmatch, block.split("\n")))]
    header = "\n".join(dict.fromkeys(line for block in imports for line in block.split("\n")))
    rest = dict.fromkeys(block for block in blocks if block not in imports)
    return "\n\n\n".join(filter(None, [header, *rest])) + "\n"


class _Bundle:
    def __init__(self, function: str) -> None:
        self.function = function
        self.sources: Mapping[Path, bytes] = {}
        self.imports: set[str] = set()
        # In order, each after those that it needs.
        self.blocks: dict[str, None] = {}
        self.seen: set[tuple[Path, ast.stmt]] = set()

    def add_value(self, name: str, value: Any) -> None:
        """Defines `name` as something that a course expression can name."""
        value = getattr(value, "function", value) if isinstance(value, str) else value
        scope = scope_of(value)
        path, original = Path(scope.get("__file__", "")), getattr(value, "__name__", "")
        if scope:
            self.sources = scope["__sources__"]
            own = next((key for key in (original, *scope) if scope.get(key) is value), name)
            self._add_as(name, own, path)
        elif not callable(value) and not inspect.ismodule(value):
            self.blocks[f"{name} = {value!r}"] = None
        elif value is math:
            self.imports.add("import math")
        elif hasattr(math, original):
            self.imports.add(
                f"from math import {original}" + ("" if original == name else f" as {name}")
            )
        elif not hasattr(builtins, name):
            raise course_error(
                self.function, f"The source of {name} is not at hand. Give a `model`."
            )

    def _add_as(self, name: str, original: str, path: Path) -> None:
        self._add(original, path, set())
        if name != original:
            self.blocks[f"{name} = {original}"] = None

    def _add(self, name: str, path: Path, attributes: set[str]) -> None:
        """Adds the statements of a reference module that make `name` what it is."""
        text = source_of(path.name, self.sources[path])
        statements = statements_of(path.name, text)
        # A __future__ import is only valid at the top, and models get joined into one file.
        lazy = definition(statements, "annotations") is not None
        for node in (each.node for each in statements if _makes(each, name)):
            if isinstance(node, ast.Import | ast.ImportFrom):
                self._add_import(name, node, path, attributes)
            elif (path, node) not in self.seen:
                self.seen.add((path, node))
                first = min(each.lineno for each in [node, *getattr(node, "decorator_list", ())])
                written = "\n".join(lines_of(text)[first - 1 : node.end_lineno])
                inside = list(ast.walk(node := _without_annotations(node) if lazy else node))
                read = {each.attr for each in inside if isinstance(each, ast.Attribute)}
                for used in dict.fromkeys(each.id for each in inside if isinstance(each, ast.Name)):
                    if used != name:
                        self._add(used, path, read)
                self.blocks[ast.unparse(node) if lazy else written] = None

    def _add_import(
        self, name: str, node: ast.Import | ast.ImportFrom, path: Path, attributes: set[str]
    ) -> None:
        """Keeps an import of a library, and replaces one of a sibling by the sibling's code."""
        for alias in node.names:
            if alias.name != "*" and name != (alias.asname or alias.name.partition(".")[0]):
                continue
            origin = (node.module or "") if isinstance(node, ast.ImportFrom) else ""
            parts = [*filter(None, origin.split(".")), *alias.name.split(".")]
            relative = isinstance(node, ast.ImportFrom) and node.level
            ours = relative or parts[0] == "reference" or parts[0] not in sys.stdlib_module_names
            stem, *member = (parts[1:] or [""]) if parts[0] == "reference" else parts
            sibling = path.with_name(f"{stem}.py")
            if not (ours and sibling in self.sources):
                self.imports.add(ast.unparse(node))
            elif member:
                self._add_as(name, name if member == ["*"] else member[0], sibling)
            else:
                self._add_module(name, sibling, attributes)

    def _add_module(self, name: str, path: Path, attributes: set[str]) -> None:
        statements = statements_of(path.name, source_of(path.name, self.sources[path]))
        self.imports.add("from types import SimpleNamespace")
        self.blocks[f"{name} = SimpleNamespace()"] = None
        for attribute in sorted(each for each in attributes if definition(statements, each)):
            self._add_as(f"{name}.{attribute}", attribute, path)


def _makes(statement: Statement, name: str) -> bool:
    """Whether a statement defines `name` or, like `TABLE[0] = 1`, fills it in."""
    node = statement.node
    if isinstance(node, ast.If) and "__name__" in ast.unparse(node.test):
        return False
    if statement.defines & {name, "*"}:
        return True
    changes = isinstance(node, ast.Assign | ast.Expr | ast.For) and any(
        isinstance(each, ast.Subscript | ast.Attribute) and ast.unparse(each.value) == name
        for each in ast.walk(node)
    )
    return changes and (isinstance(node, ast.For) or not statement.defines)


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
