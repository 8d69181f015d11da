"""The names that an author requires or forbids in an answer."""

from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from grader.core.wording import in_words
from grader.maths.formulas.functions import FUNCTIONS, SPELLINGS
from grader.maths.formulas.names import ARRAY_FUNCTIONS, plain
from grader.maths.formulas.tree import (
    E,
    Node,
    abbreviated,
    free_names,
    nodes,
    rebuild,
    substitute,
)


class BrokenRule(NamedTuple):
    code: str
    advice: str


class Rules(NamedTuple):
    require: tuple[str, ...] = ()
    forbid: tuple[str, ...] = ()

    def instructions(self) -> Iterator[str]:
        if self.require:
            yield f"It must use {in_words(self.require, 'and')}."
        if self.forbid:
            yield f"It must not use {in_words(self.forbid, 'or')}."

    def broken_by(self, tree: Node) -> BrokenRule | None:
        if not self.require and not self.forbid:
            return None
        used = {node.name or node.op for node in nodes(tree)}
        if any(node.op == "pow" and node.args[0] == E for node in nodes(tree)):
            used.add("exp")
        if found := [name for name in self.forbid if name in used]:
            return BrokenRule("forbidden-name", f"Write it without {in_words(found, 'or')}.")
        if missing := [name for name in self.require if name not in used]:
            return BrokenRule("missing-name", f"Write it in terms of {in_words(missing, 'and')}.")
        return None


def rule_name(word: str, names: Iterable[str]) -> str | None:
    """The variable, definition, function or constant that a rule names, by its own name."""
    known = {plain(name): name for name in names} | {name: name for name in names}
    spelt = plain(word)
    if found := known.get(word) or known.get(spelt):
        return found
    if (array := ARRAY_FUNCTIONS.get(spelt.lower())) in ("softmax", "trace", "det", "diag", "inv"):
        return "inverse" if array == "inv" else array
    function = SPELLINGS.get(spelt.lower())
    return function if function in FUNCTIONS else {"e": "exp", "pi": "pi"}.get(spelt)


def rewritings(tree: Node, defines: Mapping[str, Node], rules: Rules) -> Iterator[Node]:
    """Forms of the tree that might keep the rules, the cheapest first. Some may be unequal."""
    from grader.maths.formulas.calculus import derivative
    from grader.maths.formulas.core import filled, lowered, template

    def unfold(node: Node) -> Node:
        meaning = node.op in rules.forbid and node.op in FUNCTIONS and FUNCTIONS[node.op].meaning
        return rebuild(filled(template(meaning), node.args), unfold) if meaning else node

    tree = substitute(tree, defines)
    allowed = {name: value for name, value in defines.items() if name not in rules.forbid}
    wanted = {name: allowed[name] for name in rules.require if name in allowed}
    for chosen in (wanted, allowed):
        names = {derivative(value, ()): Node("name", name=name) for name, value in chosen.items()}
        yield rebuild(abbreviated(derivative(tree, ()), names), unfold)
    from grader.maths.formulas.native import eliminated

    for name, value in (wanted or allowed).items():
        for variable in sorted(free_names(value) - set(rules.require)):
            yield from eliminated(lowered(tree), variable, name, lowered(value))
