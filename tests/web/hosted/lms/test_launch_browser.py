"""A launch in a real browser, inside another site's frame and in a window of its own."""

from flask import render_template_string
from playwright.sync_api import expect

from tests.chromium import PHONE, assert_usable
from tests.servers import listening
from tests.web.hosted.databases import sqlite_only

POSTING = """<form method=post action="{{ form.launch_url }}" target="{{ target }}">
<input name=state value="{{ form.state }}"><input name=id_token value="{{ form.id_token }}"></form>
<iframe name=tool height=500></iframe><script>document.forms[0].submit()</script>"""


@sqlite_only
def test_a_launch_needs_no_cookie_in_its_frame(link, browser, until_the_end):
    linked = link()
    lms = linked.lms
    lms.enrol("4", "s1")
    linked.bind()
    address = until_the_end(listening(linked.hosted.app))
    # Another site than the LMS's, so that the frame is sent no cookie.
    linked.classroom.url = url = address.replace("127.0.0.1", "localhost")

    def launch(target, own_login=False):
        client = linked.hosted.app.test_client()
        form = lms.launch_form(client, "4")
        if own_login:
            cookie = client.get_cookie("lms-login")
            context.add_cookies([{"name": cookie.key, "value": cookie.value, "url": url}])
        lms.fault = lambda _: render_template_string(POSTING, form=form, target=target)
        page.goto(lms.url, wait_until="commit")

    with browser.new_context(viewport=PHONE) as context:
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
