"""A quiz as a notebook: writing it, handing it in, and running it in a kernel."""

import copy
import io
import json
import re
import sys
from types import SimpleNamespace

import nbformat
import pytest
from click import unstyle
from nbclient import NotebookClient

import grader
from grader.notebook import check
from grader.render.handout import handout_files

EXERCISE = """
    figures: [{alt: A line, curves: {sine: sin}, x: {min: 0, max: 1}}]
    parts:
      value: {type: number, prompt: 'What is $3 \\times 4111$?', answer: 3 * 4111}
      slope: {type: expression, answer: 2*x*y, variables: [x, y]}
      squares:
        type: table
        rows: {two: {n: 2}, three: {n: 3}}
        columns: {square: {type: number, answer: n * n}}
      total:
        type: code
        function: total
        data: [numbers]
        cases: [[1], [2]]
        starter: "def total(k):\\n    result = 0\\n    return result\\n"
"""
FILES = {
    "exercises/numbers/a.csv": "1,2,3\n",
    "reference/sums.py": """
        def total(k):
            return k * sum(map(int, open("numbers/a.csv").read().split(",")))
    """,
}
PARTS = ("value", "slope", "squares", "total")


@pytest.fixture
def course(make_course):
    return make_course(EXERCISE, FILES)


def notebook(course, keys=True, quiz="ex"):
    files = handout_files(course, course.draw(quiz, "sample"), "ipynb", keys)
    return nbformat.reads(files["quiz.ipynb"].decode(), 4)


def at(cells, words):
    return next(number for number, cell in enumerate(cells) if words in cell.source)


def statuses(course, path):
    return {mark.part: mark.status for mark in grader.grade(course, path).parts}


@pytest.mark.parametrize("quiz", ["activations", "end-of-unit", "layers-code"])
def test_bundled_quizzes_are_valid_and_mark_as_blank_or_right(bundled, folder, quiz):
    for keys, status in ((False, "blank"), (True, "correct")):
        written = notebook(bundled, keys, quiz)
        nbformat.validate(written)
        assert "image/svg" not in json.dumps(written)
        result = grader.grade(bundled, folder({"hw.ipynb": json.dumps(written)}) / "hw.ipynb")
        assert {mark.status for mark in result.parts} == {status}


def test_only_a_key_holds_keys_and_it_stays_apart(course, cli, tmp_path):
    def render(out, *more):
        options = ["--course", course.root, "--student", "sample", "--format", "ipynb"]
        return cli("render", "ex", *options, "--out", tmp_path / out, *more)

    assert render("own").exit_code == render("key", "--key").exit_code == 0
    handout, key = ((tmp_path / out / "quiz.ipynb").read_text() for out in ("own", "key"))
    for secret in ("12333", "ANSWER KEY", "split("):
        assert secret in key and secret not in handout
    assert "data:image/png" in handout
    assert (tmp_path / "own/numbers/a.csv").read_text() == "1,2,3\n"
    assert set(statuses(course, tmp_path / "own").values()) == {"blank"}
    assert cli("validate", tmp_path / "own", "--course", course.root).exit_code == 0
    for name, text in (("copied-handout", handout), ("copied-key", key)):
        (tmp_path / name).mkdir()
        (tmp_path / name / "renamed.ipynb").write_text(text)
    assert "This is a handout" in render("copied-handout", "--key").output
    assert "This is an answer key" in render("copied-key").output


def edit(words, old, new):
    def change(cells, blank):
        cell = cells[at(cells, words)]
        cell.source = cell.source.replace(old, new) if old else new

    return change


def copied(words, old="", new=""):
    def change(cells, blank):
        cells.append(copy.deepcopy(cells[at(cells, words)]))
        cells[-1].source = cells[-1].source.replace(old, new)

    return change


def added(words, kind, text):
    cell = nbformat.from_dict({"cell_type": kind, "source": text})
    return lambda cells, blank: cells.insert(at(cells, words) + 1, cell)


def bare(cells, blank):
    for cell in cells:
        cell.metadata = {}


def merged(cells, blank):
    first = at(cells, "`ex/value`")
    cells[first].source += "\n\n" + cells.pop(at(cells, "`ex/slope`")).source


EMPTIED = edit("`ex/value`", "12333", "")
CHANGES = {
    "reversed": ([bare, lambda cells, blank: cells.reverse()], {}),
    "doubled": ([lambda cells, blank: cells.extend(cells[:])], {}),
    "blank copies last": ([lambda cells, blank: cells.extend(blank)], {}),
    "merged": ([bare, merged], {}),
    "typed over": ([edit("`ex/value`", "", "12333")], {}),
    "typed over, no metadata": ([bare, edit("`ex/value`", "", "12333")], {"value": "review"}),
    "below the box": ([edit("`ex/value`", "12333\n```", "\n```\n12333")], {}),
    "in and below": ([edit("`ex/value`", "3\n```", "3\n```\nno, 7")], {"value": "review"}),
    "after the invitation": ([edit("`ex/value`", "12333", "Type your answer here12333")], {}),
    "wrong": ([edit("`ex/value`", "12333", "7")], {"value": "incorrect"}),
    "quotes": ([edit("`ex/value`", "12333", "'''\"\"\"\\")], {"value": "invalid"}),
    "blank": ([EMPTIED], {"value": "blank"}),
    "new cell": ([EMPTIED, added("`ex/value`", "markdown", "12333")], {"value": "review"}),
    "in the question": ([EMPTIED, edit("4111", "?", "? 12333")], {"value": "review"}),
    "scratch work": ([added("`ex/value`", "code", "3 * 4111")], {}),
    "rival": ([copied("`ex/value`", "12333", "7")], {"value": "review"}),
    "rival row": ([copied("`ex/squares`", "9", "8")], {"squares": "review"}),
    "half a table": ([edit("`ex/squares`", "9", "")], {"squares": "partial"}),
    "rival code": ([copied("def total", "k * ", "")], {"total": "review"}),
    "import moved down": (
        [
            edit("def total", "def total", "@cache\ndef total"),
            added("def total", "code", "from functools import cache"),
        ],
        {},
    ),
}


