"""What a student does: start, save, check and hand in. Staff get the same, as a trial."""

import threading
import time
from collections.abc import Sequence

from msgspec import Struct
from sqlalchemy import delete

from grader.core.ids import fold
from grader.core.results import Mark, Result
from grader.course.paper import Paper
from grader.web.hosted.accounts.people import Person
from grader.web.hosted.attempts.progress import AttemptRecord, Progress
from grader.web.hosted.attempts.scoring import marks_of
from grader.web.hosted.attempts.shown import shown_marks
from grader.web.hosted.attempts.store import LogCause, change, lock
from grader.web.hosted.attempts.try_marks import free_marks, is_new
from grader.web.hosted.attempts.upkeep import add_try, end_attempt, keep_time, load_progress
from grader.web.hosted.attempts.work import Changes, Clash, Merged, merge, variant_named
from grader.web.hosted.classroom import Classroom
from grader.web.hosted.refusals import Conflict, TooLarge, TooMany
from grader.web.hosted.storage.tables.core import attempts

MAX_WAITING_TRIES = 20
# Keeps unlimited tries of one exercise from filling the disk.
MAX_KEPT_CHARACTERS = 50_000_000
# Fewer than a server's threads, so that waiting for code never holds up another request.
_waiters = threading.BoundedSemaphore(40)


class Saved(Struct, frozen=True):
    progress: Progress
    conflicts: list[Clash]


class Checked(Struct, frozen=True):
    progress: Progress
    # Of the exercises that were named, within `reveal`.
    result: Result
    # The exercises whose code has yet to be run, and those that used a try.
    pending: list[str]
    used: list[str]
    conflicts: list[Clash]


class _CheckOutcome(Struct):
    merged: Merged
    named: list[str]
    used: list[str] = []
    # Changed, with no try left.
    spent: list[str] = []
    # Changed elsewhere, so the student may not be looking at what is saved.
    unsure: list[str] = []
    # The marks of those whose only changes are unreadable.
    free: dict[str, tuple[Mark, ...]] = {}


def start(classroom: Classroom, person: Person, quiz: str, retake: bool | None = False) -> Progress:
    """Resumes a running attempt. After one has ended, `retake=None` retakes if that is allowed."""

    def step(progress: Progress) -> None:
        if progress.running or (progress.attempts and retake is False):
            return
        if not progress.can_start:
            closed = progress.window.state == "closed"
            raise Conflict("This quiz is closed." if closed else "You have no attempt left.")
        number, version = len(progress.attempts) + 1, progress.published.version
        paper = classroom.courses.draw(version, quiz, person.id, number)
        attempt = AttemptRecord(
            student=person.id,
            quiz=fold(quiz),
            number=number,
            trial=progress.trial,
            exercises={str(variant.id): version for variant in paper.variants},
            generation=progress.generation,
            started=progress.now,
        )
        progress.attempts.append(attempt)
        keep_time(classroom, progress)

    read = load_progress(classroom, person, quiz)
    return change(classroom, read, step, LogCause(person.key, "Started an attempt."))[0]


def save(
    classroom: Classroom, person: Person, quiz: str, changes: Changes, read: Progress | None = None
) -> Saved:
    """Here and below, `read` is the progress if the caller has just loaded it."""

    def step(progress: Progress) -> Merged:
        attempt = running_attempt(progress)
        return _save(attempt, classroom.courses.paper(attempt), changes, progress.now)

    read = read or load_progress(classroom, person, quiz)
    progress, merged = change(classroom, read, step, LogCause(person.key, "Saved answers."))
    return Saved(progress, merged.clashes)


def check(
    classroom: Classroom,
    person: Person,
    quiz: str,
    changes: Changes,
    exercises: Sequence[str] = (),
    wait: float = 0,
    read: Progress | None = None,
) -> Checked:
    """Saves, and marks `exercises`: by default those that the save names, or else all.

    Waits up to `wait` seconds for a worker to run any code.
    """

    def step(progress: Progress) -> _CheckOutcome:
        attempt = running_attempt(progress)
        if progress.level == "nothing":
            raise Conflict("This quiz has no Check. Save your answers, and hand them in.")
        paper = classroom.courses.paper(attempt)
        merged = _save(attempt, paper, changes, progress.now)
        named = [variant_named(paper, name).id for name in exercises] or merged.named
        tried = _CheckOutcome(merged, [v.id for v in paper.variants if v.id in named or not named])
        _use_tries(classroom, progress, paper, tried)
        return tried

    read = read or load_progress(classroom, person, quiz)
    progress, tried = change(classroom, read, step, LogCause(person.key, "Checked answers."))
    if tried.spent and not tried.used:
        raise Conflict(f"You have no try left for {', '.join(tried.spent)}.")
    if wait and being_marked(progress, tried.named):
        progress = wait_for_marks(classroom, progress, tried.named, wait)
    result = _report(classroom, progress, tried)
    pending = being_marked(progress, tried.named)
    return Checked(progress, result, pending, tried.used, tried.merged.clashes)


