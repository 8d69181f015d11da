"""What a site with a strict content security policy takes from render/."""

import re

import pytest

from grader.render.assets import without_style_attributes
from grader.render.fragments import shown_keys
from grader.render.templates import fill


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        ('<mtd style="a: b">', '<mtd data-style="a: b">'),
        ("<p class=x hidden style='a'>", "<p class=x hidden data-style='a'>"),
        ('<input value="a style=b"> style="c"', '<input value="a style=b"> style="c"'),
        ('<math displaystyle="true">', '<math displaystyle="true">'),
    ],
)
def test_style_attributes_are_renamed(html, expected):
    assert without_style_attributes(html) == expected


def test_a_fragment_has_no_style_attribute(make_course):
    solution = r"$$\begin{aligned} a &= 1 \\ b &= 2 \end{aligned}$$" + "\n\n|a|\n|-:|\n|1|"
    course = make_course({"parts": {"p": {"type": "number", "answer": 1}}, "solution": solution})
    keys = shown_keys(course.root, course.draw("ex", "sample-1").variants[0])
    assert set(re.findall(r"\s((?:data-)?style)=", keys.solution)) == {"data-style"}


def test_the_shared_assets_need_no_paper_and_hold_each_types_own(folder):
    root = folder(
        {"templates/widgets/order.js": "// SCRIPT", "templates/widgets/text.css": "STYLE"}
    )
    assert "// SCRIPT" in fill(root, "site/online.js")
    assert "STYLE" in fill(root, "site/online.css")
