"""Arrays, data files, random numbers and real libraries, under the default limits."""

import os

import pytest

CONFINEMENTS = ["", "none", *(["no-landlock"] if os.geteuid() == 0 else [])]
TABLE = {"exercises/sets/points.csv": "x,y\n0,0\n0,1\n9,9\n9,8\n"}
CLUSTER = """
import matplotlib.pyplot as plt, pandas as pd
from sklearn.cluster import KMeans
from sklearn.ensemble import RandomForestClassifier
from sklearn.mixture import GaussianMixture

def f(k):
    table = pd.read_csv("sets/points.csv")
    labels = KMeans(k).fit_predict(table)
    RandomForestClassifier(2, n_jobs=-1).fit(table, labels)
    plt.plot(table.x, table.y)
    plt.savefig("points.png")
    return table.assign(label=labels), GaussianMixture(k).fit(table).means_
"""


@pytest.mark.parametrize("confinement", CONFINEMENTS)
def test_scikit_learn_pandas_and_matplotlib(graded, monkeypatch, confinement):
    pytest.importorskip("sklearn")
    pytest.importorskip("pandas")
    monkeypatch.setenv("GRADER_SANDBOX", confinement)
    options = {"function": "f", "cases": [[2]], "data": ["sets"]}
    reference = "\n".join(line for line in CLUSTER.split("\n") if "plt." not in line)
    reference = reference.replace("matplotlib.pyplot as plt, ", "")
    mark = graded(options, CLUSTER, TABLE | {"reference/a.py": reference}, trust_code=True)
    assert mark.status == "correct", mark.feedback


NET = """
import torch
from torch import nn

class Net(nn.Module):
    def __init__(self, width):
        super().__init__()
        self.first, self.last = nn.Linear(3, width), nn.Linear(width, 1)
    def forward(self, x):
        return self.last(torch.tanh(self.first(x)))
    def train_on(self, x):
        optimiser = torch.optim.Adam(self.parameters())
        self(x).square().mean().backward()
        optimiser.step()
"""


@pytest.mark.parametrize(("change", "status"), [("tanh", "correct"), ("relu", "incorrect")])
def test_a_pytorch_module_is_a_class(graded, change, status):
    pytest.importorskip("torch")
    steps = ["x = uniform(-1, 1, size=[5, 3])", "net = Net(4)", "net.train_on(x)", "net(x * 0.5)"]
    options = {"class": "Net", "tensors": True, "scenarios": [{"steps": [*steps, "net.last.bias"]}]}
    mark = graded(options, NET.replace("tanh", change), {"reference/net.py": NET})
    assert mark.status == status, mark.feedback


@pytest.mark.parametrize(
    ("returned", "status"),
    [
        ("np.exp(x := np.float32(x) - np.float32(max(x))) / np.exp(x).sum()", "correct"),
        ("(np.exp(x := np.float32(x) - np.float32(max(x))) / np.exp(x).sum()).tolist()", "correct"),
        ("np.float32(softmax(x) * 1.002)", "incorrect"),
        ("softmax(x) * 1.00001", "incorrect"),
        ("np.float16(softmax(x) * 1.002)", "incorrect"),
    ],
)
def test_tolerance_follows_the_dtype(graded, returned, status):
    softmax = "import numpy as np\ndef softmax(x): return np.exp(x - np.logaddexp.reduce(x))\n"
    options = {"function": "f", "answer": "softmax", "cases": [[[2000.123, 2001.987, 2003.456]]]}
    mark = graded(options, f"{softmax}def f(x): return {returned}", {"reference/a.py": softmax})
    assert mark.status == status


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("return a", ""),
        ("a[700, 3] = 2; return a", "wrong entry of the result is 2, at [700, 3]"),
        ("return a.ravel()", "has shape (2000000,), expected (1000, 2000)"),
    ],
)
def test_large_arrays(graded, body, words):
    text = "import numpy as np\ndef f(n):\n    a = np.ones((n, 2 * n))\n    {}"
    files = {"reference/a.py": text.format("return a")}
    mark = graded({"function": "f", "cases": [[1000]]}, text.format(body), files)
    assert (mark.score, words in mark.feedback) == (0 if words else 1, True)


@pytest.mark.parametrize(
    ("mutation", "reference", "body", "code"),
    [
        ("checked", "v.sort()", "v[:] = sorted(v)", ""),
        ("checked", "v.sort()", "v.sort(); return v", ""),
        ("checked", "v.sort()", "return sorted(v)", "code-left-wrong"),
        ("forbidden", "sorted(v)", "return sorted(v)", ""),
        ("forbidden", "sorted(v)", "v.sort(); return v", "code-changed"),
        ("allowed", "sorted(v)", "v.sort(); return v", ""),
    ],
)
def test_changed_arguments(graded, mutation, reference, body, code):
    options = {"function": "f", "answer": f"lambda v: {reference}", "cases": [[[2, 1]]]}
    mark = graded(options | {"mutation": mutation}, f"def f(v): {body}")
    assert (mark.score, mark.code) == (0 if code else 1, code)


def test_random_numbers_are_the_same_on_a_regrade(graded):
    text = """
        import random, numpy as np
        START = np.random.default_rng().random()
        def f(): return START, random.random(), np.random.rand(), np.random.default_rng().random()
    """
    options = {"function": "f", "answer": "lambda: 0", "cases": [[]]}
    first, second = (graded(options, text).feedback for _ in range(2))
    assert first == second
    assert "f() returned [0." in first
