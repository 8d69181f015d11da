"""Repeatable draws. Changing anything here changes every student's numbers."""

import hashlib
import json
from collections.abc import Iterable

_encode = json.JSONEncoder(check_circular=False).encode


class Dice:
    """Draws that depend only on their labels: not on order, platform or Python version."""

    def __init__(self, *labels: str | int) -> None:
        self.labels = labels

    def at(self, *labels: str | int) -> "Dice":
        return Dice(*self.labels, *labels)

    def digest(self) -> bytes:
        return hashlib.sha256(_encode(self.labels).encode()).digest()

    def below(self, count: int) -> int:
        return int.from_bytes(self.digest(), "big") % count

    def shuffled(self, names: Iterable[str]) -> list[str]:
        """Each name keeps its rank when others are added, removed or listed in another order."""
        return sorted(names, key=lambda name: self.at(name).digest())
