"""Finds who handed in what. A platform's own way of naming files is a `Layout`."""

import re
from collections.abc import Callable, Collection, Iterable, Sequence

from msgspec import Struct
from msgspec.structs import replace

from grader.core.errors import SubmissionError
from grader.core.names import id_named, shown_name
from grader.submission.contents import read_contents
from grader.submission.finder import CODE, SHEET
from grader.submission.stores import Archive, Store, base_name

_OWN_SHEET = re.compile(r"answers?(?![a-z])")
_SHEET_OR_ZIP = re.compile(r"(.+?)\.(?:ya?ml(?:\.txt)?|json|zip)", re.I)


class Handin(Struct, frozen=True):
    """One submission, not yet read."""

    # Its files and folders in the download, each file with the name that the student gave it.
    paths: tuple[tuple[str, str], ...]
    # What the folder or platform calls the student.
    ids: tuple[str, ...]
    name: str = ""
    # The ids of everyone in the group, if it is a group's.
    group: tuple[str, ...] = ()
    submitted: str = ""
    # The platform says that work is late, but not by how much.
    late: bool = False
    # A stray file, unless it is named after someone on the roster.
    doubtful: bool = False
    # The platform hides whose it is. `signed` is then the id that is on its sheet.
    anonymous: bool = False
    signed: str = ""

    @property
    def label(self) -> str:
        return shown_name(base_name(self.paths[0][0]))


class Layout:
    """A plain folder, named by students' ids. Each platform's download is a subclass."""

    platform = ""
    # Students are known by the platform's numbers, which only its export ties to their ids.
    numbered = False
    # Each student has the same number in every assignment.
    numbers_last = False
    # The name on a file is that of the account that uploaded it, and the id is the student's word.
    names_identify = False
    # Late work is flagged, without its time.
    flags_late = False

    def is_own(self, path: str) -> bool:
        """Whether the platform gave this file or folder its name."""
        return False

    def fits(self, paths: Sequence[str]) -> bool:
        return any(map(self.is_own, paths))

    def handins(self, store: Store, paths: Sequence[str]) -> Iterable[Handin]:
        return map(plain, paths)


class Download(Struct, frozen=True):
    layout: Layout
    handins: list[Handin]

    @property
    def platform(self) -> str:
        return self.layout.platform

    @property
    def numbered(self) -> bool:
        return self.layout.numbered

    @property
    def flags_late(self) -> bool:
        return self.layout.flags_late


def find_handins(store: Store, skipped: Collection[str], layouts: Sequence[Layout]) -> Download:
    def is_own(path: str) -> bool:
        return any(layout.is_own(path) for layout in layouts)

    paths = [path for path in store.list("") if path.rstrip("/") not in skipped]
    while len(paths) == 1 and _is_wrapper(store, paths[0], is_own):
        paths = store.list(paths[0])
    layout = next((layout for layout in layouts if layout.fits(paths)), Layout())
    handins = layout.handins(store, paths)
    return Download(layout, [_signed(store, at) if at.anonymous else at for at in handins])


def mostly(paths: Sequence[str], is_own: Callable[[str], bool]) -> bool:
    """Whether a platform named at least half of what could be work."""
    likely = sum(not plain(path).doubtful for path in paths)
    return 2 * sum(map(is_own, paths)) >= max(likely, 1)


def _signed(store: Store, handin: Handin) -> Handin:
    try:
        sheet = read_contents(store, handin.paths, handin.label, False).submission().sheet
    except SubmissionError:
        return handin
    return replace(handin, signed=str(sheet.student) if sheet else "")


def _is_wrapper(store: Store, path: str, is_own: Callable[[str], bool]) -> bool:
    """Whether a lone folder holds the class, and not one student's work."""
    if not path.endswith("/") or is_own(path):
        return False
    inside = store.list(path)
    if any(map(is_own, inside)):
        return True
    names = [base_name(inner).lower() for inner in inside]
    if any(_OWN_SHEET.match(name) or name.endswith(CODE) for name in names):
        return False
    # Zipping a folder wraps it. Elsewhere, one piece of work inside is the lone student's own.
    return sum(_holds_work(store, inner) for inner in inside) > (not isinstance(store, Archive))


def _holds_work(store: Store, path: str, depth: int = 4) -> bool:
    if path.endswith("/"):
        return depth > 0 and any(_holds_work(store, at, depth - 1) for at in store.list(path))
    return bool(_SHEET_OR_ZIP.fullmatch(path)) or path.lower().endswith(CODE)


def plain(path: str) -> Handin:
    name = base_name(path)
    if path.endswith("/"):
        return Handin(((path, ""),), (id_named(name) or repr(name),))
    found = _SHEET_OR_ZIP.fullmatch(name)
    id = id_named(found[1] if found else name.rpartition(".")[0] or name)
    # A lone sheet may be called anything, so it gets a name that is sure to be found.
    given = SHEET if name.lower().endswith((".yaml", ".yml", ".json", ".txt")) else name
    return Handin(((path, given),), (id,), doubtful=not found or id.lower() in ("answers", ""))


def stray(path: str) -> Handin:
    """Something in a platform's download that the platform did not name."""
    return replace(plain(path), ids=())


def gathered(paths: Iterable[str], read: Callable[[str], Handin | None]) -> list[Handin]:
    """Joins the files and folders that `read` gives to the same student."""
    handins: dict[object, Handin] = {}
    for path in paths:
        if not (found := read(path)):
            handins[path] = stray(path)
        elif first := handins.get(key := (found.ids, found.name)):
            late = first.late or found.late
            handins[key] = replace(first, paths=first.paths + found.paths, late=late)
        else:
            handins[key] = found
    return list(handins.values())
