"""A quiz's due date and late policy."""

import re
from collections.abc import Callable, Iterator
from datetime import datetime, timedelta, timezone
from fractions import Fraction
from functools import partial
from typing import NamedTuple, TypeVar

from msgspec import Struct

from grader.answers.fields import Word, course_error, located, place_of
from grader.core.errors import CourseError, Problem
from grader.course.moments import read_moment, read_span

T = TypeVar("T")
_AMOUNT = re.compile(r"-?(\d{1,6}(?:\.\d+)?|\.\d+)\s*(%|percent|points?|pts?|marks?)?", re.I)
_RATE = re.compile(r"(.+?)(?:\s*(?:/|\bper\b|\ban?\b|\beach\b)\s*(day|hour))?", re.I)
_REFUSALS = ("not accepted", "never", "reject", "refuse")


class Late(Struct, frozen=True, forbid_unknown_fields=True):
    """What lateness costs. Amounts are a share of the quiz's points, as 10%, or as '2 points'."""

    # For each day or hour begun.
    per_day: Word = ""
    per_hour: Word = ""
    # Once, however late.
    penalty: Word = ""
    max_penalty: Word = ""
    # A duration within which late work is on time.
    grace: Word = ""
    # A duration or a date, after which work earns nothing.
    cutoff: Word = ""


class Amount(NamedTuple):
    share: Fraction = Fraction(0)
    points: Fraction = Fraction(0)

    def of(self, max_score: Fraction) -> Fraction:
        return self.share * max_score + self.points


class Deadline(Struct, frozen=True):
    due: datetime
    # Whether the quiz has a late policy at all.
    enforced: bool = False
    per_day: Amount = Amount()
    per_hour: Amount = Amount()
    once: Amount = Amount()
    most: Amount = Amount(Fraction(1))
    grace: timedelta = timedelta(0)
    # Counted from the due date, so that an extension moves it too.
    cutoff: timedelta | None = None

    def extended(self, text: str) -> datetime:
        """A duration after the due date, or a date that is in its zone unless it names another."""
        span = read_span(text)
        return read_moment(text, self.due.tzinfo) if span is None else self.due + span

    def penalty(self, late: timedelta, max_score: Fraction) -> Fraction:
        """The points that work this late loses."""
        if late <= self.grace:
            return Fraction(0)
        if self.cutoff is not None and late > self.cutoff:
            return max_score
        days, hours = -(-late // timedelta(days=1)), -(-late // timedelta(hours=1))
        costs = ((1, self.once), (days, self.per_day), (hours, self.per_hour))
        owed = sum((count * cost.of(max_score) for count, cost in costs), Fraction(0))
        return min(owed, self.most.of(max_score))


def elapsed(start: datetime, end: datetime) -> timedelta:
    # Python subtracts the clock faces of two times in one zone, even across a clock change.
    return end.astimezone(timezone.utc) - start.astimezone(timezone.utc)


def read_deadline(due: str, late: Late | str | None) -> Deadline | None:
    """Raises `CourseError`, placed where the fault was written."""
    if not due:
        return None
    try:
        plain = Deadline(_placed(read_moment, due))
    except CourseError:
        if late:
            raise
        # With no marks at stake, a date without a zone is only shown.
        _placed(partial(read_moment, zone=timezone.utc), due)
        return None
    if not late:
        return plain
    policy = _spelt_out(late) if isinstance(late, str) else late
    cutoff = None
    if policy.cutoff:
        cutoff = elapsed(plain.due, _placed(plain.extended, policy.cutoff))
        if cutoff < timedelta(0):
            raise course_error(policy.cutoff, "The cutoff is before the due date.")
    grace = read_span(policy.grace or "0")
    if grace is None:
        raise course_error(policy.grace, "Give a duration with its unit, such as '15 minutes'.")
    costs = (policy.per_day, policy.per_hour, policy.penalty, policy.max_penalty or "100%")
    per_day, per_hour, once, most = (_placed(_amount, cost or "0") for cost in costs)
    return Deadline(plain.due, True, per_day, per_hour, once, most, grace, cutoff)


def _spelt_out(text: str) -> Late:
    """The short forms: '10% per day', '20%' and 'not accepted'."""
    if text.strip().lower() in _REFUSALS:
        return Late(cutoff="0")
    found = _RATE.fullmatch(" ".join(text.split()))
    amount, unit = found.groups("") if found else (text, "")
    name = f"per_{unit.lower()}" if unit else "penalty"
    return Late(**{name: located(amount, place_of(text))})


def _amount(text: str) -> Amount:
    found = _AMOUNT.fullmatch(text.strip())
    if not found or (not found[2] and Fraction(found[1]) >= 1):
        raise ValueError(f"Give a share, such as 10%, or points, such as '2 points', not '{text}'.")
    value, unit = Fraction(found[1]), (found[2] or "").lower()
    if unit not in ("", "%", "percent"):
        return Amount(points=value)
    if value > 100:
        raise ValueError("A penalty is at most 100%.")
    return Amount(value / 100 if unit else value)


def _placed(read: Callable[[str], T], text: str) -> T:
    try:
        return read(text)
    except ValueError as error:
        raise course_error(text, str(error)) from None


def deadline_faults(due: str, late: Late | str | None) -> Iterator[Problem | str]:
    if late and not due:
        yield "'late' needs a 'due' date."
    try:
        read_deadline(due, late)
    except CourseError as error:
        yield from error.problems
