"""Decides whether a shaped answer equals a key of the same shape, wherever the key is defined."""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from typing import Literal, NamedTuple

from flint import arb

from grader.maths.bits import WorkingBits
from grader.maths.formulas.budget import Budget, Exhausted
from grader.maths.formulas.domains import Space, shapes_in
from grader.maths.formulas.enclosures import magnitude, sign_of, width
from grader.maths.formulas.equivalence import AGREEMENT_BITS, PRECISIONS, SPARE_BITS
from grader.maths.formulas.tree import ONE, Node, free_names, nodes
from grader.maths.shapes.entries import Grid, flat
from grader.maths.shapes.evaluation import Evaluated, Value, evaluate
from grader.maths.shapes.kinks import Coverage, Kink, KinkSigns, has_edges, kinks_in, kinks_of
from grader.maths.shapes.lines import along, can_scale
from grader.maths.shapes.measures import Measure
from grader.maths.shapes.samples import (
    Instance,
    Style,
    combinations_in,
    draw,
    size_sets,
    small_samples,
)
from grader.maths.shapes.series import without_sums

WORK = 400_000
_AGREEMENT = arb(2) ** -AGREEMENT_BITS
_MAX_SEARCH = 40
_MODEST = (Style(), Style(sign=1), Style(sign=-1))
_EXTREME = (
    *(Style(Fraction(1, 50)), Style(Fraction(7)), Style(Fraction(60))),
    *(Style(Fraction(10**9), sign=1), Style(Fraction(10**9), sign=-1)),
)

Result = Literal["same", "near", "different", "outside", "unsure"]


class Witness(NamedTuple):
    sample: Instance
    indices: tuple[tuple[str, int], ...]
    # None where undefined.
    answer: Grid[arb] | None
    key: Grid[arb]


class ShapedDecision(NamedTuple):
    outcome: Literal["proved", "sampled", "refuted", "undecided", "undefined-key"]
    witness: Witness | None = None

    @property
    def equal(self) -> bool:
        return self.outcome in ("proved", "sampled")


class _Refuted(Exception):
    def __init__(self, witness: Witness) -> None:
        self.witness = witness


