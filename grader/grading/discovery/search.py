"""Chooses the answers to examine, and keeps the methods that explain more of them than chance."""

import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache
from math import comb

from msgspec import Struct

from grader.answers.base import Part
from grader.answers.table import Table
from grader.course.loader import Course
from grader.course.sample import variants_of
from grader.course.slots import Plan, Slot
from grader.grading.discovery.numbers import number_candidates
from grader.grading.discovery.trials import Candidate, MarkedPaper, Trial, trials_of
from grader.grading.records import Record, digest
from grader.grading.wrong_answers import UNEXPLAINED, standing_errors

MOST_PARTS, MOST_STUDENTS, FEWEST_STUDENTS = 12, 40, 3
_MOST_CELLS = 2
# The chance that a part's random answers yield any method at all.
_FALSE_FIND = 0.002


class Method(Struct, frozen=True):
    answer: str
    how: str
    code: str
    students: tuple[str, ...]
    # With some numbers it gives the right answer, or none.
    partly: bool
    column: str = ""
    # The column's key, where the column is written as that alone.
    bare_key: str = ""


class Search(Struct, frozen=True):
    # A digest of all that went in.
    stamp: str
    examined: int
    methods: tuple[Method, ...]


class PartSample(Struct, frozen=True):
    """The students whose answers to one part are to be examined."""

    part: str
    students: tuple[str, ...]
    # As `Search.stamp`.
    stamp: str

    def search_in(self, earlier: Mapping[str, Search]) -> Search | None:
        """An earlier search of the same answers."""
        found = earlier.get(self.part)
        return found if found and found.stamp == self.stamp else None


def discover(
    course: Course,
    plans: Mapping[str, Plan],
    records: Sequence[Record],
    paper_of: Callable[[str], MarkedPaper | None],
    version: str,
    earlier: Mapping[str, Search],
) -> dict[str, Search]:
    """By part. An `earlier` search is reused while `version` and the records examined are equal."""
    paper_of = cache(paper_of)
    return {
        sample.part: sample.search_in(earlier) or search(course, plans, sample, paper_of)
        for sample in samples_of(plans, records, version)
    }


def samples_of(
    plans: Mapping[str, Plan], records: Sequence[Record], version: str
) -> Iterator[PartSample]:
    """For the parts with the most unexplained answers."""
    searchable = {
        f"{plan.id}::{slot.address[0]}"
        for plan in plans.values()
        for slot in plan.slots()
        if slot.part.searched_as
    }
    wrong: dict[str, list[Record]] = {}
    # In an order that has nothing to do with the ids' own, and that a late paper hardly changes.
    for record in sorted(records, key=lambda record: digest(repr(record.student).encode())):
        names = {each.part for each in standing_errors(record) if each.code in UNEXPLAINED}
        for name in names & searchable:
            wrong.setdefault(name, []).append(record)
    for name in sorted(wrong, key=lambda name: (-len(wrong[name]), name))[:MOST_PARTS]:
        if len(chosen := wrong[name][:MOST_STUDENTS]) >= FEWEST_STUDENTS:
            facts = [(r.student, r.submission, r.stamp, r.wrong_answers) for r in chosen]
            stamp = digest(repr((version, facts)).encode())
            yield PartSample(name, tuple(record.student for record in chosen), stamp)


def search(
    course: Course,
    plans: Mapping[str, Plan],
    sample: PartSample,
    paper_of: Callable[[str], MarkedPaper | None],
) -> Search:
    trials: list[Trial] = []
    for student in sample.students:
        # A fault in one paper is for marking to report, and must not cost the class its report.
        with suppress(Exception):
            if paper := paper_of(student):
                trials += trials_of(course, student, paper, sample.part)
    exercise, _, part = sample.part.partition("::")
    plan = next(plan for plan in plans.values() if plan.id == exercise)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        methods = tuple(_methods(course, plan, part, trials))
    return Search(sample.stamp, len({trial.student for trial in trials}), methods)


def _methods(course: Course, plan: Plan, name: str, trials: Sequence[Trial]) -> Iterator[Method]:
    columns: dict[str, list[Slot]] = {}
    for slot in plan.parts[name]:
        columns.setdefault("".join(slot.address[2:]), []).append(slot)
    table = plan.exercise.parts[name]
    for column, slots in columns.items():
        own = _of_column(trials, column)
        students = {trial.student for trial in own}
        # An entry applies to a whole column, so its rows must share their key.
        if len(students) < FEWEST_STUDENTS or len({s.part.key_source for s in slots}) > 1:
            continue
        candidates: list[Candidate] = []
        # Not every key can be changed: one may be of a kind that has no such rewriting.
        with suppress(Exception):
            if slots[0].part.searched_as == "numbers":
                candidates += number_candidates(course, plan, own, FEWEST_STUDENTS)
            elif slots[0].part.searched_as == "formula":
                # Imported here, since a quiz of numbers needs none of the formula code.
                from grader.grading.discovery.formulas import formula_candidates

                candidates += formula_candidates(own)
        written = table.columns[column] if isinstance(table, Table) else None
        for best in _beyond_chance(candidates, students, len(own) / len(students)):
            answer, how = best.change
            yield Method(
                answer,
                how,
                f"found-{digest(answer.encode())[:4]}",
                tuple(sorted(best.students)),
                _holds_partly(course, plan, slots, answer),
                column,
                str(written) if isinstance(written, str) else "",
            )


def _of_column(trials: Sequence[Trial], column: str) -> list[Trial]:
    by_student: dict[str, list[Trial]] = {}
    for trial in trials:
        if "".join(trial.slot.address[2:]) == column:
            by_student.setdefault(trial.student, []).append(trial)
    return [trial for own in by_student.values() for trial in own[:_MOST_CELLS]]


def _beyond_chance(
    candidates: Sequence[Candidate], students: set[str], answers_each: float
) -> Iterator[Candidate]:
    """Best first. Each student counts for one method, and of equals the simplest wins."""
    left = set(students)
    for each in sorted(candidates, key=lambda each: -len(each.students)):
        own, chance = each.students & left, min(1, each.chance * answers_each)
        if len(own) >= FEWEST_STUDENTS:
            size = len(left)
            tail = sum(
                comb(size, hits) * chance**hits * (1 - chance) ** (size - hits)
                for hits in range(len(own), size + 1)
            )
            if tail * len(candidates) < _FALSE_FIND:
                left -= own
                yield each._replace(students=own)


def _holds_partly(course: Course, plan: Plan, slots: Sequence[Slot], answer: str) -> bool:
    """Whether `grader check` would fault the entry, in the variants that it looks at."""
    wrong: dict[Slot, Part] = {s: s.part.mistaken(answer) for s in slots if not s.given}
    try:
        for variant in variants_of(course, plan):
            accepted = []
            for slot, part in wrong.items():
                text = part.write(part.key(variant.keys.setting(slot)))
                value = variant.form(slot).read(text).value
                verdicts = slot.part.compare(value, variant.keys.key(slot))
                accepted.append(all(verdict.status == "correct" for verdict in verdicts))
            if all(accepted):
                return True
    except Exception:
        return True
    return False
