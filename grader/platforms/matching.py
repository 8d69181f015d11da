"""Finds whose grade belongs in each row of a roster that the grades were not made with."""

from collections import Counter
from collections.abc import Mapping, Sequence, Set

from grader.core.ids import fold
from grader.platforms.roster import Roster, Student


def match_roster(
    roster: Roster, ids: Set[str], by_address: Mapping[str, Sequence[str]] | None = None
) -> dict[str, str]:
    """For each student's id in the roster, the one of `ids` that is theirs, if that is sure.

    `ids` are folded, as are the email addresses and the ids in `by_address`.
    """
    found = {
        student.id: id for student in roster.students if (id := _id(student, ids, by_address or {}))
    }
    rows = Counter(found.values())
    # One row's second id may be another row's first. The grade is then the latter's alone.
    return {own: id for own, id in found.items() if rows[id] == 1 or fold(own) == id}


def _id(student: Student, ids: Set[str], by_address: Mapping[str, Sequence[str]]) -> str:
    names = {fold(id) for id in (student.id, *student.aliases)}
    # An address outranks its first half, which may be another student's id.
    addressed = {id for name in names for id in by_address.get(name, ())}
    possible = [id for id in (addressed if len(addressed) == 1 else names) if id in ids]
    if len(possible) == 1:
        return possible[0]
    # One row's ids could be two students'. Its own id then decides.
    return fold(student.id) if fold(student.id) in possible else ""
