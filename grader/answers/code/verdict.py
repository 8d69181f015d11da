"""The verdict on a function, and feedback that shows what went wrong without giving the key."""

import ast
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import groupby
from typing import TYPE_CHECKING, NamedTuple

from msgspec import Struct

from grader.answers.code import compare
from grader.answers.code.cases import Case
from grader.answers.code.compare import Mismatch, Tolerance, difference
from grader.answers.code.reference import as_data
from grader.answers.code.wording import STOPS, describe, show, show_call, show_mismatch, show_step
from grader.core.results import Verdict, status_for
from grader.core.wording import counted
from grader.sandbox.source import name_shown, position, printable, statements_of

if TYPE_CHECKING:
    from grader.sandbox.calls import Job, Outcome

_MOST_SHOWN = 3
_MAY_FOLLOW_LOADING = ("raised", "missing", "not-loaded", "test")
_REFUSED = (
    "This code needs something that the grader's sandbox refuses, such as another process, the "
    "network or a file outside its folder. Your instructor will mark it."
)
_ADVICE = {
    "value": "The function returns a wrong value.",
    "shape": "The function returns a result of the wrong shape.",
    "type": "The function returns the wrong kind of value.",
    "none": "The function returns None. Check that every path ends in `return`, not in `print`.",
    "nan": "The function returns NaN. Look for 0/0, inf/inf or an exponential that overflows.",
    "overflow": "A number grows too large. Rearrange the formula so that none has to.",
    "raised": "The function raises an error.",
    "timeout": "The function does not finish. Look for a loop that never ends.",
    "memory": "The function uses too much memory. Look for something that grows without end.",
    "changed": "The function changes an argument. Work on a copy.",
    "left-wrong": "The function does not leave its argument as it should.",
    "gradient": "The backward pass does not give the slopes of your own forward pass.",
    "test": "The function fails a test.",
    "hidden": "The function passes all that is shown. Think about which inputs that leaves out.",
}


class Scoring(Struct, frozen=True):
    tolerance: Tolerance
    all_or_nothing: bool = False
    mutation: str = "allowed"
    # The student's code works in float32, even if what it returns no longer says so.
    single: bool = False


class Failure(NamedTuple):
    code: str
    mismatch: Mismatch | None = None
    # The argument that was left wrong, from 1.
    argument: int = 0


class Tested(Struct, frozen=True):
    """The result of a case, a scenario, one of the author's pytest tests, or a gradient check."""

    passed: bool
    hidden: bool
    detail: str = ""
    spoiler: str = ""
    # It called a function that is not defined.
    missing: bool = False
    code: str = "test"
    # A call failed on something that the sandbox refuses.
    refused: bool = False


class Observed(Struct, frozen=True):
    """All that running one function showed, or the verdict to give `instead`."""

    job: "Job | None" = None
    function: str = ""
    cases: tuple[Case, ...] = ()
    outcomes: "tuple[Outcome, ...]" = ()
    load_faults: "dict[int, Outcome]" = {}
    tests: tuple[Tested, ...] = ()
    instead: Verdict | None = None
    # Modules that the function depends on, and that this machine cannot load.
    lacking: tuple[str, ...] = ()
    # The sandbox refused something that the function tried or relies on.
    refused: bool = False
    single: bool = False
    noun: str = "function"


def failure_of(case: Case, outcome: "Outcome", scoring: Scoring) -> Failure | None:
    if outcome.kind != "returned":
        return Failure("overflow" if outcome.report.builtin == "OverflowError" else outcome.kind)
    if case.compared and (found := _difference(outcome.value, case.expected, case, scoring)):
        return Failure("none" if outcome.value is None else found.kind, found)
    after = outcome.after if type(outcome.after) is list else []
    for at, expected in enumerate(case.after or ()):
        value = after[at] if at < len(after) else None
        if not compare.is_comparable(expected):
            continue
        if scoring.mutation == "forbidden" and difference(value, expected, Tolerance(0, 0)):
            return Failure("changed", argument=at + 1)
        if scoring.mutation == "checked" and (found := _difference(value, expected, case, scoring)):
            return Failure("left-wrong", found, at + 1)
    return None


def _difference(value: object, expected: object, case: Case, scoring: Scoring) -> Mismatch | None:
    found = difference(value, expected, scoring.tolerance)
    if not found or found.kind != "value" or scoring.tolerance.stated:
        return found
    if scoring.single or compare.is_single([value, expected]):
        return difference(
            value, expected, compare.single_precision(as_data(case.arguments), expected)
        )
    return found


def passes(cases: Sequence[Case], outcomes: "Sequence[Outcome]", scoring: Scoring) -> list[bool]:
    return [not failure_of(*pair, scoring) for pair in zip(cases, outcomes, strict=True)]


class _Tried(NamedTuple):
    case: Case
    outcome: "Outcome"
    failure: Failure | None


def _up_to_failure(seen: Observed, scoring: Scoring) -> Iterator[list[_Tried]]:
    """Each case by itself, and each scenario as its steps, as far as the first that fails."""
    places = range(len(seen.cases))
    for _, group in groupby(places, key=lambda at: seen.cases[at].scenario or -at):
        tried = []
        for case, outcome in ((seen.cases[at], seen.outcomes[at]) for at in group):
            tried.append(_Tried(case, outcome, failure_of(case, outcome, scoring)))
            if tried[-1].failure:
                break
        yield tried


