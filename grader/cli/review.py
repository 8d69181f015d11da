"""`grader review`."""

import signal
import sys
from contextlib import suppress
from pathlib import Path

import click

import grader
from grader.cli import options
from grader.core.errors import GraderError, Place, Problem
from grader.core.inert import inert


@click.command()
@click.argument("out", metavar="DIR", type=options.PATH)
@options.port("8643, or a free port if that is taken")
@options.browse
def review(out: Path, port: int | None, browse: bool) -> None:
    """Mark essays and settle doubts in a browser.

    DIR is the --out of 'grader grade-class'.
    """
    from grader.batch.options import last_run
    from grader.batch.review.queue import BatchQueue
    from grader.batch.review.regrader import in_background, only_review
    from grader.grading.overrides import FILE
    from grader.web.local.app import HOST
    from grader.web.staff.local import listen

    # Before the lock, which must not be left in a folder that holds no run.
    last_run(out)
    with only_review(out):
        click.echo("Bringing the grades up to date…", err=True)
        queue = BatchQueue(out.resolve(), lambda: _grade_again(out))
        server = listen(queue, port, options.login_name())
        address = f"http://{HOST}:{server.port}/"
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        with suppress(KeyboardInterrupt), in_background(queue.catch_up, _warn):
            click.echo(f"Serving at {address}")
            click.echo(inert(f"Decisions are saved in {out / FILE}, and the gradebook follows."))
            click.echo("Each marker opens that address in a window. Press Ctrl+C to stop.")
            if browse:
                click.launch(address)
            server.serve_forever()
        queue.regrader.run_if_behind()
    click.echo(inert(f"The gradebook, results and feedback in {out} are up to date."))


def _warn(fault: str) -> None:
    click.echo(inert(f"Decisions are saved, but the gradebook is behind. {fault}"), err=True)


def _grade_again(out: Path) -> None:
    """In a new process, so that the pages stay quick and an edited course is read afresh."""
    import subprocess

    from grader.batch.options import last_run

    course, last = last_run(out)
    named = {
        "course": course,
        "quiz": last.quiz,
        "out": last.out,
        "roster": last.roster,
        "id-column": last.id_column,
        "column": last.column,
    }
    command = [sys.executable, "-m", "grader", "grade-class", str(last.submissions)]
    command += (f"--{name}={value}" for name, value in named.items() if value)
    command += (f"--overrides={path}" for path in last.overrides)
    command += ["--trust-code"] if last.trust_code else []
    done = subprocess.run(
        command,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        # Python puts the working folder on its path, and that may hold students' files.
        cwd=Path(grader.__file__).parent.parent,
        # Ctrl+C ends the pages, and lets a run finish.
        start_new_session=True,
    )
    if done.returncode not in (0, 3):
        said = [line.removeprefix("error: ") for line in done.stderr.splitlines()]
        lines = [line for line in said if not line.startswith("Marking: ")]
        raise GraderError(*(Problem(Place(), line) for line in lines or ["The run was stopped."]))
