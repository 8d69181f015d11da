"""`grader export`."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

import click

from grader.cli import options
from grader.core.inert import inert
from grader.core.wording import counted

if TYPE_CHECKING:
    from grader.platforms.banks.bank import Bank, Format

_quiz = click.argument("quiz", type=options.id_of)
_out = click.option(
    "--out", type=options.PATH, required=True, help="The file to write, or a folder to put it in."
)
_variants = click.option(
    "--variants",
    "-n",
    type=click.IntRange(1, 1000),
    default=20,
    metavar="N",
    show_default=True,
    help="How many variants of each exercise.",
)


@click.group()
def export() -> None:
    """Write a quiz for Gradescope, Moodle or Canvas."""


@export.command()
@_quiz
@options.course
@_out
@click.option(
    "--student-id",
    type=click.Choice(["sid", "email", "username"]),
    help="Which of Gradescope's names the handouts were drawn for; username is the email up to "
    "the @. Default: the one that is on the sheet, else sid, else email.",
)
def gradescope(quiz: str, root: Path | None, out: Path, student_id: str | None) -> None:
    """Write an autograder zip."""
    from grader.core.results import show_score
    from grader.course.loader import load_course
    from grader.platforms.gradescope.autograder import autograder_zip

    course = load_course(root)
    content, points = autograder_zip(course, quiz, student_id)
    path = _save(out, f"{course.quiz(quiz).name}-gradescope.zip", content)
    click.echo(inert(f"Wrote {path}. It holds the keys and the seed."))
    click.echo(f"Set the assignment's autograder points to {show_score(points)}.")
    if course.quiz(quiz).settings.reveal == "solution":
        click.echo("This quiz shows its keys at once, and Gradescope lets students submit again.")


@export.command()
@_quiz
@options.course
@_out
@_variants
def moodle(quiz: str, root: Path | None, out: Path, variants: int) -> None:
    """Write a question bank as Moodle XML."""
    from grader.platforms.moodle.bank import MOODLE, moodle_xml

    _export_bank(root, quiz, variants, MOODLE, moodle_xml, out, "-moodle.xml")


@export.command()
@_quiz
@options.course
@_out
@_variants
def qti(quiz: str, root: Path | None, out: Path, variants: int) -> None:
    """Write a quiz for Canvas as a QTI 1.2 zip."""
    from grader.platforms.canvas.qti import CANVAS, qti_zip

    _export_bank(root, quiz, variants, CANVAS, qti_zip, out, "-qti.zip")


def _save(out: Path, name: str, content: bytes) -> Path:
    from grader.core.outputs import write_file
    from grader.render.key_folders import check_apart

    path = out / name if out.is_dir() else out
    check_apart(path, keyed=True)
    write_file(path, content)
    return path


def _export_bank(
    root: Path | None,
    quiz: str,
    variants: int,
    format: "Format",
    write: Callable[["Bank"], bytes],
    out: Path,
    suffix: str,
) -> None:
    from grader.core.results import show_score
    from grader.course.loader import load_course
    from grader.platforms.banks.bank import build_bank

    bank = build_bank(load_course(root), quiz, variants, format)
    lines = [f"Wrote {_save(out, bank.name + suffix, write(bank))}. It holds the keys."]
    for id, questions in bank.exercises.items():
        points = sum(gap.points for at in questions[0].gaps.values() for gap in at)
        count = counted(len(questions), "variant")
        worth = f"{show_score(float(points))} of its {show_score(questions[0].view.points)} points"
        lines.append(f"  {id}: {count}, {worth}")
    if bank.left_out:
        lines += ["", f"Left out, because {format.name} would not mark them faithfully:"]
        lines += [f"  {part}: {reason}." for part, reason in bank.left_out.items()]
    if bank.notes:
        lines += ["", f"Different in {format.name}:", *(f"  {note}" for note in bank.notes)]
    options.show(map(inert, lines))
