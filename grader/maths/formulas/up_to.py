"""Answers that need equal their key only up to a factor or an added constant."""

from typing import TYPE_CHECKING, Literal

from grader.core.results import Verdict
from grader.maths.formulas.domains import shapes_in
from grader.maths.formulas.relations import Claim, Relation, Target, decided
from grader.maths.formulas.tree import ZERO, Node, call, minus, named, substitute

if TYPE_CHECKING:
    from grader.maths.formulas.equivalence import Equivalence

# Ends the name of a variable's value at the second point.
_OTHER = "′"


class UpTo(Relation, frozen=True):
    """Compares how each side changes between two points, which the constant cannot affect."""

    kind: Literal["factor", "constant"]
    # The variables that the factor or the constant must not depend on.
    names: tuple[str, ...]

    def verdict(self, answer: Node, target: Target) -> Verdict:
        if shapes_in(target.space):
            return self._shaped_verdict(target.claim(answer))
        verdict = Relation.verdict(self, answer, target)
        if verdict.status != "review":
            return verdict
        # With half as many variables, plain equality may be within the limits.
        claim = target.claim(answer)
        if decided(claim).equal or (self.kind == "factor" and self._in_proportion(claim)):
            return Verdict("correct", code="sampled")
        return verdict

    def _shaped_verdict(self, claim: Claim) -> Verdict:
        from grader.maths.shapes.verdicts import completed, shaped_verdict, wrong_shape

        if verdict := wrong_shape(claim):
            return verdict
        claim = completed(claim)
        # With half as many variables, plain equality is cheaper and more often within the limits.
        if (verdict := shaped_verdict(claim)).status == "correct":
            return verdict
        if self.kind == "constant":
            verdict = shaped_verdict(self.restated(claim))
        else:
            # Entries of the key may be 0, so each side is divided by its inner product with it.
            def scaled(tree: Node) -> Node:
                size = call("total", self._moved(call("hadamard", tree, claim.key)))
                return call("mul", tree, call("inv", size))

            both = self.restated(claim)._replace(answer=scaled(claim.answer), key=scaled(claim.key))
            verdict = shaped_verdict(both)
        if verdict.status != "incorrect":
            return verdict
        by = "a constant factor other than 0" if self.kind == "factor" else "an added constant"
        return Verdict("incorrect", f"Your formula is not right, even up to {by}.", "differs")

    def _in_proportion(self, claim: Claim) -> bool:
        """Without dividing, for a key that is 0 on a whole region."""
        answer, key = claim.answer, claim.key
        zeros = claim._replace(answer=call("==", answer, ZERO), key=call("==", key, ZERO))
        crossed = self.restated(claim)._replace(
            answer=call("mul", answer, self._moved(key)), key=call("mul", key, self._moved(answer))
        )
        return decided(crossed).equal and decided(zeros).equal

    def _moved(self, tree: Node) -> Node:
        return substitute(tree, {name: named(name + _OTHER) for name in self.names})

    def restated(self, claim: Claim) -> Claim:
        def change(tree: Node) -> Node:
            other = self._moved(tree)
            if self.kind == "constant":
                return minus(tree, other)
            return call("mul", tree, call("inv", other))

        second = tuple((name + _OTHER, dict(claim.space)[name]) for name in self.names)
        return claim._replace(
            answer=change(claim.answer),
            key=change(claim.key),
            space=claim.space + second,
            within=call("add", claim.within, self._moved(claim.within)),
        )

    def for_steps(self, answer: Node, target: Target) -> Target:
        # A step may take a number into "+ C", but `2x = x` is false.
        return target if target.constants(answer) else target.equal_to(answer)

    def worded(self, decision: "Equivalence", claim: Claim) -> Verdict:
        from grader.maths.formulas.verdicts import shown, verdict_for

        if (witness := decision.witness) is None:
            return verdict_for(decision)
        first = {name: value for name, value in witness.point.items() if _OTHER not in name}
        second = {name: witness.point[name + _OTHER] for name in self.names if name in first}
        if not second:
            return Verdict("incorrect", "Your formula is 0, or has no value.", "undefined")
        places = f"{shown(first)} and at {shown(second)}"
        if witness.answer is None:
            wanted = "a value other than 0" if self.kind == "factor" else "a value"
            return Verdict(
                "incorrect", f"Your formula should have {wanted} at {places}.", "undefined"
            )
        by = "factors" if self.kind == "factor" else "amounts"
        feedback = f"At {places}, your formula is off by different {by}."
        return Verdict("incorrect", feedback, "differs")
