"""The mistakes of exercises/mistakes.yaml, ready to be tried on an answer."""

from functools import cached_property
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

    @cached_property
    def names(self) -> dict[str, Any]:
        return self._reference.swapped(str(self.swap.replace), self.swap.wrong)
