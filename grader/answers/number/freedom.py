"""Numeric parts with more than one right answer: `accept` and `up_to`."""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from typing import Any

from grader.answers.accept import Acceptance
from grader.answers.number.key import NumberKey, is_wild
from grader.core.results import Verdict
from grader.maths.precision import Precision, ten_to
from grader.maths.real import exactly

# Lenient rounding takes anything short of a whole unit in the last place.
_LENIENT = Fraction(99, 100)
# An entry is blurred by at most a share of the largest: about the model's own, within these.
_FINEST, _COARSEST = Fraction(1, 50), Fraction(1, 12)
# What is lost in holding an irrational value as a fraction, or a float's digits.
_HELD = Fraction(1, 10**13)


def slack_of(
    values: Sequence[Fraction], model: Sequence[NumberKey], precision: Precision
) -> list[Fraction]:
    """How far each value may lie from the one that it was rounded from.

    It shrinks for an answer far smaller than the model: [0.01, 0] is near every direction.
    """
    largest, usual = max(map(abs, values)), max(abs(key.value) for key in model)
    # A set may have more or fewer members than its model.
    is_model = len(values) == len(model) and all(
        precision.accepts(value, key.value) for value, key in zip(values, model, strict=True)
    )
    is_free = len(values) > 1 and not is_model
    # Whole numbers throughout were chosen, not rounded, unless rounding to them was asked for.
    whole = precision.decimals is not None and all(value.denominator == 1 for value in values)
    if is_free and whole and (precision.decimals or largest < 10):
        return [Fraction(0)] * len(values)
    slack = []
    for value in values:
        margin = _margin(value, precision)
        if is_free and usual:
            share = min(max(_FINEST, 2 * margin / usual), _COARSEST)
            margin = min(margin, largest * share)
        # Only a calculator's irrational result is so long.
        slack.append(max(margin, abs(value) * _HELD) if value.denominator > 10**20 else margin)
    return slack


def _margin(value: Fraction, precision: Precision) -> Fraction:
    if precision.tolerance is not None:
        return precision.margin(value)
    place = precision.last_place(value)
    if place is None:
        return Fraction(0)
    return ten_to(place) * (Fraction(1, 2) if precision.strict else _LENIENT)


def accepted(
    acceptance: Acceptance,
    values: Sequence[Fraction],
    model: Sequence[NumberKey],
    precision: Precision,
    arranged: Callable[[list[Any]], Any],
) -> Verdict:
    """`arranged` makes the `response` from the numbers."""
    usual = max(abs(key.value) for key in model)
    wild = any(is_wild(value, usual) for value in values)
    # A wild value is no int, so that it cannot count a loop or repeat a list.
    numbers = [int(v) if v.denominator == 1 and not wild else exactly(v) for v in values]
    return acceptance.verdict(arranged(numbers), slack_of(values, model, precision), wild)


def common_factor(
    values: Sequence[Fraction], model: Sequence[NumberKey], precision: Precision
) -> Verdict:
    """Whether one factor, other than 0, takes the model to within each value's rounding."""
    if not any(values):
        if not any(key.value for key in model):
            return Verdict("correct")
        return Verdict("incorrect", "Every entry is 0. Any multiple will do, but not that.", "zero")
    held = Fraction(0) if all(key.exact for key in model) else max(map(abs, values)) * _HELD
    wrong = Verdict("incorrect", "This is not right, nor is any multiple of it.")
    lows, highs = [], []
    for value, key, slack in zip(values, model, slack_of(values, model, precision), strict=True):
        if key.value:
            middle, reach = value / key.value, (slack + held) / abs(key.value)
            lows.append(middle - reach)
            highs.append(middle + reach)
        elif abs(value) > slack:
            return wrong
    return Verdict("correct") if lows and max(lows) <= min(highs) else wrong


def common_shift(
    values: Sequence[Fraction], model: Sequence[NumberKey], precision: Precision
) -> Verdict:
    """Whether adding one number to every entry takes the model to within each value's rounding."""
    exact = all(key.exact for key in model)
    held = Fraction(0) if exact else max(abs(key.value) for key in model) * _HELD
    # Huge values would have a last significant figure that hides every difference.
    margins = (min(_margin(value, precision), _widest(model, precision)) for value in values)
    shifts = [(v - key.value, m + held) for v, key, m in zip(values, model, margins, strict=True)]
    if max(shift - reach for shift, reach in shifts) <= min(
        shift + reach for shift, reach in shifts
    ):
        return Verdict("correct")
    return Verdict("incorrect", "The differences between the entries are not right.")


def _widest(model: Sequence[NumberKey], precision: Precision) -> Fraction:
    return max(_margin(key.value, precision) for key in model)


def guess_doubts(name: str, verdict: Verdict) -> Iterator[str]:
    if verdict.status == "correct":
        yield (
            f"'accept' takes {name}, which anyone would try. Add a condition or a 'require' "
            "against it, or set 'guessable: true'."
        )
