"""Links, sessions and a person's own API tokens."""

import re
from concurrent.futures import ThreadPoolExecutor

import pytest

from grader.web.hosted.accounts.links import first_instructor_link, personal_link, token_in
from grader.web.hosted.accounts.sessions import cookie_name
from tests.web.hosted.browsing import Browser, link_in, signed_in
from tests.web.hosted.databases import sqlite_only


def test_a_link_works_on_several_devices_and_signing_out_ends_one(host):
    hosted = host()
    link = personal_link(hosted.classroom, hosted.person("s1"))
    laptop, phone, name = Browser(hosted), Browser(hosted), cookie_name(hosted.app)
    assert laptop.get(link).status_code == 200 and laptop.who() is None
    laptop.use(link)
    phone.use(f" {token_in(link)} ")
    copied = laptop.client.get_cookie(name).value
    laptop.post("/signout")
    laptop.client.set_cookie(name, copied)
    assert (laptop.who(), phone.who()) == (None, "s1")
    laptop.use(link)
    laptop.post("/account/sign-out-elsewhere")
    assert (laptop.who(), phone.who()) == ("s1", None)
    hosted.clock.now += 31 * 24 * 3600
    assert laptop.who() is None


@sqlite_only
def test_no_token_is_stored_or_logged(host, caplog):
    caplog.set_level("DEBUG", "grader")
    hosted = host()
    browser, link = Browser(hosted), personal_link(hosted.classroom, hosted.person("s1"))
    browser.use(link)
    secrets = [token_in(link), token_in(first_instructor_link(hosted.classroom))]
    secrets += [hosted.token("s1"), browser.client.get_cookie(cookie_name(hosted.app)).value]
    stored = b"".join(path.read_bytes() for path in hosted.classroom.folder.glob("*.db*"))
    assert b"Sample s1" in stored
    assert not [token for token in secrets if token.encode() in stored or token in caplog.text]


@sqlite_only
@pytest.mark.parametrize(
    ("wanted", "reached"),
    [
        ("/account?a=1", "/account?a=1"),
        ("//example.com", "/"),
        ("/\\example.com", "/"),
        ("/\t/example.com", "/"),
        ("https://example.com", "/"),
    ],
)
def test_signing_in_returns_to_a_page_of_this_site(host, wanted, reached):
    hosted = host()
    browser = Browser(hosted)
    browser.get("/signin", query_string={"next": wanted})
    assert browser.use(personal_link(hosted.classroom, hosted.person("s1"))).location == reached


def test_the_first_instructor(host):
    hosted = host()
    hosted.person("s1")
    links = [first_instructor_link(hosted.classroom) for _ in range(4)]
    assert Browser(hosted).post("/signin/instructor", link="ng0", id="t").status_code == 401
    assert Browser(hosted).post("/signin/instructor", link=links[0], id="S1").status_code == 409
    assert Browser(hosted).post("/signin/instructor", link=links[0], id=" ").status_code == 400

    def claim(link):
        return Browser(hosted).post("/signin/instructor", link=link, id=link[-8:])

    replies = sorted(ThreadPoolExecutor().map(claim, links), key=lambda reply: reply.status_code)
    assert [reply.status_code for reply in replies] == [200, 401, 401, 401]
    later = Browser(hosted)
    later.use(link_in(replies[0].text))
    assert later.get("/people").status_code == 200
    assert first_instructor_link(hosted.classroom) is None


def test_own_api_tokens(host):
    hosted = host()
    mine, other = signed_in(hosted, "s1"), signed_in(hosted, "s2")
    shown = mine.post("/account/tokens", label="<b>laptop").text
    token, revoke = re.search(r"ng\w{48}", shown)[0], re.search(r"/account/\S+/revoke", shown)[0]
    assert "<b>" not in shown and token not in mine.get("/account").text
    script = hosted.app.test_client()
    script.environ_base["HTTP_AUTHORIZATION"] = f"Bearer {token}"
    assert other.post(revoke).status_code == 404
    assert script.get("/api/v1/me").json["id"] == "s1"
    assert script.post("/account/tokens").status_code == script.get("/people").status_code == 403
    mine.post(revoke)
    assert script.get("/api/v1/me").status_code == 401
