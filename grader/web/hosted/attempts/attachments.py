"""Photos and PDFs of a student's working. An essay's text names those that belong to it."""

import secrets
from collections.abc import Sequence

from sqlalchemy import Connection, delete, insert, select

from grader.answers.essay import ATTACHMENT
from grader.core.media import suffix_of
from grader.web.hosted.accounts.people import Person
from grader.web.hosted.attempts.progress import AttemptRecord, Progress
from grader.web.hosted.attempts.store import lock
from grader.web.hosted.classroom import Classroom
from grader.web.hosted.refusals import Conflict, NotFound, Refusal, TooLarge
from grader.web.hosted.storage.tables.core import attachments, attempts, tries

MEGABYTE = 1_000_000
MAX_BYTES = 10 * MEGABYTE
MAX_ATTEMPT_BYTES = 50 * MEGABYTE
MAX_FILES = 30
TOO_LARGE = f"A file can have at most {MAX_BYTES // MEGABYTE} MB."
# A file that is this new may be named by a save that has yet to arrive.
_UNNAMED_SECONDS = 60


def attach(classroom: Classroom, progress: Progress, number: int, content: bytes) -> str:
    """Stores a file with the running attempt of this number, and returns its name."""
    attempt = progress.attempt
    if attempt is None or not progress.running or attempt.number != number:
        raise Conflict("This attempt has ended.")
    plans = (variant.plan for variant in classroom.courses.paper(attempt).variants)
    if not any(slot.part.marked == "hand" for plan in plans for slot in plan.slots()):
        raise Refusal("This quiz has no essay to attach a file to.")
    if not (suffix := suffix_of(content)):
        raise Refusal("Attach a JPEG, PNG or WebP picture, or a PDF.")
    name = f"{secrets.token_hex(8)}{suffix}"
    with classroom.database.write() as db:
        lock(db, progress.person)
        if not _has_room(db, attempt, len(content)):
            _drop_unnamed(db, attempt, progress.now)
        if not _has_room(db, attempt, len(content)):
            limit = f"{MAX_FILES} files and {MAX_ATTEMPT_BYTES // MEGABYTE} MB"
            raise TooLarge(f"An attempt holds at most {limit}. Remove an attachment first.")
        row = {"name": name, "attempt": attempt.key, "size": len(content), "made": progress.now}
        db.execute(insert(attachments).values(content=content, **row))
    return name


def content_of(classroom: Classroom, reader: Person, name: str) -> bytes:
    """A student can read only their own."""
    query = select(attachments.c.content).join(attempts).where(attachments.c.name == name)
    if reader.role == "student":
        query = query.where(attempts.c.person == reader.key)
    with classroom.database.read() as db:
        content = db.scalar(query) if name.isprintable() else None
    if content is None:
        raise NotFound("There is no such attachment.")
    return bytes(content)


def names_in(db: Connection, attempt: AttemptRecord, names: Sequence[str]) -> list[str]:
    """Those of `names` that were uploaded to this attempt."""
    own = select(attachments.c.name).where(attachments.c.attempt == attempt.key)
    stored = set(db.scalars(own)) if names else set()
    return [name for name in dict.fromkeys(names) if name in stored]


def _has_room(db: Connection, attempt: AttemptRecord, size: int) -> bool:
    sizes = db.scalars(select(attachments.c.size).where(attachments.c.attempt == attempt.key)).all()
    return len(sizes) < MAX_FILES and sum(sizes) + size <= MAX_ATTEMPT_BYTES


def _drop_unnamed(db: Connection, attempt: AttemptRecord, now: float) -> None:
    texts = [
        *db.scalars(select(attempts.c.work).where(attempts.c.key == attempt.key)),
        *db.scalars(select(tries.c.texts).where(tries.c.attempt == attempt.key)),
    ]
    named = {name for text in texts for name in ATTACHMENT.findall(text)}
    old = (attachments.c.attempt == attempt.key, attachments.c.made < now - _UNNAMED_SECONDS)
    db.execute(delete(attachments).where(*old, attachments.c.name.not_in(named)))
