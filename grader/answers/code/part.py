"""The `code` type: a student's Python function or class, compared with the reference."""

import keyword
import re
from collections.abc import Iterator, Sequence, Set
from contextlib import suppress
from typing import Annotated, Any

from msgspec import Meta, Struct, field
from msgspec.structs import force_setattr, replace

from grader.answers.base import Part, Setting, Workspace, problem, work_out
from grader.answers.code import banned, datafiles, scenarios
from grader.answers.code import cases as code_cases
from grader.answers.code.cases import Case, Generated
from grader.answers.code.compare import tolerance_of
from grader.answers.code.form import CodeForm, Written
from grader.answers.code.reference import Mutation, Solver
from grader.answers.code.scenarios import Run, Scenario
from grader.answers.code.verdict import Observed, Scoring, judge
from grader.answers.fields import Arguments, Expr, Word, course_error
from grader.core.errors import Problem, Unreadable
from grader.core.results import Verdict
from grader.maths.expressions import lookup, names_in
from grader.sandbox.library import is_installed
from grader.sandbox.source import statements_of


class CodeKey(Struct, frozen=True):
    solver: Solver
    cases: tuple[Case, ...]
    gradients: tuple[Run, ...]
    setting: Setting


class Code(Part, frozen=True, kw_only=True, tag="code"):
    file: Word = "solution.py"
    function: Word = ""
    class_name: Word = field(default="", name="class")
    # The function that gives the right values, if it is not the reference one of the same name.
    answer: Expr = ""
    cases: tuple[Arguments, ...] = ()
    hidden: tuple[Arguments, ...] = ()
    generated: tuple[Generated, ...] = ()
    scenarios: tuple[Scenario, ...] = ()
    tests: tuple[Word, ...] = ()
    tolerance: Word = ""
    arrays: bool = False
    tensors: bool = False
    mutation: Mutation = "allowed"
    data: tuple[Word, ...] = ()
    libraries: tuple[Word, ...] = ()
    all_or_nothing: bool = False
    banned: tuple[Word, ...] = ()
    seconds: Annotated[float, Meta(ge=0.1, le=600)] = 2
    megabytes: Annotated[int, Meta(ge=16, le=1_000_000)] = 512
    starter: Word = ""
    model: Word = ""

    key_field = "function"
    key_is_python = True
    in_file = True
    marked = "sandbox"

    def __post_init__(self) -> None:
        # Everything else treats a class as a function that makes objects.
        force_setattr(self, "function", self.function or self.class_name)

    @property
    def noun(self) -> str:
        return "class" if self.class_name else "function"

    @property
    def _sources(self) -> tuple[str, ...]:
        written = (*self.cases, *self.hidden, *(entry.args for entry in self.generated))
        return tuple(map(code_cases.with_draws_unquoted, written))

    def faults(self, known: Set[str]) -> Iterator[Problem | str]:
        sources, compared = self._sources, any(not each.gradient for each in self.scenarios)
        if not re.fullmatch(r"\w[\w.-]*\.py", self.file):
            yield problem(self.file, "Give a plain file name that ends in .py, with no folder.")
        if not self.function:
            return
        if not self.function.isidentifier() or keyword.iskeyword(self.function):
            yield problem(self.function, f"Give just the {self.noun}'s name, with no brackets.")
        elif self.class_name not in ("", self.function):
            yield problem(self.class_name, "Give `function` or `class`, but not both.")
        elif not self.answer and (sources or compared or not self.model):
            yield from code_cases.unknown_names(self.function, known)
        if not sources and not self.tests and not self.scenarios:
            yield "Give `cases`, `generated`, `scenarios` or `tests`, or nothing can be checked."
        if sources and self.class_name:
            yield problem(sources[0], "Objects are not compared. Check a class with `scenarios`.")
        for scenario in self.scenarios:
            yield from scenarios.faults(scenario, self.function, known)
        yield from datafiles.faults(self.data)
        for source in sources:
            yield from code_cases.case_faults(source, known)
        yield from banned.faults(self.banned)
        for text in filter(None, (self.starter, self.model)):
            try:
                broken = (each.fault for each in statements_of("starter", text) if each.fault)
                yield from (problem(text, message) for message in broken)
            except Unreadable as error:
                yield problem(text, str(error))
        try:
            tolerance_of(self.tolerance)
        except ValueError:
            yield problem(self.tolerance, "Write a tolerance such as 1e-6 or 2%.")

    def data_names(self) -> Sequence[str]:
        return self.data

    def uses(self) -> Set[str]:
        in_cases = set[str]().union(*map(names_in, self._sources)) - code_cases.OWN_NAMES
        for scenario in self.scenarios:
            with suppress(SyntaxError):
                in_cases |= {name for name, _ in scenarios.course_names(scenario, self.function)}
            in_cases |= set(scenario.student)
        return in_cases | (names_in(self.answer) if self.answer else {self.function})

    def form(self, setting: Setting) -> CodeForm:
        from grader.answers.code.model import class_starter, starter_for

        if self.starter:
            starter = self.starter
        elif self.class_name:
            starter = class_starter(self.function, self._model(self._reference(setting), setting))
        else:
            starter = starter_for(self.function, self._reference(setting), self.model)
        sentences = [f"Write the {self.noun} {self.function} in {self.file}."]
        sentences += banned.instruction(self.banned)
        if self.mutation == "forbidden":
            sentences.append("Do not change its arguments.")
        if self.data:
            sentences.append(f"It can read {' and '.join(self.data)} from its working folder.")
        return CodeForm(
            instruction=" ".join(sentences),
            filename=str(self.file),
            function=str(self.function),
            starter=starter.rstrip() + "\n",
        )

    def _reference(self, setting: Setting) -> Any:
        if self.answer:
            return work_out(self.answer, setting.names)
        # An earlier part or a param may have taken the name.
        for names in (setting.names, {"__builtins__": setting.names["__builtins__"]}):
            try:
                if callable(found := lookup(names, self.function)):
                    return found
            except KeyError:
                break
        return None

    def key(self, setting: Setting) -> CodeKey:
        data = datafiles.files_of(self.data, setting.folder)
        solver = Solver(self._reference(setting), self.arrays, self.tensors, self.mutation, data)
        entries = code_cases.in_order(self.cases, self.hidden, self.generated)
        cases = [code_cases.case_for(each, solver, setting) for each in entries]
        runs = [
            Run(scenario, repeat, self.function, solver, setting)
            for scenario in self.scenarios
            for repeat in range(scenario.count)
        ]
        for number, run in enumerate(runs, 1):
            cases += [] if run.scenario.gradient else run.cases(number)
        if cases and not callable(solver.reference):
            raise course_error(
                self.answer or self.function, f"This must name a reference {self.noun}."
            )
        gradients = tuple(run for run in runs if run.scenario.gradient)
        return CodeKey(solver, tuple(sorted(cases, key=lambda c: c.hidden)), gradients, setting)

    def doubts(self, key: CodeKey, setting: Setting) -> Iterator[str]:
        yield from banned.misspelt(self.banned)
        for name in self.libraries:
            if not is_installed(name.partition(".")[0]):
                yield f"`libraries` has {name}, which is not installed."

    def mistaken(self, answer: str) -> "Code":
        return replace(self, answer=answer)

    def observe(self, value: Written, key: CodeKey, workspace: Workspace) -> Observed:
        # Imported here, since reading and rendering a part need no sandbox.
        from grader.answers.code.observing import observe

        code_cases.check(key.cases, self.mutation)
        if value.untouched:
            return Observed(instead=Verdict("blank"))
        return observe(self, value, key, workspace)

    def scoring(self, single: bool) -> Scoring:
        return Scoring(tolerance_of(self.tolerance), self.all_or_nothing, self.mutation, single)

    def compare(self, value: Observed, key: CodeKey) -> Sequence[Verdict]:
        return [value.instead or judge(value, key.cases, self.scoring(value.single))]

    def write(self, key: CodeKey) -> str:
        code_cases.check(key.cases, self.mutation)
        return self._model(key.solver.reference, key.setting)

    def _model(self, reference: Any, setting: Setting) -> str:
        from grader.answers.code.model import joined, model_for

        if self.model:
            return self.model
        names = setting.names
        others = dict.fromkeys(other for each in self.scenarios for other in each.student)
        if unknown := [name for name in others if name not in names["__builtins__"]]:
            raise course_error(
                unknown[0], "The reference does not have this. Give a `model` solution."
            )
        models = [model_for(other, names["__builtins__"][other], "", names) for other in others]
        own = model_for(self.function, reference, self.answer, names)
        return joined([*models, own]) if models else own

    def carry(self, key: CodeKey, value: Any = None) -> Any:
        # Parts are often named after their function, and later cases pass it as an argument.
        return key.solver.reference
