"""A quiz's due date and late policy."""

from collections.abc import Iterator

from msgspec import Struct

from grader.answers.fields import Word
from grader.errors import Problem


class Late(Struct, frozen=True, forbid_unknown_fields=True):
    per_day: Word = ""


def deadline_faults(due: str, late: Late | None) -> Iterator[Problem | str]:
    if late and not due:
        yield "'late' needs a 'due' date."
