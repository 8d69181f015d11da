"""What the HTML handout holds. tests/web/local/test_browser.py uses it in a browser."""

import re

import pytest

from grader.render.handout import handout_files
from tests.repository import manual

# Pairs of parts that look alike to a student, and differ in their keys.
TWINS = [
    ({"type": "number", "answer": 1}, {"answer": 2}),
    ({"type": "vector", "answer": "[1, 2]"}, {"answer": "[3, 4]"}),
    ({"type": "expression", "answer": "z"}, {"answer": "z^2"}),
    ({"type": "derivative", "of": "z^2"}, {"of": "z^3"}),
    ({"type": "interval", "answer": "(0, 1)"}, {"answer": "(0, 2]"}),
    ({"type": "text", "answer": "one"}, {"answer": "two"}),
    ({"type": "choice", "options": ["x1", "x2"], "answer": "x1"}, {"answer": "x2"}),
    ({"type": "choices", "options": ["x1", "x2"], "answer": ["x1"]}, {"answer": ["x1", "x2"]}),
    ({"type": "order", "answer": ["x1", "x2", "x3"]}, {"answer": ["x3", "x1", "x2"]}),
    ({"type": "match", "pairs": {"p": "x1", "q": "x2"}}, {"pairs": {"p": "x2", "q": "x1"}}),
    ({"type": "table", "rows": {"r": {}}, "columns": {"c": 1}}, {"columns": {"c": 2}}),
]


def page_of(course, quiz="ex", keys=False):
    return handout_files(course, course.draw(quiz, "sample-1"), "html", keys)["quiz.html"].decode()


@pytest.mark.parametrize(("part", "change"), TWINS, ids=[part["type"] for part, _ in TWINS])
def test_no_byte_depends_on_the_key(make_course, part, change):
    settings = {"course.yaml": {"title": "Twins"}}
    courses = [
        make_course({"parts": {"p": each}, "solution": f"Solution {number}"}, settings)
        for number, each in enumerate([part, part | change])
    ]
    assert page_of(courses[0]) == page_of(courses[1])
    assert "Solution 0" in page_of(courses[0], keys=True)


def test_it_needs_no_other_file(bundled):
    addresses = re.findall(
        r"""\b(?:src|href)="([^"]*)|url\(|@import""", page_of(bundled, "activations")
    )
    assert {address.split(":")[0][:4] for address in addresses} == {"data", "#exe"}


def test_the_manuals_render_commands(cli, bundled, tmp_path, monkeypatch):
    examples = re.findall(r"^\$ grader (render .*)\n(.*\n)", manual("browser"), re.M)
    monkeypatch.chdir(tmp_path)
    assert len(examples) == 2
    for command, output in examples:
        assert cli(*command.split(), "--course", bundled.root).output == output
