"""The form that takes an export from Canvas or Moodle, and gives it back filled in."""

from base64 import b64encode
from collections.abc import Callable

from flask import request

from grader.web.hosted.grades.downloads import UploadFile
from grader.web.hosted.refusals import Refusal, Unavailable
from grader.web.hosted.routes.layout import page


def upload_page(
    template: str, fill: Callable[[bytes, str], UploadFile], **values: object
) -> tuple[str, int]:
    """The file comes within a page, so that its notices are read before it is uploaded."""
    column, upload, problem, status = request.form.get("column", "").strip(), None, "", 200
    if request.method == "POST":
        export = request.files.get("export")
        try:
            upload = fill(export.read() if export else b"", column)
        except Unavailable:
            raise
        except Refusal as refusal:
            problem, status = str(refusal), refusal.status
    content = b64encode(upload.content).decode() if upload else ""
    shown = page(template, upload=upload, content=content, column=column, problem=problem, **values)
    return shown, status
