"""The files that an exercise's code reads, for students who write it on the page."""

from io import BytesIO
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from flask import Blueprint, send_file
from werkzeug.wrappers import Response

from grader.answers.code.datafiles import files_of
from grader.course.paper import Paper
from grader.web.hosted.accounts.access import MEMBERS, allow, classroom, me
from grader.web.hosted.attempts.actions import running_attempt
from grader.web.hosted.attempts.practice import practice_round
from grader.web.hosted.attempts.upkeep import load_progress
from grader.web.hosted.attempts.work import variant_named
from grader.web.hosted.refusals import NotFound

data_pages = Blueprint("data", __name__, url_prefix="/quiz/<quiz>")


@data_pages.get("/data/<exercise>")
@allow(*MEMBERS)
def of_attempt(quiz: str, exercise: str) -> Response:
    attempt = running_attempt(load_progress(classroom(), me(), quiz))
    return _archive(classroom().courses.paper(attempt), exercise)


@data_pages.get("/practice/<int:number>/data/<exercise>")
@allow(*MEMBERS)
def of_round(quiz: str, number: int, exercise: str) -> Response:
    return _archive(practice_round(classroom(), me(), quiz, number).paper, exercise)


def _archive(paper: Paper, exercise: str) -> Response:
    """A zip keeps the paths by which the code opens the files."""
    variant, content = variant_named(paper, exercise), BytesIO()
    if not (names := variant.plan.data_names()):
        raise NotFound("This exercise has no data files.")
    with ZipFile(content, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        for file in files_of(names, variant.plan.folder):
            archive.writestr(file.name, Path(file.path).read_bytes())
    content.seek(0)
    return send_file(content, as_attachment=True, download_name=f"{variant.id}-data.zip")
