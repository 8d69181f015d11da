"""Grading code: five NumPy functions and 20 cases, against gradescope-utils and plain pytest.

Needs the `bench` extra and scikit-learn. Both sides are held to one core, and the sandbox is on.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from benchmarks.figures import GRADER, Figure, time_command
from reference import activations

STUDENTS = 500
# Each of the peer's processes takes as long as the next, so a sample of them is timed.
PEER_SAMPLE = 40
SKLEARN_SAMPLE = 5
SKLEARN = "from sklearn.linear_model import LogisticRegression\n"
NUMBERS = [[-2.0], [0.5], [-0.3], [3.0]]
CASES = {
    **dict.fromkeys(["sigmoid", "tanh", "relu", "leaky_relu"], NUMBERS),
    "softmax": [[[1.0, 2.0]], [[1.78, 3.67, 0.33, 5.77]], [[0.0]], [[1000.0, 1001.0]]],
}
SOLUTION = """
import numpy as np

AUTHOR = {number}

def sigmoid(z):
    return 1 / (1 + np.exp({sign}z))

def tanh(z):
    return np.tanh(z)

def relu(z):
    return np.maximum(0, z)

def leaky_relu(z, alpha={alpha}):
    return np.where(z > 0, z, alpha * z)

def softmax(scores):
    weights = np.exp(np.asarray(scores) - np.max(scores))
    return weights / weights.sum()
"""
WITH_PYTEST = """
import numpy as np, pytest, solution

@pytest.mark.parametrize("name, args, expected", {rows})
def test_case(name, args, expected):
    assert np.allclose(getattr(solution, name)(*args), expected)
"""
WITH_GRADESCOPE_UTILS = """
import sys, unittest
import numpy as np
from gradescope_utils.autograder_utils.decorators import weight
from gradescope_utils.autograder_utils.json_test_runner import JSONTestRunner
sys.path.insert(0, sys.argv[1])
import solution

class Cases(unittest.TestCase):
    pass

for number, (name, args, expected) in enumerate({rows}):
    def test(self, name=name, args=args, expected=expected):
        self.assertTrue(np.allclose(getattr(solution, name)(*args), expected))
    setattr(Cases, f"test_{{number}}", weight(0.25)(test))

JSONTestRunner().run(unittest.defaultTestLoader.loadTestsFromTestCase(Cases))
"""


def write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def set_up(root: Path, imports: str) -> None:
    """Half of the cases are hidden, and two students in five have a mistake to be explained."""
    common = {"type": "code", "file": "solution.py"}
    parts = {
        name: common | {"function": name, "cases": cases[:2], "hidden": cases[2:]}
        for name, cases in CASES.items()
    }
    write(root / "course/exercises/five.yaml", json.dumps({"parts": parts}))
    write(root / "course/reference/activations.py", Path(activations.__file__).read_text())
    for number in range(STUDENTS):
        sign, alpha = "" if number % 5 == 1 else "-", 0.1 if number % 5 == 2 else 0.01
        text = imports + SOLUTION.format(number=number, sign=sign, alpha=alpha)
        write(root / f"class/sample-{number}/solution.py", text)
    rows = [
        (name, args, getattr(activations, name)(*args)) for name in CASES for args in CASES[name]
    ]
    write(root / "peer.py", WITH_GRADESCOPE_UTILS.format(rows=rows))
    write(root / "plain/test_solution.py", WITH_PYTEST.format(rows=rows))
    write(root / "plain/solution.py", (root / "class/sample-0/solution.py").read_text())


def compare(root: Path, with_sklearn: bool) -> Iterator[Figure]:
    sample = SKLEARN_SAMPLE if with_sklearn else PEER_SAMPLE
    options = ["--course", root / "course", "--quiz", "five"]

    start = time.perf_counter()
    peer_scores = []
    for number in range(sample):
        run = [sys.executable, root / "peer.py", root / f"class/sample-{number}"]
        peer_scores.append(json.loads(subprocess.check_output(run))["score"])
    peer = (time.perf_counter() - start) * 1000 / sample

    start = time.perf_counter()
    run = [GRADER, "grade-class", root / "class", *options, "--out", root / "out", "--jobs", "1"]
    subprocess.run(run, check=True, capture_output=True)
    ours = (time.perf_counter() - start) * 1000 / STUDENTS
    results = (root / f"out/results/sample-{number}.json" for number in range(sample))
    assert [json.loads(path.read_text())["score"] for path in results] == peer_scores
    name = f"Code: each of {STUDENTS} submissions"
    if with_sklearn:
        yield Figure(
            f"{name} that import scikit-learn", ours, "ms", "gradescope-utils", peer, "1/20"
        )
        return
    yield Figure(name, ours, "ms", "gradescope-utils", peer, "1/10")

    # Without the plugins of this environment, which would slow it down.
    plain = [sys.executable, "-m", "pytest", "-q", "--disable-plugin-autoload"]
    cold = [GRADER, "grade", root / "class/sample-0", *options, "--student", "sample-0"]
    baseline = time_command(plain, cwd=root / "plain")
    yield Figure("Code: one cold `grader grade`", time_command(cold), "ms", "pytest", baseline, "1")


def measure() -> Iterator[Figure]:
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, [max(cores)])
    try:
        for imports in ("", SKLEARN):
            with tempfile.TemporaryDirectory() as folder:
                set_up(Path(folder), imports)
                yield from compare(Path(folder), bool(imports))
    finally:
        os.sched_setaffinity(0, cores)
