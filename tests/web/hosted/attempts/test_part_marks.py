"""Changing one part's mark from the page of a try."""

from sqlalchemy import insert

from grader.web.hosted.grades import reports
from grader.web.hosted.storage.tables.review import review_items
from tests.web.hosted.calls import check, started, state
from tests.web.hosted.databases import sqlite_only

pytestmark = sqlite_only
FORM = {"part": "n", "score": "1.5", "reason": "Close"}


def tried(hosted):
    check(client := started(hosted), n="8")
    person = hosted.person("s1")
    (line,) = reports.all_tries(hosted.classroom, person, "week").attempts[0].tries
    return client, line.made.key, f"/class/week/students/{person.key}/tries/{line.made.key}"


def test_an_instructor_changes_a_mark_and_takes_it_back(host):
    client, _, path = tried(hosted := host())
    teacher = hosted.client("t", "instructor")
    assert hosted.client("m", "marker").post(path, data=FORM).status_code == 403
    for typed, status, score in [("1.5", 303, 1.5), ("3", 400, 1.5), ("", 303, 0)]:
        assert teacher.post(path, data=FORM | {"score": typed}).status_code == status
        assert state(client)["score"] == score


def test_a_markers_decision_is_changed_only_under_marking(host):
    client, key, path = tried(hosted := host())
    row = {"person": hosted.person("s1").key, "quiz": "week", "made": key, "part": "seven::n"}
    with hosted.classroom.database.write() as db:
        db.execute(insert(review_items).values(**row, same="", max_score=2, decision="{}"))
    reply = hosted.client("t", "instructor").post(path, data=FORM)
    assert (reply.status_code, state(client)["score"]) == (409, 0)
    assert "Change it there" in reply.text and 'value="Close"' in reply.text