class ShapedComparison:
    """One answer against one key, wherever both the key and `within` are defined."""

    def __init__(
        self, answer: Node, key: Node, space: Space, within: Node = ONE, work: int = WORK
    ) -> None:
        if kinks_in(answer) and answer != key:
            # In matrix form, the kinks of a sum over examples can be matched with the key's.
            answer, key = (without_sums(tree, Measure(shapes_in(space))) for tree in (answer, key))
        self.answer, self.key, self.space = answer, key, space
        places = {kink.place for kink in kinks_in(key) | kinks_in(within)}
        # The answer's kinks that the question does not have.
        self.new = [kink for kink in kinks_in(answer) if kink.place not in places]
        partial = has_edges(within) or any(
            node.op in ("inverse", "cases") for node in nodes(within)
        )
        self.within = within if partial else ONE
        self.budget = Budget(work)
        self.cases: set[KinkSigns] = set()

    def decide(self) -> ShapedDecision:
        try:
            return self._decide()
        except Exhausted:
            return ShapedDecision("undecided")
        except _Refuted as refuted:
            return ShapedDecision("refuted", refuted.witness)

    def _decide(self) -> ShapedDecision:
        every = size_sets(self.space)
        results = {sizes: self._try_sizes(sizes) for sizes in every[:3]}
        # A key such as (XᵀX)⁻¹ has a value only where the sizes are in some order.
        for sizes in every[3:]:
            if set(results.values()) == {"outside"}:
                results[sizes] = self._try_sizes(sizes)
        defined = [sizes for sizes, result in results.items() if result != "outside"]
        if not defined:
            return ShapedDecision("undefined-key")
        if self.answer == self.key:
            return ShapedDecision("proved")
        sizes = defined[0]
        if not every[1:]:
            self._try(draw(self.space, sizes, Style(), turn) for turn in (11, 12))
        self._try(
            draw(self.space, sizes, Style(), turn) for turn in range(1, combinations_in(self.space))
        )
        edged = has_edges(self.answer) or has_edges(self.key)
        if (
            edged
            or not self._met_every_case()
            or any(d.discrete or d.traits for _, d in self.space)
        ):
            self._try(draw(self.space, sizes, style, 10) for style in _MODEST)
        if edged or not self._met_every_case():
            for style in _EXTREME:
                self._measure(draw(self.space, sizes, style, 0), PRECISIONS[:1])
        found = self._met_every_case() or self._found_every_region(sizes)
        clear = all(results[sizes] == "same" for sizes in defined)
        return ShapedDecision("sampled" if found and clear else "undecided")

    def _try_sizes(self, sizes: tuple[int, ...]) -> Result:
        """The best of as many samples as it takes to find one where both sides clearly agree."""
        results = []
        for turn in range(_MAX_SEARCH):
            # A key such as ln(b - Ax) has a value only where some variables outweigh others.
            style = _MODEST[turn % 2] if turn < 4 else Style(uneven=True)
            results.append(self._measure(draw(self.space, sizes, style, turn)))
            if results[-1] == "same":
                return "same"
            if len(results) - results.count("outside") >= 6:
                break
        return "outside" if set(results) == {"outside"} else "unsure"

    def _try(self, samples: Iterable[Instance]) -> list[Result]:
        return [self._measure(sample) for sample in samples]

    def _met_every_case(self) -> bool:
        """Whether the kinks are all the question's own, and each choice of sides had a sample."""
        return not self.new and Coverage(self.cases).every_case()

    def _found_every_region(self, sizes: tuple[int, ...]) -> bool:
        kinks = kinks_in(self.answer) | kinks_in(self.key)
        domains = dict(self.space)
        start = draw(self.space, sizes, Style(), 0)
        trees = (self.answer, self.key)
        for name in sorted(
            {n for k in kinks for n in free_names(k.guard) if can_scale(domains[n])}
        ):
            if "unsure" in self._try(along(trees, start, name, domains[name], self.budget)):
                return False
        for turn in range(20, 32):
            coverage = Coverage(self.cases)
            if coverage.every_pair() and all(
                coverage.crossed(k) or self._swept(k) for k in self.new
            ):
                return True
            self._try([draw(self.space, sizes, Style(), turn)])
        return False

    def _swept(self, kink: Kink) -> bool:
        """Whether a line has taken the kink's only value through all of its domain."""
        leaf, *others = kink.leaves
        return not others and leaf.op == "name" and can_scale(dict(self.space)[leaf.name])

    def simplest(self, found: Witness) -> Witness:
        """A witness in small whole numbers that lies on no kink, if there is one."""
        self.budget = Budget(WORK // 4)
        for sample in small_samples(self.space):
            self.cases = set()
            try:
                self._measure(sample, PRECISIONS[:2])
            except Exhausted:
                break
            except _Refuted as refuted:
                alike = (refuted.witness.answer is None) == (found.answer is None)
                if alike and not any(map(self._on_kink, self.cases)):
                    return refuted.witness
        return found

    def _on_kink(self, case: KinkSigns) -> bool:
        domains = dict(self.space)
        return any(
            not sign and any(can_scale(domains[name]) for name in free_names(kink.guard))
            for kink, sign in zip(kinks_of(case.group), case.signs, strict=True)
        )

    def _measure(self, sample: Instance, precisions: tuple[int, ...] = PRECISIONS) -> Result:
        """Raises `_Refuted` where the two sides differ."""
        results: set[Result] = set()
        for bits in precisions:
            key, inside = (self._outcome(tree, sample, bits) for tree in (self.key, self.within))
            # Where the key has no value, the answer's does not matter.
            valued = any(not isinstance(value, str) for value in key.values)
            answer = self._outcome(self.answer, sample, bits) if valued else key
            clear = max(key.gap, answer.gap) <= bits - SPARE_BITS
            results = set(self._results(sample, answer, key, inside, bits))
            if results <= {"same", "outside"} and (clear or "same" not in results):
                self.cases |= key.cases | answer.cases if "same" in results else set()
                return "same" if "same" in results else "outside"
            if "unsure" not in results:
                self.cases |= key.cases | answer.cases
            if max(key.gap, answer.gap) > PRECISIONS[-1]:
                break
        return "unsure" if "unsure" in results else "near"

    def _results(
        self, sample: Instance, answer: Evaluated, key: Evaluated, inside: Evaluated, bits: int
    ) -> Iterator[Result]:
        for choice, found, right, there in zip(
            sample.choices, answer.values, key.values, inside.values, strict=True
        ):
            if "undefined" in (right, there):
                yield "outside"
            elif isinstance(right, str) or there == "unsure" or found == "unsure":
                yield "unsure"
            elif (result := _compare(found, right, bits)) != "different":
                yield result
            else:
                self.cases |= key.cases | answer.cases
                raise _Refuted(
                    Witness(sample, choice, None if isinstance(found, str) else found, right)
                )

    def _outcome(self, tree: Node, sample: Instance, bits: int) -> Evaluated:
        outcome = evaluate(tree, sample, bits)
        # Cached work counts against the budget too, so earlier answers cannot change a verdict.
        self.budget.spend(outcome.work)
        return outcome


def _compare(answer: Value, key: Grid[arb], bits: int) -> Result:
    if isinstance(answer, str):
        return "different" if all(entry.is_finite() for entry in flat(key)) else "unsure"
    result: Result = "same"
    with WorkingBits(bits):
        for found, right in zip(flat(answer), flat(key), strict=True):
            error = found - right
            if sign_of(error):
                # The margin covers any last-bit slip in a library function.
                if width(error) < magnitude(error) - 24 or bits == PRECISIONS[-1]:
                    return "different"
                result = "unsure"
            elif not abs(error) <= _AGREEMENT * abs(right) and (
                sign_of(right) or magnitude(error) > -bits / 2
            ):
                result = "unsure"
    return result
