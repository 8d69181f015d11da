"""Statements move only where a notebook could not run from top to bottom."""

import pytest

from grader.sandbox.source import source_of, statements_of
from tests.formats import notebook_of


@pytest.mark.parametrize(
    ("cells", "order"),
    [
        (["class A(nn.Module): pass", "a = A()", "from torch import nn"], [2, 0, 1]),
        (["def f(x=n): return x", "n = 1"], [1, 0]),
        (["def f(): return n", "n = 1"], [0, 1]),
        (["a = n", "a = 2", "n = 1"], [0, 1, 2]),
        (["class A: n = 2; m = n", "n = 1"], [0, 1]),
        (["from math import *", "a = pi", "pi = 3"], [0, 1, 2]),
        (["def f(): global n; n = 2", "f()", "a = n", "n = 1"], [0, 1, 2, 3]),
        (["def f(): return 1", "def f(): raise NotImplementedError"], [0]),
    ],
)
def test_order(cells, order):
    text = source_of("a.ipynb", notebook_of(*cells).encode())
    assert [each.node.lineno // 2 - 1 for each in statements_of("a.py", text)] == order
