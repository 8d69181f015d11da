"""A quiz's rules for a hosted class: when it opens, its tries and its time limit."""

import re
from collections.abc import Callable, Iterator, Sequence
from datetime import datetime, timedelta
from fractions import Fraction

from msgspec import Struct

from grader.answers.fields import course_error
from grader.core.errors import CourseError, Problem
from grader.course.moments import read_moment, read_span

_PERCENT = re.compile(r"(\d{1,3}(?:\.\d{1,9})?|\.\d{1,9})\s*(%?)")


class Tries(Struct, frozen=True):
    # None is no limit.
    limit: int | None
    credits: tuple[Fraction, ...] = (Fraction(1),)

    def credit(self, number: int) -> Fraction:
        """Tries are numbered from 1. An extra try has the credit of the last one listed."""
        return self.credits[min(number, len(self.credits)) - 1]


def read_tries(tries: str | Sequence[str]) -> Tries:
    if not isinstance(tries, str):
        credits = tuple(map(_credit, tries))
        for text, credit, before in zip(tries[1:], credits[1:], credits, strict=False):
            if credit > before:
                raise course_error(text, "A try cannot be worth more than the one before it.")
        if not credits:
            raise CourseError("'tries' lists no try. Give each one's credit, as in [100%, 80%].")
        return Tries(len(credits), credits)
    if tries.strip().lower() == "unlimited":
        return Tries(None)
    if not re.fullmatch(r"[1-9][0-9]{0,5}", tries.strip()):
        raise course_error(
            tries, "Give a number from 1, 'unlimited', or credits such as [100%, 80%]."
        )
    return Tries(int(tries))


def _credit(text: str) -> Fraction:
    found = _PERCENT.fullmatch(text.strip())
    if not found or (credit := Fraction(found[1]) / (100 if found[2] else 1)) > 1:
        raise course_error(text, f"A try's credit is from 0% to 100%, not '{text[:40]}'.")
    return credit


def read_opens(text: str) -> datetime | None:
    try:
        return read_moment(text) if text else None
    except ValueError as error:
        raise course_error(text, str(error)) from None


def read_time_limit(text: str) -> timedelta | None:
    span = read_span(text)
    if text and not span:
        raise course_error(text, "Give a duration with its unit, such as '45 minutes'.")
    return span


def rule_faults(opens: str, tries: str | Sequence[str], time_limit: str) -> Iterator[Problem]:
    readers: tuple[Callable[[], object], ...] = (
        lambda: read_opens(opens),
        lambda: read_tries(tries),
        lambda: read_time_limit(time_limit),
    )
    for read in readers:
        try:
            read()
        except CourseError as error:
            yield from error.problems
