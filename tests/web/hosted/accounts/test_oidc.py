"""OpenID Connect, against a real provider."""

import socket

import pytest
import requests

from grader.core.errors import GraderError
from grader.web.hosted.accounts import membership
from tests.web.hosted.browsing import Browser
from tests.web.hosted.databases import sqlite_only

pytestmark = [sqlite_only, pytest.mark.filterwarnings("ignore")]
VERIFIED = {"email": "One@example.edu", "email_verified": True}


@pytest.fixture(scope="module")
def issuer():
    from oidc_provider_mock import run_server_in_thread

    with pytest.MonkeyPatch.context() as patch:
        # The provider itself refuses plain HTTP without this.
        patch.setenv("AUTHLIB_INSECURE_TRANSPORT", "1")
        with run_server_in_thread(require_nonce=True) as server:
            yield f"http://localhost:{server.server_port}"


@pytest.fixture
def site(host, issuer, monkeypatch):
    def make(**settings):
        usual = {"ISSUER": issuer, "CLIENT_ID": "class", "CLIENT_SECRET": "secret"}
        for name, value in (usual | settings).items():
            monkeypatch.setenv(f"GRADER_OIDC_{name}", value)
        hosted = host(options={"url": "http://localhost"})
        for id, email in [("s1", "one"), ("s2", "shared"), ("s3", "shared"), ("s4", "gone")]:
            last = membership.add_member(
                hosted.classroom, id, "student", "", f"{email}@example.edu"
            )
        membership.set_active(hosted.classroom, last, False)
        return hosted

    return make


def way_back(browser, issuer, subject="u1", claims=VERIFIED, change=lambda url: url):
    requests.put(f"{issuer}/users/{subject}", json=claims).raise_for_status()
    there = change(browser.get("/signin/oidc").location)
    assert "code_challenge_method=S256" in there
    return requests.post(there, data={"sub": subject}, allow_redirects=False).headers["Location"]


@pytest.mark.parametrize(
    ("claim", "subject", "claims", "who"),
    [
        ("email", "u1", VERIFIED, "s1"),
        ("email", "u1", VERIFIED | {"email_verified": False}, None),
        ("email", "u1", VERIFIED | {"email_verified": "false"}, None),
        ("email", "u1", {"email": "one@example.edu"}, None),
        ("email", "s1", {"name": "s1", "preferred_username": "s1"}, None),
        ("email", "u1", VERIFIED | {"email": "shared@example.edu"}, None),
        ("email", "u1", VERIFIED | {"email": "gone@example.edu"}, None),
        ("sub", "S2", VERIFIED, "s2"),
        ("sub", "s4", {}, None),
        ("student_number", "u1", {"student_number": "s3"}, "s3"),
        ("student_number", "s1", VERIFIED, None),
    ],
)
def test_who_is_joined(site, issuer, claim, subject, claims, who):
    browser = Browser(site(CLAIM=claim))
    reply = browser.get(way_back(browser, issuer, subject, claims))
    assert (reply.status_code, browser.who()) == (303 if who else 403, who)


def test_an_answer_counts_once_and_only_in_the_browser_that_asked(site, issuer):
    hosted = site()
    asker, other = Browser(hosted), Browser(hosted)
    back = way_back(asker, issuer)
    assert [browser.get(back).status_code for browser in (other, asker, asker)] == [401, 303, 401]
    wrong_nonce = way_back(other, issuer, change=lambda url: url.replace("nonce=", "nonce=x"))
    for path in (wrong_nonce, "/signin/oidc/callback", "/signin/oidc/callback?error=access_denied"):
        assert other.get(path).status_code == 401
    assert other.who() is None


def test_a_provider_that_is_down(site):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        hosted = site(ISSUER=f"http://127.0.0.1:{closed.getsockname()[1]}")
        reply = Browser(hosted).get("/signin/oidc")
    assert reply.status_code == 503 and "provider cannot be reached" in reply.text


@pytest.mark.parametrize(
    "setting",
    [{"CLAIM": "preferred_username"}, {"CLIENT_SECRET": ""}, {"ISSUER": "http://id.example.edu"}],
)
def test_a_wrong_setting_stops_the_server(site, setting):
    with pytest.raises(GraderError, match=next(iter(setting))):
        site(**setting)
