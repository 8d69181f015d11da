"""The `data` option: files beside an exercise that code can read from its working folder."""

from collections.abc import Iterator, Sequence
from pathlib import Path, PurePosixPath

from grader.answers.base import problem
from grader.answers.fields import course_error
from grader.core.errors import Problem
from grader.sandbox.library import DataFile


def faults(names: Sequence[str]) -> Iterator[Problem]:
    for name in names:
        path = PurePosixPath(name)
        if path.is_absolute() or ".." in path.parts or not path.parts:
            yield problem(name, "Name a file or folder that is inside this exercise's folder.")


def files_of(names: Sequence[str], folder: Path) -> tuple[DataFile, ...]:
    """Raises `CourseError`."""
    found = []
    for name in names:
        named = (home := folder.resolve()) / name
        inside = sorted(named.rglob("[!.]*")) if named.is_dir() else [named]
        if not (paths := [path for path in inside if path.is_file()]):
            raise course_error(name, "There is no such file beside this exercise.")
        found += [
            DataFile(path.relative_to(home).as_posix(), str(path), path.stat().st_mtime_ns)
            for path in paths
        ]
    return tuple(dict.fromkeys(found))
