"""A whole class of the core quiz, feedback pages included, on one core."""

import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import grader
from benchmarks.figures import Figure, time_command
from grader.render.sheet import write_sheet
from grader.render.view import view_paper

ROOT = Path(__file__).parent.parent
QUIZ = "activations"
SIZES = (1_000, 10_000)
_RIGHT = ("s(1-s)", "σ(z)(1-σ(z))", "e^-z/(1+e^-z)^2", "s - s^2", "exp(z)/(1+exp(z))^2")
_WRONG = ("1 - s", "s(1+s)", "-e^-z/(1+e^-z)^2", "1/(1+e^-z)^2")


def write_class(folder: Path, size: int) -> None:
    """Each student has their own numbers, on a rendered sheet. A fifth of the answers are wrong."""
    course, dice = grader.load_course(ROOT), random.Random(1)
    for number in range(size):
        view = view_paper(course, course.draw(QUIZ, f"sample-{number}"), keys=True, figures=False)
        rate = dice.uniform(0, 0.4)
        answers = {
            box.address: _answer(box.key, dice, dice.random() < rate) for box in view.boxes()
        }
        (folder / view.student).mkdir(parents=True)
        sheet = write_sheet(course.root, view, answers)
        (folder / view.student / "answers.yaml").write_text(sheet, encoding="utf-8")


def _answer(key: str, dice: random.Random, wrong: bool) -> str:
    if "z" in key:
        return dice.choice(_WRONG if wrong else _RIGHT)
    if not wrong:
        return key
    digit = str(dice.randrange(10))
    return dice.choice(
        ["", "no idea", key.replace(".", f".{digit}", 1), key.replace(".", digit + ".", 1)]
    )


def _run(submissions: Path, out: Path) -> tuple[float, float, float]:
    """Seconds on the clock and of CPU, and the megabytes of the largest process."""
    command = [sys.executable, "-m", "grader", "grade-class", submissions, "--quiz", QUIZ]
    start = time.perf_counter()
    with subprocess.Popen(
        [*command, "--out", out, "--jobs", "1"],
        cwd=ROOT,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    ) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise RuntimeError(f"grade-class ended with {os.waitstatus_to_exitcode(status)}")
    megabytes = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    return time.perf_counter() - start, usage.ru_utime + usage.ru_stime, megabytes


def measure() -> Iterator[Figure]:
    floor = "import sympy, pytest"
    baseline = time_command([sys.executable, "-c", floor])
    for size in SIZES:
        with tempfile.TemporaryDirectory() as scratch:
            submissions, out = Path(scratch, "class"), Path(scratch, "out")
            write_class(submissions, size)
            seconds, cpu, megabytes = _run(submissions, out)
            again = _run(submissions, out)[0]
        name = f"Class of {size:,}"
        yield Figure(f"{name}: a student", 1000 * seconds / size, "ms", floor, baseline, "1/50")
        yield Figure(f"{name}: a student, CPU time", 1000 * cpu / size, "ms", floor, baseline)
        yield Figure(f"{name}: largest of two processes", megabytes, "MB", target="500 MB in all")
        yield Figure(f"{name}: again, unchanged", again, "s", "first run", seconds)
