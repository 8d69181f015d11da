import pytest

from grader.core.errors import GraderError
from grader.platforms.known import read_roster

CLEAN = "id,name\n007,Zoë One\n08,Sample Two\n"


@pytest.mark.parametrize(
    "content",
    [
        *(CLEAN.encode(encoding) for encoding in ("utf-8", "utf-8-sig", "utf-16", "cp1252")),
        *(CLEAN.replace(",", separator) for separator in (";", "\t", ", ")),
        *(CLEAN.replace("\n", end).encode() for end in ("\r\n", "\r", "\n\n", ",,\n,\n")),
        "Class list; spring, 2027\n\n" + CLEAN,
        "Student\n" + CLEAN,
        f"```\n{CLEAN}---,---\n```",
        "sep=;\n" + CLEAN.replace(",", ";"),
        CLEAN.replace("id,name", " Student_ID ,FULL NAME"),
        CLEAN + "id,name\n007,Zoë One",
        '"Student";"ID"\n"Zoë One";"007"\n"Sample Two";"08"',
        "Last name,First name,ID number,Email address\nOne,Zoë,007,a@x.test\nTwo,Sample,08,\n",
    ],
)
def test_a_roster_reads_the_same_however_it_was_saved(folder, content):
    students = read_roster(folder({"r.csv": content}) / "r.csv").students
    assert [(s.id, s.name) for s in students] == [("007", "Zoë One"), ("08", "Sample Two")]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "No column of student ids"),
        ("007\n008", "--id-column"),
        ("id,name\n", "r.csv:1: There are no students"),
        (CLEAN + "007,Other", "r.csv:4: The id '007' is also someone else's, on line 2"),
        (CLEAN + ",Nameless", "r.csv:4: This row has no 'id'"),
        ("name,id\nOne, Zoë,007", "r.csv:2: This row has more cells"),
        (CLEAN + '9,"Open\n10,Lost', "r.csv:4: This row is not valid CSV"),
        (CLEAN + "1.23457E+11,Long", "rounded this id"),
        (b"PK\x03\x04", "Save it as CSV"),
        pytest.param("id\n" + "1\n" * 200_000, "over 200,000 rows", id="long"),
    ],
)
def test_a_doubtful_roster_is_refused(folder, content, message):
    with pytest.raises(GraderError) as caught:
        read_roster(folder({"r.csv": content}) / "r.csv")
    assert message in str(caught.value)


def test_any_column_can_hold_the_ids(folder):
    path = folder({"r.csv": "ID;Matrikel\n1;0042"}) / "r.csv"
    assert read_roster(path, "matrikel").students[0].id == "0042"
