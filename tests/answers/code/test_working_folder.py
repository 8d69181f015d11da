"""Course code finds its data files, and other threads are not misled meanwhile."""

import threading
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager
from pathlib import Path

import pytest

import grader
from grader.answers.code.reference import beside
from grader.core import working_folder
from grader.sandbox.library import DataFile


@contextmanager
def reading_data_in(folder):
    """Meanwhile another thread is inside a reference that has `data`."""
    inside, done = threading.Event(), threading.Event()

    def work():
        with beside([DataFile("a.txt", str(folder / "a.txt"), 0)]):
            inside.set()
            done.wait(10)
            return Path.cwd()

    with ThreadPoolExecutor(1) as pool:
        theirs = pool.submit(work)
        inside.wait(10)
        yield
        done.set()
    assert theirs.result() == folder.resolve()


def test_other_threads_keep_their_working_folder(tmp_path):
    with ThreadPoolExecutor(1) as probe:
        if not probe.submit(working_folder.detach).result():
            pytest.skip("This system has one working folder for a process.")
    home = Path.cwd()
    with reading_data_in(tmp_path):
        assert Path.cwd() == home


SEVEN = "def seven(): return int(open('seven.txt').read())"
NUMBER = {"type": "number", "answer": "seven()"}
PLAIN = NUMBER | {"answer": 7}
CODE = {"type": "code", "function": "seven", "cases": [[]]}


@pytest.mark.parametrize(
    ("part", "relative"),
    [(NUMBER, ""), (CODE, ""), (PLAIN, "course"), (PLAIN, "work")],
)
def test_relative_paths_hold_with_one_folder_for_the_process(folder, monkeypatch, part, relative):
    home = folder(
        {
            "seven.txt": "7",
            "course/exercises/ex.yaml": {"parts": {"p": part}},
            "course/reference/r.py": SEVEN,
            "work/answers.yaml": {"answers": {"ex": {} if part is CODE else {"p": "7"}}},
            "work/solution.py": "def seven(): return 7",
        }
    )
    monkeypatch.chdir(home)
    monkeypatch.setattr(working_folder, "detach", lambda: False)
    course = grader.load_course(home / "course")

    def status():
        work = "work" if relative == "work" else home / "work"
        used = grader.load_course("course") if relative == "course" else course
        return grader.grade(used, work, quiz="ex", student="sample").parts[0].status

    with ThreadPoolExecutor(1) as pool:
        with reading_data_in(folder({"seven.txt": "8"})):
            marking = pool.submit(status)
            wait([marking], timeout=0.2)
        assert marking.result() == "correct"


@pytest.mark.parametrize(
    "check", [{"cases": ["[seven]"]}, {"tests": ["t.py"]}], ids=["passed in", "in a test"]
)
def test_a_reference_has_its_data_wherever_it_is_called(graded, check):
    files = {
        "exercises/seven.txt": "7",
        "reference/r.py": f"{SEVEN}\ndef f(g): return g() + 1",
        "exercises/t.py": """
            from reference.r import seven
            def test_it(student): assert student.f(seven) == seven() + 1
        """,
    }
    options = {"function": "f", "data": ["seven.txt"], **check}
    assert graded(options, "def f(g): return 1 + g()", files).status == "correct"
