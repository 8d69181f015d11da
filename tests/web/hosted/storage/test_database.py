import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from grader.core.errors import GraderError
from grader.web.hosted.accounts.people import add_person, person_with_id
from grader.web.hosted.classroom import Classroom
from grader.web.hosted.storage.tables import metadata
from tests.web.hosted.calls import run_jobs


def test_the_migrations_give_the_schema(host):
    classroom = host().classroom.prepare()
    options = {"include_name": lambda name, *_: not (name or "").startswith("huey_")}
    with classroom.database.read() as db:
        assert compare_metadata(MigrationContext.configure(db, opts=options), metadata) == []


def test_a_failed_transaction_leaves_nothing(host):
    database = host().classroom.database
    with pytest.raises(KeyError), database.write() as db:
        add_person(db, "s1", "student")
        raise KeyError
    with database.read() as db:
        assert person_with_id(db, "s1") is None


def enrol(classroom, id):
    with classroom.database.write() as db:
        add_person(db, id, "student")


def test_a_job_runs_from_the_queue(host):
    hosted = host()
    hosted.classroom.queue.put(enrol, "s1")
    run_jobs(hosted.classroom.queue)
    assert hosted.client("s1").get("/api/v1/me").json == {"id": "s1", "name": "", "role": "student"}


@pytest.mark.parametrize("address", ["nonsense", "mysql://x/y", "sqlite://"])
def test_an_unusable_address_is_explained(tmp_path, address):
    with pytest.raises(GraderError, match="Give --database as"):
        Classroom(tmp_path, address)
