"""Runs the checks on a course as a whole, and shares the whole audit among the cores."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from grader.authoring.audit.exercise import audit_exercise
from grader.authoring.audit.findings import Finding, from_problems
from grader.authoring.audit.secrecy import secrecy_findings
from grader.authoring.audit.swaps import swap_findings
from grader.authoring.audit.texts import quiz_text_findings
from grader.core.jobs import map_on_cores
from grader.course.loader import Course, problems_of
from grader.course.sample import SAMPLE
from grader.render.templates import unused_templates

_Audit = Callable[[Course], list[Finding]]


def audit_quizzes(course: Course, names: Sequence[str]) -> list[Finding]:
    """What no single exercise shows: these quizzes, settings, mistakes, reference, templates."""
    steps = [lambda: course.settings, lambda: course.reference, lambda: course.mistakes]
    problems = problems_of(*steps, *(partial(course.quiz, name) for name in names))
    findings = [*from_problems(problems, unusable=True), *quiz_text_findings(course, names)]
    if not problems:
        findings += [*secrecy_findings(course, names), *swap_findings(course)]
    return findings + [Finding(*each, warning=True) for each in unused_templates(course.root)]


def audit_course(
    course: Course, ids: Sequence[str], size: int = SAMPLE, quizzes: Sequence[str] | None = None
) -> list[list[Finding]]:
    """Each exercise's findings and then, if `quizzes` is given, what `audit_quizzes` finds."""
    audits: list[_Audit] = [partial(audit_exercise, id=id, size=size) for id in ids]
    if quizzes is not None:
        audits.append(partial(audit_quizzes, names=quizzes))
    return map_on_cores(_Auditor(course), audits, worth_a_start=4)


class _Auditor:
    def __init__(self, course: Course | Path) -> None:
        self.course = Course(course) if isinstance(course, Path) else course

    def __call__(self, audit: _Audit) -> list[Finding]:
        return audit(self.course)

    def __reduce__(self) -> tuple[type, tuple[Path]]:
        """A loaded course cannot be pickled, so a new process loads it again."""
        return _Auditor, (self.course.root,)
