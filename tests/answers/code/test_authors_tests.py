"""An author's pytest files."""

from textwrap import dedent

import pytest

from grader.core.errors import CourseError
from tests.answers.code.observing import setting, verdict

TESTS = '''
import pytest

@pytest.mark.parametrize(("z", "expected"), [(2.5, 2.5), (-7, 0.0)])
def test_values(student, z, expected):
    """Negative inputs are cut off."""
    assert student.relu(z) == pytest.approx(expected), "Look at the sign."

def test_rejects_text(student, params):
    with pytest.raises(TypeError):
        student.relu(params["word"])

@pytest.mark.hidden
def test_secret(student):
    assert student.relu(-98765) - 1 == -1
'''


def with_tests(tmp_path, tests, text, **options):
    (tmp_path / "exercises").mkdir(exist_ok=True)
    (tmp_path / "exercises/test_relu.py").write_text(tests)
    options = {"function": "relu", "tests": ["test_relu.py"], **options}
    return verdict(options, text, setting(folder=tmp_path / "exercises", word="two"))


@pytest.mark.parametrize(
    ("body", "credit"),
    [("return max(z, 0)", 1), ("return abs(z)", 0.5), ("return None", 0), ("while True: pass", 0)],
)
def test_authors_tests_earn_credit(tmp_path, body, credit):
    found = with_tests(tmp_path, TESTS, f"def relu(z):\n    {body}", seconds=0.1)
    assert found.earned == credit


def test_a_failed_test_is_explained_without_its_expected_value(tmp_path):
    found = with_tests(tmp_path, TESTS, "def relu(z): return abs(z)", cases=["[1]"])
    assert found.detail == dedent("""\
        1 of 4 shown cases failed. 1 of 1 hidden case failed.
        test_values failed
          Negative inputs are cut off.
          Look at the sign.
          relu(-7) returned 7""")
    assert "assert 7 == 0.0" in found.spoiler
    assert "98765" not in found.spoiler


def test_tests_import_their_own_courses_reference(tmp_path):
    (tmp_path / "reference").mkdir()
    (tmp_path / "reference/activations.py").write_text("OURS = 7")
    tests = (
        "from reference.activations import OURS\ndef test_it(student): assert student.relu(OURS)"
    )
    assert with_tests(tmp_path, tests, "def relu(z): return z").status == "correct"


def test_a_test_cannot_catch_a_timeout(tmp_path):
    tests = "def test_it(student):\n    try: student.relu(1)\n    except BaseException: pass"
    assert with_tests(tmp_path, tests, "def relu(z):\n    while True: z", seconds=0.1).earned == 0


@pytest.mark.parametrize(
    ("tests", "message"),
    [
        ("def test_it(student:\n", "cannot be loaded"),
        ("import no_such_package", "no_such_package"),
        ("def check_it(student): pass", "hold no test"),
        ("def test_it(studnet): pass", "model solution too, test_it failed"),
        ("def test_it(student): assert student.relu(1) == one", "'one' is not defined"),
        ("def test_it(student): assert student.relu(1) == 2", "model solution too, test_it failed"),
        ("def test_it(student): assert student.rleu(1) == 1", "model solution too, test_it failed"),
        ("import os\ndef test_it(): os._exit(1)", "crashed"),
    ],
)
def test_a_broken_test_is_the_authors_fault(tmp_path, tests, message):
    with pytest.raises(CourseError, match=message):
        with_tests(tmp_path, tests, "def relu(z): return max(z, 0)")
