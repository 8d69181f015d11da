"""What a student is told of a run, and what stays hidden."""

from textwrap import dedent

import msgspec
import pytest

from grader.answers.base import Workspace
from grader.answers.code.part import Code
from tests.answers.code.observing import RELU, setting, verdict


def test_feedback_shows_the_call_traceback_and_output_but_not_the_key():
    text = """\
        def helper(z):
            return 1 / 0
        def relu(z):
            print("got", z, "\\x1b[2J")
            return helper(z) if z < 0 else z
    """
    found = verdict(RELU, text)
    assert (found.status, found.credit) == ("partial", 0.5)
    assert found.detail == dedent("""\
        1 of 2 shown cases failed. 1 of 2 hidden cases failed.
        relu(-1) raised ZeroDivisionError: division by zero
          solution.py, line 5, in relu
            return helper(z) if z < 0 else z
          solution.py, line 2, in helper
            return 1 / 0
          It printed:
            got -1 \\x1b[2J""")
    assert found.spoiler == "relu(-1) should return 0.0."
    assert verdict(RELU | {"all_or_nothing": True}, text).status == "incorrect"


@pytest.mark.parametrize("misdeed", ["print(z)", "raise ValueError(z)", "while True: print(z)"])
def test_hidden_cases_show_only_their_count(misdeed):
    text = f"def relu(z):\n    if z < -100:\n        {misdeed}\n    else: return max(z, 0)"
    found = verdict(RELU | {"seconds": 0.1}, text)
    assert (found.code, found.spoiler) == ("code-hidden", "")
    assert found.detail == "0 of 2 shown cases failed. 1 of 2 hidden cases failed."


def test_a_loop_in_a_shown_case_ends_the_part():
    found = verdict(RELU | {"seconds": 0.1}, "def relu(z):\n    while z == -1: pass\n    return z")
    assert (found.code, found.credit) == ("code-timeout", 0.25)
    assert "relu(-1) was stopped after 0.1 s\n  solution.py, line 2" in found.detail


def test_a_later_part_cannot_print_an_earlier_parts_hidden_cases():
    text = "seen = []\ndef relu(z): seen.append(z)\ndef tanh(z): print(seen); return seen"
    workspace, where = Workspace({}, False, ()), setting()
    for options in (RELU, {"function": "tanh", "cases": ["[1]"]}):
        part = msgspec.convert(options, Code)
        key = part.key(where)
        seen = part.observe(part.form(where).read(text).value, key, workspace)
    assert part.compare(seen, key)[0].detail.splitlines()[1].startswith("tanh(1) returned [],")


def test_a_ban_costs_only_the_functions_that_need_the_module():
    options = RELU | {"banned": ["numpy"]}
    assert verdict(options, "import numpy\ndef relu(z): return max(z, 0)").status == "correct"
    found = verdict(options, "import numpy\ndef relu(z): return numpy.maximum(z, 0)")
    assert found.status == "incorrect"
    assert "line 1 raised ImportError: numpy may not be imported" in found.detail


def test_without_confinement_code_goes_to_review_unless_trusted(monkeypatch):
    monkeypatch.setenv("GRADER_SANDBOX", "none")
    found = verdict(RELU, "def relu(z): return max(z, 0)")
    assert (found.status, "--trust-code" in found.feedback) == ("review", True)
    assert verdict(RELU, "def relu(z): return max(z, 0)", trust=True).status == "correct"
