"""The `grader` command. Each subcommand imports its engine when it runs, so --help is quick."""

import atexit
import gc
import os
import sys
from importlib import import_module
from typing import Any

import click

from grader.core.errors import GraderError
from grader.core.inert import inert

# The module of each command, which is imported only when it is needed.
_MODULES = {
    "backup": "host",
    "check": "check",
    "enrol": "enrol",
    "export": "export",
    "fetch": "submit",
    "grade": "grade",
    "grade-class": "grade_class",
    "gradebook": "gradebook",
    "host": "host",
    "init": "init",
    "login": "submit",
    "logout": "submit",
    "pack": "pack",
    "publish": "host",
    "render": "render",
    "restore": "host",
    "review": "review",
    "schema": "init",
    "serve": "serve",
    "submit": "submit",
    "summarise": "ci",
    "validate": "validate",
}
# These run for long, so they must free memory as they go.
_LONG_RUNNING = ("grade-class", "host", "review", "serve")


class _Grader(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_MODULES)

    def get_command(self, ctx: click.Context, name: str) -> click.Command | None:
        # Click suggests names for a misspelt one from those that are loaded.
        for each in [name] if name in _MODULES else _MODULES:
            module = import_module(f"grader.cli.{_MODULES[each]}")
            self.add_command(getattr(module, each.replace("-", "_")))
        return super().get_command(ctx, name)

    def invoke(self, ctx: click.Context) -> Any:
        for stream in (sys.stdout, sys.stderr):
            if hasattr(stream, "reconfigure"):
                # Windows gives a pipe its old code page, which has no ✓ or σ.
                keep = stream.isatty() or "PYTHONIOENCODING" in os.environ
                stream.reconfigure(encoding=None if keep else "utf-8", errors="backslashreplace")
        try:
            return super().invoke(ctx)
        except GraderError as error:
            messages = list(map(str, error.problems))
        except BrokenPipeError:
            raise
        except OSError as error:
            messages = [f"{error.filename}: {error.strerror}." if error.filename else str(error)]
        for message in messages:
            click.echo(f"{click.style('error:', fg='red')} {inert(message)}", err=True)
        raise SystemExit(2)


@click.group(cls=_Grader, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="nudge-grader")
@click.pass_context
def main(ctx: click.Context) -> None:
    """Write, hand out and grade exercises in which each student has their own numbers.

    \b
    Exit status: 0 done; 1 under --min-score, or faults found;
    2 unusable input, course or server; 3 something needs review.
    """
    # A short run gains nothing from collecting often, or once more as it ends.
    gc.set_threshold(50_000 if ctx.invoked_subcommand in _LONG_RUNNING else 300_000)
    atexit.register(gc.freeze)
