"""Seeded properties of comparing solutions, against plain arithmetic on fractions."""

import operator
from contextlib import suppress
from fractions import Fraction

from hypothesis import given, settings
from hypothesis import strategies as st

from grader.answers.equation_form import EquationForm, EquationStepsForm
from grader.answers.sets import SetForm
from grader.answers.steps import StepsForm
from grader.core.errors import Unreadable
from grader.maths.formulas.domains import read_space
from grader.maths.formulas.names import Vocabulary
from grader.maths.precision import Precision
from grader.maths.solutions.comparison import difference
from grader.maths.solutions.matching import Matcher
from grader.maths.solutions.statements import read_statement, typed

SPACE = read_space("x y")
SIGNS = {
    "<": operator.lt,
    "<=": operator.le,
    "=": operator.eq,
    "!=": operator.ne,
    ">=": operator.ge,
    ">": operator.gt,
}
FLIPPED = dict(zip(SIGNS, [">", ">=", "=", "!=", "<=", "<"], strict=True))
GRID = [Fraction(n, 2) for n in range(-6, 7)]

small = st.integers(-3, 3)
lines = st.builds("(({})*x + ({})*y + ({}))".format, small, st.integers(-1, 1), small)
sides = st.one_of(
    lines,
    st.builds("abs{}".format, lines),
    st.builds("{}*{}".format, lines, lines),
    st.builds("{}/(x - ({}))".format, lines, small),
    st.builds("(x*x + y*y - {})".format, st.integers(0, 5)),
)
comparisons = st.tuples(sides, st.sampled_from([*SIGNS]), small)
statements = st.tuples(
    st.sampled_from([" and ", " or "]), st.lists(comparisons, min_size=1, max_size=2)
)


def text_of(statement):
    word, parts = statement
    return word.join(f"{side} {sign} {bound}" for side, sign, bound in parts)


def read(text):
    return read_statement(text, Vocabulary(("x", "y")), ("x", "y"))[0]


def holds(statement, **point):
    def one(side, sign, bound):
        with suppress(ZeroDivisionError):
            return SIGNS[sign](eval(side, point), bound)
        return False

    word, parts = statement
    return (all if word == " and " else any)(one(*part) for part in parts)


@settings(max_examples=30)
@given(statements, st.sampled_from(["-2({})", "e^(-({}))", "-({})^3", "-sigmoid({})"]))
def test_a_falling_function_of_both_sides_flips_the_sign(statement, falling):
    word, parts = statement
    changed = [(falling.format(a), FLIPPED[sign], falling.format(b)) for a, sign, b in parts]
    found = difference(read(text_of((word, changed))), read(text_of(statement)), SPACE)
    assert not found.extra and not found.missing
    assert found.same or falling != "-2({})"


@settings(max_examples=40)
@given(statements, statements)
def test_verdicts_agree_with_arithmetic(answer, key):
    found = difference(read(text_of(answer)), read(text_of(key)), SPACE)
    assert found.complete
    seen = {(holds(answer, x=x, y=y), holds(key, x=x, y=y)) for x in GRID for y in GRID}
    for cell, outcome in [(found.extra, (True, False)), (found.missing, (False, True))]:
        assert cell or outcome not in seen
        if cell and all(value.op == "number" for value in cell.point.values()):
            point = {"x": GRID[0], "y": GRID[0]} | {n: at.value for n, at in cell.point.items()}
            assert (holds(answer, **point), holds(key, **point)) == outcome


@settings(max_examples=40)
@given(statements)
def test_a_statement_reads_back_as_it_is_shown(statement):
    tree = read(text_of(statement))
    assert difference(read(typed(tree)), tree, SPACE).same


@settings(max_examples=60)
@given(st.lists(st.tuples(small, st.integers(0, 3)), min_size=1, max_size=3), st.data())
def test_sets_are_equal_when_their_members_are(members, data):
    others = data.draw(st.lists(st.sampled_from([*members, (9, 1)]), min_size=1, max_size=4))
    key = SetForm().read(", ".join(f"{a} + {b}√2" for a, b in members)).value
    answer = SetForm().read(" or ".join(f"x = sqrt({2 * b * b}) + ({a})" for a, b in others)).value
    verdict = Matcher((), False, Precision()).verdict(*([m.tree for m in s] for s in (answer, key)))
    assert verdict.status == ("correct" if {*others} == {*members} else "incorrect")


@settings(max_examples=300)
@given(
    st.lists(
        st.sampled_from(
            [*"xy12=<±,;()[]{}|\n\\-^", " or ", " and ", "d/dx", "u", "let ", "so ", "∈", "∫"]
        ),
        min_size=1,
        max_size=9,
    )
)
def test_any_text_is_read_or_refused(pieces):
    for form in (EquationForm, EquationStepsForm, SetForm, StepsForm):
        with suppress(Unreadable):
            assert form(variables=("x",)).read("".join(pieces).strip() or "x").shown
