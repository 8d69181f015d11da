"""The pages that sign people in and out. Opening a link changes nothing: its button does."""

import re

from flask import Blueprint, current_app, flash, g, redirect, request, session, url_for
from flask.blueprints import BlueprintSetupState
from flask.typing import ResponseReturnValue

from grader.web.hosted.accounts import limits, links, mail, sessions
from grader.web.hosted.accounts.access import MEMBERS, allow, classroom, public
from grader.web.hosted.accounts.oidc import Provider, provider_for
from grader.web.hosted.accounts.people import Person, is_address
from grader.web.hosted.refusals import Conflict, Forbidden, NotFound, NotSignedIn, Refusal, TooMany
from grader.web.hosted.routes.layout import page

signin = Blueprint("signin", __name__)
# A path of this site. Browsers read "//" and "/\" as the start of another host.
_OWN_PATH = re.compile(r"/(?![/\\])[^\x00-\x1f\x7f]{0,500}")


@signin.record_once
def _read_environment(state: BlueprintSetupState) -> None:
    """A wrong setting stops the server as it starts."""
    state.app.config.update(SENDS_MAIL=bool(mail.mail_server()), PROVIDER=provider_for(state.app))


@signin.errorhandler(NotSignedIn)
@signin.errorhandler(Forbidden)
def _offer_again(refusal: Refusal) -> ResponseReturnValue:
    try:
        limits.count(limits.NOT_SIGNED_IN, limits.address())
    except TooMany as flood:
        refusal = flood
    return _choices(str(refusal)), refusal.status


@signin.get("/signin")
@public
def choose() -> str:
    if _OWN_PATH.fullmatch(wanted := request.args.get("next", "")):
        session["next"] = wanted
    return _choices()


@signin.get("/signin/link")
@public
def link() -> str:
    return page("hosted/link.html")


# Not at the link's own path: from the reply, a browser would not load the next link that is opened.
@signin.post("/signin")
@public
def use_link() -> ResponseReturnValue:
    token = links.token_in(request.form.get("link", ""))
    return _welcome(sessions.sign_in_by_link(classroom(), token))


@signin.get("/signin/first")
@public
def first() -> str:
    return page("hosted/first.html", form={}, problem="")


@signin.post("/signin/instructor")
@public
def use_first() -> ResponseReturnValue:
    form = request.form
    token = links.token_in(form.get("link", ""))
    try:
        person = links.add_first_instructor(
            classroom(), token, form.get("id", ""), form.get("name", ""), form.get("email", "")
        )
    except Refusal as refusal:
        if type(refusal) not in (Refusal, Conflict):
            raise
        return page("hosted/first.html", form=form, problem=str(refusal)), refusal.status
    g.person, own_link = person, links.personal_link(classroom(), person)
    sessions.sign_in(classroom(), person)
    return page("hosted/new-link.html", person=person, link=own_link)


@signin.post("/signin/mail")
@public
def ask_for_mail() -> ResponseReturnValue:
    if not current_app.config["SENDS_MAIL"]:
        raise NotFound("This class does not send links by email.")
    address = request.form.get("email", "").strip().lower()
    if not is_address(address):
        return _choices("That is not an email address."), 400
    limits.count(limits.MAIL_REQUESTS, limits.address())
    limits.count(limits.MAILBOX, address)
    classroom().queue.put(mail.send_links, address, retries=5)
    flash("If that address is enrolled, a link is on its way. It works once, for 30 minutes.")
    return redirect(url_for(".choose"), 303)


@signin.get("/signin/oidc")
@public
def to_provider() -> ResponseReturnValue:
    return _provider().begin(classroom())


@signin.get("/signin/oidc/callback")
@public
def from_provider() -> ResponseReturnValue:
    person = _provider().finish(classroom())
    sessions.sign_in(classroom(), person)
    return _welcome(person)


@signin.post("/signout")
@allow(*MEMBERS)
def sign_out() -> ResponseReturnValue:
    sessions.sign_out(classroom())
    flash("You are signed out.")
    return redirect(url_for(".choose"), 303)


def _choices(problem: str = "") -> str:
    config = current_app.config
    return page(
        "hosted/signin.html",
        problem=problem,
        mail=config["SENDS_MAIL"],
        provider=config["PROVIDER"],
    )


def _provider() -> Provider:
    provider: Provider | None = current_app.config["PROVIDER"]
    if not provider:
        raise NotFound("This class has no sign-in provider.")
    return provider


def _welcome(person: Person) -> ResponseReturnValue:
    wanted = session.get("next", "/")
    session.clear()
    flash(f"You are signed in as {person.name or person.id}.")
    return redirect(request.script_root + wanted, 303)
