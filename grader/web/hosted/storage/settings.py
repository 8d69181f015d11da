"""Single values that every server and command of a class shares."""

import secrets

from sqlalchemy import select

from grader.web.hosted.classroom import Classroom
from grader.web.hosted.storage.tables.core import settings

USUAL_PORT = 8000


def secret(classroom: Classroom) -> str:
    """Signs the cookie that holds messages and a sign-in under way. It cannot sign anyone in."""
    add = classroom.database.insert(settings).values(name="secret", value=secrets.token_hex(32))
    with classroom.database.write() as db:
        db.execute(add.on_conflict_do_nothing())
    return _read(classroom, "secret")


def record_url(classroom: Classroom) -> None:
    add = classroom.database.insert(settings).values(name="url", value=classroom.url)
    with classroom.database.write() as db:
        db.execute(
            add.on_conflict_do_update(index_elements=["name"], set_={"value": classroom.url})
        )


def recorded_url(classroom: Classroom) -> str:
    """Where the class was last served, or "" if it never was."""
    return _read(classroom, "url")


def _read(classroom: Classroom, name: str) -> str:
    with classroom.database.read() as db:
        return db.scalar(select(settings.c.value).where(settings.c.name == name)) or ""
