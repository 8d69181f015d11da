"""The work is found by what files hold, in the same way by every front end."""

from hashlib import sha256
from itertools import count

import pytest

import grader
from grader.core.seals import sealed
from grader.submission import listing
from grader.submission.contents import read_contents
from grader.submission.stores import open_store
from tests.formats import notebook_of, zipped

EXERCISE = """
    parts:
      sum: {type: number, answer: 2 + 3}
      twice:
        type: code
        file: work.py
        function: twice
        cases: [[2], [5]]
        starter: |
          def helper(x):
              raise NotImplementedError
          def twice(x):
              return helper(x)
"""
BLANK = "quiz: ex\nstudent: sample\nanswers:\n  ex:\n    sum:\n"
FILLED = BLANK.replace("sum:", "sum: 5")
STARTER = "def helper(x):\n    raise NotImplementedError\ndef twice(x):\n    return helper(x)\n"
DONE = STARTER.replace("raise NotImplementedError", "return 2 * x")
OTHER = DONE.replace("2 * x", "x + x")
HANDOUT = {"answers.yaml": BLANK, "work.py": STARTER}
WORK = {"answers.yaml": FILLED, "work.py": DONE}
LITTER = {
    "quiz.html": "<p>answers:",
    "quiz (1).pdf": sealed(b"%PDF"),
    "quiz.md": sealed(b"# Quiz\n").replace(b"\n", b"\r\n"),
    "reports/marks.xml": "<testsuites/>",
    "ex-1.svg": "<svg/>",
    f"image-{sha256(b'PNG').hexdigest()[:12]}.png": "PNG",
    "form.json": "{}",
    "README.md": sealed(FILLED.encode()),
    "LICENSE": "MIT",
    "environment.yml": "name: maths",
    "marks.json": '{"quiz": "ex", "student": "sample", "max_score": 2}',
    ".git/HEAD": "main",
    "earlier/1-answers.yaml": FILLED.replace("5", "6"),
    "earlier/1-work.py": OTHER,
    "tests/test_work.py": OTHER,
    "py311/pyvenv.cfg": "home = /",
    "py311/lib/work.py": OTHER,
}


@pytest.fixture
def course(make_course):
    return make_course(EXERCISE, {"reference/a.py": "def twice(x): return 2 * x"})


def contents(path):
    return read_contents(open_store(path.parent), [(f"{path.name}/", "")], "sample", True)


def statuses(course, work):
    return " ".join(mark.status for mark in grader.grade(course, work, trust_code=True).parts)


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        (HANDOUT | LITTER, "blank blank"),
        (WORK | LITTER, "correct correct"),
        (HANDOUT | {"answers - Copy.yaml": FILLED}, "correct blank"),
        (HANDOUT | {"mine/final.txt": FILLED.encode("utf-16")}, "correct blank"),
        (HANDOUT | {"work.zip": zipped({"a/" + n: t for n, t in WORK.items()})}, "correct correct"),
        (HANDOUT | {"work.py.txt": DONE}, "blank correct"),
        (HANDOUT | {"code/work.py": DONE}, "blank correct"),
        (HANDOUT | {"mine.txt": (DONE + "# é").encode("cp1252")}, "blank correct"),
        (HANDOUT | {"work.py": notebook_of(DONE)}, "blank correct"),
        (
            HANDOUT | {"a.ipynb.json": notebook_of(DONE), "b.ipynb": notebook_of("x = (")},
            "blank correct",
        ),
        (
            HANDOUT
            | {"a/b.py": "from c import twice", "a/work.py": "from b import twice", "a/c.py": DONE},
            "blank correct",
        ),
        (HANDOUT | {"work.py": STARTER + "def unused(): return 1\nprint(1)"}, "blank blank"),
        (
            WORK | {"copy/answers.yaml": FILLED + "# done", "copy/work.py": DONE + "# done"},
            "correct correct",
        ),
        (WORK | {"next/answers.yaml": FILLED.replace("ex", "next")}, "correct correct"),
        (WORK | {"plots.py": OTHER + "def plot(): return 1"}, "correct correct"),
        (WORK | {"scan.pdf": "%PDF", "broken.zip": "PK"}, "correct correct"),
        (WORK | {"answers (1).yaml": FILLED.replace("5", "6")}, "review correct"),
        (WORK | {"old/work.py": OTHER}, "correct review"),
        (WORK | {"mine.py": OTHER}, "correct review"),
        (HANDOUT | {"a.ipynb": notebook_of(DONE), "b.ipynb": notebook_of(OTHER)}, "blank review"),
        (HANDOUT | {"scans/page-1.jpg": b"\xff\xd8"}, "review review"),
        (HANDOUT | {"answers.yaml": FILLED, "code.docx": b"PK\3\4"}, "correct review"),
        (HANDOUT | {"reports/answers.yaml": FILLED}, "correct blank"),
        (HANDOUT | {"reports/week-1.pdf": "%PDF"}, "review review"),
        (HANDOUT | {"quiz.pdf": sealed(b"%PDF") + b"ink"}, "review review"),
        (HANDOUT | {"quiz.md": sealed(b"sum?").replace(b"?", b"? 5")}, "review review"),
        (HANDOUT | {"mine.yaml": "ex:\n  sum: 5"}, "review review"),
        (HANDOUT | {"answers.yaml": FILLED, "quiz.pdf": "%PDF", "a.yml": "a: b"}, "correct blank"),
    ],
    ids=count(),
)
def test_work_is_found_by_content(course, folder, files, expected):
    path = folder(files)
    assert statuses(course, path) == expected
    assert statuses(course, folder({"all.zip": zipped(files)}) / "all.zip") == expected
    assert statuses(course, contents(path).submission("ex")) == expected


