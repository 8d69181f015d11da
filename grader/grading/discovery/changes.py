"""Small changes to a key that is written in Python, the likeliest first."""

import ast
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

_OPPOSITES = {ast.Add: "-", ast.Sub: "+", ast.Mult: "/", ast.Div: "*", ast.Pow: "*"}
_ALIKE = (
    ("log", "log2", "log10", "exp"),
    ("sin", "cos", "tan", "tanh"),
    ("min", "max", "sum"),
    ("floor", "ceil", "round"),
    ("comb", "perm"),
)
_DEEPEST, _LONGEST = 2, 400


class KeyChange(NamedTuple):
    # The changed key, and a clause that says how it differs.
    answer: str
    how: str


class Replacements(NamedTuple):
    # The names that the student was given or has worked out.
    values: Sequence[str]
    lets: Mapping[str, str]
    # The reference's functions.
    functions: Mapping[str, ast.FunctionDef]


def python_changes(key: str, scope: Replacements) -> Iterator[KeyChange]:
    """Then the same within each `let` and one-line reference function that the key uses."""
    sources = [tidy(key)]
    for depth in range(_DEEPEST + 1):
        deeper = []
        for source in sources:
            tree = ast.parse(source, mode="eval").body
            yield from _changes(source, tree, scope)
            if not depth:
                yield from _of_the_whole(source)
            deeper += [text for text in _opened(source, tree, scope) if len(text) < _LONGEST]
        sources = list(dict.fromkeys(map(tidy, deeper)))


def tidy(source: str) -> str:
    """On one line, without needless brackets."""
    return ast.unparse(ast.parse(f"({source}\n)", mode="eval"))


def _of_the_whole(key: str) -> Iterator[KeyChange]:
    yield KeyChange(f"2 * ({key})", "the result is doubled")
    yield KeyChange(f"({key}) / 2", "the result is halved")
    yield KeyChange(f"1 / ({key})", "the result is inverted")
    yield KeyChange(f"1 - ({key})", "the result is taken from 1")
    yield KeyChange(f"({key}) ** 2", "the result is squared")
    yield KeyChange(f"sqrt({key})", "a square root is taken of the result")


def _changes(source: str, tree: ast.expr, scope: Replacements) -> Iterator[KeyChange]:
    nodes = [node for node in ast.walk(tree) if isinstance(node, ast.expr)]
    for node in nodes:
        for text, how in _in_place_of(node, source, scope):
            yield KeyChange(_spliced(source, {node: text}), how)
    uses = [n for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Load)]
    called = {node.func for node in nodes if isinstance(node, ast.Call)}
    uses = [node for node in uses if node not in called]
    names = list(dict.fromkeys(node.id for node in uses))
    for at, one in enumerate(names):
        for other in names[at + 1 :]:
            swap = {one: other, other: one}
            edits: dict[ast.expr, str] = {node: swap[node.id] for node in uses if node.id in swap}
            yield KeyChange(_spliced(source, edits), f"{one} and {other} are swapped")
    for node in uses:
        yield KeyChange(_spliced(source, {node: f"-{node.id}"}), f"{node.id} has the wrong sign")
        yield KeyChange(_spliced(source, {node: "0"}), f"{node.id} is left out")
    for node in uses:
        for other in (name for name in scope.values if name != node.id):
            yield KeyChange(_spliced(source, {node: other}), f"{other} is used for {node.id}")


def _in_place_of(node: ast.expr, source: str, scope: Replacements) -> Iterator[tuple[str, str]]:
    if isinstance(node, ast.BinOp) and type(node.op) in _OPPOSITES:
        left, right = _text(source, node.left), _text(source, node.right)
        adds, power = isinstance(node.op, ast.Add | ast.Sub), isinstance(node.op, ast.Pow)
        noun = "term" if adds else "power" if power else "factor"
        yield left, f"the {noun} {right} is dropped"
        if not power:
            start = {ast.Sub: "-", ast.Div: "1 / "}.get(type(node.op), "")
            yield f"{start}({right})", f"the {noun} {left} is dropped"
        sign = _OPPOSITES[type(node.op)]
        yield f"({left}) {sign} ({right})", f"the operator before {right} is changed to '{sign}'"
        if isinstance(node.op, ast.Sub | ast.Div):
            own = "-" if adds else "/"
            yield f"({right}) {own} ({left})", f"{_text(source, node)} is the wrong way round"
        if isinstance(node.op, ast.Div):
            for step in "-+":
                yield f"({left}) / (({right}) {step} 1)", f"the divisor {right} is off by one"
    elif isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.USub):
        yield _text(source, node.operand), f"the sign of {_text(source, node)} is dropped"
    elif isinstance(node, ast.Call) and node.args:
        name = _text(source, node.func)
        yield _text(source, node.args[0]), f"{name} is left out"
        given: list[ast.expr | ast.keyword] = [*node.args, *node.keywords]
        arguments = ", ".join(_text(source, each) for each in given)
        for other in _like(name.removeprefix("math."), len(node.args), scope):
            yield f"{other}({arguments})", f"{other} is used for {name}"
    elif isinstance(node, ast.List) and len(node.elts) > 1:
        items = [_text(source, each) for each in node.elts]
        for at, item in enumerate(items):
            yield f"[{', '.join(items[:at] + items[at + 1 :])}]", f"{item} is left out"


def _like(name: str, count: int, scope: Replacements) -> Iterator[str]:
    for group in (group for group in _ALIKE if name in group):
        yield from (other for other in group if other != name)
    for other, function in scope.functions.items():
        most = len(function.args.args)
        if other != name and most - len(function.args.defaults) <= count <= most:
            yield other


def _opened(source: str, tree: ast.expr, scope: Replacements) -> Iterator[str]:
    """The source with one name or call replaced by its definition."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load) and node.id in scope.lets:
            yield _spliced(source, {node: tidy(scope.lets[node.id])})
        elif isinstance(node, ast.Call) and not node.keywords:
            function = scope.functions.get(_text(source, node.func))
            if function and (body := _body(function, [_text(source, a) for a in node.args])):
                yield _spliced(source, {node: body})


def _body(function: ast.FunctionDef, arguments: Sequence[str]) -> str:
    *before, statement = function.body
    names = [argument.arg for argument in function.args.args]
    if len(before) > bool(ast.get_docstring(function)) or len(names) != len(arguments):
        return ""
    if not isinstance(statement, ast.Return) or not statement.value:
        return ""
    body, given = ast.unparse(statement.value), dict(zip(names, arguments, strict=True))
    uses = [n for n in ast.walk(ast.parse(body)) if isinstance(n, ast.Name) and n.id in given]
    if any(isinstance(node.ctx, ast.Store) for node in uses):
        return ""
    return _spliced(body, {node: given[node.id] for node in uses})


def _text(source: str, node: ast.expr | ast.keyword) -> str:
    return source.encode()[node.col_offset : node.end_col_offset].decode()


def _spliced(source: str, edits: Mapping[ast.expr, str]) -> str:
    """Editing the one line of text is far quicker than copying its tree."""
    data = source.encode()
    for node in sorted(edits, key=lambda node: -node.col_offset):
        data = data[: node.col_offset] + f"({edits[node]})".encode() + data[node.end_col_offset :]
    return data.decode()
