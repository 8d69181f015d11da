"""Journeys through the hosted pages in a real browser, under the content security policy."""

import re

from playwright.sync_api import expect

from tests.chromium import assert_usable, follow, says
from tests.web.hosted.calls import run_jobs
from tests.web.hosted.databases import sqlite_only
from tests.web.hosted.paging import SEVEN_AS_CODE, started

pytestmark = sqlite_only
SEVEN = "[data-exercise=seven]"


def start(page):
    follow(page, "Open Week one", "link")
    follow(page, "Start")
    return page.locator(f"{SEVEN} :is(input, textarea)")


def test_tries_by_keyboard_and_handing_in(host, page, sign_in):
    sign_in(page, host(tries=2))
    assert_usable(page)
    box = start(page)
    box.fill("6")
    box.press("Enter")
    expect(page.locator(f"{SEVEN} [data-check]")).to_be_focused()
    expect(page.locator(f"{SEVEN} .tries")).to_have_text("2 tries left")
    page.keyboard.press("Enter")
    says(page, "1 try left")
    page.keyboard.press("Enter")
    says(page, "That used no try")
    box.fill("7")
    box.press("Control+Enter")
    says(page, "Use your last try?")
    page.keyboard.press("Escape")
    says(page, "Not checked.")
    box.press("Control+Enter")
    page.get_by_role("button", name="Use my last try").press("Enter")
    says(page, "Score 2 of 4")
    expect(box).to_be_disabled()
    assert_usable(page)
    page.get_by_role("button", name="Hand in").press("Enter")
    says(page, "2 answers are still blank")
    follow(page, "Yes, hand in")
    says(page, "Your score: 2 of 4")
    assert_usable(page)


def test_answers_survive_a_lost_connection_and_another_device(host, page, sign_in):
    hosted = host()
    sign_in(page, hosted)
    box = start(page)
    page.context.set_offline(True)
    box.fill("7")
    page.locator("[data-field='add/next'] input").fill("12")
    says(page, "Not saved yet")
    other = started(hosted)
    other.check("8")
    page.context.set_offline(False)
    says(page, "2 tries left")
    page.get_by_role("button", name="Keep mine").click()
    says(page, "All changes saved")
    assert other.type({}).json["texts"] == {"add/next": "12", "add/twice": "", "seven/n": "7"}
    # A check must not spend a try on an answer that this page has not shown.
    other.type({"seven/n": "9"})
    page.locator(f"{SEVEN} [data-check]").click()
    says(page, "Look at it first")
    expect(box).to_have_value("9")
    expect(page.locator(f"{SEVEN} .tries")).to_have_text("2 tries left")


def test_the_servers_clock_closes_the_page(host, page, sign_in):
    hosted = host(time_limit="10 minutes")
    sign_in(page, hosted)
    box = start(page)
    expect(page.get_by_role("timer")).to_contain_text("Time left")
    hosted.clock.now += 599
    box.fill("7")
    says(page, "All changes saved")
    expect(page.get_by_role("timer")).to_contain_text("0:01")
    hosted.clock.now += 1
    says(page, "Time was up")
    says(page, "Your score: 2 of 4")


def test_a_change_that_came_too_late_is_shown(host, page, sign_in):
    hosted = host(time_limit="10 minutes")
    sign_in(page, hosted)
    box = start(page)
    box.fill("6")
    says(page, "All changes saved")
    hosted.clock.now += 601
    box.fill("7")
    says(page, "seven/n: 7")
    follow(page, "See my paper")
    says(page, "Your score: 0 of 4")


def test_typing_while_code_is_queued_uses_no_further_try(host, page, sign_in):
    hosted = host(SEVEN_AS_CODE)
    sign_in(page, hosted)
    editor = start(page)
    editor.fill("def f(x):\n    return 7 + x\n")
    page.locator(f"{SEVEN} [data-check]").click()
    says(page, "Running your code")
    with page.expect_response("**/save"):
        editor.fill("def f(x):\n    return 0\n")
    page.wait_for_event("response", lambda reply: reply.url.endswith("/check"))
    run_jobs(hosted.classroom.queue)
    expect(page.locator(f"{SEVEN} .changed .mark")).to_be_visible()
    expect(page.locator(f"{SEVEN} .tries")).to_have_text("2 tries left")


def test_an_instructor_watches_progress_and_gives_a_try(host, page, sign_in):
    hosted = host(tries=1)
    tab = started(hosted)
    sign_in(page, hosted, "i1", "instructor")
    follow(page, "Manage", "link")
    tab.check("7")
    says(page, "2 / 4")
    assert_usable(page)
    follow(page, "s1", "link")
    page.get_by_text("Give an extension").press("Enter")
    page.get_by_label("Extra tries").fill("1")
    page.get_by_label("Reason").first.fill("A slip")
    assert_usable(page)
    follow(page, "Give")
    assert tab.type({}).json["standing"]["exercises"]["seven"]["left"] == 1


def test_the_browser_keeps_practice_answers_and_sends_them_to_be_checked(host, page, sign_in):
    hosted = host(practice=True)
    sign_in(page, hosted)
    follow(page, "Practise", "link")
    box = page.locator("[data-field='add/next'] input")
    box.fill(str(int(re.search(r"Let a be (\d+)", page.inner_text("main"))[1]) + 1))
    page.reload()
    page.get_by_role("button", name="Check").click()
    expect(page.locator(".score")).to_have_text("1 of 2 points")
    page.get_by_role("button", name="Show the solution").click()
    says(page, "The worked solution.")
