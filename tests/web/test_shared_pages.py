"""The paper's templates and scripts on another server, under a strict content security policy."""

import json

import msgspec
from playwright.sync_api import expect

from grader.answers.base import Workspace
from grader.marking.grade import mark_paper
from grader.render.assets import without_style_attributes
from grader.render.fragments import check_report
from grader.render.templates import fill
from grader.render.view import view_paper
from grader.submission.sheet import Answer

POLICY = {"Content-Security-Policy": "default-src 'self'; img-src data:"}
PAGE = """{% extends "paper.html" %}
{% block assets %}<link rel="stylesheet" href="/style">{% endblock %}
{% block closing %}<button data-check>Check</button><p class="score"></p>{% endblock %}
{% block scripts %}<script type="application/json" id="setup">{{ setup | tojson }}</script>
<script type="module" src="/script"></script>{% endblock %}"""
EXERCISE = {"prompt": "|a|\n|-:|\n|1|", "parts": {"p": {"type": "number", "answer": 17}}}


def test_saving_and_checking_at_other_addresses(page, make_course, serve):
    course = make_course(EXERCISE, {"templates/own.html": PAGE})
    root, paper = course.root, course.draw("ex", "sample-1")
    view, held, asked = view_paper(course, paper), {"ex/p": ""}, []
    endpoints = {name: f"/my/{name}" for name in ("save", "read", "check")}
    setup = {"endpoints": endpoints, "headers": {"X-Token": "t"}, "draft": [], "reports": {}}
    html = fill(root, "own.html", paper=view, code={}, setup={**setup, "texts": held})
    files = {
        "": ("text/html", without_style_attributes(html)),
        "style": ("text/css", fill(root, "style.css") + fill(root, "site/online.css")),
        "script": ("text/javascript", fill(root, "site/online.js")),
    }

    def reply(route):
        name = route.request.url.rpartition("/")[2]
        if name in files:
            return route.fulfill(content_type=files[name][0], body=files[name][1], headers=POLICY)
        asked.append((name, route.request.headers.get("x-token")))
        if name == "save":
            held.update({c["name"]: c["text"] for c in route.request.post_data_json["changes"]})
            return route.fulfill(body=json.dumps({"texts": held, "conflicts": []}))
        if name == "check" and asked.count(("check", "t")) == 2:
            answers = {("ex", "p"): Answer(held["ex/p"])}
            result = mark_paper(course, paper, answers, Workspace({}, False, ()))
            report = check_report(root, view.exercises[0], result)
            return route.fulfill(body=msgspec.json.encode(report, enc_hook=str))
        return route.fulfill(status=202 if name == "check" else 200, body="{}")

    page.route("**/*", reply)
    page.goto(serve())
    page.get_by_role("textbox").press_sequentially("17\n")
    expect(page.locator(".score")).to_have_text("1 of 1 point")
    expect(page.locator(".prose td")).to_have_css("text-align", "right")
