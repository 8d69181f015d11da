"""Finds where a formula changes its form: its kinks, jumps and the edges of its domain."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache
from heapq import heapify, heappop, heappush
from itertools import combinations, islice, pairwise, product

from grader.maths.formulas.budget import Budget
from grader.maths.formulas.domains import Point
from grader.maths.formulas.enclosures import (
    WHOLE_LINE,
    Evaluation,
    Interval,
    Undefined,
    Unsure,
    approximation,
    cost,
    enclose,
    sign_of,
)
from grader.maths.formulas.rational import is_rational, zeros_and_poles
from grader.maths.formulas.tree import (
    ONE,
    ZERO,
    Node,
    call,
    folded,
    free_names,
    minus,
    nodes,
    number,
    rebuild,
    substitute,
)

JUMPS = frozenset({">", ">=", "==", "!=", "floor"})
_MAX_FORMS = 32
_BITS = 96
_MAX_ROOTS = 8
_MAX_SPLITS = 120
_STEPS = [Fraction(step) for step in ("1/64", "1", "2", "4", "8", "32", "1024", "1e6", "1e12")]
_GRID = [*(-step for step in reversed(_STEPS)), Fraction(0), *_STEPS]


@lru_cache(maxsize=1024)
def guards(tree: Node, poles: bool = False) -> tuple[Node, ...]:
    """Formulas whose signs settle the form of a lowered tree.

    Poles do not part regions, since a formula has the same form on both sides of one.
    """
    found: list[Node] = []
    for node in nodes(tree):
        op, args = node.op, node.args
        if op in ("max", "min"):
            found += [b if a == ZERO else minus(a, b) for a, b in combinations(args, 2)]
        elif op == "floor":
            found += [minus(args[0], number(whole)) for whole in range(-2, 3)]
        elif op == "pow":
            found += args[:1] if not is_rational(node) or (poles and args[1].ratio[0] < 0) else ()
        elif op in JUMPS or op in ("abs", "ln", "factorial") or (op == "inv" and poles):
            found.append(args[0])
    return _factors(found)


@lru_cache(maxsize=1024)
def centres(tree: Node) -> tuple[Node, ...]:
    """Formulas at whose zeros a smooth but narrow bump could sit, as in exp(-(z - 50)^2)."""
    inside = [node.args[0] for node in nodes(tree) if node.op in ("exp", "erf")]
    bases = [node.args[0] for arg in inside for node in nodes(arg) if node.op == "pow"]
    return tuple(node for node in _factors(inside + bases) if _solvable(node))


def _factors(found: list[Node]) -> tuple[Node, ...]:
    """Solving each factor alone keeps the degree low."""
    factors: dict[Node, None] = {}
    seen = set()
    while found:
        node = found.pop()
        if node in seen or not free_names(node) or node.op == "exp":
            continue
        seen.add(node)
        if node.op in ("mul", "neg", "inv", "abs", "pow"):
            found += node.args[: 1 if node.op == "pow" else None]
        else:
            factors[node] = None
    return tuple(factors)


def cuts(guard: Node, name: str, point: Point, budget: Budget) -> list[Fraction]:
    """Where the guard may change sign as one variable moves away from the point.

    A cut too many costs a little time and nothing else.
    """
    if guard.op == "name":
        return [Fraction(0)]
    budget.spend(cost(guard, _BITS))
    others = {other: number(value) for other, value in point.items() if other != name}
    line = rebuild(substitute(guard, others), _constant)
    forms = _forms(line)
    found: list[Fraction] = []
    solved = len(forms) <= _MAX_FORMS
    for form in forms[:_MAX_FORMS]:
        roots, work = zeros_and_poles(form) if _solvable(form) else (None, 0)
        budget.spend(work + len(nodes(form)))
        found += roots or ()
        solved = solved and roots is not None
    if not solved:
        # Grid lines through the inner kinks and centres expose what is narrow or far out.
        inner = [node for node in (*guards(line), *centres(line)) if _solvable(node)]
        marks = [cut for node in inner[:8] for cut in cuts(node, name, point, budget)]
        found += _Search(line, name, budget).run(sorted({*_GRID, *marks}))
    return found


def _solvable(tree: Node) -> bool:
    return all(is_rational(n) or n.op == "name" or not free_names(n) for n in nodes(tree))


def _constant(node: Node) -> Node:
    """Puts a close fraction in place of a constant such as pi."""
    node = folded(node)
    if node.op in ("number", "name") or any(arg.op != "number" for arg in node.args):
        return node
    with suppress(Undefined, Unsure):
        return number(approximation(Evaluation({}, _BITS)(node)))
    return node


def _forms(tree: Node) -> list[Node]:
    """The smooth formulas that the tree takes in turn. It stops at one past the limit."""
    forms: dict[Node, list[Node]] = {}
    for node in nodes(tree):
        choices = [forms[arg] for arg in node.args]
        options: Iterator[Node]
        if node.op in ("max", "min", "cases"):
            options = (form for arg in choices[:: 1 + (node.op == "cases")] for form in arg)
        elif node.op == "abs":
            options = (side for form in choices[0] for side in (form, call("neg", form)))
        elif node.op in JUMPS and node.op != "floor":
            options = iter((ZERO, ONE))
        else:
            options = (Node(node.op, args) if args else node for args in product(*choices))
        forms[node] = list(islice(options, _MAX_FORMS + 1))
    # A constant that could not be worked out has no roots to offer.
    return [form for form in forms[tree] if not any(map(_unknown_constant, nodes(form)))]


def _unknown_constant(node: Node) -> bool:
    return not is_rational(node) and not free_names(node)


class _Search:
    """Bisects sign changes, and splits any other cell whose enclosure cannot rule a zero out."""

    def __init__(self, guard: Node, name: str, budget: Budget) -> None:
        self.guard, self.name, self.budget = guard, name, budget
        self.cost = cost(guard, _BITS) + 8

    def run(self, grid: list[Fraction]) -> list[Fraction]:
        if self.sign(WHOLE_LINE) is not None:
            return []
        signs = {x: self.sign_at(x) for x in grid}
        cells = [(0, abs(low + high), low, high) for low, high in pairwise(grid)]
        heapify(cells)
        roots = [x for x in grid if signs[x] == 0]
        changes = splits = 0
        while cells and changes < _MAX_ROOTS:
            depth, distance, low, high = heappop(cells)
            if signs[low] != signs[high]:
                if {signs[low], signs[high]}.isdisjoint((0, None)):
                    roots.append(self.bisect(low, high, signs[low]))
                    changes += 1
                    continue
            elif signs[low] is None:
                continue
            if splits < _MAX_SPLITS and self.sign((_point(low)[0], _point(high)[1])) is None:
                splits += 1
                middle = (low + high) / 2
                signs[middle] = self.sign_at(middle)
                roots += [middle] * (signs[middle] == 0 and 0 not in (signs[low], signs[high]))
                # A wide cell far out may hold many zeros, so the near ones go deep first.
                rank = depth + (1 if distance < 16 else 8)
                heappush(cells, (rank, distance, low, middle))
                heappush(cells, (rank, distance, middle, high))
        return roots

    def bisect(self, low: Fraction, high: Fraction, low_sign: int | None) -> Fraction:
        for _ in range(56):
            middle = (low + high) / 2
            low, high = (middle, high) if self.sign_at(middle) == low_sign else (low, middle)
        return high

    def sign_at(self, x: Fraction) -> int | None:
        return self.sign(_point(x))

    def sign(self, box: Interval) -> int | None:
        """2 where the guard is undefined, and None where its sign is not known."""
        self.budget.spend(self.cost)
        try:
            return sign_of(Evaluation({self.name: box}, _BITS)(self.guard))
        except Undefined:
            return 2
        except Unsure:
            return None


def _point(x: Fraction) -> Interval:
    return enclose(x.as_integer_ratio(), _BITS)
