"""Which parts and variants go into a bank, and with what text."""

import html
import re
from xml.etree import ElementTree

import pytest

from tests.platforms.banks.readers import GAP, canvas_options, cloze_gaps, text_of


def test_moodle_finds_no_emoticon_and_no_other_bank(make_course, export, tmp_path):
    parts = {
        "pick": {"type": "choice", "options": ["O(n)", "g(y)"], "answer": "O(n)", "shuffle": False},
        "word": {"type": "text", "answer": "f(n)"},
    }
    course = make_course({"prompt": "Is f(y) or `f(n)` $f(h)$? :-)", "parts": parts})
    (question,) = export(course, "moodle")[1]
    prose = GAP.sub("", question.findtext("questiontext/text"))
    assert re.findall(r"\([hny]\)|:-\)", prose) == ["(h)"]
    assert r"Is f(y) or <code>f(n)</code> \(f(h)\)? :-)" in html.unescape(prose)
    pick, word = ([answer for answer, _, _ in gap[2]] for gap in cloze_gaps(question))
    assert (pick, word) == (["O(n&#41;", "g(y&#41;"], ["f(n)"])
    assert ElementTree.parse(tmp_path / "moodle").findtext(".//category/text").startswith("top/")


def test_a_text_too_long_for_canvas_is_left_out(make_course, export):
    parts = {id: {"type": "number", "answer": "1", "prompt": "word " * 2000} for id in "ab"}
    output, groups = export(make_course({"parts": parts}), "qti")
    assert len(groups) == 1
    assert re.search("ex::b: .*16,000 characters", output)


def test_an_edited_bank_is_not_written_over(make_course, export, cli, tmp_path):
    course = make_course(CHAIN)
    export(course, "moodle")
    export(course, "moodle", count=2)
    (tmp_path / "moodle").write_text("mine")
    done = cli("export", "moodle", "ex", "--course", course.root, "--out", tmp_path / "moodle")
    assert (done.exit_code, (tmp_path / "moodle").read_text()) == (2, "mine")


CHAIN = {
    "params": {"a": {"min": 2, "max": 50, "step": 1}},
    "prompt": "Let $a = {{ a }} < 99$.",
    "parts": {
        "f": {"type": "expression", "prompt": "Write f.", "answer": "a x", "variables": ["x"]},
        "half": {"type": "number", "prompt": "Halve it.", "answer": "a / 2"},
        "next": {
            "type": "number",
            "prompt": "Add 1 to that.",
            "answer": "half + 1",
            "mistakes": [{"answer": "half - 1", "feedback": "Add, $x^{2}$ #1 ~", "credit": 0.25}],
        },
    },
    "solution": "It is {{ next }}.",
}


def test_a_part_comes_with_the_steps_before_it_but_not_their_keys(make_course, export):
    course = make_course(CHAIN)
    output, groups = export(course, "qti")
    for text in (
        text_of(groups[1][0]),
        export(course, "moodle")[1][0].findtext("questiontext/text"),
    ):
        assert re.search(r"\\\(a = \d+ &lt; 99\\\).*Write f.*Halve it.*Add 1 to that", text, re.S)
    assert "Add 1" not in text_of(groups[0][0])
    assert len(groups[1][0].findall(".//{*}setvar")) == 1
    assert re.search("A listed mistake earns nothing.*ex::next", output)


@pytest.mark.parametrize("reveal", ["nothing", "marks", "feedback", "solution"])
def test_reveal_decides_the_feedback_and_the_solution(make_course, export, reveal):
    course = make_course(CHAIN, {"exercises/q.quiz.yaml": {"exercises": ["ex"], "reveal": reveal}})
    question, item = export(course, "moodle", "q")[1][0], export(course, "qti", "q")[1][0][0]
    said = r"Add, \(x^{2}\) #1 &#126;" if reveal in ("feedback", "solution") else ""
    assert cloze_gaps(question)[1][2][-1][1:] == (0.25, said)
    for element in (question, item):
        assert ("It is" in "".join(element.itertext())) == (reveal == "solution")


