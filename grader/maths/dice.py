"""Repeatable draws. Changing anything here changes every student's numbers."""

from collections.abc import Iterable
from functools import lru_cache
from hashlib import sha256
from json.encoder import encode_basestring_ascii


@lru_cache(maxsize=2048, typed=True)
def _spelt(*labels: str | int) -> str:
    """The labels as items of a JSON list, each after a separator."""
    return "".join([f", {encode_basestring_ascii(x) if isinstance(x, str) else x}" for x in labels])


class Dice:
    """Draws that depend only on their labels: not on order, platform or Python version."""

    __slots__ = ("_labels",)

    def __init__(self, *labels: str | int) -> None:
        self._labels = _spelt(*labels)

    def at(self, *labels: str | int) -> "Dice":
        dice = object.__new__(Dice)
        dice._labels = self._labels + _spelt(*labels)
        return dice

    def digest(self, *labels: str | int) -> bytes:
        """The hash of these dice's labels and any further ones, as a JSON list."""
        return sha256(f"[{(self._labels + _spelt(*labels))[2:]}]".encode()).digest()

    def below(self, count: int, *labels: str | int) -> int:
        return int.from_bytes(self.digest(*labels), "big") % count

    def shuffled(self, names: Iterable[str]) -> list[str]:
        """Each name keeps its rank when others are added, removed or listed in another order."""
        return sorted(names, key=self.digest)