def hand_in(
    classroom: Classroom, person: Person, quiz: str, read: Progress | None = None
) -> Progress:
    """Handing in again changes nothing."""

    def step(progress: Progress) -> None:
        if not (progress.attempt and progress.attempt.handed_in):
            attempt = running_attempt(progress)
            end_attempt(classroom, progress, attempt, progress.now)
            attempt.handed_in = True

    read = read or load_progress(classroom, person, quiz)
    return change(classroom, read, step, LogCause(person.key, "Handed in."))[0]


def discard_trial(classroom: Classroom, person: Person, quiz: str) -> None:
    own = (attempts.c.person == person.key, attempts.c.quiz == fold(quiz), attempts.c.trial)
    load_progress(classroom, person, quiz)
    with classroom.database.write() as db:
        lock(db, person)
        db.execute(delete(attempts).where(*own))


def wait_for_marks(
    classroom: Classroom, progress: Progress, exercises: Sequence[str], seconds: float
) -> Progress:
    if not _waiters.acquire(blocking=False):
        return progress
    try:
        end, pause = time.monotonic() + seconds, 0.02
        while being_marked(progress, exercises) and time.monotonic() < end:
            time.sleep(pause)
            pause = min(pause * 1.3, 0.5)
            progress = load_progress(classroom, progress.person, progress.quiz)
        return progress
    finally:
        _waiters.release()


def running_attempt(progress: Progress) -> AttemptRecord:
    attempt = progress.attempt
    if attempt is None:
        raise Conflict("Start the quiz first." if progress.can_start else "This quiz is closed.")
    if attempt.handed_in:
        raise Conflict("You have handed this in.")
    if attempt.ended is not None:
        closed = progress.window.state == "closed"
        raise Conflict("This quiz is closed." if closed else "Your time is up.")
    return attempt


def _save(attempt: AttemptRecord, paper: Paper, changes: Changes, now: float) -> Merged:
    merged = merge(attempt.work, paper, changes, attempt.revision + 1, now)
    if merged.work != attempt.work:
        attempt.work, attempt.revision = merged.work, attempt.revision + 1
    return merged


def _use_tries(
    classroom: Classroom, progress: Progress, paper: Paper, tried: _CheckOutcome
) -> None:
    attempt = running_attempt(progress)
    for variant in (each for each in paper.variants if each.id in tried.named):
        texts, last = attempt.work.texts(paper, variant), attempt.last_try(variant.id)
        if any(
            clash.exercise == variant.id or (not clash.exercise and clash.part in texts.files)
            for clash in tried.merged.clashes
        ):
            tried.unsure.append(variant.id)
        elif not is_new(variant, texts, last):
            if not last or last.texts != texts:
                version = attempt.exercises[variant.id]
                tried.free[variant.id] = free_marks(classroom, version, variant, texts, last)
        elif progress.tries_left(variant.id) == 0:
            tried.spent.append(variant.id)
        elif sum(each.marks is None for each in attempt.tries) >= MAX_WAITING_TRIES:
            raise TooMany("Your earlier code is still being marked. Check again when it is done.")
        elif last and last.number * texts.size > MAX_KEPT_CHARACTERS:
            raise TooLarge("This is too large to keep for so many tries. Send less.")
        else:
            add_try(classroom, attempt, variant, texts, progress.now)
            tried.used.append(variant.id)


def being_marked(progress: Progress, exercises: Sequence[str]) -> list[str]:
    """Those whose code has yet to be run."""
    return [id for id in exercises if (last := progress.last_try(id)) and last.marks is None]


def _report(classroom: Classroom, progress: Progress, tried: _CheckOutcome) -> Result:
    attempt = progress.attempts[-1]
    paper = classroom.courses.paper(attempt)
    marks = {
        variant.id: tried.free.get(variant.id) or marks_of(variant, attempt.last_try(variant.id))
        for variant in paper.variants
        if variant.id in tried.named
    }
    earlier = "These are the marks of your last try."
    notes = [f"{id}: You have no try left. {earlier}" for id in tried.spent]
    notes += (f"{id}: This was changed elsewhere, so not checked. {earlier}" for id in tried.unsure)
    return shown_marks(progress, paper, marks, notes)
