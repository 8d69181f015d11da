"""The site's pages."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import msgspec
from flask import Blueprint, current_app, redirect, request, url_for
from flask.typing import ResponseReturnValue

from grader.core.errors import CourseError, Problem
from grader.core.ids import fold
from grader.course.templating import show
from grader.grading.key_content import SHOWS_FEEDBACK
from grader.render.handout import code_files
from grader.render.templates import bundled, fill
from grader.render.view import view_paper
from grader.web.local.open_paper import Mode, OpenPaper
from grader.web.local.site import Site

pages = Blueprint("pages", __name__)
_ENDPOINTS = {name: f"/api/{name}" for name in ("save", "read", "check", "keys", "start-again")}


def current_site() -> Site:
    site: Site = current_app.config["SITE"]
    return site


def page(name: str, root: Path | None = None, **values: Any) -> str:
    site = current_site()
    values.update(options=site.options, version=site.current.version, url_for=url_for)
    return fill(root or site.options.root, f"site/{name}.html", **values)


@pages.before_request
def _refresh() -> None:
    current_site().refresh()


@pages.get("/")
def front() -> ResponseReturnValue:
    options = current_site().options
    if not options.quiz:
        return course()
    return redirect(url_for(".preview" if options.author else ".quiz", name=options.quiz))


@pages.get("/course")
def course() -> str:
    current = current_site().current
    quizzes = list(map(current.progress, current.offered.values()))
    exercises = current.course.exercise_ids if current.options.author else []
    return page(
        "course",
        title=current.course.title,
        quizzes=quizzes,
        exercises=exercises,
        practisable=SHOWS_FEEDBACK,
    )


@pages.get("/quiz/<name>")
def quiz(name: str) -> str:
    return _saved_page("quiz", name, "")


@pages.get("/practice/<name>")
@pages.get("/practice/<name>/<int(min=1, max=999999):round>")
def practice(name: str, round: int | None = None) -> ResponseReturnValue:
    if round is None:
        latest = current_site().current.latest_round(name)
        return redirect(url_for(".practice", name=name, round=latest))
    return _saved_page("practice", name, str(round), round=round)


@pages.get("/preview/<name>")
def preview(name: str) -> str:
    student = request.args.get("student", "").strip() or "sample-1"
    opened = current_site().current.open("preview", name, student)
    keyed = view_paper(opened.course, opened.paper, keys=True, figures=False)
    models = code_files(keyed)
    setup = {
        "keys": {id: opened.keys(id) for id in opened.variants},
        "models": {box.name: models.get(box.form.file(), box.key) for box in keyed.boxes()},
    }
    params = {
        id: {name: show(value) for name, value in variant.params.items()}
        for id, variant in opened.variants.items()
    }
    prefix, _, digits = student.partition("-")
    sample = int(digits) if prefix == "sample" and digits.isdecimal() and len(digits) < 9 else 0
    return _paper_page(opened, student, setup, params=params, sample=sample)


def _saved_page(mode: Mode, name: str, which: str, **values: Any) -> str:
    opened = current_site().current.open(mode, name, which)
    contents = opened.folder.read()
    reports = {id: last.report for id, last in opened.still_checked(contents).items()}
    setup = {"texts": contents.texts, "trouble": contents.trouble, "reports": reports}
    return _paper_page(opened, which, setup, contents=contents, **values)


def _paper_page(opened: OpenPaper, which: str, setup: dict[str, Any], **values: Any) -> str:
    current, view = current_site().current, opened.with_figures
    # Where the page's requests say that they come from.
    place = {"mode": opened.mode, "quiz": view.quiz, "which": which, "version": current.version}
    draft = [opened.mode, str(opened.folder.path), fold(view.attempt.draw_name(view.student))]
    setup = {**setup, "place": place, "draft": draft, "endpoints": _ENDPOINTS, "poll": 2000}
    return page(
        opened.mode,
        opened=opened,
        paper=view,
        code=opened.folder.starters,
        practisable=SHOWS_FEEDBACK,
        setup=msgspec.to_builtins(setup, enc_hook=str),
        **values,
    )


def error_page(heading: str, problems: Sequence[Problem], quoting: bool) -> str:
    """Without `quoting`, only places show: a message about the course may quote a key."""
    try:
        return page("error", heading=heading, problems=problems, quoting=quoting)
    except CourseError:
        # The course's own templates are broken, so do without them.
        plain = bundled("templates")
        return page("error", plain, heading=heading, problems=problems, quoting=quoting)
