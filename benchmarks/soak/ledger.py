"""Compares the tables with what was acknowledged. It only reads, so it mends nothing by looking."""

import json
import time
from collections.abc import Iterator

from sqlalchemy import func, select

from benchmarks.soak.students import TIME_LIMIT, Answer, Attempt, Student
from grader.web.hosted.classroom import Classroom
from grader.web.hosted.storage.tables.core import attempts, grades, tries

_OPEN = {
    "attempts never ended": select(func.count()).where(attempts.c.ended.is_(None)),
    "tries were never marked": select(func.count()).where(tries.c.marks.is_(None)),
}


def unfinished(classroom: Classroom) -> list[str]:
    """Gives the workers time to finish."""
    end = time.monotonic() + TIME_LIMIT + 90
    while True:
        with classroom.database.read() as db:
            left = [f"{n} {what}." for what, query in _OPEN.items() if (n := db.scalar(query))]
        if not left or time.monotonic() > end:
            return left
        time.sleep(1)


def differences(classroom: Classroom, student: Student) -> Iterator[str]:
    id, key = student.person.id, student.person.key
    with classroom.database.read() as db:
        rows = db.execute(select(attempts).filter_by(person=key).order_by("number")).all()
        made = select(tries).join(attempts).where(attempts.c.person == key)
        stored_tries = db.execute(made.order_by(tries.c.number)).all()
        score = db.scalar(select(grades.c.score).filter_by(person=key))
    if len(rows) != len(student.attempts):
        yield f"{id} started {len(student.attempts)} attempts, and has {len(rows)}."
    for row, attempt in zip(rows, student.attempts, strict=False):
        where, work = f"{id}, attempt {row.number}", json.loads(row.work)
        saved = {name: parts["n"]["text"] for name, parts in work.get("answers", {}).items()}
        saved |= {name[:-3]: file["text"] for name, file in work.get("files", {}).items()}
        if saved != {exercise: answer.text for exercise, answer in attempt.saved.items()}:
            yield f"{where}: {attempt.saved} was acknowledged, and {saved} is saved."
        own = [each for each in stored_tries if each.attempt == row.key]
        for exercise in {*attempt.tries, *(each.exercise for each in own)}:
            stored = [each for each in own if each.exercise == exercise]
            yield from _tries(f"{where}, {exercise}", attempt.tries.get(exercise, []), stored)
    if score != (earned := max(map(_points, student.attempts))):
        yield f"{id} earned {earned}, and has {score}."


def _tries(where: str, expected: list[Answer], stored: list) -> Iterator[str]:
    if len(stored) != len(expected):
        yield f"{where}: {len(expected)} tries were made, and {len(stored)} are counted."
    for answer, row in zip(expected, stored, strict=False):
        texts = [text for kind in json.loads(row.texts).values() for text in kind.values()]
        [mark] = json.loads(row.marks or "[{}]")
        status = "correct" if answer.right else "incorrect"
        blames = "crashed" in mark.get("feedback", "")
        if texts != [answer.text] or mark.get("status") != status or blames:
            yield f"{where}: try {row.number} is {texts} with {mark}, for {answer}."


def _points(attempt: Attempt) -> int:
    return sum(any(each.right for each in made) for made in attempt.tries.values())
