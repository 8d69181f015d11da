"""Options and output that several commands share."""

import math
import os
import re
import shlex
import shutil
import sys
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import click

PATH = click.Path(path_type=Path)


def id_of(text: str) -> str:
    """A quiz or an exercise may be named by its file, which a shell can complete."""
    return re.sub(r"(?i)^(?:.*[/\\])?(.+?)(?:\.quiz)?\.ya?ml$", r"\1", text)


course = click.option(
    "--course",
    "root",
    type=PATH,
    metavar="DIR",
    help="The course. Default: the nearest one at or above the working folder.",
)
quiz = click.option("--quiz", type=id_of, metavar="QUIZ", help="The quiz. Outranks the sheet's.")
student = click.option("--student", metavar="ID", help="The student. Outranks the sheet's.")
id_column = click.option("--id-column", metavar="NAME", help="The roster's column of student ids.")
handout_format = click.option(
    "--format", type=click.Choice(["html", "md", "pdf", "ipynb"]), default="html", show_default=True
)
trust_code = click.option(
    "--trust-code", is_flag=True, help="Run student code even where it cannot be confined."
)
browse = click.option(
    "--open/--no-open",
    "browse",
    default=lambda: sys.stdout.isatty(),
    help="Open a browser. Default: only when run in a terminal.",
)


def port(default: str) -> Callable[[Any], Any]:
    return click.option(
        "--port", type=click.IntRange(0, 65535), metavar="N", help=f"Default: {default}."
    )


class MinScore:
    """A pass mark, in points or as a percentage."""

    def __init__(self, text: str) -> None:
        self.percent = text.strip().endswith("%")
        try:
            self.value = float(text.strip().removesuffix("%"))
        except ValueError:
            self.value = math.nan
        if not math.isfinite(self.value):
            raise click.BadParameter("Give points, such as 7.5, or a percentage, such as 80%.")

    def missed(self, score: float, max_score: float) -> bool:
        return score + 1e-9 < (self.value * max_score / 100 if self.percent else self.value)


min_score = click.option(
    "--min-score", type=MinScore, metavar="N|N%", help="Exit with 1 below this score."
)


def command_line(*words: str | Path) -> str:
    """A command for the user to paste. Windows' shells know only double quotes."""
    if sys.platform == "win32":
        plain = re.compile(r"[\w.:/\\-]+").fullmatch
        return " ".join(word if plain(word) else f'"{word}"' for word in map(str, words))
    return shlex.join(map(click.format_filename, words))


def login_name(fallback: str = "student") -> str:
    import getpass

    try:
        return getpass.getuser()
    except (KeyError, OSError):
        return fallback


def width() -> int:
    return min(shutil.get_terminal_size((100, 24)).columns, 120)


def show(lines: Iterable[str]) -> None:
    colour = False if os.environ.get("NO_COLOR") else bool(os.environ.get("FORCE_COLOR")) or None
    click.echo("\n".join(lines), color=colour)
