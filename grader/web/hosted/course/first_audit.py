"""Audits a new class's course while it is served, since a large one takes a minute.

Where the audit shows that an exercise marks wrongly, that is stored as a doubt. The grades that
rest on it are in review until an instructor publishes a correction or accepts the marks.
"""

import logging
from collections.abc import Collection

from sqlalchemy import Connection, delete, insert, select, update

from grader.core.inert import inert
from grader.web.hosted.attempts.staff import next_generation
from grader.web.hosted.attempts.store import LogCause
from grader.web.hosted.classroom import Classroom
from grader.web.hosted.course.courses import HostedCourse, lock_publications
from grader.web.hosted.storage.tables.core import doubts, publications

# An audit that has not finished after this long is begun again, since its worker may have died.
_LOST_SECONDS = 600
_FOUND = LogCause(None, "The audit found a fault in how an exercise is marked.")
_log = logging.getLogger("grader.host")


def is_audit_due(db: Connection, now: float) -> bool:
    return bool(db.scalar(select(publications.c.key).where(publications.c.audit_at <= now)))


def audit_first(classroom: Classroom) -> None:
    now = classroom.clock()
    claim = update(publications).where(publications.c.audit_at <= now)
    claim = claim.values(audit_at=now + _LOST_SECONDS)
    with classroom.database.write() as db:
        version = db.scalar(claim.returning(publications.c.version))
        first = classroom.courses.load(db, version) if version else None
    if first is None:
        return
    faults = classroom.audit(first.course, first.edited_since(None), None)
    finish = update(publications).where(publications.c.audit_at.is_not(None)).values(audit_at=None)
    with classroom.database.write() as db:
        served = classroom.courses.load(db, lock_publications(classroom.database, db))
        if not db.execute(finish).rowcount:
            return
        # An exercise that was edited meanwhile had an audit of its own.
        standing = {*served.edited_since(None)} - {*served.edited_since(first)}
        found = [each for each in faults if each.misjudged in standing]
        for each in found:
            row = {"exercise": each.misjudged, "message": inert(str(each.problem))}
            db.execute(insert(doubts), row)
        _regrade(classroom, db, served, {each.misjudged for each in found}, _FOUND)
    lines = [f"error: {each.problem}" for each in faults] or ["It found no fault."]
    if faults:
        held = "Grades that a fault may have changed are in review. " if found else ""
        lines.append(f"{held}Mend the faults, and run 'grader publish'.")
    _log.warning("The audit has finished.\n%s", inert("\n".join(lines)))


def standing_doubts(classroom: Classroom) -> list[str]:
    with classroom.database.read() as db:
        return list(db.scalars(select(doubts.c.message).order_by(doubts.c.key)))


def drop_doubts(
    classroom: Classroom,
    db: Connection,
    served: HostedCourse,
    keep: Collection[str],
    cause: LogCause,
) -> None:
    """`keep` names exercises."""
    dropped = delete(doubts).where(doubts.c.exercise.not_in(keep)).returning(doubts.c.exercise)
    _regrade(classroom, db, served, set(db.scalars(dropped)), cause)


def _regrade(
    classroom: Classroom, db: Connection, served: HostedCourse, exercises: set[str], cause: LogCause
) -> None:
    for quiz in served.rules:
        if any(plan.id in exercises for plan in served.course.quiz(quiz).plans.values()):
            next_generation(classroom, db, quiz, cause)
