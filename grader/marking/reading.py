"""Reads one answer with its form. No key is in reach here."""

import re
from collections.abc import Mapping

from msgspec import Struct

from grader.answers.base import Form, Reading
from grader.errors import SubmissionError, Unreadable
from grader.marking.sheet import Answer
from grader.results import Verdict

MAX_ECHO = 300
BLANK = Verdict("blank", "No answer was given.")


class Read(Struct, frozen=True):
    """Holds a `reading`, or the `verdict` that there is none."""

    typed: str
    line: int
    reading: Reading | None = None
    verdict: Verdict | None = None


def read_answer(form: Form, answer: Answer, files: Mapping[str, bytes]) -> Read:
    typed = answer.text if len(answer.text) <= MAX_ECHO else answer.text[:MAX_ECHO] + "…"
    try:
        if wanted := form.file():
            typed, text = _code(wanted, files)
            missing = f"The submission has no {wanted}."
        else:
            text, missing = answer.text, answer.fault or BLANK.feedback
            if text and answer.fault:
                raise Unreadable(answer.fault)
        if not text.strip():
            return Read(typed, answer.line, verdict=Verdict("blank", missing))
        return Read(typed, answer.line, form.read(text))
    except Unreadable as error:
        if answer.null:
            return Read("", answer.line, verdict=BLANK)
        return Read(typed, answer.line, verdict=Verdict("invalid", str(error), "unreadable"))


def _code(wanted: str, files: Mapping[str, bytes]) -> tuple[str, str]:
    """The name and text of the file: the one asked for, else a renamed copy or a notebook."""
    from grader.sandbox.source import source_of

    stem = re.escape(wanted.removesuffix(".py"))
    copy = r"(?:[-_ ]?\(?\d+\)?)?"
    found: list[str] = []
    for pattern in (rf"{stem}\.py", rf"{stem}{copy}\.py", rf"{stem}{copy}\.ipynb", r".*\.ipynb"):
        found = found or [name for name in files if re.fullmatch(pattern, name, re.I)]
    if not found:
        return "", ""
    if len(found) > 1 and wanted not in found:
        raise Unreadable(f"Any of {', '.join(found[:5])} could be {wanted}. Hand in only one.")
    name = wanted if wanted in found else found[0]
    try:
        return name, source_of(name, files[name])
    except SubmissionError as error:
        raise Unreadable(f"{name}: {error.problems[0].message}") from error
