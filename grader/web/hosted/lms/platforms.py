"""The LMSs that this class knows: inviting, registering and approving them."""

from contextlib import suppress

import msgspec
from msgspec import Struct
from sqlalchemy import Connection, delete, insert, select, update

from grader.platforms.lti.calls import LtiError, call, site_of
from grader.platforms.lti.registration import Registration, Tool, register
from grader.platforms.lti.tokens import KeySet, UnknownKey, signed_content
from grader.render.markup import plain
from grader.web.hosted.accounts.people import digest, new_token
from grader.web.hosted.classroom import Classroom
from grader.web.hosted.refusals import Conflict, Forbidden, NotFound, Refusal
from grader.web.hosted.storage.tables.lms import lms_invitations, lms_platforms

_INVITATION_SECONDS = 14 * 24 * 3600
_KEYS_KEPT_SECONDS = 3600
# Anyone can post a launch with an unknown key, so that cannot be a call to the LMS each time.
_KEYS_PAUSE_SECONDS = 10


class Platform(Struct, frozen=True):
    key: int
    registration: Registration
    approved: bool
    key_set: str
    keys_read: float


def tool_of(classroom: Classroom) -> Tool:
    return Tool(*(f"{classroom.url}/lti/{name}" for name in Tool.__struct_fields__))


def all_platforms(db: Connection) -> dict[int, Platform]:
    return {
        row.key: Platform(
            row.key,
            msgspec.json.decode(row.registration, type=Registration),
            row.approved,
            row.key_set,
            row.keys_read,
        )
        for row in db.execute(select(lms_platforms).order_by(lms_platforms.c.key))
    }


def invite(classroom: Classroom, address: str) -> str:
    """The address to paste into the LMS at `address`. It works once, and for that LMS alone."""
    address = address.strip()
    site = site_of(address if "://" in address else f"https://{address}")
    token, now = new_token(), classroom.clock()
    row = {"digest": digest(token), "site": site, "expires": now + _INVITATION_SECONDS}
    with classroom.database.write() as db:
        db.execute(delete(lms_invitations).where(lms_invitations.c.expires <= now))
        db.execute(insert(lms_invitations), row)
    return f"{classroom.url}/lti/register/{token}"


def invited_site(classroom: Classroom, token: str) -> str:
    query = select(lms_invitations.c.site).where(
        lms_invitations.c.digest == digest(token), lms_invitations.c.expires > classroom.clock()
    )
    with classroom.database.read() as db:
        if site := db.scalar(query):
            return str(site)
    raise Forbidden("This address is used up or has expired. Ask the instructor for a new one.")


def accept_invitation(classroom: Classroom, token: str, configuration: str, secret: str) -> None:
    """The LMS then waits for approval, since it may have named addresses on other sites."""
    site = invited_site(classroom, token)
    title = plain(classroom.courses.current().course.title)
    registration = register(tool_of(classroom), title, site, configuration, secret)
    with classroom.database.write() as db:
        used = db.execute(delete(lms_invitations).where(lms_invitations.c.digest == digest(token)))
        if not used.rowcount:
            raise Conflict("This address was used meanwhile.")
        _add(db, registration, approved=False)


def add_by_hand(classroom: Classroom, values: dict[str, str]) -> None:
    try:
        registration = msgspec.convert(values, Registration)
    except msgspec.ValidationError:
        raise Refusal("Give the issuer and the client ID, each as one line.") from None
    registration.sites()
    with classroom.database.write() as db:
        _add(db, registration, approved=True)


def _add(db: Connection, new: Registration, approved: bool) -> None:
    known = (each.registration for each in all_platforms(db).values())
    if any((old.issuer, old.client_id) == (new.issuer, new.client_id) for old in known):
        raise Conflict("This LMS is already registered with that client ID.")
    row = {"registration": msgspec.json.encode(new).decode(), "approved": approved}
    db.execute(insert(lms_platforms), row)


def set_approved(classroom: Classroom, key: int, approved: bool) -> None:
    change = update(lms_platforms).where(lms_platforms.c.key == key).values(approved=approved)
    with classroom.database.write() as db:
        if not db.execute(change).rowcount:
            raise NotFound("There is no such LMS.")


def forget(classroom: Classroom, key: int) -> None:
    """Its courses go with it. People, their work and their grades stay."""
    with classroom.database.write() as db:
        db.execute(delete(lms_platforms).where(lms_platforms.c.key == key))


def check_signature(classroom: Classroom, platform: Platform, token: str) -> bytes:
    """Returns what was signed. If the LMS's keys cannot be read again, the last ones serve."""
    age = classroom.clock() - platform.keys_read
    stored = msgspec.json.decode(platform.key_set or "{}", type=KeySet)
    if stored.keys and age < _KEYS_PAUSE_SECONDS:
        return signed_content(token, stored)
    if age < _KEYS_KEPT_SECONDS:
        with suppress(UnknownKey):
            return signed_content(token, stored)
    this = update(lms_platforms).where(lms_platforms.c.key == platform.key)
    known = platform.registration
    try:
        stored = call(known.sites(), "GET", known.jwks_uri).read(KeySet)
    except LtiError as error:
        if not stored.keys:
            raise LtiError(f"The LMS's keys could not be read. {error}") from error
    with classroom.database.write() as db:
        text = msgspec.json.encode(stored).decode()
        db.execute(this.values(key_set=text, keys_read=classroom.clock()))
    return signed_content(token, stored)
