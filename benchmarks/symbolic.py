"""Symbolic answers, against `sympy.simplify(a - b) == 0` on the same rows in the same run."""

import signal
import time
from collections.abc import Callable, Iterator
from contextlib import suppress

import sympy

from benchmarks.figures import Figure
from grader.maths.formulas import check_expression

CAP_SECONDS = 3
# A key, its right answers and its wrong ones. K is a constant that differs from row to row.
ACTIVATIONS = [
    (
        "K*exp(-K*x)/(1+exp(-K*x))^2",
        ["K/(4*cosh(K*x/2)^2)", "K*(1-tanh(K*x/2)^2)/4", "K/((1+exp(K*x))*(1+exp(-K*x)))"],
        ["exp(-K*x)/(1+exp(-K*x))^2", "K/(1+exp(-K*x))", "K*exp(-K*abs(x))/(1+exp(-K*x))^2"],
    ),
    (
        "K*(1-tanh(K*x)^2)",
        ["K/cosh(K*x)^2", "4*K/(exp(K*x)+exp(-K*x))^2"],
        ["K*(1-tanh(K*x))^2", "K*(1+tanh(K*x)^2)"],
    ),
    (
        "1/(1+exp(-K*x))+K*x*exp(-K*x)/(1+exp(-K*x))^2",
        ["(1+exp(-K*x)+K*x*exp(-K*x))/(1+exp(-K*x))^2", "(1+tanh(K*x/2))/2+K*x/(2+2*cosh(K*x))"],
        ["K*x*exp(-K*x)/(1+exp(-K*x))^2", "(1+K*x*exp(-K*x))/(1+exp(-K*x))^2"],
    ),
    (
        "max(x,x/K)",
        ["max(0,x)+min(0,x)/K", "((K+1)*x+(K-1)*abs(x))/(2*K)"],
        ["x", "max(0,x)", "min(max(x,x/K),1000*K)"],
    ),
    (
        "log(1+exp(K*x))",
        ["K*x+log(1+exp(-K*x))", "max(0,K*x)+log(1+exp(-K*abs(x)))"],
        ["max(0,K*x)", "log(1+exp(K*x))+10^(-12)"],
    ),
    (
        "-K*exp(x+y)/(exp(x)+exp(y))^2",
        ["-K/(2+2*cosh(x-y))", "-K/((1+exp(x-y))*(1+exp(y-x)))"],
        ["K/(2+2*cosh(x-y))", "-K*exp(x*y)/(exp(x)+exp(y))^2"],
    ),
]
GENERAL = [
    ("(x+K)^3", ["x^3+3*K*x^2+3*K^2*x+K^3"], ["x^3+K^3"]),
    ("1/x-1/(x+K)", ["K/(x^2+K*x)"], ["1/(x^2+K*x)"]),
    ("cos(2*K*x)", ["1-2*sin(K*x)^2", "(1-tan(K*x)^2)/(1+tan(K*x)^2)"], ["2*cos(K*x)", "1"]),
    ("sin(K*x+y)", ["sin(K*x)*cos(y)+cos(K*x)*sin(y)"], ["sin(K*x)+sin(y)"]),
    ("K*log(x)+log(y)", ["log(x^K*y)"], ["log(K*x+y)"]),
    ("1/(sqrt(x+K)+sqrt(x))", ["(sqrt(x+K)-sqrt(x))/K"], ["1/sqrt(2*x+K)"]),
    ("sqrt(K+1+2*sqrt(K))", ["1+sqrt(K)"], ["sqrt(K+1)"]),
]

Row = tuple[str, str, bool]


def rows(families: list[tuple[str, list[str], list[str]]]) -> list[Row]:
    return [
        (key.replace("K", constant), answer.replace("K", constant), answer in right)
        for key, right, wrong in families
        for constant in ("4", "5", "11")
        for answer in right + wrong
    ]


def ours(key: str, answer: str) -> bool:
    return check_expression(answer, key, ["x", "y"]).status == "correct"


def simplified(key: str, answer: str) -> bool:
    def stop(*_: object) -> None:
        raise TimeoutError

    names = {name: sympy.Symbol(name, real=True) for name in "xy"}
    signal.signal(signal.SIGALRM, stop)
    with suppress(TimeoutError):
        signal.alarm(CAP_SECONDS)
        try:
            return sympy.simplify(sympy.sympify(answer, names) - sympy.sympify(key, names)) == 0
        finally:
            signal.alarm(0)
    return False


def run(check: Callable[[str, str], bool], cases: list[Row]) -> tuple[float, int]:
    """Mean milliseconds of CPU for an answer, and how many verdicts were right."""
    check("(x+1)^2*tanh(x)", "(x^2+2*x+1)*sinh(x)/cosh(x)")
    start = time.process_time()
    right = sum(check(key, answer) == equal for key, answer, equal in cases)
    return (time.process_time() - start) * 1000 / len(cases), right


def measure() -> Iterator[Figure]:
    for name, families in [("activation", ACTIVATIONS), ("general algebra", GENERAL)]:
        cases = rows(families)
        (mean, right), (slow, fewer) = run(ours, cases), run(simplified, cases)
        yield Figure(f"One {name} answer, read and decided", mean, "ms", "simplify", slow, "1/50")
        yield Figure(f"Right verdicts of {len(cases)}", right, "rows", "simplify", fewer, "all")
    for answer in ("9^9^9^9", "(x-y)^6000", "exp(exp(exp(x)))", "(" * 400 + "x" + ")" * 400):
        mean, _ = run(ours, [("(y-x)^6000", answer, False)])
        yield Figure(f"`{answer[:16]}`", mean, "ms", target="under 1 s")
