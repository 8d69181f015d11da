"""What the instructor's page shows of one course."""

from typing import Any

import msgspec
from msgspec import Struct
from sqlalchemy import Connection, Row, func, select

from grader.platforms.lti.services import Score
from grader.web.hosted.lms.members import outside_lms
from grader.web.hosted.storage.tables.core import people
from grader.web.hosted.storage.tables.lms import lms_columns, lms_members, lms_scores

SHOWN = 200
_UNDELIVERED = lms_scores.c.due.is_not(None) | (lms_scores.c.problem != "")


class Undelivered(Struct, frozen=True):
    student: str
    quiz: str
    problem: str
    # When a grade that failed is tried again.
    retry: float | None
    in_lms: Score | None


class CourseStatus(Struct, frozen=True):
    joined: int
    unjoined: list[Row[Any]]
    # Students here whose grades have nowhere to go.
    outside: list[str]
    # Rows of `lms_columns`, with the counts `total` and `undelivered`.
    columns: list[Row[Any]]
    undelivered: list[Undelivered]


def course_status(db: Connection, course: int) -> CourseStatus:
    present = (lms_members.c.course == course, lms_members.c.active)
    joined = select(func.count(lms_members.c.person)).where(*present)
    unjoined = select(lms_members).where(*present, lms_members.c.person.is_(None))
    counted = func.count(lms_scores.c.person)
    columns = select(lms_columns, counted.label("total"))
    columns = columns.add_columns(counted.filter(_UNDELIVERED).label("undelivered"))
    columns = columns.outerjoin(lms_scores).where(lms_columns.c.course == course)
    behind = select(people.c.id, lms_columns.c.quiz, lms_scores).select_from(lms_scores)
    behind = behind.join(lms_columns).join(people).where(lms_columns.c.course == course)
    behind = behind.where(_UNDELIVERED).order_by(lms_scores.c.failures.desc(), people.c.folded)
    return CourseStatus(
        db.execute(joined).scalar_one(),
        list(db.execute(unjoined.order_by(lms_members.c.name).limit(SHOWN))),
        list(db.scalars(outside_lms().limit(SHOWN))),
        list(db.execute(columns.group_by(lms_columns.c.key).order_by(lms_columns.c.quiz))),
        [
            Undelivered(
                row.id,
                row.quiz,
                row.problem or "Waiting to be sent.",
                row.due if row.failures else None,
                msgspec.json.decode(row.sent, type=Score) if row.sent else None,
            )
            for row in db.execute(behind.limit(SHOWN))
        ],
    )


def failed_counts(db: Connection) -> dict[int, int]:
    """How many grades the LMS has not taken, by course."""
    query = select(lms_columns.c.course, func.count()).join(lms_scores)
    query = query.where(lms_scores.c.failures > 0).group_by(lms_columns.c.course)
    return dict(db.execute(query).all())
