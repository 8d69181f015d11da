"""Which keys practice may show, given what the student's real papers hide."""

from collections.abc import Iterator
from typing import NamedTuple

from msgspec.structs import replace

from grader.answers.choices import ChoicesForm
from grader.answers.options import OptionsForm
from grader.course.loader import Course
from grader.course.paper import draw_paper
from grader.course.slots import Slot
from grader.course.variant import Variant
from grader.results import Reveal

# Under the others, checking a practice answer would tell more than the quiz does.
OPEN_TO_PRACTICE: tuple[Reveal, ...] = ("feedback", "solution")


class Real(NamedTuple):
    """An exercise as it counts for the student in one quiz."""

    variant: Variant
    reveal: Reveal


def practice_id(student: str, round: int) -> str:
    """New numbers are another student's, so a practice sheet is marked like any other."""
    return f"{student}+practice-{round}"


def real_versions(course: Course, quiz: str, exercise: str, student: str) -> Iterator[Real]:
    """Raises `CourseError` if any quiz is broken, since that one may hide this exercise."""
    for name in dict.fromkeys([quiz, *course.quiz_names]):
        name, settings, plans = course.quiz(name)
        for plan in plans.values():
            if plan.id == exercise:
                # Drawn alone, so that it is guarded even where a pool gave it to other students.
                alone = replace(settings, exercises=(exercise,))
                seed, names = course.settings.seed, course.reference.names
                paper = draw_paper(seed, name, alone, {exercise: plan}, names, student)
                yield Real(paper.variants[0], settings.reveal)


def is_open(reals: list[Real]) -> bool:
    return all(real.reveal in OPEN_TO_PRACTICE for real in reals)


def safe_parts(practice: Variant, reals: list[Real]) -> set[str]:
    """The parts whose keys here are not also hidden keys of a real paper."""
    hidden = [real.variant for real in reals if real.reveal != "solution"]
    return {
        name
        for name, slots in practice.plan.parts.items()
        if not any(_gives_away(practice, real, slots) for real in hidden)
    }


def _gives_away(practice: Variant, real: Variant, slots: tuple[Slot, ...]) -> bool:
    """A table may repeat a key by chance, such as a 0, but not a fixed cell or all of them."""
    changed = {name for name, value in practice.params.items() if real.params[name] != value}
    asked = [slot for slot in slots if not slot.given]
    same = [slot for slot in asked if _meaning(practice, slot) == _meaning(real, slot)]
    return len(same) == len(asked) or any(changed.isdisjoint(slot.reach) for slot in same)


def _meaning(variant: Variant, slot: Slot) -> object:
    """The key, apart from the letters that its options happen to have."""
    form, written = variant.form(slot), variant.keys.written(slot)
    if not isinstance(form, OptionsForm):
        return written
    picked = form.read(written).value
    texts = [form.options[at] for at in (picked if isinstance(picked, list) else [picked])]
    return sorted(texts) if isinstance(form, ChoicesForm) else texts
