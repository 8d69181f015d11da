"""report.html, the instructor's view of the class."""

import json
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple
from urllib.parse import quote

import msgspec

from grader.batch.history import History
from grader.batch.worker_pool import WorkerPool
from grader.batch.workers import search_all
from grader.core.ids import fold
from grader.core.names import file_name
from grader.grading.class_grades import RUN_FOLDER
from grader.grading.discovery.search import Search, samples_of
from grader.grading.records import Record, ReviewItem, digest
from grader.render.class_report import view_report
from grader.render.templates import fill

FILE = "report.html"
# Spares the next run the search for mistakes in parts that have not changed.
_SEARCHES = f"{RUN_FOLDER}/searches.json"


class ReportFiles(NamedTuple):
    files: dict[str, bytes]
    # What the instructor must hear even without opening the report.
    notices: list[str]


def report_files(
    pool: WorkerPool, history: History, records: Sequence[Record], items: Sequence[ReviewItem]
) -> ReportFiles:
    course = pool.marker.course
    _, settings, plans = course.quiz(history.quiz)
    searches = _searches(pool, history, records)
    items_of: dict[str, list[ReviewItem]] = {}
    for item in items:
        if item.kind not in ("unmatched", "override"):
            items_of.setdefault(item.student, []).append(item)
    report = view_report(plans, records, items, searches, _link)
    page = fill(
        course.root,
        "class/report.html",
        course=course.title,
        title=settings.title or history.quiz,
        report=report,
        records={record.student: record for record in records},
        quoted=partial(json.dumps, ensure_ascii=False),
        items_of=items_of,
        ids={fold(record.student) for record in records},
        fold=fold,
        changes=[change for change in history.changes if change.run == history.run],
    )
    return ReportFiles(
        {FILE: page.encode(), _SEARCHES: msgspec.json.encode(searches, enc_hook=str)},
        [f"Check the key of {part.name}. {part.doubt}" for part in report.parts if part.doubt],
    )


def _link(record: Record) -> str:
    return f"feedback/{quote(file_name(record.student))}.html" if record.written else ""


def _searches(pool: WorkerPool, history: History, records: Sequence[Record]) -> dict[str, Search]:
    """By part. Those of the last run are kept where their answers have not changed."""
    marker = pool.marker
    try:
        data = (marker.setup.out / _SEARCHES).read_bytes()
        earlier = msgspec.json.decode(data, type=dict[str, Search])
    except (OSError, msgspec.DecodeError):
        earlier = {}
    plans, version = marker.course.quiz(history.quiz).plans, digest(repr(history.versions).encode())
    samples = list(samples_of(plans, records, version))
    new = search_all(pool, [sample for sample in samples if not sample.search_in(earlier)])
    return {sample.part: found for sample in samples if (found := sample.search_in(earlier | new))}
