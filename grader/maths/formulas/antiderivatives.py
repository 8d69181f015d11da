"""Decides whether a formula is an antiderivative of a function, and names the slip if not."""

import math
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction

from msgspec.structs import replace

from grader.core.errors import Unreadable
from grader.core.results import Verdict
from grader.maths.exact import show_exact
from grader.maths.formulas.arbitrary import takes_every_value
from grader.maths.formulas.budget import Budget, Exhausted
from grader.maths.formulas.complex_numbers import parts_of
from grader.maths.formulas.core import lowered
from grader.maths.formulas.domains import Point
from grader.maths.formulas.enclosures import Unsure, approximation
from grader.maths.formulas.equivalence import WORK, Equivalence, is_partial
from grader.maths.formulas.evaluation import Undefined, ball_at, cost
from grader.maths.formulas.kinks import cuts, guards, is_positive
from grader.maths.formulas.likeness import Likeness
from grader.maths.formulas.points import spread
from grader.maths.formulas.ranges import bounds
from grader.maths.formulas.rational import is_rational
from grader.maths.formulas.relations import Claim, Relation, Target
from grader.maths.formulas.rounding import is_rounded
from grader.maths.formulas.slopes import slope_of
from grader.maths.formulas.tree import (
    ZERO,
    Node,
    call,
    free_names,
    minus,
    nodes,
    number,
    rebuild,
    substitute,
    sum_of,
)
from grader.maths.formulas.verdicts import verdict_for

_BITS = 256
# A searched kink is known to 13 digits and a solved one to 24, so each needs its own distance.
_DISTANCES = (Fraction(1, 10**11), Fraction(1, 10**22))
_FEEDBACK = {
    "not-integrated": "That is the function itself. Now integrate it.",
    "differentiated": "That is the derivative: you differentiated instead of integrating.",
    "sign": "The sign is flipped. Differentiate your answer to see where.",
    "constant-factor": "The shape is right, but a constant factor is missing or wrong.",
    "missing-abs": "A logarithm needs the absolute value of what is inside it.",
}
_NO_CONSTANT = "That is one antiderivative. Add a constant, such as + C, to give them all."
_TOO_NARROW = "Your constant cannot take every value, so some antiderivatives are missing. Use + C."


class Integral(Relation, frozen=True):
    """The key is the function to integrate."""

    name: str
    needs_constant: bool = False

    def verdict(self, answer: Node, target: Target) -> Verdict:
        verdict = self._judged(answer, target)
        if verdict.status != "correct" and (other := rebuild(answer, _unbroken_acot)) != answer:
            second = self._judged(other, target)
            return second if second.earned else verdict
        return verdict

    def _judged(self, answer: Node, target: Target) -> Verdict:
        # A plain "+ C" decides nothing, and would only clutter the point in the feedback.
        terms = answer.args if answer.op == "add" else ()
        bare = [term for term in terms if term.name not in target.constants(answer)]
        claim = target.claim(sum_of(*bare) if terms else answer)
        try:
            verdict = Relation.verdict(self, claim.answer, target)
            if verdict.status != "correct":
                return verdict
            if (place := _Jumps(claim, self.name).first()) is not None:
                feedback = f"Your formula jumps at {self.name} = {place}, where it has no slope."
                return Verdict("incorrect", f"{feedback} An antiderivative is continuous.", "jump")
        except (Unreadable, Exhausted):
            return verdict_for(Equivalence("undecided"))
        constants = target.constants(answer)
        if self.needs_constant and not _is_general(target.claim(answer), constants):
            feedback = _TOO_NARROW if constants else _NO_CONSTANT
            return Verdict("partial", feedback, "missing-constant", Fraction(1, 2), recognised=True)
        return verdict

    def restated(self, claim: Claim) -> Claim:
        slope = self._slope(claim.answer)
        if not claim.complex and is_partial(rebuild(lowered(claim.answer), _without_safe_edges)):
            # The slope of ln(x) is written 1/x, but it has none where ln(x) has no value.
            slope = call("add", slope, call("mul", ZERO, claim.answer))
        return claim._replace(answer=slope)

    def _slope(self, tree: Node) -> Node:
        return slope_of(tree, self.name)

    def worded(self, decision: Equivalence, claim: Claim) -> Verdict:
        witness = decision.witness
        if witness is None:
            return verdict_for(decision)
        if witness.answer is None or claim.complex:
            subject = "your formula" if witness.answer is None else "your formula's slope"
            verdict = verdict_for(decision, subject=subject)
        else:
            slope = self._slope(claim.answer)
            rounded = is_rounded(slope, claim.key, claim.space, witness.point)
            verdict = verdict_for(decision, rounded, "differentiating your formula")
        # The value that is wanted is the function's, which the student was given.
        verdict = replace(verdict, spoiler="")
        with suppress(Exhausted, Unreadable):
            if not (claim.complex or verdict.recognised) and (code := self._slip(claim)):
                feedback = f"{_FEEDBACK[code]} {verdict.feedback}"
                return replace(verdict, feedback=feedback, code=code, recognised=True)
        return verdict

    def _slip(self, claim: Claim) -> str:
        function, slope = claim.key, self._slope(claim.answer)
        likeness = Likeness(claim.space, function)
        barred = rebuild(claim.answer, _with_bars)
        mended = self.restated(claim._replace(answer=barred)).answer
        varies = any(n.op == "ln" and self.name in free_names(n) for n in nodes(claim.answer))
        if varies and barred != claim.answer and likeness.alike(mended, function):
            return "missing-abs"
        # Every constant has the slope 0, so it is no sign of any one slip.
        if self.name not in free_names(claim.answer) or likeness.alike(slope, function):
            return ""
        if likeness.alike(slope, call("neg", function)):
            return "sign"
        once = self._slope(function)
        if likeness.alike(slope, once):
            return "not-integrated"
        if likeness.alike(slope, self._slope(once)):
            return "differentiated"
        return "constant-factor" if likeness.is_multiple(slope, function) else ""


