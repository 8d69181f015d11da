"""`grader init` and `grader schema`."""

from pathlib import Path

import click

from grader.cli import options


@click.command()
@click.argument("folder", metavar="DIR", type=options.PATH)
@click.option("--course", "root", type=options.PATH, metavar="DIR", help="Start from this course.")
@click.option(
    "--practice", is_flag=True, help="For students to own: only the quizzes that show their keys."
)
@click.option(
    "--include",
    type=options.id_of,
    metavar="QUIZ",
    multiple=True,
    help="With --practice, copy this quiz too, keys and all. Repeatable.",
)
@click.option("--ci-only", is_flag=True, help="Only write the CI files again, in the course DIR.")
def init(
    folder: Path, root: Path | None, practice: bool, include: tuple[str, ...], ci_only: bool
) -> None:
    """Start a course repository from the bundled course."""
    from grader.authoring.scaffold import AUTOGRADER, start_course, write_ci
    from grader.course.loader import load_course

    if include and (ci_only or not practice):
        raise click.UsageError("--include is for starting a course with --practice.")
    if ci_only:
        kept = write_ci(load_course(folder), practice or (folder / AUTOGRADER).exists())
        for problem in kept:
            click.echo(f"warning: {problem}", err=True)
        others = "other " if kept else ""
        click.echo(f"Wrote the {others}CI files, and this version of the grader, in {folder}.")
        return
    sample, public = start_course(folder, root, practice, include)
    if public and public.quizzes_left_out:
        click.echo(f"Left out these quizzes, which count: {', '.join(public.quizzes_left_out)}.")
        click.echo("If one does not, start again and name it with --include.")
    if public and public.exercises_left_out:
        shared = ", ".join(public.exercises_left_out)
        click.echo(f"Left out these exercises, which those quizzes use too: {shared}.")
    click.echo(f"Started a course in {folder}, with a seed of its own. Try:\n")
    click.echo(f"  {options.command_line('cd', folder)}\n  grader check")
    if sample:
        click.echo(f"  grader grade {sample}")
    click.echo("  grader serve")


@click.command()
@click.argument(
    "kind", type=click.Choice(["exercise", "quiz", "mistakes", "course"]), default="exercise"
)
def schema(kind: str) -> None:
    """Print a file's JSON Schema, for completion in editors."""
    from grader.course.schema import schema_text

    click.echo(schema_text(kind).encode(), nl=False)
