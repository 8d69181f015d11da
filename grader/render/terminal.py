"""Results and validations as text for a terminal or a CI log."""

import textwrap
from collections.abc import Iterator
from typing import TYPE_CHECKING

from click import style, unstyle

from grader.core.inert import inert
from grader.core.results import Mark, Result, Status, show_score
from grader.core.wording import counted
from grader.render.mark_view import MarkView, view_mark

if TYPE_CHECKING:
    from grader.marking.validate import Validation

_LOOK: dict[Status, tuple[str, str]] = {
    "correct": ("✓", "green"),
    "partial": ("◐", "yellow"),
    "incorrect": ("✗", "red"),
    "blank": ("·", "bright_black"),
    "invalid": ("!", "magenta"),
    "review": ("?", "cyan"),
}


def score_line(result: Result) -> str:
    if result.reveal == "nothing":
        return "Received. This quiz does not show marks."
    share = f" ({100 * result.score / result.max_score:.0f}%)" if result.max_score else ""
    waiting = sum(mark.status == "review" for mark in result.parts)
    held = f", provisional: {counted(waiting, 'part')} to review" if waiting else ""
    return f"Score: {show_score(result.score)} / {show_score(result.max_score)}{share}{held}"


def report(result: Result, width: int = 100) -> Iterator[str]:
    yield style(inert(f"{result.quiz} · {result.student}"), bold=True)
    if result.reveal != "nothing":
        marks = [inner for mark in result.parts for inner in (mark, *mark.cells)]
        column = max(
            len(mark.label or _name(mark.cell) or mark.part) + (2 if mark.cell else 0)
            for mark in marks
        )
        exercise = ""
        for mark in result.parts:
            if mark.exercise != exercise:
                exercise = mark.exercise
                yield from ("", style(inert(exercise), bold=True))
            yield from _mark_lines(mark.part, view_mark(mark), width, column, 2)
    for note in result.notes:
        yield from ("", *_wrapped(f"Note: {note}", 0, width, "yellow"))
    yield from ("", style(score_line(result), bold=True))


def feedback_text(mark: Mark) -> str:
    return _as_text(*mark.split_feedback())


def _as_text(markdown: str, plain: str) -> str:
    if not markdown:
        return plain
    # Imported here, since most reports hold no Markdown.
    from grader.render import markup

    return "\n".join(filter(None, [markup.plain(markdown), plain]))


def _name(cell: tuple[str, ...]) -> str:
    name = ".".join(cell)
    return f"entry {name}" if name.isdigit() else name


def _mark_lines(name: str, mark: MarkView, width: int, column: int, indent: int) -> Iterator[str]:
    """One mark with its reason, then its cells."""
    symbol, colour = _LOOK[mark.status]
    points = f"{show_score(mark.score)}/{show_score(mark.max_score)}"
    head = f"{symbol} {name:<{column}}  {mark.status:<9} {points:>11}"
    answer = mark.answer
    if mark.read_as:
        # A sketch's points would fill the screen.
        start = f"{answer[:40]}…" if len(answer) > 300 else answer
        answer = f"{start} (read as {mark.read_as})"
    line = " " * indent + style(inert(head), fg=colour) + "  " + inert(" ".join(answer.split()))
    yield line.rstrip()
    alike = {(cell.status, cell.markdown, cell.plain) for cell in mark.cells}
    # Twenty blank cells need only one line.
    folded = len(alike) == 1 and not any(cell.answer or cell.key for cell in mark.cells)
    shown = mark.cells[0] if folded else mark
    if shown.has_feedback:
        where = f"Line {mark.line}: " if mark.line else ""
        yield from _wrapped(where + _as_text(shown.markdown, shown.plain), indent + 4, width)
    if mark.key:
        yield from _wrapped(f"Model answer: {mark.key}", indent + 4, width)
    for cell in () if folded else mark.cells:
        yield from _mark_lines(
            cell.label or _name(cell.cell), cell, width, max(column - 2, 0), indent + 2
        )


def explanation(mark: Mark) -> str:
    """The mark, the answer and the feedback, as the terminal shows them."""
    return unstyle("\n".join(_mark_lines(mark.part, view_mark(mark), 100, 0, 0)))


def _wrapped(text: str, indent: int, width: int, colour: str | None = None) -> Iterator[str]:
    for line in text.split("\n"):
        # Made inert after wrapping, which could bring "::" to the start of a line.
        for piece in textwrap.wrap(inert(line), max(width - indent, 30), break_on_hyphens=False):
            yield " " * indent + (style(inert(piece), fg=colour) if colour else inert(piece))


def validation_report(validation: "Validation", width: int = 100) -> Iterator[str]:
    yield style(inert(f"{validation.quiz} · {validation.student}"), bold=True)
    column = max((len(".".join(at[1:])) for at, _ in validation.answers), default=0)
    exercise = ""
    for address, read in validation.answers:
        if address[0] != exercise:
            exercise = address[0]
            yield from ("", style(inert(exercise), bold=True))
        name = inert(f"{'.'.join(address[1:]):<{column}}")
        if read.reading:
            yield f"  › {name}  read as {inert(' '.join(read.reading.shown.split()))}"
            yield from _wrapped(read.reading.note, 6, width, "yellow")
        elif read.verdict:
            symbol, colour = _LOOK[read.verdict.status]
            head = style(f"  {symbol} {name}  {read.verdict.status}", fg=colour)
            yield f"{head} {inert(' '.join(read.typed.split()))}".rstrip()
            if read.verdict.status == "invalid":
                where = f"Line {read.line}: " if read.line else ""
                yield from _wrapped(where + read.verdict.feedback, 6, width)
    for note in validation.notes:
        yield from ("", *_wrapped(str(note), 0, width, "yellow"))
    blank, invalid = validation.count("blank"), validation.count("invalid")
    counts = (
        f"{len(validation.answers) - blank - invalid} read, {blank} blank, {invalid} unreadable"
    )
    yield from ("", style(f"{counts}. Nothing was marked.", bold=True))
