"""Signing in and managing people in a real browser, under the content security policy."""

import threading

import pytest
from axe_playwright_python.sync_playwright import Axe
from werkzeug.serving import make_server

from grader.web.hosted.accounts.links import first_instructor_link


@pytest.mark.parametrize("database", [None])
def test_from_the_first_link_to_a_students_token_on_a_phone(host, page):
    hosted, requests, errors = host(), [], []

    def site(environ, start_response):
        requests.append(f"{environ['RAW_URI']} {environ.get('HTTP_REFERER')}")
        return hosted.app(environ, start_response)

    def press(name):
        """Checks the page, and then leaves it by keyboard."""
        page.wait_for_load_state()
        assert Axe().run(page).response["violations"] == []
        assert page.evaluate("document.documentElement.scrollWidth") <= 390
        with page.expect_navigation():
            page.get_by_role("button", name=name).press("Enter")

    server = make_server("127.0.0.1", 0, site, threaded=True)
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    url = hosted.classroom.url = f"http://127.0.0.1:{server.port}"
    page.set_viewport_size({"width": 390, "height": 800})
    page.on("console", lambda said: "Security Policy" in said.text and errors.append(said.text))
    try:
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
    finally:
        server.shutdown()
    assert errors == []
    assert link.partition("#")[2][:20] not in "".join(requests)
