"""Signing in and managing people in a real browser, under the content security policy."""

from grader.web.hosted.accounts.links import first_instructor_link
from tests.chromium import PHONE, assert_usable, follow
from tests.servers import listening
from tests.web.hosted.databases import sqlite_only


@sqlite_only
def test_from_the_first_link_to_a_students_token_on_a_phone(host, page, until_the_end):
    hosted, requests = host(), []

    def site(environ, start_response):
        requests.append(f"{environ['RAW_URI']} {environ.get('HTTP_REFERER')}")
        return hosted.app(environ, start_response)

    def press(name):
        """Checks the page, and then leaves it by keyboard."""
        page.wait_for_load_state()
        assert_usable(page)
        follow(page, name)

    url = hosted.classroom.url = until_the_end(listening(site))
    page.set_viewport_size(PHONE)
    page.goto(first_instructor_link(hosted.classroom))
    press("Sign in as the instructor")
    page.goto(f"{url}/people")
    page.get_by_label("Id", exact=True).fill("sample-1")
    press("Add")
    link = page.inner_text(".secret")
    press("Sign out")
    # The right link is opened in the tab that refused a cut one.
    page.goto(link[:-5])
    press("Sign in")
    assert "incomplete" in page.get_by_role("alert").inner_text()
    page.goto(link)
    assert "#" not in page.evaluate("location.href")
    press("Sign in")
    page.goto(f"{url}/account")
    press("Make a token")
    assert "sample-1" in page.inner_text("main")
    press("Revoke")
    assert link.partition("#")[2][:20] not in "".join(requests)
