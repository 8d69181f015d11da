"""Kills a hosted class's processes and database under load, then accounts for all of its work.

`python -m benchmarks soak` runs SQLite and PostgreSQL side by side for ten minutes, or for
SOAK_SECONDS, and fails if anything is amiss. It needs Linux and PostgreSQL's programs.
"""

import os
import shutil
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from random import Random
from typing import NamedTuple

from benchmarks.figures import Figure
from benchmarks.server import free_port
from benchmarks.soak import ledger
from benchmarks.soak.faults import Supervisor
from benchmarks.soak.students import COURSE, Student, Traffic
from grader.web.hosted.accounts.people import add_person, issue_token
from grader.web.hosted.classroom import Classroom
from grader.web.hosted.course.publishing import publish
from tests.web.hosted.postgres import Postgres

SECONDS = float(os.environ.get("SOAK_SECONDS", 600))
STEADY_STUDENTS = 6
# Between faults, and between students who start the timed quiz and walk away.
FAULT_SECONDS, WALKER_SECONDS = 8, 10


class _Class(NamedTuple):
    classroom: Classroom
    postgres: Postgres | None
    database: str | None
    traffic: Traffic
    students: list[Student]


def _new_class(root: Path, postgres: Postgres | None) -> _Class:
    for file, text in COURSE.items():
        (root / file).parent.mkdir(parents=True, exist_ok=True)
        (root / file).write_text(text)
    database, traffic = postgres.new_database() if postgres else None, Traffic(free_port())
    with closing(Classroom(root, database).prepare()) as classroom:
        publish(classroom, None, despite_audit=True)
        with classroom.database.write() as db:
            ids = (f"sample-{n}" for n in range(STEADY_STUDENTS + int(SECONDS / WALKER_SECONDS)))
            people = [add_person(db, id, "student") for id in ids]
            students = [Student(traffic, p, issue_token(db, p, time.time())) for p in people]
    return _Class(classroom, postgres, database, traffic, students)


def _soak(served: _Class) -> tuple[list[Figure], list[str]]:
    classroom, postgres, database, traffic, students = served
    faults, dice = Counter[str](), Random(0)
    with (
        closing(Supervisor(classroom.root, database, traffic.port, postgres)) as supervisor,
        ThreadPoolExecutor(len(students)) as pool,
    ):
        begun, deck = time.monotonic(), []
        tasks = [pool.submit(each.work, begun + SECONDS) for each in students[:STEADY_STUDENTS]]
        for number, each in enumerate(students[STEADY_STUDENTS:]):
            tasks.append(pool.submit(each.walk_away, begun + number * WALKER_SECONDS))
        while time.monotonic() < begun + SECONDS:
            time.sleep(dice.uniform(0.5, 1.5) * FAULT_SECONDS)
            deck = deck or dice.sample(supervisor.faults, len(supervisor.faults))
            faults[deck.pop()()] += 1
        for task in tasks:
            task.result()
        with closing(classroom):
            amiss = [*traffic.amiss, *ledger.unfinished(classroom)]
            amiss += (line for each in students for line in ledger.differences(classroom, each))
    amiss += supervisor.amiss()

    name = "PostgreSQL" if postgres else "SQLite"
    counts = sorted((traffic.counts + faults).items())
    figures = [Figure(f"{name}: {what}", count, "") for what, count in counts]
    figures.append(Figure(f"{name}: the longest wait, with repeats", traffic.longest, "s"))
    return figures, [f"{name}: {line}" for line in amiss]


def measure() -> Iterator[Figure]:
    folder = Path(tempfile.mkdtemp(prefix="grader-soak-"))
    with closing(Postgres(free_port())) as postgres, ThreadPoolExecutor() as pool:
        classes = [_new_class(folder / "sqlite", None), _new_class(folder / "postgres", postgres)]
        runs = list(pool.map(_soak, classes))
    figures = [figure for found, _ in runs for figure in found]
    if amiss := [line for _, lines in runs for line in lines]:
        counts = (f"{each.name}: {each.value:g}" for each in figures)
        sys.exit("\n".join([*counts, "", *amiss, f"The servers' logs are in {folder}."]))
    shutil.rmtree(folder)
    yield from figures
