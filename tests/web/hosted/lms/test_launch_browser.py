"""A launch in a real browser, inside another site's frame and in a window of its own."""

import threading

import pytest
from flask import render_template_string
from playwright.sync_api import expect
from werkzeug.serving import make_server

from tests.web.hosted.routes.test_pages_browser import assert_usable

POSTING = """<form method=post action="{{ form.launch_url }}" target="{{ target }}">
<input name=state value="{{ form.state }}"><input name=id_token value="{{ form.id_token }}"></form>
<iframe name=tool height=500></iframe><script>document.forms[0].submit()</script>"""


@pytest.mark.parametrize("database", [None])
def test_a_launch_needs_no_cookie_in_its_frame(link, browser):
    linked = link()
    lms = linked.lms
    lms.enrol("4", "s1")
    linked.bind()
    server = make_server("127.0.0.1", 0, linked.hosted.app, threaded=True)
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    # Another site than the LMS's, so that the frame is sent no cookie.
    linked.classroom.url = url = f"http://localhost:{server.port}"

    def launch(target, own_login=False):
        client = linked.hosted.app.test_client()
        form = lms.launch_form(client, "4")
        if own_login:
            cookie = client.get_cookie("lms-login")
            context.add_cookies([{"name": cookie.key, "value": cookie.value, "url": url}])
        lms.fault = lambda _: render_template_string(POSTING, form=form, target=target)
        page.goto(lms.url, wait_until="commit")

    try:
        with browser.new_context(viewport={"width": 390, "height": 800}) as context:
            page = context.new_page()
            launch("tool")
            with context.expect_page() as opened:
                page.frame_locator("iframe").get_by_text("Continue as Sample s1").click()
            opened.value.wait_for_url(f"{url}/quiz/week")
            opened.value.close()
            # A launch that began in another browser waits for a click.
            launch("_self")
            page.wait_for_url(f"{url}/lti/launch")
            assert_usable(page)
            expect(page.get_by_text("Continue as Sample s1")).to_be_visible()
            launch("_self", own_login=True)
            page.wait_for_url(f"{url}/quiz/week")
    finally:
        server.shutdown()
