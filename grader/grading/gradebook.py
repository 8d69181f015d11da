"""gradebook.csv and review.csv."""

from collections.abc import Sequence

from grader.core.spreadsheet import encode_table, number
from grader.grading.records import AutomaticMarking, Guide, Record, ReviewItem

GRADEBOOK, REVIEW = "gradebook.csv", "review.csv"
RELEASED_REVIEW_COLUMNS = ("student", "submission", "kind", "part", "answer", "reason")
REVIEW_COLUMNS = (
    *RELEASED_REVIEW_COLUMNS,
    *("score", "max_score", "comment", "question", "model_answer", "rubric"),
)
# An Excel cell holds 32,767 characters, and Python reads none of over 131,072 from a CSV file.
_MAX_CELL = 30_000
_BEFORE = (
    "student",
    "name",
    "status",
    "score",
    "max_score",
    "percent",
    "raw_score",
    "late_penalty",
)


def gradebook_csv(records: Sequence[Record], parts: Sequence[str]) -> bytes:
    return encode_table(_header(parts), (_row(record, parts) for record in records))


def cells_of(record: Record, parts: Sequence[str]) -> dict[str, str]:
    return dict(zip(_header(parts), _row(record, parts), strict=True))


def _header(parts: Sequence[str]) -> list[str]:
    return [*_BEFORE, *parts, "submission", "remarks"]


def _row(record: Record, parts: Sequence[str]) -> list[str]:
    score, scores = record.score, {part.name: part.score for part in record.parts}
    percent = None if score is None or not record.max_score else 100 * score / record.max_score
    settled = any(value is not None for value in scores.values())
    return [
        record.student,
        record.name,
        record.standing,
        number(score),
        number(record.max_score),
        number(percent, 2),
        number(record.raw_score if settled else None),
        number(record.late_penalty or None),
        *(number(scores.get(name)) for name in parts),
        record.submission,
        record.remarks(),
    ]


def review_csv(
    items: Sequence[ReviewItem], records: Sequence[Record], columns: Sequence[str] = REVIEW_COLUMNS
) -> bytes:
    by_id = {record.student: record for record in records}
    rows = (
        _review_cells(item, None if item.kind == "unmatched" else by_id.get(item.student))
        for item in items
    )
    return encode_table(columns, ([row.get(name, "") for name in columns] for row in rows))


def _review_cells(item: ReviewItem, record: Record | None) -> dict[str, str]:
    cells = {
        "student": item.student,
        "kind": item.kind,
        "part": item.part,
        "answer": _within_a_cell(item.typed),
        "reason": item.message,
    }
    if record:
        most = next((p.max_score for p in record.parts if p.name == item.part), record.max_score)
        guide = (record.undecided or AutomaticMarking()).guides.get(item.part, Guide())
        rubric = (f"{number(each.points)}: {each.text}" for each in guide.rubric.values())
        cells |= {
            "submission": record.submission,
            "max_score": number(most),
            "question": guide.question,
            "model_answer": guide.model,
            "rubric": "\n".join(rubric),
        }
    return cells


def _within_a_cell(answer: str) -> str:
    if len(answer) <= _MAX_CELL:
        return answer
    return f"{answer[:_MAX_CELL]} [This is cut short. 'grader review' shows all of it.]"
