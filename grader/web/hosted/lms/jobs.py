"""What workers do for the bound courses. No student's request waits for any of it."""

import logging
from functools import lru_cache

from sqlalchemy import select, update

from grader.platforms.lti.calls import LtiError
from grader.platforms.lti.services import Services
from grader.web.hosted.classroom import Classroom
from grader.web.hosted.lms import scores
from grader.web.hosted.lms.courses import LmsCourse, change_course, lock_courses, note_columns
from grader.web.hosted.lms.keys import signing_key
from grader.web.hosted.lms.members import apply_roster
from grader.web.hosted.lms.platforms import all_platforms
from grader.web.hosted.storage.tables.lms import lms_columns, lms_courses, lms_platforms, lms_scores

_SYNC_SECONDS = 3600
_SYNC_RETRY_SECONDS = 300
# Longer than a batch can take, so it runs out only when its worker has died.
_CLAIM_SECONDS = 120
_OUTAGE_SECONDS = 15
_IN_USE = lms_courses.c.bound & lms_courses.c.platform.in_(
    select(lms_platforms.c.key).where(lms_platforms.c.approved)
)
_log = logging.getLogger("grader.host")
# Kept between jobs, since each holds its access tokens.
_kept = lru_cache(maxsize=32)(Services)


def sweep(classroom: Classroom) -> None:
    now = classroom.clock()
    with classroom.database.read() as db:
        courses = db.execute(
            select(*lms_courses.c["key", "sync_at", "send_at"]).where(_IN_USE)
        ).all()
    if not courses:
        return
    scores.collect(classroom)
    due = select(lms_columns.c.course).join(lms_scores).where(lms_scores.c.due <= classroom.clock())
    with classroom.database.read() as db:
        waiting = set(db.scalars(due.distinct()))
    for course in courses:
        if course.sync_at <= now:
            classroom.queue.put(sync_course, course.key)
        if course.key in waiting and course.send_at <= now:
            classroom.queue.put(send_scores, course.key)


def send_scores(classroom: Classroom, key: int) -> None:
    """One worker sends all of a course's grades, which keeps them in order."""
    if not (course := _claim(classroom, key, "send_at", _CLAIM_SECONDS)):
        return
    pause = _OUTAGE_SECONDS
    try:
        scores.deliver(classroom, key, _services(classroom, course))
        pause = 0
    except LtiError as error:
        _log.warning("Grades for '%s' are held up: %s", course.title, error)
    finally:
        with classroom.database.write() as db:
            change_course(db, key, send_at=classroom.clock() + pause)


def sync_course(classroom: Classroom, key: int) -> None:
    """Reads the roster and the gradebook's columns. One failing does not stop the other."""
    if not (course := _claim(classroom, key, "sync_at", _SYNC_SECONDS)):
        return
    services, problems = _services(classroom, course), []
    for what, step in (("roster", _sync_roster), ("gradebook's columns", _sync_columns)):
        try:
            step(classroom, course, services)
        except LtiError as error:
            problems.append(f"The {what} could not be read. {error}")
            _log.warning("In '%s': %s", course.title, problems[-1])
    with classroom.database.write() as db:
        change_course(db, key, problem=" ".join(problems))
        if problems:
            change_course(db, key, sync_at=classroom.clock() + _SYNC_RETRY_SECONDS)


def _sync_roster(classroom: Classroom, course: LmsCourse, services: Services) -> None:
    if not course.roster_url:
        return
    roster = services.roster(course.roster_url)
    if not any(user.role for user in roster):
        raise LtiError("It lists nobody, so nobody was removed.")
    apply_roster(classroom, course, roster)
    with classroom.database.write() as db:
        change_course(db, course.key, synced=classroom.clock())


def _sync_columns(classroom: Classroom, course: LmsCourse, services: Services) -> None:
    if course.columns_url:
        listed = services.columns(course.columns_url)
        with classroom.database.write() as db:
            lock_courses(db)
            note_columns(db, course.key, listed)


def _claim(classroom: Classroom, key: int, when: str, seconds: float) -> LmsCourse | None:
    now = classroom.clock()
    free = update(lms_courses).where(lms_courses.c.key == key, lms_courses.c[when] <= now, _IN_USE)
    with classroom.database.write() as db:
        return db.execute(free.values({when: now + seconds}).returning(lms_courses)).first()


def _services(classroom: Classroom, course: LmsCourse) -> Services:
    with classroom.database.read() as db:
        registration = all_platforms(db)[course.platform].registration
    sites = frozenset({*registration.sites(), *course.sites.split()})
    return _kept(registration, sites, signing_key(classroom), classroom.clock)
