"""Checks a whole submission. Nothing is stored until the student has accepted what it costs."""

from collections.abc import Iterator, Mapping

from msgspec import Struct
from msgspec.structs import replace

from grader.answers.base import Workspace
from grader.core.results import Mark
from grader.course.paper import Paper
from grader.course.variant import Variant
from grader.marking.grade import mark_variant
from grader.marking.judge import Judge
from grader.remote.messages import ConsentRequest, PaperLayout, Receipt, Sent
from grader.submission.reading import Read
from grader.submission.sheet import Address, Answer
from grader.web.hosted.accounts.people import Person
from grader.web.hosted.attempts import actions
from grader.web.hosted.attempts.intake import Intake, SentAnswer, files_of, take_in
from grader.web.hosted.attempts.progress import Progress
from grader.web.hosted.attempts.scoring import marks_of
from grader.web.hosted.attempts.shown import shown_grade, shown_marks
from grader.web.hosted.attempts.try_marks import free_marks, is_new, mark
from grader.web.hosted.attempts.upkeep import load_progress
from grader.web.hosted.attempts.work import TryTexts, Work, file_forms, merge
from grader.web.hosted.classroom import Classroom
from grader.web.hosted.refusals import Conflict


class _Changed(Struct):
    """The exercises that differ readably from their last try."""

    to_check: list[str] = []
    out_of_tries: list[str] = []
    # Only the site has changed these, so a submission is no reason to use a try.
    on_site: list[str] = []


def layout_of(classroom: Classroom, progress: Progress) -> PaperLayout:
    variants = classroom.courses.paper(progress.attempt).variants if progress.attempt else ()
    slots = [(variant, slot) for variant in variants for slot in variant.plan.slots()]
    return PaperLayout(
        quiz=progress.quiz,
        student=progress.person.id,
        started=bool(progress.attempt),
        running=progress.running,
        can_start=progress.can_start,
        time_limit=progress.time_limit,
        addresses=[(variant.id, *slot.address) for variant, slot in slots],
        data=[str(name) for _, slot in slots for name in slot.part.data_names()],
        coded=[(variant.id, *slot.address) for variant, slot in slots if slot.part.in_file],
    )


def submit(
    classroom: Classroom, person: Person, quiz: str, sent: Sent, wait: float
) -> ConsentRequest | Receipt:
    """Repeating it changes nothing. Waits up to `wait` seconds for a worker to run any code."""
    progress = load_progress(classroom, person, quiz)
    repeated = sent.hand_in and progress.attempt and progress.attempt.handed_in
    attempt = progress.attempts[-1] if repeated else actions.running_attempt(progress)
    paper = classroom.courses.paper(attempt)
    intake = take_in(sent, paper, attempt.work)
    if repeated and intake.fresh:
        raise Conflict("You have handed this in, so these changes were not saved.")
    if sent.hand_in and intake.holds:
        raise Conflict("Nothing was saved or handed in. Mend this first.", *intake.faults())
    changes = intake.changes(attempt.revision)
    work = merge(attempt.work, paper, changes, attempt.revision + 1, progress.now).work
    changed = _changed(progress, paper, work, intake, sent.hand_in)
    notes, used = [*_notes(sent, intake, changed)], []
    if not repeated:
        costs = [*_costs(progress, intake, changed, sent.hand_in)]
        if not {*costs} <= {*sent.agreed}:
            return ConsentRequest(costs, [*notes, *intake.faults()])
        notes += (f"{item} replaced what the site had saved." for item in intake.replaced)
        if changed.to_check and progress.level != "nothing":
            done = actions.check(classroom, person, quiz, changes, changed.to_check, read=progress)
            progress, used, clashes = done.progress, done.used, done.conflicts
        else:
            saved = actions.save(classroom, person, quiz, changes, progress)
            progress, clashes = saved.progress, saved.conflicts
        if clashes:
            raise Conflict("Your answers were changed on the site just now. Submit again.")
        if sent.hand_in:
            progress = actions.hand_in(classroom, person, quiz, progress)
    ids = [variant.id for variant in paper.variants]
    if progress.level != "nothing":
        progress = actions.wait_for_marks(classroom, progress, ids, wait)
    receipt = _receipt(classroom, progress, paper, intake, notes)
    return replace(receipt, used=used, out_of_tries=changed.out_of_tries)


def _changed(
    progress: Progress, paper: Paper, work: Work, intake: Intake, hand_in: bool
) -> _Changed:
    changed = _Changed()
    for variant in (each for each in paper.variants if each.id not in intake.holds):
        texts = work.texts(paper, variant)
        if not is_new(variant, texts, progress.last_try(variant.id)):
            continue
        files = {*texts.files, *files_of(variant)}
        own = {item for item in (*intake.kept, *intake.fresh) if _is_of(item, variant, files)}
        if own and not (own & intake.fresh or hand_in):
            changed.on_site.append(variant.id)
        elif progress.tries_left(variant.id) == 0:
            changed.out_of_tries.append(variant.id)
        else:
            changed.to_check.append(variant.id)
    return changed


