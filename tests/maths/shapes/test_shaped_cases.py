import pytest

from tests.repository import cases_beside

CASES = cases_beside(__file__, "cases.jsonl")


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["typed"])
def test_case(ask, case):
    asked = ask(case["part"])
    assert asked.mark(case["typed"]).status == case["status"]
    assert asked.mark(asked.model).status == "correct"
