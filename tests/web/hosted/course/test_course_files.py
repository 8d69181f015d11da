"""A course's own templates and data files, on the hosted pages."""

import io
import re
from zipfile import ZipFile

import pytest

from grader.render.templates import bundled
from tests.web.hosted.calls import run_jobs
from tests.web.hosted.databases import sqlite_only
from tests.web.hosted.paging import Tab, started

PART = {"type": "code", "file": "work.py", "function": "scale", "cases": [[1], [2]]}
DATA = {
    "exercises/scale.yaml": {
        "params": {"k": {"min": 100, "max": 999}},
        "prompt": "Multiply by {{ k }}.",
        "parts": {"scale": PART | {"answer": "lambda x: k * x", "data": ["sets"]}},
    },
    "exercises/sets/train.csv": "1,2\n",
}


@sqlite_only
def test_published_templates_replace_the_bundled_ones(host):
    own = {
        "templates/style.css": '{% include "bundled/style.css" %}h1 { color: teal; }',
        "templates/widgets/number.html": '{% include "bundled/widgets/number.html" %}In full.',
    }
    hosted = host(own)
    hosted.edit("templates/style.css", "teal", "plum")
    tab = started(hosted)
    assert "In full." in tab.page.text
    style = tab.client.get(re.search(r'/static/style.css[^"]*', tab.page.text)[0])
    assert style.text.endswith("teal; }") and "immutable" in style.headers["Cache-Control"]


@pytest.mark.parametrize(
    "paper",
    [
        '{% extends "bundled/paper.html" %}{% block content %}No notes.{{ super() }}{% endblock %}',
        (bundled("templates") / "paper.html")
        .read_text()
        .replace("<noscript>", "No notes.<noscript>"),
    ],
    ids=["extended", "copied"],
)
@sqlite_only
def test_a_replaced_paper_keeps_the_frame_of_the_class(host, paper):
    tab = started(host({"templates/paper.html": paper}, practice=True))
    for page in (tab.page.text, tab.client.get("/quiz/week/practice/1").text):
        assert all(text in page for text in ("No notes.", "Sign out", "csrf-token", "data-check"))
        assert "<style" not in page


@sqlite_only
def test_a_base_without_room_for_the_assets_gives_way(host, caplog):
    base = "<head></head>{% block content %}{% endblock %}{% block scripts %}{% endblock %}"
    assert "/static/style.css" in started(host({"templates/base.html": base})).page.text
    assert "templates/base.html" in caplog.text


@pytest.mark.parametrize("name", ["style.css", "widgets/number.html", "site/fragments/marks.html"])
@sqlite_only
def test_a_broken_template_does_not_stop_a_quiz(host, name, caplog):
    tab = started(host({f"templates/{name}": "{{ missing.value }}"}))
    assert tab.check("7").json["standing"]["score"] == "2 of 4"
    assert f"templates/{name}" in caplog.text


@sqlite_only
def test_data_can_be_downloaded_once_the_quiz_is_started(host):
    hosted = host(DATA, exercises=["scale"], practice=True)
    assert hosted.client("s1").get("/quiz/week/data/scale").status_code == 409
    tab = started(hosted)
    for page in (tab.page, tab.client.get("/quiz/week/practice/1")):
        reply = tab.client.get(re.search(r'href="([^"]*)" download', page.text)[1])
        archive = ZipFile(io.BytesIO(reply.data))
        assert {n: archive.read(n) for n in archive.namelist()} == {"sets/train.csv": b"1,2\n"}


def test_practice_code_is_run_by_a_worker(host):
    hosted = host(DATA, exercises=["scale"], practice=True)
    tab, queue = Tab(hosted.client("s1"), "/quiz/week/practice/1"), hosted.classroom.queue
    k = re.search(r"Multiply by (\d+)", tab.page.text)[1]
    for factor, score in ((k, 1), ("2", 0)):
        texts = dict.fromkeys(tab.setup["texts"], f"def scale(x):\n    return {factor} * x\n")
        for _ in range(2):
            assert tab.ask("check", exercise="scale", texts=texts).status_code == 202
        assert queue.huey.pending_count() == 1
        run_jobs(queue)
        report = tab.ask("check", exercise="scale", texts=texts).json
        assert float(re.search(r'data-score="(.*?)"', report["score"])[1]) == score


@sqlite_only
def test_practice_does_not_show_model_code_that_differs_only_in_its_numbers(host):
    hosted = host(DATA, exercises=["scale"], practice=True)
    tab = Tab(hosted.client("s1"), "/quiz/week/practice/1")
    reply = tab.ask("keys", exercise="scale")
    assert reply.status_code == 200 and "k * x" not in reply.text
