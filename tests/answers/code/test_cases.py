"""Cases as authors write them, and authors' faults."""

import msgspec
import pytest

from grader.answers.code.part import Code
from grader.core.errors import CourseError
from grader.maths.expressions import evaluate, names_of
from tests.answers.code.observing import RELU, SOFTMAX, observe, setting, verdict


def test_arrays_and_functions_as_arguments():
    text = "import numpy as np\ndef softmax(x): return np.exp(x) / np.exp(x).sum() + 0 * x.max()"
    assert verdict(SOFTMAX | {"arrays": True}, text).status == "correct"
    options = {"function": "nudge_slope", "cases": ["[sigmoid, z, 0.1]", "[lambda x: x**2, 1, 1]"]}
    found = verdict(options, "def nudge_slope(f, z, h): return f(z + h)", setting(z=1.4))
    assert "nudge_slope(sigmoid, 1.4, 0.1) returned 0.81757" in found.detail
    assert "nudge_slope(lambda x: x ** 2, 1, 1) returned 4" in found.detail


def test_generated_cases_belong_to_the_student_and_survive_edits():
    def drawn(student, *more):
        entries = [*more, {"args": "[uniform(-3, 3, size=2)]", "count": 3}]
        part = msgspec.convert({"function": "softmax", "generated": entries}, Code)
        return [case.arguments[0] for case in part.key(setting(student)).cases][-3:]

    numbers = [number for pair in drawn("sample-1") for number in pair]
    assert len(set(numbers)) == 6
    assert all(-3 <= number <= 3 and number == round(number, 3) for number in numbers)
    assert (
        drawn("sample-1") == drawn("sample-1", {"args": "[[integer(1, 5)]]"}) != drawn("sample-2")
    )


def test_a_mistake_matches_even_where_it_overflows():
    options = {"function": "sigmoid", "cases": ["[1]", "[-2]", "[1000]"]}
    text = "import math\ndef sigmoid(z): return 1 / (1 + math.exp(z))"
    part, seen, _ = observe(options, text)
    for wrong, status in [("1 / (1 + exp(z))", "correct"), ("tanh(z)", "incorrect")]:
        swapped = setting(sigmoid=evaluate(f"lambda z: {wrong}", setting().names))
        assert part.compare(seen, part.key(swapped))[0].status == status
        listed = part.mistaken(f"lambda z: {wrong}").key(setting())
        assert part.compare(seen, listed)[0].status == status


def test_a_reference_that_returns_nothing_would_pass_anything():
    options = {"function": "f", "answer": "lambda v: v.sort()", "cases": ["[[2, 1]]"]}
    with pytest.raises(CourseError, match="None in every case"):
        verdict(options, "def f(v): print(v)")


@pytest.mark.parametrize(
    ("case", "arguments"),
    [
        ("[hello, it's a word, 1e-3, '1']", ["hello", "it's a word", 0.001, "1"]),
        ("[{k: 1, m: [true, ~]}]", [{"k": 1, "m": [True, None]}]),
        ("['choice([[2, 3]], size=[1, 1])', 'a choice(']", [[[[2, 3]]], "a choice("]),
        ("[.inf, -.inf]", [float("inf"), float("-inf")]),
        ("[inf, (1, 2), [v for v in [3]]]", [float("inf"), (1, 2), [3]]),
    ],
)
def test_cases_as_yaml_spells_them(case, arguments):
    options = {"function": "f", "answer": "lambda *a: 1", "cases": [case]}
    assert observe(options, "def f(*a): return 1")[1].cases[0].arguments == arguments


@pytest.mark.parametrize("case", ["[]", "[nan]", "[1 / 0]", "[zz]"])
def test_a_case_without_a_key_is_the_authors_fault(case):
    with pytest.raises(CourseError):
        verdict({"function": "tanh", "cases": [case]}, "def tanh(z): return 0")


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"function": "rleu"}, "Did you mean 'relu'"),
        ({"function": "relu(z)"}, "just the function's name"),
        ({"file": "../a.py"}, "plain file name"),
        ({"cases": ["2"]}, "Write [2]"),
        ({"cases": ["[zz - 1]"]}, "'zz'"),
        ({"cases": ["[sigmoid, zz]"]}, "'zz'"),
        ({"cases": ["[1 2]"]}, "not a Python list"),
        ({"cases": ["[the sum of]"]}, "quotes around"),
        ({"cases": ["[2^3]"]}, "**"),
        ({"cases": [], "hidden": []}, "nothing can be checked"),
        ({"banned": ["scikit-learn"]}, "cannot be banned"),
        ({"banned": ["lambda"]}, "cannot be banned"),
        ({"banned": ["recursion"]}, "cannot be banned"),
        ({"tolerance": "close"}, "1e-6 or 2%"),
        ({"starter": "def relu(:"}, "SyntaxError"),
    ],
)
def test_authors_faults(change, message):
    (found,) = msgspec.convert(RELU | change, Code).faults(names_of(setting().names))
    assert message in str(found)
