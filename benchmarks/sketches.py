"""How simulated hands fare on sketches, and how long marking takes.

Run: python benchmarks/sketches.py [hands for each key] [first seed]
"""

import math
import random
import sys
import time
from collections import Counter
from itertools import pairwise
from pathlib import Path

from grader.answers.axes import Axis, function_of
from grader.answers.base import Setting
from grader.answers.sketch.curve import curve_of, simplified
from grader.answers.sketch.form import written
from grader.answers.sketch.part import Sketch
from grader.answers.sketch.scheme import scheme_of
from grader.answers.sketch.trace import farthest
from grader.maths.expressions import namespace

SIGMOID, SOFTPLUS = "1 / (1 + exp(-x))", "log(1 + exp(x))"
# Each key, with its axes and functions that students confuse it with.
KEYS = {
    "sigmoid": (SIGMOID, (-6, 6), (-1.2, 1.2), ["tanh(x)", "x > 0"]),
    "sigmoid's slope": ("exp(-x) / (1 + exp(-x))**2", (-6, 6), (-0.1, 0.5), [SIGMOID]),
    "tanh": ("tanh(x)", (-4, 4), (-1.5, 1.5), [SIGMOID, "atan(x)"]),
    "ReLU": ("max(0, x)", (-4, 4), (-1, 4), [SOFTPLUS, "abs(x)", "max(x / 4, x)"]),
    "step": ("x > 0", (-4, 4), (-0.5, 1.5), [SIGMOID, "max(0, x)"]),
    "softplus": (SOFTPLUS, (-4, 4), (-1, 4), ["max(0, x)", "exp(x)"]),
    "parabola": ("x**2 - 2*x - 3", (-3, 5), (-6, 10), ["4*abs(x - 1) - 4"]),
    "cubic": ("x**3 - 3*x", (-3, 3), (-5, 5), ["x**3"]),
    "1/x": ("1 / x", (-4, 4), (-4, 4), ["1 / x**2"]),
    "ln": ("log(x)", (-1, 6), (-3, 3), ["sqrt(x)", "x - 1"]),
    "exp": ("exp(x)", (-3, 3), (-1, 8), ["x**2", "exp(x) - 1"]),
    "sin": ("sin(x)", (-6.3, 6.3), (-1.5, 1.5), ["cos(x)", "sin(2*x)"]),
    "Gaussian": ("exp(-x**2)", (-3, 3), (-0.25, 1.25), ["exp(-x**2 / 4)"]),
    "line": ("x / 2 + 1", (-5, 5), (-5, 5), ["x + 1", "x / 2"]),
    "sqrt": ("sqrt(x)", (-2, 9), (-1, 4), ["log(x)"]),
    "tan": ("tan(x)", (-3, 3), (-4, 4), ["x**3"]),
    "floor": ("floor(x)", (-2, 2), (-3, 2), ["x", "ceil(x)"]),
    "x exp(-x)": ("x * exp(-x)", (-0.5, 6), (-0.5, 0.6), ["exp(-x)"]),
}
STYLES = ("wobble", "offset", "overshoot", "backwards", "few points")
SETTING = Setting(namespace({}), str, None, Path())


def part_for(name):
    source, *axes, _ = KEYS[name]
    x, y = (Axis(min=str(low), max=str(high)) for low, high in axes)
    return Sketch(answer=f"lambda x: {source}", x=x, y=y)


def wrong_functions(name):
    """Its usual confusions, its mirror images, and shifts by a tenth of each axis."""
    source, (left, right), (low, high), confused = KEYS[name]
    key = f"(lambda x: {source})"
    return {
        "confused": confused,
        "mirrored": [f"{key}(-x)", f"-{key}(x)"],
        "shifted": [f"{key}(x - {(right - left) / 10})", f"{key}(x) + {(high - low) / 10}"],
    }


def hand(source, form, style, dice):
    """A sketch of the function. Every style wobbles, by up to 2% of the axes."""
    function = function_of(f"lambda x: {source}", SETTING.names)
    shift = [dice.uniform(-0.02, 0.02) if style == "offset" else 0 for _ in "xy"]
    strokes = []
    for run in curve_of(source, function, form.x, form.y).visible:
        if style == "few points":
            points = [[at + dice.gauss(0, 0.008) for at in point] for point in _few(run)]
        else:
            points = _wobbled(_spaced(simplified(run)), dice)
            points = points[dice.randrange(4) : len(points) - dice.randrange(4)]
        if style == "overshoot" and len(points) > 5:
            points.append([2 * a - b for a, b in zip(points[-1], points[-4], strict=True)])
            points.insert(0, [2 * a - b for a, b in zip(points[0], points[3], strict=True)])
        strokes.append([(across + shift[0], up + shift[1]) for across, up in points])
    if style == "backwards":
        strokes = [stroke[::-1] for stroke in strokes[::-1]]
    return written(filter(None, strokes), form.x, form.y)


