"""What students see and do on the hosted pages."""

import pytest

from tests.web.hosted.calls import run_jobs
from tests.web.hosted.databases import sqlite_only
from tests.web.hosted.paging import SEVEN_AS_CODE, Tab, hand_in, started, text_of

pytestmark = sqlite_only


def test_no_question_shows_before_start_and_the_time_limit_does(host):
    late = {"due": "2030-03-05 12:00 UTC", "late": {"penalty": "1 point", "per_day": "10%"}}
    client = host(time_limit="90 minutes", tries=["100%", "50%"], **late).client("s1")
    before = text_of(client.get("/quiz/week"))
    assert "You have 1 hour 30 minutes from when you press Start" in before
    assert "2 tries of each exercise, worth 100%, 50%" in before
    assert "A late try loses 1 point and 10% a day." in before
    assert "Let a be" not in before
    assert "Let a be" in client.post("/quiz/week/start", follow_redirects=True).text


def test_a_hidden_quiz_is_in_no_reply(host):
    hosted = host(opens=None, practice=True)
    client = hosted.client("s1")
    assert "Week one" not in client.get("/").text
    for path in ("", "/practice/1"):
        reply = client.get(f"/quiz/week{path}", headers={"Accept": "text/html"})
        assert (reply.status_code, reply.mimetype) == (404, "text/html")
    for path in ("start", "save", "read", "check", "hand-in", "practice/1/keys"):
        assert client.post(f"/quiz/week/{path}", json={}).status_code == 404
    assert hosted.client("m1", "marker").get("/class/week").status_code == 404


@pytest.mark.parametrize(
    ("reveal", "marks", "keys"),
    [
        ("nothing", False, False),
        ("marks", True, False),
        ("feedback", True, False),
        ("solution", True, True),
    ],
)
def test_replies_stay_within_reveal(host, reveal, marks, keys):
    hosted = host(reveal=reveal)
    tab, key = started(hosted), hosted.right("s1")["twice"]
    replies = [tab.page, tab.type({"add/next": "5", "seven/n": "7"})]
    replies += [tab.ask("check", exercise="add", waiting=each) for each in (False, True)]
    replies.append(Tab(tab.client).page)
    assert replies[2].status_code == replies[3].status_code == (200 if marks else 409)
    assert not any(
        "worked solution" in each.text or "Model answer" in each.text for each in replies
    )
    after = text_of(hand_in(tab))
    assert "You wrote 5" in after
    assert ("Your score: 2 of 4" in after) == marks
    assert ("2 of 4" in text_of(tab.client.get("/"))) == marks
    assert (f"Model answer {key}" in after) == ("worked solution" in after) == keys


def test_a_tab_does_not_overwrite_what_it_has_not_seen(host):
    first = started(host())
    second = Tab(first.client)
    first.type({"seven/n": "1"})
    reply = second.type({"seven/n": "2", "add/next": "3"}).json
    assert reply["conflicts"] == ["seven/n"]
    assert reply["texts"] == {"seven/n": "1", "add/next": "3", "add/twice": ""}
    assert second.type({"seven/n": "2"}).json["texts"]["seven/n"] == "2"


@pytest.mark.parametrize(
    ("tries", "elsewhere", "checked"),
    [
        (2, {}, True),
        (2, {"seven/n": "1"}, True),
        (1, {}, False),
        (2, {"add/next": "1"}, False),
        (2, {"add/twice": "1"}, False),
    ],
)
def test_a_save_checks_only_what_the_page_shows_and_never_a_last_try(
    host, tries, elsewhere, checked
):
    tab = started(host(tries=tries))
    Tab(tab.client).type(elsewhere)
    changes = [{"name": "add/next", "text": "3", "was": [""]}]
    texts = {"add/next": "3", "add/twice": ""}
    reply = tab.ask("save", changes=changes, exercise="add", texts=texts).json
    assert reply["texts"]["add/next"] == elsewhere.get("add/next", "3")
    assert ("report" in reply, reply["standing"]["exercises"]["add"]["made"]) == (checked, checked)


