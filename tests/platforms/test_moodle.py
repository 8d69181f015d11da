"""Classes that a real Moodle wrote, from the download to the upload."""

import shutil
from datetime import datetime, timedelta, timezone
from pathlib import Path

import pytest
from dateutil import parser

from grader.platforms.known import read_roster
from tests.formats import csv_rows

FILES = Path(__file__).parent / "moodle"


class Assignment:
    def __init__(self, cli, home):
        self.cli, self.home, self.out = cli, home, home / "out"
        self.course = shutil.copytree(FILES / "course", home / "course")

    def grade(self, name, download="folders.zip", edit=("", "")):
        worksheet = self.home / "worksheet.csv"
        text = (FILES / name / "worksheet.csv").read_text(encoding="utf-8")
        worksheet.write_text(text.replace(*edit), encoding="utf-8")
        quiz = ["--course", self.course, "--quiz", "sums", "--out", self.out, "--jobs", 1]
        return self.cli("grade-class", FILES / name / download, *quiz, "--roster", worksheet)

    def edit(self, name, old, new):
        path = self.course / "exercises" / name
        path.write_text(path.read_text().replace(old, new))

    def table(self, name="moodle.csv"):
        return csv_rows((self.out / name).read_bytes())

    def grades(self):
        return {int(row["Identifier"].split()[1]): row["Grade"] for row in self.table()}


@pytest.fixture
def assignment(cli, tmp_path):
    return Assignment(cli, tmp_path)


@pytest.mark.parametrize("download", ["folders.zip", "flat.zip"])
def test_lateness_extensions_and_awkward_names(assignment, download):
    assert assignment.grade("plain", download).exit_code == 0
    full = dict.fromkeys([1, 5, 8, 10, 12, 15, 16], "100.00")
    wrong = {2: "0.00", 3: "33.33", 4: "66.67", 6: "66.67", 7: "33.33", 13: "0.00"}
    # Late by a day and an hour, and by 45 seconds.
    late = {11: "80.00", 14: "90.00"}
    assert assignment.grades() == full | wrong | late | {9: ""}


@pytest.mark.parametrize(
    ("due", "grades"),
    [
        # As if the worksheet's clock were six hours ahead of the quiz's, and then behind it.
        ("2026-12-01 11:00", {1: "", 11: "80.00", 14: "90.00"}),
        ("2026-12-01 23:00", {1: "100.00", 11: "", 14: ""}),
        # No time zone explains three days.
        ("2026-11-28 17:00", {1: "70.00", 11: "50.00", 14: "60.00"}),
    ],
)
def test_lateness_that_a_time_zone_could_explain_waits(assignment, due, grades):
    assignment.edit("sums.quiz.yaml", "2026-12-01 17:00", due)
    assignment.grade("plain")
    assert assignment.grades().items() >= grades.items()


def test_a_draft_waits(assignment):
    done = assignment.grade("drafts")
    assert (done.exit_code, assignment.grades()) == (3, {17: "10.00", 18: ""})
    assert "draft" in done.output


def test_a_submission_that_was_not_downloaded_waits(assignment):
    done = assignment.grade("plain", edit=("No submission", "Submitted for grading"))
    assert (done.exit_code, assignment.grades()[9]) == (3, "")
    assert "not in the download" in done.output


@pytest.mark.parametrize("download", ["folders.zip", "flat.zip"])
def test_a_group_shares_its_mark(assignment, download):
    # The groups handed in 33 days and 14 hours late.
    assignment.edit("sums.quiz.yaml", "10%", "0.5%")
    assert assignment.grade("team", download).exit_code == 0
    assert assignment.grades() == {21: "8.30", 23: "8.30", 22: "1.63"}


def test_a_scale_stops_the_run(assignment):
    done = assignment.grade("scale")
    assert (done.exit_code, assignment.out.exists()) == (2, False)
    assert "scale (Not yet competent, Competent)" in done.output


def test_a_scale_can_be_marked_without_an_upload(assignment):
    assert assignment.grade("scale", edit=(",Grade,", ",Unused,")).exit_code == 0
    assert [row["score"] for row in assignment.table("gradebook.csv")] == ["3", "0"]
    assert not (assignment.out / "moodle.csv").exists()


def test_blind_work_is_marked_with_the_numbers_of_its_sheet(assignment):
    assert assignment.grade("blind").exit_code == 0
    assert assignment.grades() == {19: "10.00", 20: "0.00"}
    assert "example.org" not in (assignment.out / "gradebook.csv").read_text()


def test_id_numbers_name_the_students(assignment):
    assert assignment.grade("idnumber").exit_code == 0
    assert assignment.grades() == {28: "10.00", 29: "0.00"}
    assert [row["student"] for row in assignment.table("gradebook.csv")] == ["001", "002"]


@pytest.mark.parametrize(
    "edit",
    [
        (',10.00,Yes,"Tuesday, 1 December 2026, 4:00 PM",-,\n"P', ',,Yes,-,-,\n"P'),
        ('"Participant 29"', 'Total\n"Participant 29"'),
        ("Identifier,", "Sums, December\n\nIDENTIFIER ,"),
    ],
)
def test_a_worksheet_that_was_worked_on(assignment, edit):
    assert assignment.grade("idnumber", edit=edit).exit_code == 0
    assert [row["Grade"] for row in assignment.table()] == ["10.00", "0.00"]


def test_a_regrade_is_dated_so_that_moodle_takes_it(assignment):
    def taken():
        """The rows that Moodle would not skip as stale, had it saved their grades just now."""
        saved = datetime.now(timezone.utc) - timedelta(minutes=5)
        times = {row["Identifier"]: row["Last modified (grade)"] for row in assignment.table()}
        ours = {id: parser.parse(time) for id, time in times.items() if time.endswith("UTC")}
        return sorted(int(id.split()[1]) for id, time in ours.items() if time > saved)

    done = assignment.grade("plain")
    assert "replace the grades that Moodle has for Sample Regraded." in done.output
    assert taken() == []
    assignment.edit("add.yaml", "points: 2", "points: 3")
    assignment.grade("plain")
    assert taken() == [3, 4, 6, 7]
    assert "Feedback comments" not in assignment.table()[0]
    regraded = assignment.table()
    assignment.grade("plain")
    assert assignment.table() == regraded


@pytest.mark.parametrize(
    ("status", "due", "submitted", "extension"),
    [
        ("Submitted for grading - 2 mins 5 secs late -  - ", "", "1 May 2027, 17:02:05", ""),
        ("Submitted - Extension granted until: 8 May 2027", "", "1 May 2027, 17:02", "8 May 2027"),
        ("Submitted for grading -  - ", "9 May 2027", "1 May 2027, 17:02", "9 May 2027"),
    ],
)
def test_a_students_own_times(folder, status, due, submitted, extension):
    header = "Identifier,Status,Grade,Due date,Last modified (submission)"
    text = f'{header}\nParticipant 1,{status},,{due},"1 May 2027, 17:02"'
    (student,) = read_roster(folder({"w.csv": text}) / "w.csv").students
    assert (student.submitted, student.extension) == (submitted, extension)