@pytest.mark.parametrize(
    ("part", "moodle", "qti"),
    [
        ({"type": "number", "answer": "1/3"}, "fractions", "fractions"),
        ({"type": "number", "answer": "1/3 if a == 2 else 1"}, "fractions", "fractions"),
        ({"type": "number", "answer": "pi", "decimals": 15}, "significant", "significant"),
        ({"type": "number", "answer": "1", "points": 0}, "no points", "no points"),
        ({"type": "vector", "answer": "[1] * int(a)"}, "", "same number of entries"),
        ({"type": "interval", "answer": "(0, 1)"}, "intervals", "intervals"),
        ({"type": "text", "answer": "x", "otherwise": "review"}, "instructor", "instructor"),
        ({"type": "text", "answer": "pH", "case_sensitive": True}, "", "letter case"),
        ({"type": "text", "answer": "a~b"}, "spell", ""),
        ({"type": "choices", "options": ["p", "q", "r"], "answer": ["p"]}, "", "wrong tick"),
        ({"type": "order", "answer": ["p", "q", "r"]}, "", "partial credit"),
        ({"type": "order", "answer": ["p", "q", "r"], "partial": False}, "", ""),
        ({"type": "order", "answer": list("pqrst")}, "more than 4", "more than 4"),
    ],
)
def test_what_cannot_be_marked_is_left_out_and_listed(make_course, export, part, moodle, qti):
    parts = {"kept": {"type": "number", "answer": "a"}, "odd": part}
    course = make_course({"params": {"a": {"choice": [1, 2]}}, "parts": parts})
    for format, reason in {"moodle": moodle, "qti": qti}.items():
        output, found = export(course, format)
        inputs = len(found) if format == "qti" else max(len(cloze_gaps(at)) for at in found)
        assert (inputs == 1) == bool(reason)
        assert bool(re.search(f"ex::odd: .*{reason}", output)) == bool(reason)


def test_a_quiz_with_nothing_to_export_writes_nothing(bundled, cli, tmp_path):
    done = cli("export", "qti", "activations-code", "--course", bundled.root, "--out", tmp_path)
    assert (done.exit_code, list(tmp_path.iterdir())) == (2, [])
    assert "cannot run code" in done.output


def test_variants_are_distinct_and_a_pool_is_exported_whole(make_course, export):
    exercise = {
        "params": {"a": {"choice": [1, 2, 3]}},
        "parts": {"x": {"type": "number", "answer": "a"}},
    }
    quiz = {"exercises": [{"pick": 1, "from": ["ex", "twin"], "points": 5}]}
    course = make_course(exercise, {"exercises/twin.yaml": exercise, "exercises/q.quiz.yaml": quiz})
    output, questions = export(course, "moodle", "q", count=10)
    assert sorted(cloze_gaps(at)[0][2][0][0] for at in questions) == sorted(["1", "2", "3"] * 2)
    assert "twin: 3 variants, 5 of its 5 points" in output
    assert "Choose 1 in Moodle" in output


def test_a_bank_shows_the_question_that_was_written(make_course, export):
    options = {"> 1": "&gt; 1", "- 1": "- 1", "1": "1", "2*x*y": "2*x*y", r"\(x_1\)": r"\(x_1\)"}
    prompt = (
        "Pay $4 or $7 for \\(a < b\\).\n\n\\[c\\]\n\n\\begin{align} d &= e \\\\ f \\end{align}\n\n"
        "| p | q |\n|---|---|\n| $P(U|V)$ | 0.3 |"
    )
    part = {"type": "choice", "options": [*options], "answer": "1", "shuffle": False}
    course = make_course({"prompt": prompt, "parts": {"x": part}})
    (question,), ((item,),) = export(course, "moodle")[1], export(course, "qti")[1]
    for text in (question.findtext("questiontext/text"), text_of(item)):
        assert r"Pay $4 or $7 for \(a &lt; b\)." in text
        assert re.search(r"\$\$c\$\$.*\$\$\\begin\{align.*d &amp;= e \\\\ f", text, re.S)
        assert re.search(r"\\\(P\(U\|V\)\\\)</td>\s*<td>0.3", text)
    shown = [html.unescape(text) for text in options.values()]
    assert [html.unescape(text) for text, _, _ in cloze_gaps(question)[0][2]] == shown
    assert [*map(html.unescape, canvas_options(item))] == shown
