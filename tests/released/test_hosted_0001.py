"""A hosted class at database revision 0001 opens whole, from its folder or its backup."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from sqlalchemy import select

from grader.web.hosted.app import create_app
from grader.web.hosted.classroom import Classroom
from grader.web.hosted.course.publishing import publish
from grader.web.hosted.storage.backup import restore
from grader.web.hosted.storage.tables import metadata
from grader.web.hosted.workers.jobs import sweep
from tests.web.hosted.calls import WEEK, run_jobs

FROZEN = Path(__file__).with_name("hosted-0001")
SEEN = json.loads((FROZEN / "seen.json").read_text("utf-8"))


@pytest.fixture(params=["folder", "backup", "backup to postgres"])
def classroom(request, tmp_path):
    shutil.unpack_archive(FROZEN / "class.zip", root := tmp_path / "course")
    shutil.copy(root / ".class/class.db", tmp_path / "untouched.db")
    database = None
    if "postgres" in request.param:
        database = request.getfixturevalue("postgres").new_database()
    with closing(Classroom(root, database, clock=lambda: SEEN["now"])) as classroom:
        if "backup" in request.param:
            shutil.rmtree(root / ".class")
            restore(classroom, FROZEN / "backup.zip")
        yield classroom.prepare()


def assert_has_every_row(classroom, file):
    with closing(sqlite3.connect(file)) as old, classroom.database.read() as db:
        names = {name for (name,) in old.execute("SELECT tbl_name FROM sqlite_master")}
        for name in names - {"alembic_version"}:
            rows = old.execute(f"SELECT * FROM {name}")
            columns = metadata.tables[name].c[tuple(each[0] for each in rows.description)]
            assert {*map(tuple, db.execute(select(*columns)))} == {*rows}, name


def test_a_class_keeps_its_work_and_its_grades(classroom, tmp_path):
    assert_has_every_row(classroom, tmp_path / "untouched.db")
    client = create_app(classroom).test_client()

    def get(id, path):
        return client.get(path, headers={"Authorization": f"Bearer token-of-{id}"})

    def gradebook():
        for _ in range(3):
            sweep(classroom)
            run_jobs(classroom.queue)
        return get("sample-teacher", "/api/v1/gradebook.csv?quiz=week").data

    assert gradebook() == (FROZEN / "gradebook.csv").read_bytes()
    for id, seen in SEEN["states"].items():
        state = get(id, WEEK).json
        assert {name: state[name] for name in seen} == seen
        assert get(id, "/quiz/week").status_code == 200
    assert get("sample-1", f"/attachments/{SEEN['attachment']}").data.startswith(b"\x89PNG")
    assert "See my photo." in get("sample-1", "/quiz/week").text
    assert "The key was wrong" in get("sample-teacher", "/log").text

    # An edit of the reference has today's code mark every try again.
    with (classroom.root / "reference/functions.py").open("a") as file:
        file.write("# Edited.\n")
    publish(classroom, None)
    assert gradebook() == (FROZEN / "gradebook.csv").read_bytes()
