"""A paper that is open in a page: its view, its inputs, and the requests about them."""

import logging
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Any

import msgspec
from flask import request, url_for
from msgspec import Struct

from grader.core.errors import CourseError
from grader.course.loader import Course
from grader.course.paper import Paper
from grader.course.variant import Variant
from grader.render.fragments import reading_html
from grader.render.handout import code_files
from grader.render.view import Box, ExerciseView, PaperView, paper_of, view_variant
from grader.web.hosted.attempts.work import MAX_ANSWER_CHARACTERS, Changes, TryTexts, Work
from grader.web.hosted.refusals import Refusal, TooLarge
from grader.web.hosted.routes.layout import styled

MAX_READINGS = 20


class InputEdit(Struct, frozen=True):
    name: str
    text: str
    # What the page believes that the server holds: more than one text if a reply went missing.
    was: tuple[str, ...] = ()


class AttemptRequest(Struct, frozen=True):
    # The attempt that the page shows, and an id of the tab.
    attempt: int = 0
    writer: str = ""
    exercise: str = ""
    changes: tuple[InputEdit, ...] = ()
    # What is in the inputs, by name.
    texts: dict[str, str] = {}
    # Asks for the marks of the last try, and never makes a new one.
    waiting: bool = False


class Input(Struct, frozen=True):
    box: Box
    # Its name in a save: PART or PART.ROW.COLUMN.
    part: str


class OpenAttempt:
    """Translates between the names of a page's inputs and an attempt's saved work."""

    def __init__(self, course: Course, paper: Paper) -> None:
        self.course, self.paper = course, paper
        self.variants = {variant.id: variant for variant in paper.variants}
        self.exercises = {id: _plain_view(variant) for id, variant in self.variants.items()}
        self.inputs = {name: each for v in paper.variants for name, each in _inputs(v).items()}

    def view(self) -> PaperView:
        views = [_view_with_figures(variant) for variant in self.paper.variants]
        return paper_of(self.course, self.paper, views)

    def starters(self) -> dict[str, str]:
        if not any(each.box.form.file() for each in self.inputs.values()):
            return {}
        return code_files(paper_of(self.course, self.paper, list(self.exercises.values())))

    def data_links(self, endpoint: str, **place: Any) -> dict[str, str]:
        """For each exercise whose code reads files: where to get them."""
        return {
            id: url_for(endpoint, quiz=self.paper.quiz, exercise=id, **place)
            for id, variant in self.variants.items()
            if variant.plan.data_names()
        }

    def variant(self, id: str) -> Variant:
        if id not in self.variants:
            raise Refusal(f"This paper has no exercise '{id[:80]}'. Reload the page.")
        return self.variants[id]

    def require(self, names: Iterable[str]) -> None:
        if unknown := set(names).difference(self.inputs):
            raise Refusal(f"This paper has no '{min(unknown)[:80]}'. Reload the page.")

    def texts(self, work: Work) -> dict[str, str]:
        """What each input should show."""
        texts, starters = {}, self.starters()
        for name, each in self.inputs.items():
            if file := each.box.form.file():
                texts[name] = work.files[file].text if file in work.files else starters[file]
            else:
                saved = work.answers.get(each.box.address[0], {}).get(each.part)
                texts[name] = each.box.form.widget_text(saved.text) if saved else ""
        return texts

    def changes(self, texts: Mapping[str, str]) -> Changes:
        self.require(texts)
        changes = Changes()
        for name, text in texts.items():
            box = self.inputs[name].box
            if file := box.form.file():
                changes.files[file] = text
            else:
                changes.answers.setdefault(box.address[0], {})[self.inputs[name].part] = text
        return changes

    def edited_since(self, tried: TryTexts, variant: Variant, work: Work) -> list[str]:
        """The names of the exercise's inputs that no longer hold what was tried."""
        now = work.texts(self.paper, variant)
        return [
            name
            for name, each in _inputs(variant).items()
            if now.answers.get(each.part) != tried.answers.get(each.part)
            or (each.box.form.file() and now.files != tried.files)
        ]

    def readings(self, texts: Mapping[str, str]) -> dict[str, str]:
        self.require(texts)
        if len(texts) > MAX_READINGS or any(len(t) > MAX_ANSWER_CHARACTERS for t in texts.values()):
            raise TooLarge("That is too much to read at once.")
        return {
            name: styled(self.course, reading_html, self.inputs[name].box, text)
            for name, text in texts.items()
        }


def page_request() -> AttemptRequest:
    try:
        return msgspec.json.decode(request.get_data(), type=AttemptRequest)
    except (msgspec.MsgspecError, UnicodeError, RecursionError) as error:
        raise Refusal(f"This request cannot be read: {str(error)[:200]}.") from None


@lru_cache(maxsize=1000)
def _plain_view(variant: Variant) -> ExerciseView:
    """A broken exercise has no parts, and leaves the rest of the paper usable."""
    try:
        return view_variant(variant, figures=False)
    except CourseError as error:
        logging.getLogger("grader.host").error("An exercise cannot be shown: %s", error)
        return ExerciseView(variant.id, variant.id, "", variant.points, "", (), (), (), "")


def _view_with_figures(variant: Variant) -> ExerciseView:
    plain = _plain_view(variant)
    if not (plain.parts and variant.exercise.figures):
        return plain
    try:
        return view_variant(variant)
    except CourseError as error:
        logging.getLogger("grader.host").error("A figure cannot be drawn: %s", error)
        notice = "**A figure of this exercise cannot be drawn. Tell your instructor.**"
        return msgspec.structs.replace(plain, prompt=f"{plain.prompt}\n\n{notice}")


@lru_cache(maxsize=1000)
def _inputs(variant: Variant) -> dict[str, Input]:
    parts = {(variant.id, *slot.address): slot.name for slot in variant.plan.slots()}
    boxes = (box for box in _plain_view(variant).boxes() if not box.given)
    return {box.name: Input(box, parts[box.address]) for box in boxes}
