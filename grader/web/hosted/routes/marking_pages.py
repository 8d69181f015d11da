"""Routes to the marking pages of a hosted quiz, its release, and students' regrade requests."""

from functools import partial

from flask import Blueprint, flash, redirect, request, url_for
from werkzeug.wrappers import Response

from grader.core.ids import fold
from grader.web.hosted.accounts.access import STAFF, allow, classroom, me
from grader.web.hosted.attempts.progress import Progress
from grader.web.hosted.attempts.upkeep import load_progress
from grader.web.hosted.refusals import Refusal
from grader.web.hosted.review import regrades
from grader.web.hosted.review.claims import StoredClaims
from grader.web.hosted.review.queue import HostedQueue
from grader.web.hosted.review.release import held_count, lock_queue, release_marks, review_state
from grader.web.hosted.routes.layout import page
from grader.web.staff.pages import queue_page, step_reply
from grader.web.staff.steps import Marking

marking_pages = Blueprint("marking", __name__)
_SWITCHES = {
    "hold": {"released": False},
    "close-regrades": {"regrades_closed": True},
    "open-regrades": {"regrades_closed": False},
}


@marking_pages.get("/class/<quiz>/marking")
@allow(*STAFF)
def queue(quiz: str) -> str:
    own = load_progress(classroom(), me(), quiz)
    with classroom().database.read() as db:
        state, held = review_state(db, quiz), held_count(db, quiz)
    return queue_page(_marking(own), "hosted/marking.html", progress=own, state=state, held=held)


@marking_pages.post("/class/<quiz>/marking")
@allow(*STAFF)
def step(quiz: str) -> Response:
    return step_reply(_marking(load_progress(classroom(), me(), quiz)))


@marking_pages.post("/class/<quiz>/marking/release")
@allow("instructor")
def release(quiz: str) -> Response:
    name, action = load_progress(classroom(), me(), quiz).quiz, request.form.get("do", "")
    if action == "release":
        release_marks(classroom(), name)
        flash("The marks are released.")
    elif action in _SWITCHES:
        with classroom().database.write() as db:
            lock_queue(classroom(), db, name, **_SWITCHES[action])
    else:
        raise Refusal("Use one of the page's buttons.")
    return redirect(url_for(".queue", quiz=name), 303)


@marking_pages.post("/quiz/<quiz>/regrade")
@allow("student")
def ask_for_regrade(quiz: str) -> Response:
    progress, form = load_progress(classroom(), me(), quiz), request.form
    made, part, text = form.get("try", 0, int), form.get("part", ""), form.get("request", "")
    regrades.ask(classroom(), progress, made, part, text)
    flash("Your request was sent. The reply will appear on this page.")
    attempt = form.get("attempt", type=int)
    return redirect(url_for("quizzes.show", quiz=quiz, attempt=attempt), 303)


def _marking(own: Progress) -> Marking:
    claims = StoredClaims(classroom(), fold(own.quiz), me())
    fill = partial(page, frame="hosted/frame.html")
    return Marking(HostedQueue(classroom(), own), claims, me().name or me().id, fill)
