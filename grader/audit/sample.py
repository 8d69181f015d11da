"""Which variants the audit looks at."""

from collections.abc import Iterator, Mapping
from itertools import cycle, islice
from typing import Any

from grader.course.loader import Course
from grader.course.params import count_variants, draw_param, edge_values, every_variant
from grader.course.slots import Plan
from grader.course.variant import Unsatisfied, Variant
from grader.errors import CourseError
from grader.maths.dice import Dice

SAMPLE = 60
# Every variant is tried when there are at most this many answers to check in all.
_FEW_ANSWERS = 1500
# Without params, the order of options and the generated cases still differ.
_AT_LEAST = 3


def variants_of(course: Course, plan: Plan, size: int = SAMPLE) -> Iterator[Variant]:
    """Every variant if there are few. Else those at each param's edges, then a seeded sample."""
    params, slots = plan.exercise.params, plan.slots()
    runs_code = any(slot.part.in_file for slot in slots)
    size = max(size // 10, 1) if runs_code else size
    count = count_variants(params)
    if count <= size or (count * len(slots) <= _FEW_ANSWERS and not runs_code):
        every = islice(cycle(every_variant(params)), max(count, _AT_LEAST))
        drawn = [_variant(course, plan, number, fixed) for number, fixed in enumerate(every)]
        possible = [variant for variant in drawn if _is_possible(variant)]
        # Drawing at random is how students get theirs, and it can fail where listing did not.
        yield from possible
        yield from _sample(course, plan, size if len(possible) * 500 < count else 0)
        return
    for name, param in {} if runs_code else params.items():
        for value in edge_values(param):
            if variant := with_params(course, plan, {name: value}):
                yield variant
    yield from _sample(course, plan, size)


def _sample(course: Course, plan: Plan, size: int) -> Iterator[Variant]:
    for number in range(size):
        variant = _variant(course, plan, number, {})
        yield variant
        if not _is_possible(variant):
            return


def with_params(course: Course, plan: Plan, fixed: Mapping[str, Any]) -> Variant | None:
    """A variant with these params, if `require` allows one."""
    for attempt in range(100):
        dice = Dice("audit", plan.id, repr(fixed), attempt)
        params = {
            str(name): fixed[name] if name in fixed else draw_param(param, dice.at(name))
            for name, param in plan.exercise.params.items()
        }
        variant = _variant(course, plan, attempt, params)
        if _is_possible(variant):
            return variant
    return None


def _variant(course: Course, plan: Plan, number: int, fixed: Mapping[str, Any]) -> Variant:
    return Variant(plan, course.reference.names, Dice("audit", plan.id, number), fixed=fixed)


def _is_possible(variant: Variant) -> bool:
    """One that crashes counts as possible, since a student could get it."""
    try:
        _ = variant.keys
    except CourseError as error:
        return not isinstance(error, Unsatisfied)
    return True
