"""Ordinary formulas are marked without the libraries that are slow to import."""

import subprocess
import sys

PROGRAM = """
import sys
from grader.answers.base import Setting
from grader.answers.derivative import Derivative

setting = Setting({}, str, None, None)
for function, typed in [("sigmoid(2z)", "1/(2cosh(z)^2)"), ("relu(z)", "z > 0"), ("tanh(2z)", "z")]:
    part = Derivative(of=function)
    print(part.compare(part.form(setting).read(typed).value, part.key(setting))[0].status)
print(sorted({"sympy", "mpmath"} & sys.modules.keys()))
"""


def test_marking_a_derivative_needs_neither_sympy_nor_mpmath():
    output = subprocess.check_output([sys.executable, "-c", PROGRAM], text=True)
    assert output.split() == ["correct", "correct", "incorrect", "[]"]
