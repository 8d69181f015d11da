"""A course's own templates."""

from grader.render.templates import fill


def test_a_course_overrides_a_template_by_name(cli, make_course, tmp_path):
    exercise = {"title": "Own", "parts": {"p": {"type": "number", "answer": "1"}}}
    command = ("render", "ex", "--student", "s", "--out", tmp_path / "out", "--format", "md")
    cli(
        *command,
        "--course",
        make_course(exercise, {"templates/quiz.md.j2": "{{ paper.title }}!"}).root,
    )
    assert (tmp_path / "out" / "quiz.md").read_text() == "Own!"
    broken = make_course(exercise, {"templates/quiz.md.j2": "\n{{ paper.nothing }}"})
    assert "quiz.md.j2:2" in cli(*command, "--course", broken.root).output
    for fault in ("{{ 1 / 0 }}", "{% if %}"):
        broken = make_course(exercise, {"templates/quiz.md.j2": f"\n\n{fault}"})
        assert "templates/quiz.md.j2:3" in cli(*command, "--course", broken.root).output


def test_a_courses_template_can_extend_the_bundled_one(folder):
    own = '{% extends "bundled/base.html" %}{% block content %}Ours{% endblock %}'
    page = fill(folder({"templates/base.html": own}), "base.html")
    assert page.startswith("<!doctype html>") and "Ours" in page
