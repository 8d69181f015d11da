"""The pytest plugin. pytest loads it everywhere, so it waits until one of its options is given."""

import gc
import sys
from collections.abc import Sequence
from functools import partial
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path

import pytest


class _PlainImports:
    """Finds the grader's modules ahead of pytest.

    pytest would parse each again to rewrite its asserts, as it does for any package with a plugin.
    That takes most of a second wherever it has no cache, as in CI.
    """

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: object = None
    ) -> ModuleSpec | None:
        return PathFinder.find_spec(name, path) if name.startswith("grader.") else None


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.getgroup("nudge-grader").addoption(
        "--check-course",
        action="store_true",
        help="audit a course, one item an exercise. To mark a submission instead, pass "
        "--submission=PATH [--quiz=Q] [--student=ID] [--trust-code]. Both take --course=DIR. "
        "To check it on a class's server, pass --submission=PATH --server=URL [--yes].",
    )


@pytest.hookimpl(tryfirst=True)
def pytest_load_initial_conftests(
    early_config: pytest.Config, parser: pytest.Parser, args: list[str]
) -> None:
    sys.meta_path.insert(0, finder := _PlainImports())
    early_config.add_cleanup(partial(sys.meta_path.remove, finder))
    if "--submission" in args:
        raise pytest.UsageError(
            "Write --submission=PATH, with an equals sign. After a space, pytest looks for its "
            "own configuration in PATH, which would let a submission run code."
        )
    paths = [arg.partition("=")[2] for arg in args if arg.startswith("--submission=")]
    if not paths and "--check-course" not in args:
        return
    # Added only now, since other projects have a --course or --student of their own.
    group = parser.getgroup("nudge-grader")
    for name in ("submission", "course", "quiz", "student", "server"):
        group.addoption(f"--{name}")
    for name in ("trust-code", "yes"):
        group.addoption(f"--{name}", action="store_true")
    for path in paths:
        _distrust(Path(path).resolve(), early_config)


def _distrust(submission: Path, config: pytest.Config) -> None:
    """Keeps a submission's conftest.py and modules from running when pytest starts inside it."""
    config.known_args_namespace.noconftest = True
    folder = submission if submission.is_dir() else submission.parent
    sys.path[:] = [entry for entry in sys.path if Path(entry).resolve() != folder]


def pytest_configure(config: pytest.Config) -> None:
    if hasattr(config.option, "trust_code") and hasattr(config.option, "submission"):
        # The whole run is ours, and a short one gains nothing from collecting often.
        gc.set_threshold(300_000)
        from grader.plugin.session import GraderSession

        config.pluginmanager.register(GraderSession(config), "grader-session")
