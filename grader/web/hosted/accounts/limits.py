"""Limits on how often one person or address may ask. Each process counts in its own memory."""

import math
import threading
from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

from flask import current_app, g, request

from grader.web.hosted.refusals import TooMany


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


class Limiter:
    """Counts in fixed windows, and drops a window's counts when it ends."""

    def __init__(self, clock: Callable[[], float]) -> None:
        self._clock, self._lock = clock, threading.Lock()
        self._windows: dict[RateLimit, tuple[float, Counter[object]]] = {}

    def wait(self, limit: RateLimit, who: object) -> int:
        """Counts a request. Returns 0 if it may go ahead, or else the seconds to wait."""
        now = self._clock()
        with self._lock:
            if limit not in self._windows or now >= self._windows[limit][0]:
                self._windows[limit] = (now + limit.seconds, Counter())
            ends, counts = self._windows[limit]
            counts[who] += 1
            return math.ceil(ends - now) if counts[who] > limit.requests else 0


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
