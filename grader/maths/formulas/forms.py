"""Whether a formula is written in a required form. Its value is checked elsewhere."""

from collections import Counter
from collections.abc import Iterator
from fractions import Fraction
from typing import Any, NamedTuple

from grader.maths.formulas.budget import Exhausted
from grader.maths.formulas.printing import typed
from grader.maths.formulas.rational import Quotient, factors_of, is_rational, quotient
from grader.maths.formulas.tree import (
    CONDITIONS,
    Node,
    folded,
    free_names,
    is_complex,
    named,
    nodes,
    rebuild,
)

_PIECEWISE = frozenset({"abs", "max", "min", "clip", "relu", "sign", "step", "cases"})


class Power(NamedTuple):
    base: Node
    exponent: int


def flaw_in(tree: Node, form: str, variable: str, key: Node) -> str:
    """What keeps the tree from being in the form, or nothing. Raises `Exhausted`."""
    if name := _needless_function(tree, key):
        return f"Write it without {name}."
    if form == "factored":
        return _unfactored(tree) or _coarser(tree, key)
    if form == "expanded":
        return _unexpanded(tree)
    if form == "single-fraction":
        return _several_fractions(tree)
    if form == "completed-square":
        return _incomplete_square(tree, variable)
    return next(filter(None, (_unsplit(term, variable) for term in _shares(tree, variable))), "")


def rewritten(tree: Node, form: str, variable: str) -> Iterator[Node]:
    """The tree in that form, by sympy, if it is small enough."""
    import sympy

    from grader.maths.formulas.calculus import from_sympy, to_sympy

    if quotient(rebuild(tree, folded)) is None:
        return
    unit = sympy.Symbol("@i")
    whole = to_sympy(rebuild(tree, folded)).replace(_is_algebraic, _algebraic).subs(unit, sympy.I)
    try:
        if form == "partial-fractions":
            terms = [sympy.apart(whole, sympy.Symbol(variable))]
        elif form == "completed-square":
            terms = _square_and_rest(whole, sympy.Symbol(variable))
        else:
            terms = [sympy.expand(whole) if form == "expanded" else sympy.factor(whole)]
    except (sympy.PolynomialError, NotImplementedError):
        return
    found = [rebuild(from_sympy(term.xreplace({sympy.I: unit})), _by_degree) for term in terms]
    yield Node("add", tuple(found)) if found[1:] else found[0]


def _square_and_rest(quadratic: Any, x: Any) -> list[Any]:
    import sympy

    polynomial = sympy.Poly(quadratic, x)
    if polynomial.degree() != 2:
        raise sympy.PolynomialError
    a, b, c = polynomial.all_coeffs()
    square, rest = a * (x + b / (2 * a)) ** 2, c - b**2 / (4 * a)
    return [square, rest] if rest != 0 else [square]


def _is_algebraic(part: Any) -> bool:
    """Whether it is a power or a root that sympy must see into, rather than leave inert."""
    op = getattr(part, "op", "")
    return bool(part.args[1].is_Integer if op == "pow" else op == "sqrt" and part.args[0].is_Number)


def _algebraic(part: Any) -> Any:
    import sympy

    return sympy.sqrt(*part.args) if part.op == "sqrt" else sympy.Pow(*part.args)


def _by_degree(node: Node) -> Node:
    """The terms of a sum with the highest powers first, and any `i` last."""

    def order(term: Node) -> tuple[object, ...]:
        powers = {base.name: exponent for base, exponent in _powers(term) if base.name}
        names = sorted(free_names(node))
        return -sum(powers.values()), [-powers.get(name, 0) for name in names], is_complex(term)

    plain = node.op == "add" and not _divides(node)
    return Node("add", tuple(sorted(node.args, key=order))) if plain else node


def _needless_function(tree: Node, key: Node) -> str:
    """A function that the key has no need of, and that could hide a bracket, as in |x + 1|^2."""

    def functions(formula: Node) -> list[Node]:
        steps = (node for node in nodes(rebuild(formula, folded)) if node.args and free_names(node))
        return [node for node in steps if not is_rational(node) and node.op not in CONDITIONS]

    known = {node.op for node in functions(key)}
    for node in functions(tree):
        if node.op not in known and (not known or node.op in _PIECEWISE):
            return {"cases": "cases", "pow": "that power"}.get(node.op, node.op)
    return ""


def _powers(tree: Node, exponent: int = 1) -> Iterator[Power]:
    """The factors of a product as it is written, without its sign."""
    if tree.op in ("mul", "neg", "inv"):
        for arg in tree.args:
            yield from _powers(arg, -exponent if tree.op == "inv" else exponent)
    elif (whole := _whole_exponent(tree)) is not None:
        yield from _powers(tree.args[0], exponent * whole)
    else:
        yield Power(tree, exponent)