def judge(seen: Observed, cases: Sequence[Case], scoring: Scoring) -> Verdict:
    assert seen.job
    if cases is not seen.cases and _key(cases) != _key(seen.cases):
        return Verdict("correct" if _explains(cases, seen, scoring) else "incorrect")
    runs = list(_up_to_failure(seen, scoring))
    results = [Tested(not run[-1].failure, run[-1].case.hidden) for run in runs]
    results += seen.tests
    credit = Fraction(sum(result.passed for result in results), len(results))
    if credit == 1:
        return Verdict("correct")
    if not credit and (absent := _absence(seen.job, seen)):
        return absent
    if seen.lacking:
        names = printable(" and ".join(seen.lacking))[:200]
        reason = f"This code imports {names}, which the grader's machine lacks or cannot load."
        return Verdict("review", f"{reason} Mend that and grade again.", "missing-package")
    credit = Fraction(0) if scoring.all_or_nothing else credit
    failed = [run for run in runs if run[-1].failure and not run[-1].case.hidden]
    failed = [run for run in failed if run[-1].outcome.kind != "not-run"]
    # What stopped the function matters most, and it comes last.
    failed = sorted(failed, key=lambda run: run[-1].outcome.kind not in STOPS)[:_MOST_SHOWN]
    tests = [test for test in seen.tests if not test.passed and not test.hidden][:_MOST_SHOWN]
    codes = [failure.code for run in failed if (failure := run[-1].failure)]
    code = next(iter([*codes, *(test.code for test in tests)]), "hidden")
    detail = [
        _tally(results),
        *(_explained(run, seen.function, seen.job) for run in failed),
        *(test.detail for test in tests),
        *(_load_faults(seen, seen.job) if code in _MAY_FOLLOW_LOADING else ()),
    ]
    if seen.refused:
        return Verdict("review", _REFUSED, "sandbox-refused", detail=printable("\n".join(detail)))
    advice = _ADVICE.get(code, "The function could not be run to its end.")
    spoilers = filter(None, (_spoiler(run[-1].case, seen.function, scoring) for run in failed))
    return Verdict(
        status_for(credit),
        advice if seen.noun == "function" else advice.replace("The function", "The class"),
        f"code-{code}",
        credit,
        detail=printable("\n".join(detail)),
        spoiler=printable("\n".join([*spoilers, *(test.spoiler for test in tests)])),
    )


def _key(cases: Sequence[Case]) -> list[object]:
    return [[case.expected, *filter(compare.is_comparable, case.after or ())] for case in cases]


def _explains(wrong: Sequence[Case], seen: Observed, scoring: Scoring) -> bool:
    """Whether the cases of a listed mistake account for what the function did.

    Two spellings of one mistake may overflow on different inputs, so those are left aside.
    """
    accounted = False
    agrees, passed = (passes(cases, seen.outcomes, scoring) for cases in (wrong, seen.cases))
    for case, same, outcome, right in zip(wrong, agrees, seen.outcomes, passed, strict=True):
        if same or case.undefined:
            accounted = accounted or not right
        elif outcome.report.builtin != "OverflowError":
            return False
    comparable = any(same and not case.undefined for same, case in zip(agrees, wrong, strict=True))
    asked = (a.question == b.question for a, b in zip(wrong, seen.cases, strict=True))
    return accounted and comparable and all(asked)


def _absence(job: "Job", seen: Observed) -> Verdict | None:
    function = seen.function
    defined = {name for each in statements_of(job.file, job.text) for name in each.defines}
    missing = [outcome.kind == "missing" for outcome in seen.outcomes]
    missing += [test.missing for test in seen.tests]
    if function in defined or ("*" in defined and not any(missing)):
        return None
    nodes = (each.node for each in statements_of(job.file, job.text))
    names = [node.name for node in nodes if isinstance(node, ast.FunctionDef | ast.ClassDef)]
    others = f" It defines {', '.join(names)[:300]}. Check the spelling." if names else ""
    message = f"{job.file} has no {seen.noun} called {function}.{others}"
    return Verdict("blank", message, "code-missing")


def _tally(results: Sequence[Tested]) -> str:
    sentences = []
    for kind in (False, True):
        if group := [result.passed for result in results if result.hidden == kind]:
            cases = counted(len(group), "hidden case" if kind else "shown case")
            sentences.append(f"{group.count(False)} of {cases} failed.")
    return " ".join(sentences)


def _spelt(case: Case, function: str) -> str:
    if case.step:
        return show_step(case.step, case.arguments, case.source)
    return show_call(function, case.arguments, case.source)


def _explained(run: Sequence[_Tried], function: str, job: "Job") -> str:
    *before, (case, outcome, failure) = run
    assert failure
    remark, argument = "", f"argument {failure.argument}"
    if failure.code == "changed":
        remark = f"it changed {argument}"
    elif failure.mismatch and failure.argument:
        remark = show_mismatch(failure.mismatch, argument) or f"{argument} is left wrong"
    elif failure.mismatch and (failure.code != "value" or compare.shape_of(outcome.value) != (1,)):
        remark = show_mismatch(failure.mismatch)
    last = describe(_spelt(case, function), outcome, job, f", but {remark}" if remark else "")
    return "\n".join([*(_spelt(each.case, function) for each in before), last])


def _spoiler(case: Case, function: str, scoring: Scoring) -> str:
    clauses = [f"return {show(case.expected)}"] if case.compared else []
    if scoring.mutation == "checked":
        clauses.append(f"leave its arguments as {show(case.after)}")
    return f"{_spelt(case, function)} should {' and '.join(clauses)}." if clauses else ""


def _load_faults(seen: Observed, job: "Job") -> Iterator[str]:
    """Top-level statements that were passed over, since a function may have relied on one."""
    for line, outcome in list(seen.load_faults.items())[:_MOST_SHOWN]:
        subject = f"While {name_shown(job.file, job.text)} was loading, {position(job.text, line)}"
        yield describe(subject, outcome, job)
