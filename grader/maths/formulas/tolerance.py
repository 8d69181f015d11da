"""Answers whose decimals may each be a little off.

The decimals are solved for. The answer is right if the values that make it equal to the key are
all within the tolerance of those typed, so a tolerance never hides a wrong or a missing term.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import islice
from typing import NamedTuple

from flint import arb, arb_mat

from grader.core.errors import Unreadable
from grader.core.results import Verdict
from grader.maths.bits import WorkingBits
from grader.maths.formulas.budget import Budget, Exhausted
from grader.maths.formulas.complex_numbers import parts_of
from grader.maths.formulas.core import lowered
from grader.maths.formulas.domains import Point
from grader.maths.formulas.enclosures import Unsure, approximation, magnitude
from grader.maths.formulas.equivalence import WORK
from grader.maths.formulas.evaluation import FITTED_BITS, Evaluation, Undefined, balls_of, cost
from grader.maths.formulas.kinks import guards
from grader.maths.formulas.points import in_every_region, spread
from grader.maths.formulas.relations import Claim, Relation, Target
from grader.maths.formulas.tree import (
    COMPARISONS,
    Node,
    call,
    free_names,
    named,
    nodes,
    number,
    substitute,
)
from grader.maths.formulas.verdicts import ROUNDED

_BITS = 448
_NUDGE = arb(2) ** -150
# Keeps the equations solvable when two decimals do the same job, as in 1.41(x + 0.98)·1.01.
_DAMPING = arb(2) ** -180
_MAX_DECIMALS = 12
_MAX_ROUNDS = 12
_COARSE = "The shape is right, but a constant is not close enough. Check it, or give more digits."
_UNSETTLED = Verdict("review", "The grader could not settle this formula's decimals.", "undecided")


class Tolerant(Relation, frozen=True):
    inner: Relation
    margin: Fraction
    # The margin is a share of the true value.
    relative: bool

    def verdict(self, answer: Node, target: Target) -> Verdict:
        typed: dict[str, Fraction] = {}
        loose = _loosened(answer, target.pointed, typed)
        exact = self.inner.verdict(answer, target)
        if exact.code == "rounded-constant":
            # Its advice is to write constants exactly.
            exact = Verdict("incorrect", exact.feedback.removeprefix(ROUNDED).strip(), "differs")
        if not typed or exact.status != "incorrect":
            return exact
        if len(typed) > _MAX_DECIMALS:
            return _UNSETTLED
        if nearby := self._from_key(typed, target):
            values = {name: nearby.get(name, number(value)) for name, value in typed.items()}
            if (found := self.inner.verdict(substitute(loose, values), target)).earned:
                return _accepted(found)
        try:
            return self._by_fitting(loose, typed, target) or exact
        except (Exhausted, Unreadable):
            return _UNSETTLED

    def _allows(self, typed: Fraction, true: Fraction) -> bool:
        return abs(typed - true) <= self.margin * (abs(true) if self.relative else 1)

    def _from_key(self, typed: dict[str, Fraction], target: Target) -> dict[str, Node]:
        """The key's own constants, for the decimals that are near one."""
        known: dict[Node, Fraction] = {}
        for node in () if target.complex else nodes(target.key):
            with suppress(Undefined, Unsure):
                if not free_names(node):
                    known[node] = approximation(Evaluation({}, _BITS)(lowered(node)))
        return {
            name: node
            for name, value in typed.items()
            for node in known
            if self._allows(value, known[node])
        }

    def _by_fitting(
        self, loose: Node, typed: dict[str, Fraction], target: Target
    ) -> Verdict | None:
        """None if no values of the decimals make the answer right."""
        written = substitute(loose, {name: number(value) for name, value in typed.items()})
        claim = self.inner.restated(target.claim(written)._replace(answer=loose))
        fit = _Fit(claim, typed).run()
        if fit is None:
            return None
        values = {name: _leaf(value) for name, value in fit.values.items()}
        found = self.inner.verdict(substitute(loose, values), target)
        if found.status == "incorrect":
            # A decimal that only places a kink changes no value, so it was not solved for.
            edges = (node for node in nodes(loose) if node.op in COMPARISONS)
            placed = frozenset().union(*map(free_names, edges)) & typed.keys()
            return _UNSETTLED if placed else None
        if not all(self._allows(typed[name], true) for name, true in fit.values.items()):
            coarse = Verdict("incorrect", _COARSE, "rounded-constant", recognised=True)
            return coarse if fit.unique or self._is_far(fit, typed) else _UNSETTLED
        # In 1000.5x - 1000x, a small share of one decimal is a large share of the result.
        if self.relative and fit.first_error > 10 * len(typed) * self.margin:
            return _UNSETTLED
        return _accepted(found)

    def _is_far(self, fit: "_Solution", typed: dict[str, Fraction]) -> bool:
        """Whether sharing the error differently between the decimals could not be enough."""
        share = Fraction(1, len(typed))
        moves = ((typed[name], true) for name, true in fit.values.items())
        return not all(self._allows(true + (value - true) * share, true) for value, true in moves)


