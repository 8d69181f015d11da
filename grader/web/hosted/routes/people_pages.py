"""The instructor's pages for people and their roles."""

from flask import Blueprint, flash, redirect, request, url_for
from flask.typing import ResponseReturnValue

from grader.web.hosted.accounts import membership
from grader.web.hosted.accounts.access import allow, browser_only, classroom, me
from grader.web.hosted.accounts.links import personal_link
from grader.web.hosted.accounts.people import ROLES, Person, Role, revoke_all
from grader.web.hosted.accounts.sessions import cookie_token
from grader.web.hosted.refusals import Conflict, Refusal
from grader.web.hosted.routes.layout import page

people_pages = Blueprint("people", __name__, url_prefix="/people")
_PERSON = "/<int(max=2147483647):person>"


@people_pages.get("")
@allow("instructor")
def index(problem: str = "") -> str:
    search, show, after = (request.args.get(name, "") for name in ("search", "show", "after"))
    listing = membership.list_people(classroom(), search, show, after)
    asked = {"search": search, "show": show, "after": after, "form": request.form}
    return page("hosted/people.html", listing=listing, roles=ROLES, problem=problem, **asked)


@people_pages.post("")
@allow("instructor")
@browser_only
def add() -> ResponseReturnValue:
    id, name, email = (request.form.get(name, "") for name in ("id", "name", "email"))
    try:
        person = membership.add_member(classroom(), id, _role(), name, email)
    except Refusal as refusal:
        return index(str(refusal)), refusal.status
    return _new_link(person)


@people_pages.get(_PERSON)
@allow("instructor")
def show(person: int, problem: str = "") -> str:
    member = membership.load_member(classroom(), person)
    return page("hosted/person.html", member=member, roles=ROLES, problem=problem)


@people_pages.post(_PERSON)
@allow("instructor")
@browser_only
def change(person: int) -> ResponseReturnValue:
    found = _person(person)
    name, email = request.form.get("name", found.name), request.form.get("email", found.email)
    try:
        membership.change_member(classroom(), found, _role(), name, email)
    except Refusal as refusal:
        return show(person, str(refusal)), refusal.status
    return _done(found, "Saved.", still_instructor=_role() == "instructor")


@people_pages.post(f"{_PERSON}/link")
@allow("instructor")
@browser_only
def make_link(person: int) -> str:
    member = membership.load_member(classroom(), person)
    if not member.active:
        raise Conflict("This person was removed. Bring them back first.")
    return _new_link(member.person)


@people_pages.post(f"{_PERSON}/revoke")
@allow("instructor")
@browser_only
def revoke(person: int) -> ResponseReturnValue:
    found = _person(person)
    with classroom().database.write() as db:
        revoke_all(db, found, keep=cookie_token())
    # An instructor who revokes their own links must still have a way in.
    if found.key == me().key:
        return _new_link(found)
    return _done(found, "Their links, sessions and API tokens no longer work.")


@people_pages.post(f"{_PERSON}/remove")
@allow("instructor")
@browser_only
def remove(person: int) -> ResponseReturnValue:
    found = _person(person)
    try:
        membership.set_active(classroom(), found, False)
    except Conflict as refusal:
        return show(person, str(refusal)), refusal.status
    return _done(found, f"{found.id} is removed. Their work is kept.", still_instructor=False)


@people_pages.post(f"{_PERSON}/restore")
@allow("instructor")
@browser_only
def restore(person: int) -> ResponseReturnValue:
    found = _person(person)
    membership.set_active(classroom(), found, True)
    return _done(found, f"{found.id} is back. Their earlier links stay revoked.")


def _person(key: int) -> Person:
    return membership.load_member(classroom(), key).person


def _role() -> Role:
    for role in ROLES:
        if role == request.form.get("role"):
            return role
    raise Refusal("Choose a role: student, marker or instructor.")


def _new_link(person: Person) -> str:
    return page("hosted/new-link.html", person=person, link=personal_link(classroom(), person))


def _done(person: Person, message: str, still_instructor: bool = True) -> ResponseReturnValue:
    flash(message)
    if person.key == me().key and not still_instructor:
        return redirect(f"{request.script_root}/", 303)
    return redirect(url_for(".show", person=person.key), 303)
