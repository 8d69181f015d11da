"""The files of a Google Form, which adds " - Full Name" to the name of each."""

import re
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from grader.core.names import shown_name
from grader.platforms.downloads import Handin, Layout, mostly, plain
from grader.submission.finder import CODE
from grader.submission.stores import Store, base_name

# Drive numbers a second file of the same name.
_NAMED = re.compile(
    r"(?P<stem>.+) - (?!Copy\b)(?P<name>[^.].*?)(?: ?\(\d+\))?"
    r"(?P<suffix>\.(?:ya?ml|json|txt|zip|py|ipynb))",
    re.I,
)


class FormsLayout(Layout):
    platform = "google"
    names_identify = True

    def is_own(self, path: str) -> bool:
        return _read(path) is not None

    def fits(self, paths: Sequence[str]) -> bool:
        return mostly(paths, self.is_own)

    def handins(self, store: Store, paths: Sequence[str]) -> Iterator[Handin]:
        sheets: dict[str, list[Handin]] = {}
        code: dict[str, list[tuple[str, str]]] = {}
        for path in paths:
            if not (found := _read(path)):
                yield plain(path)
                continue
            name, uploaded = shown_name(found["name"]), found["stem"] + found["suffix"]
            if uploaded.lower().endswith(CODE):
                code.setdefault(name, []).append((path, uploaded))
                continue
            alone = plain(uploaded)
            ((_, given),) = alone.paths
            # A sheet that kept the handout's name says only inside whose it is.
            unnamed = alone.doubtful or found["stem"].lower().startswith("answers")
            ids = () if unnamed else alone.ids
            handin = Handin(((path, given),), ids, name, anonymous=unnamed)
            sheets.setdefault(name, []).append(handin)
        for name, handins in sheets.items():
            # Code could be either's where two students share a name, so it stays apart.
            if len({handin.ids for handin in handins}) == 1:
                files = code.pop(name, [])
                handins = [replace(handin, paths=(*handin.paths, *files)) for handin in handins]
            yield from handins
        for name, files in code.items():
            yield Handin(tuple(files), () if name in sheets else (name,), name)


def _read(path: str) -> re.Match[str] | None:
    return None if path.endswith("/") else _NAMED.fullmatch(base_name(path))
