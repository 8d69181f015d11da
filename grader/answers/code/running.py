"""Runs a part's cases in the sandbox, keeping hidden ones away from anything that is shown."""

import ast
import re
from collections.abc import Callable, Mapping, Sequence
from itertools import pairwise

from grader.answers.code.cases import Case
from grader.answers.code.reach import Reach
from grader.answers.code.verdict import Scoring, passes
from grader.sandbox.calls import Call, Job, Outcome
from grader.sandbox.library import is_installed
from grader.sandbox.notebook import CELL_MARK
from grader.sandbox.program import Program
from grader.sandbox.source import statements_of

# An import that fails with one of these named a wrong part of a package that is installed.
_MISNAMED = ("cannot import name", "No module named")
_PROCESS_WORD = re.compile(r"\b(?:subprocess|multiprocessing|ProcessPoolExecutor|system|popen)\b")
_STARTS_PROCESS = re.compile(
    r"os\.popen|subprocess\..*|multiprocessing\.(?:Pool|Process|get_context)|.*\.ProcessPoolExecutor"
)
_SINGLE = {"torch", "jax", "tensorflow", "float32"}


def run_cases(
    program: Program, name: str, cases: Sequence[Case], scoring: Scoring
) -> list[Outcome]:
    """The shown cases must come first."""
    scenarios = pairwise([0, *(case.scenario for case in cases)])
    seeds = [None if this and this == last else 0 for last, this in scenarios]
    calls = [
        Call(case.arguments, {}, case.step, case.needs, seed, watch=case.after is not None)
        for case, seed in zip(cases, seeds, strict=True)
    ]
    split = sum(not case.hidden for case in cases)
    outcomes = program.try_hidden_process(name, calls)
    if outcomes is None:
        outcomes = program.call(name, calls[:split])
        if any(outcome.stopped for outcome in outcomes):
            return outcomes + [Outcome("not-run")] * len(calls[split:])
        return outcomes + program.call(name, calls[split:], hidden=True)
    if not all(passes(cases[:split], outcomes[:split], scoring)):
        outcomes[:split] = program.call(name, calls[:split])
    return outcomes


def works_in_float32(job: Job, reach: Callable[[], Reach]) -> bool:
    """`.item()` and `float()` drop the dtype, so the code is asked instead of the result."""
    if not job.siblings and not any(word in job.text for word in _SINGLE):
        return False
    words = {word for use in reach().uses() for word in use.name.split(".")}
    inside = (each for _, node in reach().nodes for each in ast.walk(node))
    words.update(e.value for e in inside if isinstance(e, ast.Constant) and type(e.value) is str)
    return not words.isdisjoint(_SINGLE)


def faults_to_show(
    job: Job, name: str, reach: Callable[[], Reach], load_faults: dict[int, Outcome]
) -> dict[int, Outcome]:
    """A notebook holds a whole quiz and its trial runs, most of which no one part relies on."""
    if not load_faults or not job.text.startswith(CELL_MARK):
        return load_faults
    nodes = {node for _, node in reach().nodes}
    inside = (each for node in nodes for each in ast.walk(node))
    used = {name, "*", *(each.id for each in inside if isinstance(each, ast.Name))}
    unrelated = {
        line
        for each in statements_of(job.file, job.text)
        if each.node not in nodes and used.isdisjoint(each.defines)
        for line in range(each.node.lineno, (each.node.end_lineno or 0) + 1)
    }
    return {
        line: fault for line, fault in load_faults.items() if fault.stopped or line not in unrelated
    }


def lacking(job: Job, reach: Reach, load_faults: Mapping[int, Outcome]) -> tuple[str, ...]:
    """The modules that the code depends on and may import, but that this machine cannot load."""
    found = set()
    for module, file, line in reach.modules():
        fault = load_faults.get(line) if file == job.file else None
        if not is_installed(module) or (fault and not fault.report.message.startswith(_MISNAMED)):
            found.add(module)
    return tuple(sorted(found - set(job.banned)))


def refused_quietly(job: Job, reach: Callable[[], Reach], faults: Mapping[int, Outcome]) -> bool:
    """Whether the code depends on a refusal that no call raises.

    It came as the file loaded, or the code catches it, or `os.system` returns it as a number.
    """
    lines = [line for line, fault in faults.items() if fault.report.refused]
    if not (lines or job.siblings or _PROCESS_WORD.search(job.text)):
        return False
    found = reach()
    own = (node for file, node in found.nodes if file == job.file and isinstance(node, ast.stmt))
    if any(node.lineno <= line <= (node.end_lineno or 0) for node in own for line in lines):
        return True
    names = {use.name for use in found.uses()}
    catches = any(isinstance(each, ast.Try) for _, node in found.nodes for each in ast.walk(node))
    return "os.system" in names or (catches and any(map(_STARTS_PROCESS.fullmatch, names)))
