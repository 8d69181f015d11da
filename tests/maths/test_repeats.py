"""A result is shared only between students whose inputs are the same."""

import pytest

from grader.maths.exact import lift
from grader.maths.expressions import evaluate, namespace
from grader.maths.repeats import keeps_state, remembered

NAMES = namespace({})


@pytest.mark.parametrize(
    ("first", "second", "shared"),
    [
        (2.15, 2.15, True),
        (3, 3, True),
        ("relu", "relu", True),
        (2.15, 2.2, False),
        (1, True, False),
        (1, 1.0, False),
        (1.6407, 1.6407, False),
        ([1], [1], False),
    ],
)
def test_only_equal_short_inputs_share(first, second, shared):
    def work(names):
        return object()

    one, other = (remembered(work, ["x"], NAMES | {"x": lift(x)}) for x in (first, second))
    assert (one is other) == shared


def test_each_reference_has_its_own_results():
    def work(names):
        return evaluate("f(1)", names)

    references = [namespace({"f": lambda x, by=by: by * x}) for by in (2, 3)]
    assert [remembered(work, ["f"], names) for names in references] == [2, 3]


@pytest.mark.parametrize(
    "answer",
    [
        "2 * z",
        "sum(z for z in [z, z])",
        "(lambda z=z: 2 * z)()",
        "sum(z for y in [z] for z in [y, y])",
    ],
)
def test_each_student_gets_the_key_for_their_own_numbers(make_course, answer):
    exercise = {
        "params": {"z": {"min": 1, "max": 4}},
        "parts": {"a": {"type": "number", "answer": answer}},
    }
    course = make_course(exercise)
    for number in range(12):
        (variant,) = course.draw("ex", f"sample-{number}").variants
        assert variant.keys.written(*variant.plan.slots()) == str(2 * variant.params["z"])


@pytest.mark.parametrize(
    "reference",
    [
        "FITTED = {}\ndef fit(z): FITTED['z'] = z\ndef predict(x): return FITTED['z'] * x",
        "def fit(z):\n    global slope\n    slope = z\ndef predict(x): return slope * x",
        "def fit(z, seen=[]):\n    seen.append(z)\n    return seen\n"
        "def predict(x): return fit(0)[-2] * x",
        "class Line:\n    def fit(self, z): self.z = z\n"
        "    def predict(self, x): return self.z * x\n"
        "line = Line()\nfit, predict = line.fit, line.predict",
        "def fit(z): fit.slope = z\ndef predict(x): return fit.slope * x",
        "class Line: pass\ndef fit(z): Line.z, _ = z, 0\ndef predict(x): return Line.z * x",
        "class Line:\n    seen = []\ndef fit(z): Line.seen.append(z)\n"
        "def predict(x): return Line.seen[-1] * x",
        "def _pair():\n    seen = []\n    return lambda z: seen.append(z), lambda x: seen[-1] * x\n"
        "fit, predict = _pair()",
        "import random\ndef fit(z): random.seed(z)\ndef predict(x):\n"
        "    return x * [random.Random(z).random() for z in range(5)].index(random.random())",
    ],
)
def test_a_reference_that_keeps_state_shares_no_key(make_course, reference):
    exercise = {
        "params": {"z": {"min": 1, "max": 4}},
        "let": {"model": "bool(fit(z))"},
        "parts": {"a": {"type": "number", "answer": "predict(2)"}},
    }
    course = make_course(exercise, {"reference/fitting.py": reference})
    for number in range(12):
        (variant,) = course.draw("ex", f"sample-{number}").variants
        assert variant.keys.written(*variant.plan.slots()) == str(2 * variant.params["z"])


def test_the_bundled_reference_shares_keys(bundled):
    assert not keeps_state(bundled.reference.names)
