import pytest

from grader.web.hosted.attempts.practice import check_practice, practice_round
from grader.web.hosted.attempts.work import Changes
from grader.web.hosted.refusals import NotFound, Refusal
from tests.web.hosted.databases import sqlite_only

pytestmark = sqlite_only


@pytest.mark.parametrize(
    "quiz", [{}, {"practice": True, "opens": None}, {"practice": True, "reveal": "marks"}]
)
def test_practice_must_be_allowed(host, quiz):
    hosted = host(**quiz)
    with pytest.raises(NotFound):
        practice_round(hosted.classroom, hosted.person("s1"), "week", 1)


@pytest.mark.parametrize("reveal", ["feedback", "solution"])
def test_practice_is_no_way_round_the_tries(host, reveal):
    hosted = host(practice=True, reveal=reveal)
    asked = (hosted.classroom, hosted.person("s1"), "week", 1)
    (variant,) = practice_round(*asked).paper.variants
    answers = {"add": {"next": str(variant.params["a"] + 1)}}
    assert check_practice(*asked, Changes(answers=answers), "add").score == 1
    # Everyone's answer to "seven" is the same.
    with pytest.raises(Refusal):
        check_practice(*asked, Changes(answers={"seven": {"n": "7"}}), "seven")
