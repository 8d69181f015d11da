"""Runs the checks on a course as a whole, and shares the whole audit among the cores."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from grader.authoring.audit.exercise import audit_exercise
from grader.authoring.audit.findings import Finding, from_problems
from grader.authoring.audit.secrecy import secrecy_findings
from grader.authoring.audit.swaps import swap_findings
from grader.authoring.audit.texts import quiz_text_findings
from grader.core.jobs import FORKS, default_jobs
from grader.course.loader import Course, problems_of
from grader.course.sample import SAMPLE
from grader.render.templates import unused_templates

_Audit = Callable[[Course], list[Finding]]
# Set in each worker process.
_course: Course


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
    """What `audit_quizzes` finds, if `quizzes` is given, and then each exercise's findings."""
    audits: list[_Audit] = [] if quizzes is None else [partial(audit_quizzes, names=quizzes)]
    audits += (partial(audit_exercise, id=id, size=size) for id in ids)
    # A fork has the course loaded already. A new process pays only for several audits.
    jobs = min(default_jobs(), len(ids) if FORKS else len(ids) // 4)
    if jobs < 2:
        return [audit(course) for audit in audits]
    from concurrent.futures import ProcessPoolExecutor
    from multiprocessing import get_context

    context = get_context("fork" if FORKS else "spawn")
    with ProcessPoolExecutor(jobs, context, _start, (course if FORKS else course.root,)) as pool:
        return list(pool.map(_run, audits))


def _start(course: Course | Path) -> None:
    global _course
    _course = Course(course) if isinstance(course, Path) else course


def _run(audit: _Audit) -> list[Finding]:
    return audit(_course)
