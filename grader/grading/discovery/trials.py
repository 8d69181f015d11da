"""Students' unexplained answers, each with what is needed to try another key on it."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from grader.answers.base import Part, Setting, Workspace
from grader.core.results import BY_HAND, Mark, Verdict
from grader.course.loader import Course
from grader.course.paper import Paper
from grader.course.slots import Plan, Slot
from grader.grading.discovery.changes import KeyChange
from grader.grading.wrong_answers import UNEXPLAINED
from grader.marking.judge import Judge
from grader.submission.reading import read_answer
from grader.submission.sheet import Answer


class MarkedPaper(NamedTuple):
    paper: Paper
    marks: Sequence[Mark]


class Trial(NamedTuple):
    student: str
    slot: Slot
    typed: str
    value: Any
    # With the student's own earlier answers.
    setting: Setting

    def fits(self, wrong: Part) -> bool:
        """Whether marking would put this answer down to the mistake."""
        try:
            verdicts = wrong.compare(self.value, wrong.key(self.setting))
        except Exception:
            # A changed key need not have a value.
            return False
        return all(verdict.status == "correct" for verdict in verdicts)


class Candidate(NamedTuple):
    change: KeyChange
    # The students whose answers it gives, and how likely that is for one of them by chance.
    students: set[str]
    chance: float


def trials_of(course: Course, student: str, work: MarkedPaper, name: str) -> Iterator[Trial]:
    exercise, _, part = name.partition("::")
    variant = next((each for each in work.paper.variants if each.id == exercise), None)
    if variant is None or part not in variant.plan.parts:
        return
    marks = {
        (mark.part, *each.cell): each
        for mark in work.marks
        if mark.exercise == exercise
        for each in (mark, *mark.cells)
    }
    # Diagnosing is most of the cost, so it is repeated only where the marks have lost theirs.
    judge = None
    if any(map(_lacks_diagnosis, marks.values())):
        judge = Judge(variant, course.mistakes, Workspace({}, False, ()))
    values: dict[Slot, Any] = {}

    def own_value(slot: Slot) -> Any:
        return slot.part.carry(variant.keys.key(slot), values.get(slot))

    for slot in _with_inputs(variant.plan, part):
        mark = marks.get(slot.address)
        if not (mark and mark.typed and slot.part.marked == "automatic"):
            continue
        if reading := read_answer(variant.form(slot), Answer(mark.typed), {}).reading:
            values[slot] = value = reading.value
            found = judge.judge(slot, value) if judge else mark.cells or (mark,)
            if slot.address[0] == part and any(map(_is_unexplained, found)):
                yield Trial(student, slot, mark.typed, value, variant.keys.setting(slot, own_value))


def _with_inputs(plan: Plan, part: str) -> list[Slot]:
    """The part's slots and all that their keys rest on, in order."""
    needed = set(plan.parts[part])
    for slot in reversed(plan.slots()):
        if slot in needed:
            needed.update(*slot.inputs)
    return [slot for slot in plan.slots() if slot in needed]


def _lacks_diagnosis(mark: Mark) -> bool:
    """As under `reveal: marks`, and once it is marked by hand."""
    return mark.code == BY_HAND or (mark.status == "incorrect" and not mark.feedback)


def _is_unexplained(found: Mark | Verdict) -> bool:
    return found.status == "incorrect" and found.code in UNEXPLAINED
