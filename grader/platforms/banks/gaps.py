"""An answer restated as the inputs that an LMS has: number boxes, option lists and text boxes."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache
from math import ceil, floor
from typing import Any, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from grader.answers.bank_inputs import (
    BankAnswer,
    BankInput,
    MenuInput,
    NumberInput,
    TicksInput,
    Unfaithful,
    WordsInput,
)
from grader.answers.base import Workspace
from grader.core.errors import CourseError
from grader.course.slots import Slot
from grader.course.swaps import KnownMistake
from grader.course.variant import Variant
from grader.marking.judge import Judge
from grader.maths.exact import to_fraction
from grader.maths.precision import Precision, magnitude, ten_to
from grader.render.embedded import embed
from grader.render.images import image_of

# An LMS compares floats, and Moodle blurs their 14th digit.
_DIGITS = 13


class Band(NamedTuple):
    """The numbers from `low` to `high`, both included."""

    low: Fraction
    high: Fraction
    credit: Fraction
    feedback: str

    @property
    def middle(self) -> Fraction:
        return (self.low + self.high) / 2


class Gap(Struct, frozen=True, kw_only=True):
    """One input. All text is Markdown, apart from a wording."""

    points: Fraction = Fraction(0)
    # Tells the inputs of one answer apart.
    label: str = ""
    instruction: str = ""


class NumberGap(Gap, frozen=True):
    # The first band that holds a number marks it. The key's is first.
    bands: tuple[Band, ...]
    # The power of ten of the last digit that matters.
    place: int


class MenuGap(Gap, frozen=True):
    replies: tuple[BankAnswer, ...]
    # Each reply is a list of the labels in the answer's legend.
    of_labels: bool = False


class Ticks(Gap, frozen=True):
    # The ticked ones' credits are added up, and the sum is never below nothing.
    replies: tuple[BankAnswer, ...]


class Words(Gap, frozen=True):
    replies: tuple[BankAnswer, ...]
    case_sensitive: bool


def shift_for(gaps: Sequence[Gap], finest: int) -> int:
    """The least power of ten that brings every digit that matters up to the place `finest`.

    One serves all of an answer's variants, so that it says little about any one key.
    """
    places = (gap.place for gap in gaps if isinstance(gap, NumberGap))
    return max(0, finest - min(places, default=0))


def with_images(markdown: str, variant: Variant) -> str:
    return embed(markdown, lambda name: image_of(name, variant))


class _WrongInputs(NamedTuple):
    """The inputs that a wrong key gives, with its credit and feedback."""

    inputs: Sequence[BankInput]
    credit: float
    feedback: str


def gaps_of(variant: Variant, slot: Slot, known: Sequence[KnownMistake]) -> list[Gap]:
    """Raises `Unfaithful` when no LMS has inputs that would mark this answer as we do."""
    slot.part.check_bankable()
    inputs = slot.part.bank_inputs(variant.keys.key(slot), variant.keys.setting(slot))
    if not (points := slot.points * variant.scale):
        raise Unfaithful("it is worth no points")
    # Known mistakes are wrong functions, so they change only keys that are computed.
    mistakes = _mistakes(variant, slot, known if slot.part.key_is_python else ())
    alike = [mistake for mistake in mistakes if len(mistake.inputs) == len(inputs)]
    gaps = []
    for at, wanted in enumerate(inputs):
        own = wanted.instruction
        gaps.append(
            replace(
                _gap(variant, slot, known, wanted, [(each.inputs[at], each) for each in alike]),
                points=points / len(inputs),
                label=with_images(wanted.label, variant),
                instruction=variant.form(slot).instruction if own is None else own,
            )
        )
    return gaps


def _gap(
    variant: Variant,
    slot: Slot,
    known: Sequence[KnownMistake],
    wanted: BankInput,
    wrong: Sequence[tuple[BankInput, _WrongInputs]],
) -> Gap:
    """Where the replies are few enough to list, marking itself is asked about each."""

    def reply(text: str, value: Any, entry: int = 0) -> BankAnswer:
        verdict = Judge(variant, known, Workspace({}, False, ())).judge(slot, value)[entry]
        return BankAnswer(text, verdict.earned, verdict.feedback)

    def illustrated(replies: Iterable[BankAnswer]) -> tuple[BankAnswer, ...]:
        return tuple(each._replace(text=with_images(each.text, variant)) for each in replies)

    match wanted:
        case NumberInput():
            return _numeric(wanted, wrong)
        case MenuInput():
            replies = (reply(text, value, wanted.entry) for text, value in wanted.offers)
            return MenuGap(illustrated(replies), wanted.of_labels)
        case TicksInput():
            return Ticks(illustrated(wanted.replies))
        case WordsInput():
            lists = [wanted, *(each for each, _ in wrong if isinstance(each, WordsInput))]
            wordings = dict.fromkeys(text for each in lists for text in each.wordings)
            read = variant.form(slot).read
            return Words(tuple(reply(w, read(w).value) for w in wordings), wanted.case_sensitive)
    raise Unfaithful(f"it has no {type(wanted).__name__}")


def _numeric(wanted: NumberInput, wrong: Sequence[tuple[BankInput, _WrongInputs]]) -> NumberGap:
    low, high, place = accepted(wanted.key, wanted.precision)
    bands = {wanted.key: Band(low, high, Fraction(1), "")}
    for other, mistake in wrong:
        if isinstance(other, NumberInput):
            with suppress(Unfaithful):
                low, high, _ = accepted(other.key, wanted.precision)
                band = Band(low, high, to_fraction(mistake.credit), mistake.feedback)
                bands.setdefault(other.key, band)
    return NumberGap(tuple(bands.values()), place)


def _mistakes(
    variant: Variant, slot: Slot, known: Sequence[KnownMistake]
) -> Iterator[_WrongInputs]:
    """In the order that marking tries them."""
    part, setting = slot.part, variant.keys.setting(slot)
    for listed in part.mistakes:
        with suppress(CourseError):
            inputs = part.bank_inputs(part.mistaken(listed.answer).key(setting), setting)
            yield _WrongInputs(inputs, listed.credit, setting.render(listed.feedback))
    reach = slot.reach | variant.words
    for mistake in known:
        if mistake.affects.isdisjoint(reach):
            continue
        with suppress(CourseError):
            keys = variant.keys_under(mistake.names, mistake.affects)
            inputs = part.bank_inputs(keys.key(slot), setting)
            yield _WrongInputs(inputs, mistake.swap.credit, str(mistake.swap.feedback))


@lru_cache(maxsize=4096)
def accepted(key: Fraction, precision: Precision) -> tuple[Fraction, Fraction, int]:
    """The least and the greatest accepted numbers of a fine grid, and the last place that matters.

    An LMS includes a range's ends, and lenient rounding does not, so the ends are found by asking.
    """
    finest = magnitude(key) - _DIGITS + 1 if key else 0
    place = precision.last_place(key)
    if place is not None:
        reach = ten_to(place) / (2 if precision.strict else 1)
    elif reach := (precision.tolerance or Fraction(0)) * (abs(key) if precision.relative else 1):
        place = magnitude(reach)
    else:
        whole = (at for at in range(0, min(finest, 0) - 1, -1) if key % ten_to(at) == 0)
        if (place := next(whole, None)) is None:
            raise Unfaithful("the exact key is no short decimal, and it cannot read fractions")
    if key and place < finest:
        raise Unfaithful(f"it compares only {_DIGITS} significant figures reliably")
    grain = ten_to(max(place - 6, finest) if key else place - 6)
    low, high = ceil((key - reach) / grain) * grain, floor((key + reach) / grain) * grain
    return (
        low if precision.accepts(low, key) else low + grain,
        high if precision.accepts(high, key) else high - grain,
        place,
    )
