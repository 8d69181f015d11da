"""`init` publishes no key that counts, and overwrites nobody's edit."""

import pytest
import yaml

import grader
from grader.authoring.practice_copy import practice_copy

REFERENCE = '''"""SECRET in a docstring."""
from math import floor, sqrt
from .more import hidden, shared

SCALE = {}
SCALE["x"] = 3
ANSWER = "SECRET"


def scaled(x):
    return SCALE["x"] * floor(shared(x))


# SECRET in a comment.
def exam_key(x):
    return hidden(sqrt(x))
'''
FILES = {
    "reference/main.py": REFERENCE,
    "reference/more.py": "def shared(x):\n    return x\ndef hidden(x):\n    return 1  # SECRET\n",
    "exercises/both.yaml": "title: SECRET\nparts: {p: {type: number, answer: 77}}",
    "exercises/hard.yaml": "title: SECRET\nparts: {p: {type: number, answer: exam_key(4)}}",
    "exercises/draft.yaml": "title: SECRET\nparts: {p: {type: number, answer: 78}}",
    "exercises/a.svg": '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>',
    "exercises/b.svg": "SECRET",
    "exercises/open.quiz.yaml": "reveal: solution\nexercises: [{pick: 2, from: [ex, both]}]",
    "exercises/graded.quiz.yaml": "title: SECRET\nexercises: [both, hard]",
    "exercises/mistakes.yaml": {
        "kept": {"replace": "scaled", "with": "x", "feedback": "Scale it."},
        "gone": {"replace": "exam_key", "with": "x", "feedback": "SECRET"},
    },
}
EXERCISE = "figures: [{alt: A, image: a.svg}]\nparts: {p: {type: number, answer: scaled(5)}}"


def test_a_practice_course_has_only_what_its_quizzes_need(cli, make_course, tmp_path):
    source, out = make_course(EXERCISE, FILES).root, tmp_path / "practice"
    run = cli("init", out, "--practice", "--course", source)
    assert "count: graded." in run.output and "use too: both." in run.output
    texts = [path.read_bytes() for path in out.rglob("*") if path.is_file()]
    assert not [text for text in texts if b"SECRET" in text]
    assert cli("check", "--course", out, "--strict").exit_code == 0
    course = grader.load_course(out)
    assert (course.exercise_ids, [known.code for known in course.mistakes]) == (["ex"], ["kept"])
    assert grader.grade(course, out / "examples/sample-perfect").parts[0].typed == "15"


def test_a_quiz_that_does_not_count_can_be_included(cli, make_course, tmp_path):
    source = make_course(EXERCISE, FILES | {"exercises/open.quiz.yaml": "exercises: [ex]"}).root
    command = ("init", tmp_path / "practice", "--practice", "--course", source)
    run = cli(*command)
    assert (run.exit_code, "--include" in run.output, command[1].exists()) == (2, True, False)
    assert cli(*command, "--include", "open").exit_code == 0
    assert grader.load_course(command[1]).quiz_names == ["open"]


def test_the_bundled_practice_course(cli, tmp_path):
    assert cli("init", tmp_path, "--practice").exit_code == 0
    course = grader.load_course(tmp_path)
    assert course.quiz_names == ["functions"]
    assert not {"softmax", "nudge_slope", "sigmoid_slope"} & course.reference.functions.keys()
    assert cli("check", "--course", tmp_path, "--strict", "--variants", 1).exit_code == 0


@pytest.mark.parametrize("name", [".gitlab-ci.yml", "student-template/README.md"])
def test_ci_only_keeps_an_edited_file(cli, make_course, name):
    root = make_course(EXERCISE, FILES).root
    assert cli("init", root, "--ci-only").exit_code == 0
    (root / name).write_text("mine")
    foreign = root / ".grader/nudge_grader-9-py3-none-any.whl"
    foreign.write_text("mine")
    (root / ".github/workflows/grader.yml").unlink()
    run = cli("init", root, "--ci-only")
    assert (root / name).read_text() == foreign.read_text() == "mine"
    assert name.rpartition("/")[2] in run.output and foreign.name in run.output
    assert yaml.safe_load((root / ".github/workflows/grader.yml").read_bytes())["jobs"]
    template = root / "student-template"
    assert (template / (template / ".grader/install.txt").read_text().strip()).is_file()


def test_a_practice_copy_has_the_data(make_course):
    part = {"type": "code", "function": "f", "cases": [[]], "data": ["images", "LABELS"]}
    data = {"exercises/images/a.txt": "a", "exercises/LABELS": "b"}
    course = make_course({"parts": {"p": part}}, {"reference/r.py": "def f(): return 1", **data})
    assert data.keys() <= practice_copy(course, []).files.keys()
