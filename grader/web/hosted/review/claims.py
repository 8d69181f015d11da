"""Who is marking what, kept in the database so that every server process knows."""

from collections.abc import Sequence

from msgspec import Struct
from sqlalchemy import Connection, and_, delete, insert, select

from grader.web.hosted.accounts.people import Person
from grader.web.hosted.classroom import Classroom
from grader.web.hosted.review.release import lock_queue
from grader.web.hosted.storage.tables.review import review_claims as claims
from grader.web.staff.claims import CLAIM_SECONDS


class StoredClaims(Struct, frozen=True):
    classroom: Classroom
    # Folded.
    quiz: str
    marker: Person

    def claim(self, topic: str, groups: Sequence[str], holder: str) -> str | None:
        holder, now = f"{self.marker.key}/{holder}", self.classroom.clock()
        with self.classroom.database.write() as db:
            lock_queue(self.classroom, db, self.quiz)
            ended = and_(claims.c.quiz == self.quiz, claims.c.until <= now)
            db.execute(delete(claims).where((claims.c.holder == holder) | ended))
            taken = self._taken(db, topic)
            free = next((group for group in groups if group not in taken), None)
            if free is not None:
                row = {"holder": holder, "quiz": self.quiz, "topic": topic, "claimed": free}
                db.execute(insert(claims).values(until=now + CLAIM_SECONDS, **row))
        return free

    def taken(self, topic: str) -> set[str]:
        with self.classroom.database.read() as db:
            return self._taken(db, topic)

    def _taken(self, db: Connection, topic: str) -> set[str]:
        held = select(claims.c.claimed).filter_by(quiz=self.quiz, topic=topic)
        return set(db.scalars(held.where(claims.c.until > self.classroom.clock())))