def _with_bars(node: Node) -> Node:
    bare = node.op == "ln" and node.args[0].op != "abs"
    return call("ln", call("abs", node.args[0])) if bare else node


def _without_safe_edges(node: Node) -> Node:
    if node.op in ("ln", "pow"):
        inside = node.args[0]
        if inside.op == "abs" or is_positive(inside):
            return Node("add", node.args)
    return node


def _unbroken_acot(node: Node) -> Node:
    """Many books give acot the range (0, π), so that it does not jump at 0."""
    return minus(call("acos", ZERO), call("atan", *node.args)) if node.op == "acot" else node


def _is_general(claim: Claim, constants: list[str]) -> bool:
    answer = lowered(parts_of(claim.answer).real if claim.complex else claim.answer)
    for point in spread(claim.space) if constants else ():
        with suppress(Undefined, Unsure):
            ball_at(answer, point, _BITS)
            fixed = {name: number(at) for name, at in point.items() if name not in constants}
            return takes_every_value(substitute(answer, fixed), constants)
    return False


def _may_jump(node: Node) -> bool:
    """A pole alone is no jump. It takes a function to make it one, as in atan(1/x) or |x|/x."""
    if node.op in ("exp", "ln", "sin", "cos", "atan", "erf"):
        return any(n.op in ("inv", "pow", "ln") for n in nodes(node.args[0]))
    return bool(node.args) and not is_rational(node)


class _Jumps:
    """Across a kink, an antiderivative can change by no more than the function's bounds allow.

    Where the function is unbounded its domain is broken, and each side may have its own constant.
    """

    def __init__(self, claim: Claim, name: str) -> None:
        self.claim, self.name = claim, name
        self.domain = dict(claim.space)[name]
        self.budget = Budget(WORK)

    def first(self) -> str | None:
        """Where the answer jumps, as text. Raises `Exhausted`."""
        sides = (self.claim.answer, self.claim.key)
        pairs = zip(*map(parts_of, sides), strict=True) if self.claim.complex else [sides]
        for answer, function in (map(lowered, pair) for pair in pairs):
            for point, place in self._kinks(answer):
                if any(self._jumps(answer, function, point, place, step) for step in _DISTANCES):
                    short = place.limit_denominator(1000)
                    exact = abs(short - place) < _DISTANCES[0]
                    return show_exact(short) if exact else f"{float(place):.6g}"
        return None

    def _kinks(self, tree: Node) -> Iterator[tuple[Point, Fraction]]:
        if not any(map(_may_jump, nodes(tree))):
            return
        others = tuple(one for one in self.claim.space if one[0] != self.name)
        varied = free_names(self.claim.key).union(*map(free_names, guards(tree, poles=True)))
        for point in spread(others)[: 8 if varied - {self.name} else 1]:
            point = spread(self.claim.space)[0] | point
            edges = [*guards(tree, poles=True), *self._steps(tree, point)]
            edges = [edge for edge in edges if self.name in free_names(edge)]
            places = {cut for edge in edges for cut in cuts(edge, self.name, point, self.budget)}
            yield from ((point, place) for place in sorted(places, key=lambda x: (abs(x), -x)))

    def _steps(self, tree: Node, point: Point) -> Iterator[Node]:
        """The steps of each floor that lie beside the point, however far from 0 they are."""
        for node in nodes(tree):
            if node.op == "floor":
                with suppress(Undefined, Unsure):
                    whole = self._value(node, point)
                    yield from (minus(node.args[0], number(whole + step)) for step in (0, 1))

    def _jumps(
        self, answer: Node, function: Node, point: Point, place: Fraction, step: Fraction
    ) -> bool:
        step *= max(Fraction(1), abs(place))
        ends = place - step, place + step
        if not all(map(self.domain.holds, (*ends, place))):
            return False
        box = {name: (value, value) for name, value in point.items()} | {self.name: ends}
        self.budget.spend(cost(function, _BITS))
        size = max(map(abs, bounds(function, box)))
        if not math.isfinite(size):
            return False
        try:
            before, after = (self._value(answer, point | {self.name: end}) for end in ends)
            for end in ends:
                self._value(function, point | {self.name: end})
        except (Undefined, Unsure):
            return False
        error = (1 + abs(before)) / Fraction(2) ** (_BITS // 2)
        return abs(after - before) > 2 * step * Fraction(size) + error

    def _value(self, tree: Node, point: Point) -> Fraction:
        self.budget.spend(cost(tree, _BITS))
        value = ball_at(tree, point, _BITS)
        if not value.rad() * 2 ** (_BITS // 2 + 2) < 1 + abs(value):
            raise Unsure
        return approximation(value)