def test_pages_of_an_earlier_attempt_leave_a_retake_alone(host):
    old = started(host(retakes=2))
    old.check("7")
    hand_in(old)
    assert "Start a retake" in old.client.post("/quiz/week/start", follow_redirects=True).text
    old.client.post("/quiz/week/start", data={"after": 1})
    assert old.type({"seven/n": "8"}).status_code == 409
    assert old.ask("check", exercise="seven").status_code == 409
    hand_in(old)
    new = Tab(old.client)
    assert (new.setup["place"]["attempt"], new.setup["texts"]["seven/n"]) == (2, "")
    hand_in(new)
    after = old.client.post("/quiz/week/start", data={"after": 1}, follow_redirects=True)
    assert "Attempt 1 (counts)" in text_of(after)
    assert "1 retake left" in text_of(after)


def test_the_best_try_is_named_and_shown_afterwards(host):
    tab = started(host(tries=["100%", "50%", "25%"]))
    tab.check("1")
    tab.check("7")
    standing = tab.check("2").json["standing"]
    assert standing["score"] == "1 of 4"
    assert standing["exercises"]["seven"] == {"made": 3, "left": 0, "credit": "25", "counts": "1"}
    after = text_of(hand_in(tab))
    assert "Try 2, worth 50% 1 / 2" in after
    assert "You wrote 7" in after


def test_a_reload_keeps_the_marks_and_says_which_are_out_of_date(host):
    tab = started(host())
    tab.check("1")
    tab.type({"seven/n": "2"})
    setup = Tab(tab.client).setup
    assert (list(setup["reports"]), setup["edited"]) == (["seven"], ["seven/n"])


def test_waiting_for_code_does_not_try_what_was_typed_since(host):
    hosted = host(SEVEN_AS_CODE)
    tab = started(hosted)
    [file] = (name for name in tab.setup["texts"] if name.endswith(".py"))
    tab.type({file: "def f(x):\n    return 7 + x\n"})
    assert tab.ask("check", exercise="seven").status_code == 202
    tab.type({file: "def f(x):\n    return 0\n"})
    assert tab.ask("check", exercise="seven", waiting=True).status_code == 202
    run_jobs(hosted.classroom.queue)
    reply = tab.ask("check", exercise="seven", waiting=True).json
    assert (reply["standing"]["exercises"]["seven"]["left"], reply["edited"]) == (2, [file])


def test_an_exercise_that_is_broken_for_a_student_leaves_the_others(host):
    broken = {"prompt": "{{ 1 / 0 }}", "parts": {"n": {"type": "number", "answer": "7"}}}
    hosted = host({"exercises/seven.yaml": broken})
    tab = started(hosted)
    assert "has a fault and cannot be shown" in tab.page.text
    tab.type({f"add/{part}": text for part, text in hosted.right("s1").items()})
    assert "2 of 2 points" in tab.ask("check", exercise="add").json["score"]
    assert hand_in(tab).status_code == 200


@pytest.mark.parametrize(
    ("what", "body"),
    [
        ("save", {"changes": [{"name": "seven/x", "text": "1"}]}),
        ("save", {"changes": "all"}),
        ("read", {"texts": {"x": "1"}}),
        ("read", {"texts": {"seven/n": "1" * 30_000}}),
        ("check", {"exercise": "eight"}),
    ],
)
def test_a_bad_request_gets_a_message(host, what, body):
    reply = started(host()).ask(what, **body)
    assert reply.status_code in (400, 413)
    assert reply.json["error"]


def test_practice_is_marked_but_not_recorded(host):
    hosted = host(practice=True)
    client = hosted.client("s1")
    assert "/quiz/week/practice/1" in client.get("/").text
    tab = Tab(client, "/quiz/week/practice/1")
    # Everyone has the same answer to "seven", so practising it would give it away.
    assert list(tab.setup["texts"]) == ["add/next", "add/twice"]
    assert tab.ask("keys", exercise="seven").status_code == 400
    assert "0 of 2" in tab.ask("check", exercise="add", texts={"add/next": "1"}).json["score"]
    assert "worked solution" in tab.ask("keys", exercise="add").json["solution"]
    assert "Not started" in client.get("/").text


def test_there_is_no_practice_unless_the_quiz_allows_it(host):
    client = host().client("s1")
    assert "practice" not in client.get("/").text
    assert client.get("/quiz/week/practice/1").status_code == 404


def test_the_late_notice_has_the_whole_policy(host):
    late = {"per_day": "10%", "grace": "15 minutes", "max_penalty": "50%"}
    page = host(due="2030-03-02 12:00 UTC", late=late).client("s1").get("/quiz/week")
    assert "loses 10% a day, up to 50%. There is no cost within 15 minutes of" in text_of(page)
