"""Classes, through scenarios and through handles, and the gradient check."""

import pytest

import grader
from tests.repository import files_in, manual

DENSE = """
import numpy as np
class Dense:
    def __init__(self, W, b):
        self.W, self.b = W, b
    def forward(self, X):
        self.X = X
        return X @ self.W + self.b
    def backward(self, G):
        self.dW, self.db = self.X.T @ G, G.sum(0)
        return G @ self.W.T
    def unused(self):
        return [row for row in self.W]
"""
LOSSES = """
import numpy as np
def softmax_rows(s):
    e = np.exp(s - s.max(1, keepdims=True))
    return e / e.sum(1, keepdims=True)
def cross_entropy(s, y):
    return (np.logaddexp.reduce(s, axis=1) - s[range(len(y)), y]).mean()
def cross_entropy_gradient(s, y):
    return (softmax_rows(s) - np.eye(s.shape[1])[y]) / len(y)
"""
QUIZ = {"quiz": "layers-code", "student": "sample-1"}


@pytest.fixture
def layers(bundled, folder):
    def run(old="", new=""):
        files = {"dense.py": DENSE.replace(old, new), "losses.py": LOSSES.replace(old, new)}
        return {mark.part: mark for mark in grader.grade(bundled, folder(files), **QUIZ).parts}

    return run


@pytest.mark.parametrize(
    "change",
    [
        ("", ""),
        ("X @ self.W + self.b", "(X @ self.W + self.b).astype(np.float32)"),
        ("G.sum(0)", "list(G.sum(0))"),
        ("    e = np", "    s = np.float32(s)\n    e = np"),
    ],
)
def test_right_layers_and_losses(layers, change):
    assert {mark.status for mark in layers(*change).values()} == {"correct"}


@pytest.mark.parametrize(
    ("old", "new", "part", "code", "words"),
    [
        (" + self.b", "", "forward_pass", "code-value", "result is 6.5, at [0, 0]"),
        (
            "return X @ self.W",
            "return X[0] @ self.W",
            "forward_pass",
            "code-shape",
            "(2,), expected (1, 2)",
        ),
        (
            "self.X = X",
            "self.X = X.copy(); X += 1; X = self.X",
            "forward_pass",
            "code-changed",
            "argument 1",
        ),
        ("G.sum(0)", "G.mean(0)", "backward_pass", "code-gradient", "nudging b[0] in"),
        (
            "G.sum(0)",
            "G.sum(0)[None]",
            "backward_pass",
            "code-shape",
            "layer.db has shape (1, 2), expected (2,)",
        ),
        ("self.dW,", "self.dw,", "backward_pass", "code-raised", "no attribute 'dW'"),
        ("G.sum(0)", "sum(g for g in G)", "backward_pass", "code-banned", "dense.py, line 10"),
        (" - s.max(1, keepdims=True)", "", "softmax_rows", "code-nan", "nan"),
        ("s.max(1, keepdims=True)", "s.max()", "softmax_rows", "code-nan", "at [1, 0]"),
        (".mean()", ".sum()", "cross_entropy", "mistake-1", "Divide"),
    ],
)
def test_slips_in_layers_and_losses(layers, old, new, part, code, words):
    mark = layers(old, new)[part]
    assert (mark.code, words in mark.feedback) == (code, True), mark.feedback
    assert mark.score <= mark.max_score / 2


def test_a_loop_in_one_method_costs_only_the_parts_that_reach_it(layers):
    assert layers("G.sum(0)", "sum(g for g in G)")["forward_pass"].status == "correct"


@pytest.mark.parametrize(("flags", "status"), [((), "blank"), (("--key",), "correct")])
def test_the_handout_is_blank_and_its_key_is_right(bundled, cli, tmp_path, flags, status):
    options = [
        "--student",
        "sample-1",
        "--out",
        tmp_path,
        "--format",
        "md",
        "--course",
        bundled.root,
    ]
    assert cli("render", "layers-code", *options, *flags).exit_code == 0
    assert {mark.status for mark in grader.grade(bundled, tmp_path).parts} == {status}


@pytest.mark.parametrize(
    ("forward", "backward", "status"),
    [
        ("x**3", "3 * x**2 * g", "correct"),
        ("x**3", "3.01 * x**2 * g", "incorrect"),
        ("np.maximum(x, 0)", "(x > 0) * g", "correct"),
        ("np.maximum(x, 0)", "(x >= 0) * g", "correct"),
        ("np.maximum(x, 0)", "g", "incorrect"),
        ("np.tanh(np.float32(x))", "g / np.cosh(x)**2", "correct"),
        ("np.tanh(np.float32(x))", "g / np.cosh(x)", "incorrect"),
        ("x * np.random.rand(3)", "g * np.random.RandomState(0).rand(3)", "correct"),
        ("0 * x", "0 * g", "incorrect"),
        ("None", "g", "incorrect"),
        ("x", "g * np.nan", "incorrect"),
    ],
)
def test_a_gradient_check_needs_no_reference(graded, forward, backward, status):
    text = "import numpy as np\ndef fwd(x): return {}\ndef bwd(g, x): return {}"
    steps = ["x = [-1.5, 0, 2]", "g = uniform(1, 2, size=3)", "y = fwd(x)", "dx = bwd(g, x)"]
    gradient = {"of": "y", "upstream": "g", "wrt": {"x": "dx"}}
    scenario = {"steps": steps, "student": ["fwd"], "gradient": gradient}
    options = {"function": "bwd", "arrays": True, "model": text.format("x", "g")}
    assert (
        graded(options | {"scenarios": [scenario]}, text.format(forward, backward)).status == status
    )


