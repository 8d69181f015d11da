"""What a quiz hides reaches the browser by no route: not by checking, practising or previewing."""

import pytest

import grader

DRAWN = "params: {c: {min: 1001, max: 9999, step: 1}}\n"
PRODUCT = "  product: {type: number, answer: 13 * c}\n"
FIXED = "  fixed: {type: choice, options: [this, that, other], answer: that}\n"
CODE = "  double: {type: code, file: shapes.py, function: double, cases: [[1]]}\n"
TABLE = "  t: {type: table, rows: {r: {}}, columns: {x: c, y: %s}}\n"
SOLUTION = "solution: SECRET-SOLUTION\n"


def write(root, **files):
    for name, text in files.items():
        (root / "exercises" / f"{name.replace('_', '.')}.yaml").write_text(text)


@pytest.mark.parametrize(
    ("reveal", "shown"),
    [
        ("nothing", set()),
        ("marks", {"mark"}),
        ("feedback", {"mark", "feedback"}),
        ("solution", {"mark", "feedback", "key", "solution", "code"}),
    ],
)
def test_reveal(site, root, numbers, reveal, shown):
    write(root, test_quiz=f"exercises: [typed, coded]\nreveal: {reveal}")
    a, visit = numbers("test")["a"], site()
    page = visit("/quiz/test")
    assert "SECRET" not in page.text
    sent = [str(page.type({"typed/number": str(7 + a)}))]
    for what in ("check", "keys", "read"):
        for exercise in ("typed", "coded"):
            sent.append(page.ask(what, exercise=exercise, texts={"typed/number": "1"}).text)
            sent.append(page.ask(what, exercise=exercise, mode="preview", which="sample-1").text)
    for path in ("/", "/quiz/test", "/quiz/typed", "/preview/test", "/api/audit/typed"):
        sent.append(visit(path).text.replace('"partial": "Partly right"', ""))
    secrets = {
        "mark": "Partly right",
        "feedback": "SECRET-FEEDBACK",
        "key": f">{7 * a}<",
        "solution": "SECRET-SOLUTION",
        "code": "MODEL-CODE",
    }
    everything = "".join(sent)
    assert {name for name, secret in secrets.items() if secret in everything} == shown
    assert ("0.5 points" in visit("/").text) == ("mark" in shown)
    practice = visit("/practice/test").response.status_code
    assert practice == (200 if "feedback" in shown else 403)


@pytest.mark.parametrize(
    ("exercise", "parts", "worked"),
    [
        (f"{DRAWN}parts:\n{PRODUCT}", ["product"], True),
        (f"params: {{c: 5}}\nparts:\n{PRODUCT}", [], False),
        (f"{DRAWN}parts:\n  product: {{type: number, answer: 0 * c}}\n", [], False),
        (f"{DRAWN}parts:\n{PRODUCT}{FIXED}", ["product"], False),
        (f"{DRAWN}parts:\n{PRODUCT}{CODE}", ["product"], False),
        (f"{DRAWN}parts:\n{TABLE % '7'}", [], False),
        (f"{DRAWN}parts:\n{TABLE % '0 * c'}", ["t"], True),
    ],
)
def test_practice_shows_only_keys_that_are_not_the_real_ones(site, root, exercise, parts, worked):
    write(root, ex=exercise + SOLUTION)
    keys = site()("/practice/ex").ask("keys", exercise="ex").json
    assert (list(keys["parts"]), "SECRET-SOLUTION" in keys["solution"]) == (parts, worked)


@pytest.mark.parametrize(("others", "worked"), [(PRODUCT, True), ("", False)])
def test_getting_a_fixed_part_right_opens_a_solution_with_new_numbers(site, root, others, worked):
    write(root, ex=f"{DRAWN}parts:\n{others}{FIXED}{SOLUTION}")
    page = site()("/practice/ex")
    for answer, opened in (("this", False), ("that", worked)):
        page.type({"ex/fixed": answer})
        page.ask("check", exercise="ex")
        assert ("SECRET-SOLUTION" in page.ask("keys", exercise="ex").text) == opened


