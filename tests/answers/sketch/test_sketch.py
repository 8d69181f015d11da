"""Reading and marking sketches."""

import math
from fractions import Fraction

import pytest

from benchmarks import sketches
from grader.answers.axes import Scale
from grader.answers.sketch.form import GUESSES, SketchForm
from grader.authoring.audit import audit_exercise
from grader.core.errors import CourseError, Unreadable

FORM = SketchForm(x=Scale("", -4, 4), y=Scale("", -4, 4))
AXES = {"x": {"min": -4, "max": 4}, "y": {"min": -4, "max": 4}}


def exercise(function, **options):
    part = {"type": "sketch", "answer": f"lambda x: {function}", **AXES, **options}
    return {"parts": {"p": part}}


def drawn(function, low=-4, high=4):
    across = [low + (high - low) * step / 40 for step in range(41)]
    return ", ".join(f"({x:.2f}, {function(x):.2f})" for x in across)


@pytest.mark.parametrize(
    "text",
    [
        "(-4, 0), (0, 0.5), (4, 1)",
        "(-4,0)(0,.5)(+4,1e0).",
        "(−4; 0); (0; 0,5); (4; 1)",
        "(-4, 0)\n(0, 0,5)\n(8/2, 1)",
        "[[-4, 0], [0, 1/2], [4, 1]]",
        "(0, 0.5), (-4, 0), (4, 1)",
        "(-4, 0), (0, 0.5), (4, 1); (2, 3);",
    ],
)
def test_spellings_of_one_stroke(text):
    assert FORM.read(text).value.strokes == (((-4, 0), (0, 0.5), (4, 1)),)


@pytest.mark.parametrize(
    "text, reason",
    [
        ("y = x^2", "'y' is not a point"),
        ("(0, 0), (1, 1", "is not a point"),
        ("(0, 0), (pi, 1)", "decimals or fractions"),
        ("(0, 0), (1,2,3)", "decimals or fractions"),
        ("(0, 0), (1/0, 1)", "decimals or fractions"),
        ("(0, 0), (1e999, 1)", "decimals or fractions"),
        ("(0, 0)", "One point"),
        (";", "is not a point"),
        ("(0, 0)" * 601, "600 points"),
        ("(0, 0), (1, 1);" * 31, "30 strokes"),
        ("(" * 20_001, "20,000 characters"),
    ],
    ids=lambda text: text[:20],
)
def test_unreadable(text, reason):
    with pytest.raises(Unreadable, match=reason):
        FORM.read(text)


BRANCHES = drawn(lambda x: 1 / x, -4, -0.25), drawn(lambda x: 1 / x, 0.25, 4)
STEP = "2 if x > 0 else -1"


@pytest.mark.parametrize(
    "function, text, status, code",
    [
        ("max(0, x)", "(-4, 0), (0, 0), (4, 4)", "correct", ""),
        ("max(0, x)", "(-40, 0), (0, 0), (1e90, 1e90)", "correct", ""),
        ("max(0, x)", "(-4, 0), (0, 0), (4, 4); (4, 3.9), (0, 0.1), (-4, 0.1)", "correct", ""),
        ("max(0, x)", "(-2, 0), (0, 0), (4, 4)", "partial", "incomplete"),
        ("max(0, x)", "(-4, 0), (1, 0), (4, 3)", "partial", "corner"),
        ("max(0, x)", "(-4, 0), (4, 4)", "incorrect", "straight-line"),
        ("max(0, x)", "(10, 0), (14, 4)", "incorrect", "off-axes"),
        ("max(0, x)", "(-4, 0), (0, 0), (4, 4); (-4, 2), (4, -2)", "incorrect", "not-a-function"),
        ("max(0, x)", drawn(lambda x: 3 * math.sin(5 * x)), "incorrect", "scribble"),
        (STEP, "(-4, -1), (0, -1); (0, 2), (4, 2)", "correct", ""),
        (STEP, "(-4, -1), (0.1, -1), (0, 2), (4, 2)", "correct", ""),
        (STEP, "(-4, -1), (-1, -1), (1, 2), (4, 2)", "partial", "jump"),
        (STEP, "(-4, -1), (0, -1); (0, 3), (4, 3)", "partial", "jump"),
        ("1 / x", "; ".join(BRANCHES), "correct", ""),
        ("1 / x", "; ".join([*BRANCHES, "(0, -4), (0.1, 4)", "(-4, 0), (4, 0.1)"]), "correct", ""),
        ("1 / x", ", ".join(BRANCHES), "partial", "asymptote"),
        ("3 - x * x / 2", drawn(lambda x: 3 - (x - 0.7) ** 2 / 2), "partial", "turn"),
        ("x / 2 + 1", "(-4, -1), (4, 3)", "correct", ""),
        ("x / 2 + 1", "(-4, 1), (4, 1)", "incorrect", "straight-line"),
        ("2", "(-4, 2.1), (4, 1.9)", "correct", ""),
        ("2", "(-4, 1), (4, 1)", "incorrect", "level"),
    ],
    ids=lambda text: text[:24],
)
def test_verdicts(make_course, mark, function, text, status, code):
    found = mark(make_course(exercise(function)), {"p": text})["p"]
    assert (found.status, found.code) == (status, code)
    assert not any(map(str.isdigit, found.feedback))


