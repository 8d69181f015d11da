"""A class run that commit 7123d4d wrote, with checksums and a ledger, goes on in its folder."""

import zipfile
from pathlib import Path

import pytest

from grader.batch.options import last_run
from grader.batch.review.queue import BatchQueue
from grader.batch.run import grade_class
from grader.course.loader import load_course
from grader.grading.review import Decision

FROZEN = Path(__file__).with_name("class-run-7123d4d") / "class.zip"
KEPT = ("gradebook.csv", "review.csv", "changes.csv", "overrides.yaml")


@pytest.fixture
def out(tmp_path, monkeypatch):
    with zipfile.ZipFile(FROZEN) as archive:
        archive.extractall(tmp_path)
    monkeypatch.chdir(tmp_path)
    return tmp_path / "graded"


def test_grading_again_changes_no_grade(out, cli):
    before = [(out / name).read_bytes() for name in KEPT]
    assert "2 of 3 students graded" in cli("summarise", "graded").output
    options = "--course course --quiz week --out graded"
    assert cli("grade-class", "submissions", *options.split()).exit_code == 3
    assert [(out / name).read_bytes() for name in KEPT] == before


def test_marking_goes_on_where_it_stopped(out):
    def regrade():
        course, options = last_run(out)
        return grade_class(load_course(course), options)

    queue = BatchQueue(out, regrade)
    marked, waiting = queue.items("sums::why")
    assert (marked.decision.criteria, waiting.decision) == (("idea",), None)
    queue.save("sums::why", [waiting], Decision(score=1, typed_score=True))
    assert [record.score for record in regrade().grades.records] == [4, 1, 2]
