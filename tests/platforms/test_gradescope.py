"""The autograder, in a copy of Gradescope's folders."""

import json
import os
import shutil
import subprocess
import zipfile
from glob import glob
from pathlib import Path

import pytest

import grader
from grader.platforms.gradescope import run as gradescope_run
from grader.render.handout import handout_files
from tests.programs import required

USER = {"sid": "007", "email": "sample-1@example.edu", "name": "Sample One"}
DUE = "2027-03-05T09:00:00.000000-08:00"


def hand_in(root, files, users=(USER,), time=DUE):
    shutil.rmtree(root / "submission", ignore_errors=True)
    (root / "submission").mkdir()
    for name, text in files.items():
        (root / "submission" / name).parent.mkdir(exist_ok=True)
        (root / "submission" / name).write_text(text)
    metadata = {"id": 1, "created_at": time, "assignment": {"due_date": DUE}, "users": users}
    (root / "submission_metadata.json").write_text(json.dumps(metadata))


@pytest.fixture
def autograde(small_course, tmp_path):
    shutil.copytree(small_course, tmp_path / "source" / "course")

    def run(files, quiz="sums", id="any", **metadata):
        hand_in(tmp_path, files, **metadata)
        status = gradescope_run.main(str(tmp_path), quiz, id)
        results = json.loads((tmp_path / "results" / "results.json").read_text())
        assert status == ("autograder failed" in results["output"])
        return results

    return run


@pytest.mark.parametrize(
    ("written", "users", "id", "student", "provisional"),
    [
        ("007", [USER], "any", "007", False),
        ("Sample-1", [USER], "any", "sample-1", False),
        ("", [USER], "any", "007", False),
        ("", [USER | {"sid": None}], "any", "sample-1@example.edu", False),
        ("", [USER], "username", "sample-1", False),
        ("sample-1", [USER], "sid", "007", True),
        ("sample-2", [USER], "any", "007", True),
        ("sample-2", [USER, {"email": "sample-2@example.edu"}], "any", "sample-2", False),
        ("sample-2", [], "any", "sample-2", False),
    ],
)
def test_the_platform_names_the_student(autograde, sheet, written, users, id, student, provisional):
    extra = autograde({"answers.yaml": sheet(written)}, id=id, users=users)["extra_data"]
    assert (extra["student"], extra["provisional"]) == (student, provisional)


def test_a_notebook_alone_is_a_submission(autograde, small_course):
    course = grader.load_course(small_course)
    key = handout_files(course, course.draw("sums", "007"), "ipynb", True)["quiz.ipynb"]
    assert autograde({"hw.ipynb": key.decode()})["score"] == 3.5


def test_a_part_under_review_has_no_score_and_says_so(autograde, sheet):
    results = autograde({"my work/answers.yaml": sheet(why="<b>since</b>")})
    assert (results["score"], results["output_format"]) == (2.5, "text")
    assert "provisional" in results["output"]
    assert [test.get("score") for test in results["tests"]] == [1, 1.5, None]
    assert results["tests"][2]["name"] == "add::why (NEEDS REVIEW)"


@pytest.mark.parametrize("files", [{}, {"scan.pdf": "%PDF"}, {"answers.yaml": "nothing: here"}])
def test_unreadable_work_is_told_why(autograde, files):
    results = autograde(files)
    assert results["output"].startswith("NOT MARKED: the submission cannot be read.\n")
    assert "answers" in results["output"]
    assert "score" not in results


def test_work_that_is_all_under_review_has_no_score(autograde, sheet):
    results = autograde({"answers.yaml": sheet("007")}, users=[{"email": "sample-1@example.edu"}])
    assert "score" not in results


@pytest.mark.parametrize(("sid", "score"), [("007", 0), (None, None)])
def test_a_guessed_id_gives_no_wrong_mark(autograde, tmp_path, sid, score):
    (tmp_path / "source/course/exercises/own.yaml").write_text(
        "params: {n: {min: 1, max: 1000, step: 1}}\nparts: {x: {type: number, answer: n}}\n"
    )
    files = {"answers.yaml": "answers:\n  own:\n    x: 5000\n"}
    assert autograde(files, "own", users=[USER | {"sid": sid}]).get("score") == score


@pytest.mark.parametrize(("time", "held"), [(DUE, False), ("2027-03-07T10:00:00-08:00", True)])
def test_an_unknown_extension_is_never_a_penalty(autograde, sheet, time, held):
    results = autograde({"answers.yaml": sheet()}, "sums-late", time=time)
    assert (results["score"], results["extra_data"]["provisional"]) == (3.5, held)
    assert (results["tests"][-1]["name"] == "Lateness (NEEDS REVIEW)") == held


