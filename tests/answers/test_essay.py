import pytest

import grader

RUBRIC = {"a": {"points": 2, "text": "One thing"}, "b": {"points": 0.5, "text": "Another"}}


def graded(folder, text, **options):
    exercise = {"parts": {"p": {"type": "essay", **options}}}
    sheet = f"quiz: e\nstudent: s\nanswers:\n  e:\n    p: {text}\n"
    root = folder({"exercises/e.yaml": exercise, "work/answers.yaml": sheet})
    return grader.grade(grader.load_course(root), root / "work").parts[0]


@pytest.mark.parametrize(
    ("options", "points"),
    [({}, 1), ({"rubric": RUBRIC}, 2.5), ({"rubric": RUBRIC, "points": 1}, 1), ({"points": 0}, 0)],
)
def test_points(folder, options, points):
    assert graded(folder, "Words.", **options).max_score == points


@pytest.mark.parametrize(
    ("text", "status", "typed"),
    [
        ("", "blank", ""),
        ("The model.", "review", "The model."),
        ("Note: point #1 moves", "review", "Note: point #1 moves"),
        ("x # y is XOR  # of bits", "review", "x # y is XOR  # of bits"),
        ("# weights grows", "review", "# weights grows"),
        ("3 # a\n      b # c\n      d: e # f\n    # Next", "review", "3 # a\nb # c\nd: e # f"),
        ("\n      - a, b # c\n      - d: e", "review", "- a, b # c\n- d: e"),
        ("'In quotes' # a comment", "review", "In quotes"),
        ("|\n      # Proof\n      p: so #2", "review", "# Proof\np: so #2"),
        ("|\n      First: $x$\n\n      - a\n        b", "review", "First: $x$\n\n- a\n  b"),
    ],
)
def test_a_person_gets_the_whole_answer(folder, text, status, typed):
    mark = graded(folder, text, model="The model.")
    assert (mark.status, mark.typed.strip(), mark.key) == (status, typed, "")
