"""Runs the checks over an exercise's variants."""

from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from grader.answers.base import work_out
from grader.answers.fields import place_of
from grader.authoring.audit import answers
from grader.authoring.audit.copying import copying_findings
from grader.authoring.audit.findings import Finding, from_problems, merge, show_params
from grader.authoring.audit.guessing import guess_findings
from grader.authoring.audit.texts import text_findings
from grader.core.errors import CourseError, suggest
from grader.course.loader import Course
from grader.course.sample import SAMPLE, variants_of, with_params
from grader.course.slots import Plan
from grader.course.variant import Variant
from grader.platforms.requirements import unlisted_plugins
from grader.render.figures import check_figures, pictures_of

# How many variants get the slow checks.
_TYPESET, _DRAWN = 4, 1


def audit_exercise(course: Course, id: str, size: int = SAMPLE) -> list[Finding]:
    try:
        plan = course.plan(id)
    except CourseError as error:
        return from_problems(error.problems, unusable=True)
    variants = list(variants_of(course, plan, size))
    found = [_variant_findings(variant, number) for number, variant in enumerate(variants)]
    sound = [
        variant
        for variant, findings in zip(variants, found, strict=True)
        if all(finding.warning for finding in findings)
    ]
    unlisted = [Finding(*each, warning=True) for each in unlisted_plugins(course.root, [plan])]
    return merge(
        [*found, guess_findings(sound), copying_findings(sound), _examples(course, plan), unlisted]
    )


def _variant_findings(variant: Variant, number: int) -> list[Finding]:
    findings: list[Finding] = []
    try:
        findings += text_findings(variant, number < _TYPESET)
        findings += answers.answer_findings(variant)
        if number < _DRAWN:
            list(pictures_of(variant))
        else:
            check_figures(variant)
    except CourseError as error:
        findings += from_problems(error.problems)
    return [replace(finding, params=show_params(variant.params)) for finding in findings]


def _examples(course: Course, plan: Plan) -> Iterator[Finding]:
    """The examples that name their own params or row."""
    params = plan.exercise.params
    for slot in plan.slots():
        rows = [other.address[1] for other in plan.parts[slot.address[0]] if other.address[1:]]
        for example in slot.part.examples:
            unknown = [name for name in example.params if name not in params]
            yield from (_unknown(name, params) for name in unknown)
            if example.row and example.row not in rows:
                yield _unknown(example.row, rows)
            if unknown or not example.params:
                continue
            try:
                names = course.reference.names
                fixed = {str(name): work_out(text, names) for name, text in example.params.items()}
                if variant := with_params(course, plan, fixed):
                    for finding in answers.example_findings(variant, slot, example):
                        yield replace(finding, params=show_params(variant.params))
                else:
                    yield Finding(place_of(example.answer), "'require' rules these params out.")
            except CourseError as error:
                yield from from_problems(error.problems)


def _unknown(name: str, known: Iterable[str]) -> Finding:
    return Finding(place_of(name), f"There is no '{name}'.{suggest(name, known)}")
