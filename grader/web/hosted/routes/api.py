"""/api/v1/: the JSON that the pages, the terminal and students' CI use."""

from collections.abc import Mapping
from datetime import datetime, timezone
from typing import Any, TypeVar

import msgspec
from flask import Blueprint, Response, request
from msgspec import Struct

from grader.core.errors import CourseError, GraderError
from grader.core.inert import inert_json
from grader.remote.messages import Handout, Receipt, Sent
from grader.render.handout import handout_files
from grader.web.hosted.accounts.access import MEMBERS, STAFF, allow, classroom, me
from grader.web.hosted.attempts import actions, submissions
from grader.web.hosted.attempts.overview import list_quizzes
from grader.web.hosted.attempts.progress import Progress
from grader.web.hosted.attempts.shown import shown_grade, shown_result
from grader.web.hosted.attempts.upkeep import load_progress
from grader.web.hosted.attempts.work import Changes, Work
from grader.web.hosted.course.windows import Window
from grader.web.hosted.grades.downloads import gradebook_csv
from grader.web.hosted.grades.term import term_csv
from grader.web.hosted.refusals import Refusal

T = TypeVar("T")
# Under the minute after which reverse proxies give up on a reply.
WAIT_SECONDS = 50
HAND_IN_SECONDS = 20

api = Blueprint("api", __name__, url_prefix="/api/v1")
_encode = msgspec.json.Encoder(enc_hook=str).encode


class _StartBody(Struct, frozen=True, forbid_unknown_fields=True):
    retake: bool | None = None


class _CheckBody(Changes, frozen=True, kw_only=True):
    exercises: list[str] = []
    # Whether the reply waits for code to be run. If it is not yet, the status is 202.
    wait: bool = True


@api.get("/me")
@allow(*MEMBERS)
def who() -> Response:
    return _reply({"id": me().id, "name": me().name, "role": me().role})


@api.get("/quizzes")
@allow(*MEMBERS)
def quizzes() -> Response:
    """With ?all, also those that have closed and, for an instructor, those that are hidden."""
    lines = [
        {"quiz": line.name, "title": line.title, "status": line.status}
        | _dates(line.window)
        | {"score": line.score, "max_score": line.max_score, "provisional": line.provisional}
        for line in list_quizzes(classroom(), me())
        if line.window.state == "open" or "all" in request.args
    ]
    return _reply({"quizzes": lines})


@api.post("/quizzes/<quiz>/start")
@allow(*MEMBERS)
def start(quiz: str) -> Response:
    return _reply(_state(actions.start(classroom(), me(), quiz, _body(_StartBody).retake)))


@api.get("/quizzes/<quiz>")
@allow(*MEMBERS)
def state(quiz: str) -> Response:
    return _reply(_state(load_progress(classroom(), me(), quiz)))


@api.put("/quizzes/<quiz>/answers")
@allow(*MEMBERS)
def save(quiz: str) -> Response:
    saved = actions.save(classroom(), me(), quiz, _body(Changes))
    attempt = saved.progress.attempts[-1]
    news = {"answers": _texts(attempt.work)["answers"], "conflicts": saved.conflicts}
    return _reply(_timing(saved.progress) | news)


@api.post("/quizzes/<quiz>/check")
@allow(*MEMBERS)
def check(quiz: str) -> Response:
    body = _body(_CheckBody)
    wait = WAIT_SECONDS if body.wait else 0
    checked = actions.check(classroom(), me(), quiz, body, body.exercises, wait)
    grade = shown_grade(classroom(), checked.progress)
    news = {
        "tries_left": _tries_left(checked.progress),
        "used": checked.used,
        "pending": checked.pending,
        "conflicts": checked.conflicts,
        "quiz_score": grade.score_so_far if grade else None,
    }
    fields = msgspec.structs.asdict(checked.result) | _timing(checked.progress) | news
    return _reply(fields, 202 if checked.pending else 200)


@api.post("/quizzes/<quiz>/hand-in")
@allow(*MEMBERS)
def hand_in(quiz: str) -> Response:
    progress = actions.hand_in(classroom(), me(), quiz)
    if progress.level != "nothing":
        exercises = list(progress.attempts[-1].exercises)
        progress = actions.wait_for_marks(classroom(), progress, exercises, HAND_IN_SECONDS)
    return _reply(_state(progress))


