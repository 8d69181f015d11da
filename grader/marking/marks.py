"""Attaches points to verdicts, and rolls entries and cells up into a part's mark."""

from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from msgspec.structs import replace

from grader.results import Mark, Status, Verdict, as_score

_MAX_REASONS = 4


class Scored(NamedTuple):
    """A mark with its exact points, so that six sixths make one."""

    mark: Mark
    earned: Fraction
    worth: Fraction


def score(blank: Mark, verdicts: Sequence[Verdict], worth: Fraction, spoilers: bool) -> Scored:
    """Fills in `blank`, which says what was answered and where."""
    if len(verdicts) > 1:
        bare = Mark(blank.exercise, blank.part, "blank", 0, 0, "", line=blank.line)
        share = worth / len(verdicts)
        entries = [
            score(replace(bare, cell=(*blank.cell, str(number))), [verdict], share, spoilers)
            for number, verdict in enumerate(verdicts, 1)
        ]
        return roll_up(blank, entries)
    verdict = verdicts[0]
    earned = worth if verdict.status == "correct" else worth * verdict.credit
    plain = [verdict.detail, verdict.spoiler if spoilers else ""]
    mark = replace(
        blank,
        status=verdict.status,
        score=None if verdict.status == "review" else as_score(earned),
        max_score=as_score(worth),
        feedback="\n".join(filter(None, [verdict.feedback, *plain])),
        code=verdict.code,
        markup=len(verdict.feedback) * verdict.markup,
    )
    return Scored(mark, earned, worth)


def roll_up(blank: Mark, cells: Sequence[Scored]) -> Scored:
    earned = sum((cell.earned for cell in cells), Fraction(0))
    worth = sum((cell.worth for cell in cells), Fraction(0))
    marks = tuple(cell.mark for cell in cells)
    status = combined_status(marks)
    codes = {mark.code for mark in marks if mark.status != "correct"}
    mark = replace(
        blank,
        status=status,
        score=None if status == "review" else as_score(earned),
        max_score=as_score(worth),
        feedback=_summary(marks, len(blank.cell)),
        code=codes.pop() if len(codes) == 1 else "",
        cells=marks,
    )
    return Scored(mark, earned, worth)


def combined_status(entries: Sequence[Mark | Verdict]) -> Status:
    statuses = {entry.status for entry in entries}
    if "review" in statuses:
        return "review"
    if len(statuses) == 1:
        return next(iter(statuses))
    if statuses & {"correct", "partial"}:
        return "partial"
    return "incorrect" if "incorrect" in statuses else "invalid"


def _summary(marks: Sequence[Mark], depth: int) -> str:
    """Each reason once, after the cells that it is about."""
    reasons: dict[str, list[str]] = {}
    for mark in marks:
        if mark.status != "correct":
            cell = ".".join(mark.cell[depth:])
            reasons.setdefault(mark.feedback, []).append(
                f"entry {cell}" if cell.isdigit() else cell
            )
    lines = []
    for reason, cells in reasons.items():
        more = f" and {len(cells) - _MAX_REASONS} more" if len(cells) > _MAX_REASONS else ""
        where = "" if len(cells) == len(marks) else f"{', '.join(cells[:_MAX_REASONS])}{more}: "
        lines.append(where + reason)
    return "\n".join(lines)
