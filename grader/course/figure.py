"""The figures that an exercise declares."""

from collections.abc import Iterator
from pathlib import Path

from msgspec import Struct

from grader.answers.base import problem
from grader.answers.fields import Expr, Text, Word
from grader.errors import Problem


class Figure(Struct, frozen=True, forbid_unknown_fields=True):
    """A plot of `curves`, or an `image` file beside the exercise."""

    alt: Text
    caption: Text = ""
    image: Word = ""
    # Labels and their functions of one variable.
    curves: dict[Text, Expr] = {}


def figure_faults(figure: Figure, folder: Path) -> Iterator[Problem]:
    if bool(figure.image) == bool(figure.curves):
        yield problem(figure.alt, "A figure needs either 'curves' or an 'image'.")
    if figure.image and not (folder / figure.image).is_file():
        yield problem(figure.image, f"There is no '{figure.image}' in this exercise's folder.")
