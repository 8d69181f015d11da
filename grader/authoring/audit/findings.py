"""What the audit reports, with one finding for a fault however many variants have it."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from grader.core.errors import Place, Problem
from grader.course.templating import show

_PROSE = re.compile(r"(?:^|\.)(?:prompt|hints|solution|feedback)(?:\[\d+\])?$")


class Finding(Struct, frozen=True):
    place: Place
    message: str
    # The first variant that shows it, as "z=0, h=0.1".
    params: str = ""
    # A warning does not fail the audit.
    warning: bool = False
    variants: int = 1
    # The file cannot even be loaded.
    unusable: bool = False
    # Some answers get a wrong mark, and not a review.
    misjudges: bool = False

    def __str__(self) -> str:
        others = f" and in {self.variants - 1} more" if self.variants > 1 else ""
        where = f"\n    with {self.params}{others}" if self.params else ""
        return f"{Problem(self.place, self.message)}{where}"


def from_problems(problems: Iterable[Problem], unusable: bool = False) -> list[Finding]:
    """Text that does not render is the same fault, whether loading or a variant shows it."""
    return [
        Finding(place, message, unusable=unusable and not _PROSE.search(place.key))
        for place, message in problems
    ]


def show_params(params: Mapping[str, Any]) -> str:
    return ", ".join(f"{name}={show(value)}" for name, value in params.items())


def merge(variants: Iterable[Iterable[Finding]]) -> list[Finding]:
    """Messages quote numbers, so findings count as one when place and wording otherwise agree."""
    merged: dict[tuple[Place, str], Finding] = {}
    for findings in variants:
        here = {(found.place, _wording(found.message)): found for found in reversed([*findings])}
        for kind, found in here.items():
            first = merged.get(kind)
            merged[kind] = replace(first, variants=first.variants + 1) if first else found
    return sorted(merged.values(), key=lambda found: found.place)


def _wording(message: str) -> str:
    return "".join(filter(str.isalpha, "".join(message.split("'")[::2])))
