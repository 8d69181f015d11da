"""Activation-function answers with model-labelled verdicts."""

import json
from pathlib import Path

import pytest

from grader.maths.formulas import check_expression

LINES = Path(__file__).with_name("cases.jsonl").read_text(encoding="utf-8").splitlines()


@pytest.mark.parametrize("case", list(map(json.loads, LINES)), ids=lambda case: case["answer"])
def test_verdict(case):
    verdict = check_expression(case["answer"], case["expected"], case["variables"])
    assert verdict.status == case["status"]
