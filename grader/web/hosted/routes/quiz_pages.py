"""A person's quizzes: the list, starting, handing in, and the marked paper."""

from flask import Blueprint, flash, redirect, request, url_for
from werkzeug.wrappers import Response

from grader.web.hosted.accounts.access import MEMBERS, STAFF, allow, classroom, me
from grader.web.hosted.attempts import actions
from grader.web.hosted.attempts.overview import list_quizzes
from grader.web.hosted.attempts.shown import shown_grade
from grader.web.hosted.attempts.upkeep import load_progress
from grader.web.hosted.refusals import Conflict, NotFound
from grader.web.hosted.review.regrades import regrades_of
from grader.web.hosted.routes.layout import page
from grader.web.hosted.routes.marked_papers import marked_attempt
from grader.web.hosted.routes.paper_pages import paper_page

quiz_pages = Blueprint("quizzes", __name__)


@quiz_pages.get("/")
@allow(*MEMBERS)
def index() -> str:
    return page("hosted/quizzes.html", lines=list_quizzes(classroom(), me()))


@quiz_pages.get("/quiz/<quiz>")
@allow(*MEMBERS)
def show(quiz: str) -> str:
    """No question is shown before Start, which is when the clock starts."""
    progress = load_progress(classroom(), me(), quiz)
    if progress.running:
        return paper_page(progress)
    if not progress.attempts:
        paper = classroom().courses.draw(progress.published.version, quiz, me().id, 1)
        size = len(paper.variants)
        return page("hosted/start.html", progress=progress, exercises=size, points=paper.points)
    number = request.args.get("attempt", len(progress.attempts), type=int)
    if not 1 <= number <= len(progress.attempts):
        raise NotFound("You have no such attempt.")
    attempt = progress.attempts[number - 1]
    return page(
        "hosted/ended.html",
        progress=progress,
        attempt=attempt,
        shown=marked_attempt(classroom(), progress, attempt),
        grade=shown_grade(classroom(), progress),
        regrades=regrades_of(classroom(), progress),
    )


@quiz_pages.post("/quiz/<quiz>/start")
@allow(*MEMBERS)
def start(quiz: str) -> Response:
    """A retake names the attempt that it follows, so a page that is out of date begins none."""
    after = request.form.get("after", 0, type=int)
    retake = after > 0 and after == len(load_progress(classroom(), me(), quiz).attempts)
    try:
        actions.start(classroom(), me(), quiz, retake)
    except Conflict as refusal:
        flash(str(refusal), "incorrect")
    return _back_to(quiz)


@quiz_pages.post("/quiz/<quiz>/hand-in")
@allow(*MEMBERS)
def hand_in(quiz: str) -> Response:
    progress = load_progress(classroom(), me(), quiz)
    if progress.running and request.form.get("attempt", type=int) == len(progress.attempts):
        actions.hand_in(classroom(), me(), quiz, progress)
    return _back_to(quiz)


@quiz_pages.post("/quiz/<quiz>/discard")
@allow(*STAFF)
def discard(quiz: str) -> Response:
    actions.discard_trial(classroom(), me(), quiz)
    return _back_to(quiz)


def _back_to(quiz: str) -> Response:
    return redirect(url_for(".show", quiz=quiz), 303)
