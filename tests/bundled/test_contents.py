"""The bundled course's texts, figures and manual."""

import re
from itertools import pairwise

import pytest

from grader.render.figures import check_figures, pictures_of
from grader.render.view import view_paper
from tests.repository import manual

SOLUTIONS_READ = 25


MANUAL = manual("course")


def test_every_exercise_is_complete_and_in_a_quiz(bundled):
    plans = [bundled.plan(id) for id in bundled.exercise_ids]
    assigned = {id for name in bundled.quiz_names for id in bundled.quiz(name).plans}
    assert assigned == {*bundled.exercise_ids}
    assert [p.id for p in plans if not (p.exercise.hints and p.exercise.solution)] == []
    types = {part.__struct_config__.tag for p in plans for part in p.exercise.parts.values()}
    wanted = "number vector table derivative expression choice choices match order interval text"
    assert types >= {*wanted.split(), "code", "matrix", "antiderivative", "equation"}


def arithmetic(latex):
    """The value of one side of an equation, if it holds only numbers."""
    text = re.sub(r"\\frac\{([^{}]*)\}\{([^{}]*)\}", r"(\1)/(\2)", latex).strip(" .,")
    text = text.replace("\\times", "*").replace("^", "**").replace("{", "(").replace("}", ")")
    return (
        eval(text)
        if re.fullmatch(r"[-+*/()\d. ]+", text) and not re.search(r"\d\(", text)
        else None
    )


def test_the_numbers_in_a_solution_give_the_result_that_it_shows(bundled):
    checked, wrong = set(), set()
    for id in bundled.exercise_ids:
        for number in range(SOLUTIONS_READ if "fixed" in bundled.plan(id).exercise.solution else 3):
            solution = bundled.draw(id, f"sample-{number}").variants[0].solution()
            for formula in re.findall(r"\$+([^$]+)\$+", solution):
                for left, right in pairwise(formula.split("=")):
                    shown = re.fullmatch(r" ?-?\d+(?:\.(\d+))?\.?", right)
                    if shown and (value := arithmetic(left)) is not None:
                        checked.add(id)
                        if abs(value - arithmetic(right)) > 0.5000001 / 10 ** len(shown[1] or ""):
                            wrong.add(formula)
            if id == "softmax":
                *terms, total = map(float, re.findall(r"\d+\.\d+", solution)[:5])
                assert sum(terms) == pytest.approx(total, abs=1e-9)
    assert wrong == set()
    assert {"five-activations", "nudge-slope", "saturation", "tanh-value"} <= checked


@pytest.mark.parametrize("quiz", ["activations", "functions", "slopes", "gradients", "end-of-unit"])
def test_a_quiz_defines_the_activations_that_it_asks_about(bundled, quiz):
    view = view_paper(bundled, bundled.draw(quiz, "sample"), figures=False)
    text = view.intro + "".join(part.prompt for each in view.exercises for part in each.parts)
    for name in ("Sigmoid", "tanh", "ReLU", "Leaky ReLU", "PReLU"):
        assert f"- {name} is $" in text


def test_every_students_figures_can_be_drawn(bundled):
    illustrated = [id for id in bundled.exercise_ids if bundled.plan(id).exercise.figures]
    assert "five-activations" in illustrated
    for id in illustrated:
        for number in range(25):
            check_figures(bundled.draw(id, f"sample-{number}").variants[0])


def test_the_network_shows_the_students_own_numbers(bundled):
    variant = bundled.draw("five-activations", "sample").variants[0]
    [picture] = pictures_of(variant)
    shown = re.findall(r">(?:bias )?(−?[\d.]+)</text>", picture.data.decode())
    assert sorted(float(text.replace("−", "-")) for text in shown) == sorted(
        variant.params.values()
    )


def test_the_manual_lists_every_exercise_and_everyones_maximum(bundled):
    assert {*re.findall(r"\| `([\w-]+)` \| [a-z]", MANUAL)} == {*bundled.exercise_ids}
    listed = {name: float(points) for name, points in re.findall(r"`(\S+)` \| (\d+) \|", MANUAL)}
    for student in ("sample-1", "sample-2", "sample-3"):
        papers = (bundled.draw(name, student) for name in bundled.quiz_names)
        assert {p.quiz: view_paper(bundled, p, figures=False).points for p in papers} == listed


def test_the_audit_finds_no_fault_and_gives_no_warning(bundled, cli):
    result = cli("check", "--course", bundled.root, "--strict", "--variants", 20)
    assert result.exit_code == 0, result.output
