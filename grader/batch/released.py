"""Works out which files release 0.1.0 wrote in a folder, since it kept no ledger."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

import msgspec
from msgspec import Struct

from grader.batch import history, report
from grader.batch.hand_edits import gradebook_rows, rows_under
from grader.core.spreadsheet import as_cell, read_text
from grader.grading.class_grades import read_class_grades
from grader.grading.gradebook import (
    GRADEBOOK,
    RELEASED_REVIEW_COLUMNS,
    REVIEW,
    REVIEW_COLUMNS,
    gradebook_csv,
    review_csv,
)
from grader.grading.records import Record
from grader.platforms.upload import Upload


class _NamesQuiz(Struct):
    quiz: str


def released_quiz(out: Path) -> str:
    if stored := history.read_history(out):
        return stored.quiz
    # Shards and runs that were cut short left no history.
    for path in out.glob("records/*.json"):
        with suppress(OSError, msgspec.DecodeError):
            data = (out / "results" / path.name).read_bytes()
            return msgspec.json.decode(data, type=_NamesQuiz).quiz
    return ""


class ReleasedFolder:
    def __init__(self, out: Path, upload: Upload | None) -> None:
        self.out, self.upload = out, upload
        self.history, grades = history.read_history(out), read_class_grades(out)
        self.records = grades.records if grades else self.history.records if self.history else ()
        self.unmatched = grades.unmatched if grades else ()
        self.notices: list[str] = []

    def own_files(self) -> dict[str, bytes]:
        """The files to take into the ledger as they are, and copies of those that may be edited."""
        found = {name: data for name, data in self._remade() if self._read(name) == data}
        if not self.history:
            return found
        found[history.FILE] = self._read(history.FILE)
        # These cannot be made again exactly, so an edit to them could go unseen.
        unsure = [report.FILE] if b"<title>Class report" in self._read(report.FILE) else []
        if self.upload and self._has_grades(self.upload, self.history.records):
            unsure.append(self.upload.file)
        for name in unsure:
            copy = name.replace(".", "-0.1.0.")
            found |= dict.fromkeys([name, copy], self._read(name))
            self.notices.append(f"The earlier {name} is kept as {copy}, in case you edited it.")
        return found

    def _remade(self) -> Iterator[tuple[str, bytes]]:
        """Each table as it would be written from the records that the folder holds."""
        if self.history:
            yield history.CHANGES, history.changes_csv(self.history)
            # A run that was cut short left newer records than its tables.
            yield from self._tables(self.history.records)
        else:
            # Where shards were copied over one another, the tables are those of the last.
            listed = {row.cells[0] for row in gradebook_rows(self.out / GRADEBOOK)}
            shard = [record for record in self.records if as_cell(record.student) in listed]
            yield from self._tables(shard)
        yield from self._tables(self.records)

    def _tables(self, records: Sequence[Record]) -> Iterator[tuple[str, bytes]]:
        header = [cell for row in gradebook_rows(self.out / GRADEBOOK)[:1] for cell in row.cells]
        items = [item for record in records for item in record.review_items]
        yield GRADEBOOK, gradebook_csv(records, [cell for cell in header if "::" in cell])
        for columns in (RELEASED_REVIEW_COLUMNS, REVIEW_COLUMNS):
            yield REVIEW, review_csv([*items, *self.unmatched], records, columns)

    def _has_grades(self, upload: Upload, records: Sequence[Record]) -> bool:
        """Whether the file to upload holds the grades of `records`, and no other."""
        path = self.out / upload.file
        if not records or not path.is_file():
            return False
        found = _grades(read_text(path))
        expected = _grades(upload.content(records).decode("utf-8-sig"))
        return any(expected.values()) and all(
            found.get(row) == grade for row, grade in expected.items() if grade
        )

    def _read(self, name: str) -> bytes:
        path = self.out / name
        return path.read_bytes() if path.is_file() else b""


def _grades(text: str) -> dict[tuple[str, ...], str]:
    """By the cells that name a student: Moodle's first, or all but the last of Canvas's."""
    if rows := rows_under(text, "identifier"):
        at = rows[0].cells.index("Grade") if "Grade" in rows[0].cells else -1
        return {(row.cells[0],): "".join(row.cells[at:][:1]) for row in rows[1:]}
    return {tuple(row.cells[:-1]): row.cells[-1] for row in rows_under(text, "id")[1:]}
