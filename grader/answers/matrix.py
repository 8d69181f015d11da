"""`matrix`: a grid of numbers, with credit for each entry."""

from collections.abc import Sequence
from typing import Any, ClassVar

from msgspec.structs import replace

from grader.answers.base import Form, Reading
from grader.answers.entries import Entries, EntriesKey, in_rows, reading_of, show_entries
from grader.answers.fields import course_error
from grader.answers.number import TypedForm
from grader.core.errors import Unreadable
from grader.core.results import Verdict
from grader.maths.arrays import matrix_latex, shape_of
from grader.maths.number_grids import Grid, read_grid, transposed
from grader.maths.number_lists import ListEntry

MAX_SIDE = 20
_MOST_BOXES = 8
_TRANSPOSED = Verdict(
    "incorrect",
    "This is the transpose of the answer: its rows should be the columns.",
    "transposed",
    recognised=True,
)


class MatrixForm(TypedForm, frozen=True, tag="matrix", kw_only=True):
    rows: int
    columns: int

    sheet_hint: ClassVar[str] = "Put a semicolon between rows."
    multiline: ClassVar[bool] = True
    listed: ClassVar[bool] = True

    def read(self, text: str) -> Reading:
        grid = read_grid(text, self.rows, self.columns, self.notation)
        form = replace(self, rows=len(grid), columns=len(grid[0]))
        reading = reading_of(form, _flat(grid), grid, f"[{', '.join(map(show_entries, grid))}]")
        note = reading.note if form == self else _wrong_shape(grid)
        cells = ([_latex(str(entry.number or "?")) for entry in row] for row in grid)
        return replace(reading, latex=matrix_latex(cells), note=note)

    def entry_label(self, number: int) -> str:
        row, column = divmod(number - 1, self.columns)
        return f"Row {row + 1}, column {column + 1}"

    def filled_with(self, guess: str) -> str:
        row = ", ".join([super().filled_with(guess)] * self.columns)
        return f"[{', '.join([f'[{row}]'] * self.rows)}]"

    def has_boxes(self) -> bool:
        """Whether the widget has a box for each entry."""
        return max(self.rows, self.columns) <= _MOST_BOXES

    def boxes(self, text: str) -> list[list[str]] | None:
        """The text of each box, if the answer has this shape."""
        try:
            grid = read_grid(text, self.rows, self.columns, self.notation)
        except Unreadable:
            return None
        return [[entry.text for entry in row] for row in grid] if len(grid) == self.rows else None

    def widget_instruction(self) -> str:
        return self.instruction if self.has_boxes() else f"{self.instruction} {self.sheet_hint}"

    def widget_text(self, text: str) -> str:
        """As widgets/matrix.js writes it, so that the script need read only that spelling."""
        if not self.has_boxes():
            return text
        if not (boxes := self.boxes(text)):
            return text.strip().replace("\n", "; ")
        gap = "; " if any("," in box for row in boxes for box in row) else ", "
        return f"[{', '.join(f'[{gap.join(row)}]' for row in boxes)}]"


class Matrix(Entries, frozen=True, tag="matrix"):
    column: ClassVar[bool] = False

    def form_for(self, key: EntriesKey) -> Form:
        rows, columns = len(key.entries) // key.columns, key.columns
        instruction = self.asks_for(f"a {rows}×{columns} matrix of {{}}")
        return MatrixForm(
            instruction=instruction, rows=rows, columns=columns, **self.form_options()
        )

    def shape(self, computed: Any, source: str) -> int:
        try:
            shape = shape_of(computed)
        except ValueError as error:
            raise course_error(source, f"The key '{source}' is no matrix: {error}.") from None
        if len(shape) != 2 or not all(shape):
            example = "as in [[a, b], [c, d]]. For a plain list, use 'type: vector'"
            raise course_error(source, f"The key '{source}' should be a list of rows, {example}.")
        if max(shape) > MAX_SIDE:
            raise course_error(source, f"A matrix can have at most {MAX_SIDE} rows and columns.")
        return shape[1]

    def trivial(self, key: EntriesKey) -> dict[str, list[int]]:
        places = (divmod(at, key.columns) for at in range(len(key.entries)))
        identity = [int(row == column) for row, column in places]
        return super().trivial(key) | {"the identity": identity}

    def compare(self, value: Grid, key: EntriesKey) -> Sequence[Verdict]:
        if len(value[0]) != key.columns:
            flipped = self.compare_entries(_flat(transposed(value)), key)
            wrong = Verdict("incorrect", _wrong_shape(value), "wrong-shape")
            return [_TRANSPOSED if _all_right(flipped) else wrong] * len(flipped)
        verdicts = self.compare_entries(_flat(value), key)
        missed = any(verdict.status == "incorrect" for verdict in verdicts)
        square = len(value) == key.columns
        if missed and square and _all_right(self.compare_entries(_flat(transposed(value)), key)):
            return [_TRANSPOSED if each.status == "incorrect" else each for each in verdicts]
        return verdicts

    def flat(self, value: Grid) -> Sequence[ListEntry]:
        return _flat(value)

    def write(self, key: EntriesKey) -> str:
        rows = map(self.write_row, in_rows(key.entries, key.columns))
        return self.with_unit(f"[{', '.join(rows)}]")

    def carry(self, key: EntriesKey, value: Grid | None = None) -> Any:
        if value and len(value[0]) != key.columns:
            value = transposed(value)
        return self.carry_entries(key, _flat(value) if value else None)


def _flat(grid: Grid) -> list[ListEntry]:
    return [entry for row in grid for entry in row]


def _all_right(verdicts: Sequence[Verdict]) -> bool:
    return all(verdict.status == "correct" for verdict in verdicts)


def _wrong_shape(grid: Grid) -> str:
    rows, columns = len(grid), len(grid[0])
    return f"This is {rows}×{columns}, but a {columns}×{rows} matrix is asked for."


def _latex(number: str) -> str:
    digits, _, power = number.partition("e")
    return rf"{digits} \times 10^{{{power}}}" if power else digits
