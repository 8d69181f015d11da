"""Chooses the file that holds a part's code, by what the files define."""

import ast
import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice

from msgspec import Struct
from msgspec.structs import replace

from grader.answers.base import Reading
from grader.answers.code.form import CodeForm, Written
from grader.core.errors import Unreadable
from grader.sandbox.source import source_of
from grader.sandbox.syntax import MAX_CHARACTERS, MAX_TOTAL_CHARACTERS
from grader.submission.code_cells import DEFINED, texts_for

# The most files that are compiled in search of one function.
_MAX_FILES = 50
_TESTS = re.compile(r"test_.*|.*_test\.py", re.I)


class Source(Struct, frozen=True):
    """One file, as one part reads it."""

    name: str
    text: str = ""
    reading: Reading | None = None
    # Why it cannot be read.
    fault: str = ""

    @property
    def written(self) -> Written | None:
        return self.reading.value if self.reading else None

    @property
    def is_work(self) -> bool:
        if self.written:
            return bool(self.written.definition) and not self.written.untouched
        return bool(self.text and self.fault)

    @property
    def only_imports(self) -> bool:
        return bool(self.written and isinstance(self.written.definition, ast.ImportFrom))


def versions_of(form: CodeForm, files: Mapping[str, bytes]) -> list[Source]:
    """The different versions of the work. With no work, the file that best shows why, if any."""
    wanted = form.file()
    stem = re.compile(rf"(?:copy of )?{re.escape(wanted.removesuffix('.py'))}(?![a-z])", re.I)
    # A test may hold its own copy of the function, which is not the student's answer.
    names = [name for name in files if name == wanted or not _TESTS.fullmatch(_base(name))]
    names.sort(key=lambda name: (name != wanted, not stem.match(_base(name))))
    sources = [each for name in names for each in _alternatives(form, _text_of(name, files))]
    alike = (each for each in sources if stem.match(_base(each.name)))
    named = [_read(form, each, files) for each in _within_limits(alike)]
    others = [each for each in sources if not stem.match(_base(each.name))]
    worked = [each for each in named if each.is_work]
    claimed = [
        _read(form, each, files)
        for each in _within_limits(each for each in others if form.claims(each.text))
        if not worked or _is_version(each, worked[0], files)
    ]
    worked += (each for each in claimed if each.is_work)
    if not worked:
        # A notebook may define the function without `def`, as in `tanh = np.tanh`.
        notebooks = _within_limits(each for each in others if _is_notebook(each, files))
        worked = [each for each in (_read(form, one, files) for one in notebooks) if each.is_work]
    # A file that imports the function is no rival to the one that defines it.
    worked = [each for each in worked if not each.only_imports] or worked[:1]
    if len(worked) > 1:
        return list({_version(form, each): each for each in reversed(worked)}.values())[::-1]
    broken = [each for each in named + others if each.fault]
    broken = [each for each in broken if each in named or _is_notebook(each, files)]
    return (worked or broken or named or claimed)[:1]


def _within_limits(sources: Iterable[Source]) -> Iterator[Source]:
    """As many as can be compiled quickly. Two always can, so a rival version is still seen."""
    size = 0
    for source in islice(sources, _MAX_FILES):
        # One that is too long is refused without being compiled.
        size += len(source.text) if len(source.text) <= MAX_CHARACTERS else 0
        if size > MAX_TOTAL_CHARACTERS:
            return
        yield source


def _base(name: str) -> str:
    return name.rpartition("/")[2]


def _text_of(name: str, files: Mapping[str, bytes]) -> Source:
    try:
        return Source(name, source_of(name, files[name]))
    except Unreadable as error:
        return Source(name, fault=str(error))


def _alternatives(form: CodeForm, source: Source) -> list[Source]:
    return [replace(source, text=text) for text in texts_for(form, source.text)]


def _is_notebook(source: Source, files: Mapping[str, bytes]) -> bool:
    return ".ipynb" in source.name.lower() or b'"cell_type"' in files[source.name]


def _is_version(other: Source, named: Source, files: Mapping[str, bytes]) -> bool:
    """A module with a job of its own may have a helper of the same name, and is no rival."""
    own = {*DEFINED.findall(other.text)} - {*DEFINED.findall(named.text)}
    return not own or named.only_imports or _is_notebook(other, files)


def _version(form: CodeForm, source: Source) -> object:
    return form.version(source.written) if source.written else source.text


def _read(form: CodeForm, source: Source, files: Mapping[str, bytes]) -> Source:
    if not source.text.strip():
        return source
    try:
        return replace(
            source, reading=form.read_beside(source.text, _importable(source.name, files))
        )
    except Unreadable as error:
        return replace(source, fault=str(error))


def _importable(name: str, files: Mapping[str, bytes]) -> dict[str, bytes]:
    """The other files by the names that an import looks for. Those in the same folder win."""
    folder, is_text = name.rpartition("/")[0], name.endswith(".txt")

    def rank(other: str) -> tuple[bool, bool]:
        return other.rpartition("/")[0] == folder, other.endswith(".txt") == is_text

    others = sorted((other for other in reversed([*files]) if other != name), key=rank)
    return {_base(other).removesuffix(".txt"): files[other] for other in others}
