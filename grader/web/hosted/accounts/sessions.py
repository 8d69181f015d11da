"""Browser sessions. The cookie holds a random token, and the database holds its hash."""

import hmac
from urllib.parse import urlsplit

from flask import Flask, Response, after_this_request, current_app, g, request, session
from flask.sessions import SecureCookieSessionInterface
from itsdangerous import URLSafeTimedSerializer
from sqlalchemy import Connection, delete

from grader.web.hosted.accounts.people import Person, digest, holder_of, issue_token, revoke_token
from grader.web.hosted.classroom import Classroom
from grader.web.hosted.refusals import NotSignedIn
from grader.web.hosted.storage import settings
from grader.web.hosted.storage.tables.core import tokens


class _Notes(SecureCookieSessionInterface):
    """Flask's own cookie, for messages. Its own interface makes a new signer for every request."""

    def __init__(self, app: Flask) -> None:
        self._signer = super().get_signing_serializer(app)

    def get_signing_serializer(self, app: Flask) -> URLSafeTimedSerializer | None:
        return self._signer


def install(app: Flask, classroom: Classroom) -> None:
    app.secret_key = secret = settings.secret(classroom)
    app.session_interface = _Notes(app)
    secure = urlsplit(classroom.url).scheme == "https"
    # Browsers share cookies between ports, so each class names its own.
    name = f"{'__Host-' if secure else ''}class-{digest(secret)[:8]}"
    app.config.update(
        SIGN_IN_COOKIE=name,
        SESSION_COOKIE_NAME=f"{name}-notes",
        SESSION_COOKIE_SECURE=secure,
        SESSION_COOKIE_SAMESITE="Lax",
    )


def cookie_name(app: Flask) -> str:
    return str(app.config["SIGN_IN_COOKIE"])


def cookie_token() -> str:
    return request.cookies.get(cookie_name(current_app), "")


def csrf_token() -> str:
    """Derived from the session's token, so it needs no storage and ends with the session."""
    token = g.get("new_session") or cookie_token()
    return hmac.new(token.encode(errors="replace"), b"csrf", "sha256").hexdigest() if token else ""


def sign_in(classroom: Classroom, person: Person) -> None:
    """Sets the cookie on this request's reply."""
    with classroom.database.write() as db:
        token = _start(db, person, classroom.clock())
    _set_cookie(token)


def sign_in_by_link(classroom: Classroom, link_token: str) -> Person:
    with classroom.database.write() as db:
        holder = holder_of(db, link_token, classroom.clock(), lock=True)
        if not holder or holder.kind not in ("link", "mail"):
            raise NotSignedIn("This link is incomplete, used up or revoked. Ask for a new one.")
        if holder.kind == "mail":
            revoke_token(db, link_token)
        token = _start(db, holder.person, classroom.clock())
    _set_cookie(token)
    return holder.person


def sign_out(classroom: Classroom) -> None:
    with classroom.database.write() as db:
        revoke_token(db, cookie_token())
    session.clear()
    _set_cookie("")


def _start(db: Connection, person: Person, now: float) -> str:
    """The session that this browser had ends, whoever's it was."""
    revoke_token(db, cookie_token())
    db.execute(delete(tokens).where(tokens.c.person == person.key, tokens.c.expires <= now))
    return issue_token(db, person, now, "session")


def _set_cookie(token: str) -> None:
    g.new_session = token

    @after_this_request
    def attach(response: Response) -> Response:
        response.set_cookie(
            cookie_name(current_app),
            token,
            # With no age it ends with the browser, as suits a shared computer.
            max_age=None if token else 0,
            secure=current_app.config["SESSION_COOKIE_SECURE"],
            httponly=True,
            samesite="Lax",
        )
        return response
