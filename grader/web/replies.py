"""What a site sends an open page."""

import msgspec
from flask import Response

from grader.core.media import MEDIA_TYPES, PHOTOS


def reply(value: object, status: int = 200) -> Response:
    return Response(msgspec.json.encode(value, enc_hook=str), status, mimetype="application/json")


def attachment_reply(name: str, content: bytes) -> Response:
    """Only a photo is shown. A PDF can hold scripts, so it is downloaded, like any other file."""
    suffix = name[name.rindex(".") :]
    how = "inline" if suffix in PHOTOS else "attachment"
    return Response(
        content,
        mimetype=MEDIA_TYPES.get(suffix, "application/octet-stream"),
        headers={"Content-Disposition": f'{how}; filename="{name}"'},
    )
