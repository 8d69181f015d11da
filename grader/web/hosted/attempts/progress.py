"""Where one person stands in one quiz, as read from the database at one moment."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import msgspec
from msgspec import Struct
from sqlalchemy import Connection, and_, bindparam, exists, false, func, select

from grader.core.ids import fold
from grader.core.results import Mark, Reveal, total
from grader.course.model import Quiz
from grader.marking.hand import HandMark
from grader.web.hosted.accounts.people import Person
from grader.web.hosted.attempts.work import TryTexts, Work
from grader.web.hosted.classroom import Classroom
from grader.web.hosted.course.courses import SERVED_VERSION, HostedCourse
from grader.web.hosted.course.windows import (
    Allowance,
    QuizRules,
    Switch,
    Window,
    earliest,
    window_of,
)
from grader.web.hosted.refusals import NotFound
from grader.web.hosted.storage.tables.core import (
    allowances,
    attempts,
    doubts,
    grades,
    people,
    quiz_states,
    tries,
)

if TYPE_CHECKING:
    from grader.web.hosted.attempts.scoring import Grade


class Try(Struct, kw_only=True):
    # None until it is stored.
    key: int | None = None
    exercise: str
    number: int
    made: float
    version: str
    texts: TryTexts
    # None while its code waits to be run.
    marks: tuple[Mark, ...] | None
    hand_marks: dict[str, HandMark] = {}
    outdone: bool = False


class AttemptRecord(Struct, kw_only=True):
    key: int | None = None
    student: str
    quiz: str
    number: int
    trial: bool
    # In the paper's order, each with its version of the course.
    exercises: dict[str, str]
    generation: int
    started: float
    closes: float | None = None
    ended: float | None = None
    handed_in: bool = False
    late_by_exercise: bool = False
    work: Work = Work()
    revision: int = 0
    # In order. Those that are outdone are left out, unless the whole history was asked for.
    tries: list[Try] = []

    def tries_of(self, exercise: str) -> list[Try]:
        return [each for each in self.tries if each.exercise == exercise]

    def last_try(self, exercise: str) -> Try | None:
        return next((each for each in reversed(self.tries) if each.exercise == exercise), None)


class Progress(Struct, kw_only=True):
    person: Person
    now: float
    published: HostedCourse
    rules: QuizRules
    switch: Switch
    allowance: Allowance
    window: Window
    # The person's count of changes and the quiz's generation, when this was read.
    changes: int
    generation: int
    attempts: list[AttemptRecord]
    whole: bool
    # The row in `grades`.
    stored_standing: str | None
    stored_score: float | None
    # The exercises that the audit showed to mark some answers wrongly.
    doubted: frozenset[str] = frozenset()
    closed_for_all: bool = False
    # Kept by a change that has just worked it out.
    grade: "Grade | None" = None

    @property
    def quiz(self) -> str:
        return self.rules.name

    @property
    def settings(self) -> Quiz:
        return self.rules.settings

    @property
    def trial(self) -> bool:
        return self.person.role != "student"

    @property
    def attempt(self) -> AttemptRecord | None:
        return self.attempts[-1] if self.attempts else None

    @property
    def running(self) -> bool:
        return bool(self.attempts) and self.attempts[-1].ended is None

    @property
    def seconds_left(self) -> float | None:
        closes = self.attempts[-1].closes if self.attempts else None
        return None if closes is None else round(closes - self.now, 3)

    @property
    def can_start(self) -> bool:
        """Whether a first attempt or a retake can begin now."""
        return not self.running and self._has_attempts_left()

    def _has_attempts_left(self) -> bool:
        is_open = self.trial or self.window.state == "open"
        return is_open and len(self.attempts) <= self.settings.retakes

    @property
    def time_limit(self) -> float | None:
        """In seconds, with any extra time."""
        limit = self.rules.time_limit
        return limit.total_seconds() + self.allowance.extra_seconds if limit else None

    def closing_time(self, attempt: AttemptRecord) -> float | None:
        seconds = self.time_limit
        time_up = None if seconds is None else attempt.started + seconds
        return time_up if attempt.trial else earliest(time_up, self.window.closes)

    def last_try(self, exercise: str) -> Try | None:
        return self.attempts[-1].last_try(exercise) if self.attempts else None

    def tries_left(self, exercise: str) -> int | None:
        """None is no limit."""
        if (limit := self.rules.tries.limit) is None:
            return None
        last = self.last_try(exercise)
        return max(0, limit + self.allowance.extra_tries - (last.number if last else 0))

    @property
    def level(self) -> Reveal:
        """The quiz's `reveal` as of now."""
        after_due = self.settings.reveal_after_due if self.closed_for_all else None
        return after_due or self.settings.reveal

    def reveal(self, exercise: str) -> Reveal:
        """A solution is held back while this attempt, or a retake, could earn more from it."""
        if self.level != "solution":
            return self.level
        made = self.attempts[-1].tries_of(exercise) if self.attempts else []
        spent = bool(self.attempts) and (not self.running or self.tries_left(exercise) == 0)
        solved = any(each.marks and _is_full(each.marks) for each in made)
        return "solution" if (spent or solved) and not self._has_attempts_left() else "feedback"


