"""A course's reference/, cut down to the definitions that some names need."""

import ast
import re
from collections.abc import Iterable, Iterator
from importlib.util import decode_source
from pathlib import Path
from typing import NamedTuple

_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)


class _SourceStatement(NamedTuple):
    node: ast.stmt
    # With the comments and blank lines above it.
    text: str


class ReferenceSubset:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._modules = {path: [*_statements(path)] for path in sorted(folder.glob("[!.]*.py"))}
        self._asked: set[str] = set()
        self.names: set[str] = set()

    def need(self, names: Iterable[str]) -> None:
        """Adds these names, and all that their definitions use."""
        nodes = [each.node for statements in self._modules.values() for each in statements]
        self._asked.update(names)
        new = self._asked - self.names
        while new:
            self.names |= new
            new = {name for node in nodes if _makes(node) & new for name in self._uses(node)}
            new -= self.names

    def files(self) -> dict[str, bytes]:
        """By path from the folder. Other files are kept if the remaining code names them."""
        texts = {
            path: "".join(map(self._text, statements)).strip() + "\n"
            for path, statements in self._modules.items()
        }
        code = "".join(texts.values())
        imported = set(re.findall(r"\w+", " ".join(re.findall(r"(?m)^.*\bimport\b.*", code))))
        kept = {
            path.name: text.encode()
            for path, text in texts.items()
            if path.stem in imported or any(map(self._is_wanted, self._modules[path]))
        }
        for path in sorted(self._folder.rglob("[!.]*")):
            if path.is_file() and path not in texts and path.name in code:
                kept[path.relative_to(self._folder).as_posix()] = path.read_bytes()
        return kept

    def _is_wanted(self, statement: _SourceStatement) -> bool:
        """An import alone is worth a file only if an exercise uses the name."""
        imports = isinstance(statement.node, ast.Import | ast.ImportFrom)
        return bool(_makes(statement.node) & (self._asked if imports else self.names))

    def _aliases(self, node: ast.Import | ast.ImportFrom) -> list[ast.alias]:
        future = isinstance(node, ast.ImportFrom) and node.module == "__future__"
        return [each for each in node.names if future or _bound(each) in {"*", *self.names}]

    def _uses(self, node: ast.stmt) -> set[str]:
        if isinstance(node, ast.Import | ast.ImportFrom):
            return {alias.name for alias in self._aliases(node)}
        inside = list(ast.walk(node))
        names = {each.id for each in inside if isinstance(each, ast.Name)}
        return names | {each.attr for each in inside if isinstance(each, ast.Attribute)}

    def _text(self, statement: _SourceStatement) -> str:
        node = statement.node
        if not isinstance(node, ast.Import | ast.ImportFrom):
            return statement.text if _makes(node) & self.names else ""
        aliases = self._aliases(node)
        if aliases == node.names:
            return statement.text
        node.names = aliases
        return f"{ast.unparse(node)}\n" if aliases else ""


def _statements(path: Path) -> Iterator[_SourceStatement]:
    source = decode_source(path.read_bytes())
    lines, start = source.split("\n"), 0
    body = ast.parse(source).body
    for node in body:
        end = node.end_lineno or node.lineno
        shares_a_line = any(
            other is not node and other.lineno <= end and node.lineno <= (other.end_lineno or 0)
            for other in body
        )
        text = ast.unparse(node) if shares_a_line else "\n".join(lines[start:end])
        yield _SourceStatement(node, f"{text}\n")
        start = end


def _bound(alias: ast.alias) -> str:
    return alias.asname or alias.name.partition(".")[0]


def _makes(node: ast.AST) -> set[str]:
    """The module's names that a statement defines or, like `TABLE.append(1)`, changes."""
    if isinstance(node, _DEFINITIONS):
        return {node.name}
    if isinstance(node, ast.alias):
        return {_bound(node)}
    if isinstance(node, ast.If) and "__name__" in ast.unparse(node.test):
        return set()
    if isinstance(node, ast.Expr) and isinstance(node.value, ast.Call):
        return {re.split(r"\W", ast.unparse(node.value.func))[0]}
    if isinstance(getattr(node, "ctx", None), ast.Store) and not isinstance(node, ast.Tuple):
        return {re.split(r"\W", ast.unparse(node).lstrip("*"))[0]}
    children = ast.iter_child_nodes(node)
    return set().union(
        *(_makes(each) for each in children if not isinstance(each, ast.comprehension))
    )
