"""The report and the term's pages on a phone, under the content security policy."""

from playwright.sync_api import expect

from tests.chromium import assert_usable, follow
from tests.web.hosted.calls import TERM, WEEK, check, started
from tests.web.hosted.databases import sqlite_only

pytestmark = sqlite_only


def test_finding_and_sorting_students(host, page, sign_in):
    hosted = host(TERM, category="homework")
    for at in range(20):
        hosted.person(f"s{at}")
    for id, answer in (("s9", "7"), ("Zoë", "6")):
        check(client := started(hosted, id), n=answer)
        client.post(f"{WEEK}/hand-in")
    sign_in(page, hosted, "t", "instructor")
    follow(page, "Gradebook", "link")
    assert_usable(page)
    follow(page, "s9", "link")
    assert_usable(page)
    page.goto(f"{hosted.classroom.url}/class/week/report")
    students = page.locator("#students")
    ids = students.locator("td:first-child")
    expect(students.get_by_role("status")).to_have_text("1–15 of 21")
    assert_usable(page)
    for first in ("Zoë", "s9"):
        students.get_by_role("button", name="Of 4").click()
        expect(ids.first).to_have_text(first)
    students.get_by_role("button", name="Next").click()
    expect(ids).to_have_count(6)
    students.get_by_role("searchbox").fill("ZOE sample")
    expect(ids).to_have_text(["Zoë"])
