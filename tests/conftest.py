"""Fixtures that build small courses and submissions, and run the command."""

import textwrap
from itertools import count
from pathlib import Path

import pytest
import yaml
from click.testing import CliRunner
from hypothesis import settings

import grader
from grader.cli import main

ROOT = Path(__file__).parent.parent

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def _write(folder, files):
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, dict):
            content = yaml.safe_dump(content, sort_keys=False, allow_unicode=True)
        path.write_bytes(
            content if isinstance(content, bytes) else textwrap.dedent(content).encode()
        )
    return folder


@pytest.fixture(scope="session")
def bundled():
    """The course at the repository's root."""
    return grader.load_course(ROOT)


@pytest.fixture
def folder(tmp_path):
    """folder({"name": text, bytes or data for YAML}) writes a new folder and returns its path."""
    numbers = count()
    return lambda files: _write(tmp_path / f"folder-{next(numbers)}", files)


@pytest.fixture
def make_course(folder):
    """make_course(exercise, {"other/file": content}) has that exercise under the id "ex"."""
    return lambda exercise, files=(): grader.load_course(
        folder({"exercises/ex.yaml": exercise, **dict(files)})
    )


@pytest.fixture
def mark(folder):
    """mark(course, {part: answer}) grades one exercise, and returns its marks by part."""

    def run(course, answers, exercise="ex", student="sample", **options):
        sheet = {"quiz": exercise, "student": student, "answers": {exercise: answers}}
        result = grader.grade(course, folder({"answers.yaml": sheet}), **options)
        return {part.part: part for part in result.parts}

    return run


@pytest.fixture
def cli():
    """cli("grade", path, ...) runs the command in this process. A traceback fails the test."""
    return lambda *args: CliRunner().invoke(main, list(map(str, args)), catch_exceptions=False)
