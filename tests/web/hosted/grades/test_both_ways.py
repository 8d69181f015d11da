"""One term, hosted and from downloads, ends with the same file for the LMS."""

import io
import re
from base64 import b64decode

from grader.web.hosted.attempts import staff
from grader.web.hosted.course.publishing import publish
from tests.web.hosted.calls import DUE
from tests.web.hosted.databases import sqlite_only

QUIZ = {"exercises": ["add", "seven"], "opens": "2020-01-01 09:00 UTC", "due": DUE}
COURSE = {
    "course.yaml": "grading: {homework: {weight: 40%, drop: 1}, exam: {weight: 60%}}",
    "exercises/extra.quiz.yaml": QUIZ | {"category": "homework"},
    "exercises/exam.quiz.yaml": QUIZ | {"category": "exam", "time_limit": "30 minutes"},
    "exercises/seven.yaml": {"parts": {"n": {"type": "number", "answer": "8", "points": 2}}},
}
EARLY, LATE = "2030-03-01 12:00", "2030-03-02 18:00"
# When each student answered each quiz, and the exercises that they did, all rightly.
WORK = {
    "keen": {"week": (EARLY, "add seven"), "extra": (EARLY, "add"), "exam": (EARLY, "add seven")},
    "late": {"week": (LATE, "seven"), "exam": (EARLY, "add")},
    "extended": {"week": (LATE, "add seven"), "exam": (EARLY, "seven")},
    "excused": {"extra": (EARLY, "seven")},
    "absent": {},
}
OVERRIDES = {
    "week": {"extended": {"due": "1 day", "reason": "Agreed"}},
    "extra": {},
    "exam": {"excused": {"excused": True, "reason": "Ill"}},
}
PERCENTS = {"keen": 100, "late": 40, "extended": 70, "excused": 50, "absent": 0}
EXPORT = "Student,ID,SIS User ID,Section,Term grade (9)\n    Points Possible,,,,100\n" + "".join(
    f"Sample {id},{number},{id},A,\n" for number, id in enumerate(WORK)
)


def answers(hosted, id, quiz):
    paper = hosted.classroom.courses.current().course.draw(quiz, id)
    a = int(paper.variants[0].params["a"])
    right = {"add": {"next": str(a + 1), "twice": str(2 * a)}, "seven": {"n": "7"}}
    return {exercise: right[exercise] for exercise in WORK[id][quiz][1].split()}


def from_the_site(hosted):
    room, teacher = hosted.classroom, hosted.person("t", "instructor")
    staff.grant(room, teacher, hosted.person("extended"), "week", "Agreed", due="1 day")
    staff.decide(room, teacher, hosted.person("excused"), "exam", "Ill", excused=True)
    hosted.person("absent")
    done = sorted((when, id, quiz) for id in WORK for quiz, (when, _) in WORK[id].items())
    for when, id, quiz in done:
        hosted.clock.set(when)
        client, address = hosted.client(id), f"/api/v1/quizzes/{quiz}"
        client.post(f"{address}/start")
        client.post(f"{address}/check", json={"answers": answers(hosted, id, quiz)})
    hosted.edit("exercises/seven.yaml", "'8'", "'7'")
    publish(room, teacher, reason="The key was wrong", despite_audit=True)
    hosted.clock.set("2030-04-01")
    form = {"export": (io.BytesIO(EXPORT.encode()), "export.csv")}
    page = hosted.client("t").post("/gradebook/upload", data=form).text
    return b64decode(re.search(r'text/csv;base64,([^"]*)', page)[1])


def from_downloads(hosted, cli, folder):
    course, out = ("--course", hosted.root), folder({"export.csv": EXPORT})
    for quiz, overrides in OVERRIDES.items():
        times = {id: work[quiz][0] for id, work in WORK.items() if quiz in work}
        sheets = {
            f"{id}.yaml": {"quiz": quiz, "answers": answers(hosted, id, quiz)} for id in times
        }
        roster = "id,submitted\n" + "".join(f"{id},{times.get(id, '')}\n" for id in WORK)
        own = folder({"roster.csv": roster, "overrides.yaml": {"students": overrides}})
        options = ("--roster", own / "roster.csv", "--overrides", own / "overrides.yaml", "-j", 1)
        cli("grade-class", folder(sheets), "--quiz", quiz, *course, *options, "--out", out / quiz)
    folders = (out / quiz for quiz in OVERRIDES)
    cli("gradebook", *folders, *course, "--roster", out / "export.csv", "--out", out / "term.csv")
    return (out / "term-canvas.csv").read_bytes()


@sqlite_only
def test_a_term_gives_the_same_grades_both_ways(host, cli, folder):
    hosted = host(COURSE, due=DUE, late={"per_day": "25%", "cutoff": "2 days"}, category="homework")
    upload = from_the_site(hosted)
    rows = [line.split(",") for line in upload.decode().splitlines()[2:]]
    assert {row[2]: float(row[-1]) for row in rows} == PERCENTS
    assert from_downloads(hosted, cli, folder) == upload
