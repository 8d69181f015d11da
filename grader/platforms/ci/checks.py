"""Marks, readings and errors as one list of checks, which every kind of CI report is made from."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from msgspec import Struct

from grader.core.errors import GraderError, Place
from grader.core.results import Mark, Result, show_score
from grader.core.wording import counted
from grader.render.terminal import explanation, score_line
from grader.submission.finder import Submission

if TYPE_CHECKING:
    from grader.marking.validate import Validation

# JUnit's words. An error is what waits for the instructor.
Outcome = Literal["passed", "failure", "error", "skipped"]


class Remark(Struct, frozen=True):
    """What to say beside one line of a file."""

    place: Place
    text: str


class Check(Struct, frozen=True):
    group: str
    name: str
    outcome: Outcome
    status: str
    points: str = ""
    text: str = ""
    remarks: tuple[Remark, ...] = ()


class CiReport(Struct, frozen=True):
    title: str
    headline: str
    checks: tuple[Check, ...]
    notes: tuple[str, ...] = ()


def of_result(result: Result, submission: Submission) -> CiReport:
    title = f"{result.quiz} · {result.student}"
    if result.reveal == "nothing":
        outcome: Outcome = "error" if result.provisional else "passed"
        text = "Some of this is unclear, or is marked by hand." if result.provisional else ""
        received = Check(result.quiz, "submission", outcome, "received", text=text)
        return CiReport(title, score_line(result), (received,), result.notes)
    outcomes: dict[str, Outcome] = {"correct": "passed", "review": "error"}
    checks = tuple(
        Check(
            mark.exercise,
            mark.name,
            outcomes.get(mark.status, "failure"),
            mark.status,
            f"{show_score(mark.score)} / {show_score(mark.max_score)}",
            "" if mark.status == "correct" else explanation(mark),
            tuple(_remarks(mark, submission)),
        )
        for mark in result.parts
    )
    return CiReport(title, score_line(result), checks, result.notes)


def _remarks(mark: Mark, submission: Submission) -> Iterator[Remark]:
    if mark.status == "correct":
        return
    # Each answered cell of a table has its own line. A vector's entries share one.
    if len({cell.line for cell in mark.cells}) > 1 and any(cell.typed for cell in mark.cells):
        for cell in mark.cells:
            yield from _remarks(cell, submission)
    else:
        yield Remark(place_of(submission, mark.typed, mark.line), explanation(mark))


def place_of(submission: Submission, typed: str, line: int) -> Place:
    """An answer in code has its file's name for its text."""
    if typed in submission.files:
        home = Path(submission.name)
        return Place(
            str((home if home.is_dir() else home.parent) / submission.paths.get(typed, typed))
        )
    return Place(submission.sheet.file if submission.sheet else "", line)


def of_validation(validation: "Validation", submission: Submission) -> CiReport:
    checks = []
    for address, read in validation.answers:
        name = f"{address[0]}::{'.'.join(address[1:])}"
        place = place_of(submission, read.typed, read.line)
        if read.reading:
            note = read.reading.note
            text = f"Read as {read.reading.shown}\n{note}".strip()
            remarks = (Remark(place, text),) if note else ()
            checks.append(Check(address[0], name, "passed", "read", "", text, remarks))
        elif read.verdict and read.verdict.status == "invalid":
            text = read.verdict.feedback
            remarks = (Remark(place, text),)
            checks.append(Check(address[0], name, "failure", "invalid", "", text, remarks))
        else:
            checks.append(Check(address[0], name, "skipped", "blank"))
    checks += of_error(GraderError(*validation.notes), "failure").checks
    faults = counted(validation.faults, "fault")
    headline = f"{faults}, {validation.count('blank')} blank. Nothing was marked."
    return CiReport(f"{validation.quiz} · {validation.student}", headline, tuple(checks))


def of_error(error: GraderError, outcome: Outcome = "error") -> CiReport:
    checks = tuple(
        Check("input", f"problem {at}", outcome, "fault", "", str(problem), (Remark(*problem),))
        for at, problem in enumerate(error.problems, 1)
    )
    return CiReport("Not marked", "The submission, course or server cannot be used.", checks)
