"""Menus, ticks and words in a bank."""

import re
from itertools import combinations

import pytest

from tests.platforms.banks.readers import canvas_options, cloze_gaps, text_of


def test_options_survive_the_gap_syntax(make_course, export):
    shown = {
        r"$\frac{1}{2}$": r"\(\frac{1}{2}\)",
        r"$\{x\}$": r"\(\{x\}\)",
        "= a < b & c": "= a &lt; b &amp; c",
        "%5% `#1`": "%5% <code>#1</code>",
        "{1:NM:=2}": "&#123;1:NM:=2}",
    }
    part = {"type": "choice", "options": [*shown], "answer": r"$\{x\}$", "shuffle": False}
    course = make_course({"prompt": "{1:NM:=2}", "parts": {"x": part}})
    ((_, kind, alternatives),) = cloze_gaps(export(course, "moodle")[1][0])
    expected = {text: text == r"\(\{x\}\)" for text in shown.values()}
    assert (kind, {text: credit for text, credit, _ in alternatives}) == ("MULTICHOICE_V", expected)
    assert canvas_options(export(course, "qti")[1][0][0]) == expected


@pytest.mark.parametrize("right", ["p", "pq", "pqr"])
def test_every_set_of_ticks_earns_what_we_give(make_course, export, mark, right):
    options = {name: name * 2 for name in "pqrs"}
    part = {"type": "choices", "options": options, "answer": [*right], "shuffle": False}
    course = make_course({"parts": {"x": part}})
    ((_, _, alternatives),) = cloze_gaps(export(course, "moodle")[1][0])
    credits = [min(credit, 1 / len(right)) for _, credit, _ in alternatives]
    for ticked in (at for size in range(1, 5) for at in combinations(range(4), size)):
        ours = mark(course, {"x": ", ".join("abcd"[at] for at in ticked)})["x"].score
        assert max(sum(credits[at] for at in ticked), 0) == pytest.approx(ours, abs=1e-4)
    if len(right) == 2:
        expected = {"pp": True, "qq": True, "rr": False, "ss": False}
        assert canvas_options(export(course, "qti")[1][0][0]) == expected


def test_orders_matches_and_words_earn_what_we_give(make_course, export, mark):
    parts = {
        "order": {"type": "order", "answer": ["one", "two", "three"]},
        "match": {"type": "match", "pairs": {"cat": "meow", "dog": "woof"}, "extra": ["moo"]},
        "word": {"type": "text", "answer": ["non-linear", "a*"]},
    }
    course = make_course({"parts": parts})
    question = export(course, "moodle", count=1)[1][0]
    order, cat, dog, word = (gap[2] for gap in cloze_gaps(question))
    assert re.search(r"\(a\)</strong> (one|two|three)", question.findtext("questiontext/text"))
    assert len(order) == 6
    for typed, credit, _ in order:
        ours = mark(course, {"order": typed}, student="variant-1")["order"].score
        assert credit == pytest.approx(ours, abs=1e-4)
    assert [text for gap in (cat, dog) for text, credit, _ in gap if credit] == ["meow", "woof"]
    assert [text for text, _, _ in word] == ["non-linear", "non linear", "nonlinear", r"a\*"]
    groups = export(course, "qti", count=1)[1]
    assert "dog" in text_of(groups[1][0])
    assert canvas_options(groups[1][0]) == {"meow": False, "woof": True, "moo": False}
