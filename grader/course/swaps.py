"""The mistakes of exercises/mistakes.yaml, ready to be tried on an answer."""

from collections.abc import Set
from functools import cached_property, lru_cache
from typing import Any

from grader.course.model import Swap
from grader.course.reference import Reference


class KnownMistake:
    def __init__(self, code: str, swap: Swap, reference: Reference) -> None:
        self.code, self.swap, self._reference = str(code), swap, reference

    @cached_property
    def affects(self) -> frozenset[str]:
        """A key that names none of these cannot change."""
        return self._reference.callers(self.swap.replace)

    def reaches(self, names: Set[str], words: Set[str]) -> bool:
        """Whether it can change a key that depends on `names`, in a variant with these `words`."""
        return not (self.affects.isdisjoint(names) and self.affects.isdisjoint(words))

    @cached_property
    def names(self) -> dict[str, Any]:
        return self._reference.swapped(str(self.swap.replace), self.swap.wrong)


@lru_cache(maxsize=1024)
def affecting(
    mistakes: tuple[KnownMistake, ...], names: frozenset[str], words: frozenset[str]
) -> tuple[KnownMistake, ...]:
    return tuple(known for known in mistakes if known.reaches(names, words))
