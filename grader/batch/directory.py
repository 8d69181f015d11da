"""Looks up whose a submission or an id is."""

from collections.abc import Callable, Iterable, Sequence

from grader.core.ids import fold
from grader.core.names import file_name, letters, spellings
from grader.grading.overrides import Stray
from grader.platforms.downloads import Download, Handin
from grader.platforms.roster import Roster, Student


def _index(
    students: Sequence[Student], keys: Callable[[Student], Iterable[str]]
) -> dict[str, Student]:
    """Leaves out any key that two students share."""
    owners: dict[str, list[Student]] = {}
    for student in students:
        for key in {*filter(None, keys(student))}:
            owners.setdefault(key, []).append(student)
    return {key: found[0] for key, found in owners.items() if len(found) == 1}


class Directory:
    """Finds the students that an id or a submission belongs to."""

    def __init__(self, download: Download, roster: Roster | None, named: Iterable[str]) -> None:
        """Without a roster, the `named` ids are in the class too."""
        self.layout = download.layout
        students = roster.students if roster else _unlisted(download, named)
        self.students = sorted(students, key=lambda student: fold(student.id))
        self.by_id = _index(students, lambda student: map(fold, student.aliases))
        self.by_id |= {fold(student.id): student for student in students}
        self.by_file = _index(students, lambda student: [fold(file_name(student.id))])
        self.by_number = _index(students, lambda student: [student.number])
        self.numbered = download.numbered and roster is not None
        self.same_platform = roster is not None and roster.platform == download.platform
        self.by_name = (
            _index(students, lambda each: spellings(each.name)) if download.platform else {}
        )
        self.groups = _groups(students) if self.numbered else {}

    def assigned(self, stray: Stray | None) -> Student | None:
        return self.by_id.get(fold(stray.student)) if stray else None

    def owners(self, handin: Handin) -> list[Student]:
        if self.numbered and (members := self._members(handin)):
            return members
        student = self._by_number(handin) if self.numbered else self._by_id(handin)
        student = student or self.by_id.get(fold(handin.signed))
        return [student] if student else []

    def named(self, handin: Handin) -> Student | None:
        """The student whose number and name it both carries."""
        student = self.by_number.get("".join(handin.ids[:1]))
        if not student or handin.anonymous:
            return student
        # A group's name may stand before the student's.
        return student if letters(handin.name).endswith(spellings(student.name)) else None

    def _members(self, handin: Handin) -> list[Student]:
        if handin.anonymous or (self.same_platform and self.named(handin)):
            return []
        # In `group_1_101_…` the group's own number looks like a student's.
        names = (handin.name, handin.name + "".join(handin.ids[:1]))
        return next(filter(None, (self.groups.get(letters(name)) for name in names)), [])

    def _by_id(self, handin: Handin) -> Student | None:
        found = (self.by_id.get(id) or self.by_file.get(id) for id in map(fold, handin.ids))
        student = next(filter(None, found), None)
        if not self.layout.names_identify:
            return student
        # The platform vouches for the name, while the student may have typed any id.
        return self.by_name.get(letters(handin.name)) or student

    def _by_number(self, handin: Handin) -> Student | None:
        if self.same_platform and self.layout.numbers_last:
            return self.by_number.get("".join(handin.ids[:1]))
        # Otherwise the number may be another assignment's, or only look like the roster's id.
        if self.same_platform:
            return self.named(handin)
        student = self.named(handin) if self.layout.numbers_last else None
        return student or self.by_name.get(letters(handin.name))


def _groups(students: Sequence[Student]) -> dict[str, list[Student]]:
    """By the letters of their names, leaving out any that only punctuation tells apart."""
    groups: dict[str, list[Student]] = {}
    for student in students:
        groups.setdefault(letters(student.group), []).append(student)
    return {
        name: members
        for name, members in groups.items()
        if name and len({fold(member.group) for member in members}) == 1
    }


def _unlisted(download: Download, named: Iterable[str]) -> list[Student]:
    """Without a roster, the class is whoever handed something in."""
    students: dict[str, Student] = {}
    for handin in download.handins:
        ids = handin.ids or tuple(filter(None, [handin.signed]))
        if ids and not handin.doubtful:
            name = "" if handin.anonymous else handin.name
            student = Student(ids[0], name, ids, anonymous=handin.anonymous)
            students.setdefault(fold(student.id), student)
    for id in map(str, named):
        students.setdefault(fold(id), Student(id, "", (id,)))
    return list(students.values())
