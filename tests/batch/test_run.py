import json
import os

import pytest

from grader.batch import marker, run


def test_results_agree_with_grade_and_broken_work_is_never_a_zero(room):
    folder = room.folder(
        {
            "s1/answers.yaml": room.sheet("S1"),
            "s2.yaml": room.sheet("s2", a=20),
            "s3/answers.yaml": b"\xff\x00\xfe",
            "s4/answers.yaml": room.sheet("s1"),
            "s5/scan.pdf": "%PDF",
            "s6/answers.yaml": room.sheet(),
            "S6.yml": room.sheet(b=1),
            "s7/answers.yaml": room.sheet(),
            "s7.yaml": room.sheet(),
            "s8.yaml": room.sheet(a="", b=""),
            "README.md": "",
            ".DS_Store": "",
        }
    )
    done = room.grade(folder)
    assert done.exit_code == 3
    assert room.scores() == {
        **{"s1": "10", "s2": "6", "s3": "unreadable", "s4": "review", "s5": "unreadable"},
        **{"S6": "duplicate", "s7": "10", "s8": "0"},
    }
    assert [row["student"] for row in room.table("review.csv")] == ["s3", "s4", "s5", "S6"]
    assert "Not taken for submissions: README.md." in done.stdout
    alone = room.cli("grade", folder / "s2.yaml", "--course", room.course, "--json").stdout
    assert json.loads(alone).items() <= json.loads(room.read("results/s2.json")).items()
    assert json.loads(room.read("results/s3.json"))["score"] is None
    assert "This is not a zero" in room.read("feedback/s3.html")


def test_the_roster_says_who_is_missing_and_who_is_a_stranger(room):
    roster = room.file("r.csv", "id,name,email\n007,One,one@x.test\n008,Two,\n009,,\n010,,\n")
    work = {"one@x.test/answers.yaml": room.sheet("007"), "010.docx": "x"}
    assert room.grade(work | {"7.yaml": room.sheet("008")}, "--roster", roster).exit_code == 3
    assert room.scores() == {"007": "10", "008": "missing", "009": "missing", "010": "unreadable"}
    assert room.table("review.csv")[-1]["kind"] == "unmatched"
    del work["010.docx"]
    assert room.grade(work, "--roster", roster).exit_code == 0
    assert sorted(os.listdir(room.out / "results")) == ["007.json"]  # noqa: PTH208


@pytest.mark.parametrize("roster", [True, False])
def test_rendered_folders_come_back_to_their_students(room, tmp_path, roster):
    ids = ["../up", "a/b", "a%2Fb", "CON", "Zoë Sample", "=1+1", "007"]
    file = room.file("r.csv", "id\n" + "\n".join(ids))
    where = ["--course", room.course, "--out", tmp_path / "handouts", "--format", "md"]
    assert room.cli("render", "q", "--roster", file, "--key", *where).exit_code == 0
    assert room.grade(tmp_path / "handouts", *(["--roster", file] if roster else [])).exit_code == 0
    assert room.scores() == {id.replace("=", "'="): "10" for id in ids}
    assert len(list(room.out.glob("results/*.json"))) == len(ids)


def test_a_second_run_marks_only_what_changed(room, monkeypatch):
    folder = room.folder({f"s{n}.yaml": room.sheet() for n in range(5)})
    room.grade(folder)
    first = room.files()
    assert "5 were up to date" in room.grade(folder).stdout
    (room.out / "results/s0.json").write_text("")
    (room.out / "feedback/s1.html").unlink()
    for name in ("records/s2.json", "results/s2.json", "feedback/s2.html"):
        (room.out / name).unlink()
    (room.out / "results/.0123456789ab.tmp").write_text("half")
    assert "2 were up to date" in room.grade(folder).stdout
    assert room.files() == first
    (folder / "s3.yaml").write_text(room.sheet(b=4))
    assert "4 were up to date" in room.grade(folder).stdout
    assert room.scores()["s3"] == "4"
    assert "up to date" not in room.grade(folder, "--fresh").stdout
    versions = run.versions
    monkeypatch.setattr(run, "versions", lambda of: versions(of) | {"the grader": "newer"})
    assert "up to date" not in room.grade(folder).stdout


def test_a_fixed_key_shows_whose_marks_changed_and_why(room):
    folder = room.folder({"s1.yaml": room.sheet(b=4), "s2.yaml": room.sheet(b=5)})
    room.grade(folder)
    room.edit("answer: 3", "answer: 4")
    assert "s1 total: 4 → 10. Changed: exercises/ex.yaml." in room.grade(folder).stdout
    assert "Changed" not in room.grade(folder).stdout
    assert [list(row.values()) for row in room.table("changes.csv")] == [
        ["2", "s1", "ex::b", "0", "6", "Was incorrect, now correct. Changed: exercises/ex.yaml."],
        ["2", "s1", "total", "4", "10", "Changed: exercises/ex.yaml."],
    ]


