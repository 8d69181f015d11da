"""Two markers settle a class in a real browser, and the grades outlast a regrade and a restart."""

import re
from base64 import b64decode

from playwright.sync_api import expect

from tests.chromium import assert_usable, follow, says
from tests.formats import csv_rows
from tests.web.hosted.conftest import Hosted
from tests.web.hosted.databases import sqlite_only
from tests.web.hosted.marking import ESSAY, hand_in, with_essay

pytestmark = sqlite_only
PIXEL = b64decode(
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="
)
# What each essay says it deserves: the keys to press, and the points once `size` is worth 0.5.
DESERVES = {"1": 3, "2": 0.5, "12": 3.5, "0": 0}


def settled(page):
    page.wait_for_selector("#item[aria-busy=false]")
    return page.locator("#item").inner_text()


def test_from_the_essay_to_the_gradebook(host, new_page, sign_in):
    hosted = with_essay(host)

    def visit(id, role, path):
        page = new_page()
        page.on("dialog", lambda dialog: dialog.accept())
        sign_in(page, hosted, id, role)
        page.goto(hosted.classroom.url + path)
        return page

    wanted = {f"s{n}": keys for n, keys in enumerate([*DESERVES] * 2)}
    for id, keys in wanted.items():
        hand_in(hosted, id, f"{id} deserves {keys}.")

    student = visit("writer", "student", "/quiz/week")
    follow(student, "Start")
    student.locator(".essay textarea").fill("It deserves 2. So $x^2$ <b>grows</b>.")
    expect(student.locator(".reading msup")).to_be_visible()
    photo = {"name": "working.png", "mimeType": "image/png", "buffer": PIXEL}
    student.locator(".essay [type=file]").set_input_files(photo)
    expect(student.locator(".reading a[href*='/attachments/']")).to_be_visible()
    assert "<b>grows</b>" in student.locator(".reading").first.inner_text()
    assert_usable(student)
    student.get_by_role("button", name="Hand in").click()
    follow(student, "Yes, hand in")

    markers = [visit(id, "marker", "/class/week/marking") for id in ("m1", "m2")]
    for page in markers:
        follow(page, ESSAY, "link")
    settled(markers[0])
    assert_usable(markers[0])
    for page in (markers * 5)[:9]:
        page.keyboard.type(re.search(r"deserves (\d+)", settled(page))[1])
        if page.locator(".attachment img").count():
            page.get_by_text("Change the rubric's points").click()
            page.locator("[data-criterion=size]").fill("0.5")
            page.get_by_role("button", name="Change for everyone").click()
            expect(page.locator("#total")).to_have_text("0.5")
            expect(page.locator(".attachment img")).to_have_js_property("naturalWidth", 1)
        page.keyboard.press("Enter")
    assert "All settled" in settled(markers[0])

    follow(visit("boss", "instructor", "/class/week/marking"), "Release the marks")
    student.reload()
    student.get_by_text("Ask for a regrade of 1.1").click()
    student.get_by_label("What should be looked at again?").first.fill("See my photo.")
    assert_usable(student)
    follow(student, "Send the request")
    page = markers[1]
    page.goto(f"{hosted.classroom.url}/class/week/marking")
    follow(page, "Regrade requests", "link")
    assert "See my photo." in settled(page)
    page.keyboard.type("1cIt is there.")
    page.keyboard.press("Control+Enter")
    says(page, "All settled")
    student.reload()
    says(student, "Regraded to 3.5 of 4 points.")

    hosted.classroom.close()
    again = Hosted(hosted.root, None)
    book = again.client("boss", "instructor").get("/api/v1/gradebook.csv?quiz=week").data
    again.classroom.close()
    rows = csv_rows(book)
    intended = {id: 2 + DESERVES[keys] for id, keys in wanted.items()} | {"writer": 3.5}
    assert {row["student"]: float(row["score"]) for row in rows} == intended
