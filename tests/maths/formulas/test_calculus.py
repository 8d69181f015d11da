from random import Random

import pytest
import sympy

from grader.core.errors import Unreadable
from grader.maths.formulas.calculus import derivative
from grader.maths.formulas.names import Vocabulary
from grader.maths.formulas.parser import parse
from grader.maths.formulas.printing import typed

NAMES = Vocabulary(("x", "y"))
STEPS = ["{} + {}", "{} - {}", "{}*{}", "{}/{}", "{}**2*{}"]


@pytest.mark.parametrize(
    ("function", "steps", "expected"),
    [
        ("x*x + 3x^2 - x", "x", "8*x - 1"),
        ("(2x + 1)^3", "x", "6*(2*x + 1)^2"),
        ("x/(1 + x)", "x", "1/(x + 1) - x/(x + 1)^2"),
        ("x^2 y^3", "xy", "6*x*y^2"),
        ("sigmoid(2x)", "x", "2*sigmoid(2*x)*(1 - sigmoid(2*x))"),
        ("9^9^9 x", "x", "9^387420489"),
        ("y! x", "x", "factorial(y)"),
    ],
)
def test_like_terms_are_collected(function, steps, expected):
    assert typed(derivative(parse(function, NAMES).tree, tuple(steps))) == expected


def test_a_factorial_has_no_derivative():
    with pytest.raises(Unreadable, match="factorial"):
        derivative(parse("x!", NAMES).tree, ("x",))


def rational_function(random, depth):
    if not depth:
        return random.choice(["x", "x", "y", "(x + 3)", "(2*y - x)"])
    first, second = (rational_function(random, depth - 1) for _ in range(2))
    return f"({random.choice(STEPS).format(first, second)})"


@pytest.mark.parametrize("seed", range(30))
def test_a_rational_function_has_sympys_derivative(seed):
    text = rational_function(Random(seed), 2)
    found = sympy.sympify(typed(derivative(parse(text, NAMES).tree, ("x",))))
    point = {"x": sympy.Rational(3, 7), "y": sympy.Rational(-5, 11)}
    assert found.subs(point) == sympy.sympify(text).diff("x").subs(point)
