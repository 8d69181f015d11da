"""Scenarios: short lists of Python steps that run on the reference and on the student's code.

Whatever in a step does not involve the student's code is worked out in the grader, and reaches the
sandbox only as data.
"""

import ast
import builtins
from collections.abc import Iterator, Mapping, Set
from functools import lru_cache, partial
from typing import Annotated, Any, NamedTuple

from msgspec import Meta, Struct

from grader.answers.base import Setting, problem
from grader.answers.code.cases import OWN_NAMES, Case, draws_from
from grader.answers.code.compare import has_nan, is_comparable
from grader.answers.code.reference import Solver
from grader.answers.fields import Word, course_error
from grader.core.errors import Problem, suggest
from grader.maths.expressions import compile_expression, evaluate, names_in
from grader.sandbox.steps import ARGUMENT, run_step


class Gradient(Struct, frozen=True, forbid_unknown_fields=True):
    # The variable that holds the forward pass's result.
    of: Word
    # Each input to nudge, with an expression for the student's gradient with respect to it.
    wrt: Annotated[dict[str, Word], Meta(min_length=1)]
    # The variable that the backward pass was given. Without it, the entries of `of` are summed.
    upstream: Word = ""


class Scenario(Struct, frozen=True, forbid_unknown_fields=True):
    steps: tuple[Word, ...]
    hidden: bool = False
    count: Annotated[int, Meta(ge=1, le=1000)] = 1
    # Further functions or classes to take from the student's file.
    student: tuple[Word, ...] = ()
    gradient: Gradient | None = None

    @property
    def lines(self) -> tuple[str, ...]:
        """The steps, then the expressions that read the student's gradients."""
        return (*self.steps, *(self.gradient.wrt.values() if self.gradient else ()))


class ScenarioStep(NamedTuple):
    # What the sandbox runs. Empty for a step that only gives a name to an input.
    code: str
    # The course expressions behind its arguments.
    inputs: tuple[str, ...]
    assigns: tuple[str, ...]
    needs: tuple[str, ...]
    # The attributes that it names.
    members: frozenset[str]


class _Inputs(ast.NodeTransformer):
    """Replaces each largest expression that names nothing of the student's by an argument."""

    def __init__(self, theirs: Set[str]) -> None:
        self.theirs = theirs
        self.found: list[str] = []

    def visit(self, node: ast.AST) -> Any:
        if isinstance(node, ast.Constant | ast.JoinedStr):
            return node
        inside = list(ast.walk(node))
        names = {each.id for each in inside if isinstance(each, ast.Name)}
        index = node.elts if isinstance(node, ast.Tuple) else [node]
        alone = not any(isinstance(each, ast.Slice | ast.Starred) for each in index)
        if not isinstance(node, ast.expr) or not alone or names & self.theirs:
            return self.generic_visit(node)
        self.found.append(ast.unparse(node))
        return ast.Name(f"{ARGUMENT}{len(self.found) - 1}", ast.Load())

    def generic_visit(self, node: ast.AST) -> ast.AST:
        """A built-in function that is called on something of the student's runs beside it."""
        called = node.func if isinstance(node, ast.Call) else None
        if isinstance(node, ast.Call) and hasattr(builtins, getattr(called, "id", "")):
            node.args = [*map(self.visit, node.args)]
            node.keywords = [*map(self.visit, node.keywords)]
            return node
        return super().generic_visit(node)


@lru_cache(maxsize=256)
def _steps(lines: tuple[str, ...], own: tuple[str, ...]) -> tuple[ScenarioStep, ...]:
    """Raises SyntaxError, with the line's index as its `lineno`."""
    theirs, steps = set(own), []
    for at, line in enumerate(lines):
        try:
            steps.append(_step(line, theirs, own))
        except SyntaxError as error:
            error.lineno = at
            raise
    return tuple(steps)


def _step(line: str, theirs: set[str], own: tuple[str, ...]) -> ScenarioStep:
    """Adds the variables that now hold something of the student's to `theirs`."""
    body = ast.parse(line.strip()).body
    if len(body) != 1 or not isinstance(node := body[0], ast.Expr | ast.Assign | ast.AugAssign):
        raise SyntaxError("a step is one expression or one assignment")
    inside = list(ast.walk(node))
    names = {each.id for each in inside if isinstance(each, ast.Name)}
    targets = node.targets if isinstance(node, ast.Assign) else []
    if not names & theirs and len(targets) == 1 and isinstance(targets[0], ast.Name):
        compile_expression(source := ast.unparse(node.value))
        return ScenarioStep("", (source,), (targets[0].id,), (), frozenset())
    if not names & theirs and not targets:
        raise SyntaxError(f"this step uses nothing that comes from {own[0]}")
    bound = [e.id for e in inside if isinstance(e, ast.Name) and isinstance(e.ctx, ast.Store)]
    theirs.update(bound)
    inputs = _Inputs(theirs | {each.arg for each in inside if isinstance(each, ast.arg)})
    members = frozenset(each.attr for each in inside if isinstance(each, ast.Attribute))
    code = ast.unparse(inputs.visit(node))
    for source in inputs.found:
        compile_expression(source)
    needs = tuple(name for name in own if name in names)
    return ScenarioStep(code, tuple(inputs.found), tuple(bound), needs, members)


