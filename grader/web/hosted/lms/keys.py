"""The keys that this class signs with, as private PEM."""

from sqlalchemy import delete, insert, select, update

from grader.platforms.lti.tokens import new_key
from grader.web.hosted.classroom import Classroom
from grader.web.hosted.storage.tables.lms import lms_keys

# Longer than anything signed with the old key lasts.
_OVERLAP_SECONDS = 600


def published_keys(classroom: Classroom) -> list[str]:
    """The one that signs comes first. It is made when it is first needed."""
    live = lms_keys.c.retires.is_(None) | (lms_keys.c.retires > classroom.clock())
    with classroom.database.read() as db:
        pems = db.scalars(select(lms_keys.c.pem).where(live).order_by(lms_keys.c.key.desc())).all()
    if not pems:
        rotate_key(classroom)
        return published_keys(classroom)
    return list(pems)


def signing_key(classroom: Classroom) -> str:
    return published_keys(classroom)[0]


def rotate_key(classroom: Classroom) -> None:
    pem, now = new_key(), classroom.clock()
    retire = update(lms_keys).where(lms_keys.c.retires.is_(None))
    with classroom.database.write() as db:
        db.execute(delete(lms_keys).where(lms_keys.c.retires <= now))
        db.execute(retire.values(retires=now + _OVERLAP_SECONDS))
        db.execute(insert(lms_keys).values(pem=pem))
