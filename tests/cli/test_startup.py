"""Commands must not load the slow libraries that they have no use for."""

import subprocess
import sys

import pytest

from tests.repository import ROOT

EXERCISE = "parts: {n: {type: number, answer: 2}, d: {type: derivative, of: x^3}}"
REPORT = "import atexit, sys; atexit.register(lambda: print(*sys.modules, file=sys.stderr))"


@pytest.mark.parametrize(
    ("arguments", "unused"),
    [
        ("--help", "flint jinja2 yaml"),
        ("export moodle ex --out bank.xml", "sympy numpy ziamath"),
        ("render ex --student s --format pdf --out paper", "sympy numpy ziamath bs4"),
    ],
)
def test_a_command_loads_only_what_it_uses(make_course, arguments, unused):
    code = f"{REPORT}; from grader.cli import main; main()"
    command = [sys.executable, "-c", code, *arguments.split()]
    root = make_course(EXERCISE).root
    done = subprocess.run(command, cwd=root, capture_output=True, text=True, check=True)
    assert "click" in done.stderr.split()
    assert set(unused.split()).isdisjoint(done.stderr.split())


@pytest.mark.parametrize(
    ("arguments", "unwanted"),
    [
        (["--help"], {"yaml", "jinja2", "msgspec", "sympy"}),
        (
            ["grade", ROOT / "examples/submissions/perfect", "--course", ROOT, "--quiz", "softmax"],
            {"sympy", "mpmath", "numpy", "matplotlib", "pytest", "flask"},
        ),
    ],
)
def test_heavy_libraries_load_only_when_needed(arguments, unwanted):
    command = [sys.executable, "-X", "importtime", "-m", "grader", *arguments]
    log = subprocess.run(command, capture_output=True, text=True).stderr
    loaded = {line.rpartition("|")[2].strip() for line in log.splitlines()}
    assert "grader.cli" in loaded
    assert not loaded & unwanted
