"""Reads back copies of review.csv in which markers have filled in scores and comments."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal, InvalidOperation
from itertools import count
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from grader.batch.in_force import in_force
from grader.batch.marker import Marker
from grader.batch.matching import Enrolment, Matched
from grader.batch.options import relative
from grader.batch.override_writer import NO_COMMENT, OverrideWriter
from grader.batch.review.doubts import TITLES
from grader.batch.review_rows import FilledRow, filled_rows
from grader.batch.settling import hand_marks
from grader.core.errors import GraderError, Place, Problem, suggest
from grader.core.ids import fold
from grader.core.results import show_score
from grader.core.spreadsheet import as_cell, number
from grader.grading.gradebook import REVIEW
from grader.grading.overrides import PartOverride, SettledDoubt, read_score
from grader.grading.records import Record

_MAX_PROBLEMS = 40
_MAY_BE_THOUSANDS = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")


class _RowMark(Struct, frozen=True):
    row: FilledRow
    student: Enrolment
    submission: str
    # Empty for the score of the whole quiz.
    part: str
    score: float
    comment: str


class _BadRow(Exception):
    """Why a row cannot be applied."""


def apply_marks(
    paths: Sequence[Path], marker: Marker, matched: Matched, writer: OverrideWriter
) -> list[str]:
    """Saves every mark in the overrides and says so, or raises `GraderError` and saves none."""
    rows = [row for path in paths for row in filled_rows(path)]
    marks, out = _RowReader(marker, matched.students).marks(rows), marker.setup.out
    with writer.saving():
        for mark in marks:
            names = matched.entry_names.get(mark.student.id, [mark.student.id])
            source, work = relative(mark.row.path, out), mark.submission
            if mark.part:
                reason = mark.comment or NO_COMMENT
                part = PartOverride(mark.score, reason, marker=source, submission=work)
                writer.set_part(names, mark.part, part)
            else:
                settled = SettledDoubt("score", number(mark.score, 10), mark.comment, source, work)
                kind = fold(mark.row.kind)
                writer.set_settled(names, kind, settled)
    filled = f"Rows with a score: {len(rows):,}. New or changed marks: {len(marks):,}."
    return [f"{filled} They are kept in {writer.own.name}.", *_set_aside(paths, out, bool(rows))]


def _set_aside(paths: Sequence[Path], out: Path, filled: bool) -> Iterator[str]:
    """A review.csv that was filled in where it lay makes way, once its marks are safe."""
    path = out / REVIEW
    if filled and path.is_file() and path.read_bytes() in (each.read_bytes() for each in paths):
        names = (out / f"review-filled-{at}.csv" for at in count(1))
        moved = path.rename(next(name for name in names if not name.exists()))
        yield f"The {REVIEW} that you filled in is now {moved.name}."


class _RowReader:
    def __init__(self, marker: Marker, students: Sequence[Enrolment]) -> None:
        self.marker = marker
        self.works: dict[str, str] = {}
        self.records: dict[str, Record] = {}
        self.by_id = {fold(as_cell(student.id)): student for student in students}
        self.by_id |= {fold(student.id): student for student in students}
        self.numeric = [
            (id, student) for student in students if (id := _number(student.id)) is not None
        ]

    def marks(self, rows: Sequence[FilledRow]) -> list[_RowMark]:
        """Those that the overrides do not have yet."""
        marks: dict[tuple[str, str], _RowMark] = {}
        problems = []
        for row in rows:
            try:
                mark = self._mark(row)
                first = marks.setdefault((mark.student.id, mark.part), mark)
                marks[mark.student.id, mark.part] = _agreed(first, mark)
            except _BadRow as fault:
                problems.append(row.problem(str(fault)))
        new = []
        for mark in marks.values():
            try:
                if unsaved := self._unsaved(mark):
                    new.append(unsaved)
            except _BadRow as fault:
                problems.append(mark.row.problem(str(fault)))
        if problems:
            more = len(problems) - _MAX_PROBLEMS
            last = f"… and {more:,} more. " if more > 0 else ""
            end = Problem(Place(), f"{last}No mark was applied. Mend the rows and run again.")
            raise GraderError(*problems[:_MAX_PROBLEMS], end)
        return new

    def _mark(self, row: FilledRow) -> _RowMark:
        if fold(row.kind) == "unmatched":
            raise _BadRow("This belongs to nobody yet. Say whose it is in 'grader review'.")
        if not row.score:
            raise _BadRow("This has a comment and no score. Give one, or clear the comment.")
        student = self._student(row)
        if fold(row.submission) != (name := self._work_of(student)):
            raise _BadRow(
                f"{student.id}'s work is not the one that this row was made for. Clear the row's "
                f"score and comment, and mark the work from a new {REVIEW}."
            )
        record = self._record(student)
        part = {fold(part.name): part for part in record.parts}.get(fold(row.part))
        if row.part and part is None:
            hint = suggest(row.part, [part.name for part in record.parts])
            raise _BadRow(f"{student.id} has no part '{row.part[:80]}'.{hint}")
        if not row.part and fold(row.kind) not in TITLES:
            raise _BadRow("This names no part. Copy its 'part' and 'kind' from review.csv.")
        most = part.max_score if part else record.max_score
        try:
            score = read_score(row.score, most)
        except ValueError as error:
            raise _BadRow(f"The score is '{row.score[:40]}'. {error}") from None
        if _MAY_BE_THOUSANDS.fullmatch(row.score) and (whole := round(score * 1000)) <= most:
            raise _BadRow(
                f"The score '{row.score}' has two readings. Write {whole} or {row.score}0."
            )
        return _RowMark(row, student, name, part.name if part else "", score, row.comment)

    def _student(self, row: FilledRow) -> Enrolment:
        if student := self.by_id.get(fold(row.student)):
            return student
        # A spreadsheet turns 007 into 7, and 123456789012 into 1.23457E+11.
        written = _number(row.student)
        alike = [
            student
            for id, student in self.numeric
            if written is not None
            and 2 * abs(id - written) <= Decimal(1).scaleb(int(written.as_tuple().exponent))
            and self._work_of(student) == fold(row.submission)
        ]
        if len(alike) != 1:
            raise _BadRow(f"'{row.student[:80]}' is the id of nobody in the class.")
        return alike[0]

    def _work_of(self, student: Enrolment) -> str:
        if student.id not in self.works:
            self.works[student.id] = self.marker.named(student).submission
        return self.works[student.id]

    def _record(self, student: Enrolment) -> Record:
        if student.id not in self.records:
            # Work that crashed a worker is not marked again in this process.
            record = self.marker.files.stored(student.id)
            failed = record and record.undecided and record.undecided.standing == "review"
            if not (record and failed and record.submission == self._work_of(student)):
                record = self.marker.kept(student) or self.marker.trial(student)
            self.records[student.id] = record
        return self.records[student.id]

    def _unsaved(self, mark: _RowMark) -> _RowMark | None:
        """None if the overrides have it. A file may correct only its own earlier mark."""
        record = self._record(mark.student)
        override = in_force(mark.student.override, record)
        score, reason, by = override.score, override.reason, ""
        if mark.part:
            held = hand_marks(mark.student, override, record)[0]
            name = next((name for name in held if fold(name) == fold(mark.part)), None)
            if name is None:
                return mark
            score, reason, by = held[name].score, held[name].reason, override.parts[name].marker
        elif settled := override.chose("score"):
            by = settled.marker
        same = score is not None and abs(score - mark.score) < 1e-9
        if same and mark.comment in reason:
            return None
        if score is None or by == relative(mark.row.path, self.marker.setup.out):
            return mark
        if same:
            return replace(mark, comment=_both(reason.removeprefix(NO_COMMENT), mark.comment))
        raise _BadRow(
            f"{_what(mark)} gets {show_score(mark.score)} here, but has {show_score(score)} from "
            f"{by or 'the overrides'}. Clear this row, or change that mark in 'grader review'."
        )


def _agreed(first: _RowMark, second: _RowMark) -> _RowMark:
    if first.score != second.score:
        raise _BadRow(
            f"{_what(first)} gets {show_score(second.score)} here, but {show_score(first.score)} "
            f"in row {first.row.number} of {first.row.path}."
        )
    return replace(first, comment=_both(first.comment, second.comment))


def _both(first: str, second: str) -> str:
    return first if second in first else f"{first}\n{second}".strip()


def _what(mark: _RowMark) -> str:
    return f"{mark.student.id}'s {mark.part or 'quiz'}"


def _number(text: str) -> Decimal | None:
    try:
        found = Decimal(text[:40].replace(",", "."))
    except InvalidOperation:
        return None
    return found if found.is_finite() and abs(found.adjusted()) < 40 else None
