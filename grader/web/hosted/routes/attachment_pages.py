"""Uploading an essay's attachment, and reading one."""

from flask import Blueprint, Response, g, jsonify, request
from werkzeug.exceptions import RequestEntityTooLarge

from grader.web.hosted.accounts.access import MEMBERS, allow, classroom, me
from grader.web.hosted.attempts import attachments
from grader.web.hosted.attempts.upkeep import load_progress
from grader.web.hosted.refusals import TooLarge

attachment_pages = Blueprint("attachments", __name__)
_TYPES = {"jpg": "image/jpeg", "png": "image/png", "webp": "image/webp", "pdf": "application/pdf"}


@attachment_pages.post("/quiz/<quiz>/attach")
@allow(*MEMBERS)
def upload(quiz: str) -> Response:
    """The body is the file. Its own name and declared type are ignored."""
    # One byte more, since a body with no declared length is cut off at the limit.
    request.max_content_length = attachments.MAX_BYTES + 1
    try:
        content = request.get_data()
    except RequestEntityTooLarge:
        raise TooLarge(attachments.TOO_LARGE) from None
    if len(content) > attachments.MAX_BYTES:
        raise TooLarge(attachments.TOO_LARGE)
    progress, number = load_progress(classroom(), me(), quiz), request.args.get("attempt", 0, int)
    return jsonify(name=attachments.attach(classroom(), progress, number, content))


@attachment_pages.get("/attachments/<name>")
@allow(*MEMBERS)
def show(name: str) -> Response:
    """A PDF can hold scripts, so it is only ever downloaded."""
    content, suffix = attachments.content_of(classroom(), me(), name), name.rpartition(".")[2]
    g.sandboxed = True
    how = "attachment" if suffix == "pdf" else "inline"
    headers = {"Content-Disposition": f'{how}; filename="{name}"'}
    return Response(content, mimetype=_TYPES[suffix], headers=headers)
