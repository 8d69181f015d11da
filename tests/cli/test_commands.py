import json
from pathlib import Path

import pytest
import yaml

from tests.repository import ROOT

SAMPLES = ROOT / "examples" / "submissions"
SECRET = {
    "params": {"x": {"min": 1000, "max": 9999}},
    "prompt": "Multiply {{ x }} by 7919.",
    "parts": {"p": {"type": "number", "answer": "x * 7919"}},
    "solution": "The worked solution gives {{ p }}.",
}


def test_a_new_course_from_start_to_finish(cli, tmp_path, monkeypatch):
    assert cli("init", tmp_path / "demo").exit_code == 0
    monkeypatch.chdir(tmp_path / "demo" / "exercises")
    for flags, share in ((["--key"], 1), ([], 0)):
        out = tmp_path / f"out-{share}"
        cli("render", "activations", "--student", "007", "--out", out, "--format", "md", *flags)
        result = json.loads(cli("grade", out, "--json").stdout)
        assert (result["student"], result["score"]) == ("007", share * result["max_score"])
        assert yaml.safe_load((out / "answers.yaml").read_bytes())["student"] == "007"
    assert cli("grade", "../examples/sample-perfect", "--min-score", "100%").exit_code == 0
    assert cli("grade", "../examples/sample-mistakes", "--min-score", "100%").exit_code == 1
    assert "public-sample" not in Path("../course.yaml").read_text()
    assert cli("init", tmp_path / "demo").exit_code == 2


@pytest.mark.parametrize(
    ("sample", "score", "codes"),
    [
        ("perfect", 17, set()),
        (
            "slips",
            10.5,
            {"sigmoid-sign", "not-divided-by-nudge", "softmax-without-exp", "sign"},
        ),
        ("carried-error", 16.5, {"relu-absolute", "follow-through"}),
        ("unfinished", 6, {"unreadable", "too-few-digits"}),
    ],
)
def test_the_samples(cli, sample, score, codes):
    result = json.loads(cli("grade", SAMPLES / sample, "--course", ROOT, "--json").stdout)
    marks = [mark for part in result["parts"] for mark in part.get("cells", [part])]
    assert result["score"] == score
    assert {mark.get("code") for mark in marks if mark["status"] != "correct"} - {None} == codes


def sheet(answer):
    return f"quiz: ex\nstudent: s\nanswers:\n  ex:\n    p: {answer}\n"


@pytest.mark.parametrize(
    ("key", "text", "flags", "status"),
    [
        ("1", sheet(2), [], 0),
        ("1", sheet(2), ["--min-score", "0.5"], 1),
        ("1", sheet(1), ["--min-score", "100%"], 0),
        ("1", sheet(1), ["--min-score", "lots"], 2),
        ("1", sheet("1\n    p: 2"), [], 3),
        ("2^3", sheet(1), [], 2),
        ("1/0", sheet(1), ["--min-score", "1"], 3),
    ],
)
def test_exit_statuses(cli, make_course, folder, key, text, flags, status):
    course = make_course({"parts": {"p": {"type": "number", "answer": key}}})
    run = cli("grade", folder({"answers.yaml": text}), "--course", course.root, "--json", *flags)
    assert run.exit_code == status
    assert (run.stdout == "") == (status == 2)


@pytest.mark.parametrize("format", ["md", "html"])
def test_nothing_for_a_student_holds_a_key(cli, make_course, tmp_path, format):
    course = make_course(SECRET)
    key = str(course.draw("ex", "s").variants[0].params["x"] * 7919)
    for flags in ([], ["--key"]):
        out = tmp_path / f"out{len(flags)}"
        options = ("--student=s", f"--format={format}", *flags)
        cli("render", "ex", "--course", course.root, "--out", out, *options)
        everything = "".join(path.read_text("utf-8") for path in out.glob("[!.]*"))
        assert (key in everything, "worked solution gives" in everything) == (bool(flags),) * 2


def test_rendering_never_overwrites_answers(cli, make_course, tmp_path):
    root, out = make_course(SECRET).root, tmp_path / "out"
    command = ("render", "ex", "--course", root, "--student", "s", "--out", out, "--format", "md")
    assert cli(*command).exit_code == cli(*command).exit_code == 0
    blank = (out / "answers.yaml").read_text("utf-8")
    for work in (blank.replace(" p:", " p: 0"), blank.replace(" p:", " q: 5"), blank + "broken"):
        (out / "answers.yaml").write_text(work, "utf-8")
        assert cli(*command).exit_code == cli(*command, "--key").exit_code == 2
        assert (out / "answers.yaml").read_text("utf-8") == work


