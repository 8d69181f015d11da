"""Who is marking what, so that no two markers are handed the same answer."""

import time
from collections.abc import Sequence
from threading import Lock
from typing import Protocol

from msgspec import Struct

# An open page renews its claim well within this time.
CLAIM_SECONDS = 150


class ClaimStore(Protocol):
    def claim(self, topic: str, groups: Sequence[str], holder: str) -> str | None:
        """Takes the first of `groups` that no other holder has, and gives up the holder's last."""

    def taken(self, topic: str) -> set[str]:
        """The groups that are held now."""


class _TimedClaim(Struct, frozen=True):
    topic: str
    group: str
    until: float


class MemoryClaims:
    """For a queue that lives in one process."""

    def __init__(self) -> None:
        self._lock = Lock()
        self._held: dict[str, _TimedClaim] = {}

    def claim(self, topic: str, groups: Sequence[str], holder: str) -> str | None:
        with self._lock:
            self._held.pop(holder, None)
            taken = self.taken(topic)
            free = next((group for group in groups if group not in taken), None)
            if free is not None:
                self._held[holder] = _TimedClaim(topic, free, time.monotonic() + CLAIM_SECONDS)
            return free

    def taken(self, topic: str) -> set[str]:
        now, held = time.monotonic(), list(self._held.values())
        return {each.group for each in held if each.topic == topic and each.until > now}
