"""What a declared plot costs."""

import statistics
import time
from collections.abc import Iterator

import grader
from benchmarks.figures import ROOT, Figure
from grader.render.plot import plot_of

STUDENTS = 300


def measure() -> Iterator[Figure]:
    course = grader.load_course(ROOT)
    times = []
    for number in range(STUDENTS):
        variant = course.draw("nudge-slope", f"sample-{number}").variants[0]
        start = time.process_time()
        from grader.render.plot_drawing import draw

        # Past the caches, since students who share their numbers would share a drawing.
        draw.__wrapped__(plot_of(variant.exercise.figures[0], variant))
        times.append(time.process_time() - start)
    yield Figure("The first plot, with its imports", times[0] * 1000, "ms of CPU")
    yield Figure("Each further plot", statistics.fmean(times[1:]) * 1000, "ms of CPU")
