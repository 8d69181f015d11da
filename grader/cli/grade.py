"""`grader grade`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from grader.cli import options

if TYPE_CHECKING:
    from grader.results import Reveal


@click.command()
@click.argument("path", type=options.PATH)
@options.course
@options.quiz
@options.student
@click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
@click.option(
    "--reveal",
    type=click.Choice(["nothing", "marks", "feedback", "solution"]),
    help="How much to show. Default: what the quiz says.",
)
@options.min_score
@options.trust_code
def grade(
    path: Path,
    root: Path | None,
    quiz: str | None,
    student: str | None,
    as_json: bool,
    reveal: "Reveal | None",
    min_score: options.MinScore | None,
    trust_code: bool,
) -> None:
    """Mark one submission: a folder with answers.yaml, or that file."""
    from grader.course.loader import load_course
    from grader.marking.grade import grade as mark

    course = load_course(root)
    result = mark(course, path, quiz=quiz, student=student, reveal=reveal, trust_code=trust_code)
    if as_json:
        click.echo(result.to_json().encode())
    else:
        from grader.render.terminal import report

        options.show(report(result, options.width()))
    missed = min_score is not None and min_score.missed(result.score, result.max_score)
    raise SystemExit(3 if result.provisional else int(missed))
