"""Images in a bank, and what independent readers make of the files."""

import base64
import re
import zipfile
from fractions import Fraction

import pytest


@pytest.fixture
def illustrated(make_course):
    figure = {"image": "a dot.svg", "alt": 'A "dot"'}
    drawing = '<svg xmlns="http://www.w3.org/2000/svg"><text>{{ a }}</text></svg>'
    choice = {"type": "choice", "options": ["yes", "no"], "answer": "yes"}
    parts = {"half": {"type": "number", "answer": "a / 2"}, "pick": choice}
    params = {"a": {"min": 2, "max": 50, "step": 1}}
    exercise = {"params": params, "figures": [figure], "parts": parts}
    return make_course(exercise, {"exercises/a dot.svg": drawing})


def test_an_independent_reader_finds_the_moodle_gaps(illustrated, export, tmp_path):
    from moodle_xml_parser.parser import parse_file

    questions = export(illustrated, "moodle")[1]
    read = parse_file(str(tmp_path / "moodle"))["cloze"]
    assert len(read) == 3
    for theirs, question in zip(read, questions, strict=True):
        assert [gap.sub_type for gap in theirs.gaps] == ["SHORTANSWER", "MULTICHOICE"]
        assert {at.answer: at.score for at in theirs.gaps[1].options} == {"yes": 100, "no": 0}
        file = question.find("questiontext/file")
        assert f'src="@@PLUGINFILE@@/{file.get("name")}"' in theirs.text_pre_parse
        a = 2 * Fraction(theirs.gaps[0].options[0].answer)
        assert f">{a}<".encode() in base64.b64decode(file.text)


def test_an_independent_reader_finds_the_qti_package_whole(illustrated, export, tmp_path):
    from qti_package_maker.common.package_integrity import check_package

    groups = export(illustrated, "qti")[1]
    assert [len(group) for group in groups] == [3, 3]
    assert check_package(str(tmp_path / "qti")) == []
    with zipfile.ZipFile(tmp_path / "qti") as whole, zipfile.ZipFile(tmp_path / "cut", "w") as cut:
        for name in whole.namelist()[:-1]:
            cut.writestr(name, whole.read(name))
    assert check_package(str(tmp_path / "cut"))


def test_images_within_texts_become_files(make_course, export, tmp_path):
    from qti_package_maker.common.package_integrity import check_package

    pick = {"type": "choice", "options": ["![](option.svg)", "none"], "answer": "none"}
    parts = {"n": {"type": "number", "answer": "1"}, "pick": pick}
    exercise = {"prompt": "![](prompt.svg)", "parts": parts, "solution": "![](solution.svg)"}
    quiz = {"exercises": ["ex"], "intro": "![](intro.svg)", "reveal": "solution"}
    svg = '<svg xmlns="http://www.w3.org/2000/svg"><text>{}</text><!--' + "x" * 20_000 + "--></svg>"
    names = ("intro", "prompt", "option", "solution")
    files = {f"exercises/{name}.svg": svg.format(name) for name in names}
    course = make_course(exercise, files | {"exercises/q.quiz.yaml": quiz})
    output, (question,) = export(course, "moodle", "q", count=1)
    assert re.search("ex::pick: .*image", output)
    for field, count in {"questiontext": 2, "generalfeedback": 1}.items():
        used = re.findall(r'src="@@PLUGINFILE@@/(.*?)"', question.findtext(f"{field}/text"))
        assert used == [file.get("name") for file in question.findall(f"{field}/file")]
        assert len(used) == count
    assert len(export(course, "qti", "q")[1]) == 2
    assert check_package(str(tmp_path / "qti")) == []
    assert sum(".svg" in name for name in zipfile.ZipFile(tmp_path / "qti").namelist()) == 4
