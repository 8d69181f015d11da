"""Limits on how often one person or address may ask."""

import math
import threading
from collections import defaultdict
from contextlib import suppress
from typing import NamedTuple

from flask import current_app, g, request
from msgspec import Struct
from sqlalchemy import delete

from grader.web.hosted.accounts.people import digest
from grader.web.hosted.classroom import Classroom
from grader.web.hosted.refusals import TooMany, Unavailable
from grader.web.hosted.storage.tables.core import request_counts


class RateLimit(NamedTuple):
    name: str
    requests: int
    seconds: int


# Whoever is signed in counts alone, so nobody can use up the allowance of their exam room.
PERSON = RateLimit("person", 6000, 60)
# By network address. Only failures count, so a right link or token always works.
NOT_SIGNED_IN = RateLimit("not signed in", 6000, 60)
# By network address.
MAIL_REQUESTS = RateLimit("mail requests", 1500, 300)
# By the email address that was typed, whether or not it is enrolled.
MAILBOX = RateLimit("mailbox", 5, 900)


class _Count(Struct):
    # All servers' requests when this process last added its own, and its own since.
    shared: int = 0
    own: int = 0


class Limiter:
    """Counts in fixed windows, across all of a class's servers.

    A process adds to the database's count once for each hundredth of a limit, so that few
    requests cost a write. Each process can overshoot by that much.
    """

    def __init__(self, classroom: Classroom) -> None:
        self._classroom, self._lock = classroom, threading.Lock()
        self._windows: dict[RateLimit, tuple[float, defaultdict[object, _Count]]] = {}

    def wait(self, limit: RateLimit, who: object) -> int:
        """Counts a request. Returns 0 if it may go ahead, or else the seconds to wait."""
        now, batch = self._classroom.clock(), 0
        with self._lock:
            if limit not in self._windows or now >= self._windows[limit][0]:
                ends = (now // limit.seconds + 1) * limit.seconds
                self._windows[limit] = (ends, defaultdict(_Count))
            ends, counts = self._windows[limit]
            count = counts[who]
            count.own += 1
            requests = count.shared + count.own
            if requests <= limit.requests and count.own >= limit.requests // 100:
                batch, count.shared, count.own = count.own, requests, 0
        if batch:
            # During an outage, each process counts alone.
            with suppress(Unavailable):
                requests = self._add(f"{limit.name} {who}", ends, batch)
                count.shared = max(count.shared, requests)
        return math.ceil(ends - now) if requests > limit.requests else 0

    def _add(self, whose: str, ends: float, requests: int) -> int:
        database, place = self._classroom.database, {"digest": digest(whose), "ends": ends}
        add = database.insert(request_counts).values(**place, requests=requests)
        more = {"requests": request_counts.c.requests + requests}
        add = add.on_conflict_do_update(index_elements=list(place), set_=more)
        over = request_counts.c.ends <= self._classroom.clock()
        with database.write() as db:
            db.execute(delete(request_counts).where(over))
            return int(db.execute(add.returning(request_counts.c.requests)).scalar_one())


def count(limit: RateLimit, who: object) -> None:
    if seconds := current_app.config["LIMITER"].wait(limit, who):
        g.retry_after = seconds
        raise TooMany(f"That is too many requests. Try again in {seconds} seconds.")


def address() -> str:
    """A proxy on this machine puts the client last in X-Forwarded-For. No other is believed."""
    peer = request.remote_addr or ""
    if peer in ("127.0.0.1", "::1"):
        return request.headers.get("X-Forwarded-For", peer).rpartition(",")[2].strip()[:45]
    return peer
