"""The instructor's pages for people."""

import html
import re
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest

from grader.web.hosted.accounts import membership
from grader.web.hosted.accounts.people import add_person
from grader.web.hosted.refusals import Conflict
from tests.web.hosted.browsing import Browser, link_in, signed_in


@pytest.mark.parametrize("action", ["revoke", "remove"])
def test_revoking_or_removing_ends_every_way_in(host, action):
    hosted = host()
    teacher, student = signed_in(hosted, "t", "instructor"), Browser(hosted)
    link = link_in(teacher.post("/people", id="s1", role="student").text)
    student.use(link)
    script, page = hosted.client("s1"), f"/people/{hosted.person('s1').key}"
    assert student.who() == "s1"
    teacher.post(f"{page}/{action}")
    teacher.post(f"{page}/restore")
    assert student.who() is None
    assert student.use(link).status_code == script.get("/api/v1/me").status_code == 401
    student.use(link_in(teacher.post(f"{page}/link").text))
    assert student.who() == "s1"


def test_a_new_role_applies_at_once(host):
    hosted = host()
    first, second = signed_in(hosted, "t1", "instructor"), signed_in(hosted, "t2", "instructor")
    first.post("/people/2", role="marker")
    assert second.get("/people").status_code == 403


def test_the_last_instructor_stays(host):
    hosted = host()
    teacher = signed_in(hosted, "t", "instructor")
    assert teacher.post("/people/1/remove").status_code == 409
    assert teacher.post("/people/1", role="student").status_code == 409
    assert link_in(teacher.post("/people/1/revoke").text)
    assert teacher.get("/people").status_code == 200


def test_instructors_who_all_leave_at_once_leave_one(host):
    hosted = host()

    def leave(person):
        with suppress(Conflict):
            membership.set_active(hosted.classroom, person, False)

    list(ThreadPoolExecutor(6).map(leave, [hosted.person(f"t{n}", "instructor") for n in range(6)]))
    assert membership.list_people(hosted.classroom, show="instructor").total == 1


def test_bad_details_are_refused(host):
    teacher = signed_in(host(), "t", "instructor")
    for form, status in [
        ({"id": " T "}, 409),
        ({"id": ""}, 400),
        ({"id": "a\0"}, 400),
        ({"name": "x" * 201}, 400),
        ({"email": "a@example.edu, b@example.edu"}, 400),
        ({"role": "owner"}, 400),
    ]:
        assert (
            teacher.post("/people", **{"id": "s", "role": "student", **form}).status_code == status
        )
    assert teacher.get("/people?search=%00").status_code == 400
    assert teacher.get(f"/people/{10**30}").status_code == 404


def test_searching_and_paging(host):
    hosted = host()
    teacher = signed_in(hosted, "t", "instructor")
    with hosted.classroom.database.write() as db:
        add_person(db, "e_1", "marker", "Émile <i>Sample", "Emile@Example.edu")
        for number in range(150):
            add_person(db, f"s{number:03}", "student")

    def ids(path):
        text = teacher.get(path).text
        assert "<i>" not in text
        more = re.search(r'href="([^"]+)">Next page', text)
        found = re.findall(r'<a href="/people/\d+">(.*?)<', text)
        return found + (ids(html.unescape(more[1])) if more else [])

    assert ids("/people?show=student") == [f"s{number:03}" for number in range(150)]
    for search in ("émile", "SAMPLE, Émile", "emile@example", "_"):
        assert ids(f"/people?search={search}") == ["e_1"]
    assert ids("/people?show=removed") == []
