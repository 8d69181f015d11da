"""Random numbers and changed arguments, for references and tests."""

import random

import pytest

import grader


def status(course, folder, code):
    result = grader.grade(course, folder({"solution.py": code}), quiz="ex", student="sample")
    return result.parts[0].status


def test_unseeded_generators_repeat(make_course, folder):
    code = """
        import random
        import numpy as np

        def f():
            random.seed()
            return [random.Random().random(), np.random.default_rng().random(), random.random()]
    """
    part = {"type": "code", "function": "f", "cases": [[]]}
    plain_seed = random.Random.seed
    course = make_course({"parts": {"p": part}}, {"reference/r.py": code})
    assert status(course, folder, code) == "correct"
    assert random.Random.seed is plain_seed


PURE = "def f(x, g=None):\n    return [2 * v for v in x]\n"
IN_PLACE = "def f(x, g=None):\n    x[:] = [2 * v for v in x]\n    return x\n"
CLASS = "class f:\n    def fit(self, x):\n        {}\n        return self\n"
RETURNS = "assert student.f({}) == [2, 4]"
LEAVES = "x = {}; student.f(x); assert list(x) == [2, 4]"


@pytest.mark.parametrize(
    ("mutation", "test", "right", "wrong"),
    [
        ("forbidden", RETURNS.format("[1, 2], abs"), PURE, IN_PLACE),
        ("forbidden", RETURNS.format("x=numpy.array([1, 2])"), PURE, IN_PLACE),
        (
            "forbidden",
            "student.f().fit([2, 1])",
            CLASS.format("sorted(x)"),
            CLASS.format("x.sort()"),
        ),
        ("checked", LEAVES.format("[1, 2]"), IN_PLACE, PURE),
        ("checked", LEAVES.format("numpy.array([1., 2.])"), IN_PLACE, PURE),
    ],
)
def test_mutation_in_tests(make_course, folder, mutation, test, right, wrong):
    part = {"type": "code", "function": "f", "tests": ["t.py"], "mutation": mutation}
    tests = {"exercises/t.py": f"import numpy\ndef test_it(student):\n    {test}\n"}
    course = make_course({"parts": {"p": {**part, "model": right}}}, tests)
    assert [status(course, folder, code) for code in (right, wrong)] == ["correct", "incorrect"]
