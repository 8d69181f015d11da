"""What staff see of the whole class: a quiz's progress, downloads, the log and publishing."""

from functools import partial
from io import BytesIO
from typing import cast

from flask import Blueprint, flash, redirect, request, send_file, url_for
from flask.typing import ResponseReturnValue
from werkzeug.wrappers import Response

from grader.web.hosted.accounts.access import STAFF, allow, classroom, me
from grader.web.hosted.accounts.people import person_with_id
from grader.web.hosted.attempts import staff
from grader.web.hosted.attempts.upkeep import load_progress
from grader.web.hosted.course import publishing
from grader.web.hosted.course.windows import State
from grader.web.hosted.grades import reports
from grader.web.hosted.grades.archive import work_archive
from grader.web.hosted.grades.downloads import platform_upload
from grader.web.hosted.refusals import Conflict
from grader.web.hosted.routes.layout import page
from grader.web.hosted.routes.upload_form import upload_page

PAGE_SIZE = 100

class_pages = Blueprint("class", __name__)


@class_pages.get("/class/<quiz>")
@allow(*STAFF)
def progress(quiz: str) -> str:
    own = load_progress(classroom(), me(), quiz)
    after, search = request.args.get("after", ""), request.args.get("search", "").strip()
    lines = reports.class_progress(classroom(), quiz, after, search, PAGE_SIZE + 1)
    return page(
        "hosted/progress.html",
        progress=own,
        counts=reports.quiz_counts(classroom(), quiz),
        lines=lines[:PAGE_SIZE],
        more=len(lines) > PAGE_SIZE,
        after=after,
        search=search,
    )


@class_pages.post("/class/<quiz>/state")
@allow("instructor")
def set_state(quiz: str) -> Response:
    staff.set_state(classroom(), me(), quiz, cast(State, request.form["state"]) or None)
    now = load_progress(classroom(), me(), quiz)
    if request.form["state"] == "open" and now.window.state == "closed":
        advice = "To reopen it, publish a later 'due', or give extensions."
        flash(f"Students can see the quiz, but it is past its last date. {advice}", "partial")
    else:
        flash(f"The quiz is {now.window.state}.")
    return redirect(url_for(".progress", quiz=quiz), 303)


@class_pages.route("/class/<quiz>/downloads", methods=["GET", "POST"])
@allow(*STAFF)
def downloads(quiz: str) -> ResponseReturnValue:
    return upload_page(
        "hosted/downloads.html",
        partial(platform_upload, classroom(), quiz),
        progress=load_progress(classroom(), me(), quiz),
        counts=reports.quiz_counts(classroom(), quiz),
    )


@class_pages.get("/class/<quiz>/work.zip")
@allow("instructor")
def work(quiz: str) -> Response:
    """For instructors alone, since it holds the whole course with its hidden quizzes."""
    name = load_progress(classroom(), me(), quiz).quiz
    content = BytesIO(work_archive(classroom(), quiz))
    return send_file(content, as_attachment=True, download_name=f"{name}-work.zip")


@class_pages.get("/log")
@allow(*STAFF)
def log() -> str:
    quiz, id = request.args.get("quiz", ""), request.args.get("student", "").strip()
    before = request.args.get("before", type=int)
    with classroom().database.read() as db:
        student = person_with_id(db, id.replace("\0", "")) if id else None
    found = []
    if student or not id:
        found = reports.grade_changes(classroom(), quiz, student, before, PAGE_SIZE + 1)
    rules = classroom().courses.current().rules
    return page(
        "hosted/log.html",
        changes=found[:PAGE_SIZE],
        more=len(found) > PAGE_SIZE,
        before=before,
        quizzes={name: each.title for name, each in rules.items()},
        quiz=quiz,
        student=id,
        unknown=bool(id and not student),
    )


@class_pages.get("/publish")
@allow("instructor")
def preview() -> str:
    return page("hosted/publish.html", preview=publishing.preview(classroom()))


@class_pages.post("/publish")
@allow("instructor")
def publish() -> Response:
    form = request.form
    try:
        reason = form.get("reason", "").strip()
        publishing.publish(classroom(), me(), form["version"], reason, "despite_audit" in form)
        flash("The marks are accepted." if "accept" in form else "The edit is published.")
    except Conflict as refusal:
        flash(f"Nothing was published. {str(refusal)[:500]}", "incorrect")
    return redirect(url_for(".preview"), 303)
