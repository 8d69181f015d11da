"""Keys that read well, but almost surely do not mean what their author did."""

from functools import lru_cache
from typing import NamedTuple

from grader.core.wording import in_words
from grader.maths.formulas.domains import Space
from grader.maths.formulas.tree import ONE, Node, branches, free_names, named, nodes, rebuild


class Pitfall(NamedTuple):
    # For the author.
    message: str
    # The statuses that such a key cannot be trusted to give.
    unsafe: tuple[str, ...]


@lru_cache(maxsize=1024)
def pitfall_in(key: Node, space: Space, declared: tuple[str, ...]) -> Pitfall | None:
    """`declared` is the variables that the author listed."""
    domains = dict(space)
    # A key may say where it has no value, since no answer is compared there anyway.
    pieces = (piece for node in nodes(key) if node.op == "cases" for piece in branches(node))
    holes = {when for value, when in pieces if value.op == "undefined" and when.op == "=="}
    for node in nodes(key):
        if node.op == "pow" and node.args[1] == named("T") and "T" in domains.keys() - declared:
            message = (
                "This key raises to the power T, but every name in it is a single number, so T is "
                "no transpose. If T is a number, list it under 'variables'."
            )
            return Pitfall(message, ("correct", "incorrect"))
        if node.op in ("==", "!=") and node not in holes:
            tested = free_names(rebuild(node, _without_steps)) & domains.keys()
            if real := sorted(name for name in tested if not domains[name].discrete):
                message = (
                    f"This key tests {in_words(real, 'and')} for equality, but answers are not "
                    "compared at single values of a real variable. Under 'variables', give each "
                    "the domain integer or a set such as {0, 1}, or else drop that case."
                )
                return Pitfall(message, ("correct",))
    return None


def _without_steps(node: Node) -> Node:
    """A step function keeps one value over a whole region, so it can be tested."""
    return ONE if node.op in ("floor", "ceil", "sign", "step") else node