def _loosened(node: Node, pointed: frozenset[int], typed: dict[str, Fraction]) -> Node:
    """Puts a name of its own in the place of each decimal, and lists it in `typed`."""
    if node.op == "number" and node.value and (node.ratio[1] > 1 or node.value in pointed):
        name = f"~{len(typed)}"
        typed[name] = node.value
        return named(name)
    if node.op == "pow" and node.args[1].op == "number" and node.args[1].ratio[1] == 1:
        return Node("pow", (_loosened(node.args[0], pointed, typed), node.args[1]))
    args = tuple(_loosened(arg, pointed, typed) for arg in node.args)
    return Node(node.op, args) if args else node


def _accepted(verdict: Verdict) -> Verdict:
    return Verdict("correct", code="within-tolerance") if verdict.status == "correct" else verdict


def _leaf(value: Fraction) -> Node:
    simple = value.limit_denominator(10**6)
    if abs(simple - value) < Fraction(1, 2**FITTED_BITS):
        return number(simple)
    return call("fitted", number(value))


class _Solution(NamedTuple):
    values: dict[str, Fraction]
    # No other values nearby would do.
    unique: bool
    # The median relative error of the formula as it was typed.
    first_error: float


class _Constraint(NamedTuple):
    """One equation: the answer's tree must have this value at this point."""

    tree: Node
    point: dict[str, arb]
    wanted: arb


class _Fit:
    """Gauss–Newton steps. The result is only a proposal, which is then decided as any answer is."""

    def __init__(self, claim: Claim, typed: dict[str, Fraction]) -> None:
        self.typed = typed
        self.budget = Budget(2 * WORK)
        self.values = balls_of(typed, _BITS)
        self.rows = list(self._rows(claim))

    def _rows(self, claim: Claim) -> Iterator[_Constraint]:
        split: Callable[[Node], tuple[Node, ...]] = parts_of if claim.complex else lambda t: (t,)
        written = {name: number(value) for name, value in self.typed.items()}
        for answer, key in zip(split(claim.answer), split(claim.key), strict=True):
            answer, key = lowered(answer), lowered(key)
            yield from islice(self._usable(answer, key, spread(claim.space)), len(written) + 2)
            trees = (key, substitute(answer, written))
            if any(map(guards, trees)):
                regions = tuple(in_every_region(trees[:1], claim.space, self.budget))
                yield from islice(self._usable(answer, key, regions), 12)

    def _usable(self, answer: Node, key: Node, points: tuple[Point, ...]) -> Iterator[_Constraint]:
        for point in points:
            balls = balls_of(point, _BITS)
            with suppress(Undefined, Unsure):
                row = _Constraint(answer, balls, Evaluation(balls, _BITS)(key))
                if magnitude(self._error(row, self.values)) < 100:
                    yield row

    def _error(self, row: _Constraint, values: dict[str, arb]) -> arb:
        self.budget.spend(cost(row.tree, _BITS))
        with WorkingBits(_BITS):
            found = Evaluation(row.point | values, _BITS)(row.tree)
            return ((found - row.wanted) / (abs(row.wanted) + 2.0**-20)).mid()

    def run(self) -> _Solution | None:
        if not self.rows:
            return None
        with WorkingBits(_BITS), suppress(Undefined, Unsure, ZeroDivisionError):
            errors = [self._error(row, self.values) for row in self.rows]
            first = sorted(abs(float(error)) for error in errors)[(len(errors) - 1) // 2]
            for _ in range(_MAX_ROUNDS):
                before, unique = max(map(magnitude, errors)), self._step(errors)
                errors = [self._error(row, self.values) for row in self.rows]
                if (after := max(map(magnitude, errors))) < -FITTED_BITS - 30:
                    values = {name: approximation(value) for name, value in self.values.items()}
                    return _Solution(values, unique, first)
                if after >= before:
                    break
        return None

    def _step(self, errors: list[arb]) -> bool:
        """Moves each value by a share of itself. True if only one step would do."""
        nudged = [self.values | {name: v * (1 + _NUDGE)} for name, v in self.values.items()]
        slopes = arb_mat(
            [
                [(self._error(row, values) - error) / _NUDGE for values in nudged]
                for row, error in zip(self.rows, errors, strict=True)
            ]
        )
        normal = slopes.transpose() * slopes
        unique = magnitude(normal.det()) > -150
        for at in range(len(nudged)):
            normal[at, at] += _DAMPING
        step = normal.solve(slopes.transpose() * arb_mat([[e] for e in errors]), algorithm="approx")
        pairs = enumerate(self.values.items())
        self.values = {name: (value * (1 - step[at, 0])).mid() for at, (name, value) in pairs}
        return unique
