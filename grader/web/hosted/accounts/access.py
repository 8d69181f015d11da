"""Who is asking, and whether the route allows them. A route that names no role allows nobody."""

from collections.abc import Callable
from typing import TypeVar, cast

from flask import Flask, current_app, g, redirect, request, url_for
from werkzeug.wrappers import Response

from grader.web.hosted.accounts import limits, sessions
from grader.web.hosted.accounts.people import Person, Role, holder_of
from grader.web.hosted.accounts.protection import Protection, check_csrf
from grader.web.hosted.classroom import Classroom
from grader.web.hosted.refusals import Forbidden, NotSignedIn
from grader.web.hosted.storage import settings

View = TypeVar("View", bound=Callable[..., object])
STAFF: tuple[Role, ...] = ("marker", "instructor")
MEMBERS: tuple[Role, ...] = ("student", *STAFF)
MAX_PUBLIC_BYTES = 100_000


def allow(*roles: Role) -> Callable[[View], View]:
    """Goes under the route's decorator."""

    def mark(view: View) -> View:
        vars(view)["roles"] = roles
        return view

    return mark


def public(view: View) -> View:
    vars(view)["public"] = True
    return view


def cross_site(view: View) -> View:
    """For a public route that another site posts to, and that checks what it is sent itself."""
    vars(view)["cross_site"] = True
    return view


def browser_only(view: View) -> View:
    """For a route that grants access, so that a leaked API token cannot outlive its revocation."""
    vars(view)["browser_only"] = True
    return view


def classroom() -> Classroom:
    return cast(Classroom, current_app.config["CLASSROOM"])


def me() -> Person:
    return cast(Person, g.person)


def install(app: Flask) -> None:
    served: Classroom = app.config["CLASSROOM"]
    if served.url:
        settings.record_url(served)
    sessions.install(app, served)
    app.config["LIMITER"] = limits.Limiter(served)
    protection = Protection(app, served.url)
    app.before_request(lambda: _admit(protection))


def _admit(protection: Protection) -> Response | None:
    protection.check_host()
    if request.endpoint is None:
        return None
    marks = vars(current_app.view_functions[request.endpoint])
    changing = request.method not in ("GET", "HEAD", "OPTIONS")
    if changing and "cross_site" not in marks:
        protection.check_origin()
    if "public" in marks:
        request.max_content_length = MAX_PUBLIC_BYTES
        return None

    given = request.authorization
    # Any other Authorization is for a proxy in front.
    bearer = given.token if given and given.type == "bearer" else None
    holder = None
    if token := bearer or sessions.cookie_token():
        with classroom().database.read() as db:
            holder = holder_of(db, token, classroom().clock())
    if not holder or holder.kind not in (("api", "session") if bearer else ("session",)):
        return _ask_to_sign_in()
    g.person = holder.person
    limits.count(limits.PERSON, holder.person.key)
    if holder.person.role not in marks.get("roles", ()):
        raise Forbidden("Your role in this class does not allow that.")
    if "browser_only" in marks and holder.kind != "session":
        raise Forbidden("An API token cannot do that. Sign in with a browser.")
    if changing and not bearer:
        check_csrf()
    return None


def _ask_to_sign_in() -> Response:
    limits.count(limits.NOT_SIGNED_IN, limits.address())
    if request.path.startswith("/api/") and not sessions.cookie_token():
        raise NotSignedIn("This needs a valid token, as 'Authorization: Bearer TOKEN'.")
    if request.method == "GET" and "text/html" in request.headers.get("Accept", ""):
        return redirect(url_for("signin.choose", next=request.full_path.rstrip("?")), 303)
    raise NotSignedIn("You are not signed in. Sign in, and try again.")
