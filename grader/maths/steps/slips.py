"""The common slips of algebra, and the verdict on working that has one."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import islice
from typing import NamedTuple

from grader.core.results import Verdict, status_for
from grader.maths.formulas.tree import ZERO, Node, call, free_names, minus, nodes, replaced

REASONS = {
    "sign": "A sign is wrong: look for a minus that was lost or gained.",
    "dropped-term": "A term was dropped.",
    "cross-term": "A term was dropped: a power or root of a sum cannot be taken term by term.",
    "bracket": "The factor before a bracket must multiply every term in it.",
    "unflipped-inequality": (
        "The inequality points the wrong way. "
        "It flips when both sides are multiplied or divided by a negative number, and only then."
    ),
    "lost-solution": "A solution was lost, as when a root loses its ± or a factor is divided out.",
}
_MAX_SLIPS = 40


class Slip(NamedTuple):
    """The first step that does not follow."""

    number: int
    text: str
    # What shows that it is wrong, with the cause first if that is known.
    verdict: Verdict
    # The number of the next step that does not follow either, or 0.
    second: int = 0
    # Right work was done from it, to an answer in the form asked for.
    carried: bool = False
    # It is near the step before it, or follows real work, so it is no mere guess.
    attempted: bool = False

    def marked(self, share: Fraction) -> Verdict:
        source = "the step before it" if self.number > 1 else "the question"
        words = [f"Step {self.number}, '{self.text}', does not follow from {source}."]
        words.append(self.verdict.feedback)
        grounded = self.verdict.recognised or self.attempted
        credit = share if self.carried and grounded and not self.second else Fraction(0)
        if self.second:
            words.append(f"Step {self.second} does not follow either.")
        elif credit:
            words.append("The steps after it are right, so they earn part of the credit.")
        code = self.verdict.code if self.verdict.recognised else "wrong-step"
        recognised = self.verdict.recognised or bool(credit)
        return Verdict(
            status_for(credit),
            " ".join(words),
            code,
            credit,
            recognised,
            place=f"Step {self.number} does not follow from {source}.",
            spoiler=self.verdict.spoiler,
        )


def explained(verdict: Verdict, code: str) -> Verdict:
    feedback = f"{REASONS[code]} {verdict.feedback}"
    return Verdict("incorrect", feedback, code, recognised=True, spoiler=verdict.spoiler)


def unsettled(number: int) -> Verdict:
    return Verdict(
        "review", f"The grader could not settle whether step {number} follows.", "undecided"
    )


def is_one_term_off(before: Node, after: Node) -> bool:
    """As after a slip in arithmetic. Both are lowered."""
    from grader.maths.formulas.rational import factored

    gap = minus(before, after)
    found = factored(gap) if free_names(gap) else None
    return found is not None and all(len(factor) == 1 for factor, _ in found.factors)


def suspects(before: Node, after: Node) -> Iterator[tuple[str, Node, Node]]:
    """Each slip's code, with the two steps as they would agree if it had been made."""
    for code, changed in islice(_changes(before), _MAX_SLIPS):
        yield code, changed, after
    for code, changed in islice(_changes(after), _MAX_SLIPS):
        if code == "sign":
            yield code, before, changed


def _changes(tree: Node) -> Iterator[tuple[str, Node]]:
    found = [(code, node, new) for node in nodes(tree) for code, new in _slips_at(node, tree)]
    for code, old, new in sorted(found, key=lambda slip: slip[0] == "dropped-term"):
        yield code, replaced(tree, old, new)


def _slips_at(node: Node, whole: Node) -> Iterator[tuple[str, Node]]:
    op, args = node.op, node.args
    if op in ("add", "==", "<", "<=", ">", ">="):
        for at, term in enumerate(args):
            yield "sign", Node(op, (*args[:at], call("neg", term), *args[at + 1 :]))
            if op == "add":
                yield "dropped-term", Node(op, (*args[:at], ZERO, *args[at + 1 :]))
    elif op == "neg" or (op == "mul" and node == whole):
        yield "sign", call("neg", node)
    if op in ("pow", "sqrt") and args[0].op == "add":
        yield "cross-term", call("add", *(call(op, term, *args[1:]) for term in args[0].args))
    if op == "mul" and args[-1].op == "add":
        first, *rest = args[-1].args
        yield "bracket", call("add", call("mul", *args[:-1], first), *rest)
