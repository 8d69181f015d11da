"""The code that a function or class depends on, found without running anything."""

import ast
import builtins
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from grader.core.errors import Unreadable
from grader.sandbox.source import Statement, source_of, statements_of

_SCOPES = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)
COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
_MOST_STARS = 20
_REPLACING = (ast.FunctionDef, ast.ClassDef, ast.Assign, ast.AnnAssign, ast.ImportFrom)


class Reached(NamedTuple):
    file: str
    node: ast.AST


class Use(NamedTuple):
    """A library's or built-in name, spelt in full whatever it was imported as."""

    name: str
    file: str
    line: int


class Reach:
    def __init__(self, texts: dict[str, str], members: Iterable[str] | None) -> None:
        self.texts = texts
        self._files = {name: _TopLevel(name, text) for name, text in texts.items()}
        # Top-level statements, but a class only by those of its members that are named.
        self.nodes: list[Reached] = []
        self._seen: set[ast.AST] = set()
        self._names: set[tuple[str, str]] = set()
        # Calling a PyTorch module runs its `forward`.
        self._attributes = {"forward", *(members or ())}
        self._every_member = members is None
        self._new_attributes: list[str] = []
        # Methods that nothing has named yet.
        self._waiting: dict[str, list[tuple[str, ast.FunctionDef]]] = {}
        # Sibling files that are imported whole.
        self._modules: list[str] = []
        self._queue: list[tuple[str, str]] = []

    def follow(self, file: str, name: str) -> None:
        self._queue.append((file, name))
        while self._queue or self._new_attributes:
            if self._new_attributes:
                attribute = self._new_attributes.pop()
                self._queue += [(module, attribute) for module in self._modules]
                for home, method in self._waiting.pop(attribute, ()):
                    self._add(home, method)
            elif (wanted := self._queue.pop()) not in self._names:
                self._names.add(wanted)
                home, used = wanted
                for node in self._files[home].makers(used):
                    self._add(home, node)
                    starred = f"{getattr(node, 'module', '')}.py"
                    if node in self._files[home].stars and starred in self._files:
                        self._queue.append((starred, used))

    def _is_called(self, method: str) -> bool:
        return self._every_member or method.endswith("__") or method in self._attributes

    def _add(self, file: str, node: ast.AST) -> None:
        if node in self._seen:
            return
        self._seen.add(node)
        if isinstance(node, ast.ClassDef):
            for inner in (*node.decorator_list, *node.bases, *node.body):
                if isinstance(inner, ast.FunctionDef) and not self._is_called(inner.name):
                    self._waiting.setdefault(inner.name, []).append((file, inner))
                else:
                    self._add(file, inner)
            return
        self.nodes.append(Reached(file, node))
        self._queue += [(file, each.id) for each in _free(node)]
        named = {each.attr for each in ast.walk(node) if isinstance(each, ast.Attribute)}
        self._new_attributes += sorted(named - self._attributes)
        self._attributes |= named
        for _, dotted in _imports(node):
            module, _, member = dotted.partition(".")
            if (sibling := f"{module}.py") not in self.texts:
                continue
            if member:
                self._queue.append((sibling, member))
            elif sibling not in self._modules:
                self._modules.append(sibling)
                self._queue += [(sibling, each) for each in sorted(self._attributes)]

    def modules(self) -> Iterator[Use]:
        """The top-level modules that are imported, other than the submission's own."""
        for file, node in self.nodes:
            for line, dotted in ((alias.lineno, dotted) for alias, dotted in _imports(node)):
                if (module := dotted.partition(".")[0]) and f"{module}.py" not in self.texts:
                    yield Use(module, file, line)

    def uses(self) -> Iterator[Use]:
        for file in self.texts:
            nodes = [node for home, node in self.nodes if home == file]
            meanings, stars = _meanings(nodes)
            own = self._files[file].statements
            for node in nodes:
                free = set(_free(node))
                for each in ast.walk(node):
                    root, path = _dotted(each)
                    if root is None or not isinstance(root.ctx, ast.Load):
                        continue
                    bases = meanings.get(root.id, set())
                    if not bases and root in free and root.id not in own:
                        bases = {root.id, *(star + root.id for star in stars)}
                    yield from (Use(base + path, file, root.lineno) for base in sorted(bases))


