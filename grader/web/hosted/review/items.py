"""Keeps a student's review items in step with their tries, in the transaction that changes them."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import lru_cache
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import replace
from sqlalchemy import Connection, delete, insert, select, update

from grader.answers.essay import ATTACHMENT
from grader.core.errors import CourseError
from grader.core.ids import fold
from grader.core.results import Mark, total
from grader.course.variant import Variant
from grader.grading.review import Decision, rubric_of, same_work
from grader.marking.hand import HandMark
from grader.web.hosted.attempts.progress import AttemptRecord, Progress, Try
from grader.web.hosted.attempts.scoring import WAITING, Grade
from grader.web.hosted.course.courses import Courses
from grader.web.hosted.storage.tables.review import review_items as items
from grader.web.hosted.storage.tables.review import rubric_points

# The choice of a regrade that leaves the mark as it was.
KEPT = "kept"
_DECISION = msgspec.json.Decoder(Decision)


class TriedPart(Struct, frozen=True):
    attempt: AttemptRecord
    variant: Variant
    made: Try
    # The grader's own.
    mark: Mark


@lru_cache(maxsize=4096)
def decoded(text: str | None) -> Decision | None:
    return None if text is None else _DECISION.decode(text)


def encoded(decision: Decision | None) -> str | None:
    return None if decision is None else msgspec.json.encode(decision, enc_hook=str).decode()


def tried_parts(courses: Courses, progress: Progress) -> dict[tuple[int | None, str], TriedPart]:
    """By the try's key and EXERCISE::PART."""
    return {
        (made.key, mark.name): TriedPart(attempt, variant, made, mark)
        for attempt in progress.attempts
        for variant in courses.paper(attempt).variants
        for made in attempt.tries_of(variant.id)
        for mark in made.marks or ()
    }


def rows_of(db: Connection, progress: Progress) -> list[Any]:
    own = (items.c.person == progress.person.key, items.c.quiz == fold(progress.quiz))
    return list(db.execute(select(items).where(*own).order_by(items.c.key)))


def counting_decision(rows: Iterable[Any], made: int, part: str) -> Decision | None:
    """The last regrade that changed the mark, or else the first marking. `rows` are in order."""
    own = (row for row in rows if (row.made, row.part) == (made, part))
    decisions = (decoded(row.released) for row in sorted(own, key=lambda row: bool(row.request)))
    return next((each for each in reversed([*decisions]) if each and each.choice != KEPT), None)


def hand_mark(rows: Iterable[Any], row: Any, most: float) -> HandMark | None:
    """What the try should hold for the row's part."""
    decision = counting_decision(rows, row.made, row.part)
    if decision is None or decision.score is None:
        return None
    return HandMark(min(most, decision.score), decision.reason)


def published_points(variant: Variant, part: str) -> dict[str, float]:
    with suppress(CourseError):
        return {id: each.points for id, each in rubric_of(variant, part, {}).items()}
    return {}


def current_points(db: Connection, quiz: str, variant: Variant, part: str) -> dict[str, float]:
    """The rubric's points, with the changes that markers made."""
    if points := published_points(variant, part):
        own = (rubric_points.c.quiz == quiz, rubric_points.c.part == f"{variant.id}::{part}")
        for row in db.execute(select(rubric_points).where(*own)):
            if points.get(row.criterion) == row.published:
                points[row.criterion] = row.points
    return points


def rescored(text: str | None, points: Mapping[str, float], was: float, most: float) -> str | None:
    """A stored decision on a part that `was` worth so much. A score keeps its share if it was
    typed, or if the rubric has lost one of its items."""
    decision = decoded(text)
    if decision is None or decision.score is None:
        return text
    if not decision.typed_score and points.keys() >= set(decision.criteria):
        return encoded(decision.rescored(points, most))
    share = decision.score / was if was else 0
    return text if was == most else encoded(replace(decision, score=total([share * most])))


def sync_items(db: Connection, courses: Courses, progress: Progress, grade: Grade) -> None:
    by_hand = any(made.hand_marks for each in progress.attempts for made in each.tries)
    # Regrade requests and undecided items exist only for an attempt that has ended or is in review.
    ended = any(each.ended is not None for each in progress.attempts)
    if not (by_hand or ended or "review" in (grade.record.standing, progress.stored_standing)):
        return
    wanted = {
        (scored.made.key, mark.name)
        for scored in (*grade.counting, *grade.rivals)
        for mark in scored.marks
        if scored.made and mark.status == "review" and mark.code != WAITING
    }
    if grade.record.standing != "review":
        wanted.clear()
    rows = rows_of(db, progress)
    if not (rows or wanted):
        return
    parts = tried_parts(courses, progress)
    for row in rows:
        is_needed = row.request or row.decision or row.released or row.unapplied
        if not is_needed and (row.made, row.part) not in wanted:
            db.execute(delete(items).where(items.c.key == row.key, items.c.version == row.version))
        elif tried := parts.get((row.made, row.part)):
            _refresh(db, rows, row, tried)
    listed = {(row.made, row.part) for row in rows if not row.request}
    for place, tried in parts.items():
        if place in wanted and place not in listed:
            _add(db, progress, tried)


def _add(db: Connection, progress: Progress, tried: TriedPart) -> None:
    """An answer that equals one which is settled gets the same mark."""
    quiz, same, mark = fold(progress.quiz), _same(tried), tried.mark
    row = {"person": progress.person.key, "quiz": quiz, "made": tried.made.key, "part": mark.name}
    row |= {"same": same, "max_score": mark.max_score}
    equal = select(*items.c["decision", "released", "author", "action"]).order_by(items.c.key)
    equal = equal.where(items.c.same == same, items.c.quiz == quiz, items.c.part == mark.name)
    if same and (twin := db.execute(equal.where(items.c.decision.is_not(None)).limit(1)).first()):
        row |= twin._asdict() | {"unapplied": twin.released is not None}
    db.execute(insert(items).values(row))


def _same(tried: TriedPart) -> str:
    same = same_work(tried.variant, tried.mark.part, tried.made.marks or ())
    # Another student could copy the name of an attachment without having the file.
    return f"{same}/{tried.attempt.key}" if same and ATTACHMENT.search(tried.mark.typed) else same


def _refresh(db: Connection, rows: list[Any], row: Any, tried: TriedPart) -> None:
    """A publication may have changed the part's points, its rubric or the grader's verdict."""
    most, stored = tried.mark.max_score, row._asdict()
    points = current_points(db, row.quiz, tried.variant, tried.mark.part)
    values: dict[str, Any] = {
        name: rescored(stored[name], points, row.max_score, most)
        for name in ("decision", "released")
    }
    if row.released or row.unapplied:
        applied = tried.made.hand_marks.get(row.part) == hand_mark(rows, row, most)
        values["unapplied"] = not applied or values["released"] != row.released
    values |= {"max_score": most, "same": "" if row.request else _same(tried)}
    if any(stored[name] != value for name, value in values.items()):
        db.execute(update(items).where(*unchanged(row)).values(values))


def unchanged(row: Any) -> tuple[Any, ...]:
    """The conditions that no marker has changed the row since it was read."""
    return (
        items.c.key == row.key,
        items.c.decision.is_not_distinct_from(row.decision),
        items.c.released.is_not_distinct_from(row.released),
    )
