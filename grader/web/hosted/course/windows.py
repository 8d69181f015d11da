"""When a quiz is open for one student. Nothing here reads a clock or the database."""

from datetime import timedelta
from typing import Literal

from msgspec import Struct

from grader.course.deadline import Deadline, read_deadline
from grader.course.model import Quiz
from grader.course.rules import Tries, read_opens, read_time_limit, read_tries

State = Literal["hidden", "open", "closed"]


class QuizRules(Struct, frozen=True):
    """A quiz's settings, read."""

    name: str
    settings: Quiz
    tries: Tries
    opens: float | None
    time_limit: timedelta | None
    deadline: Deadline | None

    @property
    def title(self) -> str:
        return str(self.settings.title or self.name)


class Switch(Struct, frozen=True):
    """The state that an instructor gave a quiz, if any, and when."""

    state: State | None = None
    since: float | None = None


class Allowance(Struct, frozen=True):
    due: float | None = None
    extra_seconds: float = 0
    extra_tries: int = 0
    score: float | None = None
    excused: bool = False
    reason: str = ""


class Window(Struct, frozen=True):
    state: State
    opens: float | None
    due: float | None
    closes: float | None


def read_rules(name: str, quiz: Quiz) -> QuizRules:
    opens = read_opens(quiz.opens)
    return QuizRules(
        str(name),
        quiz,
        read_tries(quiz.tries),
        opens.timestamp() if opens else None,
        read_time_limit(quiz.time_limit),
        read_deadline(quiz.due, quiz.late),
    )


def window_of(rules: QuizRules, switch: Switch, extension: float | None, now: float) -> Window:
    """An extension only ever adds time, and it outlasts an instructor's closing the quiz."""
    due = closes = None
    if deadline := rules.deadline:
        due = max(deadline.due.timestamp(), extension or 0)
        if not deadline.enforced:
            closes = due
        elif deadline.cutoff is not None:
            closes = due + max(deadline.cutoff, deadline.grace).total_seconds()
    if switch.state == "closed":
        closes = earliest(closes, max(switch.since or 0, extension or 0))
    opened = rules.opens is not None and rules.opens <= now
    if switch.state == "hidden" or not (switch.state or opened):
        return Window("hidden", rules.opens, due, closes)
    state: State = "closed" if closes is not None and now >= closes else "open"
    return Window(state, rules.opens, due, closes)


def earliest(*times: float | None) -> float | None:
    return min((time for time in times if time is not None), default=None)
