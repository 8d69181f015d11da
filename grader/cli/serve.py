"""`grader serve`."""

from pathlib import Path

import click

from grader.cli import options
from grader.core.inert import inert


@click.command()
@click.argument("quiz", type=options.id_of, required=False)
@options.course
@options.port("8642, or a free port if that is taken")
@click.option("--student", metavar="ID", help="Whose numbers to draw. Default: your login name.")
@click.option(
    "--out",
    type=options.PATH,
    metavar="DIR",
    help="Answers are saved in DIR/QUIZ/STUDENT/. Default: submissions/ in the course.",
)
@click.option("--author", is_flag=True, help="Add previews with the keys and the audit's findings.")
@options.browse
def serve(
    quiz: str | None,
    root: Path | None,
    port: int | None,
    student: str | None,
    out: Path | None,
    author: bool,
    browse: bool,
) -> None:
    """Answer, practise or preview quizzes in a browser."""
    from contextlib import suppress

    from grader.core.errors import CourseError
    from grader.course.loader import load_course
    from grader.render.templates import unused_templates
    from grader.web.local.app import HOST, listen
    from grader.web.local.site import Options

    course = load_course(root)
    student = (options.login_name() if student is None else student).strip()
    if not student:
        raise click.UsageError("Give your id with --student.")
    if quiz:
        # An unknown name stops here. A broken quiz is shown in the page, and can be mended there.
        with suppress(CourseError):
            quiz = course.quiz(quiz).name
    for problem in unused_templates(course.root):
        click.echo(inert(f"warning: {problem}"), err=True)
    out = (out or course.root / "submissions").resolve()
    audit = None
    if author:
        from grader.authoring.audit import audit_exercise

        audit = audit_exercise
    server = listen(Options(course.root, out, student, quiz or "", audit), port)
    address = f"http://{HOST}:{server.port}/"
    click.echo(f"Serving at {address}")
    click.echo(inert(f"Student: {student} (if that is not your id in this course, use --student)"))
    click.echo(inert(f"Answers are saved under {out}. Press Ctrl+C to stop."))
    if browse:
        click.launch(address)
    server.serve_forever()
