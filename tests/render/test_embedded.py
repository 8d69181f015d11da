"""Images within a text."""

import base64
import io
import tracemalloc

import pytest
from pypdf import PdfReader

from grader.render.handout import handout_files
from grader.render.source import pieces_of

PNG = base64.b64decode(
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAIAAACQd1PeAAAADElEQVR4nGP4z8AAAAMBAQDJ/pLvAAAAAElFTkSuQmCC"
)


@pytest.fixture
def render(make_course):
    def files(text, format):
        part = {"type": "choice", "options": [text, "none"], "answer": "none"}
        quiz = {"exercises": ["ex"], "intro": text}
        course = make_course(
            {"prompt": text, "parts": {"p": part}}, {"exercises/q.quiz.yaml": quiz}
        )
        for name in ("pic.png", "my pic (1).png"):
            (course.root / "exercises" / name).write_bytes(PNG)
        return handout_files(course, course.draw("q", "sample-1"), format, False)

    return files


@pytest.mark.parametrize(
    "text",
    [
        "![](pic.png)",
        '![A $x$ [b]](./pic.png "Title")',
        "![](my pic (1).png)",
        "![](my%20pic%20(1).png)",
        '<img width="40" src="pic.png">',
        "![a][1]\n\n[1]: pic.png",
    ],
)
def test_the_page_holds_the_image(render, text):
    assert render(text, "html")["quiz.html"].count(b";base64," + base64.b64encode(PNG)) == 3


def test_so_does_the_pdf(render):
    assert PdfReader(io.BytesIO(render("![](pic.png)", "pdf")["quiz.pdf"])).pages[0].images


def test_markdown_has_it_in_a_file_and_the_sheet_describes_it(render):
    files = render("![A dot](pic.png)", "md")
    (name,) = (name for name, content in files.items() if content == PNG)
    assert files["quiz.md"].decode().count(f"![A dot]({name})") == 3
    assert files["answers.yaml"].count(b"[Image: A dot]") == 3


def test_code_is_left_alone_and_a_missing_image_is_named(render):
    page = render("`![](pic.png)` ![](gone.png)", "html")["quiz.html"].decode()
    assert "<code>![](pic.png)</code> <code>[Missing image: gone.png]" in page


@pytest.mark.parametrize("before", ["", "It costs $5. "])
def test_an_images_data_takes_little_memory_to_pass_over(before):
    text = f"{before}![A photo](data:image/png;base64,{'A' * 200_000})"
    tracemalloc.start()
    try:
        list(pieces_of(text))
        assert tracemalloc.get_traced_memory()[1] < 10 * len(text)
    finally:
        tracemalloc.stop()