def _is_of(item: SentAnswer, variant: Variant, files: set[str]) -> bool:
    return item.exercise == variant.id if item.exercise else item.name in files


def _costs(progress: Progress, intake: Intake, changed: _Changed, hand_in: bool) -> Iterator[str]:
    for id in changed.to_check if progress.level != "nothing" else ():
        if (left := progress.tries_left(id)) is not None:
            last = progress.last_try(id)
            credit = progress.rules.tries.credit(last.number + 1 if last else 1)
            worth = "" if credit == 1 else f", for {float(credit):.0%} of the credit"
            which = "your last try" if left == 1 else f"1 of your {left} tries"
            yield f"use {which} at {id}{worth}"
    for item, text in intake.replaced.items():
        was = f" ('{' '.join(text.split())[:80]}')" if item.exercise else ""
        yield f"replace {item} as it was saved on the site{was}"
    if hand_in:
        yield "hand in, after which nothing can be changed"


def _notes(sent: Sent, intake: Intake, changed: _Changed) -> Iterator[str]:
    unread = next((answer.unread for _, answer in sent.answers if answer.unread), ())
    if unread and not all(read.typed for read in intake.reads.values()):
        names = ", ".join(unread[:5])
        yield f"Some answers are blank. Any that are in {names} were not read or sent."
    for item in intake.kept:
        yield f"{item} stays as it is saved on the site. Here it is blank, or has not changed."
    for id in changed.on_site:
        yield f"{id}: This has changes on the site that were not checked. No try was used."
    for id in changed.out_of_tries:
        yield f"{id}: You have no try left. These are the marks of your last try."


def _receipt(
    classroom: Classroom, progress: Progress, paper: Paper, intake: Intake, notes: list[str]
) -> Receipt:
    attempt, shown = progress.attempts[-1], progress.level != "nothing"
    marks = {
        variant.id: tuple(
            _located(each, variant, intake.reads)
            for each in _marks(classroom, progress, paper, variant, intake)
        )
        for variant in (paper.variants if shown else ())
    }
    if not shown:
        notes = [*notes, *intake.faults()]
    result, grade = shown_marks(progress, paper, marks, notes), shown_grade(classroom, progress)
    return Receipt(
        result=replace(result, provisional=result.provisional or bool(intake.holds)),
        tries_left={id: progress.tries_left(id) for id in attempt.exercises},
        used=[],
        pending=actions.being_marked(progress, [*marks]),
        out_of_tries=[],
        quiz_score=grade.score_so_far if grade else None,
        status="handed in" if attempt.handed_in else "running",
        seconds_left=progress.seconds_left,
    )


def _marks(
    classroom: Classroom, progress: Progress, paper: Paper, variant: Variant, intake: Intake
) -> tuple[Mark, ...]:
    """Nothing that can be read is marked here: only a try does that."""
    attempt, last = progress.attempts[-1], progress.last_try(variant.id)
    version, texts = attempt.exercises[variant.id], attempt.work.texts(paper, variant)
    if held := intake.holds.get(variant.id):
        typed = {at: Answer(read.typed, read.line) for at, read in intake.reads.items()}
        judge = Judge(variant, progress.published.course.mistakes, Workspace({}, False, ()))
        return tuple(mark_variant(judge, typed, False, held))
    if (last and last.texts == texts) or is_new(variant, texts, last):
        marks = marks_of(variant, last)
    else:
        marks = free_marks(classroom, version, variant, texts, last)
    if last:
        return marks
    # As in local grading, a blank table has a mark for each cell.
    blanks = {each.part: each for each in mark(classroom, version, variant, TryTexts())}
    in_files = file_forms(variant)
    return tuple(
        blanks[each.part] if each.status == "blank" and each.part not in in_files else each
        for each in marks
    )


def _located(given: Mark, variant: Variant, reads: Mapping[Address, Read], line: int = 0) -> Mark:
    """With the line of the sheet, or the student's own name for the file."""
    read = reads.get((variant.id, given.part, *given.cell))
    line = read.line if read else line
    cells = tuple(_located(cell, variant, reads, line) for cell in given.cells)
    line = line or min((cell.line for cell in cells if cell.line), default=0)
    if read and read.typed and variant.plan.parts[given.part][0].part.in_file:
        # A starter is not saved, so the saved work cannot say how it was read.
        unsaved = read.reading if given.status == "blank" else None
        given = replace(given, typed=read.typed)
        given = replace(given, read_as=unsaved.shown) if unsaved else given
    return replace(given, line=line, cells=cells)
