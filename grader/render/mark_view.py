"""A mark as a student is shown it, on a page or in a terminal."""

from operator import attrgetter

from msgspec import Struct
from msgspec.structs import replace

from grader.core.results import BLANK, BY_HAND, Mark, Status

STATUS_WORDS: dict[Status, str] = {
    "correct": "Correct",
    "partial": "Partly right",
    "incorrect": "Not right",
    "blank": "Not answered",
    "invalid": "Cannot be read",
    "review": "To be reviewed",
}
_follows = attrgetter("follows")


class MarkView(Struct, frozen=True):
    """The mark of a part, a cell or an entry. Text that would add nothing is empty."""

    # A cell's row and column, or an entry's position. Empty for a part.
    cell: tuple[str, ...]
    status: Status
    word: str
    score: float | None
    max_score: float
    answer: str
    read_as: str
    # The feedback: the author's Markdown, then plain text that may quote the student.
    markdown: str
    plain: str
    # The sheet's line, for an answer that cannot be read.
    line: int
    key: str
    by_hand: bool
    # It rests on the student's earlier answers.
    follows: bool
    cells: "tuple[MarkView, ...]"
    label: str = ""

    @property
    def has_feedback(self) -> bool:
        return bool(self.markdown or self.plain)

    @property
    def verdict(self) -> "MarkView":
        """Without the answer, the key and the cells, so that many students have an equal one."""
        return replace(self, cell=(), answer="", read_as="", key="", cells=(), label="")

    def reasons(self) -> "list[list[MarkView]]":
        """The cells or entries that are wrong or have feedback, grouped by what is said of them."""
        groups: dict[tuple[str, str, str], list[MarkView]] = {}
        for cell in self.cells:
            if cell.status not in ("correct", "blank") or cell.has_feedback:
                groups.setdefault((cell.status, cell.markdown, cell.plain), []).append(cell)
        return list(groups.values())


def view_mark(mark: Mark, settled: bool = False) -> MarkView:
    """`settled` says that the whole score was decided by hand, so no review is to come."""
    passed_over = settled and mark.status == "review"
    silent = passed_over or mark.cells or mark.feedback in ("", BLANK.feedback)
    markdown, plain = ("", "") if silent else mark.split_feedback()
    cells = tuple([view_mark(cell, settled) for cell in mark.cells]) if mark.cells else ()
    return MarkView(
        mark.cell,
        mark.status,
        "Not marked separately" if passed_over else STATUS_WORDS[mark.status],
        mark.score,
        mark.max_score,
        mark.typed,
        "" if _same_but_for_spaces(mark.read_as, mark.typed) else mark.read_as,
        markdown,
        plain,
        mark.line if mark.status == "invalid" else 0,
        "" if mark.status == "correct" else mark.key,
        mark.code == BY_HAND,
        "follow" in mark.code or any(map(_follows, cells)),
        cells,
        mark.label,
    )


def _same_but_for_spaces(one: str, other: str) -> bool:
    return one == other or "".join(one.split()) == "".join(other.split())
