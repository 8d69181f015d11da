"""From an LMS's login request to a person. Nothing here needs a cookie."""

import secrets
from collections.abc import Mapping

import msgspec
from itsdangerous import BadData, URLSafeSerializer
from msgspec import Struct
from sqlalchemy import delete, select, update

from grader.core.ids import fold
from grader.platforms.lti.calls import excerpt
from grader.platforms.lti.launch import Launch, login_url, read_launch
from grader.web.hosted.accounts.people import Person, digest, new_token
from grader.web.hosted.classroom import Classroom
from grader.web.hosted.lms import courses, members
from grader.web.hosted.lms.platforms import Platform, all_platforms, check_signature, tool_of
from grader.web.hosted.refusals import Forbidden
from grader.web.hosted.storage.tables.core import people
from grader.web.hosted.storage.tables.lms import lms_courses, lms_launches

LOGIN_SECONDS = 600
# Longer than a login, so that a launch's row outlasts any replay of it.
_TICKET_SECONDS = 3600
AGAIN = "Open the activity in your course again."


class PendingLogin(Struct, frozen=True):
    url: str
    nonce: str


class Arrival(Struct, frozen=True):
    """A launch that was accepted. Its page sends `ticket` back in place of a cookie."""

    ticket: str
    nonce: str
    platform: Platform
    course: int
    launch: Launch
    person: Person


def begin(classroom: Classroom, secret: str, asked: Mapping[str, str]) -> PendingLogin:
    """The state is signed and not stored, since anyone can ask for one."""
    issuer, client = asked.get("iss", ""), asked.get("client_id", "")
    with classroom.database.read() as db:
        known = all_platforms(db).values()
    fitting = [
        each
        for each in known
        if each.registration.issuer == issuer and client in ("", each.registration.client_id)
    ]
    if len(fitting) != 1:
        who = f"'{excerpt(issuer, 80)}' with the client ID '{excerpt(client, 80)}'"
        raise Forbidden(f"The LMS {who} is not registered with this class.")
    platform, nonce = _approved(fitting[0]), secrets.token_hex(16)
    state = _states(secret).dumps([platform.key, nonce, classroom.clock() + LOGIN_SECONDS])
    return PendingLogin(
        login_url(platform.registration, tool_of(classroom), asked, state, nonce), nonce
    )


def accept(classroom: Classroom, secret: str, state: str, token: str) -> Arrival:
    now = classroom.clock()
    try:
        key, nonce, expires = _states(secret).loads(state)
    except BadData:
        raise Forbidden(f"The launch's state is not from a login here. {AGAIN}") from None
    if now > expires:
        raise Forbidden(f"The launch's login has expired. {AGAIN}")
    with classroom.database.read() as db:
        platform = _approved(all_platforms(db).get(key))
    content = check_signature(classroom, platform, token)
    launch = read_launch(content, platform.registration, nonce, now)
    add = classroom.database.insert(lms_launches).values(nonce=nonce, expires=now + _TICKET_SECONDS)
    with classroom.database.write() as db:
        db.execute(delete(lms_launches).where(lms_launches.c.expires <= now))
        if not db.execute(add.on_conflict_do_nothing().returning(lms_launches.c.nonce)).first():
            raise Forbidden(f"The launch was replayed: each works once. {AGAIN}")
    course = courses.course_of(classroom, platform, launch)
    if launch.user.role is None:
        raise Forbidden("Only the course's students and teachers can open this class.")
    ticket, member = new_token(), _admit(classroom, course, launch)
    with classroom.database.write() as db:
        person = members.signed_in_person(db, member)
        row = {"ticket": digest(ticket), "course": course.key, "person": person.key}
        this = update(lms_launches).where(lms_launches.c.nonce == nonce)
        db.execute(this.values(**row, launch=msgspec.json.encode(launch).decode()))
    return Arrival(ticket, nonce, platform, course.key, launch, person)


def arrival_with(classroom: Classroom, ticket: str) -> Arrival:
    query = select(lms_launches, lms_courses.c.platform, *people.c["id", "name", "email", "role"])
    query = query.select_from(lms_launches.join(lms_courses).join(people)).where(
        lms_launches.c.ticket == digest(ticket),
        lms_launches.c.expires > classroom.clock(),
        lms_courses.c.bound,
        people.c.active,
    )
    with classroom.database.read() as db:
        if not (row := db.execute(query).first()):
            raise Forbidden(f"This page has expired. {AGAIN}")
        platform = _approved(all_platforms(db).get(row.platform))
    launch = msgspec.json.decode(row.launch, type=Launch)
    person = Person(row.person, row.id, row.name, row.email, row.role)
    return Arrival(ticket, row.nonce, platform, row.course, launch, person)


def spend(classroom: Classroom, arrival: Arrival) -> None:
    """A launch signs in once, so that Back on a shared computer signs nobody in."""
    unused = update(lms_launches).where(lms_launches.c.nonce == arrival.nonce, ~lms_launches.c.used)
    with classroom.database.write() as db:
        if not db.execute(unused.values(used=True)).rowcount:
            raise Forbidden(f"This page has already been used to sign in. {AGAIN}")


def _admit(classroom: Classroom, course: courses.LmsCourse, launch: Launch) -> members.Membership:
    """A launch also tells where the course's services are, and which column its quiz has."""
    urls, served = courses.service_urls(launch), classroom.courses.current().rules
    with classroom.database.write() as db:
        courses.lock_courses(db)
        if any(getattr(course, name) != url for name, url in urls.items()):
            courses.change_course(db, course.key, **urls, sync_at=0)
            course = courses.load_course(db, course.key)
        member = members.admit(db, course, launch.user)
        # The roster has the last word on who teaches, so it is read again when a launch differs.
        if member.launched != (member.listed or "student"):
            courses.change_course(db, course.key, sync_at=0)
        if launch.gradebook.lineitem and not launch.picking and fold(launch.quiz) in served:
            courses.note_column(db, course.key, launch.gradebook.lineitem, launch.quiz)
    return member


def _approved(platform: Platform | None) -> Platform:
    if platform is None or not platform.approved:
        raise Forbidden("This LMS is not approved. An instructor of the class can approve it.")
    return platform


def _states(secret: str) -> URLSafeSerializer:
    return URLSafeSerializer(secret, salt="lms-login")
