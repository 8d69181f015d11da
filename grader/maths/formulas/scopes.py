"""Reads an author's formulas together, and puts one variant's values into them."""

import re
from collections.abc import Mapping, Set
from functools import lru_cache
from typing import Any, NamedTuple

from grader.core.errors import Unreadable
from grader.core.wording import counted
from grader.maths.exact import to_fraction
from grader.maths.formulas.calls import OUTER
from grader.maths.formulas.domains import (
    MAX_SIZE,
    REAL,
    SCALAR,
    Shape,
    Shapes,
    Space,
    check_sizes,
    shapes_in,
)
from grader.maths.formulas.functions import FUNCTIONS, SPELLINGS
from grader.maths.formulas.names import Vocabulary, is_function, plain, split, without_steps
from grader.maths.formulas.parser import parse
from grader.maths.formulas.sizes import check_size
from grader.maths.formulas.tokens import words_in
from grader.maths.formulas.tree import Node, free_names, named, number, rebuild, substitute
from grader.maths.formulas.values import Formula

# Each defined name with its formula, in order. The key is the last, and has no name.
Sources = tuple[tuple[str, str], ...]
# Outside names that stand for a formula, that name a function, or that hold an array.
Formulas = tuple[tuple[str, Formula | str | Shape], ...]
# Tells a param from the definition that takes its name, as in `define: {a: a}`.
_SHADOWED = "'"
_NOT_CALLED = r"(?!\s*(?:\^\{?\d\}?|[²³])?\s*(?:\\left)?\()"


class BadSource(Exception):
    """One of the author's formulas cannot be used. `name` is its name among the sources."""

    def __init__(self, name: str, message: str) -> None:
        super().__init__(message)
        self.name = name


class Scope(NamedTuple):
    """A part's formulas, with params still as names. Nothing in it differs between students."""

    space: Space
    # The key as written, and with its definitions put in.
    written: Node
    key: Node
    defines: Mapping[str, Node]
    # The outside names that these use.
    params: frozenset[str]
    # Of the variables, the definitions and the params. Empty for a scalar part.
    shapes: Shapes = ()


@lru_cache(maxsize=1024)
def mentions(sources: Sources, declared: tuple[str, ...]) -> frozenset[str]:
    """Every name in the sources that could be a param or an earlier part.

    Without knowing those, `az` may be one name or two, so all three are included.
    """
    found: set[str] = set()
    for name, text in sources:
        for word in set(words_in(text)):
            # A param may be called sigma or step, and an earlier part may be called tanh.
            if is_function(word) and not re.search(rf"{word}(?![a-z]){_NOT_CALLED}", text):
                continue
            if pieces := split(word, Vocabulary(declared, open=True), False):
                names = {piece.text for piece in pieces if piece.kind == "name"}
                whole = len(pieces) > 1 or pieces[0].kind == "function"
            else:
                names, whole = set(word) if len(word) <= 4 else set(), True
            names = (names | {word} if whole else names) - set(declared)
            spelt = set(map(plain, names))
            found |= names | spelt | {re.sub(r"(?<=\D)(?=\d+$)", "_", one) for one in spelt}
        declared = (*declared, name)
    return frozenset(found)


@lru_cache(maxsize=1024)
def read_scope(
    sources: Sources,
    declared: Space,
    infer: bool,
    outer: frozenset[str],
    formulas: Formulas,
    complex: bool = False,
) -> Scope:
    """Raises `BadSource`. If `infer`, any other letter in the sources is a real variable."""
    space = dict(declared)
    given = {name: value for name, value in formulas if not isinstance(value, Shape)}
    for value in given.values():
        if isinstance(value, Formula):
            space = space | {name: domain for name, domain in value.space if name not in space}
    inserts = {name: value.tree for name, value in given.items() if isinstance(value, Formula)}
    defines = {"i": Node("i")} if complex else {}
    shapes = dict(shapes_in(tuple(space.items())))
    if shapes:
        infer = False
        shapes |= {n: one for n, one in formulas if isinstance(one, Shape) and n not in space}
        for name in inserts.keys() - space.keys():
            shapes = _with_shape(shapes, name, inserts[name])
    for name, text in sources:
        vocabulary = Vocabulary(
            (*space, *defines), dependent(defines, space.keys()), outer, frozenset(given), infer
        )._replace(complex=complex, shapes=tuple(shapes.items()))
        if shapes:
            # Shapes are checked while parsing, so a function must be known by then.
            aliases = tuple((n, value) for n, value in given.items() if isinstance(value, str))
            vocabulary = vocabulary._replace(functions=frozenset(), aliases=aliases)
        try:
            check_sizes(tuple(space.items()))
            if infer:
                new = letters_in(text, vocabulary) - {*vocabulary.names}
                spellings = {plain(n): n for n in sorted(new) if n.partition("[")[0] not in outer}
                space |= dict.fromkeys(spellings.values(), REAL)
                vocabulary = vocabulary._replace(names=(*space, *defines), open=False)
            written = parse(text, vocabulary).tree
            if given:
                written = rebuild(written, lambda node: _called(node, given))
                written = substitute(written, {n: inserts[n] for n in inserts.keys() - defines})
            key = substitute(written, defines)
            check_size(key)
            shapes = _with_shape(shapes, name, key) if shapes else shapes
        except Unreadable as error:
            raise BadSource(name, str(error)) from None
        if name in space:
            raise BadSource(name, f"'{name}' is a variable, so it cannot be defined as well.")
        if name:
            defines[name] = substitute(key, {name: named(name + _SHADOWED)})
    used = frozenset().union(*map(free_names, (key, *defines.values())))
    inferred = sorted(space.keys() - dict(declared))
    ordered = (*declared, *((name, space[name]) for name in inferred))
    if shapes:
        ordered = tuple(space.items())
    return Scope(ordered, written, key, defines, used - space.keys(), tuple(shapes.items()))


