"""Starts a new course repository."""

import secrets
import shutil
from pathlib import Path

from grader import files
from grader.course.loader import Course, load_course
from grader.course.schema import MODELS, schema_text
from grader.errors import GraderError, Place, Problem
from grader.marking.typed_yaml import quote
from grader.render.samples import write_samples
from grader.render.templates import bundled, fill

_UNWANTED = shutil.ignore_patterns("__pycache__", "__init__.py")


def start_course(folder: Path, source: Path | None = None) -> str:
    """Copies the bundled course, or `source`, under a new seed. Returns a sample's path in it."""
    if folder.exists() and (not folder.is_dir() or {*folder.iterdir()} - {folder / ".git"}):
        raise GraderError(
            Problem(Place(str(folder)), "This is in use. Name a new or empty folder.")
        )
    origin = load_course(source) if source else None
    for name in ("exercises", "reference", "templates") if origin else ("exercises", "reference"):
        original = origin.root / name if origin else bundled(name)
        if original.is_dir():
            shutil.copytree(original, folder / name, ignore=None if origin else _UNWANTED)
    title = origin.title if origin else folder.resolve().name
    settings = fill(folder, "init/course.yaml.j2", title=quote(title), seed=secrets.token_hex(16))
    files.write_atomically(folder / "course.yaml", settings)
    course = Course(folder.resolve())
    quiz = next(iter(sorted(course.quiz_names) + course.exercise_ids), "")
    samples = write_samples(course, quiz, folder / "examples") if quiz else []
    sample = samples[-1].relative_to(folder).as_posix() if samples else ""
    for kind in MODELS:
        files.write_atomically(folder / ".schemas" / f"{kind}.json", schema_text(kind))
    for template, name in _FILES.items():
        text = fill(folder, f"init/{template}", title=title, quiz=quiz, sample=sample)
        files.write_atomically(folder / name, text)
    return sample


# Templates under init/, and what they are written as.
_FILES = {
    "README.md.j2": "README.md",
    "gitignore": ".gitignore",
    "vscode-settings.json": ".vscode/settings.json",
}
