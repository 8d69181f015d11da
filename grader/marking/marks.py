"""Attaches points to verdicts, and rolls entries and cells up into a part's mark."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from math import fsum

from msgspec.structs import replace

from grader.core.results import Mark, Status, Verdict, as_score
from grader.core.wording import first_few

_MAX_REASONS = 4


def score(
    blank: Mark,
    verdicts: Sequence[Verdict],
    worth: float,
    spoilers: bool,
    label: Callable[[int], str] = lambda number: "",
) -> Mark:
    """Fills in `blank`, which says what was answered and where."""
    if len(verdicts) > 1:
        bare = Mark(blank.exercise, blank.part, "blank", 0, 0, "", line=blank.line)
        share = worth / len(verdicts)
        entries = [
            score(
                replace(bare, cell=(*blank.cell, str(number)), label=label(number)),
                [verdict],
                share,
                spoilers,
            )
            for number, verdict in enumerate(verdicts, 1)
        ]
        return roll_up(blank, entries)
    verdict = verdicts[0]
    status, feedback = verdict.status, verdict.feedback
    full = as_score(worth)
    earned = full if status == "correct" else _share(worth, verdict.credit)
    if verdict.detail or verdict.spoiler:
        lines = [feedback, verdict.detail, verdict.spoiler if spoilers else ""]
        feedback = "\n".join(filter(None, lines))
    return replace(
        blank,
        status=status,
        score=None if status == "review" else earned,
        max_score=full,
        feedback=feedback,
        code=verdict.code,
        markup=len(verdict.feedback) if verdict.markup else 0,
    )


def _share(worth: float, credit: Fraction) -> float:
    return _sum([worth * float(credit)]) if credit else 0


def roll_up(blank: Mark, cells: Sequence[Mark]) -> Mark:
    status = combined_status(cells)
    codes = {cell.code for cell in cells if cell.status != "correct"}
    return replace(
        blank,
        status=status,
        score=None if status == "review" else _sum([cell.score or 0 for cell in cells]),
        max_score=_sum([cell.max_score for cell in cells]),
        feedback=_summary(cells, len(blank.cell)),
        code=codes.pop() if len(codes) == 1 else "",
        cells=tuple(cells),
    )


def _sum(scores: Sequence[float]) -> float:
    """Without float residue, yet fine enough that thirds still add up in the total."""
    return as_score(float(f"{fsum(scores):.15g}"))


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
                mark.label or (f"entry {cell}" if cell.isdigit() else cell)
            )
    lines = []
    for reason, cells in reasons.items():
        gap = "; " if marks[0].label else ", "
        where = "" if len(cells) == len(marks) else f"{first_few(cells, _MAX_REASONS, gap)}: "
        lines.append(where + reason)
    return "\n".join(lines)