@pytest.mark.parametrize(("reveal", "checkable"), [("feedback", True), ("nothing", False)])
def test_practice_never_lands_on_another_quizs_numbers(site, root, numbers, reveal, checkable):
    write(
        root,
        ex=f"params: {{c: {{choice: [1, 2, 3]}}}}\nparts:\n{PRODUCT}{SOLUTION}",
        open_quiz="exercises: [ex]\nreveal: solution",
        exam_quiz=f"exercises: [ex]\nreveal: {reveal}",
    )
    students = (f"sample-{number}" for number in range(50))
    student = next(id for id in students if numbers("exam", id) != numbers("open", id))
    visit, clashes = site(student=student), set()
    for round in range(1, 9):
        clash = numbers("open", f"{student}+practice-{round}") == numbers("exam", student)
        page = visit(f"/practice/open/{round}")
        assert ("SECRET-SOLUTION" in page.ask("keys", exercise="ex").text) != clash
        assert (page.ask("check", exercise="ex").status_code == 200) == (checkable or not clash)
        clashes.add(clash)
    assert clashes == {True, False}


def test_practice_guards_a_pools_other_exercises(site, root):
    write(
        root,
        one=f"parts:\n{FIXED}{SOLUTION}",
        two=f"parts:\n{FIXED}{SOLUTION}",
        pool_quiz="exercises: [{pick: 1, from: [one, two]}]",
    )
    pages = [site()(f"/practice/pool/{round}") for round in range(1, 7)]
    asked = [(page, next(iter(page.setup["texts"])).split("/")[0]) for page in pages]
    assert {id for _, id in asked} == {"one", "two"}
    assert not any(page.ask("keys", exercise=id).json["parts"] for page, id in asked)


def test_an_exercise_that_sits_out_is_not_in_the_practice_sheet(site, root, tmp_path):
    exercise = "params: {c: 4321}\nprompt: SECRET-PROMPT {{ c }}\nparts:\n" + FIXED
    hiding = "parts: {p: {type: number, answer: 4321}}"
    write(root, ex=exercise, hiding=hiding)
    write(root, exam_quiz="exercises: [hiding]\nreveal: nothing")
    write(root, open_quiz="exercises: [ex, typed]\nreveal: solution")
    page = site()("/practice/open/1")
    assert page.type({"typed/number": "1"})["texts"]["typed/number"] == "1"
    sheet = next(tmp_path.glob("out/*/*/answers.yaml")).read_text()
    assert "Not in this round" in sheet
    assert "SECRET-PROMPT" not in sheet + page.text


def test_a_practice_sheet_is_an_ordinary_submission(site, root, tmp_path, numbers):
    visit, student = site(), "sample-1+practice-3"
    visit("/practice/drill/3").type({"drill/product": str(13 * numbers("drill", student)["c"])})
    result = grader.grade(grader.load_course(root), tmp_path / "out/drill.practice" / student)
    assert (result.student, result.attempt, result.score) == ("sample-1", "practice-3", 1)
    assert visit("/practice/drill").setup["place"]["which"] == "3"


@pytest.mark.parametrize("author", [False, True])
def test_a_load_error_has_its_place_and_quotes_the_key_only_to_the_author(site, root, author):
    write(root, drill="parts:\n  x:\n    type: number\n    answer: 4321^2\n")
    for path in ("/", "/quiz/drill"):
        write(root, broken_quiz="exercises: [drill]")
        text = site(quiz="" if path == "/" else "drill", author=author)(path).text
        assert "exercises/drill.yaml:4" in text
        assert ("**" in text) == author


def test_quizzes_are_listed_in_the_order_of_the_term(site, root):
    settings = {
        "z": "due: 2030-01-01 09:00 UTC",
        "y": "due: 2030-02-01",
        "week10": "",
        "week2": "",
        "a": "reveal: marks",
    }
    write(
        root, **{f"{name}_quiz": f"exercises: [drill]\n{text}" for name, text in settings.items()}
    )
    page = site()("/course").text
    assert sorted(settings, key=lambda name: page.index(f'/quiz/{name}"')) == [
        *("z", "y", "week2", "week10", "a")
    ]
