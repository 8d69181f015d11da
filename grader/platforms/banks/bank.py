"""A quiz as a question bank: distinct variants of each exercise, less what a format cannot mark."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence

from msgspec import Struct
from msgspec.structs import replace

from grader.answers.bank_inputs import Unfaithful
from grader.core.errors import GraderError
from grader.course.loader import Course
from grader.course.model import Quiz
from grader.course.paper import draw_paper
from grader.course.slots import Slot
from grader.course.templating import show
from grader.course.variant import Variant
from grader.platforms.banks.gaps import Gap, Words, gaps_of, with_images
from grader.render.figures import Picture, pictures_with_png_plots
from grader.render.view import ExerciseView, intro_of, view_variant
from grader.submission.sheet import Address


class Format(Struct, frozen=True):
    """What one LMS can mark."""

    name: str
    # Given the variants that ask for one answer, raises `Unfaithful` if it is beyond the LMS.
    admit: Callable[["Bank", Address, Sequence["Question"]], None]
    # How it marks an input differently.
    differences: Callable[[Gap], Iterable[str]]


class Question(Struct, frozen=True):
    """One variant. `grader render` shows the same one to the student with this id."""

    student: str
    view: ExerciseView
    # By the address of the view's box.
    gaps: Mapping[Address, Sequence[Gap]]
    # Texts that a format wrote to see whether they fit, and will need again. Copies share it.
    drafts: dict[Hashable, str] = {}


class Bank(Struct, frozen=True):
    course: Course
    name: str
    quiz: Quiz
    intro: str
    # The variants of each exercise that has something to ask.
    exercises: Mapping[str, Sequence[Question]]
    # Why each part, or column of a table, is not in the bank.
    left_out: Mapping[str, str]
    # How the rest is marked differently.
    notes: Sequence[str]

    @property
    def title(self) -> str:
        return str(self.quiz.title) or self.name

    def feedback(self, text: str) -> str:
        return text if self.quiz.reveal in ("feedback", "solution") else ""


def build_bank(course: Course, quiz: str, count: int, format: Format) -> Bank:
    name, settings, _ = course.quiz(quiz)
    exercises: dict[str, list[Question]] = {}
    left_out: dict[str, str] = {}
    losses: dict[str, dict[str, None]] = {}
    notes: list[str] = []
    bank = Bank(course, name, settings, intro_of(course, settings), exercises, left_out, notes)
    for id, variants in _distinct_variants(course, name, count).items():
        pictures = pictures_with_png_plots(list(variants.values()))
        views = [
            Question(student, _view(variant, own, settings), {})
            for (student, variant), own in zip(variants.items(), pictures, strict=True)
        ]
        kept: dict[Address, list[list[Gap]]] = {}
        for slot in course.plan(id).slots():
            if slot.given:
                continue
            address = (id, *slot.address)
            # Out of one variant is out of all, so that they stay worth the same.
            try:
                gaps = [gaps_of(variant, slot, course.mistakes) for variant in variants.values()]
                format.admit(bank, address, _asking(views, {address: gaps}))
            except Unfaithful as reason:
                left_out[f"{id}::{slot.name}"] = str(reason)
                continue
            kept[address] = gaps
            for loss in _losses(slot, gaps, format):
                losses.setdefault(loss, {})[f"{id}::{slot.address[0]}"] = None
        if kept:
            exercises[id] = _asking(views, kept)
    if not exercises:
        reasons = (f"{part}: {reason}." for part, reason in left_out.items())
        raise GraderError(f"{format.name} can mark no part of '{name}' faithfully.", *reasons)
    notes += [f"{loss}: {', '.join(parts)}." for loss, parts in losses.items()]
    notes += [
        f"All of {', '.join(entry.pool)} are in the bank. Choose {entry.pick} in {format.name}."
        for entry in settings.entries()
        if entry.pick < len(entry.pool)
    ]
    if settings.due:
        notes.append(f"Set the due date and the late policy in {format.name}.")
    return bank


def _asking(
    questions: Sequence[Question], gaps: Mapping[Address, Sequence[Sequence[Gap]]]
) -> list[Question]:
    return [
        replace(question, gaps={address: found[number] for address, found in gaps.items()})
        for number, question in enumerate(questions)
    ]


def _distinct_variants(course: Course, name: str, count: int) -> dict[str, dict[str, Variant]]:
    """Up to `count` for each exercise, by the made-up student who draws them."""
    _, quiz, plans = course.quiz(name)
    entries = tuple(replace(entry, pick=len(entry.ids)) for entry in quiz.entries())
    whole = replace(quiz, exercises=entries, shuffle=False)
    found: dict[str, dict[str, tuple[str, Variant]]] = {}
    for number in range(1, 5 * count + 50):
        student = f"variant-{number}"
        paper = draw_paper(
            course.settings.seed, name, whole, plans, course.reference.names, student
        )
        for variant in paper.variants:
            seen = found.setdefault(variant.id, {})
            if len(seen) < count:
                layouts = [at.part.layout(variant.keys.keyless(at)) for at in variant.plan.slots()]
                seen.setdefault(show([*variant.params.values(), layouts]), (student, variant))
    return {id: dict(seen.values()) for id, seen in found.items()}


def _view(variant: Variant, pictures: Sequence[Picture], quiz: Quiz) -> ExerciseView:
    return replace(
        view_variant(variant, figures=False),
        figures=tuple(
            replace(picture, caption=with_images(picture.caption, variant)) for picture in pictures
        ),
        solution=with_images(variant.solution(), variant) if quiz.reveal == "solution" else "",
    )


def _losses(slot: Slot, variants: Sequence[Sequence[Gap]], format: Format) -> Iterator[str]:
    inputs = [*slot.beside.values(), *(at for slots in slot.earlier.values() for at in slots)]
    if any(not at.given for at in inputs):
        yield "No follow-through, so only answers worked from the true earlier values are right"
    for gap in (gap for gaps in variants for gap in gaps):
        if isinstance(gap, Words):
            yield "Text must match a listed wording, with no extra space, hyphen or full stop"
        yield from format.differences(gap)
