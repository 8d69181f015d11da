from datetime import timedelta, timezone
from fractions import Fraction

import pytest

from grader.core.errors import CourseError
from grader.course.deadline import elapsed, read_deadline
from grader.course.moments import read_moment

DUE = "2027-03-05 17:00 Europe/London"


@pytest.mark.parametrize(
    ("text", "utc"),
    [
        ("2027-03-05 17:00 America/New_York", "03-05 22:00:00"),
        ("2027-07-05 17:00 (America/New_York)", "07-05 21:00:00"),
        ("2027-03-05T17:00:00Z", "03-05 17:00:00"),
        ("2027-03-05T17:00-05:00", "03-05 22:00:00"),
        ("2027-03-05T17:00:00.5+0530", "03-05 11:30:00"),
        ("2027-03-05T17:00:00-05:00[America/New_York]", "03-05 22:00:00"),
        ("2027-03-05 17:00 UTC+2", "03-05 15:00:00"),
        ("2027/03/05 5pm utc", "03-05 17:00:00"),
        ("Friday 5th March 2027 at noon, Europe/Berlin", "03-05 11:00:00"),
        ("March 5, 2027 11:59 PM GMT", "03-05 23:59:59"),
        ("2027-03-05 midnight UTC", "03-05 23:59:59"),
        ("2027-03-05 00:00 UTC", "03-05 00:00:00"),
        ("25.03.2027 17:00 +01", "03-25 16:00:00"),
        ("2027-03-05 AoE", "03-06 11:59:59"),
        ("2027-03-05 europe/berlin", "03-05 22:59:59"),
    ],
)
def test_spellings_of_a_date(text, utc):
    assert f"{read_moment(text).astimezone(timezone.utc):%m-%d %H:%M:%S}" == utc


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ("due: 2027-03-05 17:00\nlate: 10%", ":2: due: '2027-03-05 17:00' has no time zone"),
        ("due: 2027-03-05\nlate: 10%", "no time zone"),
        ("due: 2027-03-05 17:00 EST", "Name the zone"),
        ("due: 2027-03-05 17:00 Europe/Londn", "Did you mean 'Europe/London'"),
        ("due: 03/05/2027 17:00 UTC", "more than one date"),
        ("due: March 5 17:00 UTC", "more than one date"),
        ("due: 2027-02-30 UTC", "not a date"),
        ("due: 2027-03-14 02:30 America/New_York", "clocks change"),
        ("due: 2027-11-07 01:30 America/New_York", "clocks change"),
        ("late: 10% per day", "needs a 'due'"),
        (f"due: {DUE}\nlate:\n  per_day: 10", ":4: late.per_day: Give a share"),
        (f"due: {DUE}\nlate: 10% per fortnight", ":3: late: Give a share"),
        (f"due: {DUE}\nlate: {{grace: 15}}", "with its unit"),
        (f"due: {DUE}\nlate: {{cutoff: 2027-03-01}}", "before the due date"),
    ],
)
def test_a_doubtful_deadline_is_a_load_error(make_course, settings, message):
    quiz = {"exercises/q.quiz.yaml": f"exercises: [ex]\n{settings}"}
    with pytest.raises(CourseError) as caught:
        make_course("parts: {a: {type: number, answer: 1}}", quiz).quiz("q")
    assert message in str(caught.value)


@pytest.mark.parametrize(
    ("late", "penalties"),
    [
        ("10% per day", [0, 2, 2, 4, 20]),
        ("1.5 points/day", [0, 1.5, 1.5, 3, 20]),
        ("{per_day: 0.1, grace: 15 minutes, max_penalty: 50%}", [0, 0, 2, 4, 10]),
        ("{per_hour: 1%, penalty: 1 point}", [0, 1.2, 5.8, 6, 20]),
        ("25%", [0, 5, 5, 5, 5]),
        ("{cutoff: 1d}", [0, 0, 0, 20, 20]),
        ("{per_day: 5%, cutoff: 2027-03-06}", [0, 1, 1, 2, 20]),
        ("not accepted", [0, 20, 20, 20, 20]),
    ],
)
def test_what_lateness_costs(make_course, late, penalties):
    quiz = {"exercises/q.quiz.yaml": f"exercises: [ex]\ndue: {DUE}\nlate: {late}"}
    settings = make_course("parts: {a: {type: number, answer: 1}}", quiz).quiz("q").settings
    deadline = read_deadline(settings.due, settings.late)
    spans = [timedelta(seconds=seconds) for seconds in (0, 1, 86400, 86401, 86400 * 30)]
    assert [float(deadline.penalty(span, Fraction(20))) for span in spans] == penalties


def test_lateness_is_real_time_across_a_clock_change():
    times = (read_moment(f"2027-03-{day} 17:00 America/New_York") for day in (13, 14))
    assert elapsed(*times) == timedelta(hours=23)
