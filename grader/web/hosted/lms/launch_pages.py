"""The routes that an LMS sends a browser to. They work in a frame that gets no cookies."""

import logging
from contextlib import suppress

from flask import Blueprint, current_app, g, jsonify, redirect, request, url_for
from flask.typing import ResponseReturnValue
from werkzeug.wrappers import Response

from grader.core.ids import fold
from grader.platforms.lti.calls import LtiError, excerpt, site_of, sites_among
from grader.platforms.lti.launch import Pick, picked_claims
from grader.platforms.lti.tokens import public_jwk, sign
from grader.render.markup import plain
from grader.web.hosted.accounts import sessions
from grader.web.hosted.accounts.access import classroom, cross_site, public
from grader.web.hosted.accounts.people import holder_of
from grader.web.hosted.lms import launches, platforms
from grader.web.hosted.lms.courses import change_course
from grader.web.hosted.lms.keys import published_keys, signing_key
from grader.web.hosted.lms.launches import Arrival
from grader.web.hosted.refusals import Forbidden, Refusal, Unavailable
from grader.web.hosted.routes.layout import page

launch_pages = Blueprint("lti", __name__, url_prefix="/lti")
_LOGIN_COOKIE = "lms-login"
# Time for the teacher to save the activity, after which its column exists.
_SAVING_SECONDS = 120
_log = logging.getLogger("grader.host")


@launch_pages.errorhandler(LtiError)
@launch_pages.errorhandler(Refusal)
def _refuse(error: LtiError | Refusal) -> ResponseReturnValue:
    cause = error.__cause__ if isinstance(error, Unavailable) else error
    _log.warning("Refused at %s: %s", request.endpoint, cause)
    # The page only gives the cause, so any site may frame it.
    g.frame_ancestors = "*"
    status = error.status if isinstance(error, Refusal) else 403
    return page("hosted/lms/refused.html", message=str(error)), status


@launch_pages.get("/keys")
@public
def keys() -> Response:
    return jsonify(keys=[*map(public_jwk, published_keys(classroom()))])


@launch_pages.route("/register/<invitation>", methods=["GET", "POST"])
@public
def register(invitation: str) -> str:
    g.frame_ancestors = site = platforms.invited_site(classroom(), invitation)
    names = ("openid_configuration", "registration_token")
    asked = {name: request.values.get(name, "") for name in names}
    if not asked["openid_configuration"]:
        raise Refusal(f"Paste this address into the LMS at {site}, where it adds a tool.")
    if (other := site_of(asked["openid_configuration"])) != site:
        raise Forbidden(f"This address was made for {site}, and this LMS is at {other}.")
    if done := request.method == "POST":
        platforms.accept_invitation(classroom(), invitation, *asked.values())
    return page("hosted/lms/register.html", site=site, asked=asked, done=done)


@launch_pages.route("/login", methods=["GET", "POST"])
@public
@cross_site
def login() -> Response:
    started = launches.begin(classroom(), _secret(), request.values)
    response = redirect(started.url, 303)
    # The launch's page goes on by itself only in the browser that began the login. Anywhere else
    # it shows the name and waits, so that nobody is signed in as another person unawares.
    secure = current_app.config["SESSION_COOKIE_SECURE"]
    response.set_cookie(
        _LOGIN_COOKIE, started.nonce, launches.LOGIN_SECONDS, secure=secure, samesite="Lax"
    )
    return response


@launch_pages.post("/launch")
@public
@cross_site
def launch() -> str:
    form = request.form
    if "error" in form:
        said = excerpt(form.get("error_description") or form["error"])
        raise Forbidden(f"The LMS did not sign you in ({said}). {launches.AGAIN}")
    arrival = launches.accept(
        classroom(), _secret(), form.get("state", ""), form.get("id_token", "")
    )
    _allow_frame(arrival)
    if arrival.launch.picking:
        return page("hosted/lms/pick.html", arrival=arrival, picks=_picks(arrival).values())
    rules = classroom().courses.current().rules.get(fold(arrival.launch.quiz))
    cookie = f"{_LOGIN_COOKIE}={arrival.nonce}"
    unknown = bool(arrival.launch.quiz) and rules is None
    return page("hosted/lms/enter.html", arrival=arrival, cookie=cookie, unknown=unknown)


@launch_pages.post("/enter")
@public
def enter() -> Response:
    """Posted to a tab of its own, where the session's cookie is allowed."""
    arrival = launches.arrival_with(classroom(), request.form.get("ticket", ""))
    with classroom().database.read() as db:
        holder = holder_of(db, sessions.cookie_token(), classroom().clock())
    # A session that is already theirs is kept, since their other tabs depend on it.
    if holder and holder.kind == "session" and holder.person.key == arrival.person.key:
        with suppress(Forbidden):
            launches.spend(classroom(), arrival)
    else:
        launches.spend(classroom(), arrival)
        sessions.sign_in(classroom(), arrival.person)
    if not (rules := classroom().courses.current().rules.get(fold(arrival.launch.quiz))):
        return redirect(url_for("quizzes.index"), 303)
    endpoint = "quizzes.show" if arrival.person.role == "student" else "class.progress"
    return redirect(url_for(endpoint, quiz=rules.name), 303)


@launch_pages.post("/pick")
@public
def pick() -> str:
    arrival = launches.arrival_with(classroom(), request.form.get("ticket", ""))
    offered, names = _picks(arrival), dict.fromkeys(request.form.getlist("quiz"))
    assert arrival.launch.picking
    if names.keys() - offered.keys() or (len(names) > 1 and not arrival.launch.picking.several):
        raise Refusal(f"Those quizzes cannot be added. {launches.AGAIN}")
    tool, picks = platforms.tool_of(classroom()), [offered[name] for name in names]
    claims = picked_claims(arrival.platform.registration, tool, arrival.launch, picks)
    token = sign(signing_key(classroom()), claims, classroom().clock())
    with classroom().database.write() as db:
        change_course(db, arrival.course, sync_at=classroom().clock() + _SAVING_SECONDS)
    _allow_frame(arrival)
    g.form_action = site_of(arrival.launch.return_url)
    return page("hosted/lms/picked.html", url=arrival.launch.return_url, token=token)


def _picks(arrival: Arrival) -> dict[str, Pick]:
    """Hidden quizzes are among them, so only teachers may look."""
    teaches = arrival.person.role != "student" and arrival.launch.user.role != "student"
    if not arrival.launch.picking or not teaches:
        raise Forbidden("Only the course's teachers can add quizzes to it.")
    published, picks = classroom().courses.current(), {}
    for rules in published.rules.values():
        paper = classroom().courses.draw(published.version, rules.name, arrival.person.id, 1)
        picks[rules.name] = Pick(rules.name, plain(rules.title), paper.points)
    return picks


def _allow_frame(arrival: Arrival) -> None:
    """Canvas's pages are not on the site that it signs in from, but its return address is."""
    known = arrival.platform.registration
    sites = known.sites() | sites_among([known.issuer, arrival.launch.return_url])
    g.frame_ancestors = " ".join(sorted(sites))


def _secret() -> str:
    return str(current_app.secret_key)
