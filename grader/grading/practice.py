"""What practice may show, given the keys that a student's real papers hide.

The rule depends only on the course, the student and the practice variant.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import asdict, replace

from grader.answers.fields import strings_in
from grader.answers.table import Table
from grader.core.errors import CourseError
from grader.core.results import Reveal
from grader.course.loader import Course
from grader.course.paper import draw_paper
from grader.course.slots import Slot
from grader.course.variant import Variant
from grader.grading.key_content import (
    SHOWS_FEEDBACK,
    KeyNumber,
    ShownNumber,
    key_meaning,
    key_numbers,
    numbers_in,
)

# The significant digits from which a number is taken for the key of another exercise: one on the
# paper that is practised, and one in another quiz. Shorter numbers coincide in most rounds.
_DIGITS_ON_PAPER, _DIGITS_ELSEWHERE = 3, 4


class Withholding(Struct, frozen=True):
    """What one practice exercise must leave out."""

    # Even its question or its feedback would give a key away.
    closed: bool
    # The parts whose model answers stay hidden.
    parts: frozenset[str]
    solution: bool
    # The solution tells nothing more once the student has got `parts` right.
    earnable: bool


class _GradedVariant(NamedTuple):
    """An exercise as it counts for the student in one quiz."""

    variant: Variant
    reveal: Reveal


class _ShownText(NamedTuple):
    source: str
    shown: str


class _HiddenValues(NamedTuple):
    """The values that one practice exercise must not show."""

    numbers: list[KeyNumber]
    # Formulas and words.
    phrases: set[str]

    def in_key(self, variant: Variant, slot: Slot) -> bool:
        found = [key.written for key in key_numbers(variant, slot)]
        return self._among(found) or key_meaning(variant, slot) in self.phrases

    def in_text(self, text: _ShownText) -> bool:
        """Short numbers and words that the author wrote for everyone, as in x^2, do not count."""
        common = {n.size for n in numbers_in(text.source) if n.digits < _DIGITS_ON_PAPER}
        return self._among([n for n in numbers_in(text.shown) if n.size not in common]) or any(
            _mentions(text.shown, phrase) and not _mentions(text.source, phrase)
            for phrase in self.phrases
        )

    def apart_from(self, seen: str) -> "_HiddenValues":
        sizes = {number.size for number in numbers_in(seen)}
        numbers = [key for key in self.numbers if key.written.size not in sizes]
        return _HiddenValues(
            numbers, {phrase for phrase in self.phrases if not _mentions(seen, phrase)}
        )

    def _among(self, found: Sequence[ShownNumber]) -> bool:
        return any(key.is_shown_by(number) for key in self.numbers for number in found)


class PracticeGuard:
    """For one student's practice of one quiz.

    Raises `CourseError` if any quiz fails to load, since that one may hide the same keys.
    """

    def __init__(self, course: Course, quiz: str, student: str) -> None:
        self._course, self._student = course, student
        self._quiz = course.quiz(quiz).name
        self._quizzes = list(dict.fromkeys([self._quiz, *course.quiz_names]))

    def withholding(self, practice: Variant) -> Withholding:
        reals = list(self._versions(practice.id))
        hiding = [real.variant for real in reals if real.reveal != "solution"]
        hidden = self._hidden(hiding)
        slots = _open_slots(practice)
        repeated = _repeated_parts(practice, hiding)
        secret = {s for s in slots if s.address[0] in repeated or hidden.in_key(practice, s)}
        # Model code is the same program whatever the numbers.
        secret |= {slot for slot in slots if hiding and slot.part.runs_code}
        parts = frozenset(slot.address[0] for slot in _with_dependents(practice, secret))
        # A value that the real question prints, such as a constant, is no news in this one.
        seen = " ".join(text.shown for real in hiding for text in _texts(real, feedback=False))
        unseen = hidden.apart_from(seen)
        closed = _checks_a_test(practice, reals) or any(map(unseen.in_text, _texts(practice)))
        told = hidden.in_text(_ShownText(practice.exercise.solution, practice.solution()))
        # Right code can differ from the model, and with no new part the quiz's `reveal` holds.
        coded = any(slot.part.runs_code for slot in secret)
        earnable = not (told or coded) and parts != practice.plan.parts.keys()
        return Withholding(closed, parts, told or bool(parts), earnable)

    def _versions(self, exercise: str) -> Iterator[_GradedVariant]:
        seed, names = self._course.settings.seed, self._course.reference.names
        for quiz, settings, plans in map(self._course.quiz, self._quizzes):
            for plan in (plan for plan in plans.values() if plan.id == exercise):
                # Drawn alone, so that it is guarded even where a pool gave it to other students.
                alone = replace(settings, exercises=(exercise,))
                paper = draw_paper(seed, quiz, alone, {exercise: plan}, names, self._student)
                yield _GradedVariant(paper.variants[0], settings.reveal)

    def _hidden(self, versions: Iterable[Variant]) -> _HiddenValues:
        hidden = _HiddenValues(list(self._long_keys), set())
        for real in versions:
            for slot in _open_slots(real):
                hidden.numbers.extend(key_numbers(real, slot))
                meaning = key_meaning(real, slot)
                if isinstance(meaning, str) and re.search(r"[^\W\d]", meaning):
                    hidden.phrases.add(meaning)
        return hidden

    @cached_property
    def _long_keys(self) -> list[KeyNumber]:
        found: list[KeyNumber] = []
        for paper in (self._course.draw(quiz, self._student) for quiz in self._quizzes):
            least = _DIGITS_ON_PAPER if paper.quiz == self._quiz else _DIGITS_ELSEWHERE
            for variant in paper.variants if paper.settings.reveal != "solution" else ():
                for slot in _open_slots(variant):
                    # A key that cannot be worked out cannot be shown either.
                    with suppress(CourseError):
                        found += (
                            n for n in key_numbers(variant, slot) if n.written.digits >= least
                        )
        return found


def _open_slots(variant: Variant) -> list[Slot]:
    return [slot for slot in variant.plan.slots() if not slot.given]


def _mentions(text: str, phrase: str) -> bool:
    return bool(re.search(rf"(?<!\w){re.escape(phrase)}(?!\w)", text, re.I))


def _texts(variant: Variant, feedback: bool = True) -> Iterator[_ShownText]:
    """What the question shows and, with `feedback`, what the author says of wrong answers."""
    exercise = variant.exercise
    tables = [(p.prompt, p.labels) for p in exercise.parts.values() if isinstance(p, Table)]
    shown = (exercise.title, exercise.prompt, exercise.figures, exercise.hints, tables)
    yield from (_ShownText(source, variant.render(source)) for source in strings_in(shown, "text"))
    for slot in variant.plan.slots():
        if slot.given:
            yield _ShownText("", variant.keys.written(slot))
        options = asdict(slot.part)
        public = [value for name, value in options.items() if name not in slot.part.secret_fields]
        for source in strings_in(public, "text"):
            field = re.sub(r"\[\d+\]$", "", source.place.key).rpartition(".")[2]
            if field != slot.part.key_field and (feedback or field != "feedback"):
                yield _ShownText(source, variant.keys.keyless(slot).render(source))


def _checks_a_test(practice: Variant, reals: Sequence[_GradedVariant]) -> bool:
    """Whether feedback here would be that of a quiz which hides it, and no other quiz gives it."""
    told = [real.variant for real in reals if real.reveal in SHOWS_FEEDBACK]
    return any(
        _repeated_parts(practice, [real.variant]) - _repeated_parts(real.variant, told)
        for real in reals
        if real.reveal not in SHOWS_FEEDBACK
    )


def _repeated_parts(variant: Variant, others: Iterable[Variant]) -> set[str]:
    """The parts that are answered as in one of `others`: wholly, or in a cell with no new param."""
    repeated = set()
    for other in others:
        changed = {name for name, value in variant.params.items() if other.params[name] != value}
        for name, slots in variant.plan.parts.items():
            asked = [slot for slot in slots if not slot.given]
            same = [s for s in asked if key_meaning(variant, s) == key_meaning(other, s)]
            if same == asked or any(changed.isdisjoint(slot.reach) for slot in same):
                repeated.add(name)
    return repeated


def _with_dependents(variant: Variant, secret: set[Slot]) -> set[Slot]:
    """Adds each slot that is worked from a secret one, or from a `let` that is one's whole key."""
    found = set(secret)
    lets = {str(slot.part.key_source).strip() for slot in secret}
    lets &= variant.exercise.let.keys()
    for slot in variant.plan.slots():
        if lets & slot.reach or any(each in found for slots in slot.inputs for each in slots):
            found.add(slot)
    return found
