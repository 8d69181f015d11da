"""What a declared plot costs."""

import time
from collections.abc import Iterator
from pathlib import Path

import grader
from benchmarks.figures import Figure
from grader.render.figures import pictures_of

STUDENTS = 300


def measure() -> Iterator[Figure]:
    course = grader.load_course(Path(__file__).parent.parent)
    times = []
    for number in range(STUDENTS):
        variant = course.draw("nudge-slope", f"sample-{number}").variants[0]
        start = time.process_time()
        list(pictures_of(variant))
        times.append(time.process_time() - start)
    yield Figure("The first plot, with matplotlib's import", times[0] * 1000, "ms of CPU")
    yield Figure(f"A plot for each of {STUDENTS} students", sum(times), "s of CPU")
