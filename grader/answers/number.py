"""`number`: one value, compared as an exact decimal."""

from collections.abc import Iterator, Sequence, Set
from fractions import Fraction
from math import fabs
from operator import lt
from typing import Any, ClassVar, NamedTuple

from grader.answers.base import Form, Reading, Setting, work_out
from grader.answers.fields import Expr, fault
from grader.answers.rounded import Rounded
from grader.maths.exact import Real, exactly, show_exact, to_fraction
from grader.maths.expressions import names_in
from grader.maths.numbers import Typed, read_number
from grader.maths.precision import Precision, fixed, gap_in_units
from grader.results import Verdict

CORRECT = Verdict("correct")
_WRONG = Verdict("incorrect", "This is not the right value.")


class NumberKey(NamedTuple):
    value: Fraction
    # As the expression gave it, for later parts to use.
    computed: Any
    # False for an irrational value, of which only a float is known.
    exact: bool
    # A 0 that may be a tiny difference, lost to rounding, where tiny values count.
    cancelled: bool


class NumberForm(Form, frozen=True, tag="number"):
    unit: str = ""

    def read(self, text: str) -> Reading:
        typed = read_number(text, self.unit)
        return Reading(typed, f"{show_typed(typed)} {self.unit}".strip())


class Number(Rounded, frozen=True, tag="number"):
    answer: Expr = ""

    key_is_python: ClassVar[bool] = True
    guesses: ClassVar[tuple[str, ...]] = ("0", "0.5", "1", "-1")

    def uses(self) -> Set[str]:
        return names_in(self.answer)

    def form(self, setting: Setting) -> Form:
        return NumberForm(instruction=self.asks_for(), unit=str(self.unit))

    def key(self, setting: Setting) -> NumberKey:
        return number_key(work_out(self.answer, setting.names), self.answer, self.precision)

    def doubts(self, key: NumberKey, setting: Setting) -> Iterator[str]:
        return untypable([key], self.precision)

    def compare(self, value: Typed, key: NumberKey) -> Sequence[Verdict]:
        return (compare_number(value, key, self.precision),)

    def write(self, key: NumberKey) -> str:
        return self.precision.write(key.value)

    def carry(self, key: NumberKey, value: Typed | None = None) -> Any:
        return key.computed if value is None else carried(value, key)


def number_key(computed: Any, source: str, precision: Precision) -> NumberKey:
    try:
        value = to_fraction(computed)
    except ValueError as error:
        raise fault(source, f"The key '{source}' is unusable: {error}.") from error
    exact = not isinstance(computed, Real) or computed.bottom != 0
    if not exact and value and computed.error > 1e-13 * fabs(computed) and not precision.exact:
        if not precision.accepts(value + Fraction(computed.error), value):
            message = "has lost the digits that are asked for, by subtracting nearly equal numbers"
            raise fault(source, f"The key '{source}' {message}. Rearrange it.")
    elif not exact and precision.exact:
        # Reference code may have divided plain floats, as in 1/3.
        simple = value.limit_denominator(100_000)
        exact = abs(simple - value) <= abs(value) / 10**14
        value = simple if exact else value
    relative = bool(precision.sigfigs or precision.relative)
    cancelled = relative and not value and "-" in source and bool(names_in(source))
    return NumberKey(value, computed, exact, cancelled)


def untypable(keys: Sequence[NumberKey], precision: Precision) -> Iterator[str]:
    if precision.exact and any(not key.exact and len(show_exact(key.value)) > 14 for key in keys):
        yield "The key cannot be typed exactly. Give 'decimals', 'sigfigs' or 'tolerance'."


def carried(typed: Typed, key: NumberKey) -> Any:
    """A student's value for later parts. A wild one could keep the reference busy for ever."""
    value = exactly(typed.value)
    if fabs(value) > 1000 * (fabs(key.computed) + 10):
        raise ValueError("too far from the key to follow through")
    return value.top if isinstance(key.computed, int) and value.bottom == 1 else value


def show_typed(typed: Typed) -> str:
    if typed.place is not None and -15 <= typed.place < 0:
        return fixed(typed.value, -typed.place)
    return show_exact(typed.value)


def compare_number(typed: Typed, expected: NumberKey, precision: Precision) -> Verdict:
    """Marks one value, and names the slips that need no help from the author."""
    value, key = typed.value, expected.value
    if precision.accepts(value, key):
        return CORRECT
    if expected.cancelled and abs(value) < 1e-14:
        return Verdict("review", "This is too small for the key's arithmetic to judge.", "tiny")
    if not value:
        return _WRONG
    if _shortens(typed, key):
        if typed.place == precision.last_place(key):
            return _slip("truncated", "Round the last digit instead of cutting the number off.")
        advice = "Give it exactly, as a fraction if need be" if precision.exact else ""
        message = f"This has too few digits. {advice or f'Give it {precision}'}."
        # A bare 1 is as likely a guess as a rounding.
        return Verdict("incorrect", message, "too-few-digits", recognised=abs(value) != 1)
    if precision.accepts(-value, key):
        return _slip("lost-sign", "The size is right, but the sign is not.")
    if key and precision.accepts(value / 100, key):
        return _slip("percentage", "This looks like a percentage. Divide by 100, or write the %.")
    if key and precision.accepts(value * 100, key):
        return _slip("percentage", "This is 100 times too small. Is a percentage asked for?")
    place = precision.last_place(key)
    near = place is not None and lt(*gap_in_units(value, key, place + 1))
    if near and 100 * abs(value - key) < abs(key):
        message = "This is close, but not close enough. Keep more digits in your working."
        return Verdict("incorrect", message, "imprecise")
    return _WRONG


def _shortens(typed: Typed, key: Fraction) -> bool:
    """Whether the answer is the key, rounded or cut off at the last digit typed."""
    if typed.place is None:
        return False
    if typed.place >= 0 and 10 * abs(typed.value - key) > abs(key):
        return False
    gap, unit = gap_in_units(typed.value, key, typed.place)
    return 2 * gap <= unit or (gap < unit and abs(typed.value) < abs(key))


def _slip(code: str, feedback: str) -> Verdict:
    return Verdict("incorrect", feedback, code, recognised=True)
