"""Solves a statement for one variable, to give a model answer."""

from contextlib import suppress
from fractions import Fraction
from itertools import groupby

from grader.maths.formulas.budget import Budget, Exhausted
from grader.maths.formulas.core import lowered
from grader.maths.formulas.domains import REAL, Domain, Space
from grader.maths.formulas.enclosures import Unsure
from grader.maths.formulas.equivalence import WORK
from grader.maths.formulas.evaluation import Undefined
from grader.maths.formulas.kinks import guards
from grader.maths.formulas.rational import as_tree, factored
from grader.maths.formulas.tidying import tidied, with_fractions
from grader.maths.formulas.tree import (
    COMPARISONS,
    MIRRORED,
    ONE,
    TRUE,
    E,
    Node,
    call,
    free_names,
    joined,
    named,
    nodes,
    rebuild,
)
from grader.maths.intervals import Span
from grader.maths.solutions.cells import Cells, Position
from grader.maths.solutions.comparison import solves
from grader.maths.solutions.constants import fitted, simplest, value_of
from grader.maths.solutions.periods import period_of
from grader.maths.solutions.polynomials import atoms_of, coefficients
from grader.maths.solutions.statements import FALSE, WHOLE


def solutions_for(statement: Node, name: str, space: Space) -> list[Node]:
    """Statements with the variable alone on one side. The caller checks which one is right."""
    statement = lowered(statement)
    found = []
    if free_names(statement) == {name}:
        with suppress(Exhausted, Unsure, Undefined):
            domain = dict(space)[name]
            if domain == REAL and (period := period_of(statement, name)):
                found = [_repeating(statement, name, period)]
            else:
                found = [_on_a_line(statement, name, ((name, domain),))]
    elif statement.op in COMPARISONS:
        found = _isolated(statement, named(name))
    written = (one for one in found if not any(node.op == "fitted" for node in nodes(one)))
    tidy = (tidied(rebuild(one, _as_typed)) for one in written)
    return [with_fractions(one) if Node("pi") in nodes(one) else one for one in tidy]


def _repeating(statement: Node, name: str, period: Fraction) -> Node:
    """An equation's solutions in one period, each plus any number of periods."""
    domain = Domain((Span(Fraction(0), period * (1 - Fraction(1, 2**60)), True),))
    places = Cells(Budget(WORK)).places(guards(statement, True), ((name, domain),))
    values = [place.value for place in places if solves(statement, {name: place.value})]
    # The solutions may repeat sooner than the waves do, as those of tan x do.
    for count in range(len(values), 0, -1):
        kept = len(values) // count
        gaps = (value_of(b) - value_of(a) for a, b in zip(values, values[kept:], strict=False))
        even = all(abs(gap * count / period - 1) < 1e-20 for gap in gaps)
        if kept * count == len(values) and even:
            whole = Node(WHOLE, name="n" if name == "k" else "k")
            turns = call("mul", whole, _in_pi(fitted(period / count)))
            options = (call("add", _in_pi(value), turns) for value in values[:kept])
            return joined("or", [call("==", named(name), option) for option in options])
    return FALSE


def _in_pi(constant: Node) -> Node:
    """As a fraction or a fraction of π, if it is one."""
    share = simplest(call("mul", constant, call("inv", Node("pi"))))
    return call("mul", share, Node("pi")) if share.op == "number" else simplest(constant)


def _on_a_line(statement: Node, name: str, space: Space) -> Node:
    places = Cells(Budget(WORK)).places(guards(statement, True), space)
    places = [
        at._replace(value=_in_pi(at.value)) if at.value.op == "fitted" else at for at in places
    ]
    pieces = []
    numbered = range(len(places))
    for holds, run in groupby(numbered, lambda at: solves(statement, {name: places[at].value})):
        if holds:
            indices = list(run)
            pieces.append(_stretch(places, indices[0], indices[-1], named(name)))
    return joined("or", pieces or [FALSE])


def _stretch(places: list[Position], first: int, last: int, variable: Node) -> Node:
    if first == last and places[first].on_edge:
        return call("==", variable, places[first].value)
    limits = []
    if places[first].on_edge:
        limits.append(call(">=", variable, places[first].value))
    elif first:
        limits.append(call(">", variable, places[first - 1].value))
    if places[last].on_edge:
        limits.append(call("<=", variable, places[last].value))
    elif last + 1 < len(places):
        limits.append(call("<", variable, places[last + 1].value))
    if len(limits) == 2:
        limits[0] = call(MIRRORED[limits[0].op], *reversed(limits[0].args))
    return joined("and", limits or [TRUE])


def _isolated(comparison: Node, variable: Node) -> list[Node]:
    found = factored(comparison.args[0])
    options = []
    for factor, _ in found.factors if found else ():
        if variable in atoms_of(factor) and len(terms := coefficients(factor, variable)) == 2:
            rest, scale = terms
            side = 1 if scale[0][1] > 0 else -1
            top = as_tree(tuple((term, -side * value) for term, value in rest))
            bottom = tidied(as_tree(tuple((term, side * value) for term, value in scale)))
            value = top if bottom == ONE else call("mul", top, call("inv", bottom))
            options += [
                call(op, variable, value) for op in (comparison.op, MIRRORED[comparison.op])
            ]
    return options


def _as_typed(node: Node) -> Node:
    if node.op == "pow" and node.args[1].ratio == (1, 2):
        return call("sqrt", node.args[0])
    return call("pow", E, node.args[0]) if node.op == "exp" else node
