"""The page where a person makes and revokes their own API tokens."""

from flask import Blueprint, flash, redirect, request, url_for
from flask.typing import ResponseReturnValue
from sqlalchemy import ColumnElement, delete, func, select

from grader.web.hosted.accounts.access import MEMBERS, allow, browser_only, classroom, me
from grader.web.hosted.accounts.people import digest, issue_token, one_line
from grader.web.hosted.accounts.sessions import cookie_token
from grader.web.hosted.refusals import Conflict, NotFound
from grader.web.hosted.routes.layout import page
from grader.web.hosted.storage.tables.core import tokens

account = Blueprint("account", __name__, url_prefix="/account")
MAX_TOKENS = 20


@account.get("")
@allow(*MEMBERS)
@browser_only
def show(new_token: str = "") -> str:
    query = select(tokens.c.key, tokens.c.label, tokens.c.created).where(_mine("api"))
    with classroom().database.read() as db:
        rows = db.execute(query.order_by(tokens.c.key)).all()
    return page("hosted/account.html", tokens=rows, new_token=new_token, url=classroom().url)


@account.post("/tokens")
@allow(*MEMBERS)
@browser_only
def make_token() -> str:
    label = one_line(request.form.get("label", ""), "token's name")
    with classroom().database.write() as db:
        if db.execute(select(func.count()).where(_mine("api"))).scalar_one() >= MAX_TOKENS:
            raise Conflict(f"You have {MAX_TOKENS} tokens. Revoke one first.")
        token = issue_token(db, me(), classroom().clock(), "api", label)
    # Shown in this reply, since a message for the next page would put it in a cookie.
    return show(token)


@account.post("/tokens/<int(max=2147483647):key>/revoke")
@allow(*MEMBERS)
@browser_only
def revoke(key: int) -> ResponseReturnValue:
    with classroom().database.write() as db:
        if not db.execute(delete(tokens).where(_mine("api"), tokens.c.key == key)).rowcount:
            raise NotFound("You have no such token. It may be revoked already.")
    flash("The token is revoked.")
    return redirect(url_for(".show"), 303)


@account.post("/sign-out-elsewhere")
@allow(*MEMBERS)
@browser_only
def sign_out_elsewhere() -> ResponseReturnValue:
    others = tokens.c.digest != digest(cookie_token())
    with classroom().database.write() as db:
        db.execute(delete(tokens).where(_mine("session"), others))
    flash("You are signed out of every other browser.")
    return redirect(url_for(".show"), 303)


def _mine(kind: str) -> ColumnElement[bool]:
    return (tokens.c.person == me().key) & (tokens.c.kind == kind)
