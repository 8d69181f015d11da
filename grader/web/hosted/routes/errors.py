"""Turns whatever a route raises into a reply that is safe to show to anyone."""

import logging

from flask import Flask, Response, jsonify, request
from werkzeug.exceptions import HTTPException

from grader.core.errors import CourseError
from grader.web.hosted.refusals import Refusal, Unavailable
from grader.web.hosted.routes.layout import page

_log = logging.getLogger("grader.host")


def install(app: Flask) -> None:
    app.register_error_handler(Exception, _explain)


def _explain(error: Exception) -> Response:
    status, message = _describe(error)
    if request.path.startswith("/api/") or request.is_json:
        response = jsonify(error=message)
    elif "text/html" in request.headers.get("Accept", ""):
        response = Response(page("hosted/error.html", status=status, message=message))
    else:
        response = Response(message, mimetype="text/plain")
    response.status_code = status
    if status == 401:
        response.headers["WWW-Authenticate"] = "Bearer"
    if status in (429, 503):
        response.headers["Retry-After"] = "5"
    return response


def _describe(error: Exception) -> tuple[int, str]:
    if isinstance(error, HTTPException):
        return error.code or 500, error.description or error.name
    if isinstance(error, OSError | Unavailable):
        _log.error("Storage failed: %s", error.__cause__ or error)
        return 503, str(Unavailable.because(error) if isinstance(error, OSError) else error)
    if isinstance(error, Refusal):
        return error.status, str(error)
    # The endpoint is logged, since a path may hold a token. The message may quote a key.
    _log.error("%s failed.", request.endpoint, exc_info=error)
    whose = "The course has a fault" if isinstance(error, CourseError) else "The server failed"
    return 500, f"{whose}. Your saved answers are safe. Tell your instructor."