def _whole_exponent(node: Node) -> int | None:
    if node.op != "pow":
        return None
    power = rebuild(node.args[1], folded)
    return power.ratio[0] if power.op == "number" and power.ratio[1] == 1 else None


def _terms(tree: Node) -> Iterator[Node]:
    for term in tree.args if tree.op == "add" else (tree,):
        yield from _terms(term) if term.op == "add" else (term,)


def _polynomials(tree: Node) -> Quotient:
    found = quotient(rebuild(tree, folded))
    if found is None:
        raise Exhausted
    return found


def _sums(tree: Node) -> list[Power]:
    return [one for one in _powers(tree) if one.base.op == "add" and free_names(one.base)]


def _unfactored(tree: Node) -> str:
    for base, _ in _sums(tree):
        top, bottom, atoms = _polynomials(base)
        if any(n and free_names(atom) for atom, n in zip(atoms, bottom.degrees(), strict=True)):
            return f"{typed(base)} is a sum with a fraction in it, not a factor."
        content, factors = factors_of(top)
        if sum(power for _, power in factors) > 1:
            return f"{typed(base)} can be factored{'' if base is tree else ' further'}."
        common = abs(Fraction(int(content), int(bottom.content())).numerator)
        if common > 1:
            return f"The terms of {typed(base)} have a common factor."
        if len(top) < 2:
            return f"Collect the terms of {typed(base)}."
    return ""


def _coarser(tree: Node, key: Node) -> str:
    """A key such as (x - √2)(x + √2) asks for more than the rational factors."""
    mine, wanted = _sums(tree), _sums(key)
    if any(one.exponent < 0 for one in wanted) or _unfactored(key):
        return ""
    fewer = sum(one.exponent for one in mine) < sum(one.exponent for one in wanted)
    return "It can be factored further." if fewer else ""


def _unexpanded(tree: Node) -> str:
    seen: dict[frozenset[tuple[Node, int]], Node] = {}
    for term in _terms(tree):
        powers: Counter[Node] = Counter()
        for base, exponent in _powers(term):
            if base.op == "add" and exponent > 0:
                return f"Multiply out {typed(term)}."
            if base.op != "number":
                powers[base] += exponent
        for base, exponent in powers.items():
            if is_complex(base) and not free_names(base) and (base.op != "i" or exponent < 0):
                return f"Write {typed(term)} as a + bi."
            if exponent > 1 and (base.op == "i" or (base.op == "sqrt" and not free_names(base))):
                return f"Work out {typed(base)}^{exponent}."
        kind = frozenset(item for item in powers.items() if item[1])
        if kind in seen:
            return f"Collect the like terms {typed(seen[kind])} and {typed(term)}."
        seen[kind] = term
    return ""


def _divides(node: Node) -> bool:
    """Whether it has a fraction outside its functions and exponents."""
    if (whole := _whole_exponent(node)) is not None:
        return whole < 0 or _divides(node.args[0])
    return node.op == "inv" or (is_rational(node) and any(map(_divides, node.args)))


def _several_fractions(tree: Node) -> str:
    while tree.op == "neg":
        tree = tree.args[0]
    if not _divides(tree):
        return ""
    last = tree.args[-1]
    if tree.op != "mul" or last.op != "inv":
        return "Put everything over one denominator."
    if any(map(_divides, (*tree.args[:-1], *last.args))):
        return "The numerator and the denominator must have no fractions of their own."
    return ""


def _shares(tree: Node, variable: str) -> Iterator[Node]:
    """The terms of a sum, looking inside a constant multiple such as (1/2)(… - …)."""
    for term in _terms(tree):
        varying = [one for one in _powers(term) if variable in free_names(one.base)]
        if len(varying) == 1 and varying[0].base.op == "add" and varying[0].exponent == 1:
            yield from _shares(varying[0].base, variable)
        else:
            yield term


def _unsplit(term: Node, variable: str) -> str:
    varying = [one for one in _powers(term) if variable in free_names(one.base)]
    if not any(one.exponent < 0 or _divides(one.base) for one in varying):
        return ""
    top, bottom, atoms = _polynomials(term)
    at = atoms.index(named(variable))
    degrees = [degree for factor, _ in factors_of(bottom)[1] if (degree := factor.degrees()[at])]
    if len(degrees) > 1:
        return f"{typed(term)} can be split further, since its denominator has different factors."
    if degrees and top.degrees()[at] >= degrees[0]:
        return f"{typed(term)} can be split further, since its numerator's degree is too high."
    return ""


def _incomplete_square(tree: Node, variable: str) -> str:
    terms = [term for term in _shares(tree, variable) if variable in free_names(term)]
    varying = [one for term in terms for one in _powers(term) if variable in free_names(one.base)]
    if len(varying) != 1 or varying[0].exponent != 2:
        return f"Write it so that {variable} appears only once, inside a square."
    base = varying[0].base
    if sum(variable in free_names(term) for term in _terms(base)) > 1:
        return f"Collect the terms of {typed(base)}."
    return ""
