"""Moodle's download: a folder or loose files for each participant or group."""

import re
from collections.abc import Iterable, Sequence

from grader.core.names import shown_name
from grader.platforms.downloads import Handin, Layout, gathered
from grader.submission.stores import Store, base_name

# The default group has no number.
_NAMED = re.compile(
    r"(?P<name>.*?)(?:_(?P<id>\d+))?_assignsubmission(?:_[a-z]*)?(?:_(?P<file>.*))?"
)


class MoodleLayout(Layout):
    platform = "moodle"
    numbered = True

    def is_own(self, path: str) -> bool:
        return _read(path) is not None

    def handins(self, store: Store, paths: Sequence[str]) -> Iterable[Handin]:
        return gathered(paths, _read)


def _read(path: str) -> Handin | None:
    if not (found := _NAMED.fullmatch(base_name(path))):
        return None
    name = shown_name(found["name"])
    paths = ((path, found["file"] or base_name(path)),)
    return Handin(paths, (found["id"] or name,), name, anonymous=name == "Participant")
