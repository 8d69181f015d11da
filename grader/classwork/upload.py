"""The instructor's own Canvas or Moodle export, filled in for upload."""

import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from grader.classwork.records import Record
from grader.classwork.roster import Roster, heading
from grader.classwork.spreadsheet import defused, number, write_rows
from grader.errors import GraderError, Place, Problem, suggest

FILES = ("canvas.csv", "moodle.csv")
_ASSIGNMENT = re.compile(r"(.*) \((\d+)\)\s*")


class Upload:
    """Made before marking starts, so that a wrong column is reported at once."""

    def __init__(self, roster: Roster, titles: Sequence[str], column: str | None) -> None:
        self.roster, self.title = roster, titles[0]
        self.file = f"{roster.platform}.csv"
        if roster.platform == "canvas":
            self.column = self._assignment([column] if column else titles, bool(column))
        else:
            self.column = roster.column("grade")

    @property
    def heading(self) -> str:
        return self.title if self.column is None else self.roster.header[self.column]

    def _assignment(self, names: Sequence[str], required: bool) -> int | None:
        wanted, header = {*map(heading, names)}, self.roster.header
        columns = {at: m for at, text in enumerate(header) if (m := _ASSIGNMENT.fullmatch(text))}
        found = [at for at, m in columns.items() if wanted & {*map(heading, (m[0], m[1], m[2]))}]
        if len(found) > 1:
            rivals = ", ".join(header[at] for at in found)
            message = f"Any of {rivals} could be this quiz. Name one with --column."
        elif required and not found:
            hint = suggest(names[0], (header[at] for at in columns))
            message = f"There is no assignment '{names[0]}'.{hint}"
        else:
            return found[0] if found else None
        raise GraderError(Problem(Place(self.roster.file), message))

    def write(self, out: Path, records: Sequence[Record]) -> None:
        by_id = {record.student: record for record in records}
        by_line = {student.line: by_id[student.id] for student in self.roster.students}
        fill = self._canvas if self.roster.platform == "canvas" else self._moodle
        write_rows(out / self.file, fill(by_line), self.roster.separator)

    def _canvas(self, records: Mapping[int, Record]) -> Iterator[list[str]]:
        """Only the one assignment and the graded students, since a blank would erase a grade."""
        roster = self.roster
        width = (roster.column("section") or 0) + 1
        points = next((row.cells for row in roster.rows if roster.is_points_row(row)), None)
        worth = points[self.column] if points and self.column is not None else ""
        worth = worth or number(max(record.max_score for record in records.values()))
        yield [*roster.header[:width], self.heading]
        yield [*(points[:width] if points else ["    Points Possible", *[""] * (width - 1)]), worth]
        for row in roster.rows:
            record = records.get(row.line)
            if record and (
                grade := "EX" if record.standing == "excused" else _grade(record, worth)
            ):
                yield [*map(defused, row.cells[:width]), grade]

    def _moodle(self, records: Mapping[int, Record]) -> Iterator[list[str]]:
        """Every row, since Moodle skips those that are unchanged or have no grade."""
        roster = self.roster
        most, comments = roster.column("maximumgrade"), roster.column("feedbackcomments")
        yield roster.header
        for row in roster.rows:
            # Moodle would save a changed comment.
            cells = [cell if at == comments else defused(cell) for at, cell in enumerate(row.cells)]
            record, worth = records.get(row.line), "" if most is None else row.cells[most]
            if record and self.column is not None:
                cells[self.column] = _grade(record, worth) or cells[self.column]
            yield cells


def _grade(record: Record, worth: str) -> str:
    """The score on the platform's scale, written with the same decimal mark as `worth`."""
    if record.score is None:
        return ""
    score, comma = record.score, re.search(r",\d{1,2}$|,\d{4,}$", worth.strip())
    digits = worth.replace(".", "").replace(",", ".") if comma else worth.replace(",", "")
    if re.fullmatch(r"\s*\d+(\.\d*)?\s*", digits) and float(digits) and record.max_score:
        score *= float(digits) / record.max_score
    return f"{score:.2f}".replace(".", "," if comma else ".")
