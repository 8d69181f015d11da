"""Drawing in a real browser, by mouse, touch and keyboard."""

import math

import pytest
from playwright.sync_api import expect

from tests.chromium import assert_usable

EXERCISE = """
parts:
  curve:
    type: sketch
    prompt: Sketch it.
    answer: "lambda x: {}"
    x: {{label: $x$, min: -4, max: 4}}
    y: {{label: $y$, min: -4, max: 4}}
"""
# Where a point of the axes is in the window.
LOCATE = """(field, point) => {
  const axes = JSON.parse(field.dataset.axes);
  const [x, y] = [axes.x, axes.y].map(
    ({ from, to, low, high }, at) => from + (point[at] - low) / (high - low) * (to - from));
  const found = new DOMPoint(x, y).matrixTransform(field.querySelector("svg").getScreenCTM());
  return [found.x, found.y];
}"""


class Pad:
    def __init__(self, page):
        self.page, self.field = page, page.locator(".sketch").first
        self.text = self.field.get_by_role("textbox")

    def pixels(self, points):
        self.field.get_by_role("application").scroll_into_view_if_needed()
        return [self.field.evaluate(LOCATE, list(point)) for point in points]

    def drag(self, points):
        first, *rest = self.pixels(points)
        self.page.mouse.move(*first)
        self.page.mouse.down()
        for pixel in rest:
            self.page.mouse.move(*pixel)
        self.page.mouse.up()

    def swipe(self, points):
        device = self.page.context.new_cdp_session(self.page)
        for at, (x, y) in enumerate(self.pixels(points)):
            event = {"type": "touchMove" if at else "touchStart", "touchPoints": [{"x": x, "y": y}]}
            device.send("Input.dispatchTouchEvent", event)
        device.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})

    def press(self, name):
        self.field.get_by_role("button", name=name).click()

    def expect_mark(self, word):
        self.page.locator("[data-check]").click()
        expect(self.page.locator(".verdict .status").first).to_have_text(word)


@pytest.fixture
def pad(page, root, serve):
    def open_with(function):
        (root / "exercises/drawn.yaml").write_text(EXERCISE.format(function))
        page.goto(f"{serve()}/quiz/drawn")
        return Pad(page)

    return open_with


def test_a_mouse_draws_two_branches_that_outlast_a_reload(pad, page):
    pad = pad("1 / x")
    branch = [(x, 1 / x) for x in (4, 3, 2, 1.4, 1, 0.7, 0.5, 0.33, 0.21)]
    pad.drag(branch)
    one = pad.text.input_value()
    pad.drag([(-3, 3), (3, 3)])
    pad.press("Undo")
    pad.press("Clear")
    expect(pad.text).to_have_value("")
    pad.press("Undo")
    expect(pad.text).to_have_value(one)
    pad.drag([(-x, -y) for x, y in branch])
    pad.expect_mark("Correct")
    page.reload()
    assert pad.field.locator(".sketch-ink").get_attribute("d").count("M") == 2


def test_a_finger_draws_on_a_phone(pad, page):
    page.set_viewport_size({"width": 390, "height": 700})
    pad = pad("3 * sin(x)")
    pad.swipe((x / 3, 3 * math.sin(x / 3)) for x in range(-12, 13))
    pad.expect_mark("Correct")
    assert_usable(page)


def test_keys_place_points_in_any_order_and_lift_the_pen(pad, page):
    pad = pad("2 if x > 0 else 0")
    pad.field.get_by_role("application").focus()
    left, right, up = ["ArrowLeft"] * 20, ["ArrowRight"] * 20, ["ArrowUp"] * 10
    for key in ["Enter", *left, "Enter", "l", *right, *up, "Enter", "Enter", "Backspace", *right]:
        page.keyboard.press(key)
    page.keyboard.press("Space")
    expect(pad.text).to_have_value("(-4, 0), (0, 0); (0, 2), (4, 2)")
    pad.expect_mark("Correct")
