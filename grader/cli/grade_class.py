"""`grader grade-class`."""

import re
import sys
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from grader.cli import options
from grader.core.inert import inert
from grader.core.wording import counted

if TYPE_CHECKING:
    from grader.batch.run import RunSummary

_MAX_LINES = 20


def _shard(text: str) -> tuple[int, int]:
    found = re.fullmatch(r"\s*(\d{1,6})\s*/\s*(\d{1,6})\s*", text)
    if not found or not 1 <= int(found[1]) <= int(found[2]):
        raise click.BadParameter("Give K/N with K from 1 to N, such as 2/4.")
    return int(found[1]), int(found[2])


@click.command("grade-class")
@click.argument("submissions", metavar="PATH", type=options.PATH)
@options.course
@click.option("--quiz", type=options.id_of, metavar="QUIZ", required=True, help="The quiz.")
@click.option("--out", type=options.PATH, metavar="DIR", required=True, help="Where to write.")
@click.option(
    "--roster",
    type=options.PATH,
    metavar="CSV",
    help="The class list, or a Canvas or Moodle export.",
)
@options.id_column
@click.option("--column", metavar="NAME", help="The Canvas assignment to fill in.")
@click.option(
    "--overrides",
    type=options.PATH,
    metavar="FILE",
    multiple=True,
    help="Overrides and extensions, besides overrides.yaml in DIR and in the course. Repeatable.",
)
@click.option(
    "--forget-overrides",
    is_flag=True,
    help="Go on without a file of overrides that was used before.",
)
@click.option(
    "--marks",
    type=options.PATH,
    metavar="FILE",
    multiple=True,
    help="A copy of review.csv with scores and comments filled in. Repeatable.",
)
@click.option(
    "--jobs", "-j", type=click.IntRange(min=1), metavar="N", help="Default: one a core, up to 4."
)
@click.option(
    "--shard",
    type=_shard,
    default="1/1",
    metavar="K/N",
    help="Mark one share of the class. To merge, copy the shares into one DIR and run without it.",
)
@click.option("--fresh", is_flag=True, help="Mark everyone again, even if nothing changed.")
@options.trust_code
def grade_class(root: Path | None, shard: tuple[int, int], **request: Any) -> None:
    """Mark a whole class.

    PATH is a folder, or a Canvas, Moodle or Gradescope download, zipped or not.
    """
    from grader.batch import run
    from grader.batch.folder_lock import Shard
    from grader.batch.options import RunOptions
    from grader.course.loader import load_course

    asked = RunOptions(shard=Shard(*shard), **request)
    outcome = run.grade_class(load_course(root), asked, _ProgressLine())
    options.show(inert(line.replace("\n", " ")) for line in _summary(outcome, asked.out))
    raise SystemExit(3 if outcome.grades.review_items else 0)


class _ProgressLine:
    """One line that rewrites itself on a terminal, and a line every few seconds in a log."""

    def __init__(self) -> None:
        self.live, self.shown = sys.stderr.isatty(), time.monotonic()

    def __call__(self, done: int, count: int) -> None:
        if done == count or time.monotonic() - self.shown > (0.1 if self.live else 5):
            self.shown = time.monotonic()
            line = f"Marking: {done:,} of {count:,} ({done / count:.0%})"
            click.echo(
                f"\r{line}" if self.live else line, err=True, nl=done == count or not self.live
            )


def _summary(outcome: "RunSummary", out: Path) -> Iterator[str]:
    records = outcome.grades.records
    standings = Counter(record.standing for record in records)
    counts = ", ".join(f"{count:,} {standing}" for standing, count in standings.most_common())
    reused = len(records) - outcome.marked
    students = counted(len(records), "student")
    current = f" {reused:,} were up to date." if reused else ""
    yield f"{students}: {counts or 'none here'}.{current}"
    items = [
        f"{' '.join(filter(None, [item.student, item.part]))} ({item.kind}): {item.message}"
        for item in outcome.grades.review_items
    ]
    yield from _listed("To review", items, out / "review.csv")
    if items and not outcome.pending:
        yield f"Settle these with 'grader review {out}', or pass a filled-in review.csv as --marks."
    missing = [record.student for record in records if record.standing == "missing"]
    yield from _listed("Missing", missing, out / "gradebook.csv")
    totalled = {change.student for change in outcome.changes if change.part == "total"}
    changes = [
        f"{c.student} {c.part}: {c.before or 'none'} → {c.after or 'none'}. {c.why}"
        for c in outcome.changes
        if c.part == "total" or c.student not in totalled
    ]
    yield from _listed("Changed", changes, out / "changes.csv")
    yield ""
    yield from (f"Note: {notice}" for notice in outcome.notices)
    if outcome.pending:
        yield f"{outcome.pending:,} more are in other shards. Merge them for the whole gradebook."
    yield f"Wrote {', '.join(outcome.written)}, results/ and feedback/ in {out}."


def _listed(title: str, lines: Sequence[str], file: Path) -> Iterator[str]:
    if lines:
        yield from ("", f"{title} ({len(lines):,}):")
        yield from (f"  {line[:400]}" for line in lines[:_MAX_LINES])
    if len(lines) > _MAX_LINES:
        yield f"  … and {len(lines) - _MAX_LINES:,} more in {file}"
