"""What a key says, in a form that can be compared with other keys and looked for in text."""

import re
from collections.abc import Hashable, Iterator
from typing import NamedTuple, SupportsFloat

from grader.core.results import Reveal
from grader.course.slots import Slot
from grader.course.variant import Variant
from grader.maths.arrays import leaves

# A quiz with any other `reveal` is a test: it cannot be practised, and its keys should vary.
SHOWS_FEEDBACK: tuple[Reveal, ...] = ("feedback", "solution")
_DECIMAL = r"(\d+(?:\.\d+)?)"
_EXPONENT = r"(?:e| ?\\times ?10\^\{)([-+]?\d{1,3})\}?"
_NUMBER = re.compile(f"{_DECIMAL}(?:{_EXPONENT})?(?:/{_DECIMAL})?")


class ShownNumber(NamedTuple):
    """Without its sign, which a sum hides and a reader can guess."""

    size: float
    # Significant digits, not counting zeros at the end.
    digits: int
    # Half a unit in the last place that is written.
    margin: float


class KeyNumber(NamedTuple):
    """One number of a key, as the model answer writes it and before rounding."""

    written: ShownNumber
    unrounded: float

    def is_shown_by(self, number: ShownNumber) -> bool:
        longer = number.digits >= max(self.written.digits, 3)
        return number.size == self.written.size or (
            longer and abs(number.size - self.unrounded) <= number.margin
        )


def numbers_in(text: str, pieces: bool = True) -> Iterator[ShownNumber]:
    """With `pieces`, a fraction's top and bottom count as numbers too."""
    for mantissa, exponent, bottom in _NUMBER.findall(text):
        size = float(f"{mantissa}e{exponent or 0}")
        digits = len(mantissa.replace(".", "").strip("0"))
        if float(bottom or 0):
            yield ShownNumber(size / float(bottom), digits + len(bottom), 0)
        if pieces or not bottom:
            place = int(exponent or 0) - len(mantissa.partition(".")[2])
            yield ShownNumber(size, digits, float(f"0.5e{place}"))
            yield from numbers_in(bottom)


def key_numbers(variant: Variant, slot: Slot) -> list[KeyNumber]:
    """Those of a numeric key, but for 0 and 1, which any page shows and anyone would guess."""
    if not slot.part.numeric:
        return []
    written = list(numbers_in(variant.keys.written(slot), pieces=False))
    value = variant.keys.value(slot)
    entries = list(leaves(value))
    if len(entries) != len(written) or not all(isinstance(e, SupportsFloat) for e in entries):
        entries = [number.size for number in written]
    return [
        KeyNumber(number, abs(float(entry)))
        for number, entry in zip(written, entries, strict=True)
        if number.size not in (0, 1)
    ]


def key_meaning(variant: Variant, slot: Slot) -> Hashable:
    """What the model answer says, apart from labels that differ between students."""
    return variant.form(slot).meaning(variant.keys.written(slot))
