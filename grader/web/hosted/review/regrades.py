"""A student's requests to have a part marked again."""

from msgspec import Struct
from sqlalchemy import Connection, insert

from grader.core.ids import fold
from grader.core.inert import inert
from grader.grading.review import Decision
from grader.web.hosted.attempts.progress import Progress
from grader.web.hosted.attempts.scoring import marks_of
from grader.web.hosted.attempts.store import lock
from grader.web.hosted.classroom import Classroom
from grader.web.hosted.refusals import Conflict, NotFound, Refusal
from grader.web.hosted.review.items import KEPT, decoded, rows_of, tried_parts
from grader.web.hosted.review.release import review_state
from grader.web.hosted.storage.tables.review import review_items

MAX_REQUEST = 2000
MAX_REQUESTS_A_PART = 3


class Regrade(Struct, frozen=True):
    made: int
    part: str
    max_score: float
    request: str
    # None while it waits.
    answer: Decision | None

    @property
    def kept(self) -> bool:
        return self.answer is not None and self.answer.choice == KEPT


class Regrades(Struct, frozen=True):
    """One student's, in one quiz."""

    is_open: bool
    requests: list[Regrade]

    def obstacle(self, made: int, part: str) -> str:
        """Why the student cannot ask about this part of this try now."""
        own = [each for each in self.requests if (each.made, each.part) == (made, part)]
        if any(each.answer is None for each in own):
            return "Your regrade request for this part waits for a marker."
        if len(own) >= MAX_REQUESTS_A_PART:
            return f"A part can be regraded at most {MAX_REQUESTS_A_PART} times."
        return "" if self.is_open else "This quiz takes no regrade requests now."


def regrades_of(classroom: Classroom, progress: Progress) -> Regrades:
    with classroom.database.read() as db:
        return _regrades(db, progress)


def _regrades(db: Connection, progress: Progress) -> Regrades:
    # A final score or an excuse stands whatever the parts earn.
    decided = progress.allowance.score is not None or progress.allowance.excused
    closed = progress.trial or decided or review_state(db, progress.quiz).regrades_closed
    requests = [
        Regrade(row.made, row.part, row.max_score, row.request, decoded(row.released))
        for row in rows_of(db, progress)
        if row.request
    ]
    return Regrades(not closed, requests)


def ask(classroom: Classroom, progress: Progress, made: int, part: str, text: str) -> None:
    """`progress` is the student's own."""
    tried = tried_parts(classroom.courses, progress).get((made, part))
    if tried is None or progress.level == "nothing":
        raise NotFound("You have no such marked part.")
    mark = next(each for each in marks_of(tried.variant, tried.made) if each.name == part)
    if tried.attempt.ended is None or mark.status == "review":
        raise Conflict("Ask once your attempt has ended and the part has its mark.")
    text = "\n".join(text.strip().splitlines())
    if not 0 < len(text) <= MAX_REQUEST:
        raise Refusal(f"Say what should be looked at again, in at most {MAX_REQUEST:,} characters.")
    row = {"person": progress.person.key, "quiz": fold(progress.quiz), "made": made, "part": part}
    row |= {"max_score": mark.max_score, "request": inert(text)}
    with classroom.database.write() as db:
        lock(db, progress.person)
        if obstacle := _regrades(db, progress).obstacle(made, part):
            raise Conflict(obstacle)
        db.execute(insert(review_items).values(row))
