"""A course with one exercise of each kind that the exports treat apart."""

import pytest


@pytest.fixture(scope="session")
def small_course(tmp_path_factory):
    """The quiz `sums` asks for 2 + 3 and twice that, then for a word that is read by hand."""
    root = tmp_path_factory.mktemp("small")
    quiz = "exercises: [add]\n"
    texts = {
        "course.yaml": "seed: test\n",
        "exercises/add.yaml": """
parts:
  sum: {type: number, answer: 2 + 3, guessable: true}
  twice: {type: number, answer: double(sum), points: 1.5, guessable: true}
  why: {type: text, answer: because, otherwise: review, guessable: true}
""",
        "exercises/program.yaml": "parts: {f: {type: code, function: double, cases: [[1], [4]]}}",
        "exercises/sums.quiz.yaml": quiz,
        "exercises/sums-late.quiz.yaml": quiz + "due: 2027-03-05 17:00 UTC\nlate: {per_day: 10%}",
        "reference/numbers.py": "def double(x):\n    return 2 * x\n",
    }
    for reveal in ("nothing", "marks", "solution"):
        texts[f"exercises/sums-{reveal}.quiz.yaml"] = f"{quiz}reveal: {reveal}\n"
    for name, text in texts.items():
        (root / name).parent.mkdir(exist_ok=True)
        (root / name).write_text(text)
    return root


@pytest.fixture
def sheet():
    """The text of a sheet for `sums`. Its answers are on lines 4, 5 and 6."""

    def write(student="sample-1", sum="5", twice="10", why="because"):
        answers = f"    sum: {sum}\n    twice: {twice}\n    why: {why}\n"
        return f"student: {student}\nanswers:\n  add:\n{answers}"

    return write
