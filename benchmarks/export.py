"""Exporting the core quiz. Drawing its plots takes most of a bank's time."""

import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.figures import Figure, time_command

ROOT = Path(__file__).parent.parent


def measure() -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as out:
        for format, name in (
            ("gradescope", "Gradescope zip"),
            ("moodle", "Moodle bank, 20 variants"),
            ("qti", "Canvas quiz, 20 variants"),
        ):
            command = [
                sys.executable,
                "-m",
                "grader",
                "export",
                format,
                "activations",
                "--out",
                out,
            ]
            yield Figure(name, time_command(command, runs=3, cwd=ROOT), "ms")
