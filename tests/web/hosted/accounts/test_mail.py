"""Links by email, through a real mail server."""

import email
import email.policy
import socket

import pytest
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult

from grader.core.errors import GraderError
from grader.web.hosted.accounts.mail import send_links
from grader.web.hosted.accounts.membership import change_member
from grader.web.hosted.accounts.people import add_person
from tests.web.hosted.browsing import Browser, link_in
from tests.web.hosted.calls import run_jobs
from tests.web.hosted.databases import sqlite_only


class Inbox(list):
    refusing = False

    async def handle_DATA(self, server, session, envelope):
        if self.refusing:
            return "451 Later"
        message = email.message_from_bytes(envelope.content, policy=email.policy.default)
        self.append((envelope.rcpt_tos, message.get_content()))
        return "250 OK"


@pytest.fixture
def inbox(monkeypatch):
    def check(server, session, envelope, mechanism, given):
        return AuthResult(success=tuple(given) == (b"class", b"p@ss"), handled=False)

    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    monkeypatch.setenv("GRADER_SMTP_URL", f"smtp://class:p%40ss@127.0.0.1:{port}")
    monkeypatch.setenv("GRADER_MAIL_FROM", "Sample class <class@example.edu>")
    server = Controller(Inbox(), "127.0.0.1", port, authenticator=check, auth_require_tls=False)
    server.start()
    yield server.handler
    server.stop()


@pytest.fixture
def hosted(inbox, host):
    hosted = host(options={"url": "https://class.example.edu"})
    with hosted.classroom.database.write() as db:
        add_person(db, "s1", "student", email="one@example.edu")
    return hosted


def ask(hosted, address):
    reply = hosted.app.test_client().post(
        "/signin/mail", data={"email": address}, follow_redirects=True
    )
    run_jobs(hosted.classroom.queue)
    return reply.status_code, reply.text


def test_a_link_works_once_and_for_half_an_hour(hosted, inbox):
    assert ask(hosted, " One@Example.edu") == ask(hosted, "nobody@example.edu")
    ask(hosted, "one@example.edu")
    assert [to for to, _ in inbox] == [["one@example.edu"]] * 2
    first, second = (link_in(text) for _, text in inbox)
    assert first.startswith("https://class.example.edu/")
    browser = Browser(hosted)
    browser.use(first)
    assert browser.who() == "s1"
    assert Browser(hosted).use(first).status_code == 401
    hosted.clock.now += 1801
    assert Browser(hosted).use(second).status_code == 401


@sqlite_only
def test_a_mailbox_is_not_flooded_and_the_limit_tells_nothing(hosted, inbox):
    for address in ("one@example.edu", "nobody@example.edu"):
        assert [ask(hosted, address)[0] for _ in range(6)] == [200] * 5 + [429]
    send_links(hosted.classroom, "one@example.edu")
    assert len(inbox) == 5
    assert ask(hosted, "one@example.edu\nBcc: other@example.edu")[0] == 400


@sqlite_only
def test_a_refused_message_is_tried_again(hosted, inbox):
    inbox.refusing = True
    ask(hosted, "one@example.edu")
    queue = hosted.classroom.queue
    run_jobs(queue)
    assert queue.huey.scheduled_count() == 1
    for _ in range(5):
        with pytest.raises(OSError, match="Later"):
            send_links(hosted.classroom, "one@example.edu")
    inbox.refusing = False
    send_links(hosted.classroom, "one@example.edu")
    assert len(inbox) == 1


@sqlite_only
@pytest.mark.parametrize(
    ("url", "named"),
    [("localhost", "SMTP_URL"), ("smtp://localhost:x", "SMTP_URL"), ("smtp://localhost", "FROM")],
)
def test_a_wrong_setting_stops_the_server(host, monkeypatch, url, named):
    monkeypatch.setenv("GRADER_SMTP_URL", url)
    with pytest.raises(GraderError, match=named):
        host()


@sqlite_only
def test_correcting_an_address_ends_the_links_sent_to_it(hosted, inbox):
    ask(hosted, "one@example.edu")
    change_member(hosted.classroom, hosted.person("s1"), "student", "", "two@example.edu")
    assert Browser(hosted).use(link_in(inbox[0][1])).status_code == 401
