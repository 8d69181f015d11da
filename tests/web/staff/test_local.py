"""The marking pages on loopback, over a queue of doubts that is held in memory."""

import pytest
from msgspec.structs import replace
from playwright.sync_api import expect

from grader.grading.review import Details, DoubtChoice, Item, Refused, Topic
from grader.web.staff.local import create_app, listen
from tests.chromium import PHONE, assert_usable
from tests.servers import running

CHOICES = (
    DoubtChoice(id="first", label="It is <b>sample-1</b>'s", score=7, likely=True),
    DoubtChoice(id="other", label="Someone else's", asks="Their id", suggestions=("sample-2",)),
)


class Doubts:
    title = "Week one"

    def __init__(self):
        self.held = {key: Item(key=key, student=f"file-{key}", version="") for key in "ab"}

    def topics(self):
        return [Topic(name="unmatched", title="Unmatched work", waiting=2, settled=0)]

    def items(self, topic):
        return list(self.held.values())

    def details(self, topic, item):
        facts = {"File": f"{item.student}.yaml"}
        return Details(message="Nobody has this id.", max_score=9, choices=CHOICES, facts=facts)

    def save(self, topic, items, decision):
        if decision and decision.value == "nobody":
            raise Refused("The roster has no such id.")
        for item in items:
            self.held[item.key] = replace(item, decision=decision, version=repr(decision))


def test_doubts_by_keyboard(page, until_the_end):
    queue = Doubts()
    page.set_viewport_size(PHONE)
    page.goto(until_the_end(running(listen(queue, 0))))
    assert_usable(page)
    page.get_by_role("link", name="Unmatched work").click()
    expect(page.locator(".pick").first).to_contain_text("It is <b>sample-1</b>'s (likely) 7 / 9")
    assert_usable(page)
    page.keyboard.press("Enter")
    expect(page.locator("#item")).to_contain_text("file-b.yaml")
    page.get_by_label("Hide names").check()
    expect(page.locator("#item")).not_to_contain_text("file-b")
    page.keyboard.type("2nobody\n")
    expect(page.get_by_role("alert")).to_have_text("The roster has no such id.")
    page.get_by_label("Their id").fill("sample-2")
    page.keyboard.press("Enter")
    expect(page.locator("#finished")).to_contain_text("All settled")
    made = [(item.decision.choice, item.decision.value) for item in queue.items("")]
    assert made == [("first", ""), ("other", "sample-2")]
    page.keyboard.press("ArrowLeft")
    page.get_by_role("button", name="Take back").click()
    expect(page.locator("#said")).to_have_text("Taken back.")
    assert queue.held["b"].decision is None


@pytest.mark.parametrize(
    ("headers", "status"), [({"Origin": "http://localhost"}, 200), ({}, 403), ({"Host": "x"}, 403)]
)
def test_only_its_own_pages_may_mark(headers, status):
    step = {"action": "next", "topic": "unmatched", "tab": "a"}
    reply = create_app(Doubts()).test_client().post("/", json=step, headers=headers)
    assert reply.status_code == status


def test_two_tabs_get_different_items_until_one_leaves():
    client = create_app(Doubts()).test_client()

    def key(tab, action="next"):
        step = {"action": action, "topic": "unmatched", "tab": tab}
        return client.post("/", json=step, headers={"Origin": "http://localhost"}).json.get("key")

    assert [key("x"), key("y"), key("z")] == ["a", "b", None]
    key("x", "leave")
    assert key("z") == "a"
