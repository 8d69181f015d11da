"""What instructors and markers see and do on the hosted pages."""

import io
import re
import zipfile
from base64 import b64decode

import pytest

from grader.web.hosted.routes import class_pages
from tests.web.hosted.databases import sqlite_only
from tests.web.hosted.paging import Tab, hand_in, started, text_of

pytestmark = sqlite_only
# The first person to be enrolled.
STUDENT = "/class/week/students/1"


def post(client, path, **form):
    return client.post(path, data=form, follow_redirects=True)


def test_opening_closing_and_hiding(host):
    hosted = host(opens=None)
    student, instructor = hosted.client("s1"), hosted.client("i1", "instructor")
    for state, seen in [("open", "Not started"), ("closed", "Closed"), ("hidden", "No quiz is")]:
        assert f"The quiz is {state}" in post(instructor, "/class/week/state", state=state).text
        assert seen in text_of(student.get("/"))


def test_progress_is_paged_and_searchable(host, monkeypatch):
    monkeypatch.setattr(class_pages, "PAGE_SIZE", 2)
    hosted = host()
    started(hosted).check("7")
    for id in ("s2", "s3"):
        hosted.person(id)
    marker = hosted.client("m1", "marker")
    first = marker.get("/class/week")
    assert "s1 Sample s1 In progress 2 / 4 s2 Sample s2 Not started – Next page" in text_of(first)
    assert "after=s2" in first.text
    for query in ("after=s2", "search=S3"):
        assert re.findall(r"Sample s\d", marker.get(f"/class/week?{query}").text) == ["Sample s3"]


def test_a_marker_reads_every_try_and_changes_nothing(host):
    hosted = host(reveal="marks")
    tab = started(hosted)
    for answer in ("<b>1</b>", "2", "7"):
        tab.type({"add/next": answer, "add/twice": str(len(answer) + int(answer == "7"))})
        tab.ask("check", exercise="add")
    marker = hosted.client("m1", "marker")
    page = marker.get(STUDENT).text
    first, *others = re.findall(r'href="([^"]*/tries/\d+)"', page)
    assert len(others) == 2
    assert "&lt;b&gt;1&lt;/b&gt;" in marker.get(first).text
    assert f"Model answer {hosted.right('s1')['next']}" in text_of(marker.get(f"{first}?keys"))
    assert "You wrote 7" in text_of(marker.get(f"{STUDENT}/paper/1"))
    assert "Reason" not in page
    for path in (f"{STUDENT}/grant", f"{STUDENT}/score", f"{STUDENT}/reopen", "/class/week/state"):
        assert marker.post(path).status_code == 403
    assert marker.get("/class/week/work.zip").status_code == 403


def test_an_allowance_reaches_the_open_page_and_the_form_keeps_it(host):
    hosted = host(time_limit="10 minutes", due="2030-03-05 23:59 Europe/Berlin")
    tab, instructor = started(hosted), hosted.client("i1", "instructor")
    form = {"due": "2 days", "extra_time": "25%", "extra_tries": "1", "reason": "Was ill"}
    page = post(instructor, f"{STUDENT}/grant", **form)
    standing = tab.type({}).json["standing"]
    assert (standing["seconds_left"], standing["exercises"]["add"]["left"]) == (750, 4)
    assert "4 tries of each exercise · 12 minutes 30 seconds" in text_of(tab.client.get("/"))
    kept = dict(re.findall(r'name="(due|extra_\w+)" value="([^"]*)"', page.text))
    assert kept == {
        "due": "2030-03-07 23:59+01:00",
        "extra_time": "2.5 minutes",
        "extra_tries": "1",
    }
    later = {"due": "2030-03-08 23:59+01:00", "extra_tries": "", "reason": "Still ill"}
    page = post(instructor, f"{STUDENT}/grant", **kept | later)
    assert "2030-03-08 22:59 UTC, extended" in text_of(page)
    standing = tab.type({}).json["standing"]
    assert (standing["seconds_left"], standing["exercises"]["add"]["left"]) == (750, 3)


@pytest.mark.parametrize(
    ("action", "form", "message"),
    [
        ("grant", {"extra_tries": "two"}, "whole number"),
        ("grant", {"due": "soon"}, "soon"),
        ("grant", {}, "Nothing was changed"),
        ("score", {"score": "most"}, "from 0 to 4"),
        ("score", {"score": "5"}, "from 0 to 4"),
        ("reopen", {}, "has not handed in"),
    ],
)
def test_a_refused_change_says_why(host, action, form, message):
    hosted = host()
    started(hosted)
    reply = post(hosted.client("i1", "instructor"), f"{STUDENT}/{action}", reason="Why", **form)
    assert reply.status_code in (400, 409)
    assert message in re.search(r'role="alert">(.*)', reply.text)[1]


def test_reopening_and_setting_a_score_are_logged(host):
    hosted = host()
    tab, instructor = started(hosted), hosted.client("i1", "instructor")
    hand_in(tab)
    post(instructor, f"{STUDENT}/reopen", reason="A slip")
    assert Tab(tab.client).check("7").status_code == 200
    post(instructor, f"{STUDENT}/score", score="3,5", reason="An <i>oral</i> exam")
    log = text_of(instructor.get("/log?student=S1"))
    assert "An <i>oral</i> exam By i1, 2030-03-01 12:00 UTC 2 → 3.5" in log
    assert "Nobody has that id" in instructor.get("/log?student=s9").text
    assert "Your score: 3.5 of 4" in text_of(hand_in(tab))


def test_a_trial_touches_no_record(host):
    hosted = host(opens=None)
    tab = started(hosted, "i1", "instructor")
    assert "2 of 2" in tab.check("7").json["score"]
    assert "0 in progress" in text_of(tab.client.get("/class/week"))
    assert "There are no changes" in tab.client.get("/log").text
    assert "Let a be" not in post(tab.client, "/quiz/week/discard").text


def test_publishing_shows_whose_marks_change_before_it_applies(host):
    hosted = host()
    tab, instructor = started(hosted), hosted.client("i1", "instructor")
    tab.check("7")
    hosted.edit("exercises/seven.yaml", "'7'", "'8'")
    preview = instructor.get("/publish")
    assert "1 score would go down" in text_of(preview)
    assert "2 of 4" in text_of(tab.client.get("/"))
    version = re.search(r'name="version" value="(\w+)"', preview.text)[1]
    assert "Nothing was published" in post(instructor, "/publish", version="older").text
    assert "The edit is published" in post(instructor, "/publish", version=version).text
    assert "0 of 4" in text_of(tab.client.get("/"))
    hosted.edit("exercises/seven.yaml", "number", "numbre")
    assert "does not load" in instructor.get("/publish").text


def test_downloads(host):
    hosted = host()
    started(hosted).check("7")
    instructor, path = hosted.client("i1", "instructor"), "/class/week/downloads"
    export = b"Student,ID,SIS User ID,SIS Login ID,Section,Week one (12)\n"
    export += b'    Points Possible,,,,,4\n"One, Sample",5,s1,s1,A,\n'
    filled = post(instructor, path, export=(io.BytesIO(export), "grades.csv")).text
    content = b64decode(re.search(r'text/csv;base64,([^"]*)', filled)[1])
    assert content.strip().endswith(b",2.00")
    assert post(instructor, path, export=(io.BytesIO(b"\xff\0"), "a.csv")).status_code == 400
    work = zipfile.ZipFile(io.BytesIO(instructor.get("/class/week/work.zip").data))
    assert any("s1" in name for name in work.namelist())
