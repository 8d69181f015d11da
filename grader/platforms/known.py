"""The platforms whose rosters, downloads and uploads are known."""

from collections.abc import Collection, Sequence
from pathlib import Path

from grader.core.errors import GraderError
from grader.platforms.canvas.download import CanvasLayout
from grader.platforms.canvas.gradebook import CanvasGradebook, CanvasUpload
from grader.platforms.downloads import Download, find_handins
from grader.platforms.google.download import FormsLayout
from grader.platforms.gradescope.download import GradescopeLayout
from grader.platforms.moodle.download import MoodleLayout
from grader.platforms.moodle.gradebook import MoodleGradebook, MoodleImport
from grader.platforms.moodle.upload import MoodleUpload
from grader.platforms.moodle.worksheet import MoodleWorksheet
from grader.platforms.roster import Roster, parse_roster
from grader.platforms.upload import Upload
from grader.submission.stores import Store

# The first that fits is taken, so the most distinctive come first.
_LAYOUTS = (GradescopeLayout(), MoodleLayout(), CanvasLayout(), FormsLayout())
_ROSTERS = (MoodleWorksheet(), MoodleGradebook(), CanvasGradebook())
UPLOAD_FILES = (CanvasUpload.file, MoodleUpload.file)


def read_roster(path: Path, id_column: str | None = None) -> Roster:
    return parse_roster(path, id_column, _ROSTERS)


def read_download(store: Store, skipped: Collection[str] = ()) -> Download:
    """`skipped` are paths that are known not to be submissions."""
    return find_handins(store, skipped, _LAYOUTS)


def upload_for(
    roster: Roster | None, titles: Sequence[str], column: str | None, out: Path, prefix: str = ""
) -> Upload | None:
    """Call it before marking: it reports a wrong column, and reads the last upload in `out`.

    `prefix` is what the caller puts before the name of the upload's file.
    """
    if roster and isinstance(roster.format, CanvasGradebook):
        return CanvasUpload(roster, titles, column)
    if column:
        raise GraderError("--column needs a Canvas gradebook export as the --roster.")
    if roster and isinstance(roster.format, MoodleWorksheet) and "grade" in roster.positions:
        return MoodleUpload(roster, out / f"{prefix}{MoodleUpload.file}")
    if roster and isinstance(roster.format, MoodleGradebook):
        return MoodleImport(roster, titles[0])
    return None
