"""Turns a student's roster row and override into the facts of a final grade, and records it."""

from collections.abc import Iterator
from datetime import datetime

from msgspec.structs import replace

from grader.batch.in_force import in_force, is_outdated
from grader.batch.matching import Enrolment
from grader.core.ids import fold
from grader.core.results import Mark
from grader.course.deadline import Deadline, elapsed
from grader.course.moments import read_moment
from grader.grading.final import Decisions, FinalGrade, MarkedWork, final_grade, parts_to_review
from grader.grading.lateness import Times
from grader.grading.overrides import Override, PartOverride
from grader.grading.records import AutomaticMarking, Guide, PartScore, Record, ReviewItem
from grader.grading.review import rubric_score
from grader.grading.wrong_answers import wrong_answers
from grader.marking.hand import HandMark
from grader.platforms.clocks import zone_doubt

GIVE_THE_TIME = "Give the time as 'submitted' in the overrides."
GIVE_THE_DATE = "Give it as 'due' in the overrides."


def settle(
    student: Enrolment, unsettled: Record, deadline: Deadline | None
) -> tuple[Record, FinalGrade]:
    """The record with the student's override applied to its `undecided`, whatever it had before."""
    own = unsettled.undecided or AutomaticMarking()
    override = in_force(student.override, unsettled)
    work = MarkedWork(student.id, unsettled.max_score, own.result, own.standing, own.fault)
    marks, lapsed = hand_marks(student, override, unsettled)
    decisions = Decisions(
        marks=marks, score=override.score, excused=override.excused, reason=override.reason
    )
    times = Times()
    if deadline and not override.chose("on-time"):
        times = _times(student, override, deadline)
    holds = [*lapsed, *_holds(student, override, unsettled)]
    grade = final_grade(work, times, deadline, decisions, holds)
    result, use = grade.result, override.chose("use")
    record = replace(
        unsettled,
        standing=grade.standing,
        score=grade.score,
        raw_score=result.score if result else None,
        late_penalty=grade.late_penalty,
        lateness=grade.lateness,
        reason=grade.reason,
        chosen=use.value if use else override.use,
        parts=tuple(map(PartScore.of, result.parts)) if result else (),
        review_items=grade.review_items,
    )
    return record, grade


def hand_marks(
    student: Enrolment, override: Override, record: Record
) -> tuple[dict[str, HandMark], list[ReviewItem]]:
    """The marks that hold, and the parts whose marks lapsed. `override` is what is in force."""
    own = record.undecided or AutomaticMarking()
    if not override.parts:
        return {}, []
    # Until it is known whose numbers the sheet has, its parts are not there to be marked.
    held = own.result and any(not item.part for item in parts_to_review(student.id, own.result))
    parts = {fold(mark.name): mark for mark in own.result.parts} if own.result else {}
    marks, lapsed = {}, []
    for name, given in override.parts.items():
        mark, score = parts.get(fold(name)), given.score
        if given.submission and (mark is None or held):
            continue
        if mark and score is None:
            points = rubric_points(student, own.guides.get(mark.name, Guide()), mark.name)
            if points.keys() >= {*given.rubric}:
                score = rubric_score(given.rubric, points, mark.max_score)
        if mark and (cause := _why_lapsed(given, score, mark, record)):
            message = f"The mark that was given by hand {cause}, so it was not applied."
            lapsed.append(
                ReviewItem(student.id, "override", message, mark.name, mark.whole_answer())
            )
        else:
            marks[name] = HandMark(score or 0, str(given.reason or override.reason).strip())
    return marks, lapsed


def rubric_points(student: Enrolment, guide: Guide, part: str) -> dict[str, float]:
    changed = student.rubrics.get(fold(part), {})
    return {id: changed.get(id, each.points) for id, each in guide.rubric.items()}


def _why_lapsed(given: PartOverride, score: float | None, mark: Mark, record: Record) -> str:
    if given.submission and fold(given.submission) != record.submission:
        return "was made for other work"
    if score is None:
        return "has an item that the rubric lacks"
    return "is over the maximum" if given.submission and score > mark.max_score + 1e-9 else ""


def _holds(student: Enrolment, override: Override, record: Record) -> Iterator[ReviewItem]:
    if is_outdated(student.override, record):
        name = record.submission
        line = f"set 'submission: {name}'" if name else "remove 'submission'"
        cause = "was made for other work" if student.override.submission else "names no submission"
        text = f"The override {cause}, so it was not applied. If it holds for this work, {line}."
        yield ReviewItem(student.id, "override", text)
    # Giving a time of submission accepts the work as handed in.
    if student.hold and not ((override.submitted and student.handins) or override.chose("accept")):
        yield ReviewItem(student.id, "platform", student.hold)


def _times(student: Enrolment, override: Override, deadline: Deadline) -> Times:
    times = Times()
    if override.due:
        times = Times(due=deadline.extended(override.due))
    elif student.extension and not override.chose("no-extension"):
        extension = _moment(student.extension, deadline)
        if extension is None:
            doubt = f"The extension, '{student.extension[:80]}', is unreadable or ambiguous."
            times = Times(due_doubt=f"{doubt} {GIVE_THE_DATE}")
        elif extension > deadline.due:
            times = Times(due=extension)
    if text := override.submitted or student.submitted:
        if submitted := _moment(text, deadline):
            late = elapsed(times.due or deadline.due, submitted)
            overridden = override.submitted or override.due
            doubt = "" if overridden else zone_doubt(student.late_by, late, deadline)
            if not doubt:
                return replace(times, submitted=submitted)
        else:
            doubt = f"The time of submission, '{text[:80]}', is unreadable or ambiguous."
        return replace(times, submitted_doubt=f"{doubt} {GIVE_THE_TIME}")
    if any(handin.late for handin in student.handins):
        doubt = "Canvas says that this was late, but not by how much."
        return replace(times, flagged_late=True, submitted_doubt=f"{doubt} {GIVE_THE_TIME}")
    return times


def due_date(student: Enrolment, deadline: Deadline) -> datetime:
    return _times(student, student.override, deadline).due or deadline.due


def _moment(text: str, deadline: Deadline) -> datetime | None:
    try:
        return read_moment(text, deadline.due.tzinfo)
    except ValueError:
        return None


def record_of(
    student: Enrolment, work: MarkedWork, named: Record, guides: dict[str, Guide]
) -> Record:
    """`named` with the grader's own marking, and yet to be settled."""
    return replace(
        named,
        name=student.name,
        max_score=work.max_score,
        wrong_answers=tuple(wrong_answers(work.result)) if work.result else (),
        undecided=AutomaticMarking(work.result, work.standing, work.fault, guides),
    )
