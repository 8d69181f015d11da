import json
import subprocess
import sys
from importlib.machinery import SourceFileLoader
from importlib.util import find_spec
from xml.etree import ElementTree

import pytest

EXERCISE = """
    parts:
      right: {type: number, answer: 1}
      wrong: {type: number, answer: 2, mistakes: [{answer: 3, feedback: Too many., credit: 0.5}]}
      blank: {type: number, answer: 3}
      broken: {type: number, answer: 1/0}
"""
SHEET = "quiz: ex\nstudent: s\nanswers:\n  ex:\n    right: 1\n    wrong: 3\n"
PLANTED = "open('ran', 'w').close()\n"


def run(folder, *arguments):
    command = [sys.executable, "-m", "pytest", "-p", "no:cacheprovider", *map(str, arguments)]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True)


@pytest.mark.parametrize("flags", [[], ["-n", "2"]])
def test_pytest_and_the_command_give_the_same_marks(make_course, folder, cli, flags):
    root, sheet = make_course(EXERCISE).root, folder({"answers.yaml": SHEET})
    output = run(root, f"--submission={sheet}", "--junitxml=report.xml", *flags).stdout
    cases = {
        f"{case.get('classname')}::{case.get('name')}": (
            {item.get("name"): item.get("value") for item in case.iter("property")}["score"],
            [child.tag for child in case if child.tag != "properties"],
        )
        for case in ElementTree.parse(root / "report.xml").iter("testcase")
    }
    outcomes = {"correct": [], "review": ["error"]}
    assert cases == {
        f"{part['exercise']}::{part['part']}": (
            "" if part["score"] is None else str(part["score"]),
            outcomes.get(part["status"], ["failure"]),
        )
        for part in json.loads(cli("grade", sheet, "--course", root, "--json").stdout)["parts"]
    }
    assert all(text in output for text in ("Too many.", "answers.yaml:6", "Score: 1.5 / 4"))
    assert "Traceback" not in output
    # Other packages' warnings name their own files.
    assert ".py" not in output.partition("FAILURES")[2].partition("warnings summary")[0]


def test_selecting_parts_from_inside_a_submission_that_plants_code(make_course, folder):
    sheet = folder(
        {"answers.yaml": SHEET, "conftest.py": PLANTED, "test_x.py": PLANTED, "yaml.py": PLANTED}
    )
    done = run(
        sheet, "--submission=.", f"--course={make_course(EXERCISE).root}", "-v", "-k", "right"
    )
    assert (done.returncode, "ex::right PASSED" in done.stdout) == (0, True)
    assert not (sheet / "ran").exists()


def test_unusable_input(make_course, folder):
    root, sheet = make_course(EXERCISE).root, folder({"answers.yaml": SHEET + "quiz: other"})
    spaced = run(root, "--submission", sheet)
    assert (spaced.returncode, "equals sign" in spaced.stderr) == (4, True)
    broken = run(root, f"--submission={sheet}")
    assert (broken.returncode, "answers.yaml:7" in broken.stderr) == (2, True)


def test_the_audit_as_items(make_course):
    sound = {"exercises/sound.yaml": "parts: {p: {type: number, answer: 7}}"}
    output = run(make_course(EXERCISE, sound).root, "--check-course", "-v").stdout
    assert "check::sound PASSED" in output
    assert "check::ex FAILED" in output
    assert "exercises/ex.yaml:6" in output


def test_other_projects_are_left_alone(folder):
    project = {
        "conftest.py": "def pytest_addoption(parser): parser.addoption('--student')",
        "test_own.py": """
            import sys
            def test(request):
                assert request.config.option.student == "own"
                assert [n for n in sys.modules if n.startswith("grader.")] == ["grader.plugin"]
        """,
    }
    assert run(folder(project), "--student=own").returncode == 0


def test_pytest_does_not_rewrite_the_graders_modules():
    assert isinstance(find_spec("grader.marking.grade").loader, SourceFileLoader)