def steps_of(scenario: Scenario, name: str) -> tuple[ScenarioStep, ...]:
    return _steps(tuple(map(str, scenario.lines)), (str(name), *map(str, scenario.student)))


def course_names(scenario: Scenario, name: str) -> Iterator[tuple[str, str]]:
    """Each name that must come from the course, with its step."""
    assigned = set(OWN_NAMES)
    for line, step in zip(scenario.lines, steps_of(scenario, name), strict=True):
        for source in step.inputs:
            yield from ((used, line) for used in sorted(names_in(source) - assigned))
        assigned.update(step.assigns)


def faults(scenario: Scenario, name: str, known: Set[str]) -> Iterator[Problem]:
    try:
        steps = steps_of(scenario, name)
    except SyntaxError as error:
        yield problem(scenario.lines[error.lineno or 0], f"This step cannot run: {error.msg}.")
        return
    unknown = [*course_names(scenario, name)]
    unknown += [(other, other) for other in scenario.student if not scenario.gradient]
    for used, line in unknown:
        if used not in known:
            yield problem(line, f"Nothing is called '{used}' here.{suggest(used, known)}")
    if not any(name in step.needs for step in steps):
        yield problem(next(iter(scenario.steps), name), f"No step of this scenario uses {name}.")
    elif gradient := scenario.gradient:
        inputs = {each for step in steps if not step.code for each in step.assigns}
        if not any(gradient.of in step.assigns for step in steps if step.code):
            yield problem(gradient.of, "Name a variable that a step sets from the student's code.")
        for each in filter(None, (*gradient.wrt, gradient.upstream)):
            if each not in inputs:
                yield problem(each, f"Give this input a step of its own, as in `{each} = ...`.")


class StepCall(NamedTuple):
    # As the author wrote it.
    line: str
    step: ScenarioStep
    arguments: list[Any]


class Run:
    """One scenario with one student's numbers."""

    def __init__(
        self, scenario: Scenario, repeat: int, name: str, solver: Solver, setting: Setting
    ) -> None:
        self.scenario, self.name, self.solver, self.names = scenario, name, solver, setting.names
        self.steps = steps_of(scenario, name)
        self.dice = setting.dice.at(*scenario.steps, int(scenario.hidden), repeat)
        self._values: dict[tuple[int, int], Any] = {}
        self.variables: dict[str, Any] = {}
        self.calls = list(self.with_inputs({}))

    def with_inputs(self, changed: Mapping[str, Any]) -> Iterator[StepCall]:
        """The steps for the sandbox, with the `changed` inputs in place of the drawn ones."""
        variables, stale = {} if changed else self.variables, set(changed)
        for at, (line, step) in enumerate(zip(self.scenario.lines, self.steps, strict=True)):
            arguments = []
            for place, source in enumerate(step.inputs):
                if not stale.isdisjoint(names_in(source)):
                    arguments.append(self._value(line, source, variables, at, place))
                    stale.update(() if step.code else step.assigns)
                    continue
                if (at, place) not in self._values:
                    self._values[at, place] = self._value(line, source, variables, at, place)
                arguments.append(self._values[at, place])
            if step.code:
                yield StepCall(line, step, arguments)
            else:
                variables[step.assigns[0]] = changed.get(step.assigns[0], arguments[0])

    def _value(self, line: str, source: str, variables: dict[str, Any], *place: int) -> Any:
        if source in variables:
            return variables[source]
        try:
            names = draws_from(self.dice.at(*place)) | self.names | variables
            with self.solver.repeatable():
                # A lambda runs as plain Python, so arrays and tensors stay what they are.
                return self.solver.fresh([evaluate(f"lambda: ({source})", names)()])[0]
        except Exception as error:
            raise course_error(line, f"This step raised {type(error).__name__}: {error}") from error

    def cases(self, number: int) -> list[Case]:
        """One for each step. A step whose result is None or an object only has to finish."""
        scope = {str(other): self.names["__builtins__"][other] for other in self.scenario.student}
        scope[str(self.name)] = self.solver.reference
        cases = []
        with self.solver.repeatable():
            for line, step, arguments in self.calls:
                solved = self.solver.solve(partial(run_step, step.code, scope=scope), arguments)
                compared = solved.value is not None and is_comparable(solved.value)
                case = Case(
                    line,
                    self.scenario.hidden,
                    arguments,
                    expected=solved.value if compared else None,
                    undefined=solved.error or ("returned NaN" if has_nan(solved.value) else ""),
                    after=solved.after,
                    compared=compared,
                    scenario=number,
                    step=step.code,
                    needs=step.needs,
                )
                cases.append(case)
        return cases