def _few(run):
    at, away = farthest(run)
    return [run[0], run[-1]] if abs(away) < 0.025 else _few(run[: at + 1])[:-1] + _few(run[at:])


def _spaced(points):
    spaced = []
    for (a, b), (c, d) in pairwise(points):
        steps = math.ceil(math.dist((a, b), (c, d)) / 0.013)
        spaced += [(a + (c - a) * at / steps, b + (d - b) * at / steps) for at in range(steps)]
    return [*spaced, points[-1]]


def _wobbled(points, dice):
    def noise():
        waves = [(size, dice.uniform(0.5, 1.5) * rate, dice.uniform(0, 7)) for size, rate in _WAVES]
        return lambda at: sum(size * math.sin(rate * at + phase) for size, rate, phase in waves)

    across, up = noise(), noise()
    return [(x + across(at), y + up(at)) for at, (x, y) in enumerate(points)]


# The size of each, and its radians for each point.
_WAVES = ((0.012, 0.08), (0.006, 0.3), (0.002, 1.2))


def marked(part, text):
    key = part.key(SETTING)
    value = part.observe(part.form(SETTING).read(text).value, key, None)
    return part.compare(value, key)[0]


def trials(name, sources, count, seed):
    """The style and verdict of `count` sketches of each function that differs from the key."""
    part, dice = part_for(name), random.Random(f"{name}{seed}")
    form, model = part.form(SETTING), part.write(part.key(SETTING))
    for source in sources:
        curve = curve_of(source, function_of(f"lambda x: {source}", SETTING.names), form.x, form.y)
        same = written(map(simplified, curve.visible), form.x, form.y) == model
        if curve.visible and (source == KEYS[name][0] or not same):
            for at in range(count):
                style = STYLES[at % len(STYLES)]
                yield style, marked(part, hand(source, form, style, dice))


def main(count=100, seed=0):
    full, total = Counter(), Counter()
    for name in KEYS:
        row = []
        for kind, sources in {"fair": [KEYS[name][0]], **wrong_functions(name)}.items():
            found = list(trials(name, sources, count if kind == "fair" else count // 5, seed))
            for style, verdict in found:
                for label in (kind, style) if kind == "fair" else (kind,):
                    full[label] += verdict.status == "correct"
                    total[label] += 1
            right = sum(verdict.status == "correct" for _, verdict in found)
            credit = sum(verdict.earned for _, verdict in found) / max(len(found), 1)
            row.append(f"{kind} {right:3}/{len(found):<3} (mean {float(credit):.2f})")
            if kind == "fair":
                missed = dict(Counter(verdict.code for _, verdict in found if verdict.code))
        print(f"{name:16}", *row, missed)
    for label in total:
        print(f"{label}: full marks for {full[label]} of {total[label]}")


def mean_time(wrong):
    """Of a key, reading and marking. A wrong sketch is also tried against up to three mistakes."""
    dice, times = random.Random(wrong), []
    for name, (source, *_, confused) in KEYS.items():
        part = part_for(name)
        text = hand(confused[0] if wrong else source, part.form(SETTING), "wobble", dice)
        mistakes = [*confused, f"0.9 * ({source})", f"0.1 + ({source})"][:3] if wrong else []
        # As for a student whose numbers nobody before has had.
        scheme_of.cache_clear()
        start = time.process_time()
        key = part.key(SETTING)
        value = part.observe(part.form(SETTING).read(text).value, key, None)
        part.compare(value, key)
        for mistake in (part.mistaken(f"lambda x: {each}") for each in mistakes):
            mistake.compare(value, mistake.key(SETTING))
        times.append((time.process_time() - start) * 1000)
    return sum(times) / len(times)


def measure():
    from benchmarks import symbolic
    from benchmarks.figures import Figure

    scalar = symbolic.scalar_mean()
    for name, wrong in [("A right sketch", False), ("A wrong sketch, with three mistakes", True)]:
        yield Figure(name, mean_time(wrong), "ms", "a scalar formula", scalar, "5 times")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
