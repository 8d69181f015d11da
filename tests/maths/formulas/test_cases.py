"""Activation-function answers with model-labelled verdicts."""

import pytest

from grader.maths.formulas import check_expression
from tests.repository import cases_beside

CASES = cases_beside(__file__, "cases.jsonl")


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["answer"])
def test_verdict(case):
    verdict = check_expression(case["answer"], case["expected"], case["variables"])
    assert verdict.status == case["status"]
