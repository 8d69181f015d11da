"""An attempt's saved answers, and how a save is merged into them."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from hashlib import sha256
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from grader.answers.base import Form
from grader.core.errors import CourseError, suggest
from grader.core.ids import fold
from grader.course.paper import Paper
from grader.course.variant import Variant
from grader.submission.sheet import Address
from grader.web.hosted.refusals import Refusal, TooLarge

MAX_ANSWER_CHARACTERS = 20_000
MAX_FILES = 50
MAX_FILE_CHARACTERS = 2_000_000
# The writer of what comes from a terminal, a CI job or a notebook.
SUBMISSION = "submission"
_STEP = r"[^\x00-\x1f\x7f/\\:.][^\x00-\x1f\x7f/\\:]{0,99}"
_FILE = re.compile(rf"(?:{_STEP}/){{0,4}}{_STEP}\.(?:py|ipynb)", re.I)


class Changes(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """One save. A table's cell is named PART.ROW.COLUMN, or nested by row and column."""

    answers: dict[str, dict[str, Any]] = {}
    files: dict[str, str] = {}
    # The revision that the writer last saw. Without it, the save replaces whatever is there.
    base: int | None = None
    # Tells one tab or device from another.
    writer: str = ""


class SavedText(Struct, frozen=True, omit_defaults=True):
    text: str
    revision: int
    at: float
    writer: str = ""
    # Another writer's text that this one replaced.
    replaced: str = ""
    # The digest of the last text that a submission had here.
    submitted: str = ""

    @property
    def from_site(self) -> bool:
        """Whether it holds text that no submission has sent."""
        return bool(self.text.strip()) and self.submitted != digest(self.text)


class Clash(Struct, frozen=True):
    """An answer that was not saved, since another writer had changed it. Files have no exercise."""

    exercise: str
    part: str
    saved: str
    yours: str


class TryTexts(Struct, frozen=True, omit_defaults=True):
    """What one try of one exercise is made of."""

    answers: dict[str, str] = {}
    files: dict[str, str] = {}

    @property
    def size(self) -> int:
        return sum(map(len, (*self.answers.values(), *self.files.values())))

    def by_address(self, variant: Variant) -> dict[Address, str]:
        slots = (slot for slot in variant.plan.slots() if slot.name in self.answers)
        return {(variant.id, *slot.address): self.answers[slot.name] for slot in slots}

    def encoded_files(self) -> dict[str, bytes]:
        return {name: text.encode() for name, text in self.files.items()}


class Work(Struct, frozen=True, omit_defaults=True):
    # By exercise and part.
    answers: dict[str, dict[str, SavedText]] = {}
    files: dict[str, SavedText] = {}

    def texts(self, paper: Paper, variant: Variant) -> TryTexts:
        saved = self.answers.get(variant.id, {})
        answers = {name: each.text.strip() for name, each in saved.items() if each.text.strip()}
        return TryTexts(answers, self._files_for(paper, variant) if self.files else {})

    def _files_for(self, paper: Paper, variant: Variant) -> dict[str, str]:
        """Leaves out other exercises' files, so that editing one is no change to this exercise."""
        forms = file_forms(variant).values()
        others = {form.file() for each in paper.variants for form in file_forms(each).values()}
        others -= {form.file() for form in forms}
        left = {name: each.text for name, each in self.files.items() if each.text and forms}
        # A submitted notebook is saved whole under each file's name, and its copies are no rivals.
        unplaced = [
            form
            for form in forms
            if not ((own := self.files.get(str(form.file()))) and own.submitted)
        ]
        taken: dict[str, str] = {}
        while wanted := [
            name
            for name, text in left.items()
            if name not in others
            or any(form.claims(text) for form in unplaced)
            or any(_imports(user, name) for user in taken.values())
        ]:
            taken |= {name: left.pop(name) for name in wanted}
        return taken

    def last_saved(self, exercise: str, texts: TryTexts) -> float:
        saved = [*self.answers.get(exercise, {}).values(), *map(self.files.get, texts.files)]
        return max((each.at for each in saved if each), default=0)


class Merged(Struct, frozen=True):
    work: Work
    clashes: list[Clash]
    # The exercises that the save names, by their answers or their files.
    named: list[str]


def digest(text: str) -> str:
    return sha256(text.strip().encode(errors="replace")).hexdigest()[:16]