@api.get("/quizzes/<quiz>/layout")
@allow(*MEMBERS)
def layout(quiz: str) -> Response:
    return _reply(submissions.layout_of(classroom(), load_progress(classroom(), me(), quiz)))


@api.get("/quizzes/<quiz>/handout")
@allow(*MEMBERS)
def handout(quiz: str) -> Response:
    progress = load_progress(classroom(), me(), quiz)
    paper = classroom().courses.paper(actions.running_attempt(progress))
    if (format := request.args.get("format", "html")) not in ("html", "md", "pdf", "ipynb"):
        raise Refusal("The format is html, md, pdf or ipynb.")
    try:
        files = handout_files(progress.published.course, paper, format, keys=False)
    except CourseError:
        raise
    except GraderError as error:
        raise Refusal(f"This server cannot make {format}. Choose another format.") from error
    return _reply(Handout(files, progress.seconds_left))


@api.post("/quizzes/<quiz>/submit")
@allow(*MEMBERS)
def submit(quiz: str) -> Response:
    reply = submissions.submit(classroom(), me(), quiz, _body(Sent), WAIT_SECONDS)
    return _reply(reply, 202 if isinstance(reply, Receipt) and reply.pending else 200)


@api.get("/gradebook.csv")
@allow(*STAFF)
def gradebook() -> Response:
    """The whole course, or with ?quiz=NAME one quiz part by part."""
    quiz = request.args.get("quiz")
    content = term_csv(classroom()) if quiz is None else gradebook_csv(classroom(), quiz)
    headers = {"Content-Disposition": "attachment; filename=gradebook.csv"}
    return Response(content, mimetype="text/csv", headers=headers)


def _body(kind: type[T]) -> T:
    """An answer that is sent as the number 0.50 keeps its digits."""
    try:
        return msgspec.json.Decoder(kind, float_hook=str).decode(request.get_data() or b"{}")
    except (msgspec.MsgspecError, UnicodeDecodeError, RecursionError) as error:
        raise Refusal(f"The request's JSON cannot be used: {str(error)[:200]}.") from None


def _reply(fields: Mapping[str, Any] | Struct, status: int = 200) -> Response:
    return Response(inert_json(_encode(fields).decode()), status, mimetype="application/json")


def _state(progress: Progress) -> dict[str, Any]:
    attempt, grade = progress.attempt, shown_grade(classroom(), progress)
    status = "running" if progress.running else "ended"
    fields = {
        "quiz": progress.quiz,
        "title": progress.rules.title,
        "student": progress.person.id,
        "status": status if attempt else "not started",
        "attempt": attempt.number if attempt else None,
        "trial": progress.trial,
        "handed_in": bool(attempt and attempt.handed_in),
        "can_start": progress.can_start,
        "reveal": progress.level,
        "tries_left": _tries_left(progress),
        "score": grade.score_so_far if grade else None,
        "max_score": grade.record.max_score if grade else None,
        "late_penalty": grade.record.late_penalty if grade else None,
        "provisional": bool(grade and grade.record.standing == "review"),
        "parts": shown_result(classroom(), progress).parts if attempt else (),
    }
    if attempt and not grade:
        fields["max_score"] = classroom().courses.paper(attempt).points
    work = attempt.work if attempt else Work()
    return fields | _dates(progress.window) | _timing(progress) | _texts(work)


def _texts(work: Work) -> dict[str, Any]:
    answers = {
        exercise: {name: each.text for name, each in saved.items()}
        for exercise, saved in work.answers.items()
    }
    files = {name: each.text for name, each in work.files.items() if each.text}
    places = {"": work.files} | work.answers
    replaced = [
        {"exercise": exercise, "part": name, "text": each.replaced}
        for exercise, saved in places.items()
        for name, each in saved.items()
        if each.replaced
    ]
    return {"answers": answers, "files": files, "replaced": replaced}


def _tries_left(progress: Progress) -> dict[str, int | None]:
    exercises = progress.attempt.exercises if progress.attempt else ()
    return {id: progress.tries_left(id) for id in exercises}


def _timing(progress: Progress) -> dict[str, Any]:
    attempt = progress.attempt
    return {
        "revision": attempt.revision if attempt else 0,
        "seconds_left": progress.seconds_left,
    }


def _dates(window: Window) -> dict[str, Any]:
    times = {"opens": window.opens, "due": window.due, "closes": window.closes}
    return {"state": window.state} | {
        name: None if time is None else datetime.fromtimestamp(time, timezone.utc)
        for name, time in times.items()
    }