def _is_full(marks: tuple[Mark, ...]) -> bool:
    return total(mark.score or 0 for mark in marks) >= total(mark.max_score for mark in marks)


def _of_person(table: Any) -> Any:
    return and_(table.c.person == bindparam("person"), table.c.quiz == bindparam("quiz"))


_OWN_ATTEMPTS = and_(_of_person(attempts), attempts.c.trial == bindparam("trial"))
# A row for each attempt, or one without. Every request reads this, so it is one round trip.
_HEAD = (
    select(
        people.c.changes,
        SERVED_VERSION.scalar_subquery().label("version"),
        exists(doubts.c.key).label("has_doubts"),
        *quiz_states.c["state", "since"],
        quiz_states.c.generation.label("quiz_generation"),
        *(allowances.c[name] for name in Allowance.__struct_fields__),
        *grades.c["standing", "score_so_far"],
        attempts,
    )
    .outerjoin_from(people, quiz_states, quiz_states.c.quiz == bindparam("quiz"))
    .outerjoin(allowances, _of_person(allowances))
    .outerjoin(grades, _of_person(grades))
    .outerjoin(attempts, _OWN_ATTEMPTS)
    .where(people.c.key == bindparam("person"))
    .order_by(attempts.c.number)
)
_ALL_TRIES = select(tries).join(attempts).where(_OWN_ATTEMPTS)
_LIVE_TRIES = _ALL_TRIES.where(tries.c.outdone == false())
_LAST_EXTENSION = select(func.max(allowances.c.due)).where(allowances.c.quiz == bindparam("quiz"))
_decode = msgspec.json.decode
_MARKS = msgspec.json.Decoder(tuple[Mark, ...])
_HAND_MARKS = msgspec.json.Decoder(dict[str, HandMark])


def read_progress(
    classroom: Classroom,
    db: Connection,
    person: Person,
    quiz: str,
    now: float,
    whole: bool = False,
    published: HostedCourse | None = None,
) -> Progress:
    """As stored, and whatever the quiz's state. `whole` includes the tries that are outdone.

    `published` stands in for the one being served.
    """
    trial = person.role != "student"
    ids = {"person": person.key, "quiz": fold(quiz).replace("\0", ""), "trial": trial}
    # First, so that a change between these statements shows in `changes`.
    rows = db.execute(_HEAD, ids).all()
    head = rows[0]
    published = published or classroom.courses.load(db, head.version)
    if (rules := published.rules.get(fold(quiz))) is None:
        raise no_such_quiz()
    switch, allowance = Switch(head.state, head.since), Allowance()
    if head.excused is not None:
        allowance = Allowance(*(getattr(head, name) for name in Allowance.__struct_fields__))
    rows = [row for row in rows if row.key is not None]
    made = db.execute(_ALL_TRIES if whole else _LIVE_TRIES, ids).all() if rows else []
    progress = Progress(
        person=person,
        now=now,
        published=published,
        rules=rules,
        switch=switch,
        allowance=allowance,
        window=window_of(rules, switch, allowance.due, now),
        changes=head.changes,
        generation=head.quiz_generation or 0,
        attempts=[_attempt(classroom, db, row, person, made) for row in rows],
        whole=whole,
        stored_standing=head.standing,
        stored_score=head.score_so_far,
    )
    if head.has_doubts:
        progress.doubted = frozenset(db.scalars(select(doubts.c.exercise)))
    if rules.settings.reveal_after_due and progress.window.state == "closed":
        progress.closed_for_all = is_closed_for_all(db, rules, switch, now)
    return progress


def is_closed_for_all(db: Connection, rules: QuizRules, switch: Switch, now: float) -> bool:
    extension = db.scalar(_LAST_EXTENSION, {"quiz": fold(rules.name)})
    return window_of(rules, switch, extension, now).state == "closed"


def no_such_quiz() -> NotFound:
    """The same for a quiz that is hidden as for one that does not exist."""
    return NotFound("There is no such quiz, or it is not open yet.")


def _attempt(
    classroom: Classroom, db: Connection, row: Any, person: Person, made: Sequence[Any]
) -> AttemptRecord:
    exercises = _decode(row.exercises)
    for version in {*exercises.values()}:
        classroom.courses.load(db, version)
    own = (_try(each) for each in made if each.attempt == row.key)
    return AttemptRecord(
        key=row.key,
        student=person.id,
        quiz=row.quiz,
        number=row.number,
        trial=row.trial,
        exercises=exercises,
        generation=row.generation,
        started=row.started,
        closes=row.closes,
        ended=row.ended,
        handed_in=row.handed_in,
        late_by_exercise=row.late_by_exercise,
        work=_decode(row.work, type=Work),
        revision=row.revision,
        tries=sorted(own, key=lambda each: (each.number, each.exercise)),
    )


def _try(row: Any) -> Try:
    return Try(
        key=row.key,
        exercise=row.exercise,
        number=row.number,
        made=row.made,
        version=row.version,
        texts=_decode(row.texts, type=TryTexts),
        marks=None if row.marks is None else _MARKS.decode(row.marks),
        hand_marks=_HAND_MARKS.decode(row.hand_marks),
        outdone=row.outdone,
    )
