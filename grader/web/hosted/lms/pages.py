"""The instructor's pages for an LMS, its courses, and the grades that it has not had."""

from flask import Blueprint, flash, redirect, request, url_for
from flask.typing import ResponseReturnValue
from sqlalchemy import select, update

from grader.platforms.lti.calls import LtiError
from grader.platforms.lti.registration import Registration
from grader.platforms.lti.tokens import public_pem
from grader.web.hosted.accounts.access import allow, browser_only, classroom
from grader.web.hosted.lms import courses, members, platforms, scores, status
from grader.web.hosted.lms.keys import rotate_key, signing_key
from grader.web.hosted.refusals import NotFound, Refusal
from grader.web.hosted.routes.layout import page
from grader.web.hosted.storage.tables.lms import lms_columns, lms_courses

lms_pages = Blueprint("lms", __name__, url_prefix="/lms")
_KEY = "<int(max=2147483647):key>"


@lms_pages.get("")
@allow("instructor")
def index(problem: str = "", invitation: str = "") -> str:
    with classroom().database.read() as db:
        known, failed = platforms.all_platforms(db), status.failed_counts(db)
        rows = db.execute(select(lms_courses).order_by(lms_courses.c.key)).all()
    return page(
        "hosted/lms/index.html",
        platforms=known.values(),
        courses=rows,
        failed=failed,
        tool=platforms.tool_of(classroom()),
        public_key=public_pem(signing_key(classroom())),
        form=request.form,
        problem=problem,
        invitation=invitation,
    )


# At the page's own address, from which the page refreshes itself.
@lms_pages.post("")
@allow("instructor")
@browser_only
def invite() -> ResponseReturnValue:
    try:
        return index(invitation=platforms.invite(classroom(), request.form.get("address", "")))
    except LtiError as error:
        return index(str(error)), 400


@lms_pages.post("/platforms")
@allow("instructor")
@browser_only
def add() -> ResponseReturnValue:
    values = {name: request.form.get(name, "").strip() for name in Registration.__struct_fields__}
    try:
        platforms.add_by_hand(classroom(), values)
    except (LtiError, Refusal) as error:
        return index(str(error)), 400
    return _done("The LMS is registered and approved.")


@lms_pages.post(f"/platforms/{_KEY}/<any(approve,suspend,forget):action>")
@allow("instructor")
@browser_only
def decide(key: int, action: str) -> ResponseReturnValue:
    if action == "forget":
        platforms.forget(classroom(), key)
        return _done("The LMS is forgotten.")
    platforms.set_approved(classroom(), key, action == "approve")
    return _done("The LMS is approved." if action == "approve" else "The LMS is suspended.")


@lms_pages.post("/rotate")
@allow("instructor")
@browser_only
def rotate() -> ResponseReturnValue:
    rotate_key(classroom())
    return _done("The class signs with a new key. The old one is withdrawn in ten minutes.")


@lms_pages.get(f"/courses/{_KEY}")
@allow("instructor")
def course(key: int, problem: str = "") -> str:
    with classroom().database.read() as db:
        row, found = courses.load_course(db, key), status.course_status(db, key)
    shown = {"rules": classroom().courses.current().rules, "limit": status.SHOWN}
    return page("hosted/lms/course.html", course=row, status=found, problem=problem, **shown)


@lms_pages.post(f"/courses/{_KEY}/bind")
@allow("instructor")
@browser_only
def bind(key: int) -> ResponseReturnValue:
    try:
        courses.bind(classroom(), key, request.form.get("match", ""), "locked" in request.form)
    except Refusal as refusal:
        return course(key, str(refusal)), refusal.status
    return _done("The course is bound. Its teachers can now pick quizzes in the LMS.", key)


@lms_pages.post(f"/courses/{_KEY}/unbind")
@allow("instructor")
@browser_only
def unbind(key: int) -> ResponseReturnValue:
    courses.unbind(classroom(), key)
    return _done("The course is no longer bound.")


@lms_pages.post(f"/courses/{_KEY}/sync")
@allow("instructor")
def sync(key: int) -> ResponseReturnValue:
    with classroom().database.write() as db:
        courses.change_course(db, key, sync_at=0)
    return _done("The roster and the columns are being read.", key)


@lms_pages.post(f"/courses/{_KEY}/members")
@allow("instructor")
@browser_only
def settle(key: int) -> ResponseReturnValue:
    subject, id = request.form.get("subject", ""), request.form.get("id", "")
    try:
        person = members.settle(classroom(), key, subject, id)
    except Refusal as refusal:
        return course(key, str(refusal)), refusal.status
    return _done(f"They are now the {person.role} '{person.id}'.", key)


@lms_pages.post(f"/columns/{_KEY}/<any(send,release):action>")
@allow("instructor")
def send(key: int, action: str) -> ResponseReturnValue:
    released = True if action == "release" else lms_columns.c.released
    this = update(lms_columns).where(lms_columns.c.key == key).values(released=released)
    with classroom().database.write() as db:
        if (course := db.scalar(this.returning(lms_columns.c.course))) is None:
            raise NotFound("There is no such column.")
        scores.send_again(db, key, classroom().clock())
    return _done("The grades are being sent.", course)


def _done(message: str, course: int | None = None) -> ResponseReturnValue:
    flash(message)
    return redirect(url_for(".course", key=course) if course else url_for(".index"), 303)
