"""The page of a practice round, and the requests that it makes."""

import msgspec
from flask import Blueprint, Response, url_for
from msgspec.structs import replace

from grader.core.ids import fold
from grader.core.results import Result
from grader.render.fragments import check_report, shown_keys
from grader.web.hosted.accounts.access import MEMBERS, allow, classroom, me
from grader.web.hosted.accounts.sessions import csrf_token
from grader.web.hosted.attempts.practice import Round, check_practice, practice_round
from grader.web.hosted.attempts.work import Work
from grader.web.hosted.routes.layout import page, styled
from grader.web.hosted.routes.open_paper import AttemptRequest, OpenAttempt, page_request
from grader.web.replies import reply

practice_pages = Blueprint("practice", __name__, url_prefix="/quiz/<quiz>/practice/<int:number>")


@practice_pages.get("")
@allow(*MEMBERS)
def show(quiz: str, number: int) -> str:
    round, opened = _open(quiz, number)
    rules = round.published.rules[fold(quiz)]
    if not opened.variants:
        return page("hosted/no-practice.html", rules=rules, number=number)
    requests = ("read", "check", "keys")
    setup = {
        "endpoints": {what: url_for(f".{what}", quiz=quiz, number=number) for what in requests},
        "headers": {"X-CSRF-Token": csrf_token()},
        "place": {},
        "draft": ["hosted practice", me().key, fold(quiz), number],
        "texts": opened.texts(Work()),
        "unreachable": "No connection. Try again when it is back.",
    }
    whole = classroom().courses.draw(round.published.version, quiz, me().id, 1)
    return page(
        "hosted/practice.html",
        number=number,
        left_out=len(whole.variants) - len(opened.variants),
        paper=replace(opened.view(), due=""),
        code=opened.starters(),
        data=opened.data_links("data.of_round", number=number),
        setup=msgspec.to_builtins(setup, enc_hook=str),
    )


@practice_pages.post("/read")
@allow(*MEMBERS)
def read(quiz: str, number: int) -> Response:
    return reply(_open(quiz, number)[1].readings(page_request().texts))


@practice_pages.post("/check")
@allow(*MEMBERS)
def check(quiz: str, number: int) -> Response:
    asked, opened = page_request(), _open(quiz, number)[1]
    if (result := _mark(quiz, number, opened, asked)) is None:
        return reply({}, 202)
    return reply(styled(opened.course, check_report, opened.exercises[asked.exercise], result))


@practice_pages.post("/keys")
@allow(*MEMBERS)
def keys(quiz: str, number: int) -> Response:
    asked, (round, opened) = page_request(), _open(quiz, number)
    variant = opened.variant(asked.exercise)
    withheld = round.withheld[variant.id]
    solved = set()
    if withheld.solution:
        if (result := _mark(quiz, number, opened, asked)) is None:
            return reply({}, 202)
        solved = {mark.part for mark in result.parts if mark.status == "correct"}
    return reply(styled(opened.course, shown_keys, variant, withheld, solved))


def _open(quiz: str, number: int) -> tuple[Round, OpenAttempt]:
    round = practice_round(classroom(), me(), quiz, number)
    return round, OpenAttempt(round.published.course, round.paper)


def _mark(quiz: str, number: int, opened: OpenAttempt, asked: AttemptRequest) -> Result | None:
    exercise = opened.variant(asked.exercise).id
    return check_practice(classroom(), me(), quiz, number, opened.changes(asked.texts), exercise)
