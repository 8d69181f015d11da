"""Matrices, conditions, units and arithmetic, against the mean for a scalar formula."""

import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import yaml

import grader
from benchmarks import symbolic
from benchmarks.figures import Figure
from grader.authoring.audit.answers import hand_in

RUNS = 200
SQUARE = {"type": "matrix", "answer": "[[2, 1, 0], [1, 3, 1], [0, 1, 4]]", "decimals": 2}
# A part, and its answers. K differs from run to run, so that no cache can answer.
KINDS: dict[str, tuple[dict[str, Any], list[str]]] = {
    "3×3 matrix": (SQUARE, ["[[2, 1, 0], [1, 3, 1], [0, 1, 4.00K]]", "[2 1 0; 1 3 K; 0 1 4]"]),
    "3×3 `accept`": (
        SQUARE | {"accept": "det(response) == 18"},
        ["[[18, K, 0], [0, 1, 0], [0, 0, 1]]", "[[2, 1, 0], [1, 3.5, K], [0, 1, 4]]"],
    ),
    "`up_to`": (
        {"type": "vector", "answer": "[1, 2, 1]", "decimals": 2, "up_to": "factor"},
        ["[1.00K, 2, 1]", "K, 1, 1"],
    ),
    "converted unit": (
        {"type": "number", "answer": "0.715", "decimals": 3, "unit": "A"},
        ["715.K mA", "K kA"],
    ),
    "`calculator`": (
        {"type": "number", "answer": "1/sqrt(17)", "decimals": 3, "calculator": True},
        ["K/(K sqrt(17))", "ln(K + 1)/sqrt(17)"],
    ),
    "interval with symbols": (
        {"type": "interval", "answer": "(0, sqrt(2))"},
        ["(0, K sqrt(2)/K)", "0 < x < sqrt(K)"],
    ),
}


def mean_ms(part: dict[str, Any], answers: list[str]) -> float:
    with tempfile.TemporaryDirectory() as folder:
        (file := Path(folder, "exercises", "ex.yaml")).parent.mkdir()
        file.write_text(yaml.safe_dump({"parts": {"p": part}}))
        variant = grader.load_course(folder).draw("ex", "sample").variants[0]
        slot = variant.plan.slots()[0]
        start = 0.0
        for run in range(RUNS + 1):
            for answer in answers:
                hand_in(variant, slot, answer.replace("K", str(run + 1)))
            # The first run loads what the kind needs.
            start = start or time.process_time()
        return (time.process_time() - start) * 1000 / (RUNS * len(answers))


def measure() -> Iterator[Figure]:
    scalar = symbolic.scalar_mean()
    for name, (part, answers) in KINDS.items():
        mean = mean_ms(part, answers)
        yield Figure(f"One answer: {name}", mean, "ms", "scalar formula", scalar, "5 times")