@pytest.mark.parametrize(
    ("more", "names"),
    [
        ({"a.yaml": FILLED, "b/c.yaml": FILLED.replace("5", "6")}, "a.yaml and b/c.yaml are"),
        ({"scan.pdf": "%PDF"}, "may be in scan.pdf,"),
    ],
)
def test_a_review_names_the_files_but_not_the_blank_sheet(course, folder, cli, more, names):
    path = folder(HANDOUT | more)
    feedback = grader.grade(course, path).parts[0].feedback
    assert names in feedback
    assert "answers.yaml" not in feedback
    checked = cli("validate", path, "--course", course.root)
    assert (checked.exit_code, names in " ".join(checked.stdout.split())) == (1, True)


def test_a_sheet_named_after_its_student_is_only_that_file(course, folder):
    path = folder({"sample.yaml": BLANK, "other.yaml": FILLED, "work.py": DONE, "a.pdf": "%PDF"})
    assert statuses(course, path / "sample.yaml") == "blank blank"


def test_the_blank_sheet_stands_for_its_folder(course, folder):
    path = folder(HANDOUT | {"answers (1).yaml": FILLED, "code/work.py": DONE})
    assert statuses(course, path / "answers.yaml") == "correct correct"


@pytest.mark.parametrize(
    ("files", "digest"),
    [
        (WORK | {"tests/test_work.py": OTHER}, "s-a0db71cf6c9b74a8"),
        (HANDOUT | {"scan.pdf": "%PDF"}, "s-2999ad6c826c9ee0"),
        (HANDOUT | {"answers (1).yaml": FILLED}, "s-dd191e3ba98e4abc"),
        ({"scans/page.pdf": "%PDF"}, "s-e698dcf701735bea"),
    ],
)
def test_digests_are_those_that_stored_overrides_name(folder, files, digest):
    assert contents(folder(files)).digest == digest


def test_the_version_follows_work_that_the_digest_does_not_cover(folder):
    first, second = (contents(folder(HANDOUT | {"code/work.py": text})) for text in (DONE, OTHER))
    assert first.version != second.version


@pytest.mark.parametrize("format", ["md", "pdf"])
def test_questions_count_as_work_once_they_are_written_on(course, cli, tmp_path, format):
    out = tmp_path / "handout"
    cli("render", "ex", "--course", course.root, "--student", "a", "--out", out, "--format", format)
    assert statuses(course, out) == "blank blank"
    with (out / f"quiz.{format}").open("ab") as questions:
        questions.write(b"5")
    assert statuses(course, out) == "review review"


def test_a_notebook_may_hold_the_answers_of_a_quiz_without_code(make_course, folder):
    course = make_course("parts: {sum: {type: number, answer: 5}}")
    path = folder({"answers.yaml": BLANK, "mine.ipynb": notebook_of("2 + 3")})
    assert statuses(course, path) == "review"
    assert read_contents(open_store(path), [("", "")], "sample", False).found.aside


def test_a_zip_is_listed_as_its_folder_is(folder):
    files = dict.fromkeys(["a.b", "a/b/c", "a/b0", "a/b.c", "a0/d", "a b/e", "f"], "text")
    path = folder({"all.zip": zipped(files | {"./": "", "a/": "", "a/b/": ""})}) / "all.zip"
    archive, plain = open_store(path), open_store(folder(files))
    for inner in ("", "a/", "a/b/", "a0/", "a b/"):
        assert archive.list(inner) == plain.list(inner)


def test_a_zip_of_very_many_entries_is_not_opened(course, folder, monkeypatch):
    monkeypatch.setattr(listing, "MAX_ZIP_ENTRIES", 2)
    assert statuses(course, folder({"work.zip": zipped(WORK)})) == "correct correct"
    with pytest.raises(grader.SubmissionError, match="has over 2 entries"):
        grader.grade(course, folder({"work.zip": zipped(WORK | {".git/HEAD": ""})}))


def test_long_copies_are_searched_only_so_far_but_a_rival_is_seen(course, folder):
    copies = {f"work ({n}).py": OTHER + "#" * 190_000 + str(n) for n in range(1, 5)}
    files = WORK | copies | {"work (4).py": DONE.replace("2 * x", "x * 2") + "#" * 190_000}
    mark = grader.grade(course, folder(files)).parts[1]
    assert mark.feedback.startswith("work.py and work (1).py have different versions")


def test_sheets_past_the_limit_are_unread(course, folder):
    sheets = {f"answers ({n}).yaml": f"{BLANK}#{str(n) * 900_000}" for n in range(1, 7)}
    assert "may be in answers (6).yaml," in grader.grade(course, folder(sheets)).parts[0].feedback
