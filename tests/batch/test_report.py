"""The class report, and the mistakes that it discovers."""

import html
import random
import re
from itertools import cycle
from math import exp, sqrt, tanh

import pytest
import yaml

from grader.authoring.audit.exercise import audit_exercise
from grader.course.loader import Course
from grader.grading.discovery import search

REFERENCE = """
import math
def squash(z):
    return 1 / (1 + math.exp(-z))
def bend(z):
    return math.tanh(z)
def endless(z):
    while True:
        z += 1
def line(w, x, b):
    return w * x + b
"""
PARAMS = {name: {"min": 1.1, "max": 2.9, "step": 0.1} for name in "abc"}
WHOLE = {name: {"min": 2, "max": 9} for name in "abc"}


def number(answer):
    return {"type": "number", "answer": answer, "decimals": 3}


def write(room, part, params=PARAMS):
    exercise = {"params": params, "let": {"d": "a * a + b"}, "parts": {"p": part}}
    (room.course / "exercises/ex.yaml").write_text(yaml.safe_dump(exercise, sort_keys=False))
    (room.course / "reference").mkdir(exist_ok=True)
    (room.course / "reference/own.py").write_text(REFERENCE)


def hand_in(room, answer, size=16):
    """`answer` is given the student's number, the variant, and a, b and c."""
    course, sheets = Course(room.course), {}
    for at in range(size):
        variant = course.draw("q", f"s{at}").variants[0]
        typed = answer(at, variant, *map(float, variant.params.values()))
        typed = f"{typed:.3f}" if isinstance(typed, float) else typed
        sheets[f"s{at}.yaml"] = yaml.safe_dump({"answers": {"ex": {"p": typed}}})
    work = room.folder(sheets)
    assert room.grade(work).exit_code == 0
    return work


def entries(room):
    found = re.findall('<pre class="entry">(.*?)</pre>', room.read("report.html"), re.S)
    return [yaml.safe_load(html.unescape(entry)) for entry in found]


TABLE = {"type": "table", "decimals": 3, "rows": {"r": {"x": "a"}}, "columns": {"y": "x * b + c"}}
VECTOR = {"type": "vector", "decimals": 3, "answer": "[x * b + c for x in (a, c)]"}
FORMULA = {"type": "expression", "answer": "a*x^2 + b*x + c", "variables": ["x"]}
MATRIX = {"type": "matrix", "decimals": 3, "answer": "[[a * b + c, a], [b, c]]"}
DERIVATIVE = {"type": "derivative", "of": "a*x^2 + b*sin(x) + c*x", "wrt": "x"}
ANTIDERIVATIVE = {"type": "antiderivative", "of": "b*cos(x) + c", "wrt": "x"}
PLANTED = {
    "term": (number("a * b + c"), lambda a, b, c: a * b),
    "factor": (number("a * exp(b) + c"), lambda a, b, c: exp(b) + c),
    "sign": (number("c + exp(-a)"), lambda a, b, c: c + exp(a)),
    "swap": (number("a / b + a * c"), lambda a, b, c: b / a + b * c),
    "function": (number("c * squash(a)"), lambda a, b, c: c * tanh(a)),
    "in a let": (number("sqrt(d)"), lambda a, b, c: sqrt(a + b)),
    "in the reference": (number("line(a, b, c)"), lambda a, b, c: a / b + c),
    "vector": (VECTOR, lambda a, b, c: f"{a * b:.3f}, {c * b:.3f}"),
    "table": (TABLE, lambda a, b, c: {"r": {"y": f"{a * b:.3f}"}}),
    "matrix": (MATRIX, lambda a, b, c: f"[[{a * b:.3f}, {a}], [{b}, {c}]]"),
    "derivative": (DERIVATIVE, lambda a, b, c: f"2*{a}x + {b}cos(x)"),
    "antiderivative": (ANTIDERIVATIVE, lambda a, b, c: f"{b}sin(x)"),
    "formula": (FORMULA, lambda a, b, c: f"{a}x^2 + {c}"),
}


# Under `reveal: marks`, the stored marks have no diagnoses, so the search must make them again.
@pytest.mark.parametrize(
    ("name", "reveal"), list(zip(PLANTED, cycle(["marks", "feedback"]), strict=False))
)
def test_a_planted_method_is_found_and_its_entry_works(room, name, reveal):
    part, method = PLANTED[name]
    dice = random.Random(1)
    write(room, part)
    room.quiz(f"reveal: {reveal}")

    def answer(at, _, *params):
        return method(*(params if at < 8 else (dice.uniform(3, 9) for _ in params)))

    work = hand_in(room, answer)
    (entry,) = entries(room)
    explained = re.search(r"(\d+) of the \d+ students examined", room.read("report.html"))[1]
    assert 6 <= int(explained) <= 8
    write(room, part | ({"columns": entry} if name == "table" else entry))
    assert audit_exercise(Course(room.course), "ex") == []
    room.grade(work)
    assert entries(room) == []
    assert re.search(rf">{explained}</td><td><p>ex::p <code>found-", room.read("report.html"))


@pytest.mark.parametrize(
    "guess",
    [
        lambda dice, key: dice.randint(0, 30),
        lambda dice, key: key + dice.choice([-3, -2, -1, 1, 2, 3]),
        lambda dice, key: dice.choice([0, 1]),
        lambda dice, key: round(dice.uniform(0, 2 * key), 2),
    ],
)
def test_random_answers_yield_no_method(room, guess):
    write(room, {"type": "number", "answer": "line(a, b, c) - d // 4"}, WHOLE)
    dice = random.Random(2)
    hand_in(room, lambda _, v, a, b, c: str(guess(dice, a * b + c - (a * a + b) // 4)), size=45)
    assert entries(room) == []
    assert '"examined":40' in room.read("records/run/searches.json")


def test_a_wrong_key_is_flagged_and_a_second_run_searches_nothing(room, monkeypatch):
    write(room, number("a * b - c"))
    work = hand_in(room, lambda at, _, a, b, c: a * b + (c if at < 28 else -c), size=32)
    page = room.read("report.html")
    assert "Check the key of ex::p.</strong> 28 of the 32 who answered got it wrong." in page
    assert "fit the key “a * b + c”." in page
    monkeypatch.setattr(search, "_methods", None)
    again = room.grade(work)
    assert (again.exit_code, room.read("report.html")) == (0, page)
    assert "Note: Check the key of ex::p. 28 of the 32" in again.output


@pytest.mark.parametrize("wrong_row", [None, 4])
def test_a_table_is_flagged_by_its_cells(room, wrong_row):
    rows = {f"r{n}": {"x": str(n)} for n in range(8)}
    write(room, {"type": "table", "rows": rows, "columns": {"y": "x + 100"}})

    def answer(at, *_):
        wrong = (wrong_row, at % 8 if wrong_row is None or at < 2 else None)
        return {f"r{n}": {"y": str(7 if n in wrong else n + 100)} for n in range(8)}

    hand_in(room, answer)
    flags = re.findall(r"who answered got (\S+) wrong", room.read("report.html"))
    assert flags == ([] if wrong_row is None else ["r4.y"])
