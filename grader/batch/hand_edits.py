"""Names what was changed by hand in gradebook.csv, and the override that would keep it."""

import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from grader.core.errors import GraderError, Place, Problem
from grader.core.ids import fold
from grader.core.spreadsheet import Row, as_cell, find_table, read_text
from grader.grading.gradebook import cells_of
from grader.grading.records import Record

_MAX_EDITS = 20


class _Edit(NamedTuple):
    line: int
    record: Record
    column: str
    before: str
    after: str


def explain_edits(path: Path, records: Sequence[Record]) -> list[Problem]:
    """`records` are those that the file was written from. Empty if no score or status differs."""
    edits = list(_edits(path, records))[:_MAX_EDITS]
    if not edits:
        return []
    problems = [
        Problem(
            Place(str(path), edit.line),
            f"{edit.record.student}'s {edit.column} was changed by hand "
            f"from {edit.before or 'nothing'} to {edit.after[:40] or 'nothing'}.",
        )
        for edit in edits
    ]
    advice = (
        "Grading again would undo that. To keep it, put this under 'students:' in "
        f"{path.with_name('overrides.yaml')} and give the reason. "
        f"Then move {path.name} away and run again."
    )
    return [*problems, Problem(Place(), "\n".join([advice, *_entries(edits)]))]


def gradebook_rows(path: Path) -> list[Row]:
    try:
        return rows_under(read_text(path), "student")
    except GraderError:
        return []


def rows_under(text: str, heading: str) -> list[Row]:
    """The rows from the header on, however a spreadsheet saved them. Empty without that header."""
    with suppress(GraderError):
        if table := find_table(text, {heading}):
            rows, header = table
            return rows[header:]
    return []


def _edits(path: Path, records: Sequence[Record]) -> Iterator[_Edit]:
    rows = gradebook_rows(path)
    by_id = {fold(as_cell(record.student)): record for record in records}
    for row in rows[1:]:
        found = dict(zip(map(fold, rows[0].cells), map(str.strip, row.cells), strict=False))
        if record := by_id.get(fold(found.get("student", ""))):
            parts = [part.name for part in record.parts]
            written = cells_of(record, parts)
            for column in ("status", "score", *parts):
                before, after = written[column], found.get(fold(column), written[column])
                if fold(before) != fold(after) and (
                    _number(after) is None or _number(after) != _number(before)
                ):
                    yield _Edit(row.line, record, column, before, after)


def _number(text: str) -> float | None:
    try:
        return float(text.replace(",", "."))
    except ValueError:
        return None


def _entries(edits: Sequence[_Edit]) -> Iterator[str]:
    for id, record in {edit.record.student: edit.record for edit in edits}.items():
        changed = {edit.column: edit.after for edit in edits if edit.record is record}
        parts = [column for column in changed if "::" in column]
        yield f"  {json.dumps(id, ensure_ascii=False)}:"
        if record.submission:
            yield f"    submission: {record.submission}"
        if {"excused", "ex"} & {text.lower() for text in changed.values()}:
            yield "    excused: true"
        elif "score" in changed or not parts:
            yield f"    score: {_points(changed.get('score', ''))}"
        if parts:
            yield "    parts:"
            yield from (f"      {part}: {{score: {_points(changed[part])}}}" for part in parts)
        yield "    reason:"


def _points(text: str) -> str:
    return "POINTS" if _number(text) is None else text.replace(",", ".")