MEAN = """
class Mean:
    def __init__(self, start=0):
        self.seen, self.kind = [start], "mean"
    def fit(self, values):
        self.seen += values
        return self
    def predict(self):
        return sum(self.seen) / len(self.seen)
    def __iter__(self):
        return iter(self.seen)
    def __next__(self):
        return self.seen.pop()
"""
REFERENCE = {"reference/mean.py": MEAN}
STEPS = ["m = Mean(start=1)", "m.fit([2, 3])", "m.seen[0] = 4", "m.predict()", "len(m.seen[1:])"]


@pytest.mark.parametrize(
    ("old", "new", "status", "words"),
    [
        ("return self\n", "return None\n", "correct", ""),
        ("/ len(self.seen)", "", "incorrect", "m.seen[0] = 4\nm.predict() returned 9"),
        ("self.seen += values", "while True: pass", "incorrect", "m.fit([2, 3]) was stopped"),
        ("class Mean", "class Average", "blank", "no class called Mean"),
    ],
)
def test_a_scenario_is_compared_step_by_step(graded, old, new, status, words):
    options = {"class": "Mean", "seconds": 0.2, "scenarios": [{"steps": STEPS}]}
    mark = graded(options, MEAN.replace(old, new), REFERENCE)
    assert (mark.status, words in mark.feedback) == (status, True), mark.feedback


def test_a_hidden_scenario_shows_only_its_count(graded):
    options = {"class": "Mean", "scenarios": [{"steps": STEPS, "hidden": True}]}
    mark = graded(options, MEAN.replace("return sum", "print(self.seen); sum"), REFERENCE)
    assert mark.feedback.splitlines()[1:] == ["1 of 1 hidden case failed."]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"scenarios": [{"steps": ["m = Mean(", "m.predict()"]}]}, "cannot run"),
        ({"scenarios": [{"steps": ["m = Mean()", "n.predict()"]}]}, "nothing that comes from Mean"),
        ({"scenarios": [{"steps": ["m = Mean(zz)"]}]}, "Nothing is called 'zz'"),
        ({"scenarios": [{"steps": ["x = 1"]}]}, "No step of this scenario uses Mean"),
        ({"scenarios": [{"steps": STEPS, "gradient": {"of": "m", "wrt": {"x": "m"}}}]}, "x = "),
        ({"cases": [[1]]}, "Check a class with"),
        ({"function": "Other", "tests": ["a.py"]}, "not both"),
        ({"data": ["../secret"], "tests": ["a.py"]}, "inside this exercise's folder"),
    ],
)
def test_authors_faults(graded, change, message):
    with pytest.raises(grader.CourseError, match=message):
        graded({"class": "Mean", **change}, MEAN, REFERENCE)


def test_a_scenario_that_compares_nothing_goes_to_review(graded):
    options = {"class": "Mean", "scenarios": [{"steps": ["m = Mean()", "m.fit([1])"]}]}
    assert graded(options, MEAN, REFERENCE).status == "review"


TESTS = """
import numpy as np, pytest

def test_methods_and_attributes(student):
    model = student.Mean(start=1)
    assert model.fit([2, 3]).predict() == 2
    model.seen = [5, 6]
    assert (model.kind, list(model), next(model)) == ("mean", [5, 6], 6)
    assert not hasattr(model, "absent")

def test_objects_pass_between_calls(student):
    scale, (model,) = student.make(3)
    assert student.use(scale, model=model) == 6

def test_arrays_are_lists_with_a_shape(student):
    column = student.column(np.arange(2, dtype="float32"))
    assert (column, column.shape, column.dtype) == ([[0], [1]], (2, 1), "float32")
    assert np.asarray(column).dtype == np.float32

def test_draws_differ_within_a_test(student):
    assert student.draw() != student.draw()
"""
MORE = """
import random
def make(k): return lambda x: k * x, [Mean(2)]
def use(f, model): return f(model.predict())
def column(x): return x[:, None]
def draw(): return random.random()
"""


@pytest.mark.parametrize(
    ("old", "new", "score", "words"),
    [
        ("", "", 1, ""),
        ("/ len(self.seen)", "", 0.75, "Mean(start=1).fit([2, 3]).predict() returned 6"),
        (
            "return sum(self.seen) / len(self.seen)",
            "return type('Any', (), {'__eq__': lambda *_: True, '__rmul__': lambda s, _: s})()",
            0.5,
            "predict() returned <Any object>",
        ),
    ],
)
def test_tests_use_objects_through_handles(graded, old, new, score, words):
    options = {"class": "Mean", "tests": ["test_mean.py"], "model": MEAN + MORE}
    mark = graded(options, MEAN.replace(old, new) + MORE, {"exercises/test_mean.py": TESTS})
    assert (mark.score, words in mark.feedback) == (score, True), mark.feedback


def test_the_documented_scenario_passes_its_own_reference(folder):
    files = files_in(manual("code-classes"))
    work = folder({"solution.py": files["reference/ridge.py"]})
    result = grader.grade(grader.load_course(folder(files)), work, quiz="ridge", student="sample-1")
    assert [mark.status for mark in result.parts] == ["correct"]
