"""Answers with arbitrary constants, which must give the same functions as the key does.

The key is one function plus a multiple of another for each constant. An answer's values at as many
points settle those multiples, and it must then equal the key everywhere.
"""

from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache
from itertools import combinations, islice
from typing import NamedTuple

from grader.core.errors import CourseError
from grader.core.results import Verdict
from grader.maths.formulas.arbitrary import takes_every_value
from grader.maths.formulas.core import lowered
from grader.maths.formulas.domains import REAL, Space
from grader.maths.formulas.enclosures import Unsure, sign_of
from grader.maths.formulas.equivalence import Equivalence, decide
from grader.maths.formulas.evaluation import Undefined, ball_at
from grader.maths.formulas.points import spread
from grader.maths.formulas.relations import Relation, Target
from grader.maths.formulas.tree import (
    ONE,
    ZERO,
    Node,
    call,
    free_names,
    minus,
    named,
    number,
    product_of,
    substitute,
    sum_of,
)
from grader.maths.formulas.verdicts import verdict_for

MAX_CONSTANTS = 3
_BITS = 512
_MAX_TRIES = 40
_OUTSIDE = Verdict("incorrect", "This includes functions that are not solutions.", "differs")
_TOO_FEW = Verdict(
    "partial",
    "These are solutions, but not all of them. Check your arbitrary constants.",
    "missing-constant",
    Fraction(1, 2),
    recognised=True,
)
_NOT_LINEAR = "Each name under 'constants' must multiply a function of its own, as in A e^t + B t."


class _Family(NamedTuple):
    """`particular` plus any multiple of each of `basis`."""

    particular: Node
    basis: tuple[Node, ...]

    def member(self, multiples: Sequence[Node]) -> Node:
        return sum_of(self.particular, *map(product_of, multiples, self.basis))


class General(Relation, frozen=True):
    variable: str
    constants: tuple[str, ...]

    def verdict(self, answer: Node, target: Target) -> Verdict:
        names = [name for name in self.constants if name in free_names(target.key)]
        own = [*target.constants(answer), *sorted(free_names(answer) & {*self.constants})]
        space = target.claim(answer).space
        family = _family(target.key, tuple(names), space)
        places = family and _places(family.basis, self.variable, space)
        if family is None or places is None:
            raise CourseError(_NOT_LINEAR)
        # By Cramer's rule.
        rest = _at(minus(answer, family.particular), places)
        rows = [_at(function, places) for function in family.basis]
        scale = call("inv", _determinant(rows))
        multiples = [
            product_of(_determinant([*rows[:at], rest, *rows[at + 1 :]]), scale)
            for at in range(len(rows))
        ]
        fitted = family.member(multiples)
        decision = decide(answer, fitted, space)
        if decision.witness or decision.outcome == "undefined-key":
            return _OUTSIDE
        if not decision.equal:
            return verdict_for(decision)
        return self._coverage(answer, own, multiples, space) or verdict_for(decision)

    def _coverage(
        self, answer: Node, own: list[str], multiples: list[Node], space: Space
    ) -> Verdict | None:
        """None if the answer, whose functions are all the key's, has every one of those."""
        if len(own) < len(multiples):
            return _TOO_FEW
        if mine := _family(answer, tuple(own), space):
            choices = combinations(mine.basis, len(multiples))
            full = any(_places(one, self.variable, space) is not None for one in choices)
            return None if full else _TOO_FEW
        if len(multiples) != 1:
            return verdict_for(Equivalence("undecided"))
        fixed = {name: number(at) for name, at in spread(space)[0].items() if name not in own}
        return None if takes_every_value(substitute(multiples[0], fixed), own) else _TOO_FEW


@lru_cache(maxsize=256)
def _family(tree: Node, constants: tuple[str, ...], space: Space) -> _Family | None:
    """None unless the tree is linear in the constants, whatever their signs."""
    zeros = dict.fromkeys(constants, ZERO)
    particular = substitute(tree, zeros)
    basis = (minus(substitute(tree, zeros | {name: ONE}), particular) for name in constants)
    family = _Family(particular, tuple(basis))
    signed = tuple((name, REAL if name in constants else domain) for name, domain in space)
    return family if decide(family.member([*map(named, constants)]), tree, signed).equal else None


@lru_cache(maxsize=256)
def _places(basis: tuple[Node, ...], name: str, space: Space) -> list[dict[str, Node]] | None:
    """Values of the variable that tell the functions apart. None if they are dependent."""
    values = spread(((name, dict(space)[name]),))
    for chosen in islice(combinations(values, len(basis)), _MAX_TRIES):
        places = [{name: number(point[name])} for point in chosen]
        determinant = lowered(_determinant([_at(function, places) for function in basis]))
        for point in spread(space)[:4]:
            with suppress(Undefined, Unsure):
                if sign_of(ball_at(determinant, point, _BITS)):
                    return places
    return None


def _at(tree: Node, places: list[dict[str, Node]]) -> list[Node]:
    return [substitute(tree, place) for place in places]


def _determinant(rows: list[list[Node]]) -> Node:
    terms = []
    for at, entry in enumerate(rows[0] if rows else ()):
        minor = _determinant([row[:at] + row[at + 1 :] for row in rows[1:]])
        terms.append(product_of(number((-1) ** at), entry, minor))
    return sum_of(*terms) if rows else ONE