def test_a_fault_of_ours_gives_no_score(autograde, sheet, tmp_path):
    (tmp_path / "source/course/exercises/add.yaml").write_text("parts: {secret: 1}")
    results = autograde({"answers.yaml": sheet()})
    assert "score" not in results
    assert "secret" not in json.dumps(results)


@pytest.mark.parametrize(
    ("quiz", "visibility", "feedback", "key"),
    [
        ("sums-nothing", "hidden", False, False),
        ("sums-marks", "visible", False, False),
        ("sums", "visible", True, False),
        ("sums-solution", "visible", True, True),
    ],
)
def test_reveal_is_honoured(autograde, sheet, quiz, visibility, feedback, key):
    results = autograde({"answers.yaml": sheet(twice="77")}, quiz)
    test = results["tests"][1]
    assert (results["score"], test["visibility"]) == (2, visibility)
    assert ("not the right" in test["output"], "10" in test["output"]) == (feedback, key)
    assert ("2 / 3.5" in results["output"]) == (visibility == "visible")


@pytest.mark.parametrize(
    ("time", "own_due", "score"),
    [
        (DUE, DUE, 3.5),
        ("2027-03-05T09:00:01.000000-08:00", DUE, 3.15),
        ("2027-03-07T10:00:00.000000-08:00", DUE, 2.45),
        ("2027-03-07T10:00:00.000000-08:00", "2027-03-07T09:00:00.000000-08:00", 3.15),
    ],
)
def test_lateness_goes_by_the_platforms_times(autograde, sheet, time, own_due, score):
    users = [USER | {"assignment": {"due_date": own_due}}]
    results = autograde({"answers.yaml": sheet()}, "sums-late", users=users, time=time)
    assert results["score"] == score
    assert ("late" in results["output"]) == (score < 3.5)


def test_a_file_that_the_zip_would_lack_stops_the_export(make_course, cli, tmp_path):
    code = "def n(): return int(open(__file__.replace('reference/data.py', 'n')).read())"
    exercise = {"parts": {"x": {"type": "number", "answer": "n()"}}}
    course = make_course(exercise, {"reference/data.py": code, "n": "3"})
    done = cli("export", "gradescope", "ex", "--course", course.root, "--out", tmp_path / "a.zip")
    assert (done.exit_code, (tmp_path / "a.zip").exists()) == (2, False)
    assert "the zip would lack" in done.output


def python_310():
    """pyenv's shim is on PATH even when it refuses to run, so each candidate is tried."""
    pyenv = Path(os.environ.get("PYENV_ROOT", Path.home() / ".pyenv"))
    for folder in [*glob(f"{pyenv}/versions/3.10*/bin"), *os.get_exec_path()]:  # noqa: PTH207
        path = shutil.which("python3.10", path=folder)
        if path and subprocess.run([path, "-V"], capture_output=True).returncode == 0:
            return path
    return None


def test_the_zips_scripts_work_on_python_310_without_landlock(bundled, cli, tmp_path):
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin/python3").symlink_to(Path(required("Python 3.10", python_310())).resolve())
    environment = os.environ | {
        "PATH": f"{tmp_path / 'bin'}:{os.environ['PATH']}",
        "GRADER_SANDBOX": "no-landlock",
        # pip reads "0" as: do not compile.
        "PIP_COMPILE": "0",
    }
    root, course = tmp_path / "autograder", ("--course", bundled.root)
    for quiz in ("activations", "activations-code"):
        cli("export", "gradescope", quiz, *course, "--out", tmp_path / "a.zip")
        with zipfile.ZipFile(tmp_path / "a.zip") as archive:
            archive.extractall(root / "source")
            (root / "run_autograder").write_bytes(archive.read("run_autograder"))
            (root / "run_autograder").chmod(archive.getinfo("run_autograder").external_attr >> 16)
        if not (root / "venv").exists():
            subprocess.run(["bash", root / "source/setup.sh"], env=environment, check=True)
        hand_in(root, {})
        options = ("--student=007", "--key", "--format=md")
        cli("render", quiz, *course, *options, "--out", root / "submission")
        subprocess.run([root / "run_autograder"], env=environment, cwd=root, check=True)
        results = json.loads((root / "results/results.json").read_text())
        # Without Landlock, only root can confine code, and Gradescope runs as root.
        if quiz == "activations" or os.geteuid() == 0:
            worth = sum(variant.plan.points for variant in bundled.draw(quiz, "007").variants)
            assert results["score"] == worth, results
        else:
            assert results["extra_data"]["provisional"]
    assert (root / "venv/lib/python3.10").is_dir()
