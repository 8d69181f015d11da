"""Equations, sets and working, against the mean for a scalar formula in the same run."""

import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import yaml

import grader
from benchmarks import symbolic
from benchmarks.figures import Figure
from grader.answers.base import Setting
from grader.maths.dice import Dice

# A part and its answers, right and wrong. K is a constant that differs from row to row.
Family = tuple[dict[str, object], list[str]]
EQUATIONS: list[Family] = [
    ({"answer": "y = K*x + 1"}, ["K*x - y + 1 = 0", "x = (y-1)/K", "y = K*x - 1"]),
    ({"answer": "x^2 + y^2 = K"}, ["K - y^2 = x^2", "y = ±sqrt(K - x^2)", "y = sqrt(K - x^2)"]),
    ({"answer": "sigmoid(K*x - y) > 0.5"}, ["y < K*x", "y <= K*x"]),
    ({"answer": "x^2 > K"}, ["x < -√K or x > √K", "|x| > √K", "x > √K"]),
    ({"answer": "(x + 1)/(x - K) >= 0"}, ["x <= -1 or x > K", "x <= -1 or x >= K"]),
    ({"answer": "ln(x - 1) < K"}, ["1 < x < e^K + 1", "x < e^K + 1"]),
]
SETS: list[Family] = [
    ({"answer": "{1, -K}"}, ["x = 1 or x = -K", "-1, K", "1"]),
    ({"answer": "1 ± sqrt(K)"}, ["(2 ± sqrt(4*K))/2", "-1 ± √K"]),
    ({"answer": "1 ± K*i", "complex": True}, ["1 ± sqrt(-K^2)", "1 + K*i"]),
]
WORKING: list[Family] = [
    (
        {"type": "expression", "answer": "(x+K)^2 - 1"},
        [
            "(x+K)^2 - 1 = x^2 + 2*K*x + K^2 - 1 = x(x + 2*K) + K^2 - 1",
            "x^2 + K^2 - 1 = K^2 + x^2 - 1",
        ],
    ),
    (
        {"type": "equation", "answer": "4 - K*x > 10", "solve_for": "x"},
        ["4 - K*x > 10\n-K*x > 6\nx < -6/K", "-K*x > 6\nx > 6/(-K)\nx > -6/K"],
    ),
]


def run(families: list[Family], common: dict[str, object], constants: list[str]) -> float:
    """Mean milliseconds of CPU to read and decide an answer. No key or answer repeats."""
    rows = [(options, answers, k) for options, answers in families for k in constants]
    parts = {
        f"p{at}": common | options | {"answer": str(options["answer"]).replace("K", k)}
        for at, (options, _, k) in enumerate(rows)
    }
    with tempfile.TemporaryDirectory() as folder:
        (Path(folder) / "exercises").mkdir()
        (Path(folder) / "exercises/ex.yaml").write_text(yaml.safe_dump({"parts": parts}))
        loaded = grader.load_course(folder).plan("ex").exercise.parts
        setting = Setting({}, str, Dice("benchmark"), Path(folder))
    start = time.process_time()
    for name, (_, answers, k) in zip(parts, rows, strict=True):
        part = loaded[name]
        form, key = part.form(setting), part.key(setting)
        for answer in answers:
            part.compare(form.read(answer.replace("K", k)).value, key)
    return (time.process_time() - start) * 1000 / sum(len(answers) for _, answers, _ in rows)


def measure() -> Iterator[Figure]:
    scalar = symbolic.scalar_mean()
    for name, families, common in [
        ("equation", EQUATIONS, {"type": "equation"}),
        ("set", SETS, {"type": "set"}),
        ("answer with working", WORKING, {"working": True}),
    ]:
        run(families, dict(common), ["3"])
        mean = run(families, dict(common), ["5", "7", "11", "12"])
        yield Figure(f"One {name}, read and decided", mean, "ms", "a formula", scalar, "5×")