@pytest.mark.parametrize("name", sketches.KEYS)
def test_simulated_hands(name):
    source, *_, confused = sketches.KEYS[name]
    fair = [verdict.earned for _, verdict in sketches.trials(name, [source], 10, 0)]
    assert sum(fair) / len(fair) >= Fraction(9, 10)
    assert all(verdict.earned < 1 for _, verdict in sketches.trials(name, confused, 3, 0))
    part = sketches.part_for(name)
    form, key = part.form(sketches.SETTING), part.key(sketches.SETTING)
    assert sketches.marked(part, part.write(key)).status == "correct"
    for guess in GUESSES if name != "line" else ("flat", "scribble"):
        assert sketches.marked(part, form.filled_with(guess)).earned == 0


def test_a_mistake_is_matched_on_the_axes_that_were_drawn_on(make_course, mark):
    mistakes = [{"answer": "lambda x: 2 * abs(x)", "feedback": "Too steep.", "code": "steep"}]
    course = make_course(exercise("abs(x)", y={}, mistakes=mistakes))
    found = mark(course, {"p": "(-4, 8), (0, 0), (4, 8)"})["p"]
    assert (found.code, found.feedback) == ("steep", "Too steep.")


def test_a_sketch_follows_through_from_an_earlier_formula(make_course, mark):
    slope = {
        "type": "derivative",
        "of": "x^3/6",
        "mistakes": [{"answer": "x^2/2 - 3", "feedback": "No."}],
    }
    course = make_course({"parts": {"slope": slope, **exercise("slope(x)")["parts"]}})
    found = mark(course, {"slope": "x^2/2 - 3", "p": drawn(lambda x: x * x / 2 - 3)})["p"]
    assert (found.code, found.score) == ("follow-through", 0.5)


@pytest.mark.parametrize(
    "function, finding",
    [
        ("abs(x)", ""),
        ("sin(x) / 10", "too shallow"),
        ("3 * sin(6 * x)", "turns too often"),
        ("x * x + 9", "outside the axes"),
        ("x", "Always answering '(-4, -4), (4, 4)'"),
    ],
)
def test_the_audit(make_course, function, finding):
    messages = [each.message for each in audit_exercise(make_course(exercise(function)), "ex")]
    assert any(finding in message for message in messages) if finding else messages == []


def test_the_terminal_shortens_a_long_drawing(make_course, folder, cli):
    course = make_course(exercise("abs(x)"))
    sheet = {"quiz": "ex", "student": "sample", "answers": {"ex": {"p": drawn(abs)}}}
    shown = cli("grade", folder({"answers.yaml": sheet}), "--course", course.root).output
    assert "… (read as 41 points in one stroke)" in shown


def test_a_bare_formula_is_explained(make_course):
    with pytest.raises(CourseError, match="lambda x: x"):
        make_course({"parts": {"p": {"type": "sketch", "answer": "x**2"}}}).plan("ex")


@pytest.mark.parametrize("student", ["sample-1", "sample-2", "sample-3"])
def test_the_bundled_exercise(bundled, mark, student):
    params = bundled.draw("sketch-sigmoid", student).variants[0].params
    height, w, centre = (float(params[name]) for name in ("height", "w", "centre"))

    def marks(w):
        def output(x):
            return height / (1 + math.exp(w * (centre - x)))

        def slope(x):
            return (output(x + 0.01) - output(x - 0.01)) / 0.02

        answers = {"output": drawn(output, -6, 6), "slope": drawn(slope, -6, 6)}
        return mark(bundled, answers, "sketch-sigmoid", student)

    assert {each.status for each in marks(w).values()} == {"correct"}
    assert marks(-w)["output"].code == "sigmoid-sign"
