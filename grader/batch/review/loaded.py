"""A class run in memory, kept in step with the decisions that are made about it."""

from collections.abc import Iterator
from pathlib import Path

from msgspec.structs import replace

from grader.batch.in_force import in_force
from grader.batch.matching import Enrolment, Unowned, match
from grader.batch.options import last_run
from grader.batch.override_writer import OverrideWriter
from grader.batch.review.attachments import Attachments
from grader.batch.review.items import UNMATCHED, items_of, stray_item
from grader.batch.run import ClassRun
from grader.batch.settling import settle
from grader.course.loader import load_course
from grader.grading.overrides import Override
from grader.grading.records import Record
from grader.grading.review import Item


class LoadedRun:
    def __init__(self, out: Path) -> None:
        """The folder's records must be current."""
        root, options = last_run(out)
        self.run = run = ClassRun(load_course(root), options)
        self.marker, self.matched = run.marker, run.matched
        self.attachments = Attachments(self.marker.store)
        self.writer = OverrideWriter(run.overrides, options.out, run.quiz)
        self.writer.prepare()
        self.students = {student.id: student for student in self.matched.students}
        self.records: dict[str, Record] = {}
        # By topic, then by key.
        self.items: dict[str, dict[str, Item]] = {}
        for student in self.students.values():
            record = self.marker.files.stored(student.id) or self.marker.trial(student)
            self._list(student, record)
        self._list_strays()

    def names(self, id: str) -> list[str]:
        """The ids under which the overrides list this student, or would."""
        return self.matched.entry_names.get(id, [id])

    def stray(self, name: str) -> Unowned:
        return next(each for each in self.matched.unowned if each.name == name)

    def outcome(self, student: Enrolment) -> Record:
        """Marks again only if the student's work or numbers are others than they are now."""
        known, record = self.students.get(student.id), self.records.get(student.id)
        if (
            known
            and record
            and record.undecided
            and known.handins == student.handins
            and _numbers(known.override, record) == _numbers(student.override, record)
        ):
            return settle(student, record, self.marker.deadline)[0]
        return self.marker.trial(student)

    def reread(self, id: str) -> None:
        """After a change to one student's entry that leaves their submission the same."""
        student = self.students[id]
        override = self.writer.override(self.names(id))
        # A choice between submissions may have lapsed, which only matching can tell.
        settled = {
            kind: each
            for kind, each in override.settled.items()
            if each.choice != "use" or kind in student.override.settled
        }
        self._update(replace(student, override=replace(override, settled=settled)))

    def rematch(self) -> None:
        """After a change that may bear on anyone."""
        run = self.run
        self.matched = match(run.download, run.roster, run.overrides.joined())
        for id in self.students.keys() - {student.id for student in self.matched.students}:
            del self.students[id], self.records[id]
            self._unlist(id, {})
        for student in self.matched.students:
            known = self.students.get(student.id)
            if known and not student.override.parts:
                known = self.students[student.id] = replace(known, rubrics=student.rubrics)
            if student != known:
                self._update(student)
        self._list_strays()

    def grades(self) -> Iterator[tuple[object, ...]]:
        return map(grade_of, self.records.values())

    def _update(self, student: Enrolment) -> None:
        self._list(student, self.outcome(student))

    def _list(self, student: Enrolment, record: Record) -> None:
        self.students[student.id], self.records[student.id] = student, record
        items = items_of(student, record)
        self._unlist(student.id, items)
        for topic, item in items.items():
            self.items.setdefault(topic, {})[item.key] = item

    def _unlist(self, id: str, kept: dict[str, Item]) -> None:
        for topic in self.items.keys() - kept.keys() - {UNMATCHED}:
            self.items[topic].pop(id, None)

    def _list_strays(self) -> None:
        read = self.run.overrides.read.values()
        strays = {name: stray for file in read for name, stray in file.unmatched.items()}
        self.items[UNMATCHED] = {
            each.name: stray_item(each, strays.get(each.name)) for each in self.matched.unowned
        }


def grade_of(record: Record) -> tuple[object, ...]:
    """What tells whether two records of a student come from the same inputs."""
    return record.student, record.submission, record.score, record.parts, record.review_items


def _numbers(override: Override, record: Record) -> str:
    return in_force(override, record).mark_as