@pytest.mark.parametrize("name", CHANGES)
def test_what_students_do_to_cells(course, folder, name):
    changes, expected = CHANGES[name]
    work = notebook(course)
    for change in changes:
        change(work.cells, notebook(course, keys=False).cells)
    marks = statuses(course, folder({"Copy of quiz (1).ipynb": json.dumps(work)}))
    assert marks == dict.fromkeys(PARTS, "correct") | expected


def test_beside_a_sheet(course, folder):
    handout = handout_files(course, course.draw("ex", "sample"), "md", False)
    work = folder({**handout, "quiz.ipynb": json.dumps(notebook(course))})
    assert set(statuses(course, work).values()) == {"correct"}
    sheet = work / "answers.yaml"
    sheet.write_text(sheet.read_text().replace("value:", "value: 7"))
    assert statuses(course, work)["value"] == "review"


def test_two_files_with_one_function_name(make_course, folder):
    part = {"type": "code", "function": "f", "cases": [[3]]}
    parts = {
        "a": {**part, "file": "a.py", "answer": "lambda x: x", "model": "def f(x): return x"},
        "b": {**part, "file": "b.py", "answer": "lambda x: -x", "model": "def f(x): return -x"},
    }
    course = make_course({"parts": parts})
    work = folder({"quiz.ipynb": json.dumps(notebook(course))})
    assert statuses(course, work) == {"a": "correct", "b": "correct"}


@pytest.mark.parametrize(("cell", "shown"), [("scale = 1 / 0", True), ("other = 1 / 0", False)])
def test_feedback_names_only_the_failed_cells_that_matter(course, folder, cell, shown):
    work = notebook(course)
    edit("def total", "k * ", "scale * ")(work.cells, [])
    added("def total", "code", cell)(work.cells, [])
    mark = grader.grade(course, folder({"quiz.ipynb": json.dumps(work)})).parts[-1]
    assert ("While the notebook was loading" in mark.feedback) == shown


def test_a_class_with_no_code(make_course, folder, cli, tmp_path):
    course = make_course("parts: {p: {type: number, answer: 7}}")
    handed = folder({"sample/quiz.ipynb": json.dumps(notebook(course))})
    cli("grade-class", handed, "--quiz", "ex", "--course", course.root, "--out", tmp_path / "out")
    result = tmp_path / "out/results/sample.json"
    assert json.loads(result.read_text())["score"] == 1


@pytest.mark.parametrize(
    ("where", "prelude", "expected"),
    [
        ("course", "", r"✓ value +correct.*✓ total +correct.*Score: 4 / 4"),
        ("away", "", r"value +read as 12333.*Nothing was marked"),
        ("away", "import sys; sys.modules['grader'] = None", "not installed here.*are safe"),
    ],
)
def test_run_all_in_a_kernel(course, tmp_path, where, prelude, expected):
    home = course.root if where == "course" else tmp_path
    work = notebook(course)
    work.cells.insert(0, nbformat.v4.new_code_cell(prelude))
    nbformat.write(work, home / "mine.ipynb")
    NotebookClient(work, timeout=120, resources={"metadata": {"path": home}}).execute()
    printed = unstyle("".join(output.text for output in work.cells[-1].outputs))
    assert re.search(expected, printed, re.S)


@pytest.mark.parametrize("answers", [True, False])
def test_checking_with_a_stand_in_for_colab(course, monkeypatch, capsys, tmp_path, answers):
    reply = {"ipynb": notebook(course)} if answers else None
    message = SimpleNamespace(blocking_request=lambda *_, **__: reply)
    monkeypatch.setitem(sys.modules, "google.colab", SimpleNamespace())
    monkeypatch.setitem(sys.modules, "google.colab._message", message)
    monkeypatch.chdir(tmp_path)
    check()
    assert ("read as 12333" if answers else "upload it") in capsys.readouterr().out


def test_checking_into_a_code_page(course, monkeypatch, tmp_path):
    nbformat.write(notebook(course), tmp_path / "quiz.ipynb")
    monkeypatch.setattr(sys, "stdout", piped := io.TextIOWrapper(io.BytesIO(), "cp1252"))
    check(tmp_path / "quiz.ipynb", course.root)
    assert b"Score: 4 / 4" in piped.buffer.getvalue()
