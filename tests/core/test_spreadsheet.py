"""Text that is written into a spreadsheet stays text."""

import pytest

from grader.core.spreadsheet import defused


@pytest.mark.parametrize(
    ("text", "safe"),
    [
        *((text, f"'{text}") for text in ("=A1", "+1+1", "-1+1", "@SUM(1)", " =A1")),
        *((text, text) for text in ("007", "-", "-1.5", "a-b@x.test")),
        ("a;=A1", "a;'=A1"),
    ],
)
def test_no_cell_is_a_formula(text, safe):
    assert defused(text) == safe
