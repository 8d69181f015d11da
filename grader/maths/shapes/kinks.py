"""Where a shaped formula changes its form, and whether samples have met each form."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Mapping
from functools import lru_cache
from itertools import combinations
from typing import NamedTuple

from grader.maths.formulas.core import lowered
from grader.maths.formulas.kinks import JUMPS, guards, smooth_forms
from grader.maths.formulas.rational import in_atoms, is_rational, quotient
from grader.maths.formulas.tree import Node, free_names, nodes, substitute
from grader.maths.shapes.measures import STRUCTURAL, entrywise_top

_KINKED = JUMPS | {"max", "min", "abs"}


class Kink(NamedTuple):
    """A formula whose sign settles the form of an entry."""

    # In the names of its group's leaves.
    template: Node
    # With the leaves in place.
    guard: Node
    leaves: frozenset[Node]
    # Equal for kinks that are in the same place, such as those of `u > v` and `2v - 2u > 0`.
    place: Hashable


class KinkSigns(NamedTuple):
    """The signs of a group's kinks at one entry of one sample."""

    group: Node
    signs: tuple[int | None, ...]


@lru_cache(maxsize=2048)
def groups_in(tree: Node) -> tuple[Node, ...]:
    """The top of each largest part of the tree that acts entry by entry."""
    tops = [tree, *(arg for node in nodes(tree) if node.op in STRUCTURAL for arg in node.args)]
    return tuple(dict.fromkeys(top for top in tops if top.args and top.op not in STRUCTURAL))


@lru_cache(maxsize=4096)
def kinks_of(group: Node) -> tuple[Kink, ...]:
    written, values = entrywise_top(group)
    kinked = (node for node in nodes(lowered(written)) if node.op in _KINKED)
    kinks: dict[Hashable, Kink] = {}
    for guard in dict.fromkeys(guard for node in kinked for guard in guards(node)):
        forms = [form for form in smooth_forms(guard) if free_names(form)]
        # A guard such as relu(u) changes its sign only at the kink inside it.
        if not forms or any(_place(form, values) not in kinks for form in forms):
            place, used = _place(guard, values), frozenset(values[n] for n in free_names(guard))
            kinks.setdefault(place, Kink(guard, substitute(guard, values), used, place))
    return tuple(kinks.values())


def _place(guard: Node, values: Mapping[str, Node]) -> Hashable:
    found = quotient(guard)
    if found is None or not found.bottom.is_constant() or found.top.is_zero():
        return substitute(guard, values)
    polynomial = in_atoms(found.top.primitive()[1], [substitute(a, values) for a in found.atoms])
    terms = [(frozenset(Counter(term).items()), value) for term, value in polynomial]
    return frozenset(frozenset((term, sign * value) for term, value in terms) for sign in (1, -1))


@lru_cache(maxsize=2048)
def kinks_in(tree: Node) -> frozenset[Kink]:
    found = {kink._replace(template=kink.guard) for g in groups_in(tree) for kink in kinks_of(g)}
    maxima = (node for node in nodes(tree) if node.op == "largest")
    return frozenset(found | {Kink(node, node, frozenset(node.args), node) for node in maxima})


@lru_cache(maxsize=2048)
def has_edges(tree: Node) -> bool:
    """Whether it changes its form where `Coverage` cannot see: at a domain's end, or a maximum."""
    if any(node.op == "largest" for node in nodes(tree)):
        return True
    templates = (lowered(entrywise_top(group).template) for group in groups_in(tree))
    steps = (node for template in templates for node in nodes(template))
    return any(
        node.op in ("ln", "pow") and not is_rational(node) and guards(node) for node in steps
    )


class Coverage:
    """What the samples so far have met."""

    def __init__(self, cases: Iterable[KinkSigns]) -> None:
        self._cases: dict[Node, set[tuple[int | None, ...]]] = defaultdict(set)
        self._signs: dict[Node, set[int | None]] = defaultdict(set)
        for group, signs in cases:
            self._cases[group].add(signs)
            for kink, sign in zip(kinks_of(group), signs, strict=True):
                self._signs[kink.guard].add(sign)

    def crossed(self, kink: Kink) -> bool:
        return kink.guard.op == "largest" or len(self._signs[kink.guard] - {None}) > 1

    def every_case(self) -> bool:
        return all(
            len({signs for signs in cases if None not in signs and 0 not in signs})
            == 2 ** len(kinks_of(group))
            for group, cases in self._cases.items()
        )

    def every_pair(self) -> bool:
        """Whether kinks in unrelated values, which no one line meets together, were both ways."""
        for group, cases in self._cases.items():
            for (i, one), (j, other) in combinations(enumerate(kinks_of(group)), 2):
                pairs = {(signs[i], signs[j]) for signs in cases}
                unrelated = one.leaves.isdisjoint(other.leaves)
                if unrelated and self.crossed(one) and self.crossed(other) and len(pairs) < 4:
                    return False
        return True