def test_a_removed_student_leaves_but_other_files_stay(room):
    room.grade({"s1.yaml": room.sheet(), "s2.yaml": room.sheet()})
    for name in ("results/mine.json", "records/mine.json"):
        (room.out / name).write_text("{}")
    room.grade({"s1.yaml": room.sheet()})
    assert room.scores() == {"s1": "10"}
    assert not [name for name in room.files() if "s2" in name]
    assert room.read("results/mine.json") == "{}"
    assert room.table("changes.csv")[0]["why"] == "No longer in the class."


@pytest.mark.parametrize(
    ("reveal", "shown"),
    [
        ("nothing", []),
        ("marks", ["6</b> of 10", "Not right"]),
        ("feedback", ["6</b> of 10", "Not right", "<strong>times"]),
        ("solution", ["6</b> of 10", "Not right", "<strong>times", "Model answer", "secret"]),
    ],
)
def test_students_see_what_the_quiz_reveals_and_the_report_sees_all(room, reveal, shown):
    room.quiz(f"reveal: {reveal}")
    room.grade({"s1.yaml": room.sheet(a=20)})
    signs = ["6</b> of 10", "Not right", "<strong>times", "Model answer", "secret"]
    assert [sign for sign in signs if sign in room.read("feedback/s1.html")] == shown
    assert ("tenfold" in room.read("results/s1.json")) == (len(shown) > 2)
    assert "tenfold" in room.read("report.html")


def test_student_text_stays_text(room):
    work = {
        "<b>.yaml": room.sheet(a="<script>x</script>"),
        "@s2.yaml": room.sheet("<script>\\e ##[error]"),
        "::error::\x1b[2J.yaml": "",
    }
    output = room.grade(work).output
    assert not any(sign in output for sign in ("\x1b", "##[", "  ::error"))
    pages = b"".join(text for name, text in room.files().items() if ".html" in name)
    # The report has one script of its own.
    assert pages.count(b"<script>") == 1
    assert "'@s2" in room.scores()


def test_a_fault_in_the_grader_holds_one_student_and_is_tried_again(room, monkeypatch):
    folder, grade = room.folder({"s1.yaml": room.sheet(), "s2.yaml": room.sheet()}), marker.grade
    with monkeypatch.context() as patch:
        patch.setattr(
            marker, "grade", lambda *a, **k: grade(*a, **k) if k["student"] == "s1" else 1 / 0
        )
        assert room.grade(folder).exit_code == 3
    assert room.scores() == {"s1": "10", "s2": "review"}
    assert room.read("faults.log").startswith("== s2\nTraceback")
    assert room.grade(folder).exit_code == 0
    assert "faults.log" not in room.files()


def test_a_broken_exercise_goes_to_review(room):
    room.edit("answer: 3", "answer: 1 / (n - n)")
    assert room.grade({"s1.yaml": room.sheet()}).exit_code == 3
    assert [room.row("s1")[key] for key in ("score", "raw_score", "ex::b")] == ["", "4", ""]
    assert all(sign in room.read("faults.log") for sign in ("== s1", "Traceback", "ex.yaml"))


@pytest.mark.parametrize(
    ("more", "message"),
    [
        (["--quiz", "ex"], "holds the grades of 'q'"),
        (["--quiz", "qq"], "no quiz 'qq'"),
        (["--shard", "3/2"], "K from 1 to N"),
        (["--roster", "absent.csv"], "no such file"),
        (["--overrides", "absent.yaml"], "no such file"),
        (["--column", "Quiz"], "needs a Canvas gradebook"),
    ],
)
def test_unusable_input_changes_nothing(room, more, message):
    room.grade({"s1.yaml": room.sheet()})
    before = room.files()
    done = room.grade({"s2.yaml": room.sheet()}, *more)
    assert (done.exit_code, room.files()) == (2, before)
    assert message in done.stderr


def test_a_wrong_path_does_not_empty_the_gradebook(room):
    room.grade({"s1.yaml": room.sheet()})
    for path in ({"answers.yaml": room.sheet()}, {"notes.md": ""}, room.out, room.out / "absent"):
        assert room.grade(path).exit_code == 2
    assert room.scores() == {"s1": "10"}


def test_the_output_may_lie_among_the_submissions(room):
    folder = room.folder({"s1.yaml": room.sheet()})
    room.out = folder / "graded"
    assert [room.grade(folder).exit_code for _ in range(2)] == [0, 0]
    assert room.scores() == {"s1": "10"}


def test_a_due_date_that_costs_nothing_needs_no_zone(room):
    room.quiz("due: 2027-03-05")
    assert room.grade({"s1.yaml": room.sheet()}).exit_code == 0
    assert room.scores() == {"s1": "10"}
