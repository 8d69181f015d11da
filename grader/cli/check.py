"""`grader check`."""

from itertools import chain
from pathlib import Path

import click

from grader.cli import options
from grader.core.wording import counted


@click.command()
@click.argument("ids", type=options.id_of, metavar="[ID]...", nargs=-1)
@options.course
@click.option(
    "--variants",
    type=click.IntRange(1),
    default=60,
    show_default=True,
    help="How many to sample where there are too many to try them all.",
)
@click.option("--strict", is_flag=True, help="Count warnings as faults.")
def check(ids: tuple[str, ...], root: Path | None, variants: int, strict: bool) -> None:
    """Audit the course, or the named exercises and quizzes."""
    from grader.authoring.audit import audit_course
    from grader.course.loader import load_course

    course = load_course(root)
    exercises, quizzes = course.select(ids)
    found = chain.from_iterable(audit_course(course, exercises, variants, quizzes))
    findings = sorted(dict.fromkeys(found), key=lambda finding: finding.place)
    unusable = any(finding.unusable for finding in findings)
    labels = {True: click.style("warning:", fg="yellow"), False: click.style("error:", fg="red")}
    warnings = sum(finding.warning for finding in findings)
    faults = len(findings) - warnings
    checked = (
        f"{counted(len(exercises), 'exercise')} and {counted(len(quizzes), 'quiz', 'quizzes')}"
    )
    summary = f"Checked {checked}: {counted(faults, 'fault')}, {counted(warnings, 'warning')}."
    lines = [f"{labels[finding.warning]} {finding}" for finding in findings]
    options.show([*lines, click.style(summary, bold=True)])
    raise SystemExit(2 if unusable else int(faults > 0 or (strict and warnings > 0)))
