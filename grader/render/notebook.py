"""A paper as one Jupyter notebook, which `submission.answer_cells` reads back."""

import base64
import json
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

from grader.render import markup
from grader.render.embedded import linked
from grader.render.figures import Picture, as_png
from grader.render.sheet import sheet_id, sheet_value
from grader.render.templates import fill
from grader.render.view import ExerciseView, PaperView, PartView
from grader.sandbox.notebook import file_mark
from grader.submission.answer_cells import answer_text, labelled, name_of

NOTEBOOK = "quiz.ipynb"
_KERNEL = {"display_name": "Python 3", "language": "python", "name": "python3"}

Cell = dict[str, Any]


def write_notebook(root: Path, view: PaperView, form: bytes, data: Sequence[str]) -> bytes:
    """`form` is the keyless outline, and `data` names the files that lie beside the notebook."""
    header = {
        "quiz": view.quiz,
        "student": view.student,
        "attempt": view.attempt.label,
        "fingerprints": urlencode({each.id: each.fingerprint for each in view.exercises}),
    }
    writer = _Writer(root, view)
    cells = [writer.text("opening", header, data=data)]
    for number, exercise in enumerate(view.exercises, 1):
        cells += writer.exercise(exercise, number)
    stored = base64.urlsafe_b64encode(form).decode()
    cells.append(writer.text("closing", {**header, "form": stored}))
    cells.append(_cell("code", fill(root, "notebook/check.py.j2").strip()))
    notebook = {
        "cells": [{"id": f"cell-{number}", **cell} for number, cell in enumerate(cells, 1)],
        "metadata": {
            "kernelspec": _KERNEL,
            "language_info": {"name": "python"},
            "grader": header,
        },
        "nbformat": 4,
        "nbformat_minor": 5,
    }
    return f"{json.dumps(notebook, indent=1, ensure_ascii=False)}\n".encode()


class _Writer:
    def __init__(self, root: Path, view: PaperView) -> None:
        self.root, self.view = root, view
        self.modules = [form.file().removesuffix(".py") for form in view.forms() if form.file()]
        # The blocks of code that each file's cells hold so far.
        self.written: set[tuple[str, str]] = set()

    def text(self, name: str, label: Mapping[str, str], **values: Any) -> Cell:
        text = fill(
            self.root, f"notebook/{name}.md.j2", paper=self.view, standard=markup.standard, **values
        )
        return _cell("markdown", labelled(linked(text.strip(), _as_bitmap), **label))

    def exercise(self, exercise: ExerciseView, number: int) -> Iterator[Cell]:
        yield self.text("exercise", {}, exercise=exercise, number=number)
        for part in exercise.parts:
            address = (exercise.id, part.id)
            yield self.text("part", {"part": name_of(address)}, part=part)
            if part.box and (file := part.box.form.file()):
                yield from self.code(file, part.box.key or part.box.form.starting_text())
            else:
                text = part.box.key if part.box else _rows(part)
                boxed = not (part.box and part.box.form.multiline)
                metadata = {"grader": name_of(address)}
                yield _cell("markdown", answer_text(address, text, boxed), metadata)
        if exercise.hints or exercise.solution:
            yield self.text("help", {}, exercise=exercise)

    def code(self, file: str, text: str) -> Iterator[Cell]:
        """Leaves out what an earlier part's cell has, so that each function is defined once."""
        blocks = re.split(r"\n\n\n+(?=\S)", self._without_own_imports(text).strip())
        if new := [block for block in blocks if (file, block) not in self.written]:
            self.written.update((file, block) for block in new)
            yield _cell("code", file_mark(file) + "\n" + "\n\n\n".join(new))

    def _without_own_imports(self, text: str) -> str:
        """The quiz's files are all cells here, so one has no other to import."""
        own = "|".join(map(re.escape, self.modules))
        text = re.sub(rf"^from (?:{own}) import (?!.* as )[\w, *]+\n", "", text, flags=re.M)
        itself = r"import sys\n\1 = sys.modules[__name__]"
        return re.sub(rf"^import ({own})$", itself, text, flags=re.M)


def _cell(kind: str, text: str, metadata: Mapping[str, str] = {}) -> Cell:
    unrun: Cell = {"execution_count": None, "outputs": []} if kind == "code" else {}
    source = text.splitlines(keepends=True)
    return {"cell_type": kind, "metadata": dict(metadata), "source": source, **unrun}


def _rows(part: PartView) -> str:
    lines = []
    for row in part.rows:
        if boxes := [box for box in row.boxes if not box.given]:
            lines.append(f"{sheet_id(row.id)}:")
            lines += (f"  {sheet_id(b.address[-1])}:{sheet_value(b.key) or ' '}" for b in boxes)
    return "\n".join(lines)


def _as_bitmap(picture: Picture) -> str:
    """Colab shows neither attachments nor SVG, but it does show a PNG's data."""
    if picture.media_type != "image/svg+xml":
        return picture.uri
    try:
        return Picture("image.png", "", "", as_png(picture.data)).uri
    except ValueError:
        return picture.uri
