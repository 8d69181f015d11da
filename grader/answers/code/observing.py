"""Runs all that a code part checks, and gathers what that shows."""

import sys
from functools import partial
from typing import TYPE_CHECKING

from grader.answers.base import Workspace
from grader.answers.code import banned, running
from grader.answers.code.form import Written
from grader.answers.code.reach import reached
from grader.answers.code.reference import beside
from grader.answers.code.scenarios import steps_of
from grader.answers.code.verdict import Observed, Tested
from grader.core.results import Verdict
from grader.sandbox.calls import Job
from grader.sandbox.launch import SandboxError, Unconfinable
from grader.sandbox.program import Program
from grader.sandbox.source import siblings_of

if TYPE_CHECKING:
    from grader.answers.code.part import Code, CodeKey


def observe(part: "Code", written: Written, key: "CodeKey", workspace: Workspace) -> Observed:
    job = Job(
        file=str(part.file),
        text=written.text,
        seconds=part.seconds,
        megabytes=part.megabytes,
        banned=banned.modules(part.banned),
        siblings=siblings_of(part.file, written.text, written.beside),
        private=tuple(map(str, workspace.private)),
        trusted=workspace.trust_code,
        data=key.solver.data,
        libraries=(*map(str, part.libraries), *(["torch"] if part.tensors else [])),
        arrays=part.arrays or part.tensors,
    )
    try:
        return _run(part, job, key, workspace)
    except Unconfinable as error:
        where = "" if sys.platform == "linux" else " on Linux, or"
        advice = f"Grade it{where} with --trust-code if you trust it."
        reason = f"This code was not run, because it cannot be confined here: {error}. {advice}"
        return Observed(instead=Verdict("review", reason, "unconfined"))
    except SandboxError as error:
        reason = f"This code could not be run, through no fault of its own: {error}."
        return Observed(instead=Verdict("review", reason, "sandbox"))


def _run(part: "Code", job: Job, key: "CodeKey", workspace: Workspace) -> Observed:
    name = str(part.function)
    own = partial(reached, job.file, job.text, siblings=job.siblings, members=_members(part))
    if banned.needs_reading(part.banned) and (breach := banned.breach(part.banned, own(name))):
        return Observed(instead=breach)
    reach = partial(own, name, *(other for each in part.scenarios for other in each.student))
    if (program := workspace.memo.get(job)) is None:
        program = workspace.memo[job] = Program(job, partial(beside, job.data))
    single, refusals = running.works_in_float32(job, reach), program.refusals
    outcomes = running.run_cases(program, name, key.cases, part.scoring(single))
    tests: list[Tested] = []
    if key.gradients:
        from grader.answers.code.gradient import check_gradients

        tests += check_gradients(key.gradients, program, single)
    if part.tests:
        from grader.answers.code.tests import run_tests

        tests += run_tests(part.tests, job, part.write(key), key.setting, part.mutation)
    faults = dict(program.load_faults)
    finished = all(o.kind == "returned" for o in outcomes) and all(t.passed for t in tests)
    return Observed(
        job,
        name,
        key.cases,
        tuple(outcomes),
        running.faults_to_show(job, name, reach, faults),
        tuple(tests),
        lacking=() if finished and not faults else running.lacking(job, reach(), faults),
        refused=program.refusals > refusals
        or any(test.refused for test in tests)
        or running.refused_quietly(job, reach, faults),
        single=single,
        noun=part.noun,
    )


def _members(part: "Code") -> frozenset[str] | None:
    """The methods that are called from outside. Tests could call any."""
    steps = (step for each in part.scenarios for step in steps_of(each, part.function))
    return None if part.tests else frozenset[str]().union(*(step.members for step in steps))