def letters_in(text: str, vocabulary: Vocabulary) -> frozenset[str]:
    """The names in an author's formula. Raises `Unreadable`."""
    # The text as written is read first, so that an error has its true column.
    names = free_names(parse(text, vocabulary).tree)
    return names & free_names(parse(without_steps(text), vocabulary).tree)


def _with_shape(shapes: dict[str, Shape], name: str, tree: Node) -> dict[str, Shape]:
    from grader.maths.shapes.measures import OPEN_SIZE, Measure, is_open

    if is_open(tree):
        raise Unreadable(f"{OPEN_SIZE}.")
    shape = Measure(tuple(shapes.items()))(tree)
    if not name or shape == SCALAR:
        return shapes
    return shapes | {name: shape} | ({name + _SHADOWED: shapes[name]} if name in shapes else {})


def dependent(defines: Mapping[str, Node], variables: Set[str]) -> tuple[str, ...]:
    return tuple(name for name, tree in defines.items() if free_names(tree) & variables)


def _called(node: Node, given: Mapping[str, Formula | str]) -> Node:
    if not node.op.startswith(OUTER):
        return node
    name = node.op.removeprefix(OUTER)
    function = given[name]
    if isinstance(function, str):
        if function not in FUNCTIONS:
            raise Unreadable(f"'{name}' stands for '{function}', which typed maths does not have.")
        fewest, most = FUNCTIONS[function].takes
        result = Node(function, node.args)
    else:
        variables = [variable for variable, _ in function.space]
        fewest = most = len(variables)
        result = substitute(function.tree, dict(zip(variables, node.args, strict=False)))
    if not fewest <= len(node.args) <= most:
        raise Unreadable(f"'{name}' takes {counted(fewest, 'argument')}.")
    return result


def as_formula(value: object) -> Formula | str | Shape | None:
    """An outside value that is not a number: a formula, a function's name, or an array's shape."""
    if isinstance(value, list | tuple) and value:
        return Shape(
            str(len(value)), str(len(value[0]) if isinstance(value[0], list | tuple) else 1)
        )
    if isinstance(value, Formula):
        return value
    if callable(value):
        # A param that names a reference function is text that can be called.
        name = value if isinstance(value, str) else getattr(value, "__name__", "a Python function")
        return SPELLINGS.get(name, str(name))
    if not isinstance(value, str):
        return None
    if is_function(value):
        return SPELLINGS[plain(value).lower()]
    try:
        tree = parse(value, Vocabulary(open=True)).tree
    except Unreadable:
        return None
    return Formula(tree, tuple((name, REAL) for name in sorted(free_names(tree))), lambda: tree)


def param_values(scope: Scope, names: Mapping[str, Any]) -> dict[str, Node]:
    """Raises `BadSource` for a param that is not a number."""
    values = {}
    for param in sorted(scope.params):
        name, _, index = param.removesuffix(_SHADOWED).partition("[")
        try:
            value = names[name][int(index[:-1])] if index else names[name]
            values[param] = (
                _literal(value) if param in dict(scope.shapes) else number(to_fraction(value))
            )
        except (ValueError, TypeError, LookupError):
            raise BadSource("", f"'{param}' is not a number, so a formula cannot use it.") from None
    return values


def _literal(array: Any) -> Node:
    rows = [row if isinstance(row, list | tuple) else [row] for row in array]
    if len(set(map(len, rows))) > 1 or max(len(rows), len(rows[0])) > MAX_SIZE:
        raise BadSource(
            "",
            f"An array in a formula has up to {MAX_SIZE} rows, all of one length up to {MAX_SIZE}.",
        )
    entries = (number(to_fraction(entry)) for row in rows for entry in row)
    return Node("literal", (number(len(rows)), number(len(rows[0])), *entries))