def test_validate_refuses_a_form_without_an_address(cli, folder):
    form = {
        "quiz": "ex",
        "student": "s",
        "fingerprints": {},
        "blanks": [{"address": [], "form": None}],
    }
    run = cli("validate", folder({"form.json": json.dumps(form), "answers.yaml": "answers:"}))
    assert (run.exit_code, "changed or damaged" in run.output) == (2, True)


def test_validate_reads_without_the_course(cli, make_course, tmp_path, monkeypatch):
    root, out = make_course(SECRET).root, tmp_path / "out"
    cli("render", "ex", "--course", root, "--student", "s", "--out", out, "--format", "md")
    blank = (out / "answers.yaml").read_text("utf-8")
    monkeypatch.chdir(out)
    for line, shown, status in (
        (" p: 1,5", "read as 1.5", 0),
        (" p: 1,500", "ambiguous", 1),
        (" pp: 1", "Did you mean 'p'?", 1),
    ):
        Path("answers.yaml").write_text(blank.replace(" p:", line), "utf-8")
        for flags in ([], ["--course", root]):
            run = cli("validate", "answers.yaml", *flags)
            assert (shown in run.output, run.exit_code) == (True, status)
            assert "correct" not in run.output


@pytest.mark.parametrize("command", [["grade"], ["grade", "--json"], ["validate"]])
def test_student_text_stays_text(cli, make_course, folder, command):
    typed = "\x1b]0;x\x07\x9b2J ##[error]x\n::error::x " + "word " * 17 + "::warning::x"
    data = {"quiz": "ex", "student": "\n::error::s", "answers": {"ex": {"p": typed, typed: 1}}}
    path = folder({"answers.yaml": json.dumps(data)})
    output = cli(*command, path, "--course", make_course(SECRET).root).output
    assert "error" in output
    assert not any(mark in output for mark in ("\x1b]", "\x07", "\x9b", "##["))
    assert not any(line.strip().startswith("::") for line in output.splitlines())


def test_json_is_all_that_is_printed(cli, make_course, folder):
    noisy = {"reference/f.py": "print('loading')\ndef f():\n    print('called')\n    return 1"}
    root = make_course("parts: {p: {type: number, answer: f()}}", noisy).root
    run = cli("grade", folder({"answers.yaml": sheet(1)}), "--course", root, "--json")
    assert json.loads(run.stdout)["score"] == 1


def test_a_file_names_its_quiz_or_exercise(cli, make_course, monkeypatch):
    monkeypatch.chdir(make_course(SECRET, {"exercises/w.1.quiz.yml": "exercises: [ex]"}).root)
    quiz = "exercises/w.1.quiz.yml"
    assert "1 exercise and 0 quizzes: 0 faults" in cli("check", "exercises/ex.yaml").output
    assert cli("render", quiz, "--student", "s", "--out", "work/s", "--key").exit_code == 0
    assert cli("grade", "work/s", "--quiz", quiz, "--min-score", "100%").exit_code == 0
    assert "1 graded" in cli("grade-class", "work", "--quiz", quiz, "--out", "marks").output


def test_the_sheet_is_enough_to_answer_from(cli, make_course, tmp_path, monkeypatch):
    exercise = {"parts": {"p": {"type": "order", "answer": ["one", "two"]}}}
    quiz = {"exercises": ["ex"], "intro": "Take $g = 10$.", "due": "2030-03-05 17:00 UTC"}
    root = make_course(exercise, {"exercises/q.quiz.yaml": quiz}).root
    cli("render", "q", "--course", root, "--student", "s", "--out", tmp_path / "out")
    monkeypatch.chdir(tmp_path / "out")
    sheet = Path("answers.yaml").read_text("utf-8")
    assert all(text in sheet for text in ("# Take g = 10.", "# Due 2030-03-05", "their labels"))
    assert "0 read, 1 blank" in cli("validate").output


def test_help_cuts_no_summary_short(cli):
    assert "..." not in cli("--help").output.partition("Commands:")[2]
