"""`grader enrol`."""

import os
import subprocess

import pytest

from grader.web.hosted.accounts import membership
from grader.web.hosted.accounts.people import person_with_id, revoke_all
from tests.formats import csv_rows
from tests.web.hosted.browsing import Browser
from tests.web.hosted.databases import sqlite_only

ROSTER = "id,name,email\ns1,Sample One,One@Example.edu\n-s2,=Sample Two,n/a\n"


@pytest.fixture
def hosted(host):
    return host(options={"url": "https://class.example.edu"})


@pytest.fixture
def out(tmp_path):
    return tmp_path / "links.csv"


@pytest.fixture
def enrol(hosted, database, cli, tmp_path, out):
    def run(roster, *options):
        (tmp_path / "roster.csv").write_text(roster, "utf-8")
        options += ("--course", hosted.root, *(("--database", database) if database else ()))
        return cli("enrol", tmp_path / "roster.csv", "--out", out, *options)

    return run


def rows(path):
    return csv_rows(path.read_bytes())


def test_links_and_tokens_work_and_a_second_run_changes_nothing(hosted, enrol, out):
    assert "not understood, and left out: -s2" in enrol(ROSTER, "--tokens").output
    written, (first, second) = out.read_bytes(), rows(out)
    assert list(first) == ["id", "name", "link", "token"] and second["name"] == "'=Sample Two"
    assert first["link"].startswith("https://class.example.edu/signin/link#")
    assert os.name == "nt" or out.stat().st_mode & 0o077 == 0
    assert "Added: 0. Enrolled already: 2." in enrol(ROSTER).output
    assert out.read_bytes() == written
    browser = Browser(hosted)
    reply = browser.get("/api/v1/me", headers={"Authorization": f"Bearer {second['token']}"})
    browser.use(first["link"])
    assert (browser.who(), reply.json["id"]) == ("s1", "-s2")
    assert hosted.person("s1").email == "one@example.edu"


def test_a_later_roster_keeps_links_roles_and_details(hosted, enrol, out):
    enrol(ROSTER)
    before = rows(out)
    enrol("id\nS1\nm1\n", "--role", "marker")
    with hosted.classroom.database.write() as db:
        revoke_all(db, person_with_id(db, "-s2"))
    enrol(ROSTER)
    after = rows(out)
    assert [row["id"] for row in after] == ["s1", "'-s2", "m1"]
    assert after[0] == before[0] and after[1]["link"] != before[1]["link"]
    assert hosted.person("s1").role == "marker"


@sqlite_only
def test_a_newer_roster_names_those_who_left(enrol):
    enrol("id\ns1\ns2\n")
    assert "Not on this roster" not in enrol("id\ns3\n").output
    assert "remove them under People: s2." in enrol("id\ns1\ns3\n").output


@sqlite_only
def test_someone_removed_comes_back_as_a_student(hosted, enrol):
    membership.set_active(hosted.classroom, hosted.person("s1", "marker"), False)
    assert "Brought back after being removed: s1." in enrol(ROSTER).output
    assert membership.list_people(hosted.classroom, show="student").total == 2


@sqlite_only
def test_a_refusal_changes_nothing(hosted, enrol, out):
    hosted.person("s1", "instructor")
    assert "no instructor" in enrol(ROSTER, "--role", "student").output
    assert "roster.csv:3" in enrol(f"id\ns3\n{'x' * 300}\n").output
    assert not out.exists()
    out.write_text("id,name,link\nmy,own,notes\n")
    assert enrol(ROSTER).exit_code == 2
    assert out.read_text() == "id,name,link\nmy,own,notes\n"
    assert membership.list_people(hosted.classroom).total == 1


@sqlite_only
def test_another_classs_links_are_not_replaced(host, enrol, cli, out, tmp_path):
    enrol(ROSTER)
    before = rows(out)
    result = cli("enrol", tmp_path / "roster.csv", "--out", out, "--course", host().root)
    assert "another class" in result.output and rows(out) == before


@sqlite_only
@pytest.mark.parametrize(
    "roster",
    [
        "Student,ID,SIS User ID,SIS Login ID,Section\n    Points Possible,,,,\n"
        '"One, Sample",11,s1,one@example.edu,A\n',
        "Class list\n\nFirst name;Last name;ID number;Email\nSample;One;s1;one@example.edu\n",
        "id\tE-mail\ns1\tSample One <one@example.edu>\n",
    ],
)
def test_platforms_rosters(hosted, enrol, out, roster):
    enrol(roster)
    assert [row["id"] for row in rows(out)] == ["s1"]
    assert hosted.person("s1").email == "one@example.edu"


@sqlite_only
@pytest.mark.parametrize("name", ["links.csv", "#1 [links].csv"])
def test_git_leaves_out_the_links(hosted, cli, tmp_path, name):
    (tmp_path / "roster.csv").write_text(ROSTER)
    (hosted.root / ".gitignore").write_text("notes.txt")
    for _ in range(2):
        cli("enrol", tmp_path / "roster.csv", "--out", hosted.root / name, "--course", hosted.root)
    subprocess.run(["git", "init", "-q"], cwd=hosted.root, check=True)
    subprocess.run(["git", "check-ignore", "-q", name], cwd=hosted.root, check=True)
    assert (hosted.root / ".gitignore").read_text().splitlines()[:-1] == ["notes.txt"]
