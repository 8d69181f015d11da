"""Links that sign someone in.

The token follows a "#". Browsers send that part to no server, so it is in no access log or Referer.
"""

from sqlalchemy import delete, insert

from grader.web.hosted.accounts.membership import has_instructor
from grader.web.hosted.accounts.people import (
    Person,
    add_person,
    digest,
    issue_token,
    new_token,
    person_with_id,
)
from grader.web.hosted.classroom import Classroom
from grader.web.hosted.refusals import Conflict, NotSignedIn
from grader.web.hosted.storage.tables.core import invitations


def link_to(url: str, token: str) -> str:
    return f"{url}/signin/link#{token}"


def token_in(link: str) -> str:
    """`link` may also be the token alone."""
    return link.rpartition("#")[2].strip()


def personal_link(classroom: Classroom, person: Person) -> str:
    """A further link. Those made before still work."""
    with classroom.database.write() as db:
        return link_to(classroom.url, issue_token(db, person, classroom.clock(), "link"))


def first_instructor_link(classroom: Classroom) -> str | None:
    """A link that makes an instructor, while the class has none."""
    token = new_token()
    with classroom.database.write() as db:
        if has_instructor(db):
            return None
        db.execute(insert(invitations).values(digest=digest(token)))
    return f"{classroom.url}/signin/first#{token}"


def add_first_instructor(
    classroom: Classroom, token: str, id: str, name: str, email: str
) -> Person:
    with classroom.database.write() as db:
        # Of two requests at once, only one gets the rows. A refusal puts them back.
        invited = db.scalars(delete(invitations).returning(invitations.c.digest)).all()
        if digest(token) not in invited or has_instructor(db):
            raise NotSignedIn("This link is incomplete, or the class has an instructor already.")
        if person_with_id(db, id):
            raise Conflict(f"The id '{id}' is enrolled already. Choose another.")
        return add_person(db, id, "instructor", name, email)
