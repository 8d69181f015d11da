"""`grade-class --marks`."""

import csv
import io

import pytest

IDS = ("007", "123456789012", "s3")


@pytest.fixture
def work(essays):
    folder = essays.folder({f"{id}.yaml": essays.essay(f"By {id}\\nand more") for id in IDS})
    essays.grade(folder)
    return folder


def filled(room, cells, separator=",", encoding="utf-8-sig", above=""):
    rows, text = room.table("review.csv"), io.StringIO()
    writer = csv.DictWriter(text, rows[0], delimiter=separator)
    writer.writeheader()
    writer.writerows(row | cells.get(row["student"], {}) for row in rows)
    return room.file("marks.csv", (above + text.getvalue()).encode(encoding))


@pytest.mark.parametrize(
    ("score", "saved"),
    [("2.5", ()), ("2,5", (";", "cp1252", "sep=;\r\n")), (" 2.50", ("\t", "utf-16", "Marks\n\n"))],
)
def test_marks_are_read_as_excel_saves_them_and_kept(essays, work, score, saved):
    row = essays.table("review.csv")[0]
    assert (row["max_score"], row["model_answer"]) == ("5", "It must.")
    assert "Explain why." in row["question"] and "3: The proof" in row["rubric"]
    cells = {
        "007": {"student": "7", "score": score, "comment": "Très\tobscur: #1"},
        "123456789012": {"student": "1.23457E+11", "score": "0"},
    }
    file = filled(essays, cells, *saved)
    for more in (["--marks", file], ["--marks", file], []):
        assert essays.grade(work, *more).exit_code == 3
        assert essays.scores() == {"007": "12.5", "123456789012": "10", "s3": "review"}
    assert "Très obscur: #1" in essays.read("feedback/007.html")


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        ({"score": "5.5"}, "from 0 to 5"),
        ({"score": "-1"}, "from 0 to 5"),
        ({"score": "01-Feb"}, "'01-Feb'"),
        ({"comment": "Good"}, "no score"),
        ({"score": "1", "submission": "s-0"}, "not the one that this row was made for"),
        ({"score": "1", "student": "s4"}, "nobody in the class"),
        ({"score": "1", "part": "ex::wh"}, "Did you mean 'ex::why'"),
        ({"score": "1", "part": ""}, "names no part"),
    ],
)
def test_a_faulty_row_stops_all(essays, work, cells, message):
    file, before = filled(essays, {"007": {"score": "1"}, "s3": cells}), essays.files()
    done = essays.grade(work, "--marks", file)
    assert (done.exit_code, essays.files()) == (2, before)
    assert "Row 4: " in done.stderr and message in done.stderr


def test_markers_must_agree_but_may_correct_themselves(essays, work):
    one, two, three = (filled(essays, {"s3": {"score": score}}) for score in "123")
    done = essays.grade(work, "--marks", one, "--marks", two)
    assert f"gets 2 here, but 1 in row 4 of {one}" in done.stderr
    essays.grade(work, "--marks", one)
    assert "gets 2 here, but has 1 from" in essays.grade(work, "--marks", two).stderr
    essays.grade(work, "--marks", three.replace(one))
    assert essays.scores()["s3"] == "13"


def test_marks_in_review_csv_itself_are_not_lost(essays, work):
    path = filled(essays, {"s3": {"score": "4"}}).replace(essays.out / "review.csv")
    content, done = path.read_bytes(), essays.grade(work)
    assert (done.exit_code, f"add --marks {path}" in done.stderr) == (2, True)
    assert essays.grade(work, "--marks", path).exit_code == 3
    assert (essays.scores()["s3"], essays.files()["review-filled-1.csv"]) == ("14", content)


def test_a_row_without_a_part_takes_the_final_score(room):
    folder = room.folder({"s1.yaml": "?"})
    room.grade(folder)
    done = room.grade(folder, "--marks", filled(room, {"s1": {"score": "7"}}))
    assert (done.exit_code, room.scores()) == (0, {"s1": "7"})


def test_a_very_long_essay_waits_for_its_mark(essays):
    work = essays.folder({"s1.yaml": essays.essay("word " * 30_000 + "The end.")})
    essays.grade(work)
    assert essays.scores() == {"s1": "review"}
    assert "cut short" in essays.table("review.csv")[0]["answer"]
    essays.grade(work, "--marks", filled(essays, {"s1": {"score": "4"}}))
    assert essays.scores() == {"s1": "14"}
    assert "The end." in essays.read("feedback/s1.html")


@pytest.mark.parametrize(
    ("typed", "score"), [("1,200", "review"), ("1.200", "review"), ("2,125", "12.125")]
)
def test_a_score_that_may_be_in_thousands_is_refused(essays, typed, score):
    essays.edit("points: 3,", "points: 2000,")
    work = essays.folder({"s1.yaml": essays.essay("Because")})
    essays.grade(work)
    run = essays.grade(work, "--marks", filled(essays, {"s1": {"score": typed}}))
    assert essays.scores() == {"s1": score}
    assert ("two readings" in run.output) == (score == "review")
