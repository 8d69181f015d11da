import pytest

from grader.web.hosted.attempts import staff
from grader.web.hosted.grades import reports
from grader.web.hosted.refusals import Refusal
from tests.web.hosted.calls import DUE, WEEK, check, save, started, state
from tests.web.hosted.databases import sqlite_only


def acting(hosted):
    """The arguments with which an instructor changes s1's quiz."""
    return hosted.classroom, hosted.person("t", "instructor"), hosted.person("s1"), "week", "Why"


def test_opening_and_closing_by_hand(host):
    hosted = host(opens=None)
    classroom, teacher = hosted.classroom, hosted.person("t", "instructor")
    staff.set_state(classroom, teacher, "WEEK", "open")
    client, extended = started(hosted), started(hosted, "s2")
    staff.grant(classroom, teacher, hosted.person("s2"), "week", "Ill", due=DUE)
    save(client, n="7")
    staff.set_state(classroom, teacher, "week", "closed")
    assert (check(client, n="1").status_code, state(client)["score"]) == (409, 2)
    assert check(extended, n="1").status_code == 200
    assert hosted.client("s3").post(f"{WEEK}/start").status_code == 409
    staff.set_state(classroom, teacher, "week", "open")
    assert check(client, n="1").status_code == 200
    staff.set_state(classroom, teacher, "week", None)
    assert client.get(WEEK).status_code == 404


@pytest.mark.parametrize(
    ("quiz", "granted", "seconds_left"),
    [
        ({"time_limit": "1 hour"}, {"extra_time": "150%"}, 1800),
        ({"time_limit": "1 hour"}, {"extra_time": "90 minutes"}, 1800),
        ({"due": "2030-03-01 13:00 UTC"}, {"due": "2 hours"}, 3600),
        ({"due": "2030-03-01 14:00 +01:00"}, {"due": "2030-03-01 16:00"}, 3600),
    ],
)
def test_more_time_opens_an_attempt_that_ran_out(host, quiz, granted, seconds_left):
    hosted = host(**quiz)
    client = started(hosted)
    hosted.clock.set("2030-03-01 14:00")
    assert state(client)["status"] == "ended"
    staff.grant(*acting(hosted), **granted)
    assert check(client, n="7").json["seconds_left"] == seconds_left


def test_an_extra_try_has_the_last_credit(host):
    hosted = host(tries=["100%", "50%"])
    client = started(hosted)
    for wrong in "12":
        check(client, n=wrong)
    client.post(f"{WEEK}/hand-in")
    staff.grant(*acting(hosted), extra_tries=1)
    staff.reopen(*acting(hosted))
    assert check(client, n="7").json["quiz_score"] == 1


def test_every_change_of_a_grade_is_logged(host):
    hosted = host(due=DUE, late="25%")
    client = started(hosted)
    hosted.clock.set("2030-03-02 13:00")
    check(client, n="7")
    staff.grant(*acting(hosted), due="1 day")
    staff.decide(*acting(hosted), score=3)
    staff.decide(*acting(hosted), excused=True)
    staff.decide(*acting(hosted))
    log = reports.grade_changes(hosted.classroom, "week", hosted.person("s1"))
    assert [(each.before, each.after, each.author, each.reason) for each in log[::-1]] == [
        (None, 1, "s1", "Checked answers."),
        (1, 2, "t", "Why (due: 1 day)"),
        (2, 3, "t", "Why"),
        (3, None, "t", "Why"),
        (None, 2, "t", "Why"),
    ]


def test_a_hand_mark_can_make_an_outdone_try_count(host):
    hosted = host()
    client = started(hosted)
    for wrong in "123":
        check(client, n=wrong)
    classroom, teacher, student, *_ = acting(hosted)
    second = reports.all_tries(classroom, student, "week").attempts[0].tries[1].made
    staff.mark_by_hand(classroom, teacher, second.key, "n", 1.5, "Close")
    lines = reports.all_tries(classroom, student, "week").attempts[0].tries
    assert ([line.counts for line in lines], state(client)["score"]) == ([False, True, False], 1.5)
    staff.mark_by_hand(classroom, teacher, second.key, "n", None, "Not close")
    assert state(client)["score"] == 0


@pytest.mark.parametrize(
    ("action", "given", "message"),
    [
        (staff.grant, {"due": "soon"}, "not a date"),
        (staff.grant, {"due": "2030-03-01"}, "before the quiz's own"),
        (staff.grant, {"extra_time": "10 minutes"}, "no time limit"),
        (staff.grant, {"extra_tries": -1}, "from 0"),
        (staff.decide, {"score": 4.5}, "from 0 to 4"),
        (staff.decide, {"score": float("nan")}, "from 0 to 4"),
        (staff.reopen, {}, "not handed in"),
    ],
)
@sqlite_only
def test_unusable_decisions(host, action, given, message):
    with pytest.raises(Refusal, match=message):
        action(*acting(host(due=DUE)), **given)


def test_progress_comes_in_pages(host):
    hosted = host()
    check(started(hosted, "b"), n="7")
    started(hosted, "C").post(f"{WEEK}/hand-in")
    hosted.person("a%")

    def lines(**options):
        found = reports.class_progress(hosted.classroom, "week", **options)
        return [(each.student.id, each.score, each.attempts, each.handed_in) for each in found]

    assert lines(limit=2) == [("a%", None, 0, False), ("b", 2, 1, False)]
    assert lines(after="b") == lines(search="sample c") == [("C", 0, 1, True)]
    assert lines(search="%") == lines(limit=1)
    assert reports.quiz_counts(hosted.classroom, "week") == reports.QuizCounts(3, 1, 1, 0)
