"""Decides whether two statements have the same real solutions."""

from collections.abc import Hashable, Iterator, Mapping
from functools import lru_cache
from typing import NamedTuple

from grader.core.errors import Unreadable
from grader.maths.formulas.budget import Budget, Exhausted
from grader.maths.formulas.core import lowered
from grader.maths.formulas.domains import Space
from grader.maths.formulas.enclosures import Unsure
from grader.maths.formulas.equivalence import WORK, decide
from grader.maths.formulas.evaluation import Undefined, cost
from grader.maths.formulas.kinks import guards, is_positive
from grader.maths.formulas.rational import factored, is_rational
from grader.maths.formulas.tree import COMPARISONS, Node, call, free_names, nodes
from grader.maths.solutions.cells import Cell, Cells
from grader.maths.solutions.constants import PRECISIONS, sign_at, value_of
from grader.maths.solutions.periods import WAVES, repeats, spelt_out, stretch_for
from grader.maths.solutions.statements import has_whole

# Steps that have a value wherever their arguments do.
_TOTAL = frozenset({"name", "pi", "exp", "sin", "cos", "atan", "erf", "abs", "max", "min"})


class Difference(NamedTuple):
    # A point that solves only the answer, and one that solves only the key.
    extra: Cell | None = None
    missing: Cell | None = None
    # No other kind of difference can have been overlooked.
    complete: bool = True
    # Some edges were curves that only a spread of lines was laid across.
    sampled: bool = False

    @property
    def same(self) -> bool:
        return self.complete and not self.extra and not self.missing


def solves(statement: Node, point: Mapping[str, Node]) -> bool:
    """A comparison is false where a side has no value. It is lowered. Raises `Unsure`."""
    if has_whole(statement):
        raise Unsure
    if statement.op in ("and", "or"):
        return (all if statement.op == "and" else any)(solves(a, point) for a in statement.args)
    try:
        return bool(sign_at(statement, point))
    except Undefined:
        return False


@lru_cache(maxsize=1024)
def difference(
    answer: Node, key: Node, space: Space, unknown: str = "", work: int = WORK
) -> Difference:
    """With an `unknown`, the other variables are parameters, whose special values do not count."""
    answer, key = lowered(answer), lowered(key)
    if _outline(answer) == _outline(key):
        return Difference()
    if _is_same_wave(answer, key, space):
        return Difference(sampled=True)
    used = free_names(answer) | free_names(key)
    space = tuple(sorted((one for one in space if one[0] in used), key=lambda v: v[0] == unknown))
    cells = Cells(Budget(work), unknown if unknown in used else "")
    if len(space) != 1 or not (repeats(answer) or repeats(key)):
        return _by_cells(answer, key, space, cells)
    ((name, domain),) = space
    whole = answer, key
    try:
        stretch = stretch_for((answer, key), name, domain)
        answer, key = (spelt_out(side, name, stretch.domain) for side in (answer, key))
    except (Exhausted, Unsure, Undefined, Unreadable):
        return Difference(complete=False)
    found = _by_cells(answer, key, ((name, stretch.domain),), cells)
    if stretch.complete or found.extra or found.missing:
        return found._replace(complete=found.complete and stretch.complete)
    # What does not repeat may have a solution far outside the stretch.
    if any(map(has_whole, whole)):
        return Difference(complete=False)
    return _by_cells(*whole, space, Cells(Budget(work)))


def _by_cells(answer: Node, key: Node, space: Space, cells: Cells) -> Difference:
    found: dict[bool, Cell] = {}
    complete, solvable = True, False
    try:
        for cell in _walks(cells, (*guards(key, True), *guards(answer, True)), space):
            cells.budget.spend(cost(answer, PRECISIONS[0]) + cost(key, PRECISIONS[0]))
            try:
                mine, right = solves(answer, cell.point), solves(key, cell.point)
            except Unsure:
                complete = False
                continue
            solvable |= right
            if mine == right:
                continue
            if all(d.holds(value_of(cell.point[name])) for name, d in space if d.integer):
                found[mine] = min(found.get(mine, cell), cell, key=_complexity)
            elif len(space) > 1:
                # Whole points may lie anywhere in a piece of two or more dimensions.
                complete = False
            if len(found) == 2 and len(space) > 1:
                break
    except (Exhausted, Unsure, Undefined):
        complete = False
    if not cells.exact and (not solvable or _is_system(answer) or _is_system(key)):
        # Lines miss the single points in which such curves meet.
        complete = False
    return Difference(found.get(True), found.get(False), complete and cells.solved, not cells.exact)


def _walks(cells: Cells, edges: tuple[Node, ...], space: Space) -> Iterator[Cell]:
    edges = tuple(dict.fromkeys(edges))
    yield from cells.walk(edges, space, Cell({}))
    for turn in range(1, len(space)) if not (cells.exact or cells.unknown) else ():
        # One direction in which every line is solved is enough.
        solved, cells.solved = cells.solved, True
        yield from cells.walk(edges, space[turn:] + space[:turn], Cell({}))
        cells.solved |= solved


def _is_same_wave(answer: Node, key: Node, space: Space) -> bool:
    """Waves have too many zeros to list, so the formulas that they compare with 0 must agree."""
    both = (*nodes(answer), *nodes(key))
    if answer.op != key.op or key.op not in COMPARISONS or not any(n.op in WAVES for n in both):
        return False
    mine, right = answer.args[0], key.args[0]
    if has_whole(mine) or has_whole(right):
        return False
    if guards(mine) or guards(right) or _all_gaps(mine) != _all_gaps(right):
        return False
    sides = [mine, call("neg", mine)] if key.op in ("==", "!=") else [mine]
    return any(decide(side, right, space).equal for side in sides)


def _complexity(cell: Cell) -> int:
    values = cell.point.values()
    return sum(abs(at.ratio[0]) + 3 * at.ratio[1] if at.op == "number" else 10**9 for at in values)


def _is_system(statement: Node) -> bool:
    joints = (node for node in nodes(statement) if node.op == "and")
    return any(sum(one.op == "==" for one in nodes(joint)) > 1 for joint in joints)


@lru_cache(maxsize=1024)
def _outline(statement: Node) -> Hashable:
    """Equal for statements that differ only by rearranging and scaling each comparison."""
    op = statement.op
    if op in ("and", "or"):
        return op, frozenset(map(_outline, statement.args))
    if op not in COMPARISONS or not free_names(statement):
        return statement
    if (found := factored(statement.args[0])) is None:
        return statement
    gaps = _all_gaps(statement.args[0])
    if op in ("==", "!="):
        return op, bool(found.lead), frozenset(factor for factor, _ in found.factors), gaps
    return op, found.lead, frozenset((factor, power % 2) for factor, power in found.factors), gaps


def _all_gaps(tree: Node) -> frozenset[Hashable]:
    return frozenset(gap for node in nodes(tree) for gap in _gaps(node))


def _gaps(node: Node) -> list[Hashable]:
    """What tells where this one step has no value."""
    if not is_rational(node):
        return [] if node.op in _TOTAL else [node]
    if node.op != "inv" and not (node.op == "pow" and node.args[1].ratio[0] < 0):
        return []
    if is_positive(node.args[0]):
        return []
    found = factored(node.args[0])
    return [factor for factor, _ in found.factors] if found and found.lead else [node]
