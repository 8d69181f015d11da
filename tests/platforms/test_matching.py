import pytest

from grader.platforms.known import read_roster
from grader.platforms.matching import match_roster


@pytest.mark.parametrize(
    ("rows", "ids", "found"),
    [
        ("A,\n", {"a"}, {"A": "a"}),
        ("1,a@example.org\n", {"a"}, {"1": "a"}),
        ("1,a@example.org\n", {"1", "a"}, {"1": "1"}),
        ("1,a@example.org\n", {"a", "a@example.org"}, {}),
        ("1,a@example.org\na,b@example.org\n", {"a"}, {"a": "a"}),
        ("1,a@example.org\n2,a@example.edu\n", {"a"}, {}),
    ],
)
def test_a_grade_goes_to_one_row_or_to_none(tmp_path, rows, ids, found):
    (file := tmp_path / "roster.csv").write_text(f"id,email\n{rows}")
    assert match_roster(read_roster(file), ids) == found
