"""`grader gradebook`."""

from collections import Counter
from pathlib import Path

import click

from grader.cli import options
from grader.core.inert import inert


@click.command()
@click.argument("folders", metavar="DIR...", type=options.PATH, nargs=-1, required=True)
@options.course
@click.option("--out", type=options.PATH, metavar="FILE", required=True, help="The CSV to write.")
@click.option(
    "--roster",
    "roster_file",
    type=options.PATH,
    metavar="CSV",
    help="The class as it is now. A Canvas or Moodle export also gives a file to upload.",
)
@options.id_column
@click.option("--column", metavar="NAME", help="The Canvas assignment to fill in.")
def gradebook(
    folders: tuple[Path, ...],
    root: Path | None,
    out: Path,
    roster_file: Path | None,
    id_column: str | None,
    column: str | None,
) -> None:
    """Combine several quizzes' grades into a term's.

    Each DIR is the --out of a 'grader grade-class'. The weights are course.yaml's 'grading'.
    Exits with 3 if any grade is provisional.
    """
    from grader.batch.term import gather_term
    from grader.core.outputs import write_file
    from grader.course.loader import load_course
    from grader.grading.term import TITLE, upload_notices

    roster, upload, prefix = None, None, f"{out.stem}-"
    if roster_file:
        from grader.platforms.known import read_roster, upload_for

        roster = read_roster(roster_file, id_column)
        upload = upload_for(roster, [TITLE], column, out.parent, prefix)
    elif column or id_column:
        raise click.UsageError("--column and --id-column need a --roster.")
    term, grades, notices = gather_term(load_course(root), folders, roster)
    write_file(out, term.csv(grades))
    written = str(out)
    if upload:
        records, path = [grade.record() for grade in grades], out.with_name(prefix + upload.file)
        write_file(path, upload.content(records))
        notices += (*upload_notices(grades), *upload.notices(records))
        written += f", and {path} to upload"
    statuses = Counter(grade.status for grade in grades)
    counts = ", ".join(f"{count:,} {status}" for status, count in sorted(statuses.items()))
    options.show(map(inert, [*notices, f"Wrote {written}. Grades: {counts or 'none'}."]))
    if statuses["provisional"]:
        raise SystemExit(3)