def _imports(text: str, file: str) -> bool:
    module = re.escape(file.rpartition(".")[0])
    return bool(re.search(rf"\b(?:import|from)\b.{{0,200}}\b{module}\b", text))


def file_forms(variant: Variant) -> dict[str, Form]:
    """The forms of the parts that are answered in a file. A broken exercise has none."""
    with suppress(CourseError):
        forms = {slot.name: variant.form(slot) for slot in variant.plan.slots()}
        return {name: form for name, form in forms.items() if form.file()}
    return {}


def variant_named(paper: Paper, name: str) -> Variant:
    for variant in paper.variants:
        if fold(variant.id) == fold(name):
            return variant
    hint = suggest(name, (variant.id for variant in paper.variants))
    raise Refusal(f"Your quiz has no exercise '{name[:80]}'.{hint}")


def merge(work: Work, paper: Paper, changes: Changes, revision: int, now: float) -> Merged:
    """What changes gets `revision`. Raises `Refusal` if any of the save is unusable."""
    answers = {exercise: dict(saved) for exercise, saved in work.answers.items()}
    files, clashes, writer = dict(work.files), [], changes.writer[:64]
    named = [variant_named(paper, name).id for name in changes.answers]
    for exercise, name, text in _entries(paper, changes):
        place = answers.setdefault(exercise, {}) if exercise else files
        old = place.get(name) or SavedText("", 0, 0)
        submitted = digest(text) if writer == SUBMISSION else old.submitted
        if old.text == text:
            if text:
                place[name] = replace(old, submitted=submitted)
            continue
        own = bool(writer) and old.writer == writer
        if changes.base is not None and old.revision > changes.base and not own:
            clashes.append(Clash(exercise, name, old.text, text))
        else:
            replaced = old.replaced if old.writer == writer else old.text
            place[name] = SavedText(text, revision, now, writer, replaced, submitted)
    if changes.files:
        named += _using(paper, changes.files)
    kept = [each.text for each in files.values() if each.text]
    if len(kept) > MAX_FILES or len(files) > 4 * MAX_FILES:
        raise TooLarge(f"An attempt holds at most {MAX_FILES} files.")
    if sum(map(len, kept)) > MAX_FILE_CHARACTERS:
        raise TooLarge(f"An attempt's files hold at most {MAX_FILE_CHARACTERS:,} characters.")
    answers = {exercise: saved for exercise, saved in answers.items() if saved}
    return Merged(Work(answers, files), clashes, list(dict.fromkeys(named)))


def _using(paper: Paper, files: Mapping[str, str]) -> Iterator[str]:
    for variant in paper.variants:
        for form in file_forms(variant).values():
            if form.file() in files or any(map(form.claims, files.values())):
                yield variant.id


def _entries(paper: Paper, changes: Changes) -> Iterator[tuple[str, str, str]]:
    """Each exercise, part and text, in the course's spelling. A file has no exercise."""
    for exercise, given in changes.answers.items():
        variant = variant_named(paper, exercise)
        names = {fold(slot.name): slot.name for slot in variant.plan.slots() if not slot.given}
        in_files = file_forms(variant)
        for written, text in _flattened(given, depth=3):
            if (name := names.get(fold(written))) is None:
                hint = suggest(written, names.values())
                raise Refusal(f"'{variant.id}' has no part '{written[:80]}'.{hint}")
            if name in in_files:
                yield "", str(in_files[name].file()), text
            elif len(text) > MAX_ANSWER_CHARACTERS:
                raise TooLarge(f"An answer has at most {MAX_ANSWER_CHARACTERS:,} characters.")
            else:
                yield variant.id, name, text
    for name, text in changes.files.items():
        if not _FILE.fullmatch(name):
            raise Refusal(f"'{name[:80]}' is not the name of a .py or .ipynb file.")
        yield "", name, text


def _flattened(given: Mapping[str, Any], depth: int) -> Iterator[tuple[str, str]]:
    for name, value in given.items():
        if isinstance(value, dict) and depth > 1:
            yield from ((f"{name}.{cell}", text) for cell, text in _flattened(value, depth - 1))
        elif isinstance(value, str) or value is None:
            yield name, value or ""
        elif isinstance(value, int) and not isinstance(value, bool):
            yield name, str(value)
        else:
            raise Refusal(f"Send the answer to '{name[:80]}' as text, in quotes.")