@lru_cache(maxsize=16)
def reached(
    file: str,
    text: str,
    *names: str,
    siblings: tuple[tuple[str, bytes], ...] = (),
    members: frozenset[str] | None = None,
) -> Reach:
    """What `names` depend on. Given `members`, a class's methods count only once they are named."""
    texts = {file: text}
    for name, data in siblings:
        with suppress(Unreadable):
            texts[name] = source_of(name, data)
    reach = Reach(texts, members)
    for name in names:
        reach.follow(file, name)
    return reach


class _TopLevel:
    """A file's top-level statements, by the names that they define or fill in."""

    def __init__(self, name: str, text: str) -> None:
        self.statements: dict[str, list[Statement]] = {}
        with suppress(Unreadable):
            for each in statements_of(name, text):
                node = each.node
                if each.fault or (isinstance(node, ast.If) and _mentions(node.test, "__name__")):
                    continue
                targets = node.targets if isinstance(node, ast.Assign) else ()
                for key in each.defines | {free.id for at in targets for free in _free(at)}:
                    self.statements.setdefault(key, []).append(each)
        self.stars = [each.node for each in self.statements.get("*", [])][:_MOST_STARS]

    def makers(self, name: str) -> Iterator[ast.stmt]:
        """The statements that give `name` its final meaning. A replaced draft is not one."""
        found = False
        for statement in reversed(self.statements.get(name, [])):
            yield (node := statement.node)
            if name in statement.defines:
                found = True
                defined = isinstance(node, ast.FunctionDef | ast.ClassDef)
                if isinstance(node, _REPLACING) and (defined or not _mentions(node, name)):
                    return
        if not found and not hasattr(builtins, name):
            yield from self.stars


def _mentions(node: ast.AST, name: str) -> bool:
    return any(each.id == name for each in _free(node))


def _free(top: ast.AST) -> Iterator[ast.Name]:
    """The names that are read from the module's scope. Not recursive: a student picks the depth."""
    stack = [(top, frozenset[str]())]
    while stack:
        node, local = stack.pop()
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load) and node.id not in local:
            yield node
        inside = local | _bound_in(node) if isinstance(node, _SCOPES + COMPREHENSIONS) else local
        for child in ast.iter_child_nodes(node):
            # Defaults and annotations are worked out in the enclosing scope.
            stack.append((child, local if isinstance(child, ast.arguments) else inside))


def _bound_in(scope: ast.AST) -> set[str]:
    bound, shared = set[str](), set[str]()
    for each in ast.walk(scope):
        if isinstance(each, ast.Name) and isinstance(each.ctx, ast.Store):
            bound.add(each.id)
        elif isinstance(each, ast.arg):
            bound.add(each.arg)
        elif isinstance(each, ast.alias):
            bound.add(each.asname or each.name.partition(".")[0])
        elif isinstance(each, ast.FunctionDef | ast.ClassDef) and each is not scope:
            bound.add(each.name)
        elif isinstance(each, ast.Global):
            shared.update(each.names)
    return bound - shared


def _imports(node: ast.AST) -> Iterator[tuple[ast.alias, str]]:
    """Each imported name, with the dotted name of what it stands for."""
    for each in ast.walk(node):
        if isinstance(each, ast.ImportFrom):
            yield from ((alias, f"{each.module or ''}.{alias.name}") for alias in each.names)
        elif isinstance(each, ast.Import):
            for alias in each.names:
                yield alias, alias.name if alias.asname else alias.name.partition(".")[0]


def _dotted(node: ast.AST) -> tuple[ast.Name | None, str]:
    """For `a.b.c`, the name `a` and ".b.c"."""
    path = ""
    while isinstance(node, ast.Attribute):
        path = f".{node.attr}{path}"
        node = node.value
    return node if isinstance(node, ast.Name) else None, path


def _meanings(nodes: Sequence[ast.AST]) -> tuple[dict[str, set[str]], list[str]]:
    """What names stand for by import or by `la = np.linalg`, and the prefixes of star imports."""
    meanings: dict[str, set[str]] = {}
    for alias, dotted in (pair for node in nodes for pair in _imports(node)):
        meanings.setdefault(alias.asname or alias.name.partition(".")[0], set()).add(dotted)
    for each in (inner for node in nodes for inner in ast.walk(node)):
        if isinstance(each, ast.Assign) and isinstance(target := each.targets[0], ast.Name):
            root, path = _dotted(each.value)
            if root and root.id in meanings:
                meanings.setdefault(target.id, {base + path for base in meanings[root.id]})
    return meanings, [
        star.removesuffix("*") for star in sorted(meanings.pop("*", ()))[:_MOST_STARS]
    ]
