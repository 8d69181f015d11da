"""The matrix grid, in Chromium."""

import pytest

PASTE = """text => {
  const clipboardData = new DataTransfer();
  clipboardData.setData("text", text);
  const event = new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true });
  document.activeElement.dispatchEvent(event);
}"""


@pytest.fixture
def boxes(page, make_course, handout_address):
    course = make_course({"parts": {"p": {"type": "matrix", "answer": "[[1, 2], [3, 4]]"}}})
    page.goto(handout_address("ex", course.root))
    found = page.locator(".matrix input")
    found.first.focus()
    return found


def test_arrow_keys_and_gaps_survive_a_reload(page, boxes):
    for text, key in [("0,5", "ArrowRight"), ("no idea", "ArrowDown"), ("4", "ArrowUp")]:
        page.keyboard.type(text)
        page.keyboard.press(key)
    page.reload()
    assert [box.input_value() for box in boxes.all()] == ["0,5", "no idea", "", "4"]


@pytest.mark.parametrize("text", ["1\t2\r\n3\t4\r\n", "array([[1, 2],\n [3, 4]])", "[1 2; 3 4]"])
def test_a_pasted_matrix_fills_the_grid(page, boxes, text):
    page.evaluate(PASTE, text)
    assert [box.input_value() for box in boxes.all()] == ["1", "2", "3", "4"]
