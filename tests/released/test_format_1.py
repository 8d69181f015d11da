"""What release 0.1.0 stored opens whole, with the same numbers and marks."""

import json
import shutil
from pathlib import Path

import pytest

import grader
from tests.formats import csv_rows

FROZEN = Path(__file__).with_name("format-1")


@pytest.fixture
def stored(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(FROZEN, tmp_path / "stored"))
    return Path.cwd()


def read_json(path):
    return json.loads(path.read_text("utf-8"))


def scores(path):
    rows = csv_rows(path.read_bytes())
    names = ("student", "status", "score", "raw_score", "late_penalty", "submission")
    return [{name: row[name] for name in row if name in names or "::" in name} for row in rows]


def test_a_sheet_keeps_its_numbers():
    paper = grader.load_course(FROZEN / "course").draw("week", "sample-1")
    found = {variant.id: variant.fingerprint for variant in paper.variants}
    assert found == read_json(FROZEN / "handout" / "form.json")["fingerprints"]


@pytest.mark.parametrize("quiz", read_json(FROZEN / "bundled-fingerprints.json"))
def test_the_bundled_course_keeps_its_numbers(bundled, quiz):
    released = read_json(FROZEN / "bundled-fingerprints.json")[quiz]
    found = {variant.id: variant.fingerprint for variant in bundled.draw(quiz, "sample-1").variants}
    kept = found.keys() & released.keys()
    assert kept
    assert {id: found[id] for id in kept} == {id: released[id] for id in kept}


@pytest.mark.parametrize("student", ["sample-1", "sample-2", "sample-3"])
def test_a_submission_keeps_its_marks(student):
    course = grader.load_course(FROZEN / "course")
    result = grader.grade(course, FROZEN / "submissions" / student, trust_code=True)
    marks = {mark.name: (mark.status, mark.score) for mark in result.parts}
    for old in read_json(FROZEN / "graded" / "results" / f"{student}.json")["parts"]:
        if old.get("code") != "override":
            assert marks[f"{old['exercise']}::{old['part']}"] == (old["status"], old["score"])


def test_a_handout_validates_without_its_course(stored, cli):
    shutil.copy(stored / "submissions" / "sample-1" / "answers.yaml", stored / "handout")
    run = cli("validate", "handout")
    assert run.exit_code == 0
    assert "parabola" in run.output


def test_a_class_run_goes_on_in_its_folder(stored, cli):
    options = "--course course --quiz week --roster roster.csv --out graded --trust-code"
    assert cli("grade-class", "submissions", *options.split()).exit_code == 0
    assert scores(stored / "graded" / "gradebook.csv") == scores(FROZEN / "graded/gradebook.csv")
    for name in ("changes.csv", "overrides.yaml"):
        assert (stored / "graded" / name).read_bytes() == (FROZEN / "graded" / name).read_bytes()


def test_a_class_run_is_summarised(stored, cli):
    assert "3 of 4 students graded" in cli("summarise", "graded").output


@pytest.mark.parametrize("path", ["week/sample-1", "week.practice/sample-1+practice-2"])
def test_what_the_site_saved_is_marked(path):
    result = grader.grade(grader.load_course(FROZEN / "course"), FROZEN / "served" / path)
    assert not result.provisional
    assert [mark.typed for mark in result.parts if mark.part in ("number", "slope")] == [
        "12 m",
        "0.123",
    ]
