"""An LMS's courses, which an instructor binds to this class, and their gradebook columns."""

from typing import Any

from sqlalchemy import Connection, Row, delete, insert, select, update

from grader.core.ids import fold
from grader.platforms.lti.calls import MAX_URL, excerpt, sites_among
from grader.platforms.lti.launch import Launch
from grader.web.hosted.classroom import Classroom
from grader.web.hosted.lms.platforms import Platform
from grader.web.hosted.refusals import Forbidden, NotFound, Refusal
from grader.web.hosted.storage.tables.core import grades
from grader.web.hosted.storage.tables.lms import lms_columns, lms_courses, lms_scores

# A row of `lms_courses`.
LmsCourse = Row[Any]
# Which of the LMS's ids is a person's id here.
MATCHES = ("username", "number", "nothing")
_MAX_WAITING = 50


def load_course(db: Connection, key: int) -> LmsCourse:
    if not (row := db.execute(select(lms_courses).where(lms_courses.c.key == key)).first()):
        raise NotFound("There is no such course.")
    return row


def change_course(db: Connection, key: int, **values: object) -> None:
    db.execute(update(lms_courses).where(lms_courses.c.key == key).values(values))


def lock_courses(db: Connection) -> None:
    """Changes of members and columns take turns, so that two members cannot become one person."""
    db.execute(select(lms_courses.c.key).order_by(lms_courses.c.key).limit(1).with_for_update())


def course_of(classroom: Classroom, platform: Platform, launch: Launch) -> LmsCourse:
    """The bound course that a launch is from. A teacher's launch from another offers that one."""
    with classroom.database.read() as db:
        known = db.execute(select(lms_courses).where(lms_courses.c.platform == platform.key)).all()
    deployed = [row for row in known if row.deployment == launch.deployment]
    found = next((row for row in deployed if row.context == launch.context.id), None)
    if found and found.bound:
        return found
    if launch.user.role == "instructor":
        _offer(classroom, platform, launch)
    what = f"The course '{excerpt(launch.context.title or launch.context.id, 80)}'"
    if any(row.bound for row in known) and not any(row.bound for row in deployed):
        what = f"The deployment '{excerpt(launch.deployment, 80)}'"
    advice = f"An instructor of the class can bind it at {classroom.url}/lms."
    raise Forbidden(f"{what} is not bound to this class. {advice}")


def _offer(classroom: Classroom, platform: Platform, launch: Launch) -> None:
    """Binding the course approves the sites of its services, so they are fixed from then on."""
    ids = {"platform": platform.key, "deployment": launch.deployment, "context": launch.context.id}
    services = service_urls(launch)
    values = services | {
        "title": excerpt(launch.context.title or launch.context.id),
        "family": excerpt(launch.family),
        "teacher": excerpt(launch.name or launch.sub),
        "sites": " ".join(sorted(sites_among(services.values()))),
    }
    waiting = select(lms_courses.c.key).where(~lms_courses.c.bound, lms_courses.c.match == "")
    oldest = waiting.order_by(lms_courses.c.key.desc()).offset(_MAX_WAITING)
    add = classroom.database.insert(lms_courses).values(ids | values)
    with classroom.database.write() as db:
        unbound = ~lms_courses.c.bound
        db.execute(add.on_conflict_do_update(index_elements=list(ids), set_=values, where=unbound))
        db.execute(delete(lms_courses).where(lms_courses.c.key.in_(oldest)))


def service_urls(launch: Launch) -> dict[str, str]:
    """Those that the launch has, by their columns in `lms_courses`."""
    roster, columns = launch.roster.context_memberships_url, launch.gradebook.lineitems
    urls = {"roster_url": roster, "columns_url": columns}
    return {name: excerpt(url, MAX_URL) for name, url in urls.items() if url}


def bind(classroom: Classroom, key: int, match: str, locked: bool) -> None:
    """`locked` is the instructor's word that students cannot edit their ID number."""
    if match not in MATCHES:
        raise Refusal("Choose which of the LMS's ids is a student's id here.")
    with classroom.database.write() as db:
        course = load_course(db, key)
        if match == "number" and course.family != "canvas" and not locked:
            raise Refusal(
                "Unless the LMS locks it, a student can type another's ID number into their "
                "profile. Confirm that it is locked, or choose another id."
            )
        change_course(db, key, bound=True, match=match, sync_at=0)


def unbind(classroom: Classroom, key: int) -> None:
    """Who is who is remembered, in case it is bound again."""
    with classroom.database.write() as db:
        change_course(db, key, bound=False)


def note_column(db: Connection, course: int, url: str, quiz: str) -> None:
    """A new column, or one that now stands for another quiz, gets all of the quiz's grades."""
    url = excerpt(url, MAX_URL)
    this = (lms_columns.c.course == course) & (lms_columns.c.url == url)
    old = db.execute(select(lms_columns).where(this)).first()
    if old and old.quiz == fold(quiz):
        return
    db.execute(delete(lms_columns).where(this))
    db.execute(insert(lms_columns).values(course=course, url=url, quiz=fold(quiz)))
    db.execute(update(grades).where(grades.c.quiz == fold(quiz)).values(unsent=True))


def note_columns(db: Connection, course: int, listed: dict[str, str]) -> None:
    """`listed` is the LMS's own list. A launch knows better which quiz a column is for."""
    ours = lms_columns.c.course == course
    known = set(db.scalars(select(lms_columns.c.url).where(ours)))
    for url, quiz in listed.items():
        if quiz and url not in known:
            note_column(db, course, url, excerpt(quiz))
    # One that is not listed and takes no grades was deleted in the LMS.
    failing = lms_columns.c.key.in_(select(lms_scores.c.target).where(lms_scores.c.failures > 0))
    db.execute(delete(lms_columns).where(ours, failing, lms_columns.c.url.in_(known - {*listed})))
