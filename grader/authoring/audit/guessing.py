"""Parts in which the same guess earns marks in many variants."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

from grader.authoring.audit.answers import hand_in, new_judge, place_of_slot
from grader.authoring.audit.findings import Finding, show_params
from grader.course.slots import Slot
from grader.course.variant import Variant

# A guess is reported when it earns more than this share of a part's points, on average.
_GUESSABLE = Fraction(1, 5)


class _Guess(NamedTuple):
    share: Fraction
    # The index of the first variant in which it earns credit.
    first: int
    slot: Slot
    text: str


def guess_findings(variants: Sequence[Variant]) -> Iterator[Finding]:
    """The guesses that earn most come first."""
    found = [
        _Guess(Fraction(sum(credits.values()), len(variants)), min(credits), slot, guess)
        for slot in (variants[0].plan.slots() if variants else ())
        if slot.points and not slot.part.guessable
        for guess in slot.part.guesses
        if (credits := _credits(variants, slot, guess))
    ]
    for share, first, slot, guess in sorted(found, key=lambda each: (-each.share, each.first)):
        variant = variants[first]
        message = (
            f"Always answering '{variant.form(slot).filled_with(guess)}' earns {float(share):.0%} "
            f"of the credit for '{slot.name}'. "
            "Change the params, or waive this with 'guessable: true'."
        )
        place = place_of_slot(variant, slot)
        yield Finding(place, message, show_params(variant.params), warning=True)


def _credits(variants: Sequence[Variant], slot: Slot, guess: str) -> dict[int, Fraction]:
    """By the index of each variant in which it earns any. Empty if they are too few to report."""
    # Of all explanations, only a listed mistake can earn a lone answer any credit.
    explains = any(mistake.credit for mistake in slot.part.mistakes)
    credits = {}
    # Once it has missed this much, the remaining variants cannot make up for it.
    spare = (1 - _GUESSABLE) * len(variants)
    for at, variant in enumerate(variants):
        text = variant.form(slot).filled_with(guess)
        verdicts = hand_in(variant, slot, text, new_judge(variant, explains))
        if earned := [verdict.earned for verdict in verdicts if verdict.earned]:
            credits[at] = Fraction(sum(earned), len(verdicts))
        if (spare := spare - 1 + credits.get(at, 0)) <= 0:
            return {}
    return credits
